//! The list of jobs.

use belfry_web::Form;
use belfry_web::views::jobs::{Job, JobList, Mark, Schedule as ShownSchedule};
use belfry_web::widgets::{Choice, May};

use super::words;
use crate::base::Invalid;
use crate::console::forms::{self, Typed};
use crate::console::problem::Reply;
use crate::console::visit::{User, show};
use crate::console::{PAGE_SIZE, present};
use crate::executors::groups;
use crate::jobs::job::{Standing, Task};
use crate::jobs::{self, JobFacets, JobQuery, JobView};
use crate::runs::RunMark;
use crate::schedules::schedule::Schedule;

const STRIP_RUNS: usize = 20;
const FILTERS: [&str; 6] = ["q", "group", "state", "owner", "tag", "handler"];

pub fn query(form: &Form) -> Result<JobQuery, Invalid> {
    Ok(JobQuery {
        group: forms::text(form, "group"),
        search: forms::text(form, "q"),
        standing: forms::word(form, "state")?,
        part_of_owner: forms::text(form, "owner"),
        tag: forms::text(form, "tag"),
        handler: forms::text(form, "handler"),
        ..JobQuery::default()
    })
}

pub async fn show_list(user: User, Typed(mut form): Typed) -> Reply {
    let (node, actor, t) = (user.node(), &user.actor, user.f.t);
    let query = query(&form)?;
    form.set("state", query.standing.map_or("", Standing::as_str));
    let after = forms::number(&form, "after", t)?;
    let page = jobs::list(node, actor, query.clone(), after, PAGE_SIZE).await?;
    let marks = jobs::latest_marks(node, actor, &page.items, STRIP_RUNS).await?;
    let failures = jobs::failures(node, actor, &page.items).await?;
    let row = |view: &JobView| {
        let id = &view.job.id;
        shown(&user, view, marks.get(id).map_or(&[], Vec::as_slice), failures.get(id))
    };
    let rows: Vec<_> = page.items.iter().map(row).collect();
    let groups = groups::list(node, actor).await?;
    let JobFacets { owners, tags, handlers } =
        if user.f.is_poll { JobFacets::default() } else { jobs::facets(node, actor).await? };
    let anywhere =
        |right: fn(May) -> bool| groups.iter().any(|view| right(user.may(view.group.id)));
    show(JobList {
        f: &user.f,
        is_filtered: after.is_some()
            || FILTERS.iter().any(|name| forms::text(&form, name).is_some()),
        may_operate: anywhere(|may| may.operate),
        may_edit: anywhere(|may| may.edit),
        groups: present::group_choices(&groups),
        states: vec![
            Choice::new("", t.all_states()),
            Choice::new(Standing::Failing, t.jobs_failing()),
            Choice::new(Standing::Enabled, t.active()),
            Choice::new(Standing::Paused, t.paused()),
        ],
        facets: [
            ("owner", t.owner(), owners),
            ("tag", t.jobs_tag(), tags),
            ("handler", t.handler(), handlers),
        ],
        total: jobs::count(node, actor, query).await?,
        jobs: rows,
        pager: forms::pager("/jobs", &form, &FILTERS, "after", page.next),
        form,
    })
}

/// `marks` are its latest runs, newest first.
pub fn shown(user: &User, view: &JobView, marks: &[RunMark], failure: Option<&RunMark>) -> Job {
    let (spec, t) = (&view.spec, user.f.t);
    let timetable = view.job.timetable.as_ref().and_then(|timetable| timetable.as_ref().ok());
    let mark = |run: &RunMark| Mark {
        id: run.id,
        state: present::badge(run.state, t),
        due: user.time(run.due_at),
    };
    Job {
        id: view.job.id,
        group: spec.group.clone(),
        name: spec.name.clone(),
        description: spec.description.clone(),
        owner: spec.owner.clone(),
        tags: spec.tags.clone(),
        enabled: spec.enabled,
        is_draft: spec.draft,
        is_script: matches!(spec.task, Task::Script { .. }),
        schedule: ShownSchedule {
            words: match &spec.schedule {
                Some(Schedule::Once { at }) => Some(format!("{} · {at}", t.once())),
                Some(_) => timetable.and_then(|timetable| words::describe(timetable, t)),
                None if view.has_parents => Some(t.after_its_parents().to_owned()),
                None => Some(t.manual().to_owned()),
            },
            cron: match spec.schedule.clone() {
                Some(Schedule::Cron { expression, zone }) => Some((expression, zone)),
                _ => None,
            },
        },
        next_fire: view.next_due_at.map(|at| user.job_time(&view.job, at)),
        marks: marks.iter().rev().map(mark).collect(),
        failure: failure.and_then(|run| Some((run.id, user.say(run.reason.as_ref()?)))),
        warnings: user.say_all(&view.warnings),
        hold: view.hold.as_ref().map(|hold| user.hold_notice(hold, Some(&view.spec.path()))),
        may: user.may(view.job.group_id),
    }
}
