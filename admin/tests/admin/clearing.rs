//! Clearing history.

use anyhow::Result;
use belfry_admin::access::rights::Role;
use belfry_admin::audit::event::Action;
use belfry_admin::audit::{self, AuditFilter};
use belfry_admin::base::time::{DAY, SECOND};
use belfry_admin::history::clearing::order::Rule;
use belfry_admin::history::clearing::{self, Target, duty};
use belfry_admin::history::run_query::Grain;
use belfry_admin::history::trends;
use belfry_admin::runs::run::{Cause, Run, State};
use belfry_admin::texts::Text;
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use serde_json::{Value, json};

use crate::history_rig::administrator;
use crate::rig::{GROUP, Rig, START, each, items};
use crate::store::{append, stored_job};

async fn clear_now(rig: &Rig, target: Target, rule: Rule) -> Result<()> {
    clearing::order(rig.node(), &administrator(), target, rule).await?;
    rig.clear_all_ordered().await
}

async fn history(rig: &Rig, job: i64) -> Result<Value> {
    Ok(each(&rig.runs_of(job).await?, "id"))
}

on_each_database!(clearing_spares_live_runs_and_the_totals);
async fn clearing_spares_live_runs_and_the_totals(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let _executors = rig.executors::<1>().await?;
    let job = rig.job("job", json!({})).await?;
    let other = rig.job("other", json!({})).await?;
    rig.complete(job, "").await?;
    let live = rig.trigger(job).await?;
    rig.complete(job, "").await?;
    rig.complete(job, "no").await?;
    rig.complete(job, "").await?;
    let newest = rig.complete(job, "").await?;
    let others = [rig.complete(other, "").await?, rig.complete(other, "no").await?];
    let charts = async || trends::buckets(rig.node(), &administrator(), None, Grain::Hour).await;
    let before = charts().await?;

    clear_now(&rig, Target::Job(job), Rule::KeepNewest(1)).await?;
    assert_eq!(history(&rig, job).await?, json!([live, newest]));
    assert_eq!(history(&rig, other).await?, json!(others));

    clear_now(&rig, Target::All, Rule::OlderThanDays(0)).await?;
    assert_eq!(each(&items(&rig.get("/runs").await?), "id"), json!([live]));
    assert_eq!(charts().await?, before);
    assert_eq!(rig.node().store.read().await?.failing_jobs(None, 1).await?.0, 0);
    rig.finish(live, 200, "").await?;
    let next = rig.trigger(job).await?;
    assert_eq!(history(&rig, job).await?, json!([live, next]));
    Ok(())
}

on_each_database!(a_long_history_is_cleared_by_age_in_batches_that_any_admin_continues);
async fn a_long_history_is_cleared_by_age_in_batches_that_any_admin_continues(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let job = stored_job(&rig, "job").await?;
    let ended =
        |at| Run::new(&job, Cause::Manual, at, at).never_tried(State::Failed, Text::plain("no"));
    let times = [START - 3 * DAY; 600].into_iter().chain([START - DAY; 300]);
    append(&rig.node().store, times.map(ended).collect()).await?;
    let admin = administrator();
    clearing::order(rig.node(), &admin, Target::Group(" Billing ".into()), Rule::OlderThanDays(2))
        .await?;
    duty::pass(rig.node()).await?;
    duty::pass(rig.node()).await?;
    let midway = clearing::list(rig.node(), &admin).await?.remove(0);
    assert_eq!((midway.progress.deleted, midway.finished_at), (212, None));
    assert_eq!(rig.runs_of(job.id).await?.len(), 688, "the history is whole between batches");

    let rig = rig.restart().await?;
    rig.clear_all_ordered().await?;
    let done = clearing::list(rig.node(), &admin).await?.remove(0);
    assert_eq!((done.progress.deleted, done.finished_at), (600, Some(START)));
    assert_eq!(items(&rig.get("/runs?state=failed&limit=1000").await?).len(), 300);
    Ok(())
}

on_each_database!(a_cleared_due_time_does_not_fire_again_when_the_clock_goes_back);
async fn a_cleared_due_time_does_not_fire_again_when_the_clock_goes_back(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let schedule = json!({"type": "cron", "expression": "0/10 * * * * ?", "zone": "UTC"});
    let job = rig.job("job", json!({"schedule": schedule})).await?;
    rig.jump(10 * SECOND).await?;
    rig.finish(executor.last_trigger()?.log_id, 200, "").await?;
    clear_now(&rig, Target::Job(job), Rule::KeepNewest(0)).await?;
    rig.prune_all().await?;
    assert_eq!(history(&rig, job).await?, json!([]));

    rig.clock.advance(-5 * SECOND);
    rig.act(&format!("/jobs/{job}/pause")).await?;
    let resumed = rig.act(&format!("/jobs/{job}/resume")).await?;
    assert_eq!(resumed["next_due_at"], "2027-01-01T00:00:20Z");
    rig.run_for(15).await?;
    assert_eq!(each(&rig.runs_of(job).await?, "due_at"), json!(["2027-01-01T00:00:20Z"]));
    Ok(())
}

on_each_database!(only_an_editor_clears_and_only_in_own_groups_and_it_is_audited);
async fn only_an_editor_clears_and_only_in_own_groups_and_it_is_audited(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::with_settings(engine, |settings| settings.executor_wait = 0).await?;
    rig.post("/groups", json!({"app": "ops"})).await?;
    let foreign = rig.job("foreign", json!({"group": "ops"})).await?;
    let moved = rig.job("moved", json!({"group": "ops"})).await?;
    let spared = [rig.trigger(moved).await?, rig.trigger(foreign).await?];
    rig.edit(moved, json!({"group": GROUP})).await?;
    rig.trigger(moved).await?;
    let operator = rig.member("otto", GROUP, Role::Operator).await?;
    let editor = rig.member("edda", GROUP, Role::Editor).await?;
    for (actor, target, days, status) in [
        (&operator, Target::All, 0, 403),
        (&operator, Target::Group(GROUP.into()), 0, 403),
        (&operator, Target::Job(moved), 0, 403),
        (&editor, Target::Job(foreign), 0, 404),
        (&editor, Target::Group("ops".into()), 0, 422),
        (&editor, Target::All, 3_651, 422),
    ] {
        let refusal = clearing::order(rig.node(), actor, target, Rule::OlderThanDays(days)).await;
        assert_eq!(refusal.map_err(|error| error.http_status()), Err(status));
    }
    clear_now(&rig, Target::Group("ops".into()), Rule::KeepNewest(5)).await?;
    clearing::order(rig.node(), &editor, Target::All, Rule::OlderThanDays(0)).await?;
    rig.clear_all_ordered().await?;
    assert_eq!(each(&items(&rig.get("/runs").await?), "id"), json!([spared[1], spared[0]]));
    assert_eq!(clearing::list(rig.node(), &editor).await?.len(), 1);

    let entries =
        audit::list(rig.node(), &administrator(), AuditFilter::default(), None, None, 1).await?;
    let (actor, audit_event) = (&entries.items[0].actor, &entries.items[0].audit_event);
    assert_eq!(
        (&**actor, audit_event.action, &*audit_event.subject),
        ("edda", Action::HistoryClear, GROUP)
    );
    Ok(())
}
