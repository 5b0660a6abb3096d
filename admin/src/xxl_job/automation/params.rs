//! A request's parameters, wherever it has them. Only their syntax is checked here.

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use belfry_common::json;
use futures_util::stream;
use percent_encoding::percent_decode;
use serde_json::{Map, Value};
use url::form_urlencoded;

use super::header;
use crate::base::Invalid;
use crate::base::input::{self, quote};
use crate::base::window::Window;

const MAX_PARAMS: usize = 1_000;
const MAX_NAME_CHARS: usize = 80;
const MAX_CAUSE_CHARS: usize = 200;
const DEFAULT_PAGE_LENGTH: usize = 10;

/// A field as the services name it, and its names in XXL-JOB's versions.
const SPELLINGS: &[(&str, &[&str])] = &[
    ("addresses", &["addressList"]),
    ("alarm.emails", &["alarmEmail"]),
    ("app", &["appname"]),
    ("children", &["childJobId"]),
    ("executor", &["addressList"]),
    ("group", &["jobGroup"]),
    ("id", TARGET),
    ("length", LENGTH),
    ("name", JOB_NAME),
    ("owner", &["author"]),
    ("params", &["executorParam"]),
    ("remark", &["glueRemark"]),
    ("retry.count", &["executorFailRetryCount"]),
    ("schedule.expression", SCHEDULE),
    ("schedule.seconds", SCHEDULE),
    ("state", TARGET),
    ("task.name", &["executorHandler"]),
    ("task.source", &["glueSource"]),
    ("timeout_seconds", &["executorTimeout"]),
    ("title", GROUP_TITLE),
    ("token", &["accessToken"]),
];
pub const JOB_NAME: &[&str] = &["jobDesc", "name"];
pub const GROUP_TITLE: &[&str] = &["title", "name"];
pub const SCHEDULE: &[&str] = &["scheduleConf", "jobCron", "cron"];
const TARGET: &[&str] = &["id", "ids[]"];
const OFFSET: &[&str] = &["offset", "start"];
const LENGTH: &[&str] = &["length", "pagesize"];

type Result<T> = std::result::Result<T, Invalid>;

/// Those of the query, then those of the body. Of two with one name, the first counts.
#[derive(Default)]
pub struct Params(Vec<(String, String)>);

impl Params {
    pub async fn read(request: Request) -> Result<Self> {
        let mut params = Self::default();
        params.add_form(request.uri().query().unwrap_or_default().as_bytes())?;
        let content_type = header(request.headers(), "content-type").to_owned();
        let body = Bytes::from_request(request, &()).await;
        let body = body.map_err(|rejection| unreadable(rejection.body_text()))?;
        // Told by its first byte, as clients of the job API often name no type, or a form's.
        let text = str::from_utf8(&body).map(input::trim);
        if let Ok(boundary) = multer::parse_boundary(&content_type) {
            params.add_parts(body, boundary).await?;
        } else if text.map_or(body.starts_with(b"{"), |text| text.starts_with(['{', '['])) {
            params.add_json(text.map_err(|_| not_utf8("body"))?)?;
        } else {
            params.add_form(&body)?;
        }
        Ok(params)
    }

    fn add(&mut self, name: impl Into<String>, value: impl Into<String>) -> Result<()> {
        if self.0.len() == MAX_PARAMS {
            return Err(unreadable(format!("has more than {MAX_PARAMS} parameters")));
        }
        self.0.push((name.into(), value.into()));
        Ok(())
    }

    fn add_form(&mut self, form: &[u8]) -> Result<()> {
        let is_utf8 = percent_decode(form).decode_utf8().is_ok();
        for (name, value) in form_urlencoded::parse(form) {
            if !is_utf8 && value.contains(char::REPLACEMENT_CHARACTER) {
                return Err(not_utf8(&name));
            }
            self.add(name, value)?;
        }
        Ok(())
    }

