//! The index in each volume of summaries.
//!
//! The index names the blocks in which each term occurs: a word of a name or an event, a person, a
//! tournament, a kind, a status or a source. It only rules blocks out, so terms can be known by a
//! short hash.

use std::collections::{BTreeMap, BTreeSet};

use bytes::{Buf, BufMut};

use super::game_table::{BLOCKS, Row, place};
use crate::domain::game::{GameId, Millis, Name, Person, Source, Status, Summary, codec};
use crate::protocol::words_of;
use crate::rules::Kind;

/// This block of a volume has the first and the last date in each block of rows. Terms follow it.
pub const DATES: usize = BLOCKS;
const TERM_BLOCKS: usize = BLOCKS;
/// This block has each word once, with blanks between, for a search that is misspelt.
pub const WORDS: usize = DATES + 1 + TERM_BLOCKS;

pub fn block_of(term: u32) -> usize {
    DATES + 1 + term as usize % TERM_BLOCKS
}

pub fn words(game: &Summary) -> impl Iterator<Item = String> {
    game.names.iter().chain([&game.event]).flatten().flat_map(|name| words_of(name.as_str()))
}

pub fn word_term(word: &str) -> u32 {
    crc32fast::hash(word.as_bytes())
}

pub fn person_term(person: Person) -> u32 {
    crc32fast::hash(person.as_bytes())
}

pub fn tournament_term(id: u64) -> u32 {
    !crc32fast::hash(&id.to_le_bytes())
}

pub fn class_terms(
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
        let mut dates = [[Millis::MAX, 0]; BLOCKS];
        let mut postings: BTreeMap<u32, Vec<u8>> = BTreeMap::new();
        let mut all_words = BTreeSet::new();
        for row in rows {
            let (_, block) = place(row.game);
            let [first, last] = dates[block];
            dates[block] = [first.min(row.created_at), last.max(row.created_at)];
            let own_words: Vec<String> = words(row).collect();
            let tournament = row.conditions().tournament().map(tournament_term);
            let words = own_words.iter().map(|word| word_term(word)).chain(tournament);
            let classes = class_terms(Some(row.kind), Some(row.status()), Some(row.source));
            let people = row.people().filter(|name| !name.is_imported() && !name.is_bot());
            for term in words.chain(classes).chain(people.map(Name::search_key).map(person_term)) {
                let blocks = postings.entry(term).or_default();
                if blocks.last() != Some(&(block as u8)) {
                    blocks.push(block as u8);
                }
            }
            all_words.extend(own_words);
        }
        let mut index = vec![Vec::new(); 1 + TERM_BLOCKS];
        for &date in dates.as_flattened() {
            index[0].put_u64_le(date);
        }
        for (term, blocks) in postings {
            let out = &mut index[1 + term as usize % TERM_BLOCKS];
            out.put_u32_le(term);
            out.put_u16_le(blocks.len() as u16);
            out.put_slice(&blocks);
        }
        index.push(Vec::from_iter(all_words).join(" ").into_bytes());
        index
    }
}

/// The blocks that have `term`, from the part of an index that would list it.
pub fn blocks_with(term: u32, mut input: &[u8]) -> Option<&[u8]> {
    while let Ok(listed) = input.try_get_u32_le() {
        let count = input.try_get_u16_le().ok()?;
        let blocks = input.split_off(..count.into())?;
        if listed == term {
            return Some(blocks);
        }
    }
    Some(&[])
}
