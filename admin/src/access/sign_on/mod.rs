//! Signing in with a company's directory, through OIDC or LDAP.

pub mod duty;
mod id_token;
pub mod ldap;
pub mod mappings;
pub mod oidc;
mod store;

use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use self::ldap::Ldap;
use self::oidc::Oidc;
use super::accounts::{SessionKind, open_session};
use super::rights::Rights;
use super::users::{MAX_NAME_CHARS, MAX_USERS};
use super::{User, passwords};
use crate::audit::event::{Action, AuditEvent};
use crate::base::time::HOUR;
use crate::base::words::word_enum;
use crate::base::{Millis, Secret, input};
use crate::db::{Counter, Tx};
use crate::error::{Error, Result};
use crate::node::Node;
use crate::texts::{self, Text};

/// How long the directory's word counts when it cannot be asked again.
pub const CONFIRMED_FOR: Millis = 12 * HOUR;
const MAX_GROUPS: usize = 5_000;
const MAX_ADMINISTRATORS_NAMED: usize = 5;

#[derive(Default)]
pub struct SignOn {
    pub oidc: Option<Oidc>,
    pub ldap: Option<Ldap>,
    /// Whom a person without a role should ask. Without it, the administrators are named.
    pub contact: Option<String>,
}

impl SignOn {
    pub fn is_on(&self) -> bool {
        self.oidc.is_some() || self.ldap.is_some()
    }
}

word_enum!(Provider {
    Oidc = "oidc",
    Ldap = "ldap",
});

/// Someone, as a directory describes them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Person {
    pub provider: Provider,
    /// Only these two say who it is. A name can be changed, and given to somebody else.
    pub issuer: String,
    pub subject: String,
    pub name: String,
    pub groups: Vec<String>,
}

impl Person {
    fn identity_hash(&self) -> String {
        hex::encode(Sha256::digest(belfry_common::client::json(&(&self.issuer, &self.subject))))
    }
}

/// What a user from a directory has, apart from the rights that were given by hand.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Membership {
    pub person: Person,
    /// What the role mappings give for the person's groups.
    pub rights: Rights,
}

/// What a directory has just said of someone who belongs to it.
pub struct Confirmation {
    pub person: Person,
    /// With which an OIDC provider can be asked again.
    pub refresh_token: Option<Secret>,
}

/// Returns the secret of a new session. Someone without a role gets none, but is listed from now
/// on, so that an administrator can see their groups or give them a role by hand.
pub(crate) async fn admit(
    node: &Node,
    session_kind: SessionKind,
    confirmation: Confirmation,
    client: IpAddr,
) -> Result<String> {
    let mut tx = node.store.begin().await?;
    let unused_id = tx.advance(Counter::UserId).await?;
    let user = match tx.user_with_identity(&confirmation.person.identity_hash()).await? {
        Some(user) => user,
        None => create_user(node, &mut tx, unused_id, &confirmation.person).await?,
    };
    let user = confirm(node, &mut tx, user, confirmation).await?;
    let (refusal, why) = match user.why_shut_out(node.common_now()) {
        None => {
            let signed_in =
                AuditEvent::new(Action::SignIn, &user.name).noting(texts::from_client(client));
            return open_session(node, tx, session_kind, &user, signed_in).await;
        }
        Some(_) if user.disabled => (texts::user_disabled(), texts::user_disabled()),
        Some(_) => {
            (texts::no_role(&user.name, whom_to_ask(node, &mut tx).await?), texts::has_no_role())
        }
    };

    let refused = AuditEvent::new(Action::SignInRefused, &user.name)
        .noting(texts::with_cause(texts::from_client(client), why));
    tx.add_audit_entry(node.common_now(), &user.name, &user.name, &refused).await?;
    tx.commit().await?;
    Err(Error::Forbidden(refusal))
}

async fn create_user(node: &Node, tx: &mut Tx, id: i64, person: &Person) -> Result<User> {
    if tx.user_count().await? >= MAX_USERS {
        return Err(Error::Forbidden(texts::users_at_limit(MAX_USERS)));
    }
    let allowed = |c: char| if c.is_alphanumeric() || "-_.@+".contains(c) { c } else { '_' };
    let stem: String =
        input::trim(&person.name).chars().map(allowed).take(MAX_NAME_CHARS / 2).collect();
    let (mut name, mut number) = (stem.clone(), 1);
    while name.is_empty() || tx.user_named(&name).await?.is_some() {
        number += 1;
        name = format!("{stem}-{number}");
    }
    let user = User::local(id, name, passwords::DISABLED.into(), Rights::default());
    tx.save_user(&user).await?;
    let audit_event = AuditEvent::new(Action::UserCreate, &user.name)
        .noting(texts::from_directory(&person.issuer));
    tx.add_audit_entry(node.common_now(), &user.name, &user.name, &audit_event).await?;
    Ok(user)
}

/// Stores what the directory has said, and the rights that follow from it. The caller has locked
/// the users.
async fn confirm(
    node: &Node,
    tx: &mut Tx,
    user: User,
    Confirmation { person, refresh_token }: Confirmation,
) -> Result<User> {
    if person.groups.len() > MAX_GROUPS {
        return Err(Error::Forbidden(texts::too_many_directory_groups()));
    }
    let (now, rights) =
        (node.common_now(), mappings::rights_for(&tx.role_mappings().await?, &person.groups));
    let before = user.membership.as_ref().map(|old| old.rights.clone()).unwrap_or_default();
    if rights != before {
        let audit_event = AuditEvent::new(Action::UserUpdate, &user.name)
            .noting(texts::from_directory(&person.issuer));
        let audit_event = super::users::noting_rights(
            audit_event,
            &*node.directory.current(tx).await?,
            &before,
            &rights,
        );
        tx.add_audit_entry(now, &user.name, &user.name, &audit_event).await?;
    }
    let membership = Membership { person, rights };
    tx.save_membership(user.id, &membership).await?;
    tx.note_confirmation(user.id, refresh_token.as_ref(), now, now + CONFIRMED_FOR).await?;
    Ok(User { membership: Some(membership), confirmed_until: Some(now + CONFIRMED_FOR), ..user })
}

async fn whom_to_ask(node: &Node, tx: &mut Tx) -> Result<Text> {
    if let Some(contact) = &node.settings.sign_on.contact {
        return Ok(Text::plain(contact));
    }
    let users = tx.users().await?;
    let administrators =
        users.iter().filter(|user| user.all_rights().administrator && !user.disabled);
    let names = administrators.map(|user| user.name.as_str()).take(MAX_ADMINISTRATORS_NAMED);
    Ok(texts::one_of_administrators(Vec::from_iter(names).join(", ")))
}
