//! The spellings in which programs commonly print a secret.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};

/// A shorter line of a secret, such as a lone brace, would mask much else.
const SHORTEST_LINE: usize = 8;
/// Base64 is often wrapped with indents or cut short, so each piece of it is also masked alone.
const BASE64_PIECE: usize = 12;
/// The punctuation that the usual URL encoders leave as it is.
const KEPT_IN_URLS: [&[u8]; 8] = [
    b"",
    b"-._~",
    b"-._",
    b"-._*",
    b"-._~/",
    b"-._~!*'()",
    b"-._~!*'();,/?:@&=+$#",
    b"-._~!*'();,/:@&=+$%[]|^\\",
];

pub fn of(secret: &str) -> Vec<String> {
    let mut forms = vec![secret.to_owned(), secret.trim().to_owned()];
    forms.extend(
        ["'", "&#39;", "&#039;", "&#x27;"]
            .map(|quote| escaped_for_html(secret).replace('\'', quote)),
    );
    let lines = secret.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_LINE);
    forms.extend(lines.map(str::to_owned));
    forms.push(secret.bytes().map(|byte| format!("{byte:02x}")).collect());
    forms.extend(with_escapes(secret));
    for kept in KEPT_IN_URLS {
        let encode = |byte: u8| match byte.is_ascii_alphanumeric() || kept.contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        let encoded: String = secret.bytes().map(encode).collect();
        forms.extend([encoded.replace("%20", "+"), encoded]);
    }
    forms.extend(in_base64(secret.as_bytes()));
    forms
}

/// As a string literal, in JSON and in the languages that escape what is not ASCII.
fn with_escapes(secret: &str) -> Vec<String> {
    let json = serde_json::Value::from(secret).to_string();
    let escaping = |is_escaped: fn(&char) -> bool, escape: fn(char) -> String| {
        json.chars().map(|c| if is_escaped(&c) { escape(c) } else { c.to_string() }).collect()
    };
    let utf16: fn(char) -> String =
        |c| c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect();
    let escapes: [fn(char) -> String; 5] = [
        utf16,
        // Python's and Ruby's bytes.
        |c| c.to_string().bytes().map(|byte| format!("\\x{byte:02x}")).collect(),
        // Bash without a UTF-8 locale, as in most containers.
        |c| c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
        // Python's text where only ASCII can be written.
        |c| match u32::from(c) {
            code @ ..=0xff => format!("\\x{code:02x}"),
            code @ ..=0xffff => format!("\\u{code:04x}"),
            code => format!("\\U{code:08x}"),
        },
        // UTF-8 that was read as Latin-1.
        |c| c.to_string().bytes().map(char::from).collect(),
    ];
    let mut forms = Vec::from(escapes.map(|escape| escaping(|c| !c.is_ascii(), escape)));
    // Go's JSON.
    forms.push(escaping(|c| "<>&".contains(*c), utf16));
    forms.push(json);
    forms
}

fn escaped_for_html(secret: &str) -> String {
    secret.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Inside longer text, such as `user:password`, its base64 depends on where it begins. The
/// characters at its ends also depend on its neighbours, and are left out.
fn in_base64(secret: &[u8]) -> Vec<String> {
    let mut forms = Vec::new();
    for engine in [STANDARD_NO_PAD, URL_SAFE_NO_PAD] {
        forms.push(engine.encode(secret));
        for offset in 0..3 {
            let shifted = [&[0, 0][..offset], secret].concat();
            let encoded = engine.encode(&shifted);
            let own = encoded.get((offset * 4).div_ceil(3)..shifted.len() * 4 / 3).unwrap_or("");
            let ends = (BASE64_PIECE..=own.len()).step_by(BASE64_PIECE).chain([own.len()]);
            let pieces = ends.filter_map(|end| own.get(end.checked_sub(BASE64_PIECE)?..end));
            forms.extend(pieces.chain([own]).map(str::to_owned));
        }
    }
    forms.retain(|form| form.len() >= super::TELLING_BYTES);
    forms
}
