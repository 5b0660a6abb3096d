//! Every due time gets one answer, and every view tells it, whatever an operator does.
//!
//! Each seed gives a job, a calendar and a series of random [`steps`]. The [`world`] takes each
//! step on a real admin and on the [`oracle`], and then [`checks`] compares the two. The oracle
//! ([`timetable`], [`oracle`], [`work`] and [`listing`]) uses none of the admin's code.
//!
//! `BELFRY_TEST_SEEDS=7` or `BELFRY_TEST_SEEDS=100..150` tries other seeds.

mod checks;
mod listing;
mod oracle;
mod steps;
mod timetable;
mod waiting;
mod work;
mod world;

use anyhow::{Context, Result, ensure};
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;

use self::steps::Dice;
use self::world::World;

/// Between them they meet edited spreads and holidays, repairs, clearings and steps of the clock.
const SEEDS: [u64; 5] = [0, 2, 4, 7, 14];
const STEPS: usize = 50;

on_each_database!(each_has_one_answer_and_all_views_agree);
async fn each_has_one_answer_and_all_views_agree(engine: Engine) -> Result<()> {
    let (mut failed, mut waits) = (Vec::new(), Vec::new());
    for seed in seeds().context("BELFRY_TEST_SEEDS is a number, or a range such as 100..150")? {
        let mut story = Vec::new();
        if let Err(error) = play(engine, seed, &mut story, &mut waits).await {
            eprintln!("seed {seed}:\n{}\nseed {seed} failed: {error:#}\n", story.join("\n"));
            failed.push(seed);
        }
    }
    ensure!(failed.is_empty(), "these seeds failed: {failed:?}");
    ensure!(waits.contains(&true) && waits.contains(&false), "the waiter was not tried both ways");
    Ok(())
}

fn seeds() -> Result<Vec<u64>> {
    let Ok(seeds) = std::env::var("BELFRY_TEST_SEEDS") else { return Ok(SEEDS.into()) };
    Ok(match seeds.split_once("..") {
        Some((first, end)) => Vec::from_iter(first.parse()?..end.parse::<u64>()?),
        None => vec![seeds.parse()?],
    })
}

async fn play(
    engine: Engine,
    seed: u64,
    story: &mut Vec<String>,
    waits: &mut Vec<bool>,
) -> Result<()> {
    let mut dice = Dice::new(seed);
    let opening = dice.opening();
    story.push(format!("{opening:?}"));
    let mut world = World::start(engine, opening).await?;
    world.check().await?;
    for _ in 0..STEPS {
        let step = dice.step(&world.oracle);
        story.push(format!("{} {step:?}", world.oracle.now));
        world = world.take(step).await?;
        world.check().await?;
        waits.extend(world.check_waiter().await?);
    }
    Ok(())
}
