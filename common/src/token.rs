//! The access tokens that admins and executors show each other.

use subtle::ConstantTimeEq;

/// The longest token, in bytes.
pub const MAX_LENGTH: usize = 255;

/// Checks that `token` can travel in a header. The error never repeats it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("a token cannot be empty")]
    Empty,
    #[error("a token has at most {MAX_LENGTH} characters")]
    TooLong,
    #[error("a token may hold only ASCII letters, digits and punctuation")]
    NotAscii,
}

pub fn check(token: &str) -> Result<(), Fault> {
    if token.is_empty() {
        Err(Fault::Empty)
    } else if token.len() > MAX_LENGTH {
        Err(Fault::TooLong)
    } else if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        Err(Fault::NotAscii)
    } else {
        Ok(())
    }
}

/// Compares in constant time. An empty token matches nothing.
pub fn matches(expected: &str, presented: &str) -> bool {
    !expected.is_empty() && bool::from(expected.as_bytes().ct_eq(presented.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_token_never_turns_the_check_off() {
        assert!(!matches("", ""));
        assert!(!matches("secret", ""));
        assert!(!matches("secret", "Secret"));
        assert!(matches("secret", "secret"));
    }
}
