//! Checking a password with an LDAP server or Active Directory, always over TLS.

use std::time::Duration;

use anyhow::{Context, bail};
use belfry_common::tls::Authorities;
use ldap3::{LdapConnAsync, LdapConnSettings, Scope, SearchEntry, ldap_escape};
use url::Url;

use super::{Confirmation, Person, Provider};
use crate::base::{Invalid, Secret, input};
use crate::texts::{self, Text};

pub const USUAL_USER_FILTER: &str =
    "(|(uid={name})(sAMAccountName={name})(userPrincipalName={name}))";
/// An entry's id is unique among all directories, so it stays the same person if the URL changes.
const ISSUER: &str = "ldap";
const TIMEOUT: Duration = Duration::from_secs(10);
/// OpenLDAP's, Active Directory's and 389 Directory Server's.
const ID_ATTRIBUTES: [&str; 3] = ["entryUUID", "objectGUID", "nsUniqueId"];
const NAME_ATTRIBUTES: [&str; 2] = ["sAMAccountName", "uid"];
const OTHER_ATTRIBUTES: [&str; 5] =
    ["memberOf", "userAccountControl", "accountExpires", "nsAccountLock", "pwdAccountLockedTime"];
/// Result codes of a bind that say no to the person, and not that the server is in trouble.
const REFUSALS: [u32; 4] = [19, 48, 49, 53];

#[derive(Clone)]
pub struct LdapSettings {
    pub url: String,
    /// The account that searches. Without it, searches are anonymous.
    pub bind: Option<(String, Secret)>,
    pub base_dn: String,
    /// Has `{name}` for what the person typed.
    pub user_filter: String,
    /// Has `{dn}` or `{name}` for the person. Without it, their `memberOf` gives their groups.
    pub group_filter: Option<String>,
}

pub struct Ldap {
    settings: LdapSettings,
    connection: LdapConnSettings,
}

struct Entry(SearchEntry);

impl Ldap {
    /// Calls nobody, so an admin starts while its directory is down.
    pub fn new(settings: LdapSettings, authorities: &Authorities) -> Result<Self, Invalid> {
        let url = Url::parse(&settings.url)
            .ok()
            .filter(|url| url.has_host() && ["ldap", "ldaps"].contains(&url.scheme()));
        let url = url.ok_or_else(|| {
            Invalid::untranslated("--ldap-url", "must be ldaps://HOST, or ldap://HOST for StartTLS")
        })?;
        check_filter("--ldap-user-filter", &settings.user_filter, &["{name}"])?;
        if let Some(filter) = &settings.group_filter {
            check_filter("--ldap-group-filter", filter, &["{dn}", "{name}"])?;
        }
        let mut tls = belfry_common::client::trusting(authorities)
            .map_err(|error| Invalid::untranslated("--tls-ca", error))?;
        tls.alpn_protocols.clear();
        let connection =
            LdapConnSettings::new().set_config(tls.into()).set_starttls(url.scheme() == "ldap");
        Ok(Self { settings: LdapSettings { url: url.into(), ..settings }, connection })
    }

    /// `None` for a wrong name or password.
    pub(crate) async fn sign_in(
        &self,
        name: &str,
        password: &str,
    ) -> Result<Option<Confirmation>, Text> {
        // A server may take an empty password for an anonymous bind, and answer with success.
        if input::trim(password).is_empty() || name.is_empty() {
            return Ok(None);
        }
        self.ask(name, Some(password)).await
    }

    /// `None` if the person is gone or disabled, or their name is now somebody else's.
    pub(super) async fn look_up(&self, known: &Person) -> Result<Option<Confirmation>, Text> {
        Ok(self.ask(&known.name, None).await?.filter(|found| found.person.subject == known.subject))
    }

    /// The cause of a failure goes to the log, as whoever is signing in is not known yet.
    async fn ask(&self, name: &str, password: Option<&str>) -> Result<Option<Confirmation>, Text> {
        let answer = tokio::time::timeout(TIMEOUT, self.find(name, password)).await;
        match answer.context("it did not answer in time").flatten() {
            Ok(found) => Ok(found.map(|person| Confirmation { person, refresh_token: None })),
            Err(error) => {
                tracing::warn!("cannot use the LDAP server: {error:#}");
                Err(texts::ldap_unreachable())
            }
        }
    }

