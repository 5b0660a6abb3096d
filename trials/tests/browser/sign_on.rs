//! Signing in through a real OIDC provider.

use std::net::TcpListener;

use anyhow::{Context, Result};
use belfry_trials::process::Program;

use crate::{Console, ENTER};

impl Console {
    /// At the provider's own pages, which take any password.
    async fn sign_on(&self, name: &str, path: &str) -> Result<()> {
        let browser = &self.browser;
        browser.forget_cookies().await?;
        browser.open(&format!("{}{path}", self.server.url())).await?;
        browser.click("#single-sign-on").await?;
        browser.type_into("[name=login]", name).await?;
        browser.type_into("[name=password]", &format!("any{ENTER}")).await?;
        browser.wait_for_text("h1", "Authorize").await?;
        browser.click("[type=submit]").await
    }
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver on PATH, and trials/peers built at BELFRY_TEST_PEERS"]
async fn a_person_signs_in_at_a_real_provider_and_gets_the_mapped_role() -> Result<()> {
    let peers = std::env::var("BELFRY_TEST_PEERS").context("set BELFRY_TEST_PEERS")?;
    let issuer = format!("http://{}", TcpListener::bind("127.0.0.1:0")?.local_addr()?);
    let client =
        ["--oidc-client-id", "belfry", "--oidc-client-secret", "a secret+/= of the client"];
    // The provider is not up yet, and the local administrator does not need it.
    let console = Console::start(
        &[&["--oidc-issuer", &issuer, "--access-contact", "the help desk"], &client[..]].concat(),
    )
    .await?;
    let (browser, url) = (&console.browser, console.server.url());
    browser.open(&format!("{url}/role-mappings/new")).await?;
    browser.type_into("#directory_group", "ops").await?;
    browser.click("[name='role.1'] [value=operator]").await?;
    browser.click("#submit").await?;
    browser.wait_for_text("tbody", "ops").await?;

    let args =
        [&format!("{peers}/oidc/provider.js"), &issuer, &format!("{url}/sign-in/oidc/callback")];
    let mut provider = Program::new("node")?.args(args).spawn()?;
    provider.printed_after("listening on ").await?;
    console.sign_on("bob", "/account").await?;
    browser.wait_for_text("[role=alert]", "no role in Belfry. Ask the help desk").await?;
    console.sign_on("ann", "/account").await?;
    browser.wait_for("location.pathname == '/account'").await?;
    browser.wait_for_text("h1", "ann").await?;
    browser.wait_for_text(".tag", "Operator").await?;
    console.close().await
}
