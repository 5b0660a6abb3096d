//! An attempt in XXL-JOB's spelling.

use belfry_common::native::{AttemptKey, RunContext};
use belfry_common::wire::{BlockStrategy, GlueType, Trigger};

use crate::jobs::job::{Blocking, Job, Language, Task};
use crate::runs::attempt::Attempt;
use crate::runs::run::Run;

/// Job ids, shard counts and timeouts are all limited to less than 2^31 when they are made.
fn narrow(value: impl TryInto<i32>) -> i32 {
    value.try_into().unwrap_or(i32::MAX)
}

pub fn attempt_key(run: &Run, attempt: &Attempt) -> AttemptKey {
    AttemptKey {
        job_id: narrow(run.job_id),
        log_id: attempt.id,
        log_date_time: attempt.delivery.as_ref().map_or(0, |delivery| delivery.sent_at),
    }
}

pub fn trigger(job: &Job, run: &Run, attempt: &Attempt) -> Trigger {
    let key = attempt_key(run, attempt);
    let (executor_handler, glue_type, glue_source) = match &job.spec.task {
        Task::Handler { name } => (name.clone(), GlueType::Bean, String::new()),
        Task::Script { language, source } => (String::new(), glue_type(*language), source.clone()),
    };
    Trigger {
        job_id: key.job_id,
        executor_handler,
        executor_params: run.details.params.as_ref().unwrap_or(&job.spec.params).clone(),
        executor_block_strategy: match job.spec.blocking {
            // Or it would discard or cover a shard of its own run.
            _ if attempt.item.is_some()
                || attempt.delivery.as_ref().is_some_and(|sent| sent.shares_executor) =>
            {
                BlockStrategy::SerialExecution
            }
            Blocking::Serial => BlockStrategy::SerialExecution,
            Blocking::DiscardLater => BlockStrategy::DiscardLater,
            Blocking::CoverEarly => BlockStrategy::CoverEarly,
        },
        executor_timeout: job.spec.timeout_seconds.map_or(0, narrow),
        log_id: key.log_id,
        log_date_time: key.log_date_time,
        glue_type,
        glue_source,
        glue_updatetime: job.task_changed_at,
        broadcast_index: narrow(attempt.shard),
        broadcast_total: narrow(run.shards()),
        belfry: Some(RunContext {
            run_id: run.id,
            due_at: run.nominal_due_at(),
            attempt: attempt.number,
            lists_items: run.details.lists_items,
        }),
        belfry_env: None,
    }
}

fn glue_type(language: Language) -> GlueType {
    match language {
        Language::Shell => GlueType::GlueShell,
        Language::Python => GlueType::GluePython,
        Language::Python2 => GlueType::GluePython2,
        Language::Node => GlueType::GlueNodejs,
        Language::Php => GlueType::GluePhp,
        Language::Powershell => GlueType::GluePowershell,
        Language::Groovy => GlueType::GlueGroovy,
    }
}
