//! How each run of a capture must end. The keys are the captures' `logId`s.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

/// A `logId`, its run's state, and a part of the reason.
type Ending = (i64, &'static str, &'static str);

/// Where an executor does what XXL-JOB intends.
const INTENDED: &[Ending] = &[
    (101, "succeeded", ""),
    (102, "failed", "boom"),
    (103, "succeeded", ""),
    (104, "failed", "nope"),
    (105, "succeeded", ""),
    (106, "succeeded", ""),
    (110, "succeeded", ""),
    (111, "skipped", "discarded by"),
    (120, "killed", "covered by run"),
    (121, "killed", "covered by run"),
    (122, "succeeded", ""),
    (130, "killed", "killed by"),
    (131, "killed", "killed along with"),
    (140, "timed_out", "timeout"),
    (180, "succeeded", ""),
    (181, "succeeded", ""),
    (182, "succeeded", ""),
    (183, "succeeded", ""),
    // It was running at a shutdown, which only Java reports.
    (190, "lost", "sent no result"),
];

const JAVA: &[Ending] = &[
    (102, "failed", "asked to fail"),
    (105, "failed", "is not valid"),
    (106, "failed", "refused it"),
    (150, "killed", "killed by"),
    (151, "succeeded", ""),
    (160, "failed", "exit value(3)"),
    (161, "failed", "exit value(3)"),
    (162, "succeeded", ""),
    (163, "succeeded", ""),
    (170, "killed", "killed by"),
    (171, "killed", "task was edited"),
    (172, "succeeded", ""),
    (190, "failed", "destroy"),
];

/// It cannot give a script null params, which our admin never sends.
const JAVA_BEFORE_3_3: &[Ending] = &[(163, "failed", "exit value(-1)")];

/// A cover spares its queue, and a handler may return an object.
const PYXXL: &[Ending] =
    &[(121, "succeeded", ""), (140, "timed_out", "TimeoutError"), (199, "succeeded", "")];

/// It has no queue. Its runs 130 and 140 were reported as successes, and 120 not at all.
const GO: &[Ending] = &[
    (104, "failed", "Task not registered"),
    (120, "lost", "it was to be stopped: covered by run"),
    (121, "failed", "There are tasks running"),
    (131, "failed", "There are tasks running"),
];

/// It stops nothing. A repeat of 110, which our admin never sends, failed that run and freed its
/// job for 111.
const NODE: &[Ending] = &[
    (110, "failed", "same job is running"),
    (111, "succeeded", ""),
    (120, "succeeded", ""),
    (130, "succeeded", ""),
];

/// It stops nothing, and drops a trigger for an unknown handler.
const RUST_SDK: &[Ending] = &[
    (104, "lost", "sent no result"),
    (120, "succeeded", ""),
    (121, "succeeded", ""),
    (130, "succeeded", ""),
    (131, "succeeded", ""),
    (140, "succeeded", ""),
];

pub fn of(capture: &str) -> Result<BTreeMap<i64, (&'static str, &'static str)>> {
    let departures: &[&[Ending]] = match capture.trim_start_matches("executor-") {
        "java-2.2.0" | "java-2.3.1" | "java-2.4.2" | "java-3.2.0" => &[JAVA, JAVA_BEFORE_3_3],
        "java-3.3.2" | "java-3.4.2" | "java-master" => &[JAVA],
        "pyxxl-0.4.8" => &[PYXXL],
        "go-1.2.0" => &[GO],
        "node-0.0.2" => &[NODE],
        "rust-sdk-0.1.4" => &[RUST_SDK],
        _ => bail!("say here how the runs of {capture} must end"),
    };
    let endings = INTENDED.iter().chain(departures.iter().copied().flatten());
    Ok(endings.map(|&(log_id, state, reason)| (log_id, (state, reason))).collect())
}
