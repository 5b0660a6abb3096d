//! The list of incidents, an incident's page, and what their buttons do.

use axum::extract::Path;
use axum::http::{StatusCode, Uri};
use axum::response::Response;
use belfry_web::Form;
use belfry_web::chart::thousands;
use belfry_web::views::alarms::{IncidentList, IncidentPage, IncidentRow};
use belfry_web::views::jobs::JobLink;
use belfry_web::widgets::{Badge, Choice, Fact};
use url::form_urlencoded;

use super::delivery_rows;
use crate::alarms::channels;
use crate::alarms::incident::{Incident, Phase, Standing};
use crate::alarms::incidents::{self, Query};
use crate::alarms::senders::wording::{ending, headline};
use crate::base::moment::Moment;
use crate::base::time::{HOUR, timestamp};
use crate::base::{IncidentId, Invalid, Millis};
use crate::console::PAGE_SIZE;
use crate::console::forms::{self, Typed};
use crate::console::history::{groups_for, zone_name};
use crate::console::present::{self, Label};
use crate::console::problem::Reply;
use crate::console::visit::{User, show, show_as};
use crate::error;
use crate::texts;

const SILENCE_HOURS: [u16; 4] = [1, 8, 24, 7 * 24];
const JOBS_NAMED: usize = 100;

pub async fn list(user: User, Typed(mut form): Typed) -> Reply {
    let (node, actor, t) = (user.node(), &user.actor, user.f.t);
    let phase = forms::word(&form, "state")?.unwrap_or(Phase::Open);
    form.set("state", phase);
    let groups = groups_for(&user, &mut form).await?;
    let query = Query { phase: Some(phase), ..query(&user, &form)? };
    let page =
        incidents::list(node, actor, query.clone(), forms::number(&form, "before", t)?, PAGE_SIZE)
            .await?;
    let rows: Vec<_> = page.items.iter().map(|incident| row(&user, incident)).collect();
    let is_first_page = forms::text(&form, "before").is_none();
    let has_more = page.next.is_some() && rows.iter().any(|row| row.may_handle);
    let has_several =
        has_more || rows.iter().filter(|row| row.may_handle && !row.is_acknowledged).count() > 1;
    let to_acknowledge = match rows.first().filter(|_| is_first_page && has_several) {
        Some(newest) => Some((incidents::count(node, actor, query).await?, newest.id)),
        None => None,
    };
    show(IncidentList {
        f: &user.f,
        groups: present::group_choices(&groups),
        phases: present::choices(Phase::ALL, t),
        incidents: rows,
        to_acknowledge,
        pager: forms::pager("/incidents", &form, &["group", "state", "job"], "before", page.next),
        has_no_channel: actor.is_administrator() && channels::list(node, actor).await?.is_empty(),
        has_breaks: has_breaks(&user).await?,
        form,
    })
}

fn query(user: &User, form: &Form) -> Result<Query, Invalid> {
    let job_id = forms::number(form, "job", user.f.t)?;
    Ok(Query { group: forms::text(form, "group"), job_id, phase: None })
}

/// Its address has the list's filters, and the newest incident that the list showed.
pub async fn acknowledge_all(user: User, uri: Uri) -> Reply {
    let form = Form::new(
        form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned().collect(),
    );
    let newest = forms::number(&form, "newest", user.f.t)?.unwrap_or(IncidentId::MAX);
    incidents::acknowledge_all(user.node(), &user.actor, query(&user, &form)?, newest).await?;
    Ok(user.return_to(&user.f.here, "/incidents"))
}

/// Whether to tell this visitor that alarms do not get through.
pub async fn has_breaks(user: &User) -> error::Result<bool> {
    Ok(user.actor.is_administrator()
        && !channels::breaks(user.node(), &user.actor).await?.is_empty())
}

pub async fn page(user: User, Path(id): Path<IncidentId>, Typed(form): Typed) -> Reply {
    show_page(&user, id, StatusCode::OK, form).await
}

async fn show_page(user: &User, id: IncidentId, status: StatusCode, form: Form) -> Reply {
    let (node, actor, t) = (user.node(), &user.actor, user.f.t);
    let incident = incidents::get(node, actor, id).await?;
    let summary = incident.summary(node.common_now());
    let told =
        incidents::deliveries(node, actor, id, forms::number(&form, "before", t)?, PAGE_SIZE)
            .await?;
    let link = |(id, path)| JobLink { id, path };
    let named = incidents::unrecovered(node, actor, &incident, JOBS_NAMED).await?;
    let silence =
        |hours| Choice::new(hours, t.incident_silence_for(t.duration(Millis::from(hours) * HOUR)));
    let page = IncidentPage {
        f: &user.f,
        incident: row(user, &incident),
        is_open: incident.is_open(),
        is_silenced: summary.silenced_until.is_some(),
        group: summary.group,
        job: summary.job_id.zip(summary.job).map(link),
        run_id: summary.run_id,
        facts: facts(user, &incident),
        unrecovered: (
            named.into_iter().map(link).collect(),
            summary.unrecovered_jobs.saturating_sub(JOBS_NAMED),
        ),
        pager: forms::pager(&format!("/incidents/{id}"), &form, &[], "before", told.next),
        deliveries: delivery_rows(user, told.items),
        form,
        zone: zone_name(user).to_owned(),
        silences: SILENCE_HOURS.map(silence).into(),
    };
    show_as(status, page)
}

