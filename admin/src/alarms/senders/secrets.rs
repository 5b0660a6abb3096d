//! Keeping credentials out of what a server or a library says.
//!
//! An echo may be cut, escaped or in another letter case, so a search for the whole secret is
//! not enough. Runs of letters and digits survive all that, and are what is looked for.

use percent_encoding::percent_decode_str;
use url::Url;

use super::signature::base64;
use crate::base::input;

const MASK: &str = "***";
/// A word that has this many characters in a row in common with a secret is masked.
const TELLING_LENGTH: usize = 6;
/// More than a cause can hold.
const MAX_CHARS: usize = 1_000;
/// The services' fixed path segments, which their explanations also use as words.
const PUBLIC_SEGMENTS: [&str; 6] = ["bot", "hook", "robot", "send", "services", "webhook"];

#[derive(Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn add(&mut self, secret: &str) {
        if !secret.is_empty() {
            self.0.extend([secret.to_owned(), decode(secret)]);
        }
    }

    /// Any part of a webhook's URL may be its token, even the host.
    pub fn add_url(&mut self, url: &Url) {
        self.add(url.host_str().unwrap_or_default());
        for segment in url.path().split('/').filter(|part| !PUBLIC_SEGMENTS.contains(part)) {
            self.add(segment);
        }
        for pair in url.query().unwrap_or_default().split('&') {
            let value = pair.split_once('=').map(|(_, value)| value.trim_end_matches('='));
            self.add(value.filter(|value| !value.is_empty()).unwrap_or(pair));
        }
        if !url.username().is_empty() || url.password().is_some() {
            self.add_login(&decode(url.username()), &decode(url.password().unwrap_or_default()));
        }
    }

    /// With the forms that HTTP's Basic and SMTP's PLAIN and LOGIN give it.
    pub fn add_login(&mut self, user: &str, password: &str) {
        self.add(user);
        self.add(password);
        for form in
            [user, password, &format!("{user}:{password}"), &format!("\0{user}\0{password}")]
        {
            self.add(&base64(form.as_bytes()));
        }
    }

    pub fn mask(&self, text: &str) -> String {
        let mut text = decode(&input::shorten(text.trim(), MAX_CHARS));
        // Secrets in other scripts, or of punctuation, have no words to be known by.
        for secret in self.0.iter().filter(|secret| !secret.chars().all(is_in_word)) {
            text = text.replace(secret, MASK);
        }
        let lower: Vec<_> = self.0.iter().map(|secret| secret.to_ascii_lowercase()).collect();
        let pieces: Vec<_> = lower.iter().flat_map(|secret| secret.split(is_gap)).collect();
        let mut masked = String::new();
        for part in text.split_inclusive(is_gap) {
            let word = part.trim_end_matches(is_gap);
            let lower = word.to_ascii_lowercase();
            let is_secret = pieces.iter().any(|piece| betrays(&lower, piece));
            masked.extend([if is_secret { MASK } else { word }, &part[word.len()..]]);
        }
        masked
    }
}

fn betrays(word: &str, piece: &str) -> bool {
    let mut windows = word.as_bytes().windows(TELLING_LENGTH);
    (!word.is_empty() && word == piece)
        || windows.any(|window| piece.as_bytes().windows(TELLING_LENGTH).any(|w| w == window))
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric()
}

fn is_gap(c: char) -> bool {
    !is_in_word(c)
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
