//! What the tests of history share.

use anyhow::Result;
use belfry_admin::access::rights::{Grant, Rights, Role};
use belfry_admin::access::{Actor, accounts, users};
use belfry_admin::base::time::SECOND;
use belfry_admin::executors::groups;
use belfry_admin::history::clearing::duty;
use belfry_admin::history::prune::Pruner;

use crate::rig::Rig;

const USER_PASSWORD: &str = "a long enough password";

pub fn administrator() -> Actor {
    Actor::local("tester")
}

impl Rig {
    /// Runs the job to its end: a success if `error` is empty.
    pub async fn complete(&self, job: i64, error: &str) -> Result<i64> {
        let run = self.trigger(job).await?;
        self.finish(run, if error.is_empty() { 200 } else { 500 }, error).await?;
        Ok(run)
    }

    /// A new user with a role in one group.
    pub async fn member(&self, name: &str, app: &str, role: Role) -> Result<Actor> {
        let (node, admin) = (self.node(), administrator());
        let group_id = groups::get(node, &admin, app).await?.group.id;
        let grants = vec![Grant { group_id, role, scripts: false }];
        let rights = Rights { administrator: false, grants };
        users::create(node, &admin, name, Some(USER_PASSWORD), rights).await?;
        let secret = accounts::sign_in(node, name, USER_PASSWORD, [127, 0, 0, 1].into()).await?;
        Ok(accounts::session_actor(node, &secret).await?)
    }

    pub async fn prune_all(&self) -> Result<()> {
        let mut pruner = Pruner::default();
        while pruner.pass(self.node()).await? < SECOND {}
        Ok(())
    }

    pub async fn clear_all_ordered(&self) -> Result<()> {
        while duty::pass(self.node()).await? < SECOND {}
        Ok(())
    }
}
