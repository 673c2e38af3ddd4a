//! The TLS settings. The client would leave the choice of cryptography to rustls, which panics if the features that
//! other crates turn on do not settle it.
//!
//! Files are read again at each connection, so that a certificate can be renewed while the game runs.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use async_nats::rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use async_nats::rustls::client::{ResolvesClientCert, Resumption, WebPkiServerVerifier};
use async_nats::rustls::crypto::{self, CryptoProvider};
use async_nats::rustls::pki_types::pem::PemObject;
use async_nats::rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use async_nats::rustls::sign::CertifiedKey;
use async_nats::rustls::{self, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};

use super::error::BridgeError;

#[derive(Clone, Debug, Default)]
pub(super) struct TlsFiles {
    /// With none, the system's authorities are trusted.
    pub(super) roots: Vec<PathBuf>,
    /// A certificate and its key.
    pub(super) identity: Option<(PathBuf, PathBuf)>,
}

impl TlsFiles {
    /// Tries the files now, to tell a mistake in one from a server that is away.
    pub(super) fn check(&self) -> Result<(), BridgeError> {
        self.roots()?;
        self.identity(&provider()).map(drop)
    }

    pub(super) fn config(&self) -> Result<ClientConfig, rustls::Error> {
        let certificates = Arc::new(Certificates { files: self.clone(), provider: provider() });
        let mut config = ClientConfig::builder_with_provider(certificates.provider.clone())
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(certificates.clone())
            .with_client_cert_resolver(certificates);
        // A resumed session would skip the files.
        config.resumption = Resumption::disabled();
        Ok(config)
    }

    fn roots(&self) -> Result<RootCertStore, BridgeError> {
        let mut roots = RootCertStore::empty();
        for path in &self.roots {
            for certificate in certificates_in(path, &read(path)?)? {
                roots.add(certificate).map_err(|error| invalid(path, error))?;
            }
        }
        Ok(roots)
    }

    fn identity(&self, provider: &CryptoProvider) -> Result<Option<CertifiedKey>, BridgeError> {
        let Some((chain_path, key_path)) = &self.identity else { return Ok(None) };
        let (chain, key) = (read(chain_path)?, read(key_path)?);
        let chain = certificates_in(chain_path, &chain)?;
        // The parser's own error could quote the key.
        let key = PrivateKeyDer::from_pem_slice(&key).map_err(|_| invalid(key_path, "it holds no PEM private key"))?;
        CertifiedKey::from_der(chain, key, provider).map(Some).map_err(|error| invalid(key_path, error))
    }
}

/// The program's own choice, if it has made one. Installing ours would make a later choice fail.
#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is much lighter to build than aws-lc")]
fn provider() -> Arc<CryptoProvider> {
    CryptoProvider::get_default().cloned().unwrap_or_else(|| Arc::new(crypto::ring::default_provider()))
}

fn read(path: &Path) -> Result<Vec<u8>, BridgeError> {
    fs::read(path).map_err(|source| BridgeError::File { path: path.to_owned(), source })
}

fn certificates_in(path: &Path, pem: &[u8]) -> Result<Vec<CertificateDer<'static>>, BridgeError> {
    let certificates = CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>().ok();
    certificates.filter(|all| !all.is_empty()).ok_or_else(|| invalid(path, "it is not a PEM file of certificates"))
}

fn invalid(path: &Path, cause: impl Into<Box<dyn Error + Send + Sync>>) -> BridgeError {
    BridgeError::File { path: path.to_owned(), source: io::Error::new(io::ErrorKind::InvalidData, cause) }
}

/// Reads certificates when a handshake needs them. All checking is done by rustls's usual verifier.
#[derive(Debug)]
struct Certificates {
    files: TlsFiles,
    provider: Arc<CryptoProvider>,
}

impl Certificates {
    fn verifier(&self) -> Result<Arc<WebPkiServerVerifier>, Box<dyn Error>> {
        // `resolve`, which comes later in the handshake, has no way to say why it failed.
        self.files.identity(&self.provider)?;
        let mut roots = self.files.roots()?;
        if self.files.roots.is_empty() {
            roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        }
        if roots.is_empty() {
            return Err("the system trusts no authority: name one with `root_certificates`".into());
        }
        Ok(WebPkiServerVerifier::builder_with_provider(roots.into(), self.provider.clone()).build()?)
    }
}

impl ServerCertVerifier for Certificates {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let verifier = self.verifier().map_err(|error| rustls::Error::General(error.to_string()))?;
        verifier.verify_server_cert(certificate, intermediates, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &self.provider.signature_verification_algorithms;
        crypto::verify_tls12_signature(message, certificate, signature, algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &self.provider.signature_verification_algorithms;
        crypto::verify_tls13_signature(message, certificate, signature, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}

impl ResolvesClientCert for Certificates {
    fn resolve(&self, _: &[&[u8]], _: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        self.files.identity(&self.provider).ok()?.map(Arc::new)
    }

    fn has_certs(&self) -> bool {
        self.files.identity.is_some()
    }
}
