//! What changes how the past is shown: new names, erasures and hidden words. The log is never
//! rewritten, so these are events in a stream of their own, which every reader applies to the others.

use std::collections::BTreeSet;

use imbl::{OrdMap, OrdSet, Vector};
use serde::{Deserialize, Serialize};

use crate::domain::game::{Chat, Millis, Name, NameHash, Person, Seq};

/// Nobody else can take a name for this long after an account has given it up.
pub const NAME_HELD_MS: Millis = 90 * 24 * 60 * 60_000;

/// A former name is kept only as a hash, so that a backup need not hold it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Revision {
    /// The account of the person in `to` has that name, and always has had.
    Renamed { former: NameHash, to: Name },
    /// The same, and the account's words and secrets are gone.
    Erased { account: u64, former: NameHash, to: Name },
    /// That guest is shown with no name wherever they have used this one.
    NameHidden { guest: Person, former: NameHash },
    /// All that the person has said until now is hidden.
    WordsHidden { person: Person },
    /// The tournament's name and announcements until now are hidden.
    TournamentHidden { tournament: u64 },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RevisionEvent {
    pub at: Millis,
    #[serde(flatten)]
    pub revision: Revision,
}

/// The fold of the revisions. Applying it twice does no more than applying it once.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vector<RevisionEvent>", into = "Vector<RevisionEvent>")]
pub struct Revisions {
    events: Vector<RevisionEvent>,
    names: OrdMap<Person, Name>,
    /// Who gave up each name, and when.
    given_up: OrdMap<(NameHash, Millis), Person>,
    erased: OrdSet<Person>,
    erased_accounts: OrdSet<u64>,
    hidden_names: OrdSet<(Person, NameHash)>,
    words_hidden_until: OrdMap<Person, Millis>,
    tournaments_hidden_until: OrdMap<u64, Millis>,
}

impl Revision {
    /// Whose name it changes, and from what.
    fn name_change(&self) -> Option<(Person, NameHash)> {
        match *self {
            Revision::Renamed { former, ref to } | Revision::Erased { former, ref to, .. } => {
                Some((to.person()?, former))
            }
            Revision::NameHidden { guest, former } => Some((guest, former)),
            Revision::WordsHidden { .. } | Revision::TournamentHidden { .. } => None,
        }
    }
}

impl Revisions {
    pub fn seq(&self) -> Seq {
        self.events.len() as Seq
    }

    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    pub fn evolve(&mut self, event: RevisionEvent) {
        let at = event.at;
        if let Revision::Renamed { former, to } | Revision::Erased { former, to, .. } =
            &event.revision
            && let Some(person) = to.person()
        {
            self.names.insert(person, to.clone());
            self.given_up.insert((*former, at), person);
        }
        match event.revision {
            Revision::Renamed { .. } => {}
            Revision::Erased { account, ref to, .. } => {
                self.erased.extend(to.person());
                self.erased_accounts.insert(account);
            }
            Revision::NameHidden { guest, former } => {
                self.hidden_names.insert((guest, former));
            }
            Revision::WordsHidden { person } => {
                self.words_hidden_until.insert(person, at);
            }
            Revision::TournamentHidden { tournament } => {
                self.tournaments_hidden_until.insert(tournament, at);
            }
        }
        self.events.push_back(event);
    }

    /// When the revision that follows number `seq` was made.
    pub fn time_after(&self, seq: Seq) -> Option<Millis> {
        self.events.get(seq as usize).map(|event| event.at)
    }

    /// Whether a moderator has hidden somebody's words after revision number `seq`.
    pub fn hide_words_after(&self, seq: Seq) -> bool {
        let hides = |event: &RevisionEvent| matches!(event.revision, Revision::WordsHidden { .. });
        self.events.iter().skip(seq as usize).any(hides)
    }

    /// The search keys of all names that the revisions after number `seq` may change.
    pub fn keys_changed_after(&self, seq: Seq) -> BTreeSet<Person> {
        let changes = || self.events.iter().map(|event| event.revision.name_change());
        let mut keys: BTreeSet<Person> =
            changes().skip(seq as usize).flatten().map(|(person, _)| person).collect();
        let erased = changes().flatten().filter(|(it, _)| keys.contains(it) && self.is_erased(*it));
        let former: Vec<Person> = erased.map(|(_, former)| former.search_key()).collect();
        keys.extend(former);
        keys
    }

    pub fn is_erased(&self, person: Person) -> bool {
        self.erased.contains(&person)
    }

    pub fn is_account_erased(&self, account: u64) -> bool {
        self.erased_accounts.contains(&account)
    }

    /// The first who gave up a name with these letters at that time or later.
    fn next_to_give_up(&self, letters: &str, time: Millis) -> Option<Person> {
        let hash = NameHash::of(letters);
        self.given_up.range((hash, time)..=(hash, Millis::MAX)).map(|(_, &person)| person).next()
    }

    /// The person for whom a name that was given up is still held.
    pub fn holder(&self, name: &Name, now: Millis) -> Option<Person> {
        self.next_to_give_up(name.as_str(), now.saturating_sub(NAME_HELD_MS))
    }

    /// What a name that was logged at that time reads as now. None if it is unchanged.
    pub fn name(&self, name: &Name, at: Millis) -> Option<Name> {
        if self.is_empty() || name.is_imported() || name.is_bot() {
            return None;
        }
        let revised = match name.person() {
            Some(person) if let Some(current) = self.names.get(&person) => name.spelt_as(current),
            Some(guest) if self.hidden_names.contains(&(guest, NameHash::of(name.as_str()))) => {
                name.spelt_as(&Name::guest())
            }
            Some(_) => return None,
            // An old log's guest or a typed name may be somebody else, so only an erasure takes it.
            None => {
                let erased = self.next_to_give_up(name.as_str(), at)?;
                name.spelt_as(self.names.get(&erased).filter(|_| self.is_erased(erased))?)
            }
        };
        (revised.as_str() != name.as_str()).then_some(revised)
    }

