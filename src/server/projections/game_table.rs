//! A row for each of millions of games, by number. Only those that changed lately are in memory.
//!
//! Games are numbered in turn and seldom change once they are over. So a volume holds a range of
//! numbers with an index of its own, and is seldom written again once the range is full.

use std::collections::BTreeMap;
use std::iter::from_fn;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::volumes::{Read, Volumes};
use crate::domain::game::GameId;

// In tests they are so small that a short run crosses every boundary.
const GAMES_A_BLOCK: u64 = if cfg!(test) { 2 } else { 64 };
/// An index names a block in one byte.
pub const BLOCKS: usize = if cfg!(test) { 3 } else { 256 };
pub const GAMES_A_VOLUME: u64 = GAMES_A_BLOCK * BLOCKS as u64;
/// A checkpoint holds this many rows itself, so that no volume is written for the sake of a few.
pub const MOST_RECENT: usize = GAMES_A_VOLUME as usize / 4;
pub const ALL_VOLUMES: RangeInclusive<u64> = 0..=u64::MAX;
const MOST_BLOCKS_A_READ: usize = 64;

pub trait Row: Clone {
    fn game(&self) -> GameId;
    fn put(&self, out: &mut Vec<u8>);
    fn take(input: &mut &[u8]) -> Option<Self>;
    /// The blocks that follow those of these rows in their volume.
    fn index(rows: &[Self]) -> Vec<Vec<u8>>;
}

/// The number of a game's volume, and its block there.
pub fn place(game: GameId) -> (u64, usize) {
    (game.0 / GAMES_A_VOLUME, (game.0 % GAMES_A_VOLUME / GAMES_A_BLOCK) as usize)
}

/// Which blocks of rows a search has to read, by volume.
#[derive(Default)]
pub struct Selection(pub BTreeMap<u64, [bool; BLOCKS]>);

impl Selection {
    /// Adds a block of a volume. None if no volume has such a block.
    pub fn add(&mut self, (number, block): (u64, usize)) -> Option<()> {
        let blocks = self.0.entry(number).or_insert([false; BLOCKS]);
        *blocks.get_mut(block)? = true;
        Some(())
    }

    /// Leaves only the blocks of these games.
    pub fn keep(&mut self, games: &[GameId]) {
        let wider = std::mem::take(&mut self.0);
        let is_in =
            |&(number, block): &(u64, usize)| wider.get(&number).is_some_and(|it| it[block]);
        for place in games.iter().map(|&game| place(game)).filter(is_in) {
            self.add(place);
        }
    }

    fn newest_first(&self) -> impl Iterator<Item = (u64, usize)> {
        self.0.iter().rev().flat_map(|(&number, blocks)| {
            (0..BLOCKS).rev().filter(|&block| blocks[block]).map(move |block| (number, block))
        })
    }
}

#[derive(Clone)]
struct RowChange<R> {
    /// The row as its volume has it.
    saved: Option<Arc<R>>,
    now: Option<R>,
}

/// A recent row as a checkpoint holds it.
#[derive(Serialize, Deserialize)]
pub struct SavedRow {
    game: GameId,
    saved: Option<Vec<u8>>,
    now: Option<Vec<u8>>,
}

#[derive(Clone)]
pub struct GameTable<R> {
    pub volumes: Volumes,
    recent: imbl::OrdMap<GameId, RowChange<R>>,
}

impl<R: Row> GameTable<R> {
    pub fn new(volumes: Volumes) -> GameTable<R> {
        GameTable { volumes, recent: imbl::OrdMap::new() }
    }

    /// How many rows are in memory.
    pub fn recent(&self) -> usize {
        self.recent.len()
    }

    /// The rows that the volumes' indexes count, but which have changed since.
    pub fn outdated(&self) -> impl Iterator<Item = &R> {
        self.recent.values().filter_map(|change| change.saved.as_deref())
    }

