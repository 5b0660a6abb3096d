//! An executor's labels, such as `gpu` or `site=berlin`, by which jobs choose where they run.

pub const MAX_LABELS: usize = 50;
pub const MAX_CHARS: usize = 300;
/// Every executor has this label, with its host's name unless it is given another value.
pub const HOST: &str = "host";

/// In lower case and without spaces around its parts. `None` unless it is `KEY` or `KEY=VALUE`.
pub fn clean(typed: &str) -> Option<String> {
    let lowered = typed.to_lowercase();
    let parts = Vec::from_iter(lowered.split(['=', '＝']).map(str::trim));
    let is_word = |part: &&str| {
        !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "-_.:/".contains(c))
    };
    Some(parts.join("=")).filter(|label| {
        parts.len() <= 2 && parts.iter().all(is_word) && label.chars().count() <= MAX_CHARS
    })
}

/// Both are clean. A key alone is met by that key with any value.
pub fn meets(label: &str, required: &str) -> bool {
    label.strip_prefix(required).is_some_and(|rest| rest.is_empty() || rest.starts_with('='))
}

/// The label that an executor on this host has by default.
pub fn of_this_host() -> Option<String> {
    clean(&format!("{HOST}={}", rustix::system::uname().nodename().to_string_lossy()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_read_as_people_type_it() {
        assert_eq!(clean(" Site ＝ 北京 ").as_deref(), Some("site=北京"));
        assert_eq!(["", "a b", "a=", "=b", "a=b=c", "a,b"].map(clean), [const { None }; 6]);
    }

    #[test]
    fn a_key_alone_takes_any_value() {
        assert!(meets("gpu", "gpu") && meets("gpu=a100", "gpu") && meets("gpu=a100", "gpu=a100"));
        assert!(!meets("gpus", "gpu") && !meets("gpu", "gpu=a100") && !meets("gpu=a100", "gpu=a1"));
    }
}
