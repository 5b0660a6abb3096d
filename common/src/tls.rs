//! Certificates and keys, from PEM files.

use std::path::Path;
use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
pub use tokio_rustls::TlsAcceptor;

/// Certificate authorities that are trusted besides the system's.
#[derive(Debug, Clone, Default)]
pub struct Authorities(pub(crate) Vec<CertificateDer<'static>>);

impl Authorities {
    pub fn read(file: Option<&Path>) -> Result<Self, String> {
        file.map_or(Ok(Vec::new()), certificates).map(Self)
    }

    pub fn in_der_form(&self) -> impl Iterator<Item = &[u8]> {
        self.0.iter().map(AsRef::as_ref)
    }
}

/// Which of a server's two files is at fault, and why.
#[derive(Debug)]
pub enum IdentityError {
    Certificate(String),
    Key(String),
}

/// For a server. `certificate` holds its own first, and then those that lead to the authority.
pub fn acceptor(certificate: &Path, key: &Path) -> Result<TlsAcceptor, IdentityError> {
    let chain = certificates(certificate).map_err(IdentityError::Certificate)?;
    let private = parse(key, "unencrypted private key", PrivateKeyDer::from_pem_slice)
        .map_err(IdentityError::Key)?;
    let config = rustls::ServerConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, private))
        .map_err(|error| {
            let (key, certificate) = (key.display(), certificate.display());
            IdentityError::Key(format!("{key} cannot be used with {certificate}: {error}"))
        })?;
    Ok(Arc::new(config).into())
}

fn certificates(file: &Path) -> Result<Vec<CertificateDer<'static>>, String> {
    parse(file, "certificate", |text| {
        let all: Vec<_> = CertificateDer::pem_slice_iter(text).collect::<Result<_, _>>()?;
        if all.is_empty() { Err(pem::Error::NoItemsFound) } else { Ok(all) }
    })
}

fn parse<T>(
    file: &Path,
    what: &str,
    read: impl FnOnce(&[u8]) -> Result<T, pem::Error>,
) -> Result<T, String> {
    let name = file.display();
    let bytes = std::fs::read(file).map_err(|error| format!("cannot read {name}: {error}"))?;
    // The parser's own message can quote a line of a key.
    read(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
        .map_err(|_| format!("{name} holds no {what} in PEM form"))
}

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but needs only a C compiler")]
pub(crate) fn own_provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// The process-wide provider if there is one. This installs none.
pub(crate) fn provider() -> Arc<CryptoProvider> {
    CryptoProvider::get_default().cloned().unwrap_or_else(|| own_provider().into())
}
