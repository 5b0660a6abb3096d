//! Creating and changing a channel. Its stored URL and secret never come this far.

use std::future::ready;

use axum::extract::Path;
use axum::http::StatusCode;
use belfry_web::Form;
use belfry_web::views::access::SecretPage;
use belfry_web::views::alarms::ChannelEditor;
use belfry_web::widgets::Choice;

use crate::alarms::channel::{AlarmLanguage, ChannelKind, ChannelSpec};
use crate::alarms::channels::{self, ChannelView};
use crate::base::Secret;
use crate::base::{ChannelId, Invalid};
use crate::console::forms::{self, Typed};
use crate::console::problem::Reply;
use crate::console::visit::{User, show, show_as};
use crate::console::{conflict, present};

pub async fn blank(user: User, Typed(query): Typed) -> Reply {
    user.actor.require_administrator()?;
    let mut form = Form::default();
    form.set("type", kind(&query)?);
    show_editor(&user, None, StatusCode::OK, form)
}

pub async fn open(user: User, Path(id): Path<ChannelId>) -> Reply {
    let view = channels::get(user.node(), &user.actor, id).await?;
    let form = conflict::opened(write(&view), &view.version);
    show_editor(&user, Some(view), StatusCode::OK, form)
}

fn write(view: &ChannelView) -> Form {
    let mut form = Form::default();
    form.set("type", view.spec.kind);
    form.set("name", &view.spec.name);
    form.set("emails", view.spec.emails.join(", "));
    form.set("language", view.spec.language.map_or("", AlarmLanguage::as_str));
    form.set("all_groups", view.spec.all_groups);
    form
}

pub async fn create(user: User, Typed(form): Typed) -> Reply {
    user.actor.require_administrator()?;
    submit(&user, None, form).await
}

pub async fn update(user: User, Path(id): Path<ChannelId>, Typed(mut form): Typed) -> Reply {
    let stored = channels::get(user.node(), &user.actor, id).await?;
    if conflict::arose(&mut form, write(&stored), &stored.version, user.f.t) {
        // They are never shown, so nobody can tell whether the other save changed them.
        for field in ["url", "secret"] {
            if forms::text(&form, field).is_some() {
                form.theirs.insert(field.to_owned(), user.f.t.channel_secret_kept().to_owned());
            }
        }
        return show_editor(&user, Some(stored), StatusCode::CONFLICT, form);
    }
    submit(&user.expecting(stored.version.clone()), Some(stored), form).await
}

async fn submit(user: &User, stored: Option<ChannelView>, mut form: Form) -> Reply {
    let id = stored.as_ref().map(|view| view.id);
    let saved = async { channels::save(user.node(), &user.actor, id, read(&form)?).await };
    match saved.await {
        Ok((view, None)) => Ok(user.redirect(&format!("/channels/{}", view.id))),
        Ok((view, Some(Secret(secret)))) => show(SecretPage {
            f: &user.f,
            title: user.f.t.channel_secret_of(&view.spec.name),
            advice: user.f.t.channel_secret_once(),
            secret,
            next_path: &format!("/channels/{}", view.id),
        }),
        Err(error) => {
            let is_mail = kind(&form)? == ChannelKind::Mail;
            let place = if is_mail {
                ("emails", "any@example.com")
            } else {
                ("url", "https://example.com/")
            };
            let sound = forms::sound([("name", "any"), place]);
            // A stored channel keeps its URL.
            let kept = stored.as_ref().and_then(|_| read(&sound).ok()).zip(kind(&form).ok());
            let kept = kept.map(|(spec, kind)| ChannelSpec { kind, ..spec });
            let check = |form| {
                ready(
                    read(&form)
                        .and_then(|spec| spec.cleaned(kept.as_ref()))
                        .map(drop)
                        .map_err(Into::into),
                )
            };
            let status = forms::refuse_all(&mut form, user.f.t, error, &sound, check).await?;
            show_editor(user, stored, status, form)
        }
    }
}

fn kind(form: &Form) -> Result<ChannelKind, Invalid> {
    Ok(forms::word(form, "type")?.unwrap_or(ChannelKind::Mail))
}

fn read(form: &Form) -> Result<ChannelSpec, Invalid> {
    let reset = form.holds("reset_secret", "true").then(String::new);
    Ok(ChannelSpec {
        name: form.value("name").to_owned(),
        kind: kind(form)?,
        url: forms::text(form, "url").map(Secret),
        secret: forms::text(form, "secret").or(reset).map(Secret),
        emails: forms::items(form, "emails"),
        language: forms::word(form, "language")?,
        all_groups: form.holds("all_groups", "true"),
    })
}

fn show_editor(user: &User, stored: Option<ChannelView>, status: StatusCode, form: Form) -> Reply {
    let (t, kind) = (user.f.t, kind(&form)?);
    let has_secret = stored.as_ref().is_some_and(|view| view.has_secret);
    let (new_secret_hint, reset) = match kind {
        ChannelKind::Webhook => (t.new_token_hint(), t.channel_secret_renew()),
        _ => (t.channel_secret_hint(), t.channel_secret_remove()),
    };
    let kept_url = stored.as_ref().map(|view| t.channel_kept_url(view.place()));
    let usual = Choice::new("", t.channel_default_language());
    let editor = ChannelEditor {
        f: &user.f,
        id: stored.map(|view| view.id),
        form,
        kinds: present::choices(ChannelKind::ALL, t),
        languages: [usual].into_iter().chain(present::choices(AlarmLanguage::ALL, t)).collect(),
        url_hint: (kind != ChannelKind::Mail)
            .then(|| kept_url.unwrap_or_else(|| t.channel_url_hint().to_owned())),
        secret_hint: kind.signs().then_some(if has_secret {
            t.channel_secret_kept()
        } else {
            new_secret_hint
        }),
        secret_reset: has_secret.then_some(reset),
    };
    show_as(status, editor)
}
