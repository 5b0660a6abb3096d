//! `belfry token` and `belfry user`, which work on the database and need no server.

use super::options::Database;
use super::print;
use crate::access::scope::{ScopeSpec, TokenRole};
use crate::access::{accounts, tokens, users};
use crate::base::clock::{Clock, SystemClock};
use crate::texts::Text;

#[derive(clap::Subcommand)]
pub enum TokenCommand {
    /// Print a new API token: an administrator's, or with --role a program's
    Create {
        /// What the token is for; its runs and changes are recorded under this name
        name: String,
        /// Limit it to viewer, trigger, operator or editor, in some groups or on some jobs
        #[arg(long, value_parser = role)]
        role: Option<TokenRole>,
        /// A group in which it has that role; may be repeated
        #[arg(long, value_name = "APP")]
        only_group: Vec<String>,
        /// Or a single job; may be repeated
        #[arg(long, value_name = "GROUP/NAME")]
        only_job: Vec<String>,
        /// Let an editor's token edit scripts and use secrets
        #[arg(long)]
        scripts: bool,
        #[command(flatten)]
        database: Database,
    },
}

fn role(text: &str) -> Result<TokenRole, String> {
    text.parse().map_err(|cause: Text| cause.english())
}

impl TokenCommand {
    pub async fn run(self) -> anyhow::Result<()> {
        let Self::Create { name, role, only_group, only_job, scripts, database } = self;
        let scope = ScopeSpec::of(role, scripts, &only_group, &only_job)?;
        let store = database.open().await?;
        if !store.read().await?.has_users().await? {
            let place =
                store.file().map_or("this database".into(), |path| path.display().to_string());
            tracing::warn!("no admin has run on {place} yet; for another, give its --database-url");
        }
        let token = tokens::create_local(&store, &name, scope.as_ref(), SystemClock.now()).await?;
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
        crate::db::url::existing_file(&user.database.database_url)?;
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
