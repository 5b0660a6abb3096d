use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::jobs::job::{JobSpec, Language, Task};

const JOB: &str = "group: billing\nname: 账单\ntask: {type: handler, name: invoice}\n";

fn read(texts: &[&str]) -> Result<Files, String> {
    let mut files = Files::default();
    for (name, text) in ["a.yaml", "b.yaml"].iter().zip(texts) {
        files.add(name.to_string(), text).map_err(|faults| faults.to_string())?;
    }
    Ok(files)
}

fn jobs(text: &str) -> Vec<JobSpec> {
    read(&[text]).unwrap().document.jobs.unwrap()
}

fn refusal(text: &str) -> String {
    read(&[text]).err().expect("a refusal")
}

fn listed(job: &str) -> String {
    format!("- {}\n", job.trim_end().replace('\n', "\n  "))
}

#[test]
fn a_job_a_list_and_a_document_say_the_same() {
    let expected = [JobSpec::new("billing", "账单", Task::Handler { name: "invoice".into() })];
    let templated = "templates:\n  base: &base {group: billing, task: {type: handler, name: invoice}}\n\
        jobs:\n  - {<<: *base, name: 账单, tags: , retry: }\n";
    for text in [JOB, &listed(JOB), &format!("---\njobs:\n{}", listed(JOB)), templated] {
        assert_eq!(jobs(text), expected, "{text}");
        assert_eq!(jobs(&text.replace('\n', "\r\n")), expected, "{text}");
    }
}

#[test]
fn what_looks_like_a_number_stays_the_text_that_was_typed() {
    for typed in
        ["007", "1.10", "no", "1e999", "2027-01-31", "0x1F", "123456789012345678901234567890"]
    {
        assert_eq!(jobs(&format!("{JOB}params: {typed}"))[0].params, typed);
    }
}

#[test]
fn a_refusal_names_the_file_the_line_and_the_field() {
    let second = |rest: &str| format!("{}{}", listed(JOB), listed(&format!("{JOB}{rest}")));
    for (text, expected) in [
        (second("routing: sideways"), "a.yaml:7: routing: \"sideways\" is not one of first"),
        (second("retry:\n  cuont: 3"), "a.yaml:8: retry.cuont: unknown field `cuont`"),
        (second("retry:\n  count: -3"), "a.yaml:8: retry.count: expected a whole number"),
        (second("tags: one"), "a.yaml:7: tags: must be a list"),
        (second("params: */5"), "a.yaml:7: no anchor has this name; put a value"),
        (second("params: !secret key"), "a.yaml:7: "),
        (second("name: again"), "a.yaml:7: duplicate"),
        (format!("{}- {{group: a, name: b}}", listed(JOB)), "a.yaml:4: task: is required"),
        ("groups:\n  - app: a\n    token: secret".into(), "a.yaml:3: token: unknown field"),
        (format!("{JOB}---\n{JOB}"), "a second document begins here"),
        ("# nothing\n".into(), "a.yaml:1: holds neither"),
    ] {
        assert!(refusal(&text).contains(expected), "{}", refusal(&text));
    }
}

#[test]
fn the_admins_complaints_are_traced_to_their_lines() {
    let second = format!(
        "# more\njobs:\n{}",
        listed(&format!("{JOB}schedule:\n  type: cron\n  zone: Mars"))
    );
    let problems =
        ["jobs[1].schedule.zone", "jobs[1].schedule.expression", "jobs[0].owner", "jobs"];
    let faults = read(&[JOB, &second])
        .unwrap()
        .locate(&problems.map(|field| crate::base::Invalid::untranslated(field, "no").into()));
    let expected = [
        "b.yaml:8: schedule.zone: no",
        "b.yaml:6: schedule.expression: no",
        "a.yaml:1: owner: no",
        "jobs: no",
    ];
    assert_eq!(faults.0, expected);
}

