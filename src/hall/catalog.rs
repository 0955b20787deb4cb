//! The summaries of all games: an index that is folded from the log, and can be deleted.

use std::collections::{BTreeSet, HashSet};

use bytes::{Buf, BufMut};

use super::archive::{self, ArchiveError};
use crate::game::record;
use crate::game::{Event, GameId, Millis, Name, Status, Summary};
use crate::protocol::Page;
use crate::store::{Cursor, Store};

/// A change to the checkpoint's layout takes a new name, and the catalog is then rebuilt.
const CACHE: &str = "catalog-1";
const PAGE_GAMES: usize = 20;
/// The least number of events between checkpoints.
const CHECKPOINT_EVENTS: u64 = 400_000;
const MOST_EXPIRED_AT_ONCE: usize = 1_000;

#[derive(Default)]
pub struct Catalog {
    cursor: Cursor,
    /// By number.
    games: Vec<Summary>,
    waiting: BTreeSet<GameId>,
    /// So that each name is in memory once.
    names: HashSet<Name>,
    unsaved_events: u64,
}

impl Catalog {
    /// From its checkpoint, or else empty. Either way it has yet to catch up.
    pub async fn open(store: &dyn Store) -> Catalog {
        let saved = store.load_cache(CACHE).await;
        saved.and_then(|bytes| Catalog::decode(&bytes)).unwrap_or_default()
    }

    pub async fn catch_up(&mut self, store: &dyn Store) -> Result<(), ArchiveError> {
        loop {
            let changes = store.changes(self.cursor).await?;
            for append in &changes.appends {
                let Some(game) = archive::game_of(append.stream) else { continue };
                for event in archive::decode(game, append.after, &append.records) {
                    self.evolve(game, &event?);
                }
                self.unsaved_events += append.records.count();
            }
            self.cursor = changes.next;
            if !changes.has_more {
                return Ok(());
            }
        }
    }

    fn evolve(&mut self, game: GameId, event: &Event) {
        if let Some(summary) = Summary::begin(game, event) {
            self.put(summary);
        } else if Summary::heeds(&event.fact)
            && let Some(mut summary) = self.get(game).cloned()
        {
            summary.evolve(&event.fact);
            self.put(summary);
        }
    }

    fn put(&mut self, mut summary: Summary) {
        for name in summary.names.iter_mut().flatten() {
            match self.names.get(name) {
                Some(known) => *name = known.clone(),
                None => drop(self.names.insert(name.clone())),
            }
        }
        match summary.status() {
            Status::Waiting => self.waiting.insert(summary.game),
            _ => self.waiting.remove(&summary.game),
        };
        match self.place(summary.game) {
            Ok(place) => self.games[place] = summary,
            Err(place) => self.games.insert(place, summary),
        }
    }

    fn place(&self, game: GameId) -> Result<usize, usize> {
        self.games.binary_search_by_key(&game, |summary| summary.game)
    }

    fn get(&self, game: GameId) -> Option<&Summary> {
        self.games.get(self.place(game).ok()?)
    }

    /// From the oldest.
    pub fn games(&self) -> &[Summary] {
        &self.games
    }

    /// The open games come first, then the others, each from the newest.
    pub fn page(&self, number: u64) -> Page {
        let open = self.waiting.iter().rev().filter_map(|&game| self.get(game));
        let others = self.games.iter().rev().filter(|summary| summary.status() != Status::Waiting);
        let before = (number.saturating_sub(1) as usize).saturating_mul(PAGE_GAMES);
        let mut listed = open.chain(others).skip(before);
        let games = listed.by_ref().take(PAGE_GAMES).cloned().collect();
        Page { number, games, has_more: listed.next().is_some() }
    }

    /// The oldest games that were opened by `cutoff`, and that nobody has joined.
    pub fn waiting_since(&self, cutoff: Millis) -> Vec<GameId> {
        let waiting = self.waiting.iter().filter_map(|&game| self.get(game));
        let overdue = waiting.filter(|summary| summary.created_at <= cutoff);
        overdue.map(|summary| summary.game).take(MOST_EXPIRED_AT_ONCE).collect()
    }

    /// The gap grows with the catalog, so that checkpoints never cost more than the log itself.
    pub fn is_checkpoint_due(&self) -> bool {
        self.unsaved_events >= CHECKPOINT_EVENTS.max(2 * self.games.len() as u64)
    }

    pub async fn save(&mut self, store: &dyn Store) {
        if std::mem::take(&mut self.unsaved_events) > 0 {
            let mut bytes = Vec::new();
            bytes.put_u128_le(self.cursor.0);
            self.games.iter().for_each(|summary| record::put_summary(&mut bytes, summary));
            store.save_cache(CACHE, bytes).await;
        }
    }

    fn decode(mut bytes: &[u8]) -> Option<Catalog> {
        let mut catalog =
            Catalog { cursor: Cursor(bytes.try_get_u128_le().ok()?), ..Catalog::default() };
        while !bytes.is_empty() {
            catalog.put(record::summary(&mut bytes).ok()?);
        }
        Some(catalog)
    }
}
