//! Who holds a seat: a public name, and a secret key of which only a hash is stored.

use std::fmt;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::GameId;

/// The holder of a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    pub name: Name,
    /// None where nobody can take the seat back, as in a piped file.
    pub key: Option<KeyHash>,
}

/// A player's or an event's name, safe to print. It is one word wide, since the catalog holds two
/// for every game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name(Arc<(Identity, Box<str>)>);

/// Whose name it is, so that one kind cannot pass for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Identity {
    Guest,
    Imported,
}

impl Identity {
    pub fn name(self) -> &'static str {
        match self {
            Identity::Guest => "guest",
            Identity::Imported => "imported",
        }
    }
}

const MOST_IMPORTED_BYTES: usize = 200;

/// Words of `new`, where a name may stand too. Names last for good, so this includes the words
/// for opponents, clocks and ratings.
const RESERVED: [&str; 14] = [
    "othello", "spot", "from", "vs", "anyone", "as", "key", "black", "white", "player1", "player2",
    "bot", "clock", "rated",
];

/// Why a text cannot be a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadName {
    #[error("A name is 2 to 20 letters, digits, _ or -, and starts with a letter.")]
    Malformed,
    #[error("That word has a meaning in the new command. Choose another name.")]
    Reserved,
}

impl Name {
    /// The name of someone who has not chosen one.
    pub fn guest() -> Name {
        Name(Arc::new((Identity::Guest, "guest".into())))
    }

    pub fn new(text: &str) -> Result<Name, BadName> {
        let is_allowed = |mark: char| mark.is_ascii_alphanumeric() || mark == '_' || mark == '-';
        let is_well_formed = (2..=20).contains(&text.len())
            && text.starts_with(|mark: char| mark.is_ascii_alphabetic())
            && text.chars().all(is_allowed);
        if !is_well_formed {
            Err(BadName::Malformed)
        } else if RESERVED.iter().any(|word| word.eq_ignore_ascii_case(text)) {
            Err(BadName::Reserved)
        } else {
            Ok(Name(Arc::new((Identity::Guest, text.into()))))
        }
    }

    /// Any text, shortened, and with nothing that a terminal would act on.
    pub fn imported(text: &str) -> Name {
        let mut kept = String::new();
        for mark in text.trim().chars() {
            let steers_text = matches!(mark, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            let mark =
                if mark.is_control() || steers_text { char::REPLACEMENT_CHARACTER } else { mark };
            if kept.len() + mark.len_utf8() > MOST_IMPORTED_BYTES {
                break;
            }
            kept.push(mark);
        }
        Name(Arc::new((Identity::Imported, kept.trim_end().into())))
    }

    pub fn identity(&self) -> Identity {
        self.0.0
    }

    pub fn as_str(&self) -> &str {
        &self.0.1
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.as_str())
    }
}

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

    /// Salted with the game, so that the log does not show who uses one key everywhere.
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
