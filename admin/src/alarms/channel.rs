//! Named places that alarms go to.

use serde::{Deserialize, Serialize};
use url::Url;
use utoipa::ToSchema;

use crate::base::version::{Version, digest};
use crate::base::words::word_enum;
use crate::base::{ChannelId, Invalid, Secret, input};
use crate::db::Unreadable;
use crate::executors::group::Group;
use crate::jobs::alarm::clean_emails;
use crate::texts::{self, Text, ToText};

pub const MAX_CHANNELS: usize = 1_000;
const MAX_NAME_CHARS: usize = 100;
const MAX_URL_CHARS: usize = 2_000;
const MAX_SECRET_CHARS: usize = 500;

word_enum!(ChannelKind {
    Mail = "mail",
    Webhook = "webhook",
    Slack = "slack",
    Dingtalk = "dingtalk",
    Wecom = "wecom",
    Lark = "lark",
});

impl ToText for ChannelKind {
    fn to_text(&self) -> Text {
        match self {
            Self::Mail => texts::channel_mail(),
            Self::Webhook => Text::plain("webhook"),
            Self::Slack => Text::plain("Slack"),
            Self::Dingtalk => texts::channel_dingtalk(),
            Self::Wecom => texts::channel_wecom(),
            Self::Lark => texts::channel_lark(),
        }
    }
}

word_enum!(
    #[derive(Default)]
    AlarmLanguage {
        #[default]
        English = "en",
        Chinese = "zh",
    }
);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ChannelSpec {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: ChannelKind,
    /// Without it, an existing channel keeps its own. A chat service's URL is its password.
    pub url: Option<Secret>,
    /// For signing. Without it an existing channel keeps its own, and an empty one removes that.
    pub secret: Option<Secret>,
    #[serde(default)]
    pub emails: Vec<String>,
    /// Without it, the admin's setting.
    pub language: Option<AlarmLanguage>,
    /// It gets the alarms of every group, also of those to come.
    #[serde(default)]
    pub all_groups: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Channel {
    pub id: ChannelId,
    pub spec: ChannelSpec,
    /// Set if its URL and secret are missing from `spec` for want of a key.
    pub unreadable: Option<Box<Unreadable>>,
}

impl ChannelKind {
    pub fn signs(self) -> bool {
        matches!(self, Self::Webhook | Self::Dingtalk | Self::Lark)
    }
}

impl ChannelSpec {
    /// `stored` is what it replaces.
    pub fn cleaned(self, stored: Option<&Self>) -> Result<Self, Invalid> {
        let kind = self.kind;
        if stored.is_some_and(|stored| stored.kind != kind) {
            return Err(Invalid::new("type", texts::channel_type_is_fixed()));
        }
        let name = input::required_line("name", &self.name, MAX_NAME_CHARS)?;
        let line = |field, typed: Option<Secret>, max_chars| {
            let text = typed.map(|typed| input::line(field, &typed.0, max_chars)).transpose()?;
            Ok::<_, Invalid>(text.filter(|text| !text.is_empty()).map(Secret))
        };
        let url = line("url", self.url, MAX_URL_CHARS)?.or_else(|| stored?.url.clone());
        let secret =
            line("secret", self.secret.or_else(|| stored?.secret.clone()), MAX_SECRET_CHARS)?;
        let emails = clean_emails("emails", &self.emails)?;
        let is_mail = kind == ChannelKind::Mail;
        for (field, is_given, is_taken, is_needed) in [
            ("url", url.is_some(), !is_mail, !is_mail),
            ("emails", !emails.is_empty(), is_mail, is_mail),
            ("secret", secret.is_some(), kind.signs(), false),
        ] {
            if is_given && !is_taken {
                return Err(Invalid::new(field, texts::unused_by_channel(kind)));
            }
            if is_needed && !is_given {
                return Err(Invalid::new(field, texts::required_by_channel(kind)));
            }
        }
        url.as_ref().map_or(Ok(()), |url| check_url("url", &url.0))?;
        Ok(Self { name, url, secret, emails, ..self })
    }

    /// The only part of the URL that is shown.
    pub fn host(&self) -> Option<String> {
        Url::parse(&self.url.as_ref()?.0).ok()?.host_str().map(str::to_owned)
    }
}

impl Channel {
    pub fn serves(&self, group: &Group) -> bool {
        self.spec.all_groups || group.channel_ids.contains(&self.id)
    }
}

/// A refusal never quotes it.
pub fn check_url(field: &str, text: &str) -> Result<(), Invalid> {
    let refuse = |cause| Err(Invalid::new(field, cause));
    match Url::parse(text) {
        _ if text.contains(char::is_whitespace) => refuse(texts::contains_space()),
        Ok(url) if ["http", "https"].contains(&url.scheme()) => Ok(()),
        Ok(_) => refuse(texts::not_http()),
        Err(error) => refuse(error.to_text()),
    }
}

impl Version for ChannelSpec {
    fn version(&self) -> String {
        digest(self)
    }
}
