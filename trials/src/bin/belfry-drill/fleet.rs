//! The processes under trial, and the carrying out of a plan of faults on them.

use std::collections::BTreeMap;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use belfry_trials::api::Api;
use belfry_trials::cluster::{GROUP, create_api_token, new_secret};

use belfry_trials::wait::sleep_until;
use futures_util::FutureExt;
use futures_util::future::try_join_all;
use jiff::Timestamp;
use rand::RngExt;
use rand::rngs::StdRng;

use tokio::sync::Barrier;

use crate::clock::Clock;

use crate::database::Database;
use crate::faults::{Action, Fault, NATIVE_EXECUTORS, Part, Planned, Scope};
use crate::jobs::BRIDGED_GROUP;
use crate::jobs::STOCK_GROUP;
use crate::member::Member;
use crate::proxy::Proxy;

/// Where things are kept.
pub struct Folders {
    pub data: PathBuf,
    pub logs: PathBuf,
    pub notes: PathBuf,
}

/// What is not part of Belfry, and without which the drill tries less.
pub struct Extras {
    /// The folder of classes of each Java executor.
    pub java: Vec<PathBuf>,
    pub faketime: Option<PathBuf>,
}

impl Extras {
    pub fn clock(
        &self,
        name: &str,
        folders: &Folders,
        command: &mut Command,
    ) -> Result<Option<Clock>> {
        let file = folders.data.join(format!("{name}.clock"));
        self.faketime.as_ref().map(|library| Clock::install(library, file, command)).transpose()
    }
}

pub struct Fleet {
    // Dropped in this order, so that the database goes last.
    executors: Vec<Member>,
    admins: Vec<Member>,
    database: Database,
    /// One for each admin, past its proxy.
    pub apis: Vec<Api>,
}

impl Fleet {
    /// Returns once the executors have registered.
    pub async fn start(
        scope: Scope,
        folders: &Folders,
        extras: &Extras,
        dice: &mut StdRng,
    ) -> Result<Self> {
        let home = folders.data.join("database");
        let database = Database::create(scope.engine, &home, &folders.logs).await?;
        let api_token = create_api_token(&database.url).await?;
        let mut admins = (0..scope.admins())
            .map(|number| {
                Member::admin(number, Proxy::new(dice.random())?, &database, folders, extras)
            })
            .collect::<Result<Vec<_>>>()?;
        try_join_all(admins.iter_mut().map(Member::start)).await?;
        let apis = admins.iter().map(|admin| Api::new(&admin.proxy.back.url(), &api_token));
        let apis = apis.collect::<Result<Vec<_>>>()?;

        let token = new_secret();
        apis[0].create_group(GROUP, &token).await?;
        apis[0].create_group(STOCK_GROUP, &token).await?;
        apis[0].create_group(BRIDGED_GROUP, &token).await?;
        let mut executors = Vec::new();
        for number in 0..NATIVE_EXECUTORS + 2 * extras.java.len() {
            executors.push(
                Member::executor(
                    number,
                    Proxy::new(dice.random())?,
                    &admins,
                    &token,
                    folders,
                    extras,
                )
                .await?,
            );
        }
        try_join_all(executors.iter_mut().map(Member::start)).await?;
        apis[0].executors(GROUP, NATIVE_EXECUTORS).await?;
        apis[0].executors(STOCK_GROUP, extras.java.len()).await?;
        apis[0].executors(BRIDGED_GROUP, extras.java.len()).await?;
        Ok(Self { executors, admins, database, apis })
    }

    /// As the admins know them.
    pub fn executor_addresses(&self) -> BTreeMap<String, usize> {
        let numbered = |(number, executor): (usize, &Member)| {
            executor.addresses().into_iter().map(move |address| (address, number))
        };
        self.executors.iter().enumerate().flat_map(numbered).collect()
    }

    pub fn messages_harmed(&self) -> usize {
        self.admins.iter().chain(&self.executors).map(|member| member.proxy.network.harmed()).sum()
    }

    /// Fails if an admin or an executor has ended by itself.
    pub fn check_alive(&mut self) -> Result<()> {
        let mut members = self.admins.iter_mut().chain(&mut self.executors);
        members.try_for_each(Member::check_alive)
    }

    /// Returns once every fault has struck and healed. Each target takes its own in turn.
    pub async fn suffer(&mut self, plan: &[Planned], origin: Timestamp) -> Result<Vec<Fault>> {
        let script = &Script { plan, origin };
        let together = &Barrier::new(self.admins.len());
        let database = &mut self.database;
        let on_database =
            async |action, hold| database.suffer(action, hold).await.map(|()| u32::default());
        let mut targets = vec![script.play(Part::Database, 0, on_database).boxed_local()];
        for (members, part, calls, clocks) in [
            (&mut self.admins, Part::Admin, Part::CallsToAdmin, Part::ClockOfAdmin),
            (&mut self.executors, Part::Executor, Part::CallsToExecutor, Part::ClockOfExecutor),
        ] {
            for (number, member) in members.iter_mut().enumerate() {
                let network = member.proxy.network.clone();
                let on_calls = async move |action, hold| {
                    if let Action::Disturb(harm) = action {
                        network.suffer(harm, hold).await;
                    }
                    Ok(u32::default())
                };
                let clock = member.clock.clone();
                let on_clock = async move |action, hold| {
                    if let (Action::Step(seconds), Some(clock)) = (action, &clock) {
                        clock.step(seconds, hold).await?;
                    }
                    Ok(u32::default())
                };
                let on_process = async move |mut action, hold| {
                    if action == Action::Outage {
                        together.wait().await;
                        action = if number == 1 { Action::Freeze } else { Action::Kill };
                    }
                    member.suffer(action, hold).await
                };
                targets.push(script.play(calls, number, on_calls).boxed_local());
                targets.push(script.play(clocks, number, on_clock).boxed_local());
                targets.push(script.play(part, number, on_process).boxed_local());
            }
        }
        Ok(try_join_all(targets).await?.concat())
    }
}

struct Script<'a> {
    plan: &'a [Planned],
    origin: Timestamp,
}

impl Script<'_> {
    /// `inflict` returns the life of the process that it struck.
    async fn play(
        &self,
        part: Part,
        target: usize,
        mut inflict: impl AsyncFnMut(Action, Duration) -> Result<u32>,
    ) -> Result<Vec<Fault>> {
        let mut faults = Vec::new();
        for planned in self.plan.iter().filter(|planned| planned.strikes(part, target)) {
            sleep_until(self.origin + planned.start()).await;
            // An outage strikes every admin, and counts once.
            let (began, counts) = (Timestamp::now(), planned.target == target);
            if counts {
                eprintln!("{began:.3} {planned}");
            }
            let life = inflict(planned.kind.action, planned.hold()).await?;
            let during = began..Timestamp::now();
            faults.extend(counts.then_some(Fault { kind: planned.kind, target, life, during }));
        }
        Ok(faults)
    }
}
