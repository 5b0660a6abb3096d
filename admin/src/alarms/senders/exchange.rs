//! What a service is sent over HTTP, and what its reply means.

use reqwest::StatusCode;
use serde_json::Value;
use url::Url;

use super::Failure;
use super::secrets::Secrets;
use crate::base::Millis;
use crate::texts::{self, Text, ToText};

/// A POST of JSON.
pub struct Request {
    pub url: Url,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
    /// A copy of the one in the headers or the body. For a while it is as good as the secret.
    pub signature: Option<String>,
}

impl Request {
    pub fn new(url: Url, body: &Value) -> Self {
        Self { url, headers: Vec::new(), body: body.to_string(), signature: None }
    }
}

/// What one of a service's error codes means, with advice for the operator.
pub enum Meaning {
    Lasting(Text),
    /// It will not take this text, though it may take another.
    Unsayable(Text),
    Passing(Text),
    TooFast(Millis),
    Unknown,
}

pub struct Reply {
    pub status: StatusCode,
    pub retry_after: Option<Millis>,
    /// It may echo the request: quote it only through `secrets`.
    pub body: String,
    pub secrets: Secrets,
}

impl Reply {
    /// For receivers whose every 2xx is a success.
    pub fn by_status(&self) -> Result<(), Failure> {
        if self.status.is_success() { Ok(()) } else { Err(self.unexpected(texts::receiver())) }
    }

    /// For services that answer with a code, 0 for success, and a text, whatever the status.
    pub fn by_code(
        &self,
        service: impl ToText,
        (code_field, text_field): (&str, &str),
        meaning: fn(i64, &str) -> Meaning,
    ) -> Result<(), Failure> {
        let json: Value = serde_json::from_str(&self.body).unwrap_or_default();
        let code = &json[code_field];
        // A code in quotes must not turn a delivery into a failure, and so into a repeat.
        match code.as_i64().or_else(|| code.as_str()?.parse().ok()) {
            Some(0) if self.status.is_success() => Ok(()),
            Some(0) | None => Err(self.unexpected(service)),
            Some(code) => {
                let what = texts::service_error(&service, code);
                let said = json[text_field].as_str().unwrap_or_default();
                Err(self.failure(what, meaning(code, said), said))
            }
        }
    }

    /// A reply that only its status explains.
    pub fn unexpected(&self, service: impl ToText) -> Failure {
        let meaning = match self.status.as_u16() {
            // A gateway in trouble also answers like this, so it is worth another try.
            200..=299 => Meaning::Passing(texts::unexpected_reply()),
            300..=399 => Meaning::Lasting(texts::redirect_refused()),
            401 | 403 => Meaning::Lasting(texts::check_url_and_secret()),
            404 | 405 | 410 => Meaning::Lasting(texts::check_url()),
            407 => Meaning::Lasting(texts::check_proxy_login()),
            429 => Meaning::Passing(texts::too_many_messages()),
            _ => Meaning::Unknown,
        };
        self.refusal(service, meaning)
    }

    pub fn refusal(&self, service: impl ToText, meaning: Meaning) -> Failure {
        let what = texts::service_status(&service, self.status.as_u16());
        self.failure(what, meaning, &self.body)
    }

    fn failure(&self, what: Text, meaning: Meaning, said: &str) -> Failure {
        let is_our_fault =
            self.status.is_client_error() && !matches!(self.status.as_u16(), 408 | 409 | 425 | 429);
        let is_about_text = matches!(meaning, Meaning::Unsayable(_));
        let (advice, is_lasting, penalty) = match meaning {
            Meaning::Lasting(advice) | Meaning::Unsayable(advice) => (Some(advice), true, None),
            Meaning::Passing(advice) => (Some(advice), false, None),
            Meaning::TooFast(wait) => (Some(texts::too_many_messages()), false, Some(wait)),
            Meaning::Unknown => (None, is_our_fault, None),
        };
        let cause = advice.into_iter().fold(what, texts::with_cause);
        let said = self.secrets.mask(said);
        let failure =
            Failure::passing(if said.is_empty() { cause } else { texts::with_detail(cause, said) });
        Failure { is_lasting, is_about_text, retry_after: self.retry_after.or(penalty), ..failure }
    }
}
