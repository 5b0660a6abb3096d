//! The cron vectors, through `belfry cron next`.

use anyhow::Result;
use belfry_trials::process::Program;
use jiff::Timestamp;
use serde::Deserialize;

#[derive(Deserialize, Default)]
#[serde(default)]
struct Vector {
    expr: String,
    zone: String,
    after: String,
    next: Vec<Timestamp>,
    invalid: bool,
    cause: String,
}

/// Returns how many vectors it checked.
async fn check(vectors: &str) -> Result<usize> {
    for line in vectors.lines() {
        let Vector { expr, zone, after, next, invalid, cause } = serde_json::from_str(line)?;
        let command = Program::belfry()?.args(["cron", "next", &expr]);
        if invalid {
            let outcome = command.run().await?;
            assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(2), ""), "{line}");
            let is_named = cause.split_whitespace().all(|word| outcome.stderr.contains(word));
            assert!(is_named && outcome.stderr.contains("expression"), "{line}: {outcome:?}");
        } else {
            let command = command.args(["--zone", &zone, "--after", &after, "--count", "8"]);
            let stdout = command.run().await?.success()?;
            let times: Vec<Timestamp> = stdout.lines().map(str::parse).collect::<Result<_, _>>()?;
            assert_eq!(times, next, "{line}");
        }
    }
    Ok(vectors.lines().count())
}

#[tokio::test]
async fn every_vector_holds() -> Result<()> {
    let quartz = check(include_str!("../../../admin/tests/data/cron/quartz-vectors.jsonl"));
    let other = check(include_str!("../../../admin/tests/data/cron/other-vectors.jsonl"));
    assert_eq!(tokio::try_join!(quartz, other)?, (361, 30));
    Ok(())
}
