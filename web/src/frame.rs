//! What every page knows about its visitor.

use crate::views::holds::HoldNotice;
use crate::widgets::FormFields;
use crate::{Locale, Messages, assets};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

impl Theme {
    pub const ALL: [Self; 3] = [Self::System, Self::Light, Self::Dark];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|theme| theme.as_str() == name)
    }

    pub fn label(self, t: &Messages) -> &'static str {
        match self {
            Self::System => t.theme_system(),
            Self::Light => t.theme_light(),
            Self::Dark => t.theme_dark(),
        }
    }
}

#[derive(Clone)]
pub struct Session {
    pub user: String,
    pub is_administrator: bool,
    /// Every form that changes something sends it back.
    pub csrf_token: String,
}

#[derive(Clone)]
pub struct Frame {
    /// The path that a proxy serves the console under: empty, or such as `/belfry`.
    pub base: String,
    /// This page's path and query, without `base`.
    pub here: String,
    pub t: &'static Messages,
    pub theme: Theme,
    /// The name of the zone in which times are shown.
    pub zone: String,
    pub session: Option<Session>,
    pub has_single_sign_on: bool,
    /// New for each page, so that the server knows a form which is sent twice.
    pub form_id: String,
    /// Only the page's live part is wanted.
    pub is_poll: bool,
    /// Why this admin is not doing its work. Empty for a visitor who has not signed in.
    pub troubles: Vec<String>,
    /// What an administrator should put right, although the admin does its work.
    pub warnings: Vec<String>,
    /// Those on everything, and on the visitor's groups.
    pub holds: Vec<HoldNotice>,
}

impl Frame {
    pub const VERSION: &str = env!("CARGO_PKG_VERSION");

    pub fn asset(&self, name: &str) -> String {
        let checksum = assets::get(name).map(|asset| asset.checksum).unwrap_or_default();
        format!("{}/assets/{checksum}/{name}", self.base)
    }

    pub fn csrf_token(&self) -> &str {
        self.session.as_ref().map_or("", |session| &session.csrf_token)
    }

    pub(crate) fn form_fields(&self) -> FormFields<'_> {
        FormFields { csrf: self.csrf_token(), id: &self.form_id }
    }

    pub fn is_administrator(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.is_administrator)
    }

    pub(crate) fn sections(&self) -> Vec<(&'static str, &'static str)> {
        let t = self.t;
        let mut sections = vec![
            ("/", t.nav_overview()),
            ("/incidents", t.incidents()),
            ("/jobs", t.jobs()),
            ("/runs", t.runs()),
            ("/errors", t.nav_errors()),
            ("/logs", t.nav_logs()),
            ("/calendars", t.calendars()),
            ("/pools", t.pools()),
            ("/holds", t.holds()),
            ("/groups", t.groups()),
        ];
        if self.is_administrator() {
            sections.extend([
                ("/channels", t.channels()),
                ("/users", t.users()),
                ("/audit", t.audit_log()),
            ]);
        }
        sections
    }

    /// A few for the top of the page, and how many are left out. The holds' own pages need none.
    pub(crate) fn shown_holds(&self) -> (&[HoldNotice], usize) {
        let all = if self.is_in("/holds") { &[] } else { self.holds.as_slice() };
        let (shown, others) = all.split_at(all.len().min(3));
        (shown, others.len())
    }

    pub(crate) fn shows_hold(&self, hold: &HoldNotice) -> bool {
        self.shown_holds().0.iter().any(|shown| shown.id == hold.id)
    }

    pub(crate) fn is_in(&self, section: &str) -> bool {
        if section == "/users" && self.is_in("/role-mappings") {
            return true;
        }
        let rest = self.here.strip_prefix(section);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?']))
    }

    pub(crate) fn locales(&self) -> [(Locale, bool); 2] {
        Locale::ALL.map(|locale| (locale, locale == self.t.locale))
    }

    pub(crate) fn themes(&self) -> [(Theme, bool); 3] {
        Theme::ALL.map(|theme| (theme, theme == self.theme))
    }
}
