//! The outbox of alarm messages, which is also their record, and its recipients.

use crate::alarms::outbox::{Delivery, DeliveryState, Pace, Recipient};
use crate::base::{ChannelId, IncidentId, Millis};
use crate::db::sql::{Arg, Row, args};
use crate::db::{Conn, Page, Result, StoreError, Tx};
use crate::texts::Text;

#[derive(Debug, Clone, Copy)]
pub enum DeliveriesOf {
    Channel(ChannelId),
    Incident(IncidentId),
}

const COLUMNS: &str = "channel_id, address, created_at, notice, state, tries, tried_at, problem";
const OF_RECIPIENT: &str = "channel_id = ? AND address = ?";

fn key(recipient: &Recipient) -> [Arg<'_>; 2] {
    args![recipient.channel_id.unwrap_or(0), recipient.address.as_deref().unwrap_or_default()]
}

/// From the first two columns.
fn read_recipient(row: &Row) -> Result<Recipient> {
    Ok(Recipient {
        channel_id: Some(row.int(0)?).filter(|&id| id > 0),
        address: Some(row.text(1)?.to_owned()).filter(|address| !address.is_empty()),
    })
}

fn read(row: &Row) -> Result<Delivery> {
    Ok(Delivery {
        recipient: read_recipient(row)?,
        created_at: row.int(2)?,
        notice: row.json(3)?,
        state: row.word(4)?,
        tries: row.int(5)?,
        tried_at: row.optional_int(6)?,
        problem: row.wording(7)?,
        id: row.int(8)?,
    })
}

impl Conn {
    /// Those that have messages waiting and may be sent one, the longest neglected first.
    pub(in crate::alarms) async fn ready_recipients(
        &mut self,
        now: Millis,
    ) -> Result<Vec<Recipient>> {
        let sql = "SELECT w.channel_id, w.address \
                   FROM (SELECT DISTINCT channel_id, address FROM deliveries WHERE state = 'waiting') w \
                   LEFT JOIN recipients r ON r.channel_id = w.channel_id AND r.address = w.address \
                   WHERE COALESCE(r.not_before, 0) <= ? ORDER BY COALESCE(r.not_before, 0)";
        self.all(sql, &args![now], read_recipient).await
    }

    /// The oldest first.
    pub(in crate::alarms) async fn waiting_for(
        &mut self,
        recipient: &Recipient,
        limit: usize,
    ) -> Result<Vec<Delivery>> {
        let sql = format!(
            "SELECT {COLUMNS}, id FROM deliveries WHERE state = 'waiting' AND {OF_RECIPIENT} ORDER BY id LIMIT ?"
        );
        let [channel, address] = key(recipient);
        self.all(&sql, &[channel, address, limit.into()], read).await
    }

    pub async fn waiting_counts(&mut self) -> Result<Vec<(Recipient, i64)>> {
        let sql = "SELECT channel_id, address, COUNT(*) FROM deliveries WHERE state = 'waiting' \
                   GROUP BY channel_id, address";
        self.all(sql, &[], |row| Ok((read_recipient(row)?, row.int(2)?))).await
    }

    pub async fn broken_recipients(&mut self) -> Result<Vec<(Recipient, Pace)>> {
        let sql = "SELECT channel_id, address, pace FROM recipients WHERE broken_since IS NOT NULL \
                   ORDER BY broken_since";
        self.all(sql, &[], |row| Ok((read_recipient(row)?, row.json(2)?))).await
    }

    /// Newest first, from the one before `before`.
    pub(in crate::alarms) async fn deliveries(
        &mut self,
        of: DeliveriesOf,
        before: Option<i64>,
        limit: usize,
    ) -> Result<Page<Delivery>> {
        let (column, id) = match of {
            DeliveriesOf::Channel(id) => ("channel_id", id),
            DeliveriesOf::Incident(id) => ("incident_id", id),
        };
        let sql = format!(
            "SELECT {COLUMNS}, id FROM deliveries WHERE {column} = ? AND id < ? ORDER BY id DESC LIMIT ?"
        );
        let found = self.all(&sql, &args![id, before.unwrap_or(i64::MAX), limit + 1], read).await?;
        Ok(Page::of(found, limit, |delivery| delivery.id))
    }
}

