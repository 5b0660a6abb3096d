//! Calendars, and the jobs that use them.

use jiff::tz::TimeZone;

use super::calendar::{Calendar, CalendarSpec, Calendars};
use crate::base::input::name_key;
use crate::base::{GroupId, JobId};
use crate::db::sql::{Arg, args};
use crate::db::versioned::Counted;
use crate::db::{Conn, Counter, Result, Tx};

impl Conn {
    /// One whose zone this host lacks is left out, which stops its own jobs and no others.
    pub async fn calendars(&mut self) -> Result<Calendars> {
        let mut calendars = Calendars::default();
        for spec in self.all("SELECT spec FROM calendars", &[], |row| row.json(0)).await? {
            match Calendar::stored(spec, &TimeZone::UTC) {
                Ok(calendar) => calendars.put(calendar),
                Err(invalid) => tracing::error!("a stored calendar cannot be used: {invalid}"),
            }
        }
        Ok(calendars)
    }

    /// In the order of their ids, each with its group.
    pub async fn jobs_with_calendar(&mut self, name: &str) -> Result<Vec<(JobId, GroupId)>> {
        let sql =
            "SELECT id, group_id FROM jobs WHERE calendar = ? AND name_key IS NOT NULL ORDER BY id";
        self.all(sql, &args![name_key(name)], |row| Ok((row.int(0)?, row.int(1)?))).await
    }
}

impl Tx {
    pub(super) async fn save_calendar(&mut self, spec: &CalendarSpec) -> Result<()> {
        self.advance(Counter::Calendars).await?;
        let row = args![name_key(&spec.name), Arg::json(spec)];
        self.upsert("calendars (name_key, spec)", "name_key", &["spec"], vec![row]).await
    }

    pub(super) async fn delete_calendar(&mut self, name: &str) -> Result<()> {
        self.advance(Counter::Calendars).await?;
        self.execute("DELETE FROM calendars WHERE name_key = ?", &args![name_key(name)])
            .await
            .map(drop)
    }
}

impl Counted for Calendars {
    const COUNTER: Counter = Counter::Calendars;

    async fn load(conn: &mut Conn) -> Result<Self> {
        conn.calendars().await
    }
}
