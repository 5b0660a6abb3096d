//! The mail server: what its URL means, and the conversation with it.
//!
//! lettre's own reading of URLs is not used. It sends the password in the clear when `?tls=` is
//! missing or misspelt, and when an opportunistic STARTTLS is not offered.

use std::time::Duration;

use belfry_common::tls::Authorities;
use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::{Credentials, DEFAULT_MECHANISMS};
use lettre::transport::smtp::client::{AsyncSmtpConnection, Certificate, TlsParameters};
use lettre::transport::smtp::extension::ClientId;
use percent_encoding::percent_decode_str;
use url::Url;

use crate::alarms::senders::Failure;
use crate::alarms::senders::secrets::Secrets;
use crate::texts::{self, Text};

/// For each of the host's addresses, so that a dead one leaves time for the next.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

enum Encryption {
    None,
    IfOffered(TlsParameters),
    StartTls(TlsParameters),
    Implicit(TlsParameters),
}

pub struct Server {
    host: String,
    port: u16,
    encryption: Encryption,
    hello: ClientId,
    login: Option<Credentials>,
    secrets: Secrets,
}

impl Server {
    /// No refusal quotes the URL, which may hold the password.
    pub fn parse(url: &str, authorities: &Authorities) -> Result<Self, Text> {
        let url = Url::parse(url).map_err(|_| texts::bad_smtp_url())?;
        let host = url.host_str().ok_or(texts::bad_smtp_url())?.trim_matches(['[', ']']).to_owned();
        // The signs of a password whose own punctuation ended the URL's login early.
        if url.fragment().is_some() || url.path().contains('@') {
            return Err(texts::bad_smtp_url());
        }
        let mut secrets = Secrets::default();
        let login = match (url.username(), url.password()) {
            ("", None) => None,
            ("", Some(_)) | (_, None) => return Err(texts::smtp_login_incomplete()),
            (user, Some(password)) => {
                let (user, password) = (decode(user)?, decode(password)?);
                secrets.add_login(&user, &password);
                Some(Credentials::new(user, password))
            }
        };
        let tls =
            || trusting(&host, authorities).map_err(|error| texts::tls_unusable(error.to_string()));
        let query = url.query().filter(|query| !query.is_empty());
        let (encryption, usual_port) = match (url.scheme(), query, &login) {
            ("smtps", None | Some("tls=required"), _) => (Encryption::Implicit(tls()?), 465),
            ("smtp", Some("tls=none"), _) | ("smtp", None, None) => (Encryption::None, 25),
            ("smtp", Some("tls=opportunistic"), None) => (Encryption::IfOffered(tls()?), 587),
            ("smtp", None | Some("tls=required" | "tls=opportunistic"), _) => {
                (Encryption::StartTls(tls()?), 587)
            }
            _ => return Err(texts::bad_smtp_url()),
        };
        let hello = match url.path().trim_matches('/') {
            "" => ClientId::default(),
            name => ClientId::Domain(name.to_owned()),
        };
        Ok(Self { host, port: url.port().unwrap_or(usual_port), encryption, hello, login, secrets })
    }

    /// Returns the connection, still open, once the server has taken the letter.
    pub async fn deliver(&self, letter: &lettre::Message) -> Result<AsyncSmtpConnection, Failure> {
        let mut connection = self.connect().await?;
        if let Some(login) = &self.login {
            connection
                .auth(DEFAULT_MECHANISMS, login)
                .await
                .map_err(|error| self.failure(texts::smtp_login_failed(), &error))?;
        }
        let sent = connection.send(letter.envelope(), &letter.formatted()).await;
        sent.map_err(|error| self.failure(texts::mail_refused(), &error))?;
        Ok(connection)
    }

    async fn connect(&self) -> Result<AsyncSmtpConnection, Failure> {
        let implicit = match &self.encryption {
            Encryption::Implicit(tls) => Some(tls.clone()),
            _ => None,
        };
        let (address, limit) = ((self.host.as_str(), self.port), Some(CONNECT_TIMEOUT));
        let mut connection =
            AsyncSmtpConnection::connect_tokio1(address, limit, &self.hello, implicit, None)
                .await
                .map_err(|error| {
                    let what = texts::mail_server_unreachable();
                    self.failure(what, &error)
                })?;
        match (&self.encryption, connection.can_starttls()) {
            (Encryption::StartTls(tls) | Encryption::IfOffered(tls), true) => connection
                .starttls(tls.clone(), &self.hello)
                .await
                .map_err(|error| self.failure(texts::starttls_failed(), &error))?,
            (Encryption::StartTls(_), false) => {
                return Err(Failure::lasting(texts::starttls_not_offered()));
            }
            _ => {}
        }
        Ok(connection)
    }

    fn failure(&self, what: Text, error: &Error) -> Failure {
        let text = error.to_string();
        let said = self.secrets.mask(&text);
        // lettre reports a failed handshake as a connection error like any other.
        if text.contains("invalid peer certificate") {
            return Failure::lasting(texts::mail_server_not_trusted(&said));
        }
        let is_lasting = error.is_permanent() || error.is_client();
        Failure { is_lasting, ..Failure::passing(texts::with_detail(what, said)) }
    }
}

fn trusting(host: &str, authorities: &Authorities) -> Result<TlsParameters, Error> {
    let mut builder = TlsParameters::builder(host.to_owned());
    for certificate in authorities.in_der_form() {
        builder = builder.add_root_certificate(Certificate::from_der(certificate.to_vec())?);
    }
    builder.build()
}

fn decode(text: &str) -> Result<String, Text> {
    percent_decode_str(text).decode_utf8().map(String::from).map_err(|_| texts::bad_smtp_url())
}