#[test]
fn nesting_and_aliases_have_limits() {
    for deep in ["[".repeat(100_000), "- ".repeat(100_000)] {
        assert!(refusal(&deep).contains("nested more than 32 deep"), "{}", refusal(&deep));
    }
    let level =
        |n: usize| format!("  l{n}: &l{n} [{}]\n", vec![format!("*l{}", n - 1); 40].join(","));
    let bomb = |seed: &str| {
        format!("templates:\n  l0: &l0 {seed}\n{}", (1..9).map(level).collect::<String>())
    };
    for seed in ["x", &"x".repeat(1 << 20)] {
        let refusal = refusal(&bomb(seed));
        assert!(refusal.contains("with its aliases written out"), "{refusal}");
    }
}

#[test]
fn a_script_is_written_as_a_block_and_defaults_are_left_out() {
    let file = "group: billing\nname: 账单\ntask:\n  type: script\n  language: shell\n  source: |\n    \
        if true; then\n    \techo \"你好: #1\"\n    fi\nretry:\n  count: 3\n";
    assert_eq!(job_text(&jobs(file)[0]).unwrap(), file);
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_reads_back_as_it_was_written(
        text in "([ \t\n\n#:'\"|>&*!%@`a0账~\\\\\\-\r\u{1b}\u{85}\u{a0}\u{2028}\u{feff}]|null|---|\\.\\.\\.|<<){0,12}",
    ) {
        let task = Task::Script { language: Language::Shell, source: text.clone() };
        let job = JobSpec { description: text.clone(), tags: vec![text], ..JobSpec::new("g", "n", task) };
        let document = Document { jobs: Some(vec![job; 2]), ..Document::default() };
        let written = write::text(&document).unwrap();
        prop_assert_eq!(read(&[&written]).map(|files| files.document), Ok(document), "{}", written);
    }
}

#[test]
fn every_fault_of_form_is_told_once_and_nothing_else() {
    let text = format!(
        "pols: []\npools:\n  - {{name: p, slots: many}}\njobs:\n{}{}{}",
        listed(&format!("{JOB}routing: sideways\nparams: 007\nretry: {{cuont: 3, count: x}}")),
        listed(JOB),
        listed("group: a\nname: 7\ntags: one\ntask: {type: script, language: cobol, source: x}")
    );
    let refusal = refusal(&text);
    let places =
        refusal.split("\nerror: ").map(|line| Vec::from_iter(line.split(": ").take(2)).join(" "));
    let expected = [
        "1 pols",
        "3 slots",
        "8 routing",
        "10 retry.count",
        "10 retry.cuont",
        "16 tags",
        "17 task.language",
    ];
    assert_eq!(
        Vec::from_iter(places),
        expected.map(|place| format!("a.yaml:{place}")),
        "{refusal}"
    );
}

#[test]
fn a_channels_secrets_come_only_from_the_environment() {
    let text = "channels:\n  - {name: a, type: lark, url: '${belfry.env.URL}', secret: hunter2}\n  \
        - {name: b, type: slack, url: '${belfry.env.UNSET}'}";
    let mut channels = read(&[text]).unwrap().document.channels;
    let faults =
        environment::fill(&mut channels, |name| (name == "URL").then(|| "https://a".into()));
    assert_eq!(channels[0].url.as_ref().unwrap().0, "https://a");
    let fields = Vec::from_iter(faults.iter().map(|fault| fault.field.as_str()));
    assert_eq!(fields, ["channels[0].secret", "channels[1].url"]);
    assert!(!format!("{faults:?}").contains("hunter2"));
}

#[test]
fn a_fault_in_a_template_is_told_once_at_its_own_line_and_each_missing_field_is_told() {
    let text = "templates:\n  t: &t\n    group: a\n    timeout_secs: 5\njobs:\n  - {<<: *t, name: b}\n  - {<<: *t, name: c}";
    assert_eq!(refusal(text).matches("a.yaml:4: timeout_secs").count(), 1, "{}", refusal(text));
    assert_eq!(
        refusal("name: a"),
        "a.yaml:1: group: is required\nerror: a.yaml:1: task: is required"
    );
}
