//! One firing of a job. Its state is derived from its attempts by [`Run::settle`].

mod held;
mod items;
mod settle;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

pub use self::items::{ItemCounts, Items, Worklist};
use self::settle::cancel;
use super::attempt::{Attempt, Delivery, Stop};
use crate::base::words::word_enum;
use crate::base::{BackfillId, GroupId, JobId, Millis, RunId, is_default};
use crate::executors::routing::Routing;
use crate::holds::hold::HoldId;
use crate::jobs::job::{Job, limits};
use crate::jobs::placeholders::{self, Inputs};
use crate::schedules::agenda::{Closure, Interval, Timing};
use crate::texts::{self, Text, ToText};

word_enum!(
    /// The state of a run or of an attempt.
    #[derive(Default)]
    #[schema(as = RunState)]
    State {
        #[default]
        Waiting = "waiting",
        Queued = "queued",
        Running = "running",
        Succeeded = "succeeded",
        Failed = "failed",
        TimedOut = "timed_out",
        Killed = "killed",
        Lost = "lost",
        Skipped = "skipped",
    }
);

impl ToText for State {
    fn to_text(&self) -> Text {
        match self {
            Self::Waiting => texts::state_waiting(),
            Self::Queued => texts::state_queued(),
            Self::Running => texts::state_running(),
            Self::Succeeded => texts::state_succeeded(),
            Self::Failed => texts::state_failed(),
            Self::TimedOut => texts::state_timed_out(),
            Self::Killed => texts::state_killed(),
            Self::Lost => texts::state_lost(),
            Self::Skipped => texts::state_skipped(),
        }
    }
}

impl State {
    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Waiting | Self::Queued | Self::Running)
    }

    /// The endings that nobody chose, and which are therefore retried and alarmed.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::TimedOut | Self::Lost)
    }

    pub fn ended_without_success(self) -> bool {
        self.has_ended() && self != Self::Succeeded
    }
}

word_enum!(Cause {
    Schedule = "schedule",
    /// A due time that was missed, whether it was then run or skipped.
    Misfire = "misfire",
    Manual = "manual",
    Api = "api",
    Parent = "parent",
    /// Due times that the job's calendar has skipped.
    Calendar = "calendar",
    Backfill = "backfill",
    /// A flow was resumed, and this takes the place of a run that had not succeeded.
    Resume = "resume",
    /// Someone chose Run again, for the due time of an earlier run.
    Repair = "repair",
    /// A trigger that was given for this time.
    Delayed = "delayed",
    Webhook = "webhook",
});

impl Cause {
    /// Only these runs are unique by job and due time.
    pub fn is_scheduled(self) -> bool {
        matches!(self, Self::Schedule | Self::Misfire | Self::Calendar)
    }

    /// Someone has asked for a due time of the past.
    pub fn is_belated(self) -> bool {
        matches!(self, Self::Backfill | Self::Resume | Self::Repair)
    }

