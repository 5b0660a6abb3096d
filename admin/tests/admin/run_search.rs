//! Finding runs by group, job, state, cause and time.

use anyhow::Result;
use belfry_admin::access::rights::Role;
use belfry_admin::base::time::{MINUTE, SECOND};
use belfry_admin::history::run_query::States;
use belfry_admin::history::{self, RunQuery};
use belfry_admin::jobs::job::Job;
use belfry_admin::runs::RunSearch;
use belfry_admin::runs::run::{Cause, Run, State};
use belfry_admin::texts::Text;
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use crate::rig::{Rig, START, each, items};
use crate::store::{append, stored_job};

async fn job_in_new_group(rig: &Rig, app: &str) -> Result<Job> {
    rig.post("/groups", json!({"app": app})).await?;
    let id = rig.job("job", json!({"group": app})).await?;
    let node = rig.node();
    Ok((*node.jobs.get(&mut node.store.read().await?, id, 1).await?).clone())
}

fn run_at(job: &Job, cause: Cause, state: State, at: i64) -> Run {
    let run = Run::new(job, cause, at, at);
    if state.has_ended() { run.never_tried(state, Text::plain("why")) } else { run }
}

/// Every page's runs, and the number of pages.
async fn all_pages(rig: &Rig, search: &RunSearch, limit: usize) -> Result<(Vec<i64>, usize)> {
    let mut conn = rig.node().store.read().await?;
    let (mut listed, mut pages, mut cursor) = (Vec::new(), 0, None);
    loop {
        let page = conn.search_runs(search, cursor, limit).await?.page;
        listed.extend(page.items.iter().map(|run| run.id));
        (pages, cursor) = (pages + 1, page.next);
        if cursor.is_none() {
            return Ok((listed, pages));
        }
    }
}

on_each_database!(every_mix_of_filters_pages_without_gap_or_repeat);
async fn every_mix_of_filters_pages_without_gap_or_repeat(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let jobs = [
        stored_job(&rig, "a").await?,
        job_in_new_group(&rig, "b").await?,
        job_in_new_group(&rig, "c").await?,
    ];
    let causes = [Cause::Schedule, Cause::Schedule, Cause::Manual];
    let states = [State::Succeeded, State::Failed, State::Lost, State::Waiting, State::Succeeded];
    let mut all = Vec::new();
    for (batch, job) in jobs.iter().cycle().take(12).enumerate() {
        let run = |n: usize| run_at(job, causes[n % 3], states[n % 5], START + n as i64 * SECOND);
        all.extend(
            append(&rig.node().store, (batch * 16..batch * 16 + 16).map(run).collect()).await?,
        );
    }
    let (a, b) = (jobs[0].group_id, jobs[1].group_id);
    let too_many_for_lanes = (100..200).chain([b]).collect();
    let mut searches = Vec::new();
    for groups in [None, Some(vec![]), Some(vec![a, b]), Some(too_many_for_lanes)] {
        for states in
            [None, Some(States::Live), Some(States::Failure), Some(States::One(State::Succeeded))]
        {
            let states = states.map(States::members).unwrap_or_default();
            for cause in [None, Some(Cause::Schedule), Some(Cause::Manual)] {
                let (groups, states) = (groups.clone(), states.clone());
                searches.push(RunSearch { groups, states, cause, ..RunSearch::default() });
            }
        }
    }
    let window = (Some(START + 20 * SECOND), Some(START + 2 * MINUTE));
    for search in searches {
        for (job_id, (from, until)) in [None, Some(jobs[1].id)]
            .into_iter()
            .flat_map(|job| [(job, (None, None)), (job, window)])
        {
            let search = RunSearch { job_id, from, until, ..search.clone() };
            let wanted = |run: &&Run| {
                search.groups.as_ref().is_none_or(|groups| groups.contains(&run.group_id))
                    && job_id.is_none_or(|job| run.job_id == job)
                    && (search.states.is_empty() || search.states.contains(&run.state))
                    && search.cause.is_none_or(|cause| run.cause == cause)
                    && (from.unwrap_or(0)..until.unwrap_or(i64::MAX)).contains(&run.created_at)
            };
            let expected: Vec<_> = all.iter().rev().filter(wanted).map(|run| run.id).collect();
            assert_eq!(all_pages(&rig, &search, 17).await?.0, expected, "{search:?}");
        }
    }
    Ok(())
}

