//! The summaries of all games.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use bytes::{Buf, BufMut};

use crate::game::{Event, Fact, Filter, GameId, Millis, Name, Status, Summary, record};
use crate::protocol::Page;
use crate::rules::Seat;

const MOST_EXPIRED_AT_ONCE: usize = 1_000;

#[derive(Default)]
pub struct Catalog {
    /// By number.
    games: Vec<Summary>,
    waiting: BTreeSet<GameId>,
    /// The games in play that go on by themselves: those with a clock, and those with the bot.
    timed: BTreeSet<GameId>,
    /// With the time since which the bot may be to move, unless it has moved last.
    with_bot: BTreeMap<GameId, Option<Millis>>,
    /// Each account's unfinished two-player games and open challenges, by its name in lower case.
    unfinished: BTreeSet<(String, GameId)>,
    /// So that each name is in memory once.
    names: HashSet<Name>,
}

impl Catalog {
    pub fn evolve(&mut self, game: GameId, event: &Event) {
        if let Some(summary) = Summary::begin(game, event) {
            self.put(summary);
        } else if let (Fact::Retracted { .. }, Ok(place)) = (&event.fact, self.place(game)) {
            self.games.remove(place);
        } else if Summary::heeds(&event.fact)
            && let Some(mut summary) = self.get(game).cloned()
        {
            summary.evolve(&event.fact);
            self.put(summary);
        }
        if self.with_bot.contains_key(&game)
            && (event.fact.sets_position() || matches!(event.fact, Fact::Passed { .. }))
        {
            let is_bots = |seat: Seat| {
                self.get(game).is_some_and(|it| it.names[seat.index()] == Some(Name::bot()))
            };
            let has_moved = matches!(event.fact, Fact::Moved { seat, .. } if is_bots(seat));
            self.with_bot.insert(game, (!has_moved).then_some(event.at));
        }
    }

    pub fn len(&self) -> usize {
        self.games.len()
    }

    pub fn encode(&self, out: &mut Vec<u8>) {
        let resting = self.with_bot.iter().filter(|(_, since)| since.is_none());
        out.put_u64_le(resting.clone().count() as u64);
        resting.for_each(|(game, _)| out.put_u64_le(game.0));
        self.games.iter().for_each(|summary| record::put_summary(out, summary));
    }

    pub fn decode(mut bytes: &[u8]) -> Option<Catalog> {
        let mut catalog = Catalog::default();
        for _ in 0..bytes.try_get_u64_le().ok()? {
            catalog.with_bot.insert(GameId(bytes.try_get_u64_le().ok()?), None);
        }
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
        match is_in_play && conditions.bot_level().is_some() {
            true => _ = self.with_bot.entry(game).or_insert(Some(0)),
            false => _ = self.with_bot.remove(&game),
        }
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
    pub fn page(&self, filter: &Filter, is_own: impl Fn(&Summary) -> bool, number: u64) -> Page {
        let is_wanted = filter.compile(self.names.iter());
        let others = self.games.iter().rev().filter(|summary| summary.status() != Status::Waiting);
        let all = self.waiting().rev().chain(others);
        Page::cut(all.filter(|it| is_wanted(it) && is_own(it)), number).map(Clone::clone)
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

    /// Whether clocks are running in a game that was opened before `time`.
    pub fn has_clocks_from(&self, time: Millis) -> bool {
        self.timed.iter().filter_map(|&game| self.get(game)).any(|game| game.created_at < time)
    }

    /// The games that need a table, each with a time that changes when it needs one anew.
    pub fn tended(&self) -> BTreeSet<(GameId, Millis)> {
        let with_bot = self.with_bot.iter().filter_map(|(&game, &since)| Some((game, since?)));
        self.timed.iter().map(|&game| (game, 0)).chain(with_bot).collect()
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
