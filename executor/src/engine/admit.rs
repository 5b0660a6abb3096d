//! Answers triggers.

use std::sync::Arc;

use belfry_common::native::Verdict;
use belfry_common::wire::{BlockStrategy, GlueType, Trigger};

use super::{Attempt, Engine, Locked};
use crate::handler::DynHandler;
use crate::journal::{Answer, Closed, Recall, Record};
use crate::script::{Language, Script};
use crate::{Refusal, RefusalKind, builtin};

/// The most attempts that are queued, running, or waiting for an admin to take their result.
const MAX_OPEN: usize = 100_000;
/// The most text that waits: queued params and scripts, and the messages of results.
const MAX_WAITING_BYTES: usize = 64 << 20;
const MAX_HANDLERS_NAMED: usize = 20;

/// What runs a trigger, or its refusal as the listeners and the journal know it.
type Work = Result<Arc<dyn DynHandler>, (RefusalKind, Answer)>;

impl Engine {
    /// Gives one verdict per trigger, and returns once a crash can no longer change them.
    pub async fn admit(self: &Arc<Self>, triggers: Vec<Trigger>) -> Result<Vec<Verdict>, Closed> {
        let mut refusals = Vec::new();
        let (verdicts, ticket) = {
            let mut locked = self.lock();
            let verdicts: Vec<_> =
                triggers.into_iter().map(|trigger| locked.admit(trigger, &mut refusals)).collect();
            (verdicts, locked.journal.latest())
        };
        for refusal in &refusals {
            self.metrics.refused(refusal.kind);
            self.listeners.tell(|listener| listener.refused(refusal));
        }
        // These promise nothing, and a journal that cannot be written must not hold them up.
        if !verdicts.iter().all(|verdict| matches!(verdict, Verdict::Unavailable { .. })) {
            self.storage.journal.durable(ticket).await?;
        }
        Ok(verdicts)
    }

    /// What this executor cannot run itself is for the application, if there is one.
    fn work_for(&self, trigger: &Trigger) -> Work {
        self.own_work_for(trigger)
            .or_else(|refusal| Ok(self.bridge.as_ref().ok_or(refusal)?.work(trigger)))
    }

    fn own_work_for(&self, trigger: &Trigger) -> Work {
        if trigger.glue_type == GlueType::Bean {
            return self
                .handlers
                .get(&trigger.executor_handler)
                .ok_or((RefusalKind::UnknownHandler, Answer::UnknownHandler));
        }
        let language = Language::of(trigger.glue_type)
            .ok_or((RefusalKind::UnsupportedLanguage, Answer::Groovy))?;
        let dir =
            self.storage.scripts.as_ref().ok_or((RefusalKind::ScriptsOff, Answer::ScriptsOff))?;
        Ok(Arc::new(Script::new(language, trigger, dir, self.launcher.clone())))
    }

    fn verdict(&self, answer: Answer, trigger: &Trigger) -> Verdict {
        let message = match answer {
            Answer::Accepted => return Verdict::Accepted,
            Answer::Discarded => {
                let message = "an earlier run of the job was still running or queued on this \
                    executor, and the job discards later ones";
                return Verdict::Discarded { message: message.into() };
            }
            Answer::UnknownHandler => self.unknown_handler(&trigger.executor_handler),
            Answer::ScriptsOff => {
                "this executor does not run scripts; start it with --allow-scripts".into()
            }
            Answer::Groovy => {
                "Groovy runs only inside a JVM; use a Java executor for this job".into()
            }
        };
        Verdict::Rejected { message }
    }

    fn unknown_handler(&self, name: &str) -> String {
        if let Some(flag) = builtin::flag_for(name) {
            return format!("the handler {name:?} is off on this executor; start it with {flag}");
        }
        let names = self.handlers.names();
        let known = match names.len() {
            0 => "none".into(),
            1..=MAX_HANDLERS_NAMED => names.join(", "),
            count => format!("{count} others"),
        };
        let name = &name[..name.floor_char_boundary(255)];
        format!("this executor has no handler named {name:?}; it has {known}")
    }
}

