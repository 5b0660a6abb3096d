//! A text for people, before its reader's language is known.

use belfry_web::Locale;
use jiff::Timestamp;

use super::Entry;

/// It has no `Display`, so that nobody shows it in English by accident.
#[derive(Debug, Clone, Eq)]
pub struct Text(pub(super) Parts);

/// Every run compares several empty texts, and `memcmp` is slow for an empty string's address.
impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        match (self.is_empty(), other.is_empty()) {
            (false, false) => self.0 == other.0,
            (one, other) => one == other,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Parts {
    Plain(String),
    Coded(Box<(&'static Entry, Vec<Text>)>),
    Lines(Box<[Text]>),
}

impl Default for Text {
    fn default() -> Self {
        Self::plain("")
    }
}

impl Text {
    /// Somebody else's words, such as a user's, an executor's or a library's. They are shown as
    /// they are.
    pub fn plain(text: impl Into<String>) -> Self {
        Self(Parts::Plain(text.into()))
    }

    pub(super) fn coded(entry: &'static Entry, arguments: Vec<Self>) -> Self {
        Self(Parts::Coded(Box::new((entry, arguments))))
    }

    /// One under the other, without those that are empty.
    pub fn lines(lines: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Vec::new();
        for line in lines.into_iter().filter(|line| !line.is_empty()) {
            match line.0 {
                Parts::Lines(inner) => all.extend(inner),
                _ => all.push(line),
            }
        }
        if all.len() > 1 { Self(Parts::Lines(all.into())) } else { all.pop().unwrap_or_default() }
    }

    /// `None` for somebody else's words.
    pub fn code(&self) -> Option<&'static str> {
        if let Parts::Coded(coded) = &self.0 { Some(coded.0.code) } else { None }
    }

    /// The code for programs. Where the text only adds a remark to another, it is that one's.
    pub fn main_code(&self) -> Option<&'static str> {
        let main = match self.code()? {
            "with_cause" | "lost_while_stopping" => "finding",
            "killed_saying" | "not_retried" => "reason",
            "joined" => "second",
            "about" | "invalid" => "cause",
            code => return Some(code),
        };
        self.argument(main).and_then(Self::main_code).or(self.code())
    }

    pub fn argument(&self, name: &str) -> Option<&Self> {
        let Parts::Coded(coded) = &self.0 else { return None };
        coded.1.get(coded.0.arguments.iter().position(|known| *known == name)?)
    }

    pub fn as_plain(&self) -> Option<&str> {
        if let Parts::Plain(text) = &self.0 { Some(text) } else { None }
    }

    pub fn is_empty(&self) -> bool {
        self.as_plain().is_some_and(str::is_empty)
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Changes all that is somebody else's words, such as to shorten them.
    pub fn map_plain(&self, change: &dyn Fn(&str) -> String) -> Self {
        let each = |texts: &[Self]| Vec::from_iter(texts.iter().map(|text| text.map_plain(change)));
        match &self.0 {
            Parts::Plain(text) => Self::plain(change(text)),
            Parts::Coded(coded) => Self::coded(coded.0, each(&coded.1)),
            Parts::Lines(lines) => Self(Parts::Lines(each(lines).into())),
        }
    }

    /// Writes the times in it as its reader's page or message does.
    pub fn with_times(&self, write: &dyn Fn(Timestamp) -> String) -> Self {
        let each = |texts: &[Self]| Vec::from_iter(texts.iter().map(|text| text.with_times(write)));
        let time = self.argument("rfc3339").and_then(|time| time.as_plain()?.parse().ok());
        match (time, &self.0) {
            (Some(time), _) => Self::plain(write(time)),
            (_, Parts::Plain(_)) => self.clone(),
            (_, Parts::Coded(coded)) => Self::coded(coded.0, each(&coded.1)),
            (_, Parts::Lines(lines)) => Self(Parts::Lines(each(lines).into())),
        }
    }

    /// For the API, the command line and the admin's own log.
    pub fn english(&self) -> String {
        self.render(Locale::English)
    }

    /// For the API.
    pub fn all_in_english(texts: impl IntoIterator<Item = Self>) -> Vec<String> {
        texts.into_iter().map(|text| text.english()).collect()
    }

    /// For a field of the API, with `#[serde(serialize_with)]`.
    pub fn serialize_in_english<S: serde::Serializer>(
        &self,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.english())
    }

    pub fn render(&self, locale: Locale) -> String {
        match &self.0 {
            Parts::Plain(text) => text.clone(),
            Parts::Lines(lines) => {
                Vec::from_iter(lines.iter().map(|line| line.render(locale))).join("\n")
            }
            Parts::Coded(coded) => self.fill(
                match locale {
                    Locale::English => coded.0.english,
                    Locale::Chinese => coded.0.chinese,
                },
                locale,
            ),
        }
    }

    /// What an argument brings is not searched for names itself.
    fn fill(&self, mut sentence: &str, locale: Locale) -> String {
        let mut filled = String::new();
        while let Some(at) = sentence.find(['{', '}']) {
            filled += &sentence[..at];
            let (brace, rest) = sentence[at..].split_at(1);
            sentence = if let Some(rest) = rest.strip_prefix(brace) {
                filled += brace;
                rest
            } else {
                let (name, rest) = rest.split_once('}').unwrap_or_default();
                let value = self.argument(name).map(|text| text.render(locale)).unwrap_or_default();
                // Fields' keys and actors' names hold English words, which others read translated.
                let t = locale.messages();
                filled += &match name {
                    "field" if locale != Locale::English => {
                        t.field_label(&value).map_or(value, str::to_owned)
                    }
                    "user" | "author" => t.actor(&value),
                    _ => value,
                };
                rest
            };
        }
        filled + sentence
    }
}

/// What can be an argument.
pub trait ToText {
    fn to_text(&self) -> Text;
}

impl ToText for Text {
    fn to_text(&self) -> Text {
        self.clone()
    }
}

impl<T: ToText + ?Sized> ToText for &T {
    fn to_text(&self) -> Text {
        T::to_text(self)
    }
}

impl ToText for Timestamp {
    fn to_text(&self) -> Text {
        super::instant(format!("{self:.0}"))
    }
}

macro_rules! shown_as_they_are {
    ($($kind:ty),+) => {
        $(impl ToText for $kind {
            fn to_text(&self) -> Text {
                Text::plain(self.to_string())
            }
        })+
    };
}

shown_as_they_are!(str, String, char, bool, i16, i32, i64, u16, u32, u64, usize);
shown_as_they_are!(jiff::civil::Date, std::net::IpAddr);

impl ToText for jiff::civil::Weekday {
    fn to_text(&self) -> Text {
        match self {
            Self::Monday => super::monday(),
            Self::Tuesday => super::tuesday(),
            Self::Wednesday => super::wednesday(),
            Self::Thursday => super::thursday(),
            Self::Friday => super::friday(),
            Self::Saturday => super::saturday(),
            Self::Sunday => super::sunday(),
        }
    }
}

impl ToText for url::ParseError {
    fn to_text(&self) -> Text {
        match self {
            Self::RelativeUrlWithoutBase => super::not_http(),
            Self::InvalidPort => super::url_has_bad_port(),
            Self::EmptyHost => super::url_has_no_host(),
            _ => super::url_has_bad_host(),
        }
    }
}

impl ToText for std::num::ParseIntError {
    fn to_text(&self) -> Text {
        super::not_a_number()
    }
}

impl ToText for std::str::ParseBoolError {
    fn to_text(&self) -> Text {
        super::not_true_or_false()
    }
}

impl ToText for std::convert::Infallible {
    fn to_text(&self) -> Text {
        match *self {}
    }
}
