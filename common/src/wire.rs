//! XXL-JOB's messages, in forms that suit all its dialects. Times are epoch milliseconds.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::native;

pub const TOKEN_HEADER: &str = "xxl-job-access-token";
pub const APP_HEADER: &str = "xxl-job-appname";

pub const SUCCESS: i32 = 200;
pub const FAILURE: i32 = 500;
/// Occurs only as the code of a result.
pub const TIMEOUT: i32 = 502;

/// Java executors refuse larger requests, and so do both of our sides.
pub const MAX_REQUEST_BYTES: usize = 5 << 20;
/// The longest result message that is kept, in characters.
pub const MAX_MESSAGE_CHARS: usize = 15_000;

pub mod route {
    pub const REGISTER: &str = "/api/registry";
    pub const DEREGISTER: &str = "/api/registryRemove";
    pub const CALLBACK: &str = "/api/callback";

    pub const BEAT: &str = "/beat";
    pub const IDLE_BEAT: &str = "/idleBeat";
    pub const RUN: &str = "/run";
    /// XXL-JOB 3.5's name for [`RUN`].
    pub const TRIGGER: &str = "/trigger";
    pub const KILL: &str = "/kill";
    pub const LOG: &str = "/log";
}

/// Every reply, always with HTTP 200. The payload's key changed in XXL-JOB 3.3.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reply<T = Value> {
    pub code: i32,
    #[serde(default, deserialize_with = "any_as_text")]
    pub msg: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<T>,
}

impl<T> Reply<T> {
    pub fn ok() -> Self {
        Self { code: SUCCESS, msg: None, content: None, data: None }
    }

    pub fn failure(message: impl Into<String>) -> Self {
        Self { code: FAILURE, msg: Some(message.into()), ..Self::ok() }
    }

    /// A success for a native peer, which reads `data`.
    pub fn native(payload: T) -> Self {
        Self { data: Some(payload), ..Self::ok() }
    }

    /// A success with the payload under both keys.
    pub fn with(payload: T) -> Self
    where
        T: Clone,
    {
        Self { content: Some(payload.clone()), ..Self::native(payload) }
    }

    /// The payload of a success, or the message of a failure.
    pub fn into_result(self) -> Result<Option<T>, String> {
        match self.code {
            SUCCESS => Ok(self.data.or(self.content)),
            code => Err(self.msg.unwrap_or_else(|| format!("code {code}"))),
        }
    }
}

/// The body of [`route::REGISTER`] and [`route::DEREGISTER`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Registration {
    /// Always [`Registration::EXECUTOR`].
    #[serde(rename = "registryGroup")]
    pub kind: String,
    #[serde(rename = "registryKey")]
    pub app: String,
    #[serde(rename = "registryValue")]
    pub address: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub belfry: Option<native::Announcement>,
}

impl Registration {
    pub const EXECUTOR: &str = "EXECUTOR";
}

/// The body of [`route::RUN`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Trigger {
    pub job_id: i32,
    #[serde(default, deserialize_with = "null_as_default")]
    pub executor_handler: String,
    #[serde(default, deserialize_with = "null_as_default")]
    pub executor_params: String,
    #[serde(default, deserialize_with = "null_as_default")]
    pub executor_block_strategy: BlockStrategy,
    /// Seconds from the start; 0 for none.
    #[serde(default)]
    pub executor_timeout: i32,
    pub log_id: i64,
    pub log_date_time: i64,
    #[serde(default, deserialize_with = "null_as_default")]
    pub glue_type: GlueType,
    #[serde(default, deserialize_with = "null_as_default")]
    pub glue_source: String,
    /// Changes with the source and at no other time: a new value kills a stock executor's run.
    #[serde(default)]
    pub glue_updatetime: i64,
    #[serde(default)]
    pub broadcast_index: i32,
    #[serde(default)]
    pub broadcast_total: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub belfry: Option<native::RunContext>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub belfry_env: Option<Box<native::Environment>>,
}

impl Trigger {
    /// Not inlined, so that it is compiled with this crate's optimisation.
    #[inline(never)]
    pub fn to_json(&self) -> Vec<u8> {
        crate::client::json(self)
    }

    pub fn key(&self) -> native::AttemptKey {
        native::AttemptKey {
            job_id: self.job_id,
            log_id: self.log_id,
            log_date_time: self.log_date_time,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum BlockStrategy {
    DiscardLater,
    CoverEarly,
    #[default]
    #[serde(other)]
    SerialExecution,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum GlueType {
    /// A named handler.
    #[default]
    Bean,
    GlueGroovy,
    GlueShell,
    GluePython,
    GluePython2,
    GluePhp,
    GlueNodejs,
    GluePowershell,
}

/// The body of [`route::IDLE_BEAT`] and [`route::KILL`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct JobRequest {
    pub job_id: i32,
}

/// A trigger's `logDateTime` as it is repeated later, under the spellings of all versions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogDate {
    #[serde(rename = "logDateTim", default, deserialize_with = "log_date")]
    before_3_5: Option<i64>,
    #[serde(rename = "logDateTime", default, deserialize_with = "log_date")]
    since_3_5: Option<i64>,
}

impl LogDate {
    pub fn new(log_date_time: i64) -> Self {
        Self { before_3_5: Some(log_date_time), since_3_5: Some(log_date_time) }
    }

    pub fn get(self) -> Option<i64> {
        self.since_3_5.or(self.before_3_5)
    }
}

/// The body of [`route::LOG`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LogRequest {
    pub log_id: i64,
    #[serde(flatten)]
    pub date: LogDate,
    /// Lines count from 1.
    pub from_line_num: i64,
    /// Sent by a Belfry admin only, to spare the executor a search.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job_id: Option<i32>,
}

/// The payload of the reply to [`route::LOG`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct LogPage {
    pub from_line_num: i64,
    /// The last line returned; below `from_line_num` when there is none.
    pub to_line_num: i64,
    #[serde(deserialize_with = "null_as_default")]
    pub log_content: String,
    pub is_end: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub belfry: Option<native::LogExtent>,
}

