//! A real OpenLDAP server, with TLS, on loopback.

use std::fs;
use std::net::TcpListener;
use std::path::PathBuf;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::process::{Process, Program};
use crate::wait::until;

pub const BASE_DN: &str = "dc=example,dc=com";
pub const MANAGER: (&str, &str) = ("cn=manager,dc=example,dc=com", "the manager's password");
/// Its members are all the people.
pub const GROUP_DN: &str = "cn=ops,dc=example,dc=com";

pub struct Slapd {
    pub process: Process,
    /// For StartTLS, and for TLS from the start.
    pub urls: [String; 2],
    /// Its self-signed certificate.
    pub certificate: PathBuf,
    _folder: TempDir,
}

impl Slapd {
    /// `people` are names, each with its password.
    pub async fn start(people: &[(&str, &str)]) -> Result<Self> {
        let root = std::env::var("BELFRY_TEST_SLAPD")
            .context("set BELFRY_TEST_SLAPD to / or to where Debian's slapd is unpacked")?;
        let folder = TempDir::new()?;
        let (home, (manager, password)) = (folder.path().display(), MANAGER);
        let own = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()])?;
        // `bind_anon_dn` lets a bind with an empty password succeed, as Active Directory does.
        let settings = format!(
            "include {root}/etc/ldap/schema/core.schema\ninclude {root}/etc/ldap/schema/cosine.schema\n\
             modulepath {root}/usr/lib/ldap\nmoduleload back_mdb\nmoduleload memberof\n\
             TLSCertificateFile {home}/certificate\nTLSCertificateKeyFile {home}/key\n\
             allow bind_anon_dn\nsecurity tls=1\n\
             database mdb\ndirectory {home}\nsuffix {BASE_DN}\nrootdn {manager}\nrootpw \"{password}\"\n\
             overlay memberof\n"
        );
        let mut entries = format!("dn: {BASE_DN}\nobjectClass: domain\ndc: example\n\n");
        let mut group = format!("dn: {GROUP_DN}\nobjectClass: groupOfNames\ncn: ops\n");
        for (name, password) in people {
            entries += &format!(
                "dn: uid={name},{BASE_DN}\nobjectClass: account\nobjectClass: simpleSecurityObject\n\
                 uid: {name}\nuserPassword: {password}\nmemberOf: {GROUP_DN}\n\n"
            );
            group += &format!("member: uid={name},{BASE_DN}\n");
        }
        for (name, text) in [
            ("settings", settings),
            ("entries", entries + &group),
            ("certificate", own.cert.pem()),
            ("key", own.signing_key.serialize_pem()),
        ] {
            fs::write(folder.path().join(name), text)?;
        }
        let slapd = |args: &[&str]| {
            let program = Program::new(format!("{root}/usr/sbin/slapd"))?
                .args(args)
                .args(["-f", &format!("{home}/settings")]);
            anyhow::Ok(program.env(
                "LD_LIBRARY_PATH",
                &format!("{root}/usr/lib/{}-linux-gnu", std::env::consts::ARCH),
            ))
        };
        slapd(&["-T", "add", "-l", &format!("{home}/entries")])?.run().await?.success()?;
        let [plain, secure] =
            [TcpListener::bind("127.0.0.1:0")?, TcpListener::bind("127.0.0.1:0")?]
                .map(|free| free.local_addr());
        let (plain, secure) = (plain?, secure?);
        let urls = [format!("ldap://{plain}"), format!("ldaps://{secure}")];
        let process = slapd(&["-d", "0", "-h", &urls.join(" ")])?.spawn()?;
        until("slapd", async || Ok(tokio::net::TcpStream::connect(secure).await.ok())).await?;
        Ok(Self { process, urls, certificate: folder.path().join("certificate"), _folder: folder })
    }
}
