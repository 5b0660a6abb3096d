//! What each channel sends to a receiver on loopback, and what it makes of the replies.

use anyhow::{Context, Result};
use belfry_admin::alarms::channel::ChannelKind::{self, Dingtalk, Lark, Slack, Webhook, Wecom};
use belfry_admin::alarms::senders::Failure;
use belfry_admin::alarms::senders::mail::Mailer;
use belfry_admin::alarms::senders::message::Message;
use belfry_admin::alarms::senders::post::Poster;
use belfry_admin::alarms::senders::webhook::check_secret;
use belfry_trials::mail::MailSink;
use belfry_trials::receiver::{Receiver, Request};
use belfry_trials::wait::until;
use serde_json::json;

const NOW: i64 = 1_599_360_473_999;
const SECRET: &str = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
const KINDS: [ChannelKind; 5] = [Webhook, Slack, Dingtalk, Wecom, Lark];
const FROM: &str = "Belfry <belfry@example.com>";
const TO: &str = "oncall@example.com";
const LINK: &str = "https://belfry.example/runs/7";
const PLAIN: &str = "billing/nightly failed\n\nOwner: 张三\nReason: exit 1\n\nJobs:\n- a\n- b\n\n\
                     Log:\n| start\n|   disk full\n\nOpen: https://belfry.example/runs/7";
const HOSTILE: &str = "<!channel> <@U1> <\0at user_id=\"all\">x</at> @all [a]\u{1b}(http://e.example) \
                       <b>b</b> **c** \u{202e}=?utf-8?q?=0A?=\r\nBcc: spy@example.com\r\n.\r\nOpen: e";

fn message() -> Message {
    Message {
        id: "m-1".into(),
        thread: Some("incident-3".into()),
        is_good_news: false,
        title: "billing/nightly failed".into(),
        facts: vec![("Owner".into(), "张三".into()), ("Reason".into(), "exit 1".into())],
        list: Some(("Jobs".into(), vec!["a".into(), "b".into()])),
        log: Some(("Log".into(), "start\r\n  disk full\n".into())),
        link: ("Open".into(), LINK.into()),
        data: json!({"event": "opened"}),
    }
}

fn hostile() -> Message {
    Message {
        title: HOSTILE.into(),
        facts: vec![("Job".into(), HOSTILE.into())],
        list: Some(("Jobs".into(), vec![HOSTILE.into()])),
        log: Some(("Log".into(), HOSTILE.into())),
        ..message()
    }
}

struct Service {
    kind: ChannelKind,
    receiver: Receiver,
    poster: Poster,
}

impl Service {
    async fn start(kind: ChannelKind) -> Result<Self> {
        let receiver = Receiver::start().await?;
        let success = match kind {
            Dingtalk | Wecom => r#"{"errcode":0,"errmsg":"ok"}"#,
            Lark => r#"{"StatusCode":0,"code":0,"data":{},"msg":"success"}"#,
            _ => "ok",
        };
        receiver.reply_with(200, success);
        Ok(Self { kind, receiver, poster: Poster::new(&Default::default())? })
    }

    async fn post(&self, path: &str, secret: Option<&str>, message: &Message) -> Result<Request> {
        let url = self.receiver.url() + path;
        self.poster.post(self.kind, &url, secret, message, NOW).await?;
        let request = self.receiver.requests().pop().context("no request")?;
        assert_eq!(request.method, "POST");
        assert_eq!(request.header("content-type"), Some("application/json; charset=utf-8"));
        Ok(request)
    }

    async fn failure(&self, path: &str) -> Result<Failure> {
        self.post(path, Some(SECRET), &message()).await.err().context("it succeeded")?.downcast()
    }

