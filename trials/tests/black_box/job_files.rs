//! `belfry export`, `diff`, `apply` and `import crontab`.

use anyhow::Result;
use belfry_trials::api::{Api, Run};
use belfry_trials::cluster::{Admin, Cluster, shell_job};
use belfry_trials::database::{Database, Engine};
use belfry_trials::on_each_database;
use belfry_trials::process::Outcome;
use serde_json::{Value, json};

on_each_database!(two_thousand_jobs_export_as_they_were_applied);

const FILE: &str = "\
groups:
  - app: billing
    title: 账单
jobs:
  - group: billing
    name: 每晚
    schedule:
      type: cron
      expression: 0 2 * * *
      zone: Asia/Shanghai
    task:
      type: script
      language: shell
      source: |
        echo '你好'
        echo done
";

/// Runs `belfry` with `args` and then the name of a file that has `content`.
async fn with_file(api: &Api, args: &[&str], content: impl AsRef<[u8]>) -> Result<Outcome> {
    let program = api.command(args)?.args(["file"]);
    std::fs::write(program.folder().join("file"), content)?;
    program.run().await
}

async fn export(api: &Api) -> Result<String> {
    api.command(&["export"])?.run().await?.success()
}

/// As Windows programs save it.
fn variants(text: &str) -> [Vec<u8>; 3] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        text.replace('\n', "\r\n").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into(),
    ]
}

async fn two_thousand_jobs_export_as_they_were_applied(engine: Engine) -> Result<()> {
    let (first, second) = (Database::fresh(Engine::Sqlite).await?, Database::fresh(engine).await?);
    let (first, second) = tokio::try_join!(Admin::start(&first, &[]), Admin::start(&second, &[]))?;
    let job = |n: usize| {
        let fields = json!({
            "group": format!("group-{}", n % 20),
            "schedule": {"type": "cron", "expression": format!("0 {} 2 1 1 ? 2099", n % 60)},
            "calendar": {"name": "office"},
            "children": Vec::from_iter((n < 1_000).then(|| format!("作业 {}", n + 1_000))),
        });
        shell_job(&format!("作业 {n}"), &format!("  echo {n} \n\n\techo 'a: #b'\n\n"), fields)
    };
    let groups: Value = (0..20).map(|n| json!({"app": format!("group-{n}")})).collect();
    let jobs: Value = (0..2_000).map(job).collect();
    first
        .api
        .post::<Value>(
            "/apply",
            &json!({"groups": groups, "calendars": [{"name": "office"}], "jobs": jobs}),
        )
        .await?;

    let file = export(&first.api).await?;
    let applied = with_file(&second.api, &["apply"], &file).await?.success()?;
    assert!(applied.ends_with("2021 created, 0 changed, 0 deleted, 0 unchanged.\n"));
    assert!(export(&second.api).await? == file);
    let again = with_file(&second.api, &["apply", "--prune"], &file).await?.success()?;
    assert_eq!(again, "0 created, 0 changed, 0 deleted, 2021 unchanged.\n");
    Ok(())
}

#[tokio::test]
async fn a_file_is_compared_applied_and_refused_line_by_line() -> Result<()> {
    let database = Database::fresh(Engine::Sqlite).await?;
    let admin = Admin::start(&database, &[]).await?;
    let api = &admin.api;
    with_file(api, &["apply"], FILE).await?.success()?;
    assert_eq!(export(api).await?, FILE);
    for saved in variants(FILE) {
        with_file(api, &["diff", "--exit-code"], saved).await?.success()?;
    }

    let diff = with_file(api, &["diff", "--exit-code"], FILE.replace("done", "over")).await?;
    assert_eq!(diff.code, Some(1));
    assert!(diff.stdout.starts_with("change job billing/每晚\n"), "{diff:?}");
    assert!(diff.stdout.contains("\n-     echo done\n+     echo over\n"), "{diff:?}");

    let one = "{group: billing, name: one, task: {type: handler, name: a}}";
    assert_eq!(with_file(api, &["apply", "--prune"], one).await?.code, Some(2));

    let gbk = [b"# a\n# ".as_slice(), &[0xd5, 0xcb, 0xb5, 0xa5], b"\n[]"].concat();
    for (content, expected) in [
        (
            FILE.replace("Asia/", "Mars/").replace("账单", "new").into(),
            "error: file:10: schedule.zone: ",
        ),
        (FILE.replace("shell", "cobol").into(), "error: file:13: task.language: "),
        (gbk, "error: file:2: is not UTF-8"),
        (vec![b' '; (32 << 20) + 1], "error: file: is larger than 32 MiB"),
    ] {
        let outcome = with_file(api, &["apply"], content).await?;
        assert!(outcome.code == Some(2) && outcome.stderr.starts_with(expected), "{outcome:?}");
    }
    assert_eq!(export(api).await?, FILE);
    Ok(())
}

