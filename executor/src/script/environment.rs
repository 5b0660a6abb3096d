//! Which of the executor's own variables a program must not inherit.

use std::ffi::OsStr;

/// A shorter token could be part of an unrelated value by chance.
const DISTINCT_TOKEN_BYTES: usize = 8;

/// Whoever has the token can pose as an executor of the group, and call the others.
pub fn is_private(name: &OsStr, value: &OsStr, token: &str) -> bool {
    let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
    let upper = name.to_uppercase();
    let is_xxl_secret = upper.contains("XXL")
        && ["TOKEN", "PASSWORD", "SECRET"].iter().any(|word| upper.contains(word));
    // Such as one that a properties file refers to, or a Java command line.
    let holds_token = token.len() >= DISTINCT_TOKEN_BYTES && value.contains(token);
    name.starts_with("BELFRY_") || is_xxl_secret || holds_token
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_token_is_withheld_under_any_name_and_nothing_else_is() {
        for (name, value, token, expected) in [
            ("XXL_JOB_ACCESS_TOKEN", "another", "own-token", true),
            ("xxl.job.admin.accessToken", "another", "own-token", true),
            ("JAVA_OPTS", "-Dxxl.job.accessToken=own-token", "own-token", true),
            ("XXL_JOB_ADMIN_ADDRESSES", "http://admin", "own-token", false),
            ("GITHUB_TOKEN", "another", "own-token", false),
            ("PATH", "/bin", "bin", false),
        ] {
            assert_eq!(is_private(name.as_ref(), value.as_ref(), token), expected, "{name}");
        }
    }
}