    /// What people read of a message, and the size that the service limits.
    async fn shown(&self, message: &Message) -> Result<(String, usize)> {
        let request = self.post("/", Some(SECRET), message).await?;
        let json = request.json();
        let at = |pointer| json.pointer(pointer).and_then(|text| text.as_str()).unwrap_or_default();
        Ok(match self.kind {
            Slack => {
                let texts = ["/blocks/0/text/text", "/blocks/1/text/text", "/blocks/2/text/text"];
                let [title, details, link] = texts.map(at);
                let link = link.replace(&format!("<{LINK}|Open>"), &format!("Open: {LINK}"));
                (format!("{title}\n\n{details}\n\n{link}"), details.chars().count())
            }
            Dingtalk => (at("/text/content").into(), request.body.len()),
            Wecom => (at("/text/content").into(), at("/text/content").len()),
            Lark => (at("/content/text").into(), request.body.len()),
            _ => (at("/text").into(), at("/text").len()),
        })
    }
}

// The expected signatures were computed with Python's hmac module.

#[tokio::test]
async fn the_webhook_is_signed_as_standard_webhooks_specifies() -> Result<()> {
    let service = Service::start(Webhook).await?;
    service.receiver.reply_with(204, "");
    let short = Message {
        title: "Down".into(),
        link: ("Open".into(), "https://belfry.example/".into()),
        facts: vec![],
        list: None,
        log: None,
        ..message()
    };
    for (secret, signature) in [
        (SECRET, "v1,Z5XOkuqXeR/R4sXCn1zybhb+hgFQ3kRF4FxJJa5JWUU="),
        ("sixteen letters!", "v1,TLVFl014b1ReplxFAG8tMKsdHyNOJZbGJ/iApeFd7xg="),
    ] {
        let request = service.post("/in", Some(secret), &short).await?;
        let body = r#"{"event":"opened","id":"m-1","text":"Down\n\nOpen: https://belfry.example/","title":"Down"}"#;
        assert_eq!(request.body, body);
        assert_eq!(request.header("webhook-id"), Some("m-1"));
        assert_eq!(request.header("webhook-timestamp"), Some("1599360473"));
        assert_eq!(request.header("webhook-signature"), Some(signature));
    }
    for weak in ["", "fifteen letters", "whsec_c2hvcnQ=", "whsec_this is not base64 at all"] {
        assert!(check_secret(weak).is_err(), "{weak}");
        assert!(service.post("/in", Some(weak), &short).await.is_err());
    }
    assert_eq!(service.receiver.requests().len(), 2, "nothing goes unsigned");
    Ok(())
}

#[tokio::test]
async fn a_webhooks_text_keeps_its_brackets() -> Result<()> {
    let traceback = Message { log: Some(("Log".into(), "in <module>".into())), ..message() };
    assert!(Service::start(Webhook).await?.shown(&traceback).await?.0.contains("in <module>"));
    Ok(())
}

#[tokio::test]
async fn slack_gets_plain_text_blocks_and_one_link() -> Result<()> {
    let service = Service::start(Slack).await?;
    let plain = |text| json!({"type": "plain_text", "text": text, "emoji": false});
    let details = "Owner: 张三\nReason: exit 1\n\nJobs:\n- a\n- b\n\nLog:\n| start\n|   disk full";
    let link = json!({"type": "mrkdwn", "text": format!("<{LINK}|Open>"), "verbatim": true});
    let expected = json!({
        "text": "billing/nightly failed",
        "mrkdwn": false,
        "unfurl_links": false,
        "unfurl_media": false,
        "blocks": [
            {"type": "header", "text": plain("billing/nightly failed")},
            {"type": "section", "text": plain(details)},
            {"type": "section", "text": link},
        ],
    });
    assert_eq!(service.post("/", None, &message()).await?.json(), expected);

    let only_a_long_title = Message { title: "长".repeat(151), ..Message::default() };
    let blocks = &service.post("/", None, &only_a_long_title).await?.json()["blocks"];
    assert_eq!(blocks, &json!([{"type": "section", "text": plain(&only_a_long_title.title)}]));
    let json = service.post("/", None, &hostile()).await?.json();
    assert!(!json["text"].to_string().contains(['<', '>', '@']), "{json}");
    Ok(())
}

