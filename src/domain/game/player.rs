//! Who holds a seat: a public name, marked with whose it is.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::key::KeyHash;
use super::person::{Addressee, NameHash, Person};

/// The holder of a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    pub name: Name,
    /// None where nobody can take the seat back, as in a piped file.
    pub key: Option<KeyHash>,
}

/// A player's or an event's name, safe to print, with the person whom it stands for if that is known.
/// It is one pointer wide, since the list of games holds two for each.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "StoredName", try_from = "StoredName")]
pub struct Name(Arc<NameParts>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct NameParts {
    identity: Identity,
    text: Box<str>,
    person: Option<Person>,
}

#[derive(Serialize, Deserialize)]
struct StoredName(
    Identity,
    String,
    #[serde(default, skip_serializing_if = "Option::is_none")] Option<Person>,
);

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

/// With an account's number, these make the names that the server gives.
const ERASED_PREFIX: &str = "erased-";
const HIDDEN_PREFIX: &str = "member-";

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
    fn unchecked(identity: Identity, text: &str) -> Name {
        Name(Arc::new(NameParts { identity, text: text.into(), person: None }))
    }

    /// The name of someone who has not chosen one.
    pub fn guest() -> Name {
        Name::unchecked(Identity::Guest, "guest")
    }

    pub fn bot() -> Name {
        Name::unchecked(Identity::Bot, "bot")
    }

    /// What the operator's announcements are signed with. A moderator's have an account's name.
    pub fn operator() -> Name {
        Name::unchecked(Identity::Guest, "operator")
    }

    pub fn of_erased_account(id: u64) -> Name {
        Name::unchecked(Identity::Account, &format!("{ERASED_PREFIX}{id}"))
    }

    /// What an account is called when a moderator has hidden its name.
    pub fn of_nameless_account(id: u64) -> Name {
        Name::unchecked(Identity::Account, &format!("{HIDDEN_PREFIX}{id}"))
    }

    fn is_number_after(&self, prefix: &str) -> bool {
        self.folded().strip_prefix(prefix).is_some_and(|number| number.parse::<u64>().is_ok())
    }

    pub fn is_of_erased_account(&self) -> bool {
        !self.is_imported() && self.is_number_after(ERASED_PREFIX)
    }

    /// Whether only the server gives such a name.
    pub fn is_given(&self) -> bool {
        self.is_number_after(ERASED_PREFIX)
            || self.is_number_after(HIDDEN_PREFIX)
            || self.folded() == Name::operator().folded()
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
            Ok(Name::unchecked(Identity::Guest, text))
        }
    }

    /// Any text, shortened, and with nothing that a terminal would act on.
    pub fn imported(text: &str) -> Name {
        // Every stored name comes by here again, and nearly all need no change.
        if text.len() <= MOST_IMPORTED_BYTES && text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
        {
            return Name::unchecked(Identity::Imported, text.trim_ascii());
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
        Name::unchecked(Identity::Imported, kept.trim_end())
    }

    /// The same letters and person as an account's name.
    pub fn registered(&self) -> Name {
        Name::unchecked(Identity::Account, self.as_str()).with_person(self.0.person)
    }

    /// The same name for that person.
    pub fn with_person(&self, person: Option<Person>) -> Name {
        Name(Arc::new(NameParts { identity: self.0.identity, text: self.0.text.clone(), person }))
    }

    /// The same person and kind of name, with the letters of `other`.
    pub fn spelt_as(&self, other: &Name) -> Name {
        Name::unchecked(self.identity(), other.as_str()).with_person(self.person())
    }

    /// What finds the name in an index, whatever becomes of its letters.
    pub fn search_key(&self) -> Person {
        self.person().unwrap_or_else(|| NameHash::of(self.as_str()).search_key())
    }

    /// Whom the name stands for. None for the bot, a record's player, a name that was only typed,
    /// and a guest of an old log.
    pub fn person(&self) -> Option<Person> {
        match self.0.person {
            None if self.is_account() => Some(Person::of_account(&self.folded())),
            stored => stored,
        }
    }

    pub(super) fn stored_person(&self) -> Option<Person> {
        self.0.person
    }

    /// The person, unless this is an account, whose name is enough to know it by.
    pub fn guest_person(&self) -> Option<Person> {
        self.0.person.filter(|_| !self.is_account())
    }

    /// Whom something is for that is addressed to this name.
    pub fn addressee(&self) -> Addressee {
        match self.person() {
            Some(person) => Addressee::Person(person),
            None => Addressee::Called(self.folded()),
        }
    }

    /// Every way in which something can be addressed to the one who goes by this name.
    pub fn addressees(&self) -> impl Iterator<Item = Addressee> + use<> {
        let by_name = (!self.is_anonymous()).then(|| Addressee::Called(self.folded()));
        self.person().map(Addressee::Person).into_iter().chain(by_name)
    }

    /// Whether a seat or a line under the name `other` is this person's. An account's takes a login.
    pub fn owns(&self, other: &Name) -> bool {
        if other.is_account() {
            // A connection may learn of its new name a moment after its games have.
            let is_same_person = self.0.person.is_some() && self.0.person == other.0.person;
            self.is_same(other) || (self.is_account() && is_same_person)
        } else {
            other.0.person.is_some() && other.0.person == self.0.person
        }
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

    /// Whether both read alike and are of one kind. For guests, that does not make them one person.
    pub fn is_same(&self, other: &Name) -> bool {
        self.identity() == other.identity() && self.as_str().eq_ignore_ascii_case(other.as_str())
    }

    /// Whether something that is addressed to `called` is for this player.
    pub fn answers_to(&self, called: &Name) -> bool {
        match called.person() {
            Some(_) => self.owns(called),
            None => self.folded() == called.folded(),
        }
    }

    /// The name in lower case, by which it is looked up.
    pub fn folded(&self) -> String {
        self.as_str().to_ascii_lowercase()
    }

    /// The name as people are shown it. No guest's name can have the star that marks an account.
    pub fn marked(&self) -> String {
        format!("{self}{}", if self.is_account() { "*" } else { "" })
    }

    /// The name as it is typed to mean this one person, though others have it too: `bob#3f2a9c`.
    pub fn tagged(&self) -> String {
        match self.guest_person() {
            Some(person) => format!("{self}#{}", person.tag()),
            None => self.marked(),
        }
    }

    /// The name as it is shown in chat. A guest with no name has a tag, by which they can be
    /// answered or muted.
    pub fn as_speaker(&self) -> String {
        if self.is_anonymous() { self.tagged() } else { self.marked() }
    }

    pub fn identity(&self) -> Identity {
        self.0.identity
    }

    pub fn as_str(&self) -> &str {
        &self.0.text
    }
}

impl From<Name> for StoredName {
    fn from(name: Name) -> StoredName {
        StoredName(name.identity(), name.as_str().to_owned(), name.0.person)
    }
}

impl TryFrom<StoredName> for Name {
    type Error = BadName;

    fn try_from(StoredName(identity, text, person): StoredName) -> Result<Name, BadName> {
        Ok(Name::of(identity, &text)?.with_person(person))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.as_str())
    }
}
