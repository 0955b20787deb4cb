//! Who somebody is, apart from what they are called.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::key::Key;

const PERSON_BYTES: usize = 10;
const SHOWN_TAG_DIGITS: usize = 6;
const FEWEST_TAG_DIGITS: usize = 4;

/// A guest or an account. A guest who registers stays the same person.
///
/// It is a hash of the guest's secret, so it can be shown, and nothing is stored to make a guest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Person(pub(super) [u8; PERSON_BYTES]);

impl Person {
    /// Where a range of all people begins.
    pub const LOWEST: Person = Person([0; PERSON_BYTES]);

    /// The `purpose` keeps a secret of one kind from standing for the same bytes of another.
    fn hashed(purpose: &str, secret: &[u8]) -> Person {
        let digest = Sha256::new().chain_update(purpose).chain_update(secret).finalize();
        Person(std::array::from_fn(|index| digest[index]))
    }

    pub fn of_token(token: &Key) -> Person {
        Person::hashed("token ", token.reveal().to_ascii_lowercase().as_bytes())
    }

    /// Public keys are public, so without the server's `salt` anybody could tell whose id this is.
    pub fn of_ssh_key(fingerprint: &str, salt: &[u8]) -> Person {
        Person::hashed("ssh key ", &[salt, fingerprint.as_bytes()].concat())
    }

    /// The person of an account whose log names none. `folded` is its name in lower case.
    pub(super) fn of_account(folded: &str) -> Person {
        Person::hashed("account ", folded.as_bytes())
    }

    /// The guest that the same secret stands for once this person has registered.
    pub fn successor(self) -> Person {
        Person::hashed("successor ", &self.0)
    }

    /// Enough of the id to tell apart the guests whom one reader meets.
    pub fn tag(self) -> String {
        self.to_string()[..SHOWN_TAG_DIGITS].to_owned()
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for Person {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for byte in self.0 {
            write!(out, "{byte:02x}")?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "After # come {FEWEST_TAG_DIGITS} to 20 of the digits and letters that follow a guest's name."
)]
pub struct BadTag;

impl FromStr for Person {
    type Err = BadTag;

    fn from_str(text: &str) -> Result<Person, BadTag> {
        if text.len() != 2 * PERSON_BYTES || !text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(BadTag);
        }
        let bytes = u128::from_str_radix(text, 16).or(Err(BadTag))?.to_be_bytes();
        bytes.last_chunk().copied().map(Person).ok_or(BadTag)
    }
}

impl From<Person> for String {
    fn from(person: Person) -> String {
        person.to_string()
    }
}

impl TryFrom<String> for Person {
    type Error = BadTag;

    fn try_from(text: String) -> Result<Person, BadTag> {
        text.parse()
    }
}

/// Stands for a name's letters, in any case, where the name itself is not to be kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NameHash(Person);

impl NameHash {
    pub fn of(letters: &str) -> NameHash {
        NameHash(Person::of_account(&letters.to_ascii_lowercase()))
    }

    /// That of a name with these letters and no known person.
    pub fn search_key(self) -> Person {
        self.0
    }
}

/// The start of a person's id, or all of it, as it is typed in `bob#3f2a9c`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag(String);

impl Tag {
    pub fn new(text: &str) -> Result<Tag, BadTag> {
        let is_well_formed = (FEWEST_TAG_DIGITS..=2 * PERSON_BYTES).contains(&text.len())
            && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_well_formed { Ok(Tag(text.to_ascii_lowercase())) } else { Err(BadTag) }
    }

    pub fn fits(&self, person: Person) -> bool {
        person.to_string().starts_with(&self.0)
    }

    /// The person, if the tag is their whole id.
    pub fn person(&self) -> Option<Person> {
        self.0.parse().ok()
    }
}

/// Whom a challenge or a measure is for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", from = "String")]
pub enum Addressee {
    Person(Person),
    /// Whoever has this name, which is in lower case. No person was known by it.
    Called(String),
}

impl From<Addressee> for String {
    fn from(addressee: Addressee) -> String {
        match addressee {
            Addressee::Person(person) => format!("#{person}"),
            Addressee::Called(name) => name,
        }
    }
}

impl From<String> for Addressee {
    fn from(text: String) -> Addressee {
        match text.strip_prefix('#').map(str::parse) {
            Some(Ok(person)) => Addressee::Person(person),
            _ => Addressee::Called(text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_read_back_and_its_tag_fits_no_other() {
        let [ann, bob] = [1, 2].map(|seed| Person::of_token(&Key::from_random([seed; 10])));
        assert_eq!(ann.to_string().parse(), Ok(ann));
        let tag = Tag::new(&ann.tag().to_uppercase()).unwrap();
        assert!(tag.fits(ann) && !tag.fits(bob) && tag.person().is_none());
        assert_eq!(Tag::new(&bob.to_string()).unwrap().person(), Some(bob));
        assert_eq!([Tag::new("abc"), Tag::new("+abcd")], [Err(BadTag), Err(BadTag)]);
    }

    #[test]
    fn no_token_stands_for_an_account_or_an_ssh_key() {
        let text = "aaaaaaaaaaaaaaaa";
        let by_token = Person::of_token(&Key::new(text).unwrap());
        assert_ne!(by_token, Person::of_account(text));
        assert_ne!(by_token, Person::of_ssh_key(text, b""));
    }
}