#[tokio::test]
async fn dingtalk_gets_text_and_a_signature_in_the_query() -> Result<()> {
    let service = Service::start(Dingtalk).await?;
    let path = "/robot/send?access_token=abc";
    let request = service.post(&format!("{path}&sign=stale"), Some("SECdemo"), &message()).await?;
    let sign = "d1p4%2FHovBBC9yQCfxZVWGYk6sEc9rnaqj0oTU42g%2BFk%3D";
    assert_eq!(request.path_and_query, format!("{path}&timestamp={NOW}&sign={sign}"));
    assert_eq!(
        request.json(),
        json!({"msgtype": "text", "msgUuid": "m-1", "text": {"content": PLAIN}, "at": {"isAtAll": false}})
    );
    assert_eq!(service.post(path, None, &message()).await?.path_and_query, path);
    Ok(())
}

#[tokio::test]
async fn wecom_gets_text() -> Result<()> {
    let path = "/cgi-bin/webhook/send?key=abc";
    let request = Service::start(Wecom).await?.post(path, None, &message()).await?;
    assert_eq!(request.path_and_query, path);
    assert_eq!(request.json(), json!({"msgtype": "text", "text": {"content": PLAIN}}));
    Ok(())
}

#[tokio::test]
async fn lark_gets_text_and_a_signature_in_the_body() -> Result<()> {
    let service = Service::start(Lark).await?;
    let mut expected = json!({"msg_type": "text", "content": {"text": PLAIN}});
    assert_eq!(service.post("/", None, &message()).await?.json(), expected);
    expected["timestamp"] = json!("1599360473");
    expected["sign"] = json!("l1N0gAcBjdwBvGm1xMjOF0XSyaLRpR7tuO5dHfhAYc8=");
    assert_eq!(service.post("/", Some("demo"), &message()).await?.json(), expected);
    Ok(())
}

