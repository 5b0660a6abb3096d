//! Small parts that many pages share.

use askama::Template;
use askama::filters::HtmlSafe;

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<time datetime="{{ rfc3339 }}">{{ text }} <span class="zone">{{ zone }}</span></time>{% if let Some(own) = own %} <span class="zone own">{{ own }}</span>{% endif %}"#
)]
#[derive(Clone)]
pub struct Time {
    pub rfc3339: String,
    pub text: String,
    /// Such as `UTC+8`.
    pub zone: String,
    /// Such as `5 min ago`.
    pub relative: String,
    /// The same in its job's zone, if that reads differently.
    pub own: Option<String>,
}

/// What every form that changes something sends along.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<input type="hidden" name="csrf" value="{{ csrf }}"><input type="hidden" name="form_id" value="{{ id }}">"#
)]
pub struct FormFields<'a> {
    pub csrf: &'a str,
    pub id: &'a str,
}

impl HtmlSafe for FormFields<'_> {}

impl HtmlSafe for Time {}

/// The state of a run or an attempt.
#[derive(Template)]
#[template(ext = "html", source = r#"<span class="state {{ word }}">{{ label }}</span>"#)]
pub struct Badge {
    /// As in the API.
    pub word: &'static str,
    pub label: &'static str,
}

impl HtmlSafe for Badge {}

/// An option of a select.
pub struct Choice {
    pub value: String,
    pub label: String,
}

impl Choice {
    pub fn new(value: impl ToString, label: impl ToString) -> Self {
        Self { value: value.to_string(), label: label.to_string() }
    }
}

/// A line of a definition list.
pub struct Fact {
    pub label: &'static str,
    pub value: String,
}

/// The ways out of one page of a list, as paths with their queries.
pub struct Pager {
    pub first: Option<String>,
    pub next: Option<String>,
}

/// What the visitor may do in one group, so that a page offers nothing else.
#[derive(Debug, Clone, Copy, Default)]
pub struct May {
    pub operate: bool,
    pub edit: bool,
    pub script: bool,
}
