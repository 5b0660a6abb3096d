//! Alarm channels.

use crate::alarms::channel::Channel;
use crate::base::ChannelId;
use crate::base::input::name_key;
use crate::db::sql::{Arg, args};
use crate::db::{Conn, Result, StoreError, Tx};

impl Conn {
    /// All of them, by name.
    pub async fn channels(&mut self) -> Result<Vec<Channel>> {
        let mut channels = self
            .all("SELECT id, spec FROM channels", &[], |row| {
                let id = row.int(0)?;
                // Not serde's own message, which could quote a secret.
                let spec = row.json(1).map_err(|_| StoreError::Corrupt(format!("channel {id}")))?;
                Ok(Channel { id, spec })
            })
            .await?;
        channels.sort_by_cached_key(|channel| name_key(&channel.spec.name));
        Ok(channels)
    }
}

impl Tx {
    pub(in crate::alarms) async fn save_channel(&mut self, channel: &Channel) -> Result<()> {
        let row = args![channel.id, Arg::json(&channel.spec)];
        self.upsert("channels (id, spec)", "id", &["spec"], vec![row]).await
    }

    pub(in crate::alarms) async fn delete_channel(&mut self, id: ChannelId) -> Result<()> {
        self.execute("DELETE FROM channels WHERE id = ?", &args![id]).await.map(drop)
    }
}