/// Reads the body of [`route::CALLBACK`] item by item, so that a bad one spoils no other.
/// An item's error names its attempt and its field.
pub fn read_callbacks(
    body: &str,
) -> serde_json::Result<impl Iterator<Item = Result<Callback, String>>> {
    /// XXL-JOB 3.5's form.
    #[derive(Deserialize)]
    struct Wrapped<'a> {
        #[serde(rename = "callbackList", borrow)]
        list: Vec<&'a RawValue>,
    }
    #[derive(Deserialize)]
    struct Named {
        #[serde(rename = "logId")]
        log_id: i64,
    }
    let items = if body.trim_start().starts_with('{') {
        serde_json::from_str::<Wrapped>(body)?.list
    } else {
        serde_json::from_str(body)?
    };
    let read = |(item, number): (&RawValue, usize)| {
        serde_path_to_error::deserialize(item).map_err(|error| match Named::deserialize(item) {
            Ok(Named { log_id }) => format!("logId {log_id}: {error}"),
            Err(_) => format!("item {number}: {error}"),
        })
    };
    Ok(items.into_iter().zip(1..).map(read))
}

/// The result of one attempt.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Callback {
    pub log_id: i64,
    /// Some stock executors send their own clock here.
    #[serde(flatten)]
    pub date: LogDate,
    pub handle_code: Option<i32>,
    #[serde(default, deserialize_with = "any_as_text")]
    pub handle_msg: Option<String>,
    /// XXL-JOB 2.2's form of the two fields above.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub execute_result: Option<Reply>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub belfry: Option<native::Ending>,
}

impl Callback {
    /// `None` when the item carries no result.
    pub fn code(&self) -> Option<i32> {
        let old_form = self.execute_result.as_ref().map(|result| result.code);
        [self.handle_code, old_form].into_iter().flatten().find(|&code| code != 0)
    }

    pub fn into_message(self) -> String {
        self.handle_msg.or(self.execute_result.and_then(|result| result.msg)).unwrap_or_default()
    }
}

fn null_as_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// Names the field itself, because the path of a flattened one is not tracked.
fn log_date<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<i64>, D::Error> {
    Option::deserialize(deserializer)
        .map_err(|error| serde::de::Error::custom(format!("logDateTim or logDateTime: {error}")))
}

/// pyxxl sends whatever the handler returned as the message.
fn any_as_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::Null => None,
        Value::String(text) => Some(text),
        other => Some(other.to_string()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_results_of_every_dialect() {
        for body in [
            r#"[{"logId":7,"logDateTim":9,"executeResult":{"code":502,"msg":"[1]"}}]"#,
            r#"[{"logId":7,"logDateTim":9,"handleCode":502,"handleMsg":[1]}]"#,
            r#"{"callbackList":[{"logId":7,"logDateTime":9,"handleCode":502,"handleMsg":"[1]"}]}"#,
        ] {
            let item = read_callbacks(body).unwrap().next().unwrap().unwrap();
            assert_eq!((item.log_id, item.date.get(), item.code()), (7, Some(9), Some(TIMEOUT)));
            assert_eq!(item.into_message(), "[1]");
        }
    }

    #[test]
    fn a_bad_result_is_named_with_its_field_and_spoils_no_other() {
        for (bad, fault) in [
            (
                r#"{"logId":7,"belfry":{"outcome":"failed"}}"#,
                "logId 7: belfry: missing field `finishedAt`",
            ),
            (
                r#"{"logId":7,"belfry":{"outcome":"failed","finishedAt":1.5}}"#,
                "logId 7: belfry.finishedAt: ",
            ),
            (r#"{"logId":7,"logDateTim":1.5}"#, "logId 7: logDateTim or logDateTime: "),
            (r#"{"logId":7,"handleMsg":"\udcff"}"#, "logId 7: handleMsg: "),
            (r#"{"logId":"7"}"#, "item 1: logId: "),
            ("null", "item 1: invalid type"),
        ] {
            let items: Vec<_> =
                read_callbacks(&format!(r#"[{bad}, {{"logId":8}}]"#)).unwrap().collect();
            assert!(items[0].as_ref().unwrap_err().starts_with(fault), "{items:?}");
            assert_eq!(items[1].as_ref().unwrap().log_id, 8);
        }
    }

    #[test]
    fn a_trigger_may_hold_nulls_and_an_unknown_strategy() {
        let body = r#"{"jobId":1,"logId":2,"logDateTime":3,"executorParams":null,
            "glueSource":null,"executorBlockStrategy":"NEW"}"#;
        let expected = Trigger { job_id: 1, log_id: 2, log_date_time: 3, ..Trigger::default() };
        assert_eq!(serde_json::from_str::<Trigger>(body).unwrap(), expected);
    }
}