on_each_database!(a_small_groups_runs_are_found_at_once_and_a_rare_mix_page_by_page);
async fn a_small_groups_runs_are_found_at_once_and_a_rare_mix_page_by_page(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let (store, small) = (&rig.node().store, job_in_new_group(&rig, "small").await?);
    let busy = stored_job(&rig, "busy").await?;
    let old = append(store, vec![run_at(&small, Cause::Api, State::Succeeded, 0)]).await?[0].id;
    let noise = (1..9_000).map(|n| run_at(&busy, Cause::Api, State::Skipped, n * SECOND));
    append(store, noise.collect()).await?;

    let viewer = rig.member("vera", "small", Role::Viewer).await?;
    let own = history::search(rig.node(), &viewer, RunQuery::default(), None, 50).await?;
    assert_eq!((own.page.items.len(), own.page.items[0].run.id, own.page.next), (1, old, None));
    let query = RunQuery { job_id: Some(busy.id), ..RunQuery::default() };
    let foreign = history::search(rig.node(), &viewer, query, None, 50).await?;
    assert_eq!((foreign.page.items.len(), foreign.page.next, foreign.searched_to), (0, None, None));

    let groups = Some(vec![small.group_id]);
    let common_cause = RunSearch { groups, cause: Some(Cause::Api), ..RunSearch::default() };
    assert_eq!(all_pages(&rig, &common_cause, 50).await?, (vec![old], 1));
    let rare_cause =
        RunSearch { job_id: Some(busy.id), cause: Some(Cause::Manual), ..RunSearch::default() };
    assert_eq!(all_pages(&rig, &rare_cause, 50).await?, (vec![], 1));
    let early =
        RunSearch { job_id: Some(busy.id), until: Some(3 * SECOND), ..RunSearch::default() };
    assert_eq!(all_pages(&rig, &early, 50).await?, (vec![old + 2, old + 1], 1));
    let rare = RunSearch { states: vec![State::Succeeded], ..RunSearch::default() };
    assert!(store.read().await?.search_runs(&rare, None, 50).await?.searched_to.is_some());
    assert_eq!(all_pages(&rig, &rare, 50).await?, (vec![old], 2));
    Ok(())
}

#[tokio::test]
async fn the_api_takes_every_filter_and_names_the_one_at_fault() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let _executors = rig.executors::<1>().await?;
    let job = rig.job("job", json!({})).await?;
    let failed = rig.complete(job, "no").await?;
    rig.clock.advance(MINUTE);
    let live = rig.trigger(job).await?;
    for (query, expected) in [
        ("group=%20BILLING&cause=API", json!([live, failed])),
        ("cause=parent", json!([])),
        ("state=failure", json!([failed])),
        ("state=live", json!([live])),
        ("from=2027-01-01T08:01:00+08:00", json!([live])),
        ("from=2027-01-01&until=2027-01-01%2000:01:00", json!([failed])),
        ("from=2027/1/1&until=2027/1/1%2000:01", json!([live, failed])),
    ] {
        assert_eq!(
            each(&items(&rig.get(&format!("/runs?{query}")).await?), "id"),
            expected,
            "{query}"
        );
    }
    for (query, field) in [
        ("group=nobody", "group"),
        ("cause=whim", "cause"),
        ("from=yesterday", "from"),
        ("from=2027-01-02&until=2027-01-01", "until"),
    ] {
        let (status, problem) =
            rig.call(Method::GET, &format!("/runs?{query}"), Value::Null).await?;
        assert_eq!((status, &problem["field"]), (422, &json!(field)), "{query}");
    }
    Ok(())
}
