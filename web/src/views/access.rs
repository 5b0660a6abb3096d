use askama::Template;

use crate::widgets::{Choice, Pager, Time};
use crate::{Form, Frame};

/// A role in one group.
pub struct Grant {
    pub app: String,
    pub role: String,
}

pub struct UserRow {
    pub id: i64,
    pub name: String,
    pub is_administrator: bool,
    pub is_disabled: bool,
    pub is_from_directory: bool,
    pub grants: Vec<Grant>,
    pub signed_in: Option<Time>,
}

#[derive(Template)]
#[template(path = "access/users.html")]
pub struct UserList<'a> {
    pub f: &'a Frame,
    pub form: Form,
    pub users: Vec<UserRow>,
    pub pager: Pager,
}

/// A group in the user editor, and the names of its two fields.
pub struct GrantFields {
    pub title: String,
    pub role: String,
    pub scripts: String,
}

#[derive(Template)]
#[template(path = "access/user.html")]
pub struct UserEditor<'a> {
    pub f: &'a Frame,
    /// The id and name; `None` for a new user.
    pub user: Option<(i64, String)>,
    pub is_disabled: bool,
    pub member: Option<Member>,
    pub tokens: usize,
    pub form: Form,
    pub groups: Vec<GrantFields>,
    pub roles: Vec<Choice>,
}

/// What a directory says of a user.
pub struct Member {
    pub issuer: String,
    pub groups: Vec<String>,
    pub is_administrator: bool,
    pub grants: Vec<Grant>,
    pub has_lapsed: bool,
}

pub struct MappingRow {
    pub id: i64,
    pub directory_group: String,
    pub is_administrator: bool,
    pub grants: Vec<Grant>,
}

#[derive(Template)]
#[template(path = "access/mappings.html")]
pub struct MappingList<'a> {
    pub f: &'a Frame,
    pub has_directory: bool,
    pub mappings: Vec<MappingRow>,
}

#[derive(Template)]
#[template(path = "access/mapping.html")]
pub struct MappingEditor<'a> {
    pub f: &'a Frame,
    /// `None` for a new one.
    pub id: Option<i64>,
    pub form: Form,
    pub groups: Vec<GrantFields>,
    pub roles: Vec<Choice>,
}

/// A password or token, at the one time that it can be seen.
#[derive(Template)]
#[template(path = "access/secret.html")]
pub struct SecretPage<'a> {
    pub f: &'a Frame,
    pub title: String,
    pub advice: &'static str,
    pub secret: String,
    pub next_path: &'a str,
}

#[derive(Template)]
#[template(path = "access/account.html")]
pub struct AccountPage<'a> {
    pub f: &'a Frame,
    pub name: &'a str,
    pub is_from_directory: bool,
    pub grants: Vec<Grant>,
    pub form: Form,
}

pub struct TokenRow {
    pub id: i64,
    pub name: String,
    /// `None` for a program's, and for one from the command line.
    pub owner: Option<String>,
    /// What a program's may do.
    pub scope: Option<String>,
    pub created: Time,
    pub expires: Option<Time>,
    pub has_expired: bool,
    pub used: Option<Time>,
}

#[derive(Template)]
#[template(path = "access/tokens.html")]
pub struct TokenList<'a> {
    pub f: &'a Frame,
    pub tokens: Vec<TokenRow>,
    pub form: Form,
    pub lifetimes: Vec<Choice>,
    pub roles: Vec<Choice>,
}

pub struct AuditRow {
    pub id: i64,
    pub at: Time,
    pub actor: String,
    pub action: &'static str,
    pub is_alarming: bool,
    pub subject: String,
    pub subject_path: Option<String>,
    pub detail: String,
    /// The words and path of the run or revision that it made.
    pub outcome: Option<(String, String)>,
}

#[derive(Template)]
#[template(path = "access/audit.html")]
pub struct AuditLog<'a> {
    pub f: &'a Frame,
    pub form: Form,
    pub entries: Vec<AuditRow>,
    pub actions: Vec<Choice>,
    pub groups: Vec<Choice>,
    pub pager: Pager,
}
