//! A client that keeps cookies, and follows no redirect.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use belfry_admin::access::rights::{Grant, Rights, Role};
use belfry_admin::access::{Actor, accounts, users};
use belfry_admin::executors::groups;
use belfry_admin::texts::Text;
use belfry_trials::database::Engine;
use reqwest::header::HeaderMap;
use reqwest::{Client, Method};
use url::form_urlencoded::Serializer;

use crate::rig::Rig;

pub const PASSWORD: &str = "correct horse 电池";

pub type Pairs<'a> = [(&'a str, &'a str)];

pub struct Page {
    pub status: u16,
    pub headers: HeaderMap,
    pub html: String,
}

impl Page {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    /// The text between the first `start` and the next `end`.
    pub fn between(&self, start: &str, end: &str) -> Result<String> {
        let found = self.html.split_once(start).and_then(|(_, rest)| rest.split_once(end));
        let (text, _) = found.with_context(|| format!("no {start}…{end} in {}", self.html))?;
        Ok(text.replace("&#38;", "&"))
    }

    /// The names and values of its hidden inputs.
    pub fn hidden_fields(&self) -> Vec<(String, String)> {
        let attribute = |tag: &str, name: &str| {
            let (value, _) = tag.split_once(&format!(" {name}=\""))?.1.split_once('"')?;
            let signs = ['"', '\'', '<', '>', '&'];
            Some(signs.iter().fold(value.to_owned(), |value, &sign| {
                value.replace(&format!("&#{};", sign as u8), &sign.to_string())
            }))
        };
        let tags = self.html.split("<input").filter_map(|rest| Some(rest.split_once('>')?.0));
        tags.filter(|tag| tag.contains(r#"type="hidden""#))
            .filter_map(|tag| attribute(tag, "name").zip(attribute(tag, "value")))
            .collect()
    }

    /// The password or token that it shows once.
    pub fn secret(&self) -> Result<String> {
        self.between(r#"class="snippet secret">"#, "<")
    }

    #[track_caller]
    pub fn hides(&self, texts: &[&str]) {
        for text in texts {
            assert!(!self.html.contains(text), "{text:?} in {}", self.html);
        }
    }

    #[track_caller]
    pub fn shows(&self, status: u16, texts: &[&str]) {
        assert_eq!(self.status, status, "{}", self.html);
        for text in texts {
            assert!(self.html.contains(text), "no {text:?} in {}", self.html);
        }
    }

    #[track_caller]
    pub fn leads_to(&self, path: &str) {
        assert_eq!((self.status, self.header("location")), (303, path), "{}", self.html);
    }
}

#[derive(Clone)]
pub struct Visitor {
    url: String,
    http: Client,
    cookies: BTreeMap<String, String>,
    pub csrf: String,
}

impl Visitor {
    pub async fn new(rig: &Rig) -> Result<Self> {
        accounts::ensure_first_user(&rig.node().store, Some(PASSWORD)).await?;
        let http =
            Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build()?;
        Ok(Self { url: rig.url.clone(), http, cookies: BTreeMap::new(), csrf: String::new() })
    }

    /// Signed in as a new user, who has each role in the group of that app name.
    /// The role `scripter` is an editor who may edit scripts.
    pub async fn with_roles(rig: &Rig, name: &str, roles: &Pairs<'_>) -> Result<Self> {
        let mut visitor = Self::new(rig).await?;
        let (local, mut grants) = (Actor::local("test"), Vec::new());
        for &(app, role) in roles {
            let group_id = groups::get(rig.node(), &local, app).await?.group.id;
            let scripts = role == "scripter";
            let role = if scripts {
                Role::Editor
            } else {
                role.parse().map_err(|cause: Text| anyhow::anyhow!(cause.english()))?
            };
            grants.push(Grant { group_id, role, scripts });
        }
        let rights = Rights { administrator: false, grants };
        users::create(rig.node(), &local, name, Some(PASSWORD), rights).await?;
        visitor.sign_in_as(name, PASSWORD, "").await?;
        Ok(visitor)
    }

    pub async fn sign_in(&mut self, next: &str) -> Result<Page> {
        self.sign_in_as("admin", PASSWORD, next).await
    }

    pub async fn sign_in_as(&mut self, name: &str, password: &str, next: &str) -> Result<Page> {
        let reply = self
            .post("/sign-in", &[("name", name), ("password", password), ("next", next)])
            .await?;
        self.learn_csrf().await?;
        Ok(reply)
    }

    pub async fn learn_csrf(&mut self) -> Result<()> {
        self.csrf = self.get("/account").await?.between(r#"name="csrf" value=""#, "\"")?;
        Ok(())
    }

    /// Makes an API token of the user's.
    pub async fn api_token(&mut self, days: &str) -> Result<String> {
        self.post("/tokens", &[("name", "deploy"), ("days", days)]).await?.secret()
    }

    pub async fn get(&mut self, path: &str) -> Result<Page> {
        self.send(Method::GET, path, &[], &[]).await
    }

    pub async fn post(&mut self, path: &str, fields: &Pairs<'_>) -> Result<Page> {
        self.send(Method::POST, path, fields, &[]).await
    }

    /// Posts to an editor that has just been opened.
    pub async fn save(&mut self, path: &str, fields: &Pairs<'_>) -> Result<Page> {
        let opened = self.get(path).await?;
        self.submit(&opened, path, fields).await
    }

    /// Posts `fields` after the hidden ones of `page`.
    pub async fn submit(&mut self, page: &Page, path: &str, fields: &Pairs<'_>) -> Result<Page> {
        let hidden = page.hidden_fields();
        let hidden = hidden.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        self.post(path, &Vec::from_iter(hidden.chain(fields.iter().copied()))).await
    }

    /// The same browser, sent to another admin.
    pub fn at(&self, rig: &Rig) -> Self {
        Self { url: rig.url.clone(), ..self.clone() }
    }

    pub async fn send(
        &mut self,
        method: Method,
        path: &str,
        fields: &Pairs<'_>,
        headers: &Pairs<'_>,
    ) -> Result<Page> {
        let cookies: Vec<_> =
            self.cookies.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let mut request = self.http.request(method.clone(), format!("{}{path}", self.url));
        for (name, value) in [("cookie", cookies.join("; ").as_str())].iter().chain(headers) {
            request = request.header(*name, *value);
        }
        if method == Method::POST {
            let body = Serializer::new(String::new())
                .extend_pairs(fields)
                .append_pair("csrf", &self.csrf)
                .finish();
            request =
                request.header("content-type", "application/x-www-form-urlencoded").body(body);
        }
        let response = request.send().await?;
        for line in response.headers().get_all("set-cookie") {
            let pair = line.to_str()?.split(';').next().and_then(|pair| pair.split_once('='));
            self.cookies.extend(pair.map(|(name, value)| (name.to_owned(), value.to_owned())));
        }
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Ok(Page { status, headers, html: response.text().await? })
    }
}

pub async fn signed_in() -> Result<(Rig, Visitor)> {
    signed_in_on(Engine::Sqlite).await
}

pub async fn signed_in_on(engine: Engine) -> Result<(Rig, Visitor)> {
    let rig = Rig::start(engine).await?;
    let mut visitor = Visitor::new(&rig).await?;
    visitor.sign_in("").await?;
    Ok((rig, visitor))
}
