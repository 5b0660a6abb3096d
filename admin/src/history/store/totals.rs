//! The totals of ended runs by group and hour.

use std::collections::BTreeMap;

use crate::base::{GroupId, Millis};
use crate::db::sql::{Arg, Dialect, Row, among, args};
use crate::db::{Conn, Result, Tx};
use crate::history::totals::{ALL_GROUPS, DayTotal, OUTCOMES, Totals, hour_of};

/// The counts are in the order of [`OUTCOMES`].
const SUMS: [&str; 8] =
    ["succeeded", "failed", "timed_out", "killed", "lost", "skipped", "late_runs", "late_logs"];
/// The stripe of imported totals. Each is that of a whole day, and stands at its noon.
const WHOLE_DAYS: i64 = -1;

fn table() -> String {
    format!("run_totals (group_id, hour_start, stripe, {}, late_worst)", SUMS.join(", "))
}

fn read(row: &Row) -> Result<(Millis, Totals)> {
    let mut runs = [0; OUTCOMES.len()];
    for (position, count) in runs.iter_mut().enumerate() {
        *count = row.int(1 + position)?;
    }
    let (late_runs, late_logs, late_worst) = (row.int(7)?, row.int(8)?, row.int(9)?);
    Ok((row.int(0)?, Totals { runs, late_runs, late_logs, late_worst }))
}

impl Conn {
    /// Each hour from `since` on in which runs of `groups`, or of any, were fired. Totals that are
    /// known only by the day are among them if `with_whole_days`.
    pub(in crate::history) async fn hourly_totals(
        &mut self,
        groups: Option<&[GroupId]>,
        since: Millis,
        with_whole_days: bool,
    ) -> Result<Vec<(Millis, Totals)>> {
        let sums = SUMS.map(|column| self.sum_of(column)).join(", ");
        let of_groups = among("group_id", groups.or(Some(&[ALL_GROUPS])));
        let sql = format!(
            "SELECT hour_start, {sums}, MAX(late_worst) FROM run_totals \
             WHERE hour_start >= ? AND stripe >= ?{of_groups} GROUP BY hour_start"
        );
        self.all(&sql, &args![since, if with_whole_days { WHOLE_DAYS } else { 0 }], read).await
    }

    /// The servers would give a decimal.
    fn sum_of(&self, column: &str) -> String {
        let integer = if self.dialect() == Dialect::MySql { "SIGNED" } else { "BIGINT" };
        format!("CAST(SUM({column}) AS {integer})")
    }
}

impl Tx {
    /// Replaces what an earlier import said of the same days.
    pub async fn save_imported_days(&mut self, days: &[DayTotal]) -> Result<()> {
        let by_hour: BTreeMap<_, _> = days.iter().map(|day| (hour_of(day.noon), day)).collect();
        let row = |(hour, day): (Millis, &DayTotal)| {
            [ALL_GROUPS, hour, WHOLE_DAYS, day.succeeded, day.failed, 0, 0, 0, 0, 0, 0, 0]
                .map(Arg::from)
        };
        let rows = by_hour.into_iter().map(row).collect();
        self.upsert(&table(), "group_id, hour_start, stripe", &["succeeded", "failed"], rows).await
    }

    /// Rows are locked in the order of their keys, so that two callers cannot deadlock.
    pub(in crate::history) async fn add_to_totals(
        &mut self,
        stripe: u8,
        changes: &BTreeMap<(GroupId, Millis), Totals>,
    ) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let row = |(&(group, hour), totals): (&(GroupId, Millis), &Totals)| {
            let Totals { runs, late_runs, late_logs, late_worst } = *totals;
            let [succeeded, failed, timed_out, killed, lost, skipped] = runs;
            let stripe = i64::from(stripe);
            [
                group, hour, stripe, succeeded, failed, timed_out, killed, lost, skipped,
                late_runs, late_logs, late_worst,
            ]
            .map(Arg::from)
        };
        let dialect = self.dialect();
        let added = |column: &str| match dialect {
            Dialect::MySql => format!("VALUES({column})"),
            _ => format!("excluded.{column}"),
        };
        let on_conflict = match dialect {
            Dialect::MySql => "ON DUPLICATE KEY UPDATE",
            _ => "ON CONFLICT (group_id, hour_start, stripe) DO UPDATE SET",
        };
        let greatest = if dialect == Dialect::Sqlite { "MAX" } else { "GREATEST" };
        let sums = SUMS.map(|sum| format!("{sum} = run_totals.{sum} + {}", added(sum))).join(", ");
        let clause = format!(
            "{on_conflict} {sums}, late_worst = {greatest}(run_totals.late_worst, {})",
            added("late_worst")
        );
        self.write_rows(&table(), &clause, changes.iter().map(row).collect()).await
    }
}
