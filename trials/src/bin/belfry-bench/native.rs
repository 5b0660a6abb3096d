//! Belfry's own executors, with their journals and logs, and a handler that does nothing.

use anyhow::Result;
use belfry_executor::{Context, Executor};
use belfry_trials::cluster::GROUP;
use belfry_trials::process::build_folder;
use futures_util::future::join_all;
use jiff::Timestamp;
use tempfile::TempDir;

use crate::Options;
use crate::stock::{Arrival, Arrivals};

pub struct Fleet {
    executors: Vec<Executor>,
    _data: TempDir,
}

impl Fleet {
    pub async fn start(
        count: usize,
        options: &Options,
        admin_url: &str,
        token: &str,
        arrivals: &Arrivals,
    ) -> Result<Self> {
        let folder = options.executor_data.clone().map_or_else(build_folder, Ok)?;
        let (data, mut executors) = (TempDir::new_in(folder)?, Vec::new());
        for number in 0..count {
            let arrivals = arrivals.clone();
            let nothing = move |context: Context| {
                let (job, attempt) = (context.job_id(), context.attempt_id());
                arrivals.lock().push(Arrival { job, attempt, dated: 0, at: Timestamp::now() });
                async { Ok(()) }
            };
            let builder = Executor::builder().admin(admin_url).app(GROUP).token(token);
            let builder = if options.outbound {
                builder.outbound(true)
            } else {
                builder.listen(([127, 0, 0, 1], 0).into())
            };
            let builder = builder.data_dir(data.path().join(number.to_string()));
            executors.push(
                builder
                    .drain_deadline(std::time::Duration::ZERO)
                    .handler("nothing", nothing)
                    .start()
                    .await?,
            );
        }
        Ok(Self { executors, _data: data })
    }

    /// The admin has gone, so the last results have nobody to take them.
    pub async fn stop(self) {
        join_all(self.executors.into_iter().map(Executor::shutdown)).await;
    }
}
