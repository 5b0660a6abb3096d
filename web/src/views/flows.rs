//! A flow's page, with its graph laid out from left to right.

use std::collections::HashMap;

use askama::Template;

use super::jobs::JobLink;
use crate::Frame;
use crate::widgets::{Badge, Time};

/// As in the template.
const BOX_WIDTH: usize = 180;
const BOX_HEIGHT: usize = 48;
const COLUMN: usize = BOX_WIDTH + 56;
const ROW: usize = BOX_HEIGHT + 20;

pub struct FlowJob {
    pub job: JobLink,
    /// The length of the longest chain that leads to it.
    pub depth: usize,
    pub state: Badge,
    /// How it waits for its parents, if it does.
    pub when: Option<&'static str>,
    pub run_id: Option<i64>,
    pub run_ids: Vec<i64>,
    pub duration: Option<String>,
    pub reason: String,
}

impl FlowJob {
    fn name(&self) -> &str {
        self.job.path.split_once('/').map_or(&self.job.path, |(_, name)| name)
    }
}

#[derive(Template)]
#[template(path = "flow.html")]
pub struct FlowPage<'a> {
    pub f: &'a Frame,
    pub id: i64,
    pub state: Badge,
    pub due: Time,
    pub may_resume: bool,
    pub to_redo: usize,
    /// Each after all that lead to it.
    pub jobs: Vec<FlowJob>,
    /// Pairs of parent and child.
    pub links: Vec<(i64, i64)>,
}

struct Drawing {
    width: usize,
    height: usize,
    /// The corner of each job's box.
    corners: Vec<(usize, usize)>,
    lines: String,
}

impl FlowPage<'_> {
    fn drawing(&self) -> Drawing {
        let corners = self.corners();
        let line = |(parent, child): &(i64, i64)| {
            let (&(x, y), &(end_x, end_y)) = (corners.get(parent)?, corners.get(child)?);
            let (x, y, end_y) = (x + BOX_WIDTH, y + BOX_HEIGHT / 2, end_y + BOX_HEIGHT / 2);
            let bend = (COLUMN - BOX_WIDTH) / 2;
            let (near, far) = (x + bend, end_x - bend);
            // One that passes columns runs in the gap between two rows, not behind their boxes.
            let lane = y + ROW / 2;
            let way = match far > near {
                true => format!("Q{near} {y} {near} {lane}H{far}Q{far} {end_y} {end_x} {end_y}"),
                false => format!("C{near} {y} {far} {end_y} {end_x} {end_y}"),
            };
            Some(format!("M{x} {y}{way}m-6 -4l6 4l-6 4"))
        };
        Drawing {
            width: corners.values().map(|corner| corner.0 + BOX_WIDTH).max().unwrap_or(0),
            height: corners.values().map(|corner| corner.1 + ROW).max().unwrap_or(0),
            lines: self.links.iter().filter_map(line).collect(),
            corners: self.jobs.iter().map(|one| corners[&one.job.id]).collect(),
        }
    }

    /// Each job stands as near to the middle of its parents as there is room.
    fn corners(&self) -> HashMap<i64, (usize, usize)> {
        let mut parents = HashMap::<_, Vec<_>>::new();
        self.links
            .iter()
            .for_each(|&(parent, child)| parents.entry(child).or_default().push(parent));
        let mut corners = HashMap::<i64, (usize, usize)>::new();
        for column in self.jobs.chunk_by(|one, other| one.depth == other.depth) {
            let wanted_row = |one: &FlowJob| {
                let above = parents.get(&one.job.id).into_iter().flatten();
                let rows: Vec<_> = above.filter_map(|id| Some(corners.get(id)?.1 / ROW)).collect();
                (rows.iter().sum::<usize>() / rows.len().max(1), one.job.id)
            };
            let (mut wanted, mut free): (Vec<_>, _) = (column.iter().map(wanted_row).collect(), 0);
            wanted.sort_unstable();
            for (row, id) in wanted {
                corners.insert(id, (column[0].depth * COLUMN, row.max(free) * ROW));
                free = row.max(free) + 1;
            }
        }
        corners
    }
}
