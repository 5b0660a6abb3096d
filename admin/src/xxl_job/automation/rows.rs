//! Jobs, groups and runs as XXL-JOB's lists show them.

use belfry_common::wire::{FAILURE, SUCCESS, TIMEOUT};
use serde_json::{Value, json};

use super::job_form::missing_script;
use super::reply::Family;
use crate::base::Millis;
use crate::base::time::timestamp;
use crate::executors::group::Group;
use crate::jobs::job::{Task, given_name};
use crate::jobs::numbered::JobRecord;
use crate::runs::RunView;
use crate::runs::attempt::Attempt;
use crate::runs::run::{Run, State};
use crate::texts::Text;
use crate::xxl_job::spelling::{BEAN, Spelled, schedule_words};

pub fn job(record: &JobRecord, family: Family) -> Value {
    let JobRecord { view, past, last_due_at } = record;
    let (job, spec) = (&view.job, &view.spec);
    let (schedule_type, schedule_conf) = schedule_words(spec.schedule.as_ref());
    let (glue_type, source) = match &spec.task {
        Task::Handler { .. } => (BEAN, ""),
        Task::Script { language, source } if source == missing_script(*language) => {
            (language.word(), "")
        }
        Task::Script { language, source } => (language.word(), source.as_str()),
    };
    let children: Vec<_> = job.child_ids.iter().map(ToString::to_string).collect();
    let mut row = json!({
        "id": job.id,
        "jobGroup": job.group_id,
        "jobDesc": given_name(&spec.name, job.id),
        "addTime": time(past.created_at),
        "updateTime": time(job.saved_at),
        "author": spec.owner,
        "alarmEmail": spec.alarm.emails.join(","),
        "scheduleType": schedule_type,
        "scheduleConf": schedule_conf,
        "misfireStrategy": spec.misfire.word(),
        "executorRouteStrategy": spec.routing.word(),
        "executorHandler": handler(&spec.task),
        "executorParam": spec.params,
        "executorBlockStrategy": spec.blocking.word(),
        "executorTimeout": spec.timeout_seconds.unwrap_or(0),
        "executorFailRetryCount": spec.retry.count,
        "glueType": glue_type,
        "glueSource": source,
        "glueRemark": past.task_remark,
        "glueUpdatetime": time(job.task_changed_at),
        "childJobId": children.join(","),
        "triggerStatus": i32::from(view.next_due_at.is_some()),
        "triggerLastTime": view.next_due_at.and(*last_due_at).unwrap_or(0),
        "triggerNextTime": view.next_due_at.unwrap_or(0),
    });
    // The names in 2.2 and in 3.5.
    match family {
        Family::Classic if schedule_type == "CRON" => row["jobCron"] = schedule_conf.into(),
        Family::Classic => {}
        Family::New => row["name"] = row["jobDesc"].clone(),
    }
    row
}

/// Without its token, which 3.5 shows.
pub fn group(group: &Group, family: Family) -> Value {
    let addresses: Vec<_> = group.executors.iter().map(|e| e.address.as_str()).collect();
    let addresses = Some(addresses).filter(|addresses| !addresses.is_empty());
    let mut row = json!({
        "id": group.id,
        "appname": group.app,
        "title": group.title,
        "addressType": i32::from(group.hand_entered),
        "addressList": addresses.as_ref().map(|addresses| addresses.join(",")),
        "registryList": addresses,
        "updateTime": group.executors.iter().filter_map(|e| e.last_seen_at).max().map(time),
    });
    if family == Family::New {
        row["name"] = row["title"].clone();
    }
    row
}

/// One row for the whole run, with the executor and the result of its latest attempt.
pub fn run(view: &RunView) -> Value {
    let (run, spec) = (&view.run, &view.job.spec);
    let latest = run.attempts.iter().rfind(|attempt| attempt.delivery.is_some());
    let was_taken = |attempt: &Attempt| {
        attempt.delivery.is_some() && !attempt.refused && attempt.state != State::Waiting
    };
    let trigger_code = match run.state {
        _ if run.attempts.iter().any(was_taken) => SUCCESS,
        state if state.has_ended() => FAILURE,
        _ => 0,
    };
    let (handle_code, result) = match run.state {
        State::Waiting | State::Queued | State::Running => (0, None),
        State::Succeeded => (SUCCESS, latest.map(|attempt| &attempt.message)),
        State::TimedOut => (TIMEOUT, run.reason.as_ref()),
        State::Failed | State::Killed | State::Lost | State::Skipped => {
            (FAILURE, run.reason.as_ref())
        }
    };
    let retries_used = latest.map_or(0, |attempt| attempt.number.saturating_sub(1));
    json!({
        "id": run.id,
        "jobGroup": run.group_id,
        "jobId": run.job_id,
        "executorAddress": latest.and_then(Attempt::executor),
        "executorHandler": handler(&spec.task),
        "executorParam": view.params(),
        "executorShardingParam": latest.zip(run.details.shards).map(|(attempt, shards)| format!("{}/{shards}", attempt.shard)),
        "executorFailRetryCount": spec.retry.count.saturating_sub(retries_used),
        "triggerTime": time(run.created_at),
        "triggerCode": trigger_code,
        "triggerMsg": story(run),
        "handleTime": run.finished_at().map(time),
        "handleCode": handle_code,
        "handleMsg": result.map(Text::english),
        "alarmStatus": 0,
    })
}

/// Its attempts have no rows of their own, so this gives the ids of their logs.
fn story(run: &Run) -> String {
    let mut lines = vec![format!("cause: {}", run.cause), format!("state: {}", run.state)];
    lines.extend(run.reason.iter().map(|reason| format!("reason: {}", reason.english())));
    lines.extend(run.attempts.iter().filter_map(|attempt| {
        let Attempt { id, number, shard, state, .. } = attempt;
        Some(format!(
            "logId {id}: attempt {number} of shard {shard} on {}: {state}",
            attempt.executor()?
        ))
    }));
    html(&lines.join("\n")).replace('\n', "<br>")
}

fn handler(task: &Task) -> &str {
    match task {
        Task::Handler { name } => name,
        Task::Script { .. } => "",
    }
}

fn time(at: Millis) -> String {
    format!("{:.3}", timestamp(at)).replace('Z', "+00:00")
}

/// With the entities that XXL-JOB uses, which its clients may undo one by one.
pub fn html(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    entities.iter().fold(text.to_owned(), |text, (plain, entity)| text.replace(*plain, entity))
}
