//! Masking a job's secrets in what an executor says, where the executor does not do so itself.

use belfry_common::mask::Mask;

use super::attempt::{Attempt, Event};
use crate::base::Millis;
use crate::jobs::job::Job;
use crate::texts::{self, Text};

/// When the attempt was sent, if its job has secrets that its executor does not mask.
pub fn unmasked_since(job: &Job, attempt: &Attempt) -> Option<Millis> {
    let delivery = attempt.delivery.as_ref().filter(|delivery| !delivery.has_env)?;
    job.spec.secret_names().next().map(|_| delivery.sent_at)
}

impl Event {
    /// Without a mask, nothing that the executor said is kept.
    pub fn mask(&mut self, mask: &Result<Mask, Text>) {
        let masked = |said: &Text| match mask {
            Ok(mask) => said.map_plain(&|text| mask.cut_text(text)),
            Err(_) if said.is_empty() => Text::default(),
            Err(cause) => texts::cannot_mask(cause),
        };
        match self {
            Self::Finished(report) => report.message = masked(&report.message),
            Self::Running { progress: Some(progress), .. } => {
                progress.note =
                    mask.as_ref().map(|mask| mask.cut_text(&progress.note)).unwrap_or_default();
            }
            Self::NoneAnswered { cause: said, .. }
            | Self::NoneIdle(said)
            | Self::NotDelivered(said)
            | Self::Returned(said)
            | Self::InDoubt(said)
            | Self::Refused(said)
            | Self::Discarded(said)
            | Self::StopRefused(said)
            | Self::Silent(said)
            | Self::Unanswered(said)
            | Self::Forgotten(said) => *said = masked(said),
            Self::Chosen(_)
            | Self::Accepted
            | Self::Withdrawn
            | Self::Running { progress: None, .. }
            | Self::StopDelivered
            | Self::StopNotDelivered
            | Self::NoStatus
            | Self::Idle { .. }
            | Self::Busy => {}
        }
    }
}