#[tokio::test]
async fn a_crontab_becomes_jobs_that_do_what_its_lines_did() -> Result<()> {
    let cluster = Cluster::start(Engine::Sqlite, 1).await?;
    let api = cluster.api();
    let crontab = "MAILTO=oncall@example.com\nCRON_TZ=Asia/Shanghai\nWHO = \"小 王\"\n\n\
        # 问候\n@daily echo \"$WHO has 5\\%\"; cat%first%second\n@reboot start-server\n";
    let import = ["import", "crontab", "--group", "trial"];
    let clean = with_file(api, &import, crontab).await?;
    assert!(
        clean.stderr.contains("file:7: left out: ")
            && clean.stdout.contains("#     @reboot start-server"),
        "{clean:?}"
    );
    for saved in variants(crontab) {
        assert_eq!(with_file(api, &import, saved).await?.success()?, clean.stdout);
    }

    assert!(clean.stdout.contains("host="), "{clean:?}");
    let pinned = with_file(api, &[&import[..], &["--host", "web-1"]].concat(), crontab).await?;
    assert!(pinned.success()?.contains("host=web-1"));
    let free = with_file(api, &[&import[..], &["--any-host"]].concat(), crontab).await?;
    assert!(!free.success()?.contains("requires"));

    with_file(api, &["apply"], &clean.stdout).await?.success()?;
    let again = with_file(api, &[&import[..], &["--apply"]].concat(), crontab).await?.success()?;
    assert_eq!(again, "0 created, 0 changed, 0 deleted, 1 unchanged.\n");
    let other = with_file(api, &[&import[..], &["--apply"]].concat(), "@hourly cat other").await?;
    assert!(other.code == Some(2) && other.stderr.contains("these names: trial/cat"), "{other:?}");
    let job: Value = api.get("/jobs/1").await?;
    let found = json!([job["description"], job["schedule"]["zone"], job["alarm"]["emails"]]);
    assert_eq!(found, json!(["问候", "Asia/Shanghai", ["oncall@example.com"]]));
    let Run { id, .. } = api.run_in_state(api.trigger(1).await?, "succeeded").await?;
    let log = api.log(id).await?;
    assert!(
        ["小 王 has 5%\n", "first\n", "second\n"].iter().all(|line| log.contains(line)),
        "{log}"
    );
    Ok(())
}

#[tokio::test]
async fn a_folder_is_applied_with_variables_that_stay_text() -> Result<()> {
    let database = Database::fresh(Engine::Sqlite).await?;
    let admin = Admin::start(&database, &[]).await?;
    let program = admin.api.command(&["apply", "jobs", "--var", "Tries=3"])?;
    let folder = program.folder().join("jobs");
    let job = "group: billing\nname: n\ntask: {type: handler, name: h}\nretry: {count: ${belfry.var.tries}}\nparams: to ${belfry.var.whom}\n";
    for (path, text) in [
        ("all.yml", "groups: [{app: billing}]"),
        ("b/n.YAML", job),
        (".git/x.yaml", "?"),
        ("README", "?"),
    ] {
        std::fs::create_dir_all(folder.join(path).parent().unwrap_or(&folder))?;
        std::fs::write(folder.join(path), text)?;
    }
    let refusal = program.run().await?;
    assert!(
        refusal.stderr.contains("n.YAML:5: the variable whom has no value"),
        "{}",
        refusal.stderr
    );
    program.args(["--var", "whom=甲: [x] #y\nowner: z"]).run().await?.success()?;
    let job: Value = admin.api.get("/jobs/1").await?;
    assert_eq!(
        (&job["params"], &job["retry"]["count"]),
        (&json!("to 甲: [x] #y\nowner: z"), &json!(3))
    );
    Ok(())
}

#[tokio::test]
async fn the_published_schema_is_the_programs_own() -> Result<()> {
    let printed =
        belfry_trials::process::Program::belfry()?.args(["schema"]).run().await?.success()?;
    let published = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../docs/job-file.schema.json"
    ))?;
    assert!(printed == published, "run: belfry schema > docs/job-file.schema.json");
    Ok(())
}
