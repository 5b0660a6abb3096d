//! `/metrics`. Groups and jobs are named only to a caller with an API token.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use belfry_common::METRICS_CONTENT_TYPE;
use prometheus_client::encoding::prometheus_text;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::Registry;

use super::DATABASE_TIMEOUT;
use crate::api;
use crate::base::time::SECOND;
use crate::error::{Error, Result};
use crate::monitoring::gauges::{self, Gauges, Named};
use crate::monitoring::metrics::seconds;
use crate::node::Node;
use crate::runs::run;

pub async fn metrics(State(node): State<Arc<Node>>, headers: HeaderMap) -> Response {
    let mut registry = Registry::with_prefix("belfry");
    node.metrics.register(&mut registry);
    let read = tokio::time::timeout(DATABASE_TIMEOUT, read(&node, &headers)).await;
    // What this admin has counted matters most while its database is away.
    let is_database_up = matches!(read, Ok(Ok(_)));
    match read {
        Ok(Ok((all, named))) => {
            register_counts(&mut registry, &all);
            named.inspect(|named| register_named(&mut registry, named));
        }
        Ok(Err(Error::Unauthenticated(cause))) => {
            return (StatusCode::UNAUTHORIZED, cause.english() + "\n").into_response();
        }
        Ok(Err(_)) | Err(_) => {}
    }
    let is_ready = is_database_up && node.troubles().is_empty();
    gauge(&mut registry, "database_up", "1 if the database answered", is_database_up.into());
    gauge(&mut registry, "ready", "1 if this admin is doing its work", is_ready.into());
    let rules = [([("version", crate::base::zones::version().to_owned())], 1)];
    family(
        &mut registry,
        "zone_rules",
        "The version of this admin's time zone rules",
        rules.into_iter(),
    );
    let warnings = node.zone_warnings.all().len() as i64;
    gauge(
        &mut registry,
        "zone_warnings",
        "How many warnings about time zones /readyz gives",
        warnings,
    );
    let is_failing = node.settings.log_store.iter().any(|store| store.writer.trouble().is_some());
    gauge(&mut registry, "log_store_failing", "1 while logs cannot be stored", is_failing.into());
    let mut text = String::new();
    let _cannot_fail_on_a_string = prometheus_text::encode(&mut text, &registry);
    ([(header::CONTENT_TYPE, METRICS_CONTENT_TYPE)], text).into_response()
}

async fn read(node: &Node, headers: &HeaderMap) -> Result<(Gauges, Option<Named>)> {
    let named = match headers.contains_key(header::AUTHORIZATION) {
        true => Some(gauges::named(node, &api::bearer(node, headers).await?).await?),
        false => None,
    };
    Ok((gauges::of_all(node).await?, named))
}

fn register_counts(registry: &mut Registry, all: &Gauges) {
    let live = run::State::ALL.iter().filter(|state| !state.has_ended()).map(|state| {
        let count = all.live_runs.iter().find(|live| live.0 == *state).map_or(0, |live| live.1);
        ([("state", state.to_string())], count)
    });
    family(registry, "live_runs", "Runs that have not ended", live);
    registry.register(
        "overdue_seconds",
        "For how long the earliest due time has waited to be fired",
        ConstGauge::new(seconds(all.overdue)),
    );
    for (name, help, value) in [
        ("executors", "Executors that runs can be routed to", all.executors as i64),
        ("failing_jobs", "Jobs whose latest outcome is a failure", all.failing_jobs),
        ("open_incidents", "Incidents that are not closed", all.open_incidents),
        ("waiting_alarms", "Alarms that are yet to be delivered", all.waiting_alarms),
        (
            "broken_channels",
            "Channels and addresses whose last try failed",
            all.broken_channels as i64,
        ),
    ] {
        gauge(registry, name, help, value);
    }
}

fn register_named(registry: &mut Registry, named: &Named) {
    let groups = named.groups.iter().map(|(app, count)| ([("group", app.clone())], *count as i64));
    family(registry, "group_executors", "A group's executors in rotation", groups);
    // Prometheus keeps the label `job` for itself.
    let jobs = || {
        named
            .jobs
            .iter()
            .map(|(app, job)| ([("group", app.clone()), ("name", job.name.clone())], job))
    };
    family(
        registry,
        "job_last_success_timestamp_seconds",
        "When a job last succeeded, to the minute",
        jobs().filter_map(|(labels, job)| Some((labels, job.succeeded_at? / SECOND))),
    );
    family(
        registry,
        "job_consecutive_failures",
        "A job's failures since its last success",
        jobs().map(|(labels, job)| (labels, job.failures)),
    );
    gauge(
        registry,
        "job_series_truncated",
        "1 if some jobs have no series",
        named.has_more_jobs.into(),
    );
}

fn gauge(registry: &mut Registry, name: &str, help: &str, value: i64) {
    registry.register(name, help, ConstGauge::new(value));
}

fn family<const N: usize>(
    registry: &mut Registry,
    name: &str,
    help: &str,
    series: impl Iterator<Item = ([(&'static str, String); N], i64)>,
) {
    let family = Family::<_, Gauge<i64, AtomicI64>>::default();
    for (labels, value) in series {
        family.get_or_create(&labels).set(value);
    }
    registry.register(name, help, family);
}
