//! The summaries of all games, and the search for those that a filter keeps.
//!
//! A volume's index names the blocks in which each term occurs: a word of a name, a kind, a status or a
//! source. It only rules blocks out, so terms can be known by a short hash.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use bytes::{Buf, BufMut};

use super::game_table::{BLOCKS, GameTable, Row, Selection, place};
use super::volumes::{Read, Volumes};
use crate::game::{GameId, Millis, Name, Source, Status, Summary, codec};
use crate::protocol::Filter;
use crate::rules::Kind;

/// This block of a volume has the first and the last date in each block of rows. Terms follow it.
const DATES: usize = BLOCKS;
const TERM_BLOCKS: usize = BLOCKS;

/// Whose games are wanted: those of an account, and these besides.
#[derive(Clone, Default)]
pub struct Owner {
    pub account: Option<Name>,
    pub seats: BTreeSet<GameId>,
}

impl Owner {
    pub fn owns(&self, game: &Summary) -> bool {
        self.seats.contains(&game.game)
            || (self.account.is_some() && game.names.contains(&self.account))
    }
}

fn word_terms(text: &str) -> impl Iterator<Item = u32> {
    Filter::words(text).map(|word| crc32fast::hash(word.to_lowercase().as_bytes()))
}

fn class_terms(
    kind: Option<Kind>,
    status: Option<Status>,
    source: Option<Source>,
) -> impl Iterator<Item = u32> {
    let names = [kind.map(Kind::name), status.map(Status::name), source.map(Source::name)];
    names.into_iter().flatten().map(|name| !crc32fast::hash(name.as_bytes()))
}

impl Row for Summary {
    fn game(&self) -> GameId {
        self.game
    }

    fn put(&self, out: &mut Vec<u8>) {
        codec::put_summary(out, self);
    }

    fn take(input: &mut &[u8]) -> Option<Summary> {
        codec::summary(input).ok()
    }

    fn index(rows: &[Summary]) -> Vec<Vec<u8>> {
        let (mut dates, mut postings) =
            ([[Millis::MAX, 0]; BLOCKS], BTreeMap::<u32, Vec<u8>>::new());
        for row in rows {
            let (_, block) = place(row.game);
            dates[block] =
                [dates[block][0].min(row.created_at), dates[block][1].max(row.created_at)];
            let words = row.names.iter().flatten().flat_map(|name| word_terms(name.as_str()));
            let classes = class_terms(Some(row.kind), Some(row.status()), Some(row.source));
            for term in words.chain(classes) {
                let blocks = postings.entry(term).or_default();
                blocks.extend(Some(block as u8).filter(|it| blocks.last() != Some(it)));
            }
        }
        let mut index = vec![Vec::new(); 1 + TERM_BLOCKS];
        dates.as_flattened().iter().for_each(|&date| index[0].put_u64_le(date));
        for (term, blocks) in postings {
            let out = &mut index[1 + term as usize % TERM_BLOCKS];
            out.put_u32_le(term);
            out.put_u16_le(blocks.len() as u16);
            out.put_slice(&blocks);
        }
        index
    }
}

/// The blocks that have `term`, from the part of an index that would list it.
fn blocks_with(term: u32, mut input: &[u8]) -> Option<&[u8]> {
    while let Ok(listed) = input.try_get_u32_le() {
        let count = input.try_get_u16_le().ok()?;
        let blocks = input.split_off(..count.into())?;
        if listed == term {
            return Some(blocks);
        }
    }
    Some(&[])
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
        self.count -= usize::from(self.table.change(game, Option::take)?.is_some());
        Ok(())
    }

    /// So that all games can be gone through a few thousand at a time, from the oldest.
    pub fn parts(&self) -> Vec<u64> {
        self.table.numbers()
    }

    /// From the oldest.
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
        let saved = self.table.volumes.numbers().filter(|number| numbers.contains(number));
        let mut selection = Selection(saved.map(|number| (number, [true; BLOCKS])).collect());
        if let Some(Owner { account, seats }) = owner {
            match account {
                Some(name) => self.narrow(&mut selection, word_terms(name.as_str()))?,
                None => selection.0.clear(),
            }
            seats.iter().for_each(|&game| _ = selection.add(place(game)));
        }
        let classes = class_terms(filter.kind, filter.status, filter.source);
        self.narrow(&mut selection, word_terms(filter.name()).chain(classes))?;
        if filter.since.or(filter.until).is_some() {
            self.narrow_to_dates(&mut selection, filter.dates())?;
        }
        let is_wanted = filter.compile();
        self.table.scan(&numbers, &selection, |games| {
            take(&mut games.filter(|it| is_wanted(it) && owner.is_none_or(|owner| owner.owns(it))))
        })
    }

    fn narrow(&self, selection: &mut Selection, terms: impl Iterator<Item = u32>) -> Read<()> {
        for term in terms {
            let (wider, block) =
                (std::mem::take(selection).0, DATES + 1 + term as usize % TERM_BLOCKS);
            self.table.volumes.read(
                wider.keys().map(|&number| (number, block)),
                |number, bytes| {
                    let listed = blocks_with(term, bytes)?.iter().map(|&block| usize::from(block));
                    let mut kept = listed.filter(|&block| wider[&number].get(block) == Some(&true));
                    kept.try_for_each(|block| selection.add((number, block)))
                },
            )?;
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
                let (first, last) = (input.try_get_u64_le().ok()?, input.try_get_u64_le().ok()?);
                *is_selected &= first <= *dates.end() && last >= *dates.start();
            }
            Some(())
        })
    }

    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        out.put_u64_le(self.count as u64);
        self.table.encode(out);
    }

    pub(super) fn decode(volumes: Volumes, mut input: &[u8]) -> Option<GameList> {
        let count = input.try_get_u64_le().ok()? as usize;
        Some(GameList { table: GameTable::decode(volumes, input)?, count })
    }
}