    /// Spring's `RestTemplate` sends a form in this way once a value is not a string.
    async fn add_parts(&mut self, body: Bytes, boundary: String) -> Result<()> {
        let mut parts = multer::Multipart::new(stream::iter([Ok::<_, Invalid>(body)]), boundary);
        while let Some(part) = parts.next_field().await.map_err(unreadable)? {
            let name = part.name().unwrap_or_default().to_owned();
            let bytes = part.bytes().await.map_err(unreadable)?;
            let value = str::from_utf8(&bytes).map_err(|_| not_utf8(&name))?;
            self.add(name, value)?;
        }
        Ok(())
    }

    fn add_json(&mut self, text: &str) -> Result<()> {
        json::check_size(text.as_bytes(), json::USUAL_MAX_VALUES).map_err(unreadable)?;
        for (name, value) in serde_json::from_str::<Map<_, _>>(text).map_err(unreadable)? {
            match value {
                Value::Null => {}
                Value::String(text) => self.add(name, text)?,
                other => self.add(name, other.to_string())?,
            }
        }
        Ok(())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Empty if it is missing.
    pub fn text(&self, name: &str) -> &str {
        self.get(name).unwrap_or_default()
    }

    /// Trimmed; `None` if it is missing or blank.
    pub fn filled(&self, name: &str) -> Option<&str> {
        Some(input::trim(self.text(name))).filter(|text| !text.is_empty())
    }

    pub fn required(&self, name: &str) -> Result<&str> {
        self.filled(name).ok_or_else(|| Invalid::untranslated(name, "is required"))
    }

    /// Which of a parameter's names this client uses.
    pub fn name_among(&self, names: &[&'static str]) -> &'static str {
        let filled = names.iter().find(|name| self.filled(name).is_some());
        let present = || names.iter().find(|name| self.get(name).is_some());
        filled.or_else(present).or(names.first()).copied().unwrap_or_default()
    }

    /// The client's name for a field of the services.
    pub fn spelling<'a>(&self, field: &'a str) -> &'a str {
        let known = SPELLINGS.iter().find(|(ours, _)| *ours == field);
        known.map_or(field, |(_, names)| self.name_among(names))
    }

    /// `None` if it is missing or blank.
    pub fn number(&self, name: &str) -> Result<Option<i64>> {
        self.filled(name).map(|text| number(name, text)).transpose()
    }

    pub fn required_number(&self, name: &str) -> Result<i64> {
        number(name, self.required(name)?)
    }

    /// An id that narrows a list. 0 and less mean all.
    pub fn narrowing_id(&self, name: &str) -> Result<Option<i64>> {
        Ok(self.number(name)?.filter(|&id| id > 0))
    }

    /// The id of what the route acts on.
    pub fn target(&self) -> Result<i64> {
        let name = self.name_among(TARGET);
        if self.0.iter().any(|(key, value)| key == name && value != self.text(name)) {
            return Err(Invalid::untranslated(name, "takes exactly one id"));
        }
        self.required_number(name)
    }

    pub fn window(&self) -> Result<Window> {
        let count = |names, default| {
            let name = self.name_among(names);
            let count = self.number(name)?.map_or(Ok(default), usize::try_from);
            count.map_err(|_| Invalid::untranslated(name, "must be 0 or more"))
        };
        Ok(Window { offset: count(OFFSET, 0)?, length: count(LENGTH, DEFAULT_PAGE_LENGTH)? })
    }
}

pub fn number(name: &str, text: &str) -> Result<i64> {
    text.parse()
        .map_err(|_| Invalid::untranslated(name, format!("{} is not a whole number", quote(text))))
}

fn unreadable(cause: impl ToString) -> Invalid {
    Invalid::untranslated("body", input::shorten(&cause.to_string(), MAX_CAUSE_CHARS))
}

fn not_utf8(name: &str) -> Invalid {
    Invalid::untranslated(input::shorten(name, MAX_NAME_CHARS), "is not UTF-8")
}
