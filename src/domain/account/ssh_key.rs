//! A public key by which an account is known over SSH.

use russh::keys::{Algorithm, HashAlg, PublicKey};
use serde::{Deserialize, Serialize};

use crate::domain::game::Name;

const MOST_COMMENT_CHARACTERS: usize = 60;
const FEWEST_RSA_BITS: u32 = 2_048;

/// An account's SSH key. Whoever connects shows the key itself, so its fingerprint is enough to
/// know it by.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SshKey {
    pub fingerprint: String,
    pub algorithm: String,
    pub comment: String,
}

/// Why a text is no key that can be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadSshKey {
    #[error("That is a private key, which must stay with you. Use the file that ends in .pub.")]
    Private,
    #[error("Expected a public key on one line, as in ~/.ssh/id_ed25519.pub.")]
    Malformed,
    #[error("A key must be Ed25519, ECDSA, or RSA of {FEWEST_RSA_BITS} bits or more.")]
    Unsupported,
}

impl SshKey {
    /// Reads a line of OpenSSH's format.
    pub fn parse(line: &str) -> Result<SshKey, BadSshKey> {
        if line.contains("PRIVATE KEY") || line.starts_with("PuTTY-User-Key-File") {
            return Err(BadSshKey::Private);
        }
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let key = PublicKey::from_openssh(&line).or(Err(BadSshKey::Malformed))?;
        let is_supported = match key.key_data().rsa() {
            Some(rsa) => rsa.key_size() >= FEWEST_RSA_BITS,
            None => !matches!(key.algorithm(), Algorithm::Dsa | Algorithm::Other(_)),
        };
        if !is_supported {
            return Err(BadSshKey::Unsupported);
        }
        let comment = line.splitn(3, ' ').nth(2).unwrap_or_default();
        let comment: String = comment.chars().take(MOST_COMMENT_CHARACTERS).collect();

        Ok(SshKey {
            fingerprint: SshKey::fingerprint_of(&key),
            algorithm: key.algorithm().to_string(),
            comment: Name::imported(&comment).to_string(),
        })
    }

    /// A key's fingerprint, as `ssh-keygen -l` prints it.
    pub fn fingerprint_of(key: &PublicKey) -> String {
        key.fingerprint(HashAlg::Sha256).to_string()
    }
}