pub async fn acknowledge(user: User, Path(id): Path<IncidentId>) -> Reply {
    incidents::acknowledge(user.node(), &user.actor, id).await?;
    Ok(user.return_to(&user.f.here, "/incidents"))
}

pub async fn silence(user: User, Path(id): Path<IncidentId>, Typed(mut form): Typed) -> Reply {
    let silenced = async {
        let until = match forms::number::<u16>(&form, "hours", user.f.t)? {
            Some(hours) => user.node().common_now() + Millis::from(hours) * HOUR,
            None => forms::moment(&form, "until", &user.zone)?
                .ok_or_else(|| Invalid::new("until", texts::required()))?,
        };
        incidents::silence(user.node(), &user.actor, id, Moment::from(timestamp(until))).await
    };
    match silenced.await {
        Ok(_) => Ok(to_incident(&user, id)),
        Err(error) => {
            let status = forms::refuse(&mut form, user.f.t, error)?;
            show_page(&user, id, status, form).await
        }
    }
}

pub async fn end_silence(user: User, Path(id): Path<IncidentId>) -> Reply {
    incidents::end_silence(user.node(), &user.actor, id).await?;
    Ok(to_incident(&user, id))
}

pub async fn close(user: User, Path(id): Path<IncidentId>) -> Reply {
    incidents::close(user.node(), &user.actor, id).await?;
    Ok(to_incident(&user, id))
}

fn to_incident(user: &User, id: IncidentId) -> Response {
    user.redirect(&format!("/incidents/{id}"))
}

pub fn row(user: &User, incident: &Incident) -> IncidentRow {
    let (t, summary) = (user.f.t, incident.summary(user.node().common_now()));
    let tone = match summary.state {
        Standing::Open => "bad",
        Standing::Acknowledged | Standing::Silenced => "warn",
        Standing::Recovering => "note",
        Standing::Closed => "",
    };
    IncidentRow {
        id: incident.id,
        headline: headline(&summary, t),
        state: Badge { word: tone, label: summary.state.label(t) },
        reason: user.say(&incident.trouble.reason),
        owner: summary.owner,
        failures: thousands(summary.failures),
        opened: user.time(incident.opened_at),
        may_handle: incident.is_open() && user.may(incident.group_id).operate,
        is_acknowledged: incident.acknowledged.is_some(),
    }
}

fn facts(user: &User, incident: &Incident) -> Vec<Fact> {
    let (t, trouble, now) = (user.f.t, &incident.trouble, user.node().common_now());
    let time = |at| {
        let time = user.time(at);
        format!("{} {} ({})", time.text, time.zone, time.relative)
    };
    let count = |count: i64| (count > 0).then(|| thousands(count));
    let silenced =
        incident.silenced.as_ref().filter(|_| incident.is_open() && incident.is_silenced(now));
    present::facts([
        (t.owner(), Some(incident.owner.clone())),
        (t.incident_opened(), Some(time(incident.opened_at))),
        (t.incident_latest(), (trouble.at > incident.opened_at).then(|| time(trouble.at))),
        (t.incident_failures(), count(incident.failures)),
        (t.incident_affected(), count(incident.absorbed.len() as i64)),
        (t.executor(), trouble.executor.clone()),
        (t.attempts(), count(trouble.attempts.into())),
        (
            t.incident_flapping(),
            (incident.is_flapping && incident.is_open())
                .then(|| t.incident_flapping_effect().to_owned()),
        ),
        (
            t.incident_acknowledged_by(),
            incident
                .acknowledged
                .as_ref()
                .map(|mark| format!("{} · {}", t.actor(&mark.by), time(mark.at))),
        ),
        (
            t.incident_silenced_until(),
            silenced.map(|mark| format!("{} · {}", time(mark.at), t.actor(&mark.by))),
        ),
        (
            t.incident_ending(),
            incident.calm.as_ref().map(|(at, why)| format!("{} · {}", ending(why, t), time(*at))),
        ),
    ])
}
