//! Who holds a seat: a public name, marked with whose it is.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::key::KeyHash;

/// The holder of a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    pub name: Name,
    /// None where nobody can take the seat back, as in a piped file.
    pub key: Option<KeyHash>,
}

/// A player's or an event's name, safe to print. It is one pointer wide, since the list of games
/// holds two for each.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "(Identity, String)")]
pub struct Name(Arc<(Identity, Box<str>)>);

/// Whose name it is, so that one kind cannot pass for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Identity {
    Guest,
    Imported,
    Account,
    Bot,
}

impl Identity {
    pub const ALL: [Identity; 4] =
        [Identity::Guest, Identity::Imported, Identity::Account, Identity::Bot];

    pub fn name(self) -> &'static str {
        match self {
            Identity::Guest => "guest",
            Identity::Imported => "imported",
            Identity::Account => "account",
            Identity::Bot => "bot",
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
    #[error("That word has a meaning in the new command, so it is nobody's name.")]
    Reserved,
}

/// Whether a terminal would act on the character, or change the direction of other text for it.
pub fn steers_text(mark: char) -> bool {
    mark.is_control() || matches!(mark, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

impl Name {
    /// The name of someone who has not chosen one.
    pub fn guest() -> Name {
        Name(Arc::new((Identity::Guest, "guest".into())))
    }

    pub fn bot() -> Name {
        Name(Arc::new((Identity::Bot, "bot".into())))
    }

    /// A name as it was stored.
    pub fn of(identity: Identity, text: &str) -> Result<Name, BadName> {
        match identity {
            Identity::Guest => Name::new(text),
            Identity::Imported => Ok(Name::imported(text)),
            Identity::Account => Name::new(text).map(|name| name.registered()),
            Identity::Bot => Ok(Name::bot()),
        }
    }

    /// A guest's name.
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
        // Every stored name comes by here again, and nearly all need no change.
        if text.len() <= MOST_IMPORTED_BYTES && text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
        {
            return Name(Arc::new((Identity::Imported, text.trim_ascii().into())));
        }
        let mut kept = String::new();
        for mark in text.trim().chars() {
            let is_unsafe = steers_text(mark) || matches!(mark, '\u{200e}' | '\u{200f}');
            let mark = if is_unsafe { char::REPLACEMENT_CHARACTER } else { mark };
            if kept.len() + mark.len_utf8() > MOST_IMPORTED_BYTES {
                break;
            }
            kept.push(mark);
        }
        Name(Arc::new((Identity::Imported, kept.trim_end().into())))
    }

    /// The same letters as an account's name.
    pub fn registered(&self) -> Name {
        Name(Arc::new((Identity::Account, self.as_str().into())))
    }

    pub fn is_account(&self) -> bool {
        self.identity() == Identity::Account
    }

    pub fn is_imported(&self) -> bool {
        self.identity() == Identity::Imported
    }

    pub fn is_bot(&self) -> bool {
        self.identity() == Identity::Bot
    }

    /// Whether it stands for any guest who has chosen no name.
    pub fn is_anonymous(&self) -> bool {
        self.as_str().eq_ignore_ascii_case("guest")
    }

    pub fn is_same(&self, other: &Name) -> bool {
        self.identity() == other.identity() && self.as_str().eq_ignore_ascii_case(other.as_str())
    }

    /// Whether a challenge to `called` is for this player, who may have registered since.
    pub fn answers_to(&self, called: &Name) -> bool {
        self.is_same(called) || self.is_same(&called.registered())
    }

    /// The form by which it is looked up.
    pub fn folded(&self) -> String {
        self.as_str().to_ascii_lowercase()
    }

    /// As people are shown it. No guest's name can have the star that marks an account.
    pub fn marked(&self) -> String {
        format!("{self}{}", if self.is_account() { "*" } else { "" })
    }

    pub fn identity(&self) -> Identity {
        self.0.0
    }

    pub fn as_str(&self) -> &str {
        &self.0.1
    }
}

impl TryFrom<(Identity, String)> for Name {
    type Error = BadName;

    fn try_from((identity, text): (Identity, String)) -> Result<Name, BadName> {
        Name::of(identity, &text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.as_str())
    }
}
