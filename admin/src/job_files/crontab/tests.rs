use std::process::Command;

use super::*;

fn converted(text: &str, is_system: bool) -> Converted {
    convert(
        text,
        &Settings { group: "ops", zone: &TimeZone::UTC, is_system, dialect: None, name_prefix: "" },
    )
}

fn source(job: &JobSpec) -> &str {
    match &job.task {
        Task::Script { source, .. } => source,
        Task::Handler { .. } => panic!("not a script"),
    }
}

fn output(crontab: &str) -> String {
    let job = &converted(crontab, false).jobs[0];
    let run = Command::new("bash").args(["-c", source(job)]).env("HOME", "/").output().unwrap();
    assert!(run.status.success(), "{run:?}");
    String::from_utf8(run.stdout).unwrap()
}

const USUAL: &str = "\
# m h  dom mon dow   command
MAILTO = \"ops@example.com, root\"
PATH=/usr/local/bin:/usr/bin:/bin

# 每晚备份
# Keeps a week.
30 2 * * 1-5\tcd /srv && /usr/bin/flock -n /tmp/b.lock ./bin/backup.sh --full >/dev/null 2>&1
# 0 3 * * * /retired
CRON_TZ=Asia/Shanghai
MAILTO=\"\"
@daily /usr/bin/php /var/www/backup.php
@reboot /bin/start
61 * * * * /bin/never
* * *
";

