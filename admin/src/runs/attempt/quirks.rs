//! Endings that some stock executors report as something else.

use super::{Attempt, Report};
use crate::base::Millis;
use crate::base::time::SECOND;
use crate::jobs::job::{Blocking, JobSpec};
use crate::runs::run::State;
use crate::texts::{self, Text};

/// What a result may really be. Only the job's settings can tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StockResultQuirk {
    /// From an executor without a queue, whose timeout therefore counts from the trigger.
    Timeout { heard_at: Millis },
    /// The executor accepted the trigger, and then found the job busy.
    Discard,
}

impl Attempt {
    /// Corrects a result that is in quirk.
    pub fn correct_quirk(&self, report: &mut Report, job: &JobSpec) {
        let Some(delivery) = &self.delivery else { return };
        match (report.quirk, job.timeout_seconds) {
            (Some(StockResultQuirk::Timeout { heard_at }), Some(seconds))
                if heard_at - delivery.sent_at >= Millis::from(seconds) * SECOND =>
            {
                report.state = State::TimedOut;
                report.message = match &report.message {
                    said if said.is_empty() => Text::default(),
                    said => texts::timed_out_saying(said),
                };
            }
            (Some(StockResultQuirk::Discard), _) if job.blocking == Blocking::DiscardLater => {
                report.state = State::Skipped;
                report.message = texts::discarded_late(&delivery.executor);
            }
            _ => {}
        }
    }
}
