//! Putting secrets into a trigger, at the last moment and only where the saved job asks for them.

use belfry_common::native::{Environment, ITEM_VARIABLE};
use belfry_common::wire::Trigger;
use jiff::tz::TimeZone;

use super::Entry;
use crate::base::input::quote;
use crate::jobs::env;
use crate::jobs::job::limits;
use crate::jobs::placeholders::{self, AttemptFacts, Inputs};
use crate::runs::attempt::Attempt;
use crate::secrets::secret::Values;
use crate::texts::{self, Text};

/// What a trigger carries that is never stored.
#[derive(Clone)]
pub struct Resolved {
    params: String,
    env: Environment,
}

pub enum Unresolved {
    /// It would be the same through any admin.
    Failed(Text),
    /// Another admin may have the key.
    Unreadable(Text),
}

impl Resolved {
    /// `None` for the usual job, which has no variables, and nothing to fill in now.
    pub fn of(
        Entry { run, job, .. }: &Entry,
        attempt: &Attempt,
        values: &Values,
        default_zone: &TimeZone,
    ) -> Result<Option<Box<Self>>, Unresolved> {
        if job.spec.env.is_empty() && run.details.late_places.is_empty() && attempt.item.is_none() {
            return Ok(None);
        }
        let item = attempt.item.as_deref().unwrap_or_default();
        let facts = AttemptFacts { run_id: run.id, number: attempt.number, item };
        let mut env = Environment::default();
        env.variables.extend(attempt.item.clone().map(|item| (ITEM_VARIABLE.to_owned(), item)));
        let mut look_up = |name: &str| match values.get(job.group_id, name) {
            Some(Ok(value)) => {
                env.secrets.extend((!env.secrets.contains(&value.0)).then(|| value.0.clone()));
                Ok(value.0.clone())
            }
            Some(Err(cause)) => {
                Err(Unresolved::Unreadable(texts::secret_unreadable(quote(name), cause)))
            }
            None => Err(Unresolved::Failed(texts::no_such_secret(&job.spec.group, quote(name)))),
        };
        let params = run.details.params.as_ref().unwrap_or(&job.spec.params);
        let params =
            placeholders::fill_late(params, &run.details.late_places, facts, &mut look_up)?;
        let (zone, mut room) = (job.zone().unwrap_or(default_zone), env::MAX_BYTES);
        let inputs =
            Inputs { event: run.details.event.clone().unwrap_or_default(), ..Inputs::default() };
        for (name, value) in &job.spec.env {
            let filled = placeholders::fill(value, run.nominal_due_at(), zone, &inputs);
            let filled =
                filled.map_err(|cause| Unresolved::Failed(texts::invalid("env", cause)))?;
            let value =
                placeholders::fill_late(&filled.text, &filled.late_places, facts, &mut look_up)?;
            room = room.checked_sub(value.len()).ok_or_else(|| too_large("env", env::MAX_BYTES))?;
            env.variables.insert(name.clone(), value);
        }
        if params.len() > limits::PARAMS_BYTES {
            return Err(too_large("params", limits::PARAMS_BYTES));
        }
        Ok(Some(Box::new(Self { params, env })))
    }

    /// An executor that does not take an [`Environment`] gets the params alone.
    pub fn add_to(self, trigger: &mut Trigger, takes_env: bool) {
        trigger.executor_params = self.params;
        trigger.belfry_env = takes_env.then(|| Box::new(self.env));
    }
}

fn too_large(field: &str, limit: usize) -> Unresolved {
    Unresolved::Failed(texts::invalid(field, texts::filled_params_too_large(limit >> 10)))
}