    /// The numbers of the volumes that have rows or will have, from the lowest.
    pub fn numbers(&self) -> Vec<u64> {
        let mut numbers = Vec::from_iter(self.recent.keys().map(|&game| place(game).0));
        numbers.extend(self.volumes.numbers());
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    pub fn add(&mut self, row: R) {
        self.recent.insert(row.game(), RowChange { saved: None, now: Some(row) });
    }

    /// Lets `how` change a game's row, or delete it by taking it out.
    pub fn change<T>(&mut self, game: GameId, how: impl FnOnce(&mut Option<R>) -> T) -> Read<T> {
        if let Some(change) = self.recent.get_mut(&game) {
            return Ok(how(&mut change.now));
        }
        let mut now = self.read([place(game)])?.into_iter().find(|row| row.game() == game);
        let saved = now.clone().map(Arc::new);
        let outcome = how(&mut now);
        if saved.is_some() {
            self.recent.insert(game, RowChange { saved, now });
        }
        Ok(outcome)
    }

    /// Reads those blocks. Each block's rows come from the newest.
    fn read(&self, blocks: impl IntoIterator<Item = (u64, usize)>) -> Read<Vec<R>> {
        let mut rows = Vec::new();
        let parse = |_, mut input: &[u8]| {
            while !input.is_empty() {
                rows.push(R::take(&mut input)?);
            }
            Some(())
        };
        self.volumes.read(blocks, parse)?;
        Ok(rows)
    }

    /// Hands `take` the selected rows and the recent ones of these volumes, from the newest. Blocks are
    /// read only as it gets to them.
    pub fn scan<T>(
        &self,
        numbers: &RangeInclusive<u64>,
        selection: &Selection,
        take: impl FnOnce(&mut dyn Iterator<Item = R>) -> T,
    ) -> Read<T> {
        let mut blocks = selection.newest_first();
        let mut count = 0;
        let mut fault = None;
        let batches = from_fn(|| {
            count = (2 * count).clamp(1, MOST_BLOCKS_A_READ);
            let batch: Vec<_> = blocks.by_ref().take(count).collect();
            if batch.is_empty() {
                return None;
            }
            match self.read(batch) {
                Ok(rows) => Some(rows),
                Err(error) => {
                    fault = Some(error);
                    None
                }
            }
        });
        let mut saved = batches.flatten().peekable();
        let last = numbers.end().saturating_mul(GAMES_A_VOLUME).saturating_add(GAMES_A_VOLUME - 1);
        let games = GameId(numbers.start() * GAMES_A_VOLUME)..=GameId(last);
        let mut recent = self.recent.range(games).rev().peekable();
        let taken = take(&mut from_fn(|| {
            loop {
                let newest = saved.peek().map(R::game);
                let Some((&game, change)) = recent.next_if(|it| Some(*it.0) >= newest) else {
                    return saved.next();
                };
                saved.next_if(|row| row.game() == game);
                if change.now.is_some() {
                    return change.now.clone();
                }
            }
        }));
        drop(saved);
        match fault {
            Some(error) => Err(error),
            None => Ok(taken),
        }
    }

    /// Moves the recent rows into their volumes, from the one that has most, until few are left.
    pub fn write_volumes(&mut self) -> Read<()> {
        let games: Vec<GameId> = self.recent.keys().copied().collect();
        let mut groups: Vec<_> = games.chunk_by(|a, b| place(*a).0 == place(*b).0).collect();
        groups.sort_by_key(|group| group.len());
        while let Some(group) = groups.pop_if(|_| self.recent.len() > MOST_RECENT) {
            let (number, _) = place(group[0]);
            let whole = Selection([(number, [true; BLOCKS])].into());
            let rows: Vec<R> = self.scan(&(number..=number), &whole, |rows| rows.collect())?;
            let mut blocks = vec![Vec::new(); BLOCKS];
            for row in &rows {
                let (_, block) = place(row.game());
                row.put(&mut blocks[block]);
            }
            blocks.extend(R::index(&rows));
            self.volumes.write(number, &blocks)?;
            for game in group {
                self.recent.remove(game);
            }
        }
        Ok(())
    }

    /// The recent rows, for a checkpoint.
    pub fn saved(&self) -> Vec<SavedRow> {
        let bytes = |row: &R| {
            let mut bytes = Vec::new();
            row.put(&mut bytes);
            bytes
        };
        let rows = self.recent.iter().map(|(&game, change)| SavedRow {
            game,
            saved: change.saved.as_deref().map(bytes),
            now: change.now.as_ref().map(bytes),
        });
        rows.collect()
    }

    pub fn from_saved(volumes: Volumes, rows: Vec<SavedRow>) -> Option<GameTable<R>> {
        let read = |bytes: Option<Vec<u8>>| match bytes {
            Some(bytes) => R::take(&mut &bytes[..]).map(Some),
            None => Some(None),
        };
        let mut table = GameTable::new(volumes);
        for SavedRow { game, saved, now } in rows {
            table
                .recent
                .insert(game, RowChange { saved: read(saved)?.map(Arc::new), now: read(now)? });
        }
        Some(table)
    }
}