#[test]
fn comments_variables_and_schedules_carry_over() {
    let Converted { jobs, left_out, notes, .. } = converted(USUAL, false);
    let cron = |expression: &str, zone: &str| {
        Some(Schedule::Cron { expression: expression.into(), zone: zone.into() })
    };
    let [first, second] = jobs.as_slice() else { panic!("{jobs:?}") };
    assert_eq!(
        (first.path(), &first.schedule),
        ("ops/backup".into(), &cron("30 2 * * 1-5", "UTC"))
    );
    assert_eq!(
        (first.description.as_str(), &first.alarm.emails[..]),
        ("每晚备份\nKeeps a week.", &["ops@example.com".to_owned()][..])
    );
    assert_eq!(
        source(first),
        "export PATH=/usr/local/bin:/usr/bin:/bin\ncd ~ || exit\n\
         cd /srv && /usr/bin/flock -n /tmp/b.lock ./bin/backup.sh --full >/dev/null 2>&1\n"
    );
    assert_eq!(
        (second.name.as_str(), &second.schedule),
        ("backup-2", &cron("@daily", "Asia/Shanghai"))
    );
    assert!(second.description.is_empty() && second.alarm.emails.is_empty());

    assert_eq!(left_out.iter().map(|remark| remark.line).collect::<Vec<_>>(), [12, 13, 14]);
    for (remark, cause) in left_out.iter().zip(["@reboot", "minute", "five time fields"]) {
        assert!(remark.text.contains(cause), "{remark:?}");
    }
    assert!(
        matches!(&notes[..], [Remark { line: 2, text }, Remark { line: 9, .. }] if text.contains("\"root\"")),
        "{notes:?}"
    );
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_jobs() {
    assert_eq!(
        converted(&format!("\u{feff}{}", USUAL.replace('\n', " \r\n")), false),
        converted(USUAL, false)
    );
}

#[test]
fn the_script_does_what_cron_would() {
    assert_eq!(output("* * * * * printf '\\%s\\n' 100\\% # a comment"), "100%\n");
    assert_eq!(output("* * * * * cat; pwd%one $HOME%INPUT%50\\%%"), "one $HOME\nINPUT\n50%\n/\n");
    assert_eq!(output("A = ' it's $B '\n* * * * * echo \"[$A]\""), "[ it's $B ]\n");
    assert_eq!(output("SHELL=/bin/echo\n* * * * * it's"), "-c it's\n");
}

#[test]
fn a_system_crontab_names_a_user() {
    let text = "17 * * * * root cd / && run-parts --report /etc/cron.hourly\n";
    let system = converted(text, true);
    assert_eq!(
        (system.jobs[0].name.as_str(), system.jobs[0].owner.as_str()),
        ("run-parts-cron.hourly", "root")
    );
    assert!(system.notes[0].text.contains("executor's user"));
    assert!(converted(text, false).left_out[0].text.contains("--system"));
}

#[test]
fn no_job_is_made_in_a_zone_that_is_unknown() {
    let found = converted("CRON_TZ=Mars/Base\n@daily a\nCRON_TZ=\n@daily b\n", false);
    assert!(found.left_out[0].text.contains("Mars/Base"));
    assert_eq!((found.jobs.len(), found.jobs[0].name.as_str()), (1, "b"));
}

#[test]
fn a_file_with_other_columns_is_not_misread() {
    for (text, is_system, cause) in [
        ("17 * * * * deploy true\n@daily root true\n", false, "--system"),
        ("17 * * * * deploy cd /srv && ./a\n", false, "--system"),
        ("17 * * * * /bin/a --all\n", true, "not a user"),
        ("*/5 * * * * * /bin/a\n", false, "sixth time field"),
        ("0 0 2 * * ? /bin/a\n", false, "sixth time field"),
    ] {
        let Converted { jobs, left_out, .. } = converted(text, is_system);
        assert!(jobs.is_empty() && left_out[0].text.contains(cause), "{text}: {left_out:?}");
    }
}

/// The only job's expression, the last line of its script, and the notes.
fn read_as(text: &str, dialect: Option<Dialect>) -> (String, String, String) {
    let settings =
        Settings { group: "g", zone: &TimeZone::UTC, is_system: false, dialect, name_prefix: "" };
    let Converted { jobs, left_out, notes, .. } = convert(&format!("{text}\n"), &settings);
    let [job @ JobSpec { schedule: Some(Schedule::Cron { expression, zone }), .. }] = &jobs[..]
    else {
        panic!("{text}: {left_out:?}")
    };
    let notes = notes.into_iter().map(|note| note.text).collect();
    (format!("{expression} {zone}"), source(job).lines().last().unwrap().into(), notes)
}

#[test]
fn cronies_own_syntax_is_read() {
    let (expression, command, _) = read_as("-10 3 * * * -n /opt/bin/backup --quiet", None);
    assert_eq!((&*expression, &*command), ("10 3 * * * UTC", "/opt/bin/backup --quiet"));
    assert_eq!(read_as("10 3 * * * -ns -q /opt/bin/backup", None).1, "/opt/bin/backup");
    let values = |field: &str| {
        let drawn = (0..200).map(|job| read_as(&format!("{field} 4 * * mon~fri job{job}"), None).0);
        let values: Vec<u32> =
            drawn.map(|text| text.split(' ').next().unwrap().parse().unwrap()).collect();
        (*values.iter().min().unwrap(), *values.iter().max().unwrap())
    };
    assert_eq!(["5~9", "~3", "57~"].map(values), [(5, 9), (0, 3), (57, 59)]);
    assert_eq!(read_as("~ ~ * * * a", None), read_as("~ ~ * * * a", None));
    assert_eq!(converted("40~5 * * * * a\n5~70 * * * * a\n", false).left_out.len(), 2);
}

#[test]
fn a_line_that_the_crons_read_differently_has_a_note() {
    for (line, expression, command, note) in [
        (
            r"0 4 * * * find /a -exec rm {} \\;",
            "0 4 * * * UTC",
            r"find /a -exec rm {} \;",
            "--cron",
        ),
        (r"0 4 * * * tr -d '\\'", "0 4 * * * UTC", r"tr -d '\\'", "--cron"),
        ("CRON_TZ=Asia/Tokyo\n0 4 * * * a", "0 4 * * * Asia/Tokyo", "a", "ignore CRON_TZ"),
        ("TZ=Asia/Tokyo\n0 4 * * * a", "0 4 * * * UTC", "a", "moves no job"),
        ("RANDOM_DELAY=5\n0 4 * * * a", "0 4 * * * UTC", "a", "ignore RANDOM_DELAY"),
        ("A=b # c\n0 4 * * * a", "0 4 * * * UTC", "a", "part of the value"),
        ("0 4 * * * a >$(date +%F)", "0 4 * * * UTC", "a >$(date +%F)", "as under BusyBox"),
        ("0 4 * * * a \\\n  --all", "0 4 * * * UTC", "a --all", "joined"),
        ("0 4 * * * a '#b'", "0 4 * * * UTC", "a '#b'", "ends the line"),
        ("0 22-2 * * * a", "0 22-2 * * * UTC", "a", "match nothing"),
        ("0 2 * * fri-sun a", "0 2 * * fri-sun UTC", "a", "match nothing"),
        ("5/10 * * * * a", "5/10 * * * * UTC", "a", "steps on from 5"),
        ("*/90 * * * * a", "*/60 * * * * UTC", "a", "only minute 0"),
        ("0 2 */2 * * a", "0 2 */2 * * UTC", "a", "counts from 0"),
        ("0 2 * * 7 a", "0 2 * * 7 UTC", "a", "every day"),
        ("0 2 * * monday a", "0 2 * * monday UTC", "a", "three letters"),
        ("0 2 * * 5#3 a", "0 2 * * 5#3 UTC", "a", "Quartz"),
    ] {
        let read = read_as(line, None);
        assert!(
            read.0 == expression && read.1 == command && read.2.contains(note),
            "{line}: {read:?}"
        );
    }
    assert_eq!(read_as(r"*/5 1-3,7 * jul wed date +\%F # why", None).2, "");
    assert!(converted("@daily a", false).notes[0].text.contains("no line end"));
}

#[test]
fn a_cron_that_is_named_is_followed() {
    let line = "CRON_TZ=Asia/Tokyo\n@daily a \\\\ \\%";
    let [debian, cronie, busybox] = [Debian, Cronie, BusyBox].map(|cron| read_as(line, Some(cron)));
    assert_eq!((&*debian.0, &*debian.1), ("@daily UTC", r"a \ %"));
    assert_eq!(cronie, ("@daily Asia/Tokyo".into(), r"a \\ %".into(), String::new()));
    assert_eq!((&*busybox.0, &*busybox.1), ("@daily UTC", r"a \\ \%"));
}

#[test]
fn a_condition_that_does_not_hold_is_no_failure() {
    const IDLE: &str = "belfry-result: nothing to do, as its condition does not hold\n";
    for (command, code, printed) in [
        (r#"[ "$(echo 2; true && true)" = 1 ] && echo work"#, 0, IDLE),
        ("[ 1 = 1 ] && echo work 2>&1 && exit 3 # a && b", 3, "work\n"),
        ("echo a; cd / && test -e none && echo work;", 0, &format!("a\n{IDLE}")),
        ("cd /none && [ 1 = 2 ] && echo work", 1, ""),
        ("[ 1 = 2 ] || [[ 1 = 1 && 2 = 3 ]] && echo work", 0, IDLE),
        ("echo 2 | grep -q 1 && echo work", 0, IDLE),
        ("[ -e none ] && if true; then echo a && echo b; fi", 0, IDLE),
        ("[ 1 = 2 ] && echo work || echo else", 0, "else\n"),
        ("[ 1 -eq x ] && echo work", 1, ""),
        ("false && echo work", 1, ""),
    ] {
        let job = &converted(&format!("@daily {command}"), false).jobs[0];
        let run = Command::new("bash").args(["-c", source(job)]).env("HOME", "/").output().unwrap();
        assert_eq!(
            (run.status.code(), &*run.stdout),
            (Some(code), printed.as_bytes()),
            "{command}"
        );
    }
}

#[test]
fn a_job_is_named_after_its_work() {
    for (command, name) in [
        (r#"[ "$(date +\%d -d tomorrow)" = 01 ] && /opt/bin/month-end.sh"#, "month-end"),
        ("date >> /var/log/a.log; sleep 5; /opt/备份.sh", "备份"),
        (
            "flock -w 5 /run/lock/a nice -n 9 timeout 1h /venv/bin/python3.11 -u -m shop.bill",
            "shop.bill",
        ),
        ("flock -n /tmp/a -c 'cd /srv && A=b ./sync.sh' >/dev/null", "sync"),
        ("sudo -u ann /usr/bin/php8.2 /srv/artisan schedule:run", "artisan-schedule-run"),
        ("cd /srv && python manage.py clearsessions", "manage-clearsessions"),
        (". /data/dyndns.sh", "dyndns"),
        ("envdir /etc/wal-e/env /usr/bin/clean-wale", "clean-wale"),
        ("python /srv/crawler/main.py", "crawler-main"),
        ("curl -fsS -m 10 https://shop.example/api/close-day?token=abc", "curl-close-day"),
        (
            "test -x /usr/sbin/anacron || ( cd / && run-parts --report /etc/cron.daily )",
            "run-parts-cron.daily",
        ),
        ("if [ -x /bin/a ]; then /usr/lib/php/sessionclean; fi", "sessionclean"),
        ("pgrep worker || nohup java -Xmx1g -jar /opt/worker.jar &", "worker"),
        ("find /srv/tmp -mtime +7 -delete", "find-tmp"),
        ("echo hello", "echo"),
    ] {
        assert_eq!(converted(&format!("@daily {command}"), false).jobs[0].name, name, "{command}");
    }
}

#[test]
fn no_secret_reaches_a_job_or_a_remark() {
    for line in [
        "PGPASSWORD=hunter2\n@daily pg_dump shop",
        "DB=postgres://ann:hunter2@db/shop\n@daily a",
        "# call it with --password=hunter2\n@daily PGPASSWORD=hunter2 a",
        "@daily mysqldump -u root -phunter2 shop",
        "@daily sh -c 'mysql -p\"hunter2\"'",
        "@daily a --api-key 'x hunter2'",
        "@daily curl -su ann:hunter2 http://a",
        "@daily curl -H 'Authorization: Bearer hunter2' -H \"X-Api-Key: hunter2\" http://a",
        "@daily curl -d '{\"token\": \"hunter2\"}' 'https://a/send?b=1&access_token=hunter2'",
        "@daily wget ftp://ann:a@hunter2@host/",
        "@daily sshpass -p hunter2 scp a b: && redis-cli -h db -a hunter2 save",
    ] {
        let found = converted(&format!("{line}\n"), false);
        assert!(!format!("{found:?}").contains("hunter2") && found.jobs.len() == 1, "{found:?}");
        assert!(found.notes[0].text.contains("from the secret ops/"), "{found:?}");
    }
    assert_eq!(without_secrets("@reboot a --password=hunter2 -v"), "@reboot a --password=*** -v");
    assert_eq!(without_secrets("backup, password hunter2"), "backup, password ***");
    assert_eq!(without_secrets("password rotation"), "password rotation");
    let harmless = "SSH_AUTH_SOCK=/run/a\nTLS_KEY=/etc/a.pem\nAUTHOR=ann\n\
        @daily mysql -p db -P3306 --password=$PW --no-password a; mkdir -p b; curl http://a:80/c@d\n";
    assert_eq!(converted(harmless, false).notes, []);
}

#[test]
fn a_script_takes_its_secrets_from_its_variables() {
    let crontab = r#"TOKEN=a
        @daily echo $TOKEN --pass='b' "--pass=c" pass=d 'x pass=e'"#;
    let Converted { jobs, secrets, .. } = converted(crontab, false);
    let job = &jobs[0];
    assert!(job.secret_names().eq(secrets.keys()));
    assert_eq!(
        Vec::from_iter(secrets.into_values().flatten().map(|value| value.0)),
        ["b", "c", "d", "e", "a"]
    );
    let mut bash = Command::new("bash");
    bash.args(["-c", source(job)]).env("HOME", "/");
    bash.env("TOKEN", "t").envs((1..=4).map(|n| (format!("SECRET_{n}_ECHO"), format!("*  {n}"))));
    assert_eq!(bash.output().unwrap().stdout, b"t --pass=*  1 --pass=*  2 pass=*  3 x pass=*  4\n");
}

#[test]
fn a_program_that_fails_before_a_test_is_not_taken_for_nothing_to_do() {
    for (command, succeeds) in [
        ("echo down | grep -q UP", true),
        ("sh -c 'exit 7' | grep -q UP", false),
        ("grep a /dev/null | grep -q b", true),
        ("yes | grep -q y", true),
    ] {
        let Converted { jobs, notes, .. } =
            converted(&format!("@daily {command} && true\n"), false);
        let run =
            Command::new("bash").args(["-c", source(&jobs[0])]).env("HOME", "/").output().unwrap();
        assert_eq!(run.status.success(), succeeds, "{command}");
        assert!(notes[0].text.contains("nothing to do"), "{notes:?}");
    }
    for command in ["( [ -f /a ] && work ) >/dev/null", "bash -c '[ -f /a ] && work'"] {
        assert!(read_as(&format!("@daily {command}"), None).2.contains("the job fails whenever"));
    }
}

#[test]
fn each_secret_has_a_name_of_its_own_and_is_withheld_wherever_it_comes_again() {
    let crontab = "TOKEN_TTL=3600\nPGPASSWORD=firstPw1\n# old password: S3cretC\n@daily psql a\n\
        PGPASSWORD=secondPw2\nURL=http://h/?k=secondPw2\n@daily mysqldump -pAAA111 firstPw1\n";
    let settings = Settings {
        group: "g",
        zone: &TimeZone::UTC,
        is_system: false,
        dialect: None,
        name_prefix: "web-",
    };
    let jobs = convert(crontab, &settings).jobs;
    let all = format!("{jobs:?}");
    assert!(
        ["firstPw1", "secondPw2", "S3cretC", "AAA111"].iter().all(|secret| !all.contains(secret)),
        "{all}"
    );
    assert_eq!(jobs[0].name, "web-psql");
    assert!(source(&jobs[0]).starts_with("export TOKEN_TTL=3600\ncd"));
    assert_eq!(jobs[0].env["PGPASSWORD"], "${belfry.secret.WEB_PGPASSWORD}");
    assert_eq!(jobs[1].env["PGPASSWORD"], "${belfry.secret.WEB_PGPASSWORD_2}");
    assert!(source(&jobs[1]).contains("SECRET_1_WEB_MYSQLDUMP"));
}
