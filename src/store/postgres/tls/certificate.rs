//! The fields of an X.509 certificate (RFC 5280), of version 1 too, which rustls does not read.

use sha2::{Digest, Sha256, Sha384, Sha512};
use tokio_rustls::rustls::pki_types::SignatureVerificationAlgorithm;

const BOOLEAN: u8 = 0x01;
const INTEGER: u8 = 0x02;
const BIT_STRING: u8 = 0x03;
const OCTET_STRING: u8 = 0x04;
const IDENTIFIER: u8 = 0x06;
const UTC_TIME: u8 = 0x17;
const GENERALIZED_TIME: u8 = 0x18;
const SEQUENCE: u8 = 0x30;
const VERSION: u8 = 0xa0;
const EXTENSIONS: u8 = 0xa3;
pub const DNS_NAME: u8 = 0x82;
pub const IP_ADDRESS: u8 = 0x87;

const COMMON_NAME: &[u8] = &[0x55, 4, 3];
pub const SUBJECT_KEY_ID: &[u8] = &[0x55, 29, 14];
pub const ALTERNATIVE_NAMES: &[u8] = &[0x55, 29, 17];
pub const BASIC_CONSTRAINTS: &[u8] = &[0x55, 29, 19];
pub const NAME_CONSTRAINTS: &[u8] = &[0x55, 29, 30];
pub const AUTHORITY_KEY_ID: &[u8] = &[0x55, 29, 35];
/// The arcs 1.2.840.113549.1.1 and 1.2.840.10045.4.3, under which a last number names the hash.
const RSA: &[u8] = &[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 1];
const ECDSA: &[u8] = &[0x2a, 0x86, 0x48, 0xce, 0x3d, 4, 3];

/// DER values, one after another.
#[derive(Clone, Copy)]
struct Der<'a>(&'a [u8]);

impl<'a> Iterator for Der<'a> {
    /// A tag and its contents.
    type Item = (u8, &'a [u8]);

    fn next(&mut self) -> Option<(u8, &'a [u8])> {
        let (tag, length, rest) = match *self.0 {
            [tag, length @ ..=0x7f, ref rest @ ..] | [tag, 0x81, length, ref rest @ ..] => {
                (tag, u16::from(length), rest)
            }
            [tag, 0x82, high, low, ref rest @ ..] => (tag, u16::from_be_bytes([high, low]), rest),
            _ => return None,
        };
        let (contents, rest) = rest.split_at_checked(length.into())?;
        self.0 = rest;
        Some((tag, contents))
    }
}

impl<'a> Der<'a> {
    /// Takes the next value's contents, if it has this tag.
    fn field(&mut self, tag: u8) -> Option<&'a [u8]> {
        (self.0.first() == Some(&tag)).then(|| self.next())?.map(|(_, contents)| contents)
    }

    /// Takes a sequence, and gives both its whole encoding and its fields.
    fn sequence(&mut self) -> Option<(&'a [u8], Der<'a>)> {
        let (before, fields) = (self.0, self.field(SEQUENCE)?);
        Some((before.get(..before.len() - self.0.len())?, Der(fields)))
    }

    fn bits(&mut self) -> Option<&'a [u8]> {
        self.field(BIT_STRING)?.strip_prefix(&[0])
    }

    /// As the number YYYYMMDDhhmmss.
    fn time(&mut self) -> Option<u64> {
        let (tag, text) = self.next()?;
        let number: u64 = str::from_utf8(text.strip_suffix(b"Z")?).ok()?.parse().ok()?;
        match (tag, text.len()) {
            (UTC_TIME, 13) if number < 500_000_000_000 => Some(20_000_000_000_000 + number),
            (UTC_TIME, 13) => Some(19_000_000_000_000 + number),
            (GENERALIZED_TIME, 15) => Some(number),
            _ => None,
        }
    }
}

pub struct Certificate<'a> {
    pub der: &'a [u8],
    signed_part: &'a [u8],
    signature_algorithm: &'a [u8],
    signature: &'a [u8],
    issuer: &'a [u8],
    subject: &'a [u8],
    /// Each as the number YYYYMMDDhhmmss.
    pub validity: std::ops::RangeInclusive<u64>,
    /// The whole SubjectPublicKeyInfo.
    pub key_info: &'a [u8],
    key_algorithm: &'a [u8],
    key: &'a [u8],
    /// Each one's identifier and value.
    pub extensions: Vec<(&'a [u8], &'a [u8])>,
}

