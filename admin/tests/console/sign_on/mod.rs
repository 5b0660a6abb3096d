//! Signing in through a directory.

mod ldap;
mod oidc;
mod provider;

use anyhow::Result;
use belfry_admin::access::sign_on::duty::{self, CHECK_EVERY};
use serde_json::{Value, json};

use crate::rig::{GROUP, Rig};
use crate::visitor::Visitor;

impl Rig {
    async fn map(&self, directory_group: &str, role: &str) -> Result<Value> {
        let grants = json!([{"group": GROUP, "role": role}]);
        self.post("/role-mappings", json!({"directory_group": directory_group, "grants": grants}))
            .await
    }

    /// The role in the group that the token has now, or why it is refused.
    async fn role_of(&self, token: &str) -> Result<Value> {
        let request = self.http.get(format!("{}/api/v1/account", self.url)).bearer_auth(token);
        let mut account: Value = request.send().await?.json().await?;
        Ok(account
            .pointer_mut("/grants/0/role")
            .map(Value::take)
            .unwrap_or_else(|| account["code"].take()))
    }

    async fn ask_directory_again(&self) -> Result<()> {
        self.clock.advance(CHECK_EVERY);
        while duty::pass(self.node()).await? == 0 {}
        Ok(())
    }
}

impl Visitor {
    async fn is_signed_in(&mut self) -> Result<bool> {
        Ok(self.get("/jobs").await?.status == 200)
    }
}
