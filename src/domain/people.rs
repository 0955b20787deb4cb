//! What each person keeps, guest or account: whom they have muted, which results they have seen, and
//! their lessons and puzzles. One stream holds these events for everybody.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::domain::game::{GameId, Millis, Name, Person, Seq};
use crate::domain::learner::{Learner, Practice};
use crate::domain::revision::Revisions;

const MOST_MUTED: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PeopleEvent {
    pub at: Millis,
    pub person: Person,
    #[serde(flatten)]
    pub change: PersonChange,
}

/// A change to what a person keeps. The command and the log share this value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum PersonChange {
    /// `name` is in lower case, and mutes all who go by it unless it has a tag. `whom` stays muted
    /// under any other name.
    Muted {
        name: String,
        whom: Option<Person>,
    },
    Unmuted {
        name: String,
    },
    /// These games leave the person's agenda.
    ResultsSeen {
        games: Vec<GameId>,
    },
    Practised(Practice),
}

impl PeopleEvent {
    pub fn revise(&mut self, revisions: &Revisions) {
        let (PersonChange::Muted { name, .. } | PersonChange::Unmuted { name }) = &mut self.change
        else {
            return;
        };
        if revisions.is_erased(self.person) {
            self.change = PersonChange::Unmuted { name: String::new() };
        } else {
            revisions.revise_muted(name, self.at);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("You can mute {MOST_MUTED} names at most. Unmute one first.")]
pub struct TooManyMuted;

/// Whom one person has muted: each name as it is listed, with the person who had it.
pub type Mutes = BTreeMap<String, Option<Person>>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct People {
    pub seq: Seq,
    /// The mutes of each person who has any.
    pub mutes: imbl::OrdMap<Person, Arc<Mutes>>,
    learners: imbl::OrdMap<Person, Arc<Learner>>,
}

impl People {
    /// None for somebody who has done no lesson and opened no puzzle.
    pub fn learner(&self, person: Person) -> Option<&Arc<Learner>> {
        self.learners.get(&person)
    }

    pub fn mutes_of(&self, listener: &Name) -> Option<&Mutes> {
        self.mutes.get(&listener.person()?).map(Arc::as_ref)
    }

    pub fn has_muted(&self, listener: &Name, speaker: &Name) -> bool {
        let Some(mutes) = self.mutes_of(listener) else { return false };
        let person = speaker.person();
        mutes.contains_key(&speaker.folded())
            || (person.is_some() && mutes.values().any(|&whom| whom == person))
    }

    /// Whether the change is news, and so is to be logged.
    pub fn decide(&self, person: Person, change: &PersonChange) -> Result<bool, TooManyMuted> {
        let none = Mutes::new();
        let mutes = self.mutes.get(&person).map_or(&none, Arc::as_ref);
        match change {
            PersonChange::Muted { name, whom } => match mutes.get(name) {
                Some(before) => Ok(whom.is_some() && whom != before),
                None if mutes.len() >= MOST_MUTED => Err(TooManyMuted),
                None => Ok(true),
            },
            PersonChange::Unmuted { name } => Ok(mutes.contains_key(name)),
            PersonChange::ResultsSeen { games } => Ok(!games.is_empty()),
            &PersonChange::Practised(practice) => {
                Ok(self.learner(person).cloned().unwrap_or_default().is_news(practice))
            }
        }
    }

    /// Lists under its new name each account that has been renamed at that time or later.
    pub fn revise(&mut self, revisions: &Revisions, since: Millis) {
        for (person, mutes) in self.mutes.clone() {
            let revise = |(name, &whom): (&String, _)| {
                let mut name = name.clone();
                revisions.revise_muted(&mut name, since);
                (name, whom)
            };
            let revised: Mutes = mutes.iter().map(revise).collect();
            if revised != *mutes {
                self.mutes.insert(person, Arc::new(revised));
            }
        }
    }

    pub fn evolve(&mut self, person: Person, change: &PersonChange) {
        match change {
            PersonChange::Muted { name, whom } => {
                Arc::make_mut(self.mutes.entry(person).or_default()).insert(name.clone(), *whom);
            }
            PersonChange::Unmuted { name } => {
                let mutes = Arc::make_mut(self.mutes.entry(person).or_default());
                mutes.remove(name);
                if mutes.is_empty() {
                    self.mutes.remove(&person);
                }
            }
            &PersonChange::Practised(practice) => {
                Arc::make_mut(self.learners.entry(person).or_default()).evolve(practice);
            }
            // The agenda folds these.
            PersonChange::ResultsSeen { .. } => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::game::Key;

    fn guest(name: &str, seed: u8) -> Name {
        Name::new(name).unwrap().with_person(Some(Person::of_token(&Key::from_random([seed; 10]))))
    }

    #[test]
    fn a_mute_follows_the_person_and_a_tag_spares_their_namesakes() {
        let ann = guest("ann", 1);
        let bob = guest("bob", 2);
        let namesake = guest("Bob", 3);
        let hears = |name: String| {
            let mut people = People::default();
            people.evolve(ann.person().unwrap(), &PersonChange::Muted { name, whom: bob.person() });
            [&bob, &guest("renamed", 2), &namesake].map(|speaker| !people.has_muted(&ann, speaker))
        };
        assert_eq!(hears(bob.folded()), [false, false, false]);
        assert_eq!(hears(bob.tagged()), [false, false, true]);
    }

    #[test]
    fn only_so_many_are_muted_and_nothing_is_kept_of_one_who_mutes_nobody() {
        let mut people = People::default();
        let ann = guest("ann", 1).person().unwrap();
        let mute = |number| PersonChange::Muted { name: format!("troll{number}"), whom: None };
        for number in 0..MOST_MUTED {
            assert_eq!(people.decide(ann, &mute(number)), Ok(true));
            people.evolve(ann, &mute(number));
        }
        assert_eq!(people.decide(ann, &mute(0)), Ok(false));
        assert_eq!(people.decide(ann, &mute(MOST_MUTED)), Err(TooManyMuted));
        for number in 0..MOST_MUTED {
            people.evolve(ann, &PersonChange::Unmuted { name: format!("troll{number}") });
        }
        assert!(people.mutes.is_empty());
    }
}
