//! Base URLs of admins and executors.

use url::Url;

/// The longest address, in bytes.
pub const MAX_LENGTH: usize = 255;

/// Why an address was refused. `HasLogin` does not repeat the address, as that holds a password.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("an address has at most {MAX_LENGTH} bytes")]
    TooLong,
    #[error("{0:?} must start with http:// or https://")]
    NotHttp(String),
    #[error("{0:?} contains a space or a control character")]
    HasSpace(String),
    #[error("{0:?} is not a URL: {1}")]
    NotUrl(String, url::ParseError),
    #[error("an address cannot hold a user name or a password")]
    HasLogin,
    #[error("{0:?} cannot have a query or a fragment")]
    HasQuery(String),
}

/// Checks that `address` can serve as the base of a peer's routes.
pub fn check(address: &str) -> Result<(), Fault> {
    if address.len() > MAX_LENGTH {
        return Err(Fault::TooLong);
    }

    let lower = address.to_ascii_lowercase();
    if !lower.starts_with("http://") && !lower.starts_with("https://") {
        return Err(Fault::NotHttp(address.into()));
    }
    if address.contains(|c: char| c.is_whitespace() || c.is_control()) {
        return Err(Fault::HasSpace(address.into()));
    }
    match Url::parse(address) {
        Err(error) => Err(Fault::NotUrl(address.into(), error)),
        // Not quoted, because it would put the password into a log.
        Ok(url) if !url.username().is_empty() || url.password().is_some() => Err(Fault::HasLogin),
        Ok(url) if url.query().is_some() || url.fragment().is_some() => {
            Err(Fault::HasQuery(address.into()))
        }
        Ok(_) => Ok(()),
    }
}

/// Joins with exactly one slash, as Java executors match the whole request target.
pub fn join(base: &str, route: &str) -> String {
    [base.trim_end_matches('/'), "/", route.trim_start_matches('/')].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_with_one_slash() {
        assert_eq!(join("http://a:1", "/run"), "http://a:1/run");
        assert_eq!(join("http://a:1/", "/run"), "http://a:1/run");
        assert_eq!(join("http://a:1/job", "run"), "http://a:1/job/run");
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (address, cause) in [
            ("worker:9999", "must start with http://"),
            ("http://worker:99999", "invalid port"),
            ("http://wor ker", "a space"),
            ("http://worker/?a=1", "a query"),
            ("http://me:secret@worker/", "a password"),
        ] {
            let error = check(address).unwrap_err();
            let error = error.to_string();
            assert!(error.contains(cause) && !error.contains("secret"), "{error}");
        }
        assert_eq!(check("HTTPS://worker:9999/job"), Ok(()));
    }
}
