//! Signing in through a real slapd.

use std::collections::HashSet;

use anyhow::Result;
use belfry_admin::access::sign_on::ldap::{Ldap, LdapSettings, USUAL_USER_FILTER};
use belfry_admin::base::Secret;
use belfry_common::tls::Authorities;
use belfry_trials::database::Engine::Sqlite;
use belfry_trials::directory::{BASE_DN, GROUP_DN, MANAGER, Slapd};
use ldap3::{LdapConnAsync, LdapConnSettings, Mod};
use serde_json::json;

use crate::rig::{Rig, each, items};
use crate::visitor::{Page, Visitor};

const PEOPLE: [(&str, &str); 3] =
    [("ann", "ann's 密码"), ("admin", "the other admin's"), ("bob", "bob's")];

fn settings(url: &str) -> LdapSettings {
    LdapSettings {
        url: url.into(),
        bind: Some((MANAGER.0.into(), Secret(MANAGER.1.into()))),
        base_dn: BASE_DN.into(),
        user_filter: USUAL_USER_FILTER.into(),
        group_filter: None,
    }
}

fn authorities(slapd: &Slapd) -> Result<Authorities> {
    Authorities::read(Some(&slapd.certificate)).map_err(anyhow::Error::msg)
}

async fn rig_with(settings: LdapSettings, authorities: &Authorities) -> Result<Rig> {
    let ldap = Ldap::new(settings, authorities)?;
    let rig = Rig::with_settings(Sqlite, |all| all.sign_on.ldap = Some(ldap)).await?;
    rig.map("CN=Ops, DC=example, DC=com", "operator").await?;
    Ok(rig)
}

async fn start() -> Result<(Slapd, Rig)> {
    let slapd = Slapd::start(&PEOPLE).await?;
    let rig = rig_with(settings(&slapd.urls[1]), &authorities(&slapd)?).await?;
    Ok((slapd, rig))
}

async fn try_password(rig: &Rig, name: &str, password: &str) -> Result<Page> {
    Visitor::new(rig).await?.post("/sign-in", &[("name", name), ("password", password)]).await
}

async fn connect(slapd: &Slapd) -> Result<ldap3::Ldap> {
    let tls = LdapConnSettings::new()
        .set_config(belfry_common::client::trusting(&authorities(slapd)?)?.into());
    let (connection, ldap) = LdapConnAsync::with_settings(tls, &slapd.urls[1]).await?;
    tokio::spawn(connection.drive());
    Ok(ldap)
}

#[tokio::test]
#[ignore = "needs OpenLDAP at BELFRY_TEST_SLAPD"]
async fn a_person_signs_in_over_tls_or_starttls_and_gets_their_groups_roles() -> Result<()> {
    let slapd = Slapd::start(&PEOPLE).await?;
    for (url, group_filter) in
        [(&slapd.urls[0], None), (&slapd.urls[1], Some("(member={dn})".into()))]
    {
        let rig =
            rig_with(LdapSettings { group_filter, ..settings(url) }, &authorities(&slapd)?).await?;
        let mut visitor = Visitor::new(&rig).await?;
        visitor.sign_in_as(" ANN ", PEOPLE[0].1, "/runs").await?.leads_to("/runs");
        assert_eq!(rig.role_of(&visitor.api_token("").await?).await?, "operator");
        try_password(&rig, "ann", PEOPLE[2].1).await?.shows(401, &[]);

        let distrustful = rig_with(settings(url), &Authorities::default()).await?;
        try_password(&distrustful, "ann", PEOPLE[0].1)
            .await?
            .shows(503, &["directory cannot be asked"]);
    }
    Ok(())
}

#[tokio::test]
#[ignore = "needs OpenLDAP at BELFRY_TEST_SLAPD"]
async fn an_empty_password_is_refused_though_the_server_takes_it() -> Result<()> {
    let (slapd, rig) = start().await?;
    connect(&slapd).await?.simple_bind(&format!("uid=ann,{BASE_DN}"), "").await?.success()?;
    for password in ["", " "] {
        assert_eq!(try_password(&rig, "ann", password).await?.status, 401);
    }
    Ok(())
}

#[tokio::test]
#[ignore = "needs OpenLDAP at BELFRY_TEST_SLAPD"]
async fn filter_characters_in_a_name_are_only_text() -> Result<()> {
    let (_slapd, rig) = start().await?;
    for name in ["an*", "*", "ann)(uid=ann", "\\61nn", "ann)", "{dn}ann"] {
        assert_eq!(try_password(&rig, name, PEOPLE[0].1).await?.status, 401, "{name}");
    }
    Ok(())
}

#[tokio::test]
#[ignore = "needs OpenLDAP at BELFRY_TEST_SLAPD"]
async fn the_local_administrator_is_another_person_and_needs_no_directory() -> Result<()> {
    let (mut slapd, rig) = start().await?;
    let mut namesake = Visitor::new(&rig).await?;
    namesake.sign_in_as("admin", PEOPLE[1].1, "").await?;
    assert_eq!(namesake.get("/users").await?.status, 403);
    assert_eq!(each(&items(&rig.get("/users").await?), "name"), json!(["admin", "admin-2"]));

    slapd.process.kill().await?;
    try_password(&rig, "ann", PEOPLE[0].1).await?.shows(503, &["directory cannot be asked"]);
    Visitor::new(&rig).await?.sign_in("/users").await?.leads_to("/users");
    rig.ask_directory_again().await?;
    assert!(namesake.is_signed_in().await?);
    Ok(())
}

#[tokio::test]
#[ignore = "needs OpenLDAP at BELFRY_TEST_SLAPD"]
async fn leaving_the_directory_or_its_group_ends_sessions_and_tokens() -> Result<()> {
    let (slapd, rig) = start().await?;
    let mut signed_in = Vec::new();
    for (name, password) in PEOPLE {
        let mut visitor = Visitor::new(&rig).await?;
        visitor.sign_in_as(name, password, "").await?;
        signed_in.push((visitor.api_token("").await?, visitor));
    }
    let (mut ldap, [ann, bob]) =
        (connect(&slapd).await?, ["ann", "bob"].map(|name| format!("uid={name},{BASE_DN}")));
    ldap.simple_bind(MANAGER.0, MANAGER.1).await?.success()?;
    ldap.modify(GROUP_DN, vec![Mod::Delete("member", HashSet::from([bob.as_str()]))])
        .await?
        .success()?;
    // Somebody new gets her name.
    ldap.delete(&ann).await?.success()?;
    ldap.add(&ann, vec![("objectClass", HashSet::from(["account"]))]).await?.success()?;

    rig.ask_directory_again().await?;
    for ((token, mut visitor), expected) in
        signed_in.into_iter().zip(["not_confirmed", "operator", "has_no_role_left"])
    {
        assert_eq!(
            (rig.role_of(&token).await?, visitor.is_signed_in().await?),
            (json!(expected), expected == "operator")
        );
    }
    Ok(())
}
