//! Alarm mail over SMTP.

mod letter;
mod server;

use std::time::Duration;

use belfry_common::tls::Authorities;
use lettre::message::Mailbox;
use tokio::time::{Instant, timeout_at};

use self::server::Server;
use super::Failure;
use super::message::Message;
use crate::base::{Invalid, input};
use crate::texts;

/// For one mail, from the look-up of the host to the goodbye.
const TIMEOUT: Duration = Duration::from_secs(30);
const GOODBYE_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Mailer {
    server: Server,
    from: Mailbox,
}

impl Mailer {
    pub fn new(url: &str, from: &str, authorities: &Authorities) -> Result<Self, Invalid> {
        belfry_common::client::install_tls_provider();
        let server = Server::parse(input::trim(url), authorities)
            .map_err(|cause| Invalid::new("--smtp-url", cause))?;
        let from = input::trim(from).parse().map_err(|error: lettre::address::AddressError| {
            Invalid::new("--mail-from", texts::bad_sender(input::quote(from), error.to_string()))
        })?;
        Ok(Self { server, from })
    }

    /// One try, on a connection of its own: a pool would hand the next mail a connection that
    /// was abandoned halfway through this one.
    pub async fn send(&self, to: &str, message: &Message) -> Result<(), Failure> {
        let deadline = Instant::now() + TIMEOUT;
        let letter = letter::compose(&self.from, to, message)?;
        let mut connection =
            timeout_at(deadline, self.server.deliver(&letter)).await.map_err(|_| {
                let seconds = TIMEOUT.as_secs();
                Failure::passing(texts::mail_server_timeout(seconds))
            })??;
        // The server has the mail. To fail now would send it twice.
        let _ =
            timeout_at(deadline.min(Instant::now() + GOODBYE_TIMEOUT), connection.abort()).await;
        Ok(())
    }
}
