//! The games that ended while a player was not at them, until that player has seen the result.

use std::sync::Arc;

use imbl::ordmap::DiffItem;

use crate::domain::game::{GameId, Name, Person, Renaming, Summary};

const MOST_FOR_ONE_PERSON: usize = 100;
/// Most guests never come back, so the oldest of all their results make room for new ones.
const MOST_FOR_ALL_GUESTS: usize = 20_000;

#[derive(Clone, Default)]
pub struct MissedResults {
    results: imbl::OrdMap<(Person, GameId), Arc<Summary>>,
    of_guests: imbl::OrdSet<(GameId, Person)>,
}

impl MissedResults {
    pub(super) fn add(&mut self, player: &Name, summary: Arc<Summary>) {
        let Some(person) = player.person() else { return };
        if !player.is_account() {
            self.of_guests.insert((summary.game, person));
        }
        self.results.insert((person, summary.game), summary);
        let oldest = self.of(person).nth(MOST_FOR_ONE_PERSON).map(|it| it.game);
        if let Some(oldest) = oldest {
            self.remove(person, oldest);
        }
        if self.of_guests.len() > MOST_FOR_ALL_GUESTS
            && let Some(&(game, guest)) = self.of_guests.get_min()
        {
            self.remove(guest, game);
        }
    }

    pub(super) fn remove(&mut self, person: Person, game: GameId) {
        self.results.remove(&(person, game));
        self.of_guests.remove(&(game, person));
    }

    pub(super) fn rename(&mut self, renaming: Renaming<'_>) {
        for (key, summary) in self.results.clone() {
            if let Some(renamed) = summary.renamed(renaming) {
                self.results.insert(key, Arc::new(renamed));
            }
        }
    }

    pub fn has(&self, person: Person, game: GameId) -> bool {
        self.results.contains_key(&(person, game))
    }

    /// The results that this person has missed, from the newest.
    pub fn of(&self, person: Person) -> impl Iterator<Item = &Summary> {
        let own = (person, GameId(0))..=(person, GameId(u64::MAX));
        self.results.range(own).rev().map(|(_, summary)| &**summary)
    }

    /// All missed results, each with the name under which the person played.
    pub(super) fn all(&self) -> impl Iterator<Item = (&Name, &Summary)> {
        self.results.iter().filter_map(|(&(person, _), summary)| {
            let mut names = summary.names.iter().flatten();
            Some((names.find(|name| name.person() == Some(person))?, &**summary))
        })
    }

    /// The people whose results differ from an `earlier` snapshot's.
    pub fn changed_since<'a>(&'a self, earlier: &'a MissedResults) -> impl Iterator<Item = Person> {
        earlier.results.diff(&self.results).map(|change| match change {
            DiffItem::Add(&(person, _), _)
            | DiffItem::Remove(&(person, _), _)
            | DiffItem::Update { new: (&(person, _), _), .. } => person,
        })
    }
}
