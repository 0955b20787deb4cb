//! The summaries of all games, and the search for those that a filter keeps.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use bytes::Buf;

use super::game_index::{
    self, DATES, WORDS, block_of, blocks_with, class_terms, person_term, tournament_term, word_term,
};
use super::game_table::{ALL_VOLUMES, BLOCKS, GameTable, SavedRow, Selection, place};
use super::volumes::{Read, Volumes};
use crate::domain::game::{GameId, Millis, Name, Person, Renaming, Summary};
use crate::protocol::{Filter, likeliest_spellings, words_of};

/// Whose games are wanted: those of a person, and these besides.
#[derive(Clone, Default)]
pub struct Owner {
    pub name: Option<Name>,
    pub seats: BTreeSet<GameId>,
}

impl Owner {
    pub fn owns(&self, game: &Summary) -> bool {
        let plays = |name: &Name| game.names.iter().flatten().any(|player| name.owns(player));
        self.seats.contains(&game.game) || self.name.as_ref().is_some_and(plays)
    }
}

#[derive(Clone)]
pub struct GameList {
    pub(super) table: GameTable<Summary>,
    count: usize,
}

impl GameList {
    pub(super) fn new(volumes: Volumes) -> GameList {
        GameList { table: GameTable::new(volumes), count: 0 }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub(super) fn add(&mut self, summary: Summary) {
        self.table.add(summary);
        self.count += 1;
    }

    pub(super) fn remove(&mut self, game: GameId) -> Read<()> {
        if self.table.change(game, Option::take)?.is_some() {
            self.count -= 1;
        }
        Ok(())
    }

    /// Changes the names that have those search keys.
    pub(super) fn rename(&mut self, keys: BTreeSet<Person>, renaming: Renaming<'_>) -> Read<()> {
        let mut selection = self.all_blocks(&ALL_VOLUMES);
        self.narrow(&mut selection, keys.into_iter().map(person_term))?;
        let renamed: Vec<Summary> = self.table.scan(&ALL_VOLUMES, &selection, |games| {
            games.filter_map(|summary| summary.renamed(renaming)).collect()
        })?;
        for summary in renamed {
            self.table.change(summary.game, |row| *row = Some(summary))?;
        }
        Ok(())
    }

    /// The numbers of the list's parts, so that all games can be gone through a few thousand at a
    /// time, from the oldest.
    pub fn parts(&self) -> Vec<u64> {
        self.table.numbers()
    }

    /// The games of one part that the filter keeps, from the oldest.
    pub fn part(&self, number: u64, filter: &Filter) -> Read<Vec<Summary>> {
        let found = self.find(number..=number, filter, None, |games| games.collect::<Vec<_>>())?;
        Ok(found.into_iter().rev().collect())
    }

    /// Hands `take` the games that are wanted, from the newest.
    pub fn find<T>(
        &self,
        numbers: RangeInclusive<u64>,
        filter: &Filter,
        owner: Option<&Owner>,
        take: impl FnOnce(&mut dyn Iterator<Item = Summary>) -> T,
    ) -> Read<T> {
        let mut selection = self.all_blocks(&numbers);
        if let Some(Owner { name, seats }) = owner {
            self.narrow(&mut selection, name.iter().filter_map(Name::person).map(person_term))?;
            for &game in seats {
                selection.add(place(game));
            }
        }
        if let Some(games) = &filter.lookups.games {
            selection.keep(games);
        }
        for phrase in [filter.player_phrase(), filter.opponent_phrase()].iter().flatten() {
            for words in phrase.needed_words() {
                self.narrow(&mut selection, words.into_iter().map(word_term))?;
            }
        }
        if let Some(event) = filter.event_phrase() {
            for words in event.needed_words() {
                let own = filter.lookups.tournaments.iter().map(|&id| tournament_term(id));
                self.narrow(&mut selection, words.into_iter().map(word_term).chain(own))?;
            }
        }
        if filter.has_bot == Some(true) {
            self.narrow(&mut selection, [word_term(Name::bot().as_str())])?;
        }
        for term in class_terms(filter.kind, filter.status, filter.source)
            .chain(filter.tournament.map(tournament_term))
        {
            self.narrow(&mut selection, [term])?;
        }
        if filter.since.or(filter.until).is_some() {
            self.narrow_to_dates(&mut selection, filter.dates())?;
        }
        let is_wanted = filter.compile();
        self.table.scan(&numbers, &selection, |games| {
            take(&mut games.filter(|it| is_wanted(it) && owner.is_none_or(|owner| owner.owns(it))))
        })
    }

    /// For each of the filter's words that no game has, those that it may stand for. Some are `known`
    /// besides those of the games.
    pub(super) fn spellings(
        &self,
        filter: &Filter,
        mut known: BTreeSet<String>,
    ) -> Read<BTreeMap<String, Vec<String>>> {
        let mut unknown = Vec::new();
        for word in filter.forgiven_words() {
            let mut selection = self.all_blocks(&ALL_VOLUMES);
            self.narrow(&mut selection, [word_term(&word)])?;
            if selection.0.is_empty() {
                unknown.push(word);
            }
        }
        if !unknown.is_empty() {
            self.table.scan(&ALL_VOLUMES, &Selection::default(), |recent| {
                known.extend(recent.flat_map(|it| Vec::from_iter(game_index::words(&it))));
            })?;
            unknown.retain(|word| !known.contains(word));
        }
        // A volume keeps a former name among its words until it is written again.
        let outdated = self.table.outdated().flat_map(|row| row.names.iter().flatten());
        let former: BTreeSet<String> = (outdated.filter(|name| !name.is_imported()))
            .flat_map(|name| words_of(name.as_str()))
            .collect();
        let volumes = self.table.volumes.numbers().filter(|_| !unknown.is_empty());
        self.table.volumes.read(volumes.map(|number| (number, WORDS)), |_, bytes| {
            for word in str::from_utf8(bytes).ok()?.split(' ') {
                if !known.contains(word) && !former.contains(word) {
                    known.insert(word.to_owned());
                }
            }
            Some(())
        })?;
        Ok(unknown
            .into_iter()
            .map(|word| (word.clone(), likeliest_spellings(&word, &known)))
            .collect())
    }

    fn all_blocks(&self, numbers: &RangeInclusive<u64>) -> Selection {
        let saved = self.table.volumes.numbers().filter(|number| numbers.contains(number));
        Selection(saved.map(|number| (number, [true; BLOCKS])).collect())
    }

    /// Narrows the selection to the blocks that have any of the terms.
    fn narrow(&self, selection: &mut Selection, terms: impl IntoIterator<Item = u32>) -> Read<()> {
        let wider = std::mem::take(selection).0;
        for term in BTreeSet::from_iter(terms) {
            let places = wider.keys().map(|&number| (number, block_of(term)));
            self.table.volumes.read(places, |number, bytes| {
                for &block in blocks_with(term, bytes)? {
                    let block = usize::from(block);
                    if wider[&number].get(block) == Some(&true) {
                        selection.add((number, block))?;
                    }
                }
                Some(())
            })?;
        }
        Ok(())
    }

    fn narrow_to_dates(
        &self,
        selection: &mut Selection,
        dates: RangeInclusive<Millis>,
    ) -> Read<()> {
        let wanted: Vec<_> = selection.0.keys().map(|&number| (number, DATES)).collect();
        self.table.volumes.read(wanted, |number, mut input| {
            for is_selected in selection.0.get_mut(&number)? {
                let first = input.try_get_u64_le().ok()?;
                let last = input.try_get_u64_le().ok()?;
                *is_selected &= first <= *dates.end() && last >= *dates.start();
            }
            Some(())
        })
    }

    pub(super) fn from_saved(
        volumes: Volumes,
        count: usize,
        rows: Vec<SavedRow>,
    ) -> Option<GameList> {
        Some(GameList { table: GameTable::from_saved(volumes, rows)?, count })
    }
}