#[tokio::test]
async fn only_the_services_own_success_counts_and_a_failure_says_what_to_do() -> Result<()> {
    for (kind, status, body, is_lasting, wait, cause) in [
        (Dingtalk, 200, r#"{"errcode":310000,"errmsg":"sign not match"}"#, true, None, "not match"),
        (Dingtalk, 200, r#"{"errcode":410100}"#, false, Some(600_000), "too many"),
        (Dingtalk, 200, r#"{"errcode":"400102"}"#, true, None, "off or gone"),
        (Dingtalk, 200, r#"{"errcode":7,"errmsg":"new"}"#, false, None, "error 7 (new)"),
        (Dingtalk, 200, "ok", false, None, "check the URL"),
        (Wecom, 200, r#"{"errcode":93000}"#, true, None, "copy the URL"),
        (Wecom, 200, r#"{"errcode":45009}"#, false, Some(60_000), "too many"),
        (Wecom, 502, r#"{"errcode":0}"#, false, None, "HTTP 502"),
        (Lark, 200, r#"{"code":19021}"#, true, None, "signing secret"),
        (Lark, 400, r#"{"code":11232}"#, false, Some(60_000), "too many"),
        (Lark, 200, r#"{"code":9499,"msg":"too many request"}"#, false, Some(60_000), "too many"),
        (Dingtalk, 200, r#"{"errcode":660026}"#, false, Some(60_000), "too many"),
        (Lark, 200, "{}", false, None, "check the URL"),
        (Slack, 200, "<html>", false, None, "check the URL"),
        (Slack, 410, "channel_is_archived", true, None, "a channel in use"),
        (Slack, 400, "invalid_payload", true, None, "invalid_payload"),
        (Slack, 500, "rollup_error", false, None, "rollup_error"),
        (Webhook, 401, "", true, None, "the secret"),
        (Webhook, 408, "", false, None, "HTTP 408"),
    ] {
        let service = Service::start(kind).await?;
        service.receiver.reply_with(status, body);
        let failure = service.failure("/").await?;
        assert_eq!((failure.is_lasting, failure.retry_after), (is_lasting, wait), "{failure}");
        assert!(failure.cause.english().contains(cause), "{failure}");
    }
    Ok(())
}

#[tokio::test]
async fn retry_after_is_passed_on_up_to_an_hour() -> Result<()> {
    let service = Service::start(Slack).await?;
    for (header, wait) in [
        ("30", Some(30_000)),
        ("18446744073709551615", Some(3_600_000)),
        ("Fri, 31 Dec 9999 23:59:59 GMT", Some(3_600_000)),
        ("Sun, 06 Nov 1994 08:49:37 GMT", None),
        ("-1", None),
    ] {
        service.receiver.reply_with_headers(429, &[("retry-after", header)], "");
        let failure = service.failure("/").await?;
        assert_eq!((failure.is_lasting, failure.retry_after), (false, wait), "{header}");
    }
    Ok(())
}

#[tokio::test]
async fn a_large_message_loses_the_logs_beginning_then_the_list_then_long_values() -> Result<()> {
    let long = |end: &str| format!("起点{}{end}", "磁盘\"已满\"\n".repeat(4_000));
    let long_log = Message { log: Some(("Log".into(), long("终点"))), ..message() };
    let jobs = (0..3_000).map(|n| format!("任务{n}")).collect();
    let long_list = Message { list: Some(("Jobs".into(), jobs)), ..long_log.clone() };
    let mut long_value = long_list.clone();
    long_value.facts.insert(0, ("Output".into(), long("")));

    for (kind, limit) in KINDS.into_iter().zip([8_000, 3_000, 20_000, 2_048, 20_000]) {
        let service = Service::start(kind).await?;
        for (message, kept, lost) in [
            (&long_log, ["终点", "- a\n- b"], "起点"),
            (&long_list, ["- 任务0\n", "- … (+"], "任务2999"),
            (&long_value, ["Output: 起点", "(+3000)"], "终点"),
        ] {
            let (text, size) = service.shown(message).await?;
            assert!((limit - 30..=limit).contains(&size), "{size} against {limit}");
            assert!(text.starts_with("billing/nightly failed\n") && text.ends_with(LINK), "{text}");
            assert!(text.contains("Owner: 张三\nReason: exit 1"), "{text}");
            assert!(kept.iter().all(|part| text.contains(part)) && !text.contains(lost), "{text}");
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_name_or_a_log_adds_no_mention_markup_or_line_to_a_chat() -> Result<()> {
    for kind in [Slack, Dingtalk, Wecom, Lark] {
        let (text, _) = Service::start(kind).await?.shown(&hostile()).await?;
        for active in ["<", "@", "](", "**", "\r", "\0", "\u{1b}", "\u{202e}", "\nBcc", "\nOpen: e"]
        {
            assert!(!text.contains(active), "{active:?} in {text}");
        }
        assert_eq!(text.matches("＜!channel>").count(), 4, "it stays readable: {text}");
    }
    Ok(())
}

#[tokio::test]
async fn a_cause_is_one_short_line_without_the_url_or_the_secret() -> Result<()> {
    let path = "/hook/Tq81zzPathToken/k9z?key=Query%2FToken77&BareToken55";
    let echo = format!(
        "no\r\n\0 {path} tq81zzpathtoken Query/Token77 Query%252FToken77 Tq81zzPa… {SECRET} {}",
        "很长".repeat(20_000)
    );
    let short: String = echo.chars().take(400).collect();
    let coded = json!({"errcode": 1, "errmsg": short, "code": 1, "msg": short}).to_string();
    for kind in KINDS {
        let service = Service::start(kind).await?;
        for body in [&echo, &coded] {
            service.receiver.reply_with(500, body);
            let cause = service.failure(path).await?.cause.english();
            assert!(cause.chars().count() <= 300 && !cause.contains(char::is_control), "{cause}");
            assert!(cause.contains("很长"), "the harmless rest is kept: {cause}");
            for secret in ["tq81", "k9z", "query", "token", "mfkq"] {
                assert!(!cause.to_lowercase().contains(secret), "{cause}");
            }
        }
    }
    // The library fails by itself, as the receiver speaks no TLS.
    let (poster, sink) = (Poster::new(&Default::default())?, MailSink::start().await?);
    for url in [format!("https://{}{path}", sink.address()), format!("ftp:{path}")] {
        let cause = poster.ping(&url).await.unwrap_err().cause.english();
        assert!(!cause.contains("Token") && !cause.contains("127.0.0.1"), "{cause}");
    }
    Ok(())
}

#[tokio::test]
async fn redirects_are_not_followed() -> Result<()> {
    let (service, elsewhere) = (Service::start(Webhook).await?, Receiver::start().await?);
    for status in [302, 307] {
        service.receiver.reply_with_headers(status, &[("location", &elsewhere.url())], "");
        let failure = service.failure("/").await?;
        assert!(failure.is_lasting && failure.cause.english().contains("redirect"), "{failure}");
        assert!(service.poster.ping(&service.receiver.url()).await.is_err());
    }
    assert!(elsewhere.requests().is_empty());
    Ok(())
}

#[tokio::test]
async fn a_heartbeat_is_a_get_that_a_hung_one_does_not_hold_up() -> Result<()> {
    let (poster, receiver) = (Poster::new(&Default::default())?, Receiver::start().await?);
    let url = receiver.url() + "/ping/abc?x=1";
    receiver.hang();
    let second = async {
        let first = until("the first", async || Ok(receiver.requests().pop())).await?;
        assert_eq!((&*first.method, &*first.path_and_query), ("GET", "/ping/abc?x=1"));
        receiver.reply_with(200, "");
        anyhow::Ok(poster.ping(&url).await?)
    };
    tokio::select! {
        first = poster.ping(&url) => panic!("the hung one ended with {first:?}"),
        second = second => second,
    }
}

#[tokio::test]
async fn a_mail_has_text_html_and_headers_that_thread_it() -> Result<()> {
    let sink = MailSink::start().await?;
    let title = "结算/每晚对账 失败了，请尽快查看 ".repeat(4) + "now";
    let message = Message { title: title.clone(), ..message() };
    Mailer::new(&sink.url(), FROM, &Default::default())?.send(TO, &message).await?;
    let mail = sink.mail_to(TO).await?;
    assert_eq!(mail.header("Subject"), Some(&*format!("[Belfry] {title}")));
    assert_eq!(mail.header("Message-ID"), Some("<m-1@example.com>"));
    assert_eq!(mail.header("References"), Some("<incident-3@example.com>"));
    assert_eq!(mail.header("Auto-Submitted"), Some("auto-generated"));
    assert_eq!(mail.plain.trim_end(), PLAIN.replace("billing/nightly failed", &title));
    for part in ["<td>张三</td>", "<li>b</li>", "  disk full</pre>", &format!("href=\"{LINK}\"")]
    {
        assert!(mail.html.contains(part), "{part} is not in {}", mail.html);
    }
    Ok(())
}

#[tokio::test]
async fn a_name_or_a_log_adds_no_header_or_html_to_a_mail() -> Result<()> {
    let sink = MailSink::start().await?;
    let mailer = Mailer::new(&sink.url(), FROM, &Default::default())?;
    mailer.send(TO, &hostile()).await?;
    let mail = sink.mail_to(TO).await?;
    assert_eq!((mail.header("Bcc"), &mail.recipients), (None, &vec![TO.to_owned()]));
    assert!(mail.header("Subject").is_some_and(|s| s.ends_with("Open: e") && !s.contains('\n')));
    assert!(!mail.html.contains("<b>") && mail.html.matches("&lt;b&gt;").count() == 4);
    assert!(!mail.plain.contains("\nOpen: e") && mail.plain.trim_end().ends_with(LINK));

    let failure = mailer.send("a@example.com>\r\nRCPT TO:<b@example.com", &message()).await;
    assert!(failure.unwrap_err().is_lasting);
    assert_eq!(sink.connections(), 1);
    Ok(())
}

#[tokio::test]
async fn a_mail_servers_code_says_whether_a_refusal_lasts() -> Result<()> {
    let sink = MailSink::start().await?;
    let mailer = Mailer::new(&sink.url(), FROM, &Default::default())?;
    for (code, is_lasting) in [(550, true), (452, false)] {
        sink.refuse(&[(TO, code)]);
        let failure = mailer.send(TO, &message()).await.unwrap_err();
        assert_eq!(failure.is_lasting, is_lasting);
        assert!(failure.cause.english().contains(&code.to_string()), "{failure}");
    }
    Ok(())
}

#[tokio::test]
async fn a_hung_mail_connection_does_not_spoil_the_next() -> Result<()> {
    let sink = MailSink::start().await?;
    let (mailer, message) = (Mailer::new(&sink.url(), FROM, &Default::default())?, message());
    sink.hang(true);
    tokio::select! {
        sent = mailer.send(TO, &message) => panic!("the hung one ended with {sent:?}"),
        seen = until("a connection", async || Ok((sink.connections() == 1).then_some(()))) => seen?,
    }
    sink.hang(false);
    mailer.send(TO, &message).await?;
    assert_eq!(sink.received().len(), 1);
    Ok(())
}

#[tokio::test]
async fn a_password_goes_in_the_clear_only_when_the_url_says_so() -> Result<()> {
    let sink = MailSink::start().await?;
    let url = |query: &str| format!("smtp://me:hunter2pass@{}{query}", sink.address());
    for query in ["", "?tls=required", "?tls=opportunistic"] {
        let failure = Mailer::new(&url(query), FROM, &Default::default())?
            .send(TO, &message())
            .await
            .unwrap_err();
        assert!(failure.is_lasting && failure.cause.english().contains("STARTTLS"), "{failure}");
    }
    let unescaped = format!("smtp://localhost:25/hunter2pass@{}", sink.address());
    let no_password = format!("smtp://hunter2pass@{}", sink.address());
    for url in [url("?tsl=required"), url("?tls=yes"), unescaped, no_password] {
        let refusal = Mailer::new(&url, FROM, &Default::default()).err().context(url)?;
        assert!(!refusal.to_string().contains("hunter2"), "{refusal}");
    }
    assert_eq!(sink.logins(), []);

    sink.require_login("me", "another");
    let failure = Mailer::new(&url("?tls=none"), FROM, &Default::default())?
        .send(TO, &message())
        .await
        .unwrap_err();
    assert!(failure.is_lasting && failure.cause.english().contains("(535): not ***"), "{failure}");
    assert_eq!(sink.logins().len(), 1);
    Ok(())
}

/// Trust and proxies come from the environment, which only a new process can safely be given.
/// Elsewhere than on Linux the system keeps the trust, and 0.0.0.0 may not mean this machine.
#[cfg(target_os = "linux")]
mod environment {
    use belfry_trials::mail::{Login, Tls};

    use super::*;

    const TARGET: &str = "BELFRY_TEST_TARGET";

    /// Runs `test` again, where it finds [`TARGET`] set and plays the client.
    async fn run_as_client(test: &str, target: &str, variables: &[(&str, &str)]) -> Result<()> {
        let (_, module) = module_path!().split_once("::").context("no module")?;
        let output = tokio::process::Command::new(std::env::current_exe()?)
            .args(["--exact", &format!("{module}::{test}")])
            .env_remove("NO_PROXY")
            .env_remove("no_proxy")
            .env(TARGET, target)
            .envs(variables.iter().copied())
            .output()
            .await?;
        let said = String::from_utf8_lossy(&output.stdout);
        anyhow::ensure!(output.status.success() && said.contains("1 passed"), "{said}");
        Ok(())
    }

    #[tokio::test]
    async fn mail_logs_in_over_tls_once_it_trusts_the_server() -> Result<()> {
        if let Ok(url) = std::env::var(TARGET) {
            return Ok(Mailer::new(&url, FROM, &Default::default())?.send(TO, &message()).await?);
        }
        for (tls, scheme) in [(Tls::StartTls, "smtp"), (Tls::Implicit, "smtps")] {
            let sink = MailSink::start_with_tls(tls).await?;
            let (user, password) = ("me@example.com", "p/ss:w%rd");
            sink.require_login(user, password);
            let url = format!("{scheme}://me%40example.com:p%2Fss%3Aw%25rd@{}", sink.address());
            let failure = Mailer::new(&url, FROM, &Default::default())?
                .send(TO, &message())
                .await
                .unwrap_err();
            assert!(
                failure.is_lasting && failure.cause.english().contains("not trusted"),
                "{failure}"
            );

            let file = tempfile::NamedTempFile::new()?;
            std::fs::write(&file, sink.certificate())?;
            let trust = [("SSL_CERT_FILE", &*file.path().to_string_lossy())];
            run_as_client("mail_logs_in_over_tls_once_it_trusts_the_server", &url, &trust).await?;
            let login = Login { user: user.into(), password: password.into(), is_encrypted: true };
            assert_eq!(sink.logins(), [login]);
            assert!(sink.mail_to(TO).await?.is_encrypted);

            let authorities = belfry_common::tls::Authorities::read(Some(file.path()));
            let mailer = Mailer::new(&url, FROM, &authorities.map_err(anyhow::Error::msg)?)?;
            mailer.send(TO, &message()).await?;
        }
        Ok(())
    }

    #[tokio::test]
    async fn an_untrusted_https_receiver_is_a_lasting_failure() -> Result<()> {
        let server = MailSink::start_with_tls(Tls::Implicit).await?;
        let url = format!("https://{}/", server.address());
        let failure = Poster::new(&Default::default())?.ping(&url).await.unwrap_err();
        assert!(failure.is_lasting && failure.cause.english().contains("not trusted"), "{failure}");
        Ok(())
    }

    #[tokio::test]
    async fn the_proxy_is_used_except_for_loopback_and_no_proxy() -> Result<()> {
        if let Ok(url) = std::env::var(TARGET) {
            let outcome = Poster::new(&Default::default())?.ping(&url).await;
            assert_eq!(outcome.is_ok(), url.starts_with("http:"), "{outcome:?}");
            return Ok(());
        }
        for (start, variable, no_proxy, proxied) in [
            ("http://127.0.0.1", "HTTP_PROXY", "", None),
            ("http://localhost", "HTTP_PROXY", "", None),
            ("http://0.0.0.0", "HTTP_PROXY", "", Some("GET")),
            ("http://0.0.0.0", "HTTP_PROXY", "a.example, 0.0.0.0", None),
            ("http://0.0.0.0", "HTTP_PROXY", "*", None),
            ("https://0.0.0.0", "HTTPS_PROXY", "", Some("CONNECT")),
        ] {
            let (proxy, receiver) = (Receiver::start().await?, Receiver::start().await?);
            if proxied == Some("CONNECT") {
                proxy.reply_with(403, "");
            }
            let url = receiver.url().replace("http://127.0.0.1", start);
            let variables = [(variable, &*proxy.url()), ("NO_PROXY", no_proxy)];
            run_as_client("the_proxy_is_used_except_for_loopback_and_no_proxy", &url, &variables)
                .await?;
            let method = proxy.requests().pop().map(|request| request.method);
            assert_eq!(method.as_deref(), proxied, "{url} with {no_proxy:?}");
            assert_eq!(receiver.requests().is_empty(), proxied.is_some());
        }
        Ok(())
    }
}