pub type Algorithms<'a> = &'a [&'static dyn SignatureVerificationAlgorithm];

impl<'a> Certificate<'a> {
    pub fn parse(der: &'a [u8]) -> Option<Certificate<'a>> {
        let (_, mut outer) = Der(der).sequence()?;
        let (signed_part, mut fields) = outer.sequence()?;
        fields.field(VERSION);
        fields.field(INTEGER)?;
        let signature_algorithm = fields.field(SEQUENCE)?;
        outer.field(SEQUENCE).filter(|&again| again == signature_algorithm)?;
        let (issuer, (_, mut times)) = (fields.field(SEQUENCE)?, fields.sequence()?);
        let (subject, (key_info, mut key)) = (fields.field(SEQUENCE)?, fields.sequence()?);
        let mut extensions = Vec::new();
        if let Some((_, wrapped)) = fields.find(|&(tag, _)| tag == EXTENSIONS) {
            let (_, mut list) = Der(wrapped).sequence()?;
            while !list.0.is_empty() {
                let (_, mut extension) = list.sequence()?;
                let identifier = extension.field(IDENTIFIER)?;
                extension.field(BOOLEAN);
                extensions.push((identifier, extension.field(OCTET_STRING)?));
            }
        }
        fields.0.is_empty().then_some(Certificate {
            der,
            signed_part,
            signature_algorithm,
            signature: outer.bits()?,
            issuer,
            subject,
            validity: times.time()?..=times.time()?,
            key_info,
            key_algorithm: key.field(SEQUENCE)?,
            key: key.bits()?,
            extensions,
        })
    }

    pub fn extension(&self, wanted: &[u8]) -> Option<&'a [u8]> {
        self.extensions
            .iter()
            .find(|(identifier, _)| *identifier == wanted)
            .map(|&(_, value)| value)
    }

    /// Its subjectAltNames of one kind.
    pub fn alternative_names(&self, kind: u8) -> Vec<&'a [u8]> {
        let list = self.extension(ALTERNATIVE_NAMES).and_then(|value| Der(value).field(SEQUENCE));
        Der(list.unwrap_or_default())
            .filter(|&(tag, _)| tag == kind)
            .map(|(_, name)| name)
            .collect()
    }

    pub fn common_name(&self) -> Option<&'a [u8]> {
        Der(self.subject).flat_map(|(_, set)| Der(set)).find_map(|(_, attribute)| {
            let mut attribute = Der(attribute);
            attribute.field(IDENTIFIER).filter(|&identifier| identifier == COMMON_NAME)?;
            attribute.next().map(|(_, name)| name)
        })
    }

    /// Whether its key made the signature, by one of these algorithms.
    pub fn has_signed(&self, message: &[u8], signature: &[u8], algorithms: Algorithms) -> bool {
        algorithms.iter().any(|algorithm| {
            *algorithm.public_key_alg_id() == *self.key_algorithm
                && algorithm.verify_signature(self.key, message, signature).is_ok()
        })
    }

    pub fn has_issued(&self, other: &Certificate, algorithms: Algorithms) -> bool {
        self.subject == other.issuer
            && algorithms.iter().any(|&algorithm| {
                *algorithm.signature_alg_id() == *other.signature_algorithm
                    && self.has_signed(other.signed_part, other.signature, &[algorithm])
            })
    }

    /// For `tls-server-end-point` (RFC 5929): the hash of its signature, with SHA-256 for SHA-1.
    pub fn end_point_digest(&self) -> Option<Vec<u8>> {
        match Der(self.signature_algorithm).field(IDENTIFIER)?.split_last()? {
            (5 | 11, RSA) | (2, ECDSA) => Some(Sha256::digest(self.der).to_vec()),
            (12, RSA) | (3, ECDSA) => Some(Sha384::digest(self.der).to_vec()),
            (13, RSA) | (4, ECDSA) => Some(Sha512::digest(self.der).to_vec()),
            _ => None,
        }
    }
}

#[test]
fn a_time_of_two_digits_lies_between_1950_and_2049_and_a_short_value_is_none() {
    assert_eq!(Der(b"\x17\x0d491231235959Z").time(), Some(20_491_231_235_959));
    assert_eq!(Der(b"\x17\x0d500101000000Z").time(), Some(19_500_101_000_000));
    assert_eq!(Der(b"\x18\x0f20500101000000Z").time(), Some(20_500_101_000_000));
    for cut in [&b"\x17\x0d4912"[..], b"\x30\x82\xff", b"\x30\x80\0\0", b"\x30", b""] {
        assert_eq!(Der(cut).next(), None);
    }
}
