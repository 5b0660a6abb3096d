//! The flags for signing in through a directory.

use belfry_common::tls::Authorities;

use super::options::given;
use crate::access::sign_on::SignOn;
use crate::access::sign_on::ldap::{Ldap, LdapSettings, USUAL_USER_FILTER};
use crate::access::sign_on::oidc::{Oidc, OidcSettings};
use crate::base::{Invalid, Secret, input};

#[derive(clap::Args)]
#[command(next_help_heading = "Single sign-on")]
pub struct Flags {
    /// An OpenID Connect provider, such as https://sso.example.com/realms/main. Its redirect URI is PUBLIC_URL/sign-in/oidc/callback
    #[arg(long, value_name = "URL")]
    oidc_issuer: Option<String>,
    /// Belfry's client id there
    #[arg(long, value_name = "ID")]
    oidc_client_id: Option<String>,
    /// That client's secret, unless it is a public client
    #[arg(long, value_name = "SECRET", hide_env_values = true)]
    oidc_client_secret: Option<String>,
    /// The claim with a person's groups, or a path such as realm_access.roles
    #[arg(long, value_name = "CLAIM", default_value = "groups")]
    oidc_groups_claim: String,
    /// The scopes to ask for [default: openid profile email, and groups and offline_access if the provider lists them]
    #[arg(long, value_name = "LIST")]
    oidc_scopes: Option<String>,
    /// An LDAP server or Active Directory: ldaps://HOST, or ldap://HOST for StartTLS
    #[arg(long, value_name = "URL")]
    ldap_url: Option<String>,
    /// Where its people and groups are, such as dc=example,dc=com
    #[arg(long, value_name = "DN")]
    ldap_base_dn: Option<String>,
    /// An account that may search there [default: search anonymously]
    #[arg(long, value_name = "DN")]
    ldap_bind_dn: Option<String>,
    /// That account's password
    #[arg(long, value_name = "PASSWORD", hide_env_values = true)]
    ldap_bind_password: Option<String>,
    /// Finds the person who typed a name
    #[arg(long, value_name = "FILTER", default_value = USUAL_USER_FILTER)]
    ldap_user_filter: String,
    /// Finds a person's groups, such as (member={dn}) [default: the person's memberOf]
    #[arg(long, value_name = "FILTER")]
    ldap_group_filter: Option<String>,
    /// Whom people without a role are told to ask [default: the administrators, by name]
    #[arg(long, value_name = "TEXT")]
    access_contact: Option<String>,
}

impl Flags {
    pub fn settings(&self, authorities: &Authorities) -> Result<SignOn, Invalid> {
        Ok(SignOn {
            oidc: self.oidc()?.map(|settings| Oidc::new(settings, authorities)).transpose()?,
            ldap: self.ldap()?.map(|settings| Ldap::new(settings, authorities)).transpose()?,
            contact: owned(&self.access_contact),
        })
    }

    fn oidc(&self) -> Result<Option<OidcSettings>, Invalid> {
        let pair =
            both(("--oidc-issuer", &self.oidc_issuer), ("--oidc-client-id", &self.oidc_client_id))?;
        Ok(pair.map(|(issuer, client_id)| OidcSettings {
            issuer,
            client_id,
            client_secret: owned(&self.oidc_client_secret).map(Secret),
            groups_claim: input::trim(&self.oidc_groups_claim).to_owned(),
            scopes: owned(&self.oidc_scopes),
        }))
    }

    fn ldap(&self) -> Result<Option<LdapSettings>, Invalid> {
        let bind = both(
            ("--ldap-bind-dn", &self.ldap_bind_dn),
            ("--ldap-bind-password", &self.ldap_bind_password),
        )?;
        let pair = both(("--ldap-url", &self.ldap_url), ("--ldap-base-dn", &self.ldap_base_dn))?;
        Ok(pair.map(|(url, base_dn)| LdapSettings {
            url,
            base_dn,
            bind: bind.map(|(dn, password)| (dn, Secret(password))),
            user_filter: input::trim(&self.ldap_user_filter).to_owned(),
            group_filter: owned(&self.ldap_group_filter),
        }))
    }
}

fn owned(value: &Option<String>) -> Option<String> {
    given(value).map(str::to_owned)
}

type Flag<'a> = (&'a str, &'a Option<String>);

/// For two flags that make sense only together.
fn both(one: Flag, other: Flag) -> Result<Option<(String, String)>, Invalid> {
    let missing = |flag, with| Err(Invalid::untranslated(flag, format!("is required with {with}")));
    match (owned(one.1), owned(other.1)) {
        (Some(_), None) => missing(other.0, one.0),
        (None, Some(_)) => missing(one.0, other.0),
        (one, other) => Ok(one.zip(other)),
    }
}
