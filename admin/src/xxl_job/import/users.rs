//! The source's users, matched by name. An ordinary one may do anything in its groups.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::model::{OldPassword, Source, SourceUser, UserMemo};
use super::{Report, groups};
use crate::access::rights::{Grant, Rights, Role};
use crate::access::users::{MAX_USERS, clean_name};
use crate::access::{User, passwords};
use crate::base::input::name_key;
use crate::base::{Invalid, UserId};
use crate::db::{Conn, Counter, Tx};
use crate::error::Result;

struct Save {
    user: User,
    is_new: bool,
    /// Set if the password is to be replaced; the inner `None` disables it.
    password: Option<Option<OldPassword>>,
    new_hash: String,
}

pub struct UsersPlan {
    saves: Vec<Save>,
    memos: BTreeMap<UserId, UserMemo>,
    last_id: UserId,
}

impl UsersPlan {
    pub async fn new(
        conn: &mut Conn,
        source: &Source,
        groups: &groups::GroupsPlan,
        report: &mut Report,
    ) -> Result<Self> {
        let stored: BTreeMap<_, _> =
            conn.users().await?.into_iter().map(|user| (name_key(&user.name), user)).collect();
        let last_id = conn.counter(Counter::UserId).await?;
        let mut plan = Self { saves: Vec::new(), memos: conn.memos().await?, last_id };
        let imported: HashSet<_> = plan.memos.values().map(|memo| memo.name.clone()).collect();
        let mut seen = HashSet::new();
        for theirs in &source.users {
            let name = clean_name(&theirs.name).unwrap_or_else(|_| stand_in(&theirs.name));
            let (key, subject) = (name_key(&name), format!("user {name}"));
            let own = stored.get(&key);
            if !seen.insert(key.clone()) || own.is_some_and(|own| !plan.memos.contains_key(&own.id))
            {
                report.note(
                    &subject,
                    "Belfry has a user of that name, who keeps the password and rights",
                );
                report.users.left_alone += 1;
            } else if own.is_none() && imported.contains(&key) {
                // Someone has deleted it here.
                report.users.left_alone += 1;
            } else {
                if name != theirs.name {
                    report.note(
                        &subject,
                        format!(
                            "its name is {:?} in XXL-JOB, which Belfry does not allow",
                            theirs.name
                        ),
                    );
                }
                if own.is_none_or(|own| passwords::is_imported(&own.password_hash)) {
                    theirs.notes.iter().for_each(|note| report.note(&subject, note));
                }
                if own.is_some_and(|own| own.rights.administrator) && !theirs.is_administrator {
                    report.note(&subject, "is an administrator here, but not in XXL-JOB");
                }
                let has_changed = plan.add(theirs, name, own, groups);
                report.users.count(own.is_none(), has_changed);
            }
        }
        let is_imported = |user: &User| plan.memos.contains_key(&user.id);
        for (_, user) in
            stored.iter().filter(|(key, user)| is_imported(user) && !seen.contains(*key))
        {
            report.note(
                &format!("user {}", user.name),
                "XXL-JOB no longer has it; delete it here if it must go",
            );
        }
        if stored.len() + report.users.new > MAX_USERS {
            return Err(Invalid::untranslated(
                "users",
                format!("there would be more than {MAX_USERS}"),
            )
            .into());
        }
        Ok(plan)
    }

    fn add(
        &mut self,
        theirs: &SourceUser,
        name: String,
        own: Option<&User>,
        groups: &groups::GroupsPlan,
    ) -> bool {
        let mut user = own.cloned().unwrap_or_else(|| {
            self.last_id += 1;
            User::local(self.last_id, name, String::new(), Rights::default())
        });
        let memo = self.memos.entry(user.id).or_default();
        memo.name = name_key(&user.name);
        // Who is an administrator here may be the last one, so only a person takes that away.
        if memo.prints.update("administrator", &theirs.is_administrator) && theirs.is_administrator
        {
            user.rights = Rights::ADMINISTRATOR;
        }
        let granted: BTreeSet<_> =
            theirs.group_ids.iter().filter_map(|id| groups.own_ids.get(id)).copied().collect();
        if memo.prints.update("groups", &granted) && !user.rights.administrator {
            let is_theirs_to_say =
                |id| groups.memos.contains_key(&id) && (own.is_none() || !groups.has_moved(id));
            user.rights.grants.retain(|grant| !is_theirs_to_say(grant.group_id));
            let grant = |group_id| Grant { group_id, role: Role::Editor, scripts: true };
            user.rights
                .grants
                .extend(granted.into_iter().filter(|&id| is_theirs_to_say(id)).map(grant));
        }
        // No fingerprint is kept of a password, as that would be a fast hash of it.
        let takes_password = own.is_none_or(|own| passwords::is_imported(&own.password_hash));
        let has_changed = own.is_none_or(|own| own.rights != user.rights);
        if has_changed || takes_password {
            let password = takes_password.then(|| theirs.password.clone());
            self.saves.push(Save {
                user,
                is_new: own.is_none(),
                password,
                new_hash: String::new(),
            });
        }
        has_changed
    }

    /// Slow by design, and so done before the transaction.
    pub async fn hash_passwords(&mut self) -> Result<()> {
        for save in &mut self.saves {
            if let Some(password) = &save.password {
                save.new_hash = passwords::hash_imported(password.as_ref()).await?;
            }
        }
        Ok(())
    }

    pub async fn apply(&self, tx: &mut Tx) -> Result<()> {
        for Save { user, is_new, password, new_hash } in &self.saves {
            tx.save_user(&User { password_hash: new_hash.clone(), ..user.clone() }).await?;
            if password.is_some() && !is_new {
                tx.replace_old_password(user.id, &user.password_hash, new_hash).await?;
            }
        }
        tx.raise(Counter::UserId, self.last_id).await?;
        Ok(tx.save_memos(&self.memos).await?)
    }
}

fn stand_in(name: &str) -> String {
    let kept =
        name.chars().take(100).map(|c| if clean_name(&c.to_string()).is_ok() { c } else { '_' });
    Some(kept.collect::<String>()).filter(|name| !name.is_empty()).unwrap_or_else(|| "_".into())
}