    pub fn revise(&self, name: &mut Name, at: Millis) {
        if let Some(revised) = self.name(name, at) {
            *name = revised;
        }
    }

    /// The same for a name in a list of mutes, which is in lower case and may have a tag.
    pub fn revise_muted(&self, listed: &mut String, at: Millis) {
        let (letters, tag) = listed.split_at(listed.find('#').unwrap_or(listed.len()));
        if let Some(current) = self.next_to_give_up(letters, at).and_then(|it| self.names.get(&it))
        {
            *listed = current.folded() + tag;
        }
    }

    /// Whether anything that was said under this name is hidden or erased.
    pub fn hides_words_of(&self, speaker: &Name) -> bool {
        self.stand_in(speaker, 0).is_some()
    }

    /// What stands in for something said at that time, if it is hidden or erased.
    pub fn stand_in(&self, speaker: &Name, at: Millis) -> Option<Chat> {
        let Some(person) = speaker.person() else {
            return speaker.is_of_erased_account().then(Chat::erased);
        };
        if self.is_erased(person) {
            return Some(Chat::erased());
        }
        self.words_hidden_until.get(&person).filter(|&&until| at <= until).map(|_| Chat::hidden())
    }

    /// Whether what a tournament's organiser wrote at that time is hidden.
    pub fn hides_tournament(&self, tournament: u64, at: Millis) -> bool {
        self.tournaments_hidden_until.get(&tournament).is_some_and(|&until| at <= until)
    }
}

impl From<Vector<RevisionEvent>> for Revisions {
    fn from(events: Vector<RevisionEvent>) -> Revisions {
        let mut revisions = Revisions::default();
        for event in events {
            revisions.evolve(event);
        }
        revisions
    }
}

impl From<Revisions> for Vector<RevisionEvent> {
    fn from(revisions: Revisions) -> Vector<RevisionEvent> {
        revisions.events
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::game::Key;

    fn guest(name: &str, seed: u8) -> Name {
        Name::new(name).unwrap().with_person(Some(Person::of_token(&Key::from_random([seed; 10]))))
    }

    fn fold(events: impl IntoIterator<Item = (Millis, Revision)>) -> Revisions {
        let events = events.into_iter().map(|(at, revision)| RevisionEvent { at, revision });
        Vector::from_iter(events).into()
    }

    fn renamed(former: &str, to: &str) -> Revision {
        Revision::Renamed { former: NameHash::of(former), to: guest(to, 1).registered() }
    }

    #[test]
    fn a_new_name_follows_the_person_and_spares_namesakes() {
        let revisions = fold([(10, renamed("bob", "robert")), (20, renamed("robert", "rob"))]);
        let read = |name: Name| revisions.name(&name, 5);
        assert_eq!(read(guest("bob", 1).registered()), Some(guest("rob", 1).registered()));
        assert_eq!(read(guest("bobby", 1)), Some(guest("rob", 1)));
        assert_eq!(read(guest("rob", 1).registered()), None);
        assert_eq!([read(guest("bob", 2)), read(Name::new("bob").unwrap())], [None, None]);
        let holder = |now| revisions.holder(&guest("BOB", 2), now);
        assert_eq!(holder(10 + NAME_HELD_MS), guest("bob", 1).person());
        assert_eq!(holder(11 + NAME_HELD_MS), None);
    }

    #[test]
    fn an_erasure_takes_an_old_log_s_guest_by_any_former_name_but_no_later_one() {
        let to = Name::of_erased_account(7).with_person(guest("bob", 1).person());
        let erased = Revision::Erased { account: 7, former: NameHash::of("robert"), to };
        let revisions = fold([(10, renamed("bob", "robert")), (20, erased)]);
        let unknown = Name::new("Bob").unwrap();
        let revised = revisions.name(&unknown, 10).unwrap();
        assert_eq!((revised.as_str(), revised.person()), ("erased-7", None));
        assert_eq!(revisions.stand_in(&revised, 10), Some(Chat::erased()));
        assert_eq!(revisions.name(&unknown, 11), None);
        assert!(revisions.keys_changed_after(1).contains(&unknown.search_key()));
    }

    #[test]
    fn an_account_of_an_old_log_stays_the_same_person() {
        let old = Name::new("bob").unwrap().registered();
        let to = Name::new("robert").unwrap().registered().with_person(old.person());
        let revisions = fold([(10, Revision::Renamed { former: NameHash::of("bob"), to })]);
        assert_eq!(revisions.name(&old, 0).unwrap().person(), old.person());
    }

    #[test]
    fn words_are_hidden_up_to_the_revision_and_a_guest_s_other_names_stay() {
        let pest = guest("pest", 3);
        let person = pest.person().unwrap();
        let hidden = Revision::NameHidden { guest: person, former: NameHash::of("pest") };
        let revisions = fold([(10, Revision::WordsHidden { person }), (10, hidden)]);
        assert_eq!([10, 11].map(|at| revisions.stand_in(&pest, at)), [Some(Chat::hidden()), None]);
        assert_eq!(revisions.name(&pest, 99), Some(guest("guest", 3)));
        assert_eq!(revisions.name(&guest("better", 3), 0), None);
    }
}
