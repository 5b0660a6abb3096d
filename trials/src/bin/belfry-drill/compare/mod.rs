//! Compares the admins' account with the handlers'. `docs/internals/drill.md` states the rules.

mod attempts;
mod losses;
mod placing;
mod runs;
mod stock;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::Timestamp;

use crate::evidence::{Attempt, Cause, Evidence, Run, State};
use crate::worker::{Event, Life, Note};

/// Why a record cannot be true.
type Check = Result<(), &'static str>;

fn require(condition: bool, otherwise: &'static str) -> Check {
    if condition { Ok(()) } else { Err(otherwise) }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Category {
    Unanswered,
    AnsweredTwice,
    StartedTwice,
    WrongFinalState,
}

#[derive(Debug)]
pub struct Damage {
    pub category: Category,
    pub rule: &'static str,
    pub subject: String,
}

#[derive(Default)]
pub struct Verdict {
    pub due_times: usize,
    pub damage: Vec<Damage>,
}

impl Verdict {
    fn add(&mut self, category: Category, rule: &'static str, subject: String) {
        self.damage.push(Damage { category, rule, subject });
    }
}

/// What the handlers noted of one attempt.
#[derive(Debug, Clone, Copy)]
struct Trace<'a> {
    start: &'a Note,
    end: Option<&'a Note>,
}

/// The evidence, indexed.
struct Case<'a> {
    evidence: &'a Evidence,
    /// By attempt id; of an attempt that started twice, the first.
    traces: HashMap<i64, Trace<'a>>,
    /// By the id of their first run, which is among them.
    flows: HashMap<i64, Vec<&'a Run>>,
    followers: HashMap<i64, Vec<i64>>,
    first_start: HashMap<Life, Timestamp>,
    last_start_of_job: HashMap<(Life, i64), Timestamp>,
    /// By the executor's address.
    last_start_on: HashMap<&'a str, Timestamp>,
    /// The end of the last handler whose result is in the database.
    last_delivered: HashMap<Life, Timestamp>,
}

pub fn compare(evidence: &Evidence) -> Verdict {
    let mut verdict = Verdict::default();
    count_answers(evidence, &mut verdict);
    count_starts(&evidence.notes, &mut verdict);
    placing::check(&evidence.placing, &mut verdict);
    let case = Case::new(evidence);
    let crowding = case.attempts_over_their_limit();
    for run in &evidence.runs {
        if !run.state.has_ended() {
            verdict.add(Category::Unanswered, "the run never ended", case.describe(run));
        } else if let Err(rule) = case.check_run(run) {
            verdict.add(Category::WrongFinalState, rule, case.describe(run));
        } else if run.attempts.iter().any(|attempt| crowding.contains(&attempt.id)) {
            let rule = "it started beyond the job's max_concurrent";
            verdict.add(Category::WrongFinalState, rule, case.describe(run));
        }
    }
    for (rule, subject) in case.strays() {
        verdict.add(Category::WrongFinalState, rule, subject);
    }
    verdict
}

fn count_answers(evidence: &Evidence, verdict: &mut Verdict) {
    let mut answers = HashMap::<i64, BTreeMap<i64, Vec<i64>>>::new();
    for run in evidence.runs.iter().filter(|run| run.cause != Cause::Parent) {
        for second in run.answers() {
            answers.entry(run.job_id).or_default().entry(second).or_default().push(run.id);
        }
    }
    for (job, _) in evidence.jobs.iter().filter(|(_, job)| job.is_scheduled()) {
        let answers = answers.remove(job).unwrap_or_default();
        let first = answers.keys().copied().fold(evidence.seconds.start, i64::min);
        let last = answers.keys().copied().fold(evidence.seconds.end - 1, i64::max);
        for second in first..=last {
            verdict.due_times += 1;
            let runs = answers.get(&second).map_or(&[][..], Vec::as_slice);
            let (category, rule) = match runs {
                [_] => continue,
                [] => (Category::Unanswered, "the due time has no record"),
                _ => (Category::AnsweredTwice, "the due time has several records"),
            };
            let due = Timestamp::from_second(second).unwrap_or_default();
            verdict.add(category, rule, format!("job {job} at {due}: runs {runs:?}"));
        }
    }
}

