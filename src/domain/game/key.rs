//! The secret that gives a seat. Only a hash of it is stored.

use std::fmt;

use sha2::{Digest, Sha256};

use super::GameId;

/// The secret that takes a seat back.
#[derive(Clone, PartialEq, Eq)]
pub struct Key(String);

/// No two of these look alike in common terminal fonts.
const KEY_ALPHABET: &[u8; 16] = b"acdefhkmnprtwx47";

impl Key {
    /// A key that a client chose: 16 to 64 letters and digits.
    pub fn new(text: &str) -> Option<Key> {
        let is_well_formed = (16..=64).contains(&text.len())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_well_formed.then(|| Key(text.to_owned()))
    }

    /// A key of 20 characters that holds all 80 bits of `random`.
    pub fn from_random(random: [u8; 10]) -> Key {
        let nibbles = random.into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
        Key(nibbles.map(|nibble| char::from(KEY_ALPHABET[usize::from(nibble)])).collect())
    }

    /// The key itself, for its owner's eyes.
    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// The invitation to the private game that this key has opened. It is derived from the key, so
    /// that it can be shown again without being stored.
    pub fn invitation(&self, game: GameId) -> Key {
        let digest = Sha256::digest(format!("invitation {game} {}", self.0.to_ascii_lowercase()));
        Key::from_random(std::array::from_fn(|index| digest[index]))
    }

    /// The hash of a token. It has 80 random bits, so a quick hash is enough.
    pub fn digest(&self) -> String {
        self.hash(GameId(0)).0.map(|byte| format!("{byte:02x}")).concat()
    }

    /// The key's hash, salted with the game so that the log does not show who uses one key
    /// everywhere.
    pub fn hash(&self, game: GameId) -> KeyHash {
        let digest = Sha256::new()
            .chain_update(game.0.to_le_bytes())
            .chain_update(self.0.to_ascii_lowercase())
            .finalize();
        KeyHash(std::array::from_fn(|index| digest[index]))
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Key(hidden)")
    }
}

/// The first half of a key's SHA-256.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct KeyHash(pub(super) [u8; 16]);

impl fmt::Debug for KeyHash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("KeyHash(hidden)")
    }
}
