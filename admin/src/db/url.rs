//! Reading a database URL: its file, or its TLS settings in the spellings of other drivers.
//!
//! sqlx ignores a parameter that it does not know, so a misspelt demand for a checked certificate
//! would quietly be none.

use std::str::FromStr;

use sqlx::mysql::{MySqlConnectOptions, MySqlSslMode};
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;
use url::Url;

use crate::base::Invalid;
use crate::base::input::{self, quote};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mode {
    Off,
    Preferred,
    Required,
    VerifyAuthority,
    VerifyHost,
}

/// In the order of [`Mode`].
struct Spelling {
    mode: &'static str,
    modes: [&'static str; 5],
    /// The authority's certificate, the client's, and the client's key.
    files: [&'static str; 3],
}

const POSTGRES: Spelling = Spelling {
    mode: "sslmode",
    modes: ["disable", "prefer", "require", "verify-ca", "verify-full"],
    files: ["sslrootcert", "sslcert", "sslkey"],
};
const MYSQL: Spelling = Spelling {
    mode: "ssl-mode",
    modes: ["disabled", "preferred", "required", "verify_ca", "verify_identity"],
    files: ["ssl-ca", "ssl-cert", "ssl-key"],
};

pub fn postgres(url: &str) -> Result<PgConnectOptions, String> {
    // PgBouncer refuses a connection that sets it, and no column here is a float.
    Ok(parse::<PgConnectOptions>(url, &POSTGRES)?.extra_float_digits(None))
}

pub fn mysql(url: &str) -> Result<MySqlConnectOptions, String> {
    parse(url, &MYSQL)
}

/// The same without TLS, if it was only preferred and the server's is too old to be spoken, as
/// MySQL 5.7's often is. That is what a server without TLS gets too.
pub fn without_failed_tls(
    options: &MySqlConnectOptions,
    error: &sqlx::Error,
) -> Option<MySqlConnectOptions> {
    let is_of_tls = match error {
        sqlx::Error::Tls(_) => true,
        sqlx::Error::Io(error) => error.kind() == std::io::ErrorKind::InvalidData,
        _ => false,
    };
    (is_of_tls && matches!(options.get_ssl_mode(), MySqlSslMode::Preferred))
        .then(|| options.clone().ssl_mode(MySqlSslMode::Disabled))
}

fn parse<O: FromStr<Err = sqlx::Error>>(url: &str, spelling: &Spelling) -> Result<O, String> {
    respelled(url, spelling)?.parse().map_err(|error| format!("is not valid: {error}"))
}

fn respelled(url: &str, spelling: &Spelling) -> Result<String, String> {
    let mut url = Url::parse(url).map_err(|error| format!("is not valid: {error}"))?;
    let (mut pairs, mut named, mut implied) = (Vec::new(), None, None);
    for (name, value) in url.query_pairs().into_owned() {
        let (key, word) = (plain(&name), plain(&value));
        let unknown = || format!("has {name}={}, which is not understood", quote(&value));
        let switch = |on, off| match word.as_str() {
            "true" | "1" | "yes" | "on" | "" => Ok(on),
            "false" | "0" | "no" | "off" => Ok(off),
            _ => mode(&word).map(Some).ok_or_else(unknown),
        };
        match key.as_str() {
            "sslmode" => named = named.max(Some(mode(&word).ok_or_else(unknown)?)),
            // These drivers check the host when they are asked for TLS.
            "ssl" | "tls" => {
                implied = implied.max(switch(Some(Mode::VerifyHost), Some(Mode::Off))?)
            }
            "usessl" => implied = implied.max(switch(Some(Mode::Required), Some(Mode::Off))?),
            "requiressl" => implied = implied.max(switch(Some(Mode::Required), None)?),
            "verifyservercertificate" | "sslverifycert" => {
                implied = implied.max(switch(Some(Mode::VerifyAuthority), None)?);
            }
            "sslverifyidentity" | "sslverifyservercert" => {
                implied = implied.max(switch(Some(Mode::VerifyHost), None)?);
            }
            "sslca" | "sslrootcert" | "serversslcert" => {
                pairs.push((spelling.files[0].into(), value))
            }
            "sslcert" => pairs.push((spelling.files[1].into(), value)),
            "sslkey" => pairs.push((spelling.files[2].into(), value)),
            _ if ["ssl", "tls", "cert", "truststore"].iter().any(|part| key.contains(part)) => {
                let Spelling { mode, files, .. } = spelling;
                return Err(format!(
                    "has the TLS setting {}, which Belfry does not know; it knows {mode} and {}",
                    quote(&name),
                    files.join(", ")
                ));
            }
            _ => pairs.push((name, value)),
        }
    }
    // Where they disagree, the stricter holds.
    let mode = named.max(implied).map(|mode| spelling.modes[mode as usize]);
    pairs.extend(mode.map(|mode| (spelling.mode.into(), mode.into())));
    url.set_query(None);
    if !pairs.is_empty() {
        url.query_pairs_mut().extend_pairs(pairs);
    }
    Ok(url.into())
}

fn mode(word: &str) -> Option<Mode> {
    Some(match word {
        "disable" | "disabled" | "none" => Mode::Off,
        "allow" | "prefer" | "preferred" => Mode::Preferred,
        "require" | "required" | "trust" | "skipverify" => Mode::Required,
        "verifyca" => Mode::VerifyAuthority,
        "verifyfull" | "verifyidentity" => Mode::VerifyHost,
        _ => return None,
    })
}

fn plain(text: &str) -> String {
    text.trim().to_ascii_lowercase().replace(['-', '_'], "")
}

/// For a command that must not make a new database in the wrong folder. `None` for a server's URL.
pub fn existing_file(url: &str) -> Result<Option<SqliteConnectOptions>, Invalid> {
    let refuse = |cause: String| Invalid::untranslated("--database-url", cause);
    let (scheme, rest) = input::trim(url).split_once(':').unwrap_or_default();
    if !scheme.eq_ignore_ascii_case("sqlite") {
        return Ok(None);
    }
    let options: SqliteConnectOptions =
        format!("sqlite:{rest}").parse().map_err(|error| refuse(format!("{error}")))?;
    let path = options.get_filename();
    if !path.is_file() {
        return Err(refuse(format!("there is no database at {}", path.display())));
    }
    Ok(Some(options))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_drivers_spelling_means_the_same() {
        for (query, on_mysql, on_postgres) in [
            ("sslMode=VERIFY_IDENTITY", "ssl-mode=verify_identity", "sslmode=verify-full"),
            (
                "ssl_mode=Verify-CA&SSL_CA=ca.pem",
                "ssl-ca=ca.pem&ssl-mode=verify_ca",
                "sslrootcert=ca.pem&sslmode=verify-ca",
            ),
            ("useSSL=true&verifyServerCertificate=true", "ssl-mode=verify_ca", "sslmode=verify-ca"),
            (
                "useSSL=false&serverTimezone=UTC",
                "serverTimezone=UTC&ssl-mode=disabled",
                "serverTimezone=UTC&sslmode=disable",
            ),
            ("tls=true", "ssl-mode=verify_identity", "sslmode=verify-full"),
            ("tls=skip-verify", "ssl-mode=required", "sslmode=require"),
        ] {
            let url = format!("db://ann@host/belfry?{query}");
            for (spelling, expected) in [(&MYSQL, on_mysql), (&POSTGRES, on_postgres)] {
                assert_eq!(
                    respelled(&url, spelling),
                    Ok(format!("db://ann@host/belfry?{expected}"))
                );
            }
        }
    }

    #[test]
    fn a_tls_setting_that_cannot_be_followed_is_refused() {
        for query in ["sslMode=VERIFY", "trustCertificateKeyStoreUrl=file:x", "useSSL=maybe"] {
            assert!(mysql(&format!("mysql://host/belfry?{query}")).is_err(), "{query}");
        }
    }
}
