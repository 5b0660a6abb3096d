//! The audit log, for administrators.

use belfry_web::views::access::{AuditLog, AuditRow};

use crate::audit::event::{Action, Entry};
use crate::audit::{self, AuditFilter};
use crate::console::PAGE_SIZE;
use crate::console::forms::{self, Typed};
use crate::console::present::{self, Label};
use crate::console::problem::Reply;
use crate::console::visit::{User, show};
use crate::executors::groups;
use crate::history::clearing::ALL_GROUPS;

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

fn row(user: &User, Entry { id, at, actor, audit_event }: Entry) -> AuditRow {
    let t = user.f.t;
    let job = audit_event.job_id.filter(|_| audit_event.action != Action::JobDelete);
    let run = audit_event.run_id.map(|run| (t.run_number(run), format!("/runs/{run}")));
    let revision = job.zip(audit_event.revision).map(|(job, revision)| {
        (t.audited_revision(revision), format!("/jobs/{job}/revisions/{revision}"))
    });
    AuditRow {
        id,
        at: user.time(at),
        actor: t.actor(&actor),
        action: audit_event.action.label(t),
        is_alarming: audit_event.action == Action::SignInRefused,
        subject: match (audit_event.action, audit_event.subject.as_str()) {
            (Action::HistoryClear, ALL_GROUPS) => t.all_groups().to_owned(),
            (Action::SignInRefused | Action::SignOut, name) => t.actor(name),
            _ => audit_event.subject,
        },
        subject_path: job.map(|job| format!("/jobs/{job}")),
        detail: user.say(audit_event.detail),
        outcome: run.or(revision),
    }
}