impl Locked<'_> {
    fn admit(&mut self, trigger: Trigger, refusals: &mut Vec<Refusal>) -> Verdict {
        let key = trigger.key();
        match self.journal.ledger().recall(key) {
            Recall::Answered(answer) => return self.engine.verdict(answer, &trigger),
            Recall::TooOld => return Verdict::OtherJournal,
            Recall::New => {}
        }
        let (kind, verdict) = match (self.obstacle(), self.work_unless_discarded(&trigger)) {
            (Some((kind, message)), _) => (kind, Verdict::Unavailable { message }),
            (None, Err((kind, answer))) => {
                self.journal.append(Record::Answered(key, answer));
                (kind, self.engine.verdict(answer, &trigger))
            }
            (None, Ok(work)) => match self.full_queue(&trigger) {
                Some(message) => (RefusalKind::Full, Verdict::Unavailable { message }),
                None => return self.accept(trigger, work),
            },
        };
        if let Verdict::Discarded { message }
        | Verdict::Rejected { message }
        | Verdict::Unavailable { message } = &verdict
        {
            refusals.push(Refusal {
                job_id: key.job_id.into(),
                attempt_id: key.log_id,
                handler: trigger.executor_handler,
                kind,
                reason: message.clone(),
            });
        }
        verdict
    }

    /// Why no new trigger of any job can be taken.
    fn obstacle(&self) -> Option<(RefusalKind, String)> {
        let ledger = self.journal.ledger();
        let full =
            |load| Some((RefusalKind::Full, format!("this executor is full: it holds {load}")));
        if self.queues.draining {
            Some((RefusalKind::ShuttingDown, "this executor is shutting down".into()))
        } else if let Some(cause) = &*self.engine.absence.borrow() {
            Some((RefusalKind::ApplicationAway, format!("this bridge takes no work: {cause}")))
        } else if let Some(cause) = self.journal.obstacle() {
            Some((RefusalKind::Storage, format!("this executor cannot write its journal: {cause}")))
        } else if ledger.open().len() >= MAX_OPEN {
            full(format!("{MAX_OPEN} attempts and unsent results"))
        } else if self.queues.waiting_bytes() + ledger.message_bytes() >= MAX_WAITING_BYTES {
            full(format!("{} MiB of queued work and results", MAX_WAITING_BYTES >> 20))
        } else {
            None
        }
    }

    fn work_unless_discarded(&self, trigger: &Trigger) -> Work {
        let work = self.engine.work_for(trigger)?;
        let discards = trigger.executor_block_strategy == BlockStrategy::DiscardLater;
        if discards && self.queues.is_busy(trigger.job_id) {
            Err((RefusalKind::Discarded, Answer::Discarded))
        } else {
            Ok(work)
        }
    }

    fn full_queue(&self, trigger: &Trigger) -> Option<String> {
        let limit = self.engine.limits.queued_per_job;
        (trigger.executor_block_strategy == BlockStrategy::SerialExecution
            && self.queues.waiting_count(trigger.job_id) >= limit)
            .then(|| format!("the job's queue on this executor is full, at {limit} attempts"))
    }

    fn accept(&mut self, trigger: Trigger, work: Arc<dyn DynHandler>) -> Verdict {
        let key = trigger.key();
        let covers = trigger.executor_block_strategy == BlockStrategy::CoverEarly;
        let attempt = Arc::new(Attempt::new(trigger, work, self.engine.storage.logs.begin(key)));
        if covers && self.queues.is_busy(key.job_id) {
            let reason = format!("covered by the later run {}", attempt.run.run_id);
            self.kill_job(key.job_id, reason.into());
        }
        self.journal.append(Record::Queued(key));
        if let Some(attempt) = self.queues.push(attempt, self.engine.limits.running) {
            self.start(attempt);
        }
        Verdict::Accepted
    }
}
