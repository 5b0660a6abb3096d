//! Endings that some stock executors report as something else.

use super::{Attempt, Report};
use crate::model::Millis;
use crate::model::job::{Blocking, JobSpec};
use crate::model::run::State;
use crate::model::time::SECOND;
use crate::texts::{self, Text};

/// What a result may really be. Only the job's settings can tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Disguise {
    /// From an executor without a queue, whose timeout therefore counts from the trigger.
    Timeout { heard_at: Millis },
    /// The executor accepted the trigger, and then found the job busy.
    Discard,
}

impl Attempt {
    /// Corrects a result that is in disguise.
    pub fn unmask(&self, report: &mut Report, job: &JobSpec) {
        let Some(delivery) = &self.delivery else { return };
        match (report.disguise, job.timeout_seconds) {
            (Some(Disguise::Timeout { heard_at }), Some(seconds))
                if heard_at - delivery.sent_at >= Millis::from(seconds) * SECOND =>
            {
                report.state = State::TimedOut;
                report.message = match &report.message {
                    said if said.is_empty() => Text::default(),
                    said => texts::timed_out_saying(&said),
                };
            }
            (Some(Disguise::Discard), _) if job.blocking == Blocking::DiscardLater => {
                report.state = State::Skipped;
                report.message = texts::discarded_late(&delivery.executor);
            }
            _ => {}
        }
    }
}
