use std::collections::HashSet;

use belfry_web::Locale;

use super::*;

/// Each argument is its own name between two marks.
fn example(entry: &'static Entry) -> Text {
    Text::coded(
        entry,
        entry.arguments.iter().map(|name| Text::plain(format!("«{name}»"))).collect(),
    )
}

#[test]
fn every_code_shows_all_its_arguments_in_both_languages() {
    let mut codes = HashSet::new();
    for entry in entries() {
        assert!(codes.insert(entry.code), "{} is there twice", entry.code);
        for (locale, sentence) in
            [(Locale::English, entry.english), (Locale::Chinese, entry.chinese)]
        {
            let shown = example(entry).render(locale);
            let places = sentence.replace("{{", "").matches('{').count();
            assert_eq!(shown.matches('«').count(), places, "{shown}");
            for name in entry.arguments {
                assert!(shown.contains(&format!("«{name}»")), "{}: {shown}", entry.code);
            }
        }
    }
}

#[test]
fn every_sentence_is_translated() {
    for entry in entries() {
        let own_words = |locale| Text::coded(entry, Vec::new()).render(locale);
        let has_words = own_words(Locale::English).contains(char::is_alphabetic);
        let is_chinese = own_words(Locale::Chinese).contains(|c| ('一'..='鿿').contains(&c));
        // Chinese needs no verb for "… is".
        let is_a_verb = entry.code == "one_closed_time";
        assert!(is_chinese || !has_words || is_a_verb, "{}", entry.code);
    }
}

#[test]
fn every_text_reads_back_as_it_was_stored() {
    let odd = [
        Text::default(),
        Text::plain("exit code 1"),
        Text::plain("\u{1e}{\"code\":\"required\"}"),
        Text::lines([required(), Text::plain("二"), stopping(killed_by("ann"))]),
    ];
    for text in entries().map(example).chain(odd) {
        assert_eq!(Text::from_column(&text.to_column()), text);
        assert_eq!(serde_json::from_value::<Text>(serde_json::json!(text)).unwrap(), text);
    }
    assert_eq!(Text::plain("exit code 1").to_column(), "exit code 1");
    let later = Text::from_column("\u{1e}{\"code\":\"pool_full\",\"with\":{\"pool\":\"gpu\"}}");
    assert_eq!(later.english(), "pool_full\ngpu");
}

#[test]
fn an_argument_stays_text_and_one_of_ours_is_translated() {
    let text = not_retried(refused("{why}", "{{}}"), paused_by("ann"));
    assert_eq!(text.english(), "{why} refused it: {{}} (not retried: ann paused the job)");
    assert_eq!(text.render(Locale::Chinese), "{why} 拒绝执行：{{}}（未重试：ann 暂停了任务）");
}
