//! The audit log, for administrators.

use belfry_web::views::access::{AuditLog, AuditRow};

use crate::console::PAGE_SIZE;
use crate::console::forms::{self, Typed};
use crate::console::present::{self, Label};
use crate::console::problem::Reply;
use crate::console::visit::{User, show};
use crate::model::audit::{Action, Entry};
use crate::services::{audit, groups};
use crate::store::AuditFilter;

pub async fn list(user: User, Typed(form): Typed) -> Reply {
    let (node, actor, t) = (user.node(), &user.actor, user.f.t);
    let filter = AuditFilter {
        actor: None,
        part_of_actor: forms::text(&form, "user"),
        action: forms::word(&form, "action")?,
        job_id: forms::number(&form, "job", t)?,
        group_id: None,
    };
    let (app, before) = (forms::text(&form, "group"), forms::number(&form, "before", t)?);
    let page = audit::list(node, actor, filter, app.as_deref(), before, PAGE_SIZE).await?;
    show(AuditLog {
        f: &user.f,
        entries: page.items.into_iter().map(|entry| row(&user, entry)).collect(),
        actions: present::choices(Action::ALL, t),
        groups: present::group_choices(&groups::list(node, actor).await?),
        pager: forms::pager(
            "/audit",
            &form,
            &["user", "action", "group", "job"],
            "before",
            page.next,
        ),
        form,
    })
}

fn row(user: &User, Entry { id, at, actor, deed }: Entry) -> AuditRow {
    let t = user.f.t;
    let job = deed.job_id.filter(|_| deed.action != Action::JobDelete);
    let run = deed.run_id.map(|run| (t.run_number(run), format!("/runs/{run}")));
    let revision = job.zip(deed.revision).map(|(job, revision)| {
        (t.audited_revision(revision), format!("/jobs/{job}/revisions/{revision}"))
    });
    AuditRow {
        id,
        at: user.time(at),
        actor,
        action: deed.action.label(t),
        is_alarming: deed.action == Action::SignInRefused,
        subject: deed.subject,
        subject_path: job.map(|job| format!("/jobs/{job}")),
        detail: user.say(deed.detail),
        outcome: run.or(revision),
    }
}