    async fn find(&self, name: &str, password: Option<&str>) -> anyhow::Result<Option<Person>> {
        let LdapSettings { url, bind, base_dn, user_filter, group_filter } = &self.settings;
        let (connection, mut ldap) =
            LdapConnAsync::with_settings(self.connection.clone(), url).await?;
        let _driver = tokio_util::task::AbortOnDropHandle::new(tokio::spawn(connection.drive()));
        if let Some((dn, password)) = bind {
            ldap.simple_bind(dn, &password.0)
                .await?
                .success()
                .context("it refuses --ldap-bind-dn and its password")?;
        }
        let mut search = async |filter: String, attributes: Vec<&'static str>| {
            let found = ldap.search(base_dn, Scope::Subtree, &filter, attributes).await?.success();
            let entries = found.context("it refuses a search under --ldap-base-dn")?.0.into_iter();
            anyhow::Ok(Vec::from_iter(entries.map(|entry| Entry(SearchEntry::construct(entry)))))
        };
        let wanted = [&ID_ATTRIBUTES[..], &NAME_ATTRIBUTES, &OTHER_ATTRIBUTES].concat();
        let found = search(filled(user_filter, name, ""), wanted).await?;
        let entry = match found.as_slice() {
            [entry] if !entry.is_disabled() => entry,
            [] | [_] => return Ok(None),
            _ => bail!("--ldap-user-filter finds {} entries for one name", found.len()),
        };
        let (dn, own_name) =
            (&entry.0.dn, NAME_ATTRIBUTES.into_iter().find_map(|name| entry.first(name)));
        let groups = match group_filter {
            Some(filter) => {
                let groups =
                    search(filled(filter, own_name.unwrap_or(name), dn), vec!["1.1"]).await?;
                groups.into_iter().map(|group| group.0.dn).collect()
            }
            None => entry.all("memberOf").to_vec(),
        };
        if let Some(password) = password {
            let answer = ldap.simple_bind(dn, password).await?;
            if REFUSALS.contains(&answer.rc) {
                return Ok(None);
            }
            answer.success()?;
        }
        let _may_have_closed = ldap.unbind().await;
        Ok(Some(Person {
            provider: Provider::Ldap,
            issuer: ISSUER.into(),
            subject: entry
                .id()
                .with_context(|| format!("it gives no entryUUID or objectGUID for {dn}"))?,
            // The name that found them, which finds them again when they are looked up.
            name: own_name
                .filter(|own| own.to_lowercase() == name.to_lowercase())
                .unwrap_or(name)
                .to_owned(),
            groups,
        }))
    }
}

impl Entry {
    fn all(&self, attribute: &str) -> &[String] {
        let found = self.0.attrs.iter().find(|(name, _)| name.eq_ignore_ascii_case(attribute));
        found.map_or(&[], |(_, values)| values)
    }

    fn first(&self, attribute: &str) -> Option<&str> {
        self.all(attribute).first().map(String::as_str)
    }

    /// Active Directory's is binary, and is given as text when it happens to be valid UTF-8.
    fn id(&self) -> Option<String> {
        ID_ATTRIBUTES.into_iter().find_map(|attribute| {
            let binary =
                self.0.bin_attrs.iter().find(|(name, _)| name.eq_ignore_ascii_case(attribute));
            let bytes = binary.and_then(|(_, values)| values.first()).map(Vec::as_slice);
            bytes.or(self.first(attribute).map(str::as_bytes)).map(hex::encode)
        })
    }

    /// A bind would say so too, but a later look-up has no password.
    fn is_disabled(&self) -> bool {
        const ACCOUNT_DISABLED: i64 = 2;
        // Active Directory counts in tenths of a microsecond since 1601, and has 0 for never.
        const SECONDS_BEFORE_1970: i64 = 11_644_473_600;
        let number = |attribute| self.first(attribute).and_then(|text| text.parse::<i64>().ok());
        let has_expired = |ticks: i64| {
            ticks > 0
                && ticks / 10_000_000 - SECONDS_BEFORE_1970 < jiff::Timestamp::now().as_second()
        };
        number("userAccountControl").is_some_and(|flags| flags & ACCOUNT_DISABLED != 0)
            || number("accountExpires").is_some_and(has_expired)
            || self.first("nsAccountLock").is_some_and(|text| text.eq_ignore_ascii_case("true"))
            || self.first("pwdAccountLockedTime") == Some("000001010000Z")
    }
}

/// What is put in is escaped, and is not searched for placeholders itself.
fn filled(filter: &str, name: &str, dn: &str) -> String {
    let parts = filter.split("{name}").map(|part| part.replace("{dn}", &ldap_escape(dn)));
    Vec::from_iter(parts).join(&ldap_escape(name))
}

fn check_filter(flag: &str, filter: &str, placeholders: &[&str]) -> Result<(), Invalid> {
    if !placeholders.iter().any(|placeholder| filter.contains(placeholder)) {
        return Err(Invalid::untranslated(
            flag,
            format!("must contain {}", placeholders.join(" or ")),
        ));
    }
    let parsed = ldap3::parse_filter(filled(filter, "name", "dn"));
    parsed
        .map(drop)
        .map_err(|()| Invalid::untranslated(flag, "is not an LDAP filter such as (uid={name})"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(attributes: &[(&str, &str)]) -> Entry {
        let attrs =
            attributes.iter().map(|&(name, value)| (name.into(), vec![value.into()])).collect();
        let bin_attrs = [("objectGUID".into(), vec![vec![0xff, 1]])].into();
        Entry(SearchEntry { dn: String::new(), attrs, bin_attrs })
    }

    #[test]
    fn an_entry_of_active_directory_has_its_id_and_may_be_disabled() {
        assert_eq!(entry(&[]).id().unwrap(), "ff01");
        for (attribute, is_disabled) in [
            (("userAccountControl", "512"), false),
            (("useraccountcontrol", "514"), true),
            (("accountExpires", "0"), false),
            (("accountExpires", "9223372036854775807"), false),
            (("accountExpires", "132000000000000000"), true),
        ] {
            assert_eq!(entry(&[attribute]).is_disabled(), is_disabled, "{attribute:?}");
        }
    }
}
