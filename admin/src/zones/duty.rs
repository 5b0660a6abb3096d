//! Tells when admins differ in their zones, and moves the jobs to new rules.

use std::collections::HashMap;

use crate::base::time::{SECOND, zone_name};
use crate::base::zones::{self, host};
use crate::base::{JobId, Millis};
use crate::db::Result;
use crate::node::Node;
use crate::runs::set_aside::{self, Work};
use crate::runs::transaction::RunTransaction;
use crate::texts::{self, Text};

const INTERVAL: Millis = 20 * SECOND;
/// An admin that has been silent for this long has stopped.
const GONE_AFTER: Millis = 3 * INTERVAL;
const BATCH: usize = 256;

#[derive(Default)]
pub struct Watcher {
    has_started: bool,
    /// It is looked at again until the jobs are mended.
    host_warning: Option<Text>,
}

impl Watcher {
    /// Returns how long to sleep.
    pub async fn pass(&mut self, node: &Node) -> Result<Millis> {
        let default = &node.settings.default_zone;
        let own = match default.is_unknown() {
            true => texts::zone_rules_alone(zones::version()),
            false => texts::zone_settings(zones::version(), zone_name(default)),
        };
        let seen = node.live_store.read().await?.zone_settings().await?;
        let (own_rows, others): (Vec<_>, Vec<_>) =
            seen.into_iter().partition(|(settings, _)| *settings == own);
        let is_shared = node.live_store.file().is_none();
        let is_at_work =
            |(_, seen_at): &&(Text, Millis)| is_shared && node.now() - seen_at < GONE_AFTER;
        let at_work: Vec<_> =
            others.iter().filter(is_at_work).map(|(settings, _)| settings.clone()).collect();

        let is_first = !self.has_started;
        let has_gone = others.len() > at_work.len();
        if has_gone || is_first && (own_rows.is_empty() || !others.is_empty()) {
            follow_rules(node).await?;
        }
        if is_first || self.host_warning.is_some() {
            self.host_warning = name_misread_jobs(node, is_first).await?;
        }
        if is_first || is_shared {
            let mut tx = node.live_store.begin().await?;
            let cutoff = if is_shared { node.now() - GONE_AFTER } else { Millis::MAX };
            if has_gone {
                tx.forget_zone_settings(cutoff).await?;
            }
            tx.note_zone_settings(&own, node.now()).await?;
            tx.commit().await?;
        }
        let differs = |other| texts::zones_differ(&own, other);
        node.zone_warnings.set(
            at_work
                .iter()
                .map(differs)
                .chain(self.host_warning.clone())
                .chain(default.is_unknown().then(texts::default_zone_unknown))
                .collect(),
        );
        self.has_started = true;
        Ok(INTERVAL)
    }
}

/// A job finds its new time by itself when its old one comes. That is too late if the new one is
/// earlier, so all are looked at when the rules change.
async fn follow_rules(node: &Node) -> Result<()> {
    let mut after = 0;
    loop {
        let jobs = node.live_store.read().await?.jobs_with_cursors(after, BATCH).await?;
        let Some(&last) = jobs.last() else { return Ok(()) };
        let follow = async |jobs: Vec<JobId>| {
            let mut transaction = RunTransaction::lock(node, &jobs).await?;
            transaction.follow_zone_rules()?;
            transaction.commit().await
        };
        set_aside::isolate(node, Work::Firing, jobs, |jobs| Box::pin(follow(jobs))).await?;
        node.wake_schedule.notify_one();
        after = last;
    }
}

/// Format 1 took a zone's rules from the host's files. Where those are another zone's, as under a
/// mount on /etc/localtime, the jobs in that zone now run at other times than they did.
async fn name_misread_jobs(node: &Node, is_news: bool) -> Result<Option<Text>> {
    let is_misread = |zone: &_| host::zone_file(zone).is_some_and(|file| !host::agree(zone, &file));
    if !zones::find("Etc/UTC").is_some_and(|zone| is_misread(&zone)) && host::zone().is_ok() {
        return Ok(None);
    }
    let (mut after, mut paths, mut verdicts) = (0, Vec::new(), HashMap::new());
    loop {
        let mut conn = node.live_store.read().await?;
        let ids = conn.jobs_with_cursors(after, BATCH).await?;
        let Some(&last) = ids.last() else { break };
        for job in conn.current_revisions(&ids).await? {
            // Format 1 never read UTC itself from a file.
            if let Some(zone) = job.zone().filter(|zone| zone_name(zone) != "UTC")
                && *verdicts.entry(zone_name(zone)).or_insert_with(|| is_misread(zone))
            {
                paths.push(format!("{} ({})", job.spec.path(), zone_name(zone)));
            }
        }
        after = last;
    }
    let calendars = node.calendars.current(&mut node.live_store.read().await?).await?;
    let misread = calendars.all().filter(|one| one.spec.zone != "UTC" && is_misread(&one.zone));
    paths.extend(misread.map(|one| format!("the calendar {} ({})", one.spec.name, one.spec.zone)));
    for some in paths.chunks(50).filter(|_| is_news) {
        tracing::warn!(
            "these jobs go by their zone's true rules, and not by this host's file of that name: {}",
            some.join(", ")
        );
    }
    Ok((!paths.is_empty()).then(|| texts::host_zone_files_wrong(paths.len())))
}
