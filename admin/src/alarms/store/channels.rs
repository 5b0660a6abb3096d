//! Alarm channels.

use crate::alarms::channel::{Channel, ChannelSpec};
use crate::base::ChannelId;
use crate::base::input::name_key;
use crate::db::sql::{Arg, args};
use crate::db::{Conn, Result, SealedTable, StoreError, Tx};

impl Conn {
    /// All of them, by name.
    pub async fn channels(&mut self) -> Result<Vec<Channel>> {
        let rows = self
            .all("SELECT id, spec, sealed FROM channels", &[], |row| {
                let id = row.int(0)?;
                // Not serde's own message, which could quote a secret.
                let spec = row.json(1).map_err(|_| StoreError::Corrupt(format!("channel {id}")))?;
                Ok((
                    Channel { id, spec, unreadable: None },
                    row.optional_text(2)?.map(str::to_owned),
                ))
            })
            .await?;
        let mut channels = Vec::with_capacity(rows.len());
        for (mut channel, sealed) in rows {
            match sealed.map(|sealed| self.unseal_json(SealedTable::Channels, channel.id, sealed)) {
                Some(Ok((url, secret))) => (channel.spec.url, channel.spec.secret) = (url, secret),
                Some(Err(unreadable)) if channel.spec.emails.is_empty() => {
                    channel.unreadable = Some(unreadable)
                }
                // A mail channel has nothing secret.
                Some(Err(_)) | None => {}
            }
            channels.push(channel);
        }
        channels.sort_by_cached_key(|channel| name_key(&channel.spec.name));
        Ok(channels)
    }
}

impl Tx {
    pub async fn save_channel(&mut self, Channel { id, spec, .. }: &Channel) -> Result<()> {
        let private = serde_json::to_string(&(&spec.url, &spec.secret))?;
        let sealed = self.seal(SealedTable::Channels, *id, &private).await?;
        let public = ChannelSpec { url: None, secret: None, ..spec.clone() };
        let row =
            args![*id, Arg::json(if sealed.is_some() { &public } else { spec }), sealed.as_deref()];
        self.upsert("channels (id, spec, sealed)", "id", &["spec", "sealed"], vec![row]).await
    }

    pub(in crate::alarms) async fn delete_channel(&mut self, id: ChannelId) -> Result<()> {
        self.execute("DELETE FROM channels WHERE id = ?", &args![id]).await.map(drop)
    }
}
