//! The summaries of all games.

use std::collections::{BTreeSet, HashSet};

use crate::game::{Event, Filter, GameId, Millis, Name, Status, Summary, record};
use crate::protocol::Page;

const MOST_EXPIRED_AT_ONCE: usize = 1_000;

#[derive(Default)]
pub struct Catalog {
    /// By number.
    games: Vec<Summary>,
    waiting: BTreeSet<GameId>,
    /// The games in play that go on by themselves: those with a clock, and those with the bot.
    timed: BTreeSet<GameId>,
    with_bot: BTreeSet<GameId>,
    /// Each account's unfinished two-player games and open challenges, by its name in lower case.
    unfinished: BTreeSet<(String, GameId)>,
    /// So that each name is in memory once.
    names: HashSet<Name>,
}

impl Catalog {
    pub fn evolve(&mut self, game: GameId, event: &Event) {
        if let Some(summary) = Summary::begin(game, event) {
            self.put(summary);
        } else if Summary::heeds(&event.fact)
            && let Some(mut summary) = self.get(game).cloned()
        {
            summary.evolve(&event.fact);
            self.put(summary);
        }
    }

    pub fn len(&self) -> usize {
        self.games.len()
    }

    pub fn encode(&self, out: &mut Vec<u8>) {
        self.games.iter().for_each(|summary| record::put_summary(out, summary));
    }

    pub fn decode(mut bytes: &[u8]) -> Option<Catalog> {
        let mut catalog = Catalog::default();
        while !bytes.is_empty() {
            catalog.put(record::summary(&mut bytes).ok()?);
        }
        Some(catalog)
    }

    fn put(&mut self, mut summary: Summary) {
        for name in summary.names.iter_mut().flatten() {
            match self.names.get(name) {
                Some(known) => *name = known.clone(),
                None => drop(self.names.insert(name.clone())),
            }
        }
        let (game, status, conditions) = (summary.game, summary.status(), summary.conditions());
        let is_in_play = status == Status::Playing;
        keep_if(&mut self.waiting, game, status == Status::Waiting);
        keep_if(&mut self.timed, game, is_in_play && conditions.clock.is_some());
        keep_if(&mut self.with_bot, game, is_in_play && conditions.bot_level().is_some());
        for name in summary.names.iter().flatten().chain(conditions.challenged()) {
            if name.is_account() && !summary.is_solo {
                keep_if(&mut self.unfinished, (name.folded(), game), status != Status::Finished);
            }
        }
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

    pub fn get(&self, game: GameId) -> Option<&Summary> {
        self.games.get(self.place(game).ok()?)
    }

    /// From the oldest.
    pub fn games(&self, filter: &Filter) -> impl DoubleEndedIterator<Item = &Summary> {
        let is_wanted = filter.compile(self.names.iter());
        self.games.iter().filter(move |summary| is_wanted(summary))
    }

    /// The open games come first, then the others, each from the newest.
    pub fn page(&self, filter: &Filter, number: u64) -> Page {
        let is_wanted = filter.compile(self.names.iter());
        let others = self.games.iter().rev().filter(|summary| summary.status() != Status::Waiting);
        let all = self.waiting().rev().chain(others);
        Page::cut(all.filter(|summary| is_wanted(summary)), number).map(Clone::clone)
    }

    /// From the oldest.
    pub fn waiting(&self) -> impl DoubleEndedIterator<Item = &Summary> {
        self.waiting.iter().filter_map(|&game| self.get(game))
    }

    /// The oldest games that were opened by `cutoff`, and that nobody has joined.
    pub fn waiting_since(&self, cutoff: Millis) -> Vec<GameId> {
        let overdue = self.waiting().filter(|summary| summary.created_at <= cutoff);
        overdue.map(|summary| summary.game).take(MOST_EXPIRED_AT_ONCE).collect()
    }

    pub fn has_clocks(&self) -> bool {
        !self.timed.is_empty()
    }

    /// In order.
    pub fn tended(&self) -> impl Iterator<Item = GameId> {
        self.timed.union(&self.with_bot).copied()
    }

    /// From the newest.
    pub fn unfinished_of(&self, account: &Name) -> impl Iterator<Item = GameId> {
        let own = (account.folded(), GameId(0))..=(account.folded(), GameId(u64::MAX));
        self.unfinished.range(own).rev().map(|&(_, game)| game)
    }
}

fn keep_if<T: Ord>(set: &mut BTreeSet<T>, member: T, belongs: bool) {
    _ = if belongs { set.insert(member) } else { set.remove(&member) };
}