/// By what an attempt is for rather than by its id, so that a copy under a new id counts too.
fn count_starts(notes: &[Note], verdict: &mut Verdict) {
    let mut starts = BTreeMap::<_, Vec<&Note>>::new();
    for note in notes.iter().filter(|note| note.event == Event::Started) {
        starts.entry((note.purpose.ok_or(note.attempt), note.shard)).or_default().push(note);
    }
    for notes in starts.into_values().filter(|notes| notes.len() > 1) {
        let subject = Vec::from_iter(notes.into_iter().map(describe_note)).join("; ");
        verdict.add(Category::StartedTwice, "the handler started more than once", subject);
    }
}

fn describe_note(note: &Note) -> String {
    let Note { attempt, event, at, by, .. } = note;
    format!("attempt {attempt} {event:?} on executor {} at {at:.3}", by.executor)
}

impl<'a> Case<'a> {
    fn new(evidence: &'a Evidence) -> Self {
        let mut case = Self {
            evidence,
            traces: HashMap::new(),
            flows: HashMap::new(),
            followers: HashMap::new(),
            first_start: HashMap::new(),
            last_start_of_job: HashMap::new(),
            last_start_on: HashMap::new(),
            last_delivered: HashMap::new(),
        };
        for note in &evidence.notes {
            let trace = case.traces.entry(note.attempt).or_insert(Trace { start: note, end: None });
            if note.event == Event::Started {
                case.first_start.entry(note.by).or_insert(note.at);
                case.last_start_of_job.insert((note.by, note.job), note.at);
            } else {
                trace.end.get_or_insert(note);
            }
        }
        for (&id, job) in &evidence.jobs {
            job.parents
                .iter()
                .for_each(|&parent| case.followers.entry(parent).or_default().push(id));
        }
        for run in &evidence.runs {
            if run.cause == Cause::Parent || case.followers.contains_key(&run.job_id) {
                case.flows.entry(run.root_id).or_default().push(run);
            }
            for attempt in &run.attempts {
                if let Some((address, trace)) =
                    attempt.executor.as_deref().zip(case.traces.get(&attempt.id))
                {
                    let last = case.last_start_on.entry(address).or_insert(trace.start.at);
                    *last = trace.start.at.max(*last);
                }
            }
            for attempt in run.attempts.iter().filter(|a| a.state == State::Succeeded) {
                if let Some(end) = case.traces.get(&attempt.id).and_then(|trace| trace.end) {
                    let last = case.last_delivered.entry(end.by).or_insert(end.at);
                    *last = end.at.max(*last);
                }
            }
        }
        case
    }

    /// Starts and children that belong to nothing.
    fn strays(&self) -> Vec<(&'static str, String)> {
        let runs = &self.evidence.runs;
        let ids: HashSet<_> = runs.iter().map(|run| run.id).collect();
        let attempts: HashSet<_> = runs.iter().flat_map(|r| &r.attempts).map(|a| a.id).collect();
        let unrecorded = (self.evidence.notes.iter())
            .filter(|note| note.event == Event::Started && !attempts.contains(&note.attempt))
            .map(|note| ("a handler started an attempt that has no record", describe_note(note)));
        let orphans = (runs.iter().filter(|run| run.cause == Cause::Parent))
            .filter(|run| run.root_id == run.id || !ids.contains(&run.root_id))
            .map(|run| ("the child has no parent", self.describe(run)));
        unrecorded.chain(orphans).collect()
    }

    fn describe(&self, run: &Run) -> String {
        let Run { id, job_id, due_at, state, .. } = run;
        let mut text = format!("run {id} of job {job_id}, due {due_at}, is {state:?}");
        for attempt in &run.attempts {
            let Attempt { id, state, message, sent_at, finished_at, .. } = attempt;
            text += &format!(
                "; attempt {id}, from {sent_at:?} to {finished_at:?}, is {state:?} {message:?}"
            );
            if let Some(trace) = self.traces.get(&attempt.id) {
                text += &format!(" (noted: {})", describe_note(trace.end.unwrap_or(trace.start)));
            }
        }
        text
    }
}
