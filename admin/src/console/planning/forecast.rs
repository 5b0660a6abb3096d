//! A group's next 24 hours.

use axum::extract::Path;
use belfry_web::chart::{Chart, Scale, Series, Slot, Tone};
use belfry_web::views::jobs::JobLink;
use belfry_web::views::planning::{Crowd, ForecastPage, Overrun};

use crate::base::time::{MINUTE, timestamp};
use crate::base::{JobId, Millis};
use crate::console::problem::Reply;
use crate::console::visit::{User, show};
use crate::forecast::minutes::{self, Forecast, Minute};

const MINUTES_A_BAR: usize = 10;
const CROWDS: usize = 20;
const JOBS_NAMED: usize = 6;

pub async fn page(user: User, Path(app): Path<String>) -> Reply {
    let (t, view) = (user.f.t, crate::forecast::of_group(user.node(), &user.actor, &app).await?);
    let link = |&id: &JobId| JobLink { id, path: view.jobs[&id].spec.name.clone() };
    let may_edit = view.jobs.values().all(|job| user.may(job.group_id).edit);
    let crowd = |(at, minute): (Millis, &Minute)| Crowd {
        at: user.time(at),
        count: minute.jobs.len(),
        jobs: minute.jobs.iter().take(JOBS_NAMED).map(link).collect(),
        to_spread: may_edit
            .then(|| Vec::from_iter(minute.jobs.iter().map(JobId::to_string)).join(",")),
    };
    let overrun = |one: &minutes::Overrun| Overrun {
        job: link(&one.job_id),
        usual: t.duration(one.duration),
        period: t.duration(one.period),
    };
    show(ForecastPage {
        f: &user.f,
        app,
        basis: format!(
            "{} {}",
            t.forecast_basis(view.jobs.len(), view.unmeasured),
            user.time(view.forecast.from).zone
        ),
        chart: chart(&user, &view.forecast),
        crowds: view.forecast.crowded().into_iter().take(CROWDS).map(crowd).collect(),
        overruns: view.forecast.overruns.iter().map(overrun).collect(),
    })
}

/// Each bar shows its busiest minute, which an average would hide.
fn chart(user: &User, forecast: &Forecast) -> Chart {
    let (t, minutes) = (user.f.t, Vec::from_iter(forecast.by_time()));
    let bar_of = |at: Millis| at / MINUTE / MINUTES_A_BAR as Millis;
    let bars: Vec<_> = minutes.chunk_by(|one, next| bar_of(one.0) == bar_of(next.0)).collect();
    let slot = |bar: &&[(Millis, &Minute)]| {
        let start = timestamp(bar_of(bar[0].0) * MINUTES_A_BAR as Millis * MINUTE);
        let local = start.to_zoned_datetime(user.zone.clone());
        Slot {
            tick: local.strftime("%H:%M").to_string(),
            title: local.strftime("%F %H:%M").to_string(),
            link: None,
        }
    };
    let peaks = |figure: fn(&Minute) -> i64| {
        bars.iter().map(move |bar| bar.iter().map(|minute| figure(minute.1)).max())
    };
    let series = [
        Series::bars(t.forecast_starts(), Tone::Muted, peaks(|minute| minute.starts.cast_signed())),
        Series::line(
            t.forecast_running(),
            Tone::Accent,
            peaks(|minute| minute.running.ceil() as i64),
        ),
    ];
    Chart::new(&user.f, t.forecast_title(), Scale::Count, bars.iter().map(slot).collect(), &series)
}
