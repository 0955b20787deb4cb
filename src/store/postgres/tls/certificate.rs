//! What rustls does not tell of a certificate, as `x509-cert` reads it.

use sha2::{Digest, Sha256, Sha384, Sha512};
use tokio_rustls::rustls::Error;
use tokio_rustls::rustls::pki_types::{SubjectPublicKeyInfoDer, UnixTime};
use x509_cert::Version;
use x509_cert::der::oid::AssociatedOid;
use x509_cert::der::oid::db::rfc5912;
use x509_cert::der::{Decode, Encode};
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{BasicConstraints, KeyUsage, NameConstraints, SubjectAltName};

pub struct Certificate(x509_cert::Certificate);

impl Certificate {
    pub fn parse(der: &[u8]) -> Option<Certificate> {
        x509_cert::Certificate::from_der(der).ok().map(Certificate)
    }

    fn extension<'a, T: Decode<'a> + AssociatedOid>(&'a self) -> Option<T> {
        let (_is_critical, extension) = self.0.tbs_certificate().get_extension().ok()??;
        Some(extension)
    }

    pub fn public_key(&self) -> Option<SubjectPublicKeyInfoDer<'static>> {
        Some(self.0.tbs_certificate().subject_public_key_info().to_der().ok()?.into())
    }

    pub fn is_valid_at(&self, now: UnixTime) -> bool {
        let validity = self.0.tbs_certificate().validity();
        let first = validity.not_before.to_unix_duration().as_secs();
        let last = validity.not_after.to_unix_duration().as_secs();
        (first..=last).contains(&now.as_secs())
    }

    pub fn is_self_issued(&self) -> bool {
        self.0.tbs_certificate().subject() == self.0.tbs_certificate().issuer()
    }

    /// Whether a root may sign certificates. A root of version 1 cannot say, and is taken to.
    pub fn is_authority(&self) -> bool {
        match (self.extension::<BasicConstraints>(), self.extension::<KeyUsage>()) {
            (Some(constraints), None) => constraints.ca,
            (Some(constraints), Some(usage)) => constraints.ca && usage.key_cert_sign(),
            (None, Some(usage)) => usage.key_cert_sign(),
            (None, None) => self.0.tbs_certificate().version() == Version::V1,
        }
    }

    pub fn constrains_names(&self) -> bool {
        let mut extensions = self.0.tbs_certificate().extensions().into_iter().flatten();
        extensions.any(|extension| extension.extn_id == NameConstraints::OID)
    }

    pub fn alternative_names(&self) -> Vec<GeneralName> {
        self.extension::<SubjectAltName>().map(|names| names.0).unwrap_or_default()
    }

    pub fn common_name(&self) -> Option<String> {
        Some(self.0.tbs_certificate().subject().common_name().ok()??.into())
    }
}

/// The error for a database whose certificate is not trusted.
pub fn refusal(why: impl std::fmt::Display) -> Error {
    Error::General(format!("its certificate {why}"))
}

/// The digest for `tls-server-end-point` (RFC 5929). It uses the hash function of the certificate's
/// signature, with SHA-256 in place of SHA-1.
pub fn end_point_digest(der: &[u8]) -> Option<Vec<u8>> {
    match Certificate::parse(der)?.0.signature_algorithm().oid {
        rfc5912::SHA_1_WITH_RSA_ENCRYPTION
        | rfc5912::SHA_256_WITH_RSA_ENCRYPTION
        | rfc5912::ECDSA_WITH_SHA_256 => Some(Sha256::digest(der).to_vec()),
        rfc5912::SHA_384_WITH_RSA_ENCRYPTION | rfc5912::ECDSA_WITH_SHA_384 => {
            Some(Sha384::digest(der).to_vec())
        }
        rfc5912::SHA_512_WITH_RSA_ENCRYPTION | rfc5912::ECDSA_WITH_SHA_512 => {
            Some(Sha512::digest(der).to_vec())
        }
        _ => None,
    }
}
