use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::*;

const SECRET: &str = "p'a\"ss w/ö<rd>+密\\码9";

fn mask() -> Mask {
    Mask::new(vec![SECRET.into()])
}

fn streamed(mask: &Mask, pieces: impl IntoIterator<Item: AsRef<[u8]>>) -> String {
    let mut stream = Stream::new(mask);
    let mut out = Vec::from_iter(pieces.into_iter().flat_map(|piece| stream.push(piece.as_ref())));
    out.extend(stream.finish());
    String::from_utf8(out).unwrap()
}

#[test]
fn each_usual_spelling_is_masked() {
    for spelling in [
        SECRET,
        r#"p'\''a"ss w/ö<rd>+密\码9"#,
        r#"p\'a\"ss\ w/ö\<rd\>+密\\码9"#,
        r#"p'a\"ss w\/\u00f6<rd>+\u5bc6\\\u78019"#,
        r#"p'a\"ss w/ö\u003crd\u003e+密\\码9"#,
        r#"p\'a"ss w/\xc3\xb6<rd>+\xe5\xaf\x86\\\xe7\xa0\x819"#,
        r#"p\'a"ss w/\303\266<rd>+\345\257\206\\\347\240\2019"#,
        r#"p\'a"ss w/\xf6<rd>+\u5bc6\\\u78019"#,
        "p&#x27;a&quot;ss w/ö&lt;rd&gt;+密\\码9",
        "p%27a%22ss%20w%2F%C3%B6%3Crd%3E%2B%E5%AF%86%5C%E7%A0%819",
        "p%27a%22ss+w%2f%c3%b6%3crd%3e%2b%e5%af%86%5c%e7%a0%819",
        "p'a%22ss%20w%2F%C3%B6%3Crd%3E%2B%E5%AF%86%5C%E7%A0%819",
        "p'a&quot;ss w/ö&lt;rd&gt;+密\\码9",
        STANDARD.encode(SECRET).trim_end_matches('='),
    ] {
        assert_eq!(mask().text(&format!("<{spelling}>")), "<***>", "{spelling}");
    }
}

#[test]
fn base64_is_masked_wherever_the_secret_begins_in_it() {
    for user in ["", "a:", "ab:", "abc:"] {
        let masked = mask().text(&STANDARD.encode(format!("{user}{SECRET}\n")));
        assert!(masked.contains(MASKED) && masked.len() <= 14, "{masked}");
    }
}

#[test]
fn it_is_masked_wherever_the_writes_divide_it() {
    let (mask, text) = (mask(), format!("one\n{SECRET}{SECRET} two p\n{SECRET}"));
    let expected = "one\n*** two p\n***";
    assert_eq!(streamed(&mask, text.as_bytes().chunks(1)).replace("******", MASKED), expected);
    for at in 0..=text.len() {
        let (first, second) = text.as_bytes().split_at(at);
        assert_eq!(streamed(&mask, [first, second]).replace("******", MASKED), expected, "{at}");
    }
}

#[test]
fn a_line_is_held_back_only_when_much_of_a_secret_ends_it() {
    let mask = Mask::new(vec!["open-sesame".into()]);
    let mut stream = Stream::new(&mask);
    assert_eq!(stream.push(b"go\n"), b"go\n");
    assert_eq!(stream.push(b"pen-sesame, open-\r\n"), b"***, ");
    assert_eq!(stream.push(b"sesame\n"), b"***\n***\n");
    assert_eq!(streamed(&mask, ["open-\n", "ended\n"]), "open-\nended\n");
}

#[test]
fn the_lines_of_a_secret_are_masked_alone_but_for_short_ones() {
    let mask = Mask::new(vec!["{\n  \"key\": \"0123456789\"\n}\n".into()]);
    assert_eq!(mask.text("{\nkey: 0123456789\n}"), "{\n***\n}");
}

#[test]
fn a_secret_that_was_cut_off_is_masked() {
    let mask = Mask::new(vec!["open-sesame".into()]);
    assert_eq!(mask.cut_text("say open-ses…"), "say ***…");
    assert_eq!(mask.cut_text("go…"), "go…");
    assert_eq!(streamed(&mask, ["say open-ses"]), "say ***");
}