impl Tx {
    pub(in crate::alarms) async fn add_deliveries(
        &mut self,
        deliveries: &[Delivery],
    ) -> Result<()> {
        let mut rows = Vec::new();
        for delivery in deliveries {
            let [channel, address] = key(&delivery.recipient);
            rows.push(args![
                channel,
                address,
                delivery.created_at,
                Arg::json(&delivery.notice),
                delivery.state.as_str(),
                delivery.tries,
                delivery.tried_at,
                delivery.problem.as_ref(),
                delivery.notice.incident_id().unwrap_or(0),
            ]);
        }
        self.insert(&format!("deliveries ({COLUMNS}, incident_id)"), rows).await
    }

    /// Notes a try of those that are still waiting. The caller holds their recipient's lock.
    pub(in crate::alarms) async fn note_try(
        &mut self,
        ids: &[i64],
        state: DeliveryState,
        problem: Option<&Text>,
        now: Millis,
    ) -> Result<()> {
        let sql = "UPDATE deliveries SET state = ?, problem = ?, tried_at = ?, tries = tries + 1 \
                   WHERE state = 'waiting' AND id IN ({ids})";
        self.all_in(sql, &args![state.as_str(), problem, now], ids, |_| Ok(())).await.map(drop)
    }

    pub(in crate::alarms) async fn lock_recipient(
        &mut self,
        recipient: &Recipient,
    ) -> Result<Pace> {
        let [channel, address] = key(recipient);
        let row = args![channel, address, 0_i64, "{}"];
        let table = "recipients (channel_id, address, not_before, pace)";
        // Even a write that changes nothing takes the row's lock.
        self.upsert(table, "channel_id, address", &["channel_id"], vec![row]).await?;
        let sql = format!("SELECT pace FROM recipients WHERE {OF_RECIPIENT}");
        let pace = self.one(&sql, &key(recipient), |row| row.json(0)).await?;
        pace.ok_or_else(|| StoreError::Corrupt("a recipient has vanished".into()))
    }

    pub(in crate::alarms) async fn save_pace(
        &mut self,
        recipient: &Recipient,
        pace: &Pace,
    ) -> Result<()> {
        let sql = format!(
            "UPDATE recipients SET not_before = ?, broken_since = ?, pace = ? WHERE {OF_RECIPIENT}"
        );
        let [channel, address] = key(recipient);
        let args = args![pace.not_before(), pace.broken_since, Arg::json(pace), channel, address];
        self.execute(&sql, &args).await.map(drop)
    }

    /// Drops what waits for it, and its health.
    pub(in crate::alarms) async fn forget_recipient(
        &mut self,
        recipient: &Recipient,
    ) -> Result<()> {
        self.execute(&format!("DELETE FROM recipients WHERE {OF_RECIPIENT}"), &key(recipient))
            .await?;
        let sql = format!(
            "UPDATE deliveries SET state = 'dropped', problem = ? WHERE state = 'waiting' AND {OF_RECIPIENT}"
        );
        let why = "the channel or its address was removed";
        let [channel, address] = key(recipient);
        self.execute(&sql, &args![why, channel, address]).await.map(drop)
    }

    /// Deletes those of the `limit` oldest that are done with and from before `cutoff`, and counts them.
    pub async fn prune_deliveries(&mut self, cutoff: Millis, limit: usize) -> Result<usize> {
        let sql = "SELECT id FROM (SELECT id, created_at, state FROM deliveries ORDER BY id LIMIT ?) oldest \
                   WHERE created_at < ? AND state <> 'waiting'";
        let ids = self.ints(sql, &args![limit, cutoff]).await?;
        self.execute_in("DELETE FROM deliveries WHERE id IN ({ids})", &ids).await?;
        Ok(ids.len())
    }
}