    /// Someone started it directly, so its due time is simply when they did.
    pub fn is_by_hand(self) -> bool {
        matches!(self, Self::Manual | Self::Api | Self::Delayed | Self::Webhook)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Run {
    pub id: RunId,
    pub job_id: JobId,
    pub group_id: GroupId,
    pub revision: i64,
    pub cause: Cause,
    /// The schedule's own time, by which the due time is known.
    pub scheduled_for: Millis,
    /// When it was to fire: that time, moved by the job's calendar and its spread.
    pub due_at: Millis,
    pub created_at: Millis,
    /// The firing that began its flow, which may be itself. 0 until it has an id.
    pub root_id: RunId,
    /// The job's run before this one. A job's history follows these links.
    pub previous_id: Option<RunId>,
    pub state: State,
    /// Why it did not succeed, or what it is waiting for.
    pub reason: Option<Text>,
    pub details: Details,
    /// In order of creation. Empty for a record of due times that were never tried. Those of
    /// settled items are here only if the run is *whole*.
    pub attempts: Vec<Attempt>,
}

/// What the usual run does not have.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    #[serde(skip_serializing_if = "is_default")]
    pub parent_id: Option<RunId>,
    /// The user or API token that started it.
    #[serde(skip_serializing_if = "is_default")]
    pub started_by: Option<String>,
    /// Replaces the job's params.
    #[serde(skip_serializing_if = "is_default")]
    pub params: Option<String>,
    /// Where those have placeholders that are filled for each attempt. Only the saved job's params
    /// can ask for secrets.
    #[serde(skip_serializing_if = "is_default")]
    pub late_places: Vec<usize>,
    /// A person gave those for this run. Otherwise they are the job's, with placeholders filled.
    #[serde(skip_serializing_if = "is_default")]
    pub has_typed_params: bool,
    /// The first of the runs that this one does again.
    #[serde(skip_serializing_if = "is_default")]
    pub repairs: Option<RunId>,
    /// That was started by hand.
    #[serde(skip_serializing_if = "is_default")]
    pub repairs_run_by_hand: bool,
    /// The shards that had succeeded in those runs and are not repeated, with their messages.
    #[serde(skip_serializing_if = "is_default")]
    pub done_shards: BTreeMap<u32, String>,
    /// Replaces the job's routing with one of the group's executors.
    #[serde(skip_serializing_if = "is_default")]
    pub executor: Option<String>,
    /// Set when a broadcast fans out.
    #[serde(skip_serializing_if = "is_default")]
    pub shards: Option<u32>,
    /// Set if its job has `for_each`.
    #[serde(skip_serializing_if = "is_default")]
    pub items: Option<Box<Items>>,
    /// Its result lists the items of a job that follows it.
    #[serde(skip_serializing_if = "is_default")]
    pub lists_items: bool,
    /// The jobs in `wait_for` have not all succeeded.
    #[serde(skip_serializing_if = "is_default")]
    pub awaits_jobs: bool,
    /// Who let it go without them.
    #[serde(skip_serializing_if = "is_default")]
    pub released_by: Option<String>,
    /// The hold during which it came due, or at whose release it was skipped.
    #[serde(skip_serializing_if = "is_default")]
    pub hold_id: Option<HoldId>,
    /// Who let it start in spite of holds.
    #[serde(skip_serializing_if = "is_default")]
    pub let_through_by: Option<String>,
    /// The latest of those holds. One that begins later, as after a restore, stops it again.
    #[serde(skip_serializing_if = "is_default")]
    pub let_through_past: HoldId,
    /// When a hold last let it go on, or last kept back a job that it waits for.
    #[serde(skip_serializing_if = "is_default")]
    pub unheld_at: Option<Millis>,
    /// The body of the webhook's delivery, if the job reads that.
    #[serde(skip_serializing_if = "is_default")]
    pub event: Option<String>,
    /// Set when this one record answers a stretch of due times, starting at `scheduled_for`.
    #[serde(skip_serializing_if = "is_default")]
    pub missed: Option<Missed>,
    /// An edit, and not an outage, kept its due time from firing on time.
    #[serde(skip_serializing_if = "is_default")]
    pub is_missed_by_edit: bool,
    /// Why the calendar has skipped that stretch.
    #[serde(skip_serializing_if = "is_default")]
    pub closure: Option<Closure>,
    #[serde(skip_serializing_if = "is_default")]
    pub backfill_id: Option<BackfillId>,
    /// How much of `due_at` is the spread of its job, or of its flow's first job.
    #[serde(skip_serializing_if = "is_default")]
    pub spread: Millis,
    /// No other job follows it.
    #[serde(skip_serializing_if = "is_default")]
    pub is_alone: bool,
    /// Why it gets no more retries.
    #[serde(skip_serializing_if = "is_default")]
    pub retries_stopped: Option<Text>,
    /// Why it was asked to stop.
    #[serde(skip_serializing_if = "is_default")]
    pub kill: Option<Text>,
    /// It has raised an alarm for running longer than expected.
    #[serde(skip_serializing_if = "is_default")]
    pub overran: bool,
    /// What is stored of it besides its columns cannot be read, and its reason says why.
    #[serde(skip)]
    pub is_unreadable: bool,
    /// XXL-JOB fired it. Its due time is when that happened, which several runs may share.
    #[serde(skip_serializing_if = "is_default")]
    pub is_imported: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Missed {
    pub count: u64,
    pub last_due_at: Millis,
    /// How much later than its own time the last one was to fire.
    #[serde(default, skip_serializing_if = "is_default")]
    last_shift: Millis,
}

impl Missed {
    pub fn new(count: u64, last: Timing) -> Self {
        Self { count, last_due_at: last.due_at, last_shift: last.shift() }
    }

    pub fn last_scheduled_for(&self) -> Millis {
        self.last_due_at - self.last_shift
    }
}

impl Run {
    /// A run that is ready to be sent. It gets its ids when it is added to the job's history.
    pub fn new(job: &Job, cause: Cause, timing: impl Into<Timing>, now: Millis) -> Self {
        let Timing { scheduled_for, due_at, spread } = timing.into();
        let items =
            job.spec.for_each.as_ref().filter(|for_each| for_each.from.is_none()).map(|for_each| {
                let list = Worklist { texts: for_each.items.clone(), ..Worklist::default() };
                Items::new(list, false, for_each.concurrency.unwrap_or(1))
            });
        let awaits_jobs = job.spec.wait_for.is_some();
        Self {
            id: 0,
            job_id: job.id,
            group_id: job.group_id,
            revision: job.revision,
            cause,
            scheduled_for,
            due_at,
            created_at: now,
            root_id: 0,
            previous_id: None,
            state: State::Waiting,
            reason: None,
            details: Details { spread, items, awaits_jobs, ..Details::default() },
            attempts: vec![Attempt::new(1, 0, now)],
        }
    }

    /// Makes a new run of `job` do `earlier` again: what a person chose for that is kept, and so
    /// are the shards that succeeded, unless all did. `earlier` is whole.
    pub fn repeating(mut self, job: &Job, earlier: &Self) -> Self {
        let (own, theirs) = (&mut self.details, &earlier.details);
        own.repairs = Some(earlier.first_try_id());
        own.repairs_run_by_hand = earlier.is_by_hand();
        own.has_typed_params = theirs.has_typed_params;
        own.params = theirs.params.clone().filter(|_| theirs.has_typed_params);
        own.executor.clone_from(&theirs.executor);
        own.is_alone = theirs.is_alone;
        own.event.clone_from(&theirs.event);
        // Whoever typed them may not have had the right that they take by now.
        if theirs.has_typed_params
            && earlier.revision != job.revision
            && job.spec.gives_command_secrets()
        {
            return self.never_tried(State::Failed, texts::typed_params_outdated());
        }
        if theirs.items.is_some() {
            return self.with_items_left_by(job, earlier);
        }
        let mut done = earlier.results_by_shard();
        let is_partial = !done.is_empty() && !earlier.is_done();
        if is_partial && job.spec.routing == Routing::Broadcast {
            let rest = (0..earlier.shards()).filter(|shard| !done.contains_key(shard));
            self.attempts = rest.map(|shard| Attempt::new(1, shard, self.created_at)).collect();
            // Past what a follower's params can hold, more text would only swell the row.
            let mut room = 2 * limits::PARAMS_BYTES;
            for message in done.values_mut() {
                message.truncate(message.floor_char_boundary(room));
                room -= message.len();
            }
            (own.shards, own.done_shards) = (theirs.shards, done);
        }
        self
    }

    pub fn had_nothing_to_do(&self) -> bool {
        self.state == State::Skipped && self.reason.as_ref().is_some_and(texts::is_nothing_to_do)
    }

    /// Its due time needs no other run.
    pub fn is_done(&self) -> bool {
        self.state == State::Succeeded || self.had_nothing_to_do()
    }

    pub fn is_awaiting_jobs(&self) -> bool {
        self.details.awaits_jobs && !self.state.has_ended()
    }

    pub fn stop_awaiting(&mut self, now: Millis) {
        self.details.awaits_jobs = false;
        self.attempts.iter_mut().for_each(|attempt| attempt.hold(Text::default(), now));
    }

    /// It is for no due time of a schedule.
    pub fn is_by_hand(&self) -> bool {
        self.cause.is_by_hand() || self.details.repairs_run_by_hand
    }

    /// Someone named its items for this run alone.
    pub fn has_picked_items(&self) -> bool {
        self.is_by_hand() && self.details.items.as_ref().is_some_and(|items| items.has_own_list)
    }

    /// Its own id, or that of the run that it repairs.
    fn first_try_id(&self) -> RunId {
        self.details.repairs.unwrap_or(self.id)
    }

    /// Whether `later` is another try at this run's due time.
    pub fn is_tried_again_by(&self, later: &Self) -> bool {
        let is_later = (later.job_id, later.scheduled_for) == (self.job_id, self.scheduled_for)
            && later.id > self.id;
        is_later
            && (later.details.repairs == Some(self.first_try_id())
                || !self.cause.is_by_hand() && !later.cause.is_by_hand())
    }

    pub fn timing(&self) -> Timing {
        Timing {
            scheduled_for: self.scheduled_for,
            due_at: self.due_at,
            spread: self.details.spread,
        }
    }

    /// The range of `scheduled_for` times that this record answers. `None` unless the schedule made it.
    pub fn answers(&self) -> Option<Interval> {
        let first = self.scheduled_for;
        match self.details.missed {
            _ if !self.cause.is_scheduled() || self.details.is_imported => None,
            None => Some((first, first)),
            Some(missed) => (missed.count > 0).then(|| (first, missed.last_scheduled_for())),
        }
    }

    pub fn is_missed_in_outage(&self) -> bool {
        let Details { missed, is_missed_by_edit, .. } = self.details;
        self.cause == Cause::Misfire && missed.is_some() && !is_missed_by_edit
    }

    /// Whether it is the record of more than one due time, or of none.
    pub fn is_stretch(&self) -> bool {
        self.details.missed.is_some_and(|missed| missed.count != 1)
    }

    /// The due time that its task is told. A spread past midnight must not change the day's date.
    pub fn nominal_due_at(&self) -> Millis {
        self.due_at - self.details.spread
    }

    /// Turns a new run into a record of something that was never tried.
    pub fn never_tried(mut self, state: State, reason: Text) -> Self {
        (self.details.items, self.details.awaits_jobs) = (None, false);
        Self { state, reason: Some(reason), attempts: Vec::new(), ..self }
    }

    /// Gives it `params` with their placeholders filled in, or fails it if that cannot be done.
    pub fn with_placeholders(mut self, job: &Job, zone: &TimeZone, mut inputs: Inputs) -> Self {
        if job.spec.for_each.is_some() && self.details.items.is_none() && !self.attempts.is_empty()
        {
            return self.never_tried(State::Failed, texts::items_need_parent());
        }
        let params = self.details.params.as_ref().unwrap_or(&job.spec.params);
        if self.attempts.is_empty() || !placeholders::occur_in(params) {
            return self;
        }
        inputs.event = self.details.event.clone().unwrap_or_default();
        match placeholders::fill(params, self.nominal_due_at(), zone, &inputs) {
            Ok(filled) => {
                let is_typed = self.details.params.is_some();
                self.details.late_places =
                    if is_typed { filled.places_without_secrets() } else { filled.late_places };
                self.details.params = Some(filled.text);
            }
            Err(cause) => return self.never_tried(State::Failed, texts::invalid("params", cause)),
        }
        self
    }

    /// What it tells those that follow it: a line from each shard, or why it did not succeed.
    pub fn message(&self) -> String {
        let lines = Vec::from_iter(self.results_by_shard().into_values());
        self.reason.as_ref().map_or_else(|| lines.join("\n"), Text::english)
    }

    /// The message of each shard that is done. That of one with nothing to do is empty.
    pub fn results_by_shard(&self) -> BTreeMap<u32, String> {
        let before =
            self.details.items.as_ref().map_or(&self.details.done_shards, |items| &items.list.done);
        let result = |one: &Attempt| {
            if one.had_nothing_to_do() { String::new() } else { one.message.english() }
        };
        let own = self.last_words().filter(|(_, attempt)| attempt.is_done());
        before
            .clone()
            .into_iter()
            .chain(own.map(|(shard, attempt)| (shard, result(attempt))))
            .collect()
    }

    pub fn is_root(&self) -> bool {
        self.root_id == self.id
    }

    pub fn shards(&self) -> u32 {
        self.details.shards.unwrap_or(1)
    }

    pub fn first_sent_at(&self) -> Option<Millis> {
        self.attempts.iter().filter_map(|attempt| Some(attempt.delivery.as_ref()?.left_at())).min()
    }

    pub fn started_at(&self) -> Option<Millis> {
        let settled = self.details.items.as_ref().and_then(|items| items.started_at);
        self.attempts.iter().filter_map(|attempt| attempt.started_at).chain(settled).min()
    }

    pub fn finished_at(&self) -> Option<Millis> {
        let settled = self.details.items.as_ref().and_then(|items| items.finished_at);
        let last_end =
            self.attempts.iter().filter_map(|attempt| attempt.finished_at).chain(settled).max();
        self.state.has_ended().then(|| last_end.unwrap_or(self.created_at))
    }

    /// When an admin must look at it next; `None` once it has ended.
    pub fn wake_at(&self) -> Option<Millis> {
        self.live_attempts().map(|attempt| attempt.pending.wake_at).min()
    }

    fn live_attempts(&self) -> impl Iterator<Item = &Attempt> {
        self.attempts.iter().filter(|attempt| !attempt.state.has_ended())
    }

    /// A kill would stop nothing that is known to have started. On a stock executor it
    /// would hit the job's other runs.
    pub fn is_only_queued_natively(&self) -> bool {
        let is_native =
            |attempt: &Attempt| attempt.delivery.as_ref().is_some_and(Delivery::is_native);
        self.state == State::Queued
            && self.started_at().is_none()
            && self.live_attempts().all(is_native)
    }

    /// It has passed the `max_concurrent` gate, and keeps its place through its retries.
    pub fn has_begun(&self) -> bool {
        // A repair of some shards has an attempt for each before it is let through.
        let has_fanned_out = self.attempts.len() > 1 && self.details.done_shards.is_empty();
        has_fanned_out
            || self.open_list().is_some()
            || self.attempts.iter().any(|attempt| attempt.delivery.is_some() || attempt.number > 1)
    }

    /// The latest attempt of each shard that has been sent.
    pub fn last_sent(&self) -> BTreeMap<u32, &Attempt> {
        let sent = self.attempts.iter().filter(|attempt| attempt.delivery.is_some());
        sent.map(|attempt| (attempt.shard, attempt)).collect()
    }

    /// Gives a broadcast one shard for each of `shards` executors.
    pub fn fan_out(&mut self, shards: u32, now: Millis) {
        let number = self.attempts.last().map_or(1, |attempt| attempt.number);
        self.details.shards = Some(shards);
        self.attempts.extend((1..shards).map(|shard| Attempt::new(number, shard, now)));
    }

    /// Some lost attempt may be running still, out of the admins' hearing.
    pub fn may_still_run(&self) -> bool {
        self.state != State::Succeeded && self.attempts.iter().any(|attempt| attempt.may_still_run)
    }

    /// Takes back the loss of an attempt that its executor says is running. Once a retry has been
    /// sent, that decides the run, which must not wait for an attempt that may hang.
    pub fn note_running(&mut self, index: usize, now: Millis) {
        let Some((attempt, later)) = self.attempts[index..].split_first_mut() else { return };
        let is_replaced =
            later.iter().any(|retry| retry.shard == attempt.shard && retry.delivery.is_some());
        if !attempt.may_still_run || is_replaced || attempt.has_refused_to_stop() {
            return;
        }
        attempt.revive();
        (attempt.pending.wake_at, attempt.slots_freed) = (now, false);
        if let Some(reason) = self.details.kill.clone() {
            attempt.stop.get_or_insert(Stop { reason, ..Stop::default() });
        }
        self.state = State::Running;
    }

    /// The number of the attempt that a retry would run beside.
    pub fn earlier_try_in_flight(&self, index: usize) -> Option<u32> {
        let retry = self.attempts.get(index).filter(|attempt| attempt.number > 1)?;
        let mut earlier = self.attempts[..index].iter().filter(|one| one.shard == retry.shard);
        earlier.find(|one| one.is_in_flight()).map(|one| one.number)
    }

    /// A person's kill, which also goes after attempts that were lost to silence.
    /// If their executor stays silent they end lost again, not killed.
    pub fn kill_even_lost(&mut self, reason: &Text, now: Millis) {
        if self.may_still_run() {
            let mut shards = Vec::new();
            for attempt in &mut self.attempts {
                if attempt.may_still_run {
                    attempt.revive();
                    shards.push(attempt.shard);
                } else if attempt.is_unsent() && shards.contains(&attempt.shard) {
                    cancel(attempt, reason, now);
                }
            }
            (self.state, self.details.kill) = (State::Running, None);
        }
        // An executor may have answered the first kill, and not carried it out.
        for attempt in self.attempts.iter_mut().filter(|attempt| attempt.is_in_flight()) {
            if let Some(stop) = &mut attempt.stop {
                (stop.delivered, stop.refusals, attempt.pending.wake_at) = (false, 0, now);
            }
        }
        self.kill(reason, now);
    }

    /// Ends what is unsent, and marks what is in flight to be stopped.
    pub fn kill(&mut self, reason: &Text, now: Millis) {
        if self.state.has_ended() || self.details.kill.is_some() {
            return;
        }
        self.details.kill = Some(reason.clone());
        for attempt in &mut self.attempts {
            if attempt.is_unsent() {
                attempt.end(State::Killed, reason.clone(), now);
            } else if attempt.is_in_flight() {
                let may_have_arrived = attempt.stop.as_ref().is_some_and(Stop::may_have_hit);
                attempt.stop =
                    Some(Stop { reason: reason.clone(), may_have_arrived, ..Stop::default() });
                attempt.pending.wake_at = now;
            }
        }
    }

    /// Cancels pending and future retries. With `unsent_too`, also a first try that has not left.
    pub fn wind_down(&mut self, reason: &Text, unsent_too: bool, now: Millis) {
        if self.state.has_ended() {
            return;
        }
        self.details.retries_stopped = Some(reason.clone());
        let skip_first_try = unsent_too && !self.has_begun();
        let retried_shards: Vec<u32> =
            self.attempts.iter().filter(|a| a.state.is_failure()).map(|a| a.shard).collect();
        for attempt in self.attempts.iter_mut().filter(|attempt| attempt.is_unsent()) {
            if retried_shards.contains(&attempt.shard) {
                cancel(attempt, reason, now);
            } else if skip_first_try {
                attempt.end(State::Skipped, reason.clone(), now);
            }
        }
    }
}
