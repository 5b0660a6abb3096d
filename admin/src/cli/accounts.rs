//! `belfry token` and `belfry user`, which work on the database and need no server.

use super::options::Database;
use super::print;
use crate::access::{accounts, tokens, users};
use crate::base::clock::{Clock, SystemClock};

#[derive(clap::Subcommand)]
pub enum TokenCommand {
    /// Print a new administrator API token
    Create {
        /// What the token is for; its runs and changes are recorded under this name
        name: String,
        #[command(flatten)]
        database: Database,
    },
}

impl TokenCommand {
    pub async fn run(self) -> anyhow::Result<()> {
        let Self::Create { name, database } = self;
        let store = database.open().await?;
        if !store.read().await?.has_users().await? {
            let place =
                store.file().map_or("this database".into(), |path| path.display().to_string());
            tracing::warn!("no admin has run on {place} yet; for another, give its --database-url");
        }
        let token = tokens::create_local(&store, &name, SystemClock.now()).await?;
        store.close().await;
        Ok(print(token)?)
    }
}

#[derive(clap::Subcommand)]
pub enum UserCommand {
    /// Print a new password for a user, and end that user's sessions
    ResetPassword(NamedUser),
    /// End a user's sessions, and refuse their password and tokens
    Disable(NamedUser),
    /// Undo `disable`
    Enable(NamedUser),
}

#[derive(clap::Args)]
pub struct NamedUser {
    /// The user's name, such as `admin`
    name: String,
    #[command(flatten)]
    database: Database,
}

impl UserCommand {
    pub async fn run(self) -> anyhow::Result<()> {
        let (Self::ResetPassword(user) | Self::Disable(user) | Self::Enable(user)) = &self;
        let (store, now) = (user.database.open().await?, SystemClock.now());
        if let Self::ResetPassword(_) = self {
            print(accounts::reset_password(&store, &user.name, now).await?)?;
        } else {
            let disabled = matches!(self, Self::Disable(_));
            users::set_disabled_by_name(&store, &user.name, disabled, now).await?;
        }
        store.close().await;
        Ok(())
    }
}
