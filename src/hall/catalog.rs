//! The summaries of all games.

use std::collections::{BTreeSet, HashSet};

use super::index::Fold;
use crate::game::{Event, Filter, GameId, Millis, Name, Status, Summary, record};
use crate::protocol::Page;

const MOST_EXPIRED_AT_ONCE: usize = 1_000;

#[derive(Default)]
pub struct Catalog {
    /// By number.
    games: Vec<Summary>,
    waiting: BTreeSet<GameId>,
    /// So that each name is in memory once.
    names: HashSet<Name>,
}

impl Fold for Catalog {
    const CACHE: &'static str = "catalog-1";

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

    fn size(&self) -> usize {
        self.games.len()
    }

    fn encode(&self, out: &mut Vec<u8>) {
        self.games.iter().for_each(|summary| record::put_summary(out, summary));
    }

    fn decode(mut bytes: &[u8]) -> Option<Catalog> {
        let mut catalog = Catalog::default();
        while !bytes.is_empty() {
            catalog.put(record::summary(&mut bytes).ok()?);
        }
        Some(catalog)
    }
}

impl Catalog {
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
        match self.games.last() {
            Some(last) if last.game < game => Err(self.games.len()),
            _ => self.games.binary_search_by_key(&game, |summary| summary.game),
        }
    }

    fn get(&self, game: GameId) -> Option<&Summary> {
        self.games.get(self.place(game).ok()?)
    }

    /// From the oldest.
    pub fn games(&self, filter: &Filter) -> impl Iterator<Item = &Summary> {
        let is_wanted = filter.compile(self.names.iter());
        self.games.iter().filter(move |summary| is_wanted(summary))
    }

    /// The open games come first, then the others, each from the newest.
    pub fn page(&self, filter: &Filter, number: u64) -> Page {
        let is_wanted = filter.compile(self.names.iter());
        let open = self.waiting.iter().rev().filter_map(|&game| self.get(game));
        let others = self.games.iter().rev().filter(|summary| summary.status() != Status::Waiting);
        let (games, has_more) =
            Page::cut(open.chain(others).filter(|summary| is_wanted(summary)), number);
        Page { number, games: games.into_iter().cloned().collect(), has_more }
    }

    /// The oldest games that were opened by `cutoff`, and that nobody has joined.
    pub fn waiting_since(&self, cutoff: Millis) -> Vec<GameId> {
        let waiting = self.waiting.iter().filter_map(|&game| self.get(game));
        let overdue = waiting.filter(|summary| summary.created_at <= cutoff);
        overdue.map(|summary| summary.game).take(MOST_EXPIRED_AT_ONCE).collect()
    }
}
