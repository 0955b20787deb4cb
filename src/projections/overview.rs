//! The projections that a server always keeps current. They share one pass over the feed, and one
//! checkpoint.

use std::collections::HashMap;

use bytes::{Buf, BufMut, Bytes};

use super::club::Club;
use super::game_list::GameList;
use super::game_table::GameTable;
use super::open_games::{Label, OpenGames};
use super::projection::Projection;
use crate::game::{Event, EventKind, GameId, Millis, Name, Series, Status, Summary, codec};
use crate::protocol::{Filter, Page};
use crate::repository::{self, ClubEvent};
use crate::store::Stream;
use crate::tournament::Score;

#[derive(Clone, Default)]
pub struct Overview {
    pub games: GameList,
    pub open: OpenGames,
    pub club: Club,
    /// The games in which the bot is known to be the next to move, and since when.
    pub awaiting_bot: imbl::OrdMap<GameId, Millis>,
}

impl Overview {
    /// From the oldest.
    pub fn open_games(&self, label: Label) -> impl DoubleEndedIterator<Item = &Summary> {
        self.open.with(label).filter_map(|game| self.games.get(game))
    }

    /// The open games come first, then the others, each from the newest.
    pub fn page(&self, filter: &Filter, is_own: impl Fn(&Summary) -> bool, number: u64) -> Page {
        let is_wanted = self.games.matcher(filter);
        let most_others = if filter.status == Some(Status::Waiting) { 0 } else { usize::MAX };
        let others = self.games.all().rev().take(most_others);
        let others = others.filter(|summary| summary.status() != Status::Waiting);
        let all = self.open_games(Label::Waiting).rev().chain(others);
        Page::cut(all.filter(|it| is_wanted(it) && is_own(it)), number).map(Clone::clone)
    }

    /// Whether clocks are running in a game that was opened before `time`.
    pub fn has_clocks_from(&self, time: Millis) -> bool {
        self.open_games(Label::WithRunningClock).any(|game| game.created_at < time)
    }

    fn put(&mut self, summary: Summary) {
        self.open.insert(&summary);
        self.games.put(summary);
    }

    fn evolve_summary(&mut self, game: GameId, event: &Event) {
        if let Some(summary) = Summary::begin(game, event) {
            self.put(summary);
        } else if let EventKind::Retracted { .. } = event.kind {
            self.games.remove(game);
        } else if Summary::is_changed_by(&event.kind)
            && let Some(mut summary) = self.games.get(game).cloned()
        {
            self.open.remove(&summary);
            summary.evolve(&event.kind);
            if let (Some(outcome), Some(Series::Round { .. })) =
                (summary.outcome, summary.conditions().series)
            {
                self.club.results.insert(game, (Score::of(&outcome), event.at));
            }
            self.put(summary);
        }
    }

    /// Where the events do not show it, the bot moves when the game is next loaded.
    fn is_bot_next(&self, game: GameId, events: &[Event]) -> Option<bool> {
        let next = events.iter().rev().find_map(|event| match event.kind {
            EventKind::Created(ref setup) => Some(Some(setup.start.line().turn())),
            EventKind::Moved { seat, .. } | EventKind::Passed { seat } => Some(Some(seat.other())),
            EventKind::Undone { .. } | EventKind::Finished(_) => Some(None),
            _ => None,
        })?;
        let is_bot = |seat: crate::rules::Seat| {
            self.games.get(game).is_some_and(|it| it.names[seat.index()] == Some(Name::bot()))
        };
        Some(self.open.has(game, Label::WithBot) && next.is_some_and(is_bot))
    }
}

impl Projection for Overview {
    const CHECKPOINT: &'static str = "directory-2";

    fn evolve_game(&mut self, game: GameId, events: &[Event]) {
        events.iter().for_each(|event| self.evolve_summary(game, event));
        match (self.is_bot_next(game, events), events.last()) {
            (Some(true), Some(last)) => _ = self.awaiting_bot.insert(game, last.at),
            (Some(false), _) if self.awaiting_bot.contains_key(&game) => {
                _ = self.awaiting_bot.remove(&game)
            }
            _ => {}
        }
    }

    fn evolve_club(&mut self, event: &ClubEvent) {
        if let Err(broken) = self.club.evolve(event) {
            tracing::error!("{broken}, and is left out");
        }
    }

    fn leave_out(&mut self, stream: Stream) {
        self.club.leave_out(stream);
    }

    fn size(&self) -> usize {
        self.games.len() + 10 * self.club.accounts.len()
    }

    /// The club as JSON, the games in which the bot is not to move, and every summary.
    fn encode(&self, out: &mut Vec<u8>) {
        let club = repository::to_json(&self.club);
        out.put_u64_le(club.len() as u64);
        out.put_slice(&club);
        let with_bot = self.open.with(Label::WithBot);
        let resting: Vec<_> =
            with_bot.filter(|game| !self.awaiting_bot.contains_key(game)).collect();
        out.put_u64_le(resting.len() as u64);
        resting.iter().for_each(|game| out.put_u64_le(game.0));
        self.games.all().for_each(|summary| codec::put_summary(out, summary));
    }

    fn decode(bytes: Bytes) -> Option<Overview> {
        let mut bytes = &bytes[..];
        let length = usize::try_from(bytes.try_get_u64_le().ok()?).ok()?;
        let club = repository::from_json(bytes.split_off(..length)?).ok()?;
        let resting =
            (0..bytes.try_get_u64_le().ok()?).map(|_| bytes.try_get_u64_le().ok().map(GameId));
        let resting: Vec<GameId> = resting.collect::<Option<_>>()?;
        let mut overview = Overview { club, ..Overview::default() };
        let (mut games, mut names) = (GameTable::default(), HashMap::new());
        while !bytes.is_empty() {
            let summary = codec::summary(&mut bytes, &mut names).ok()?;
            overview.open.insert(&summary);
            games.insert(summary);
        }
        overview.games = GameList::new(games, names.into_values());
        let awaiting =
            overview.open.with(Label::WithBot).filter(|it| resting.binary_search(it).is_err());
        overview.awaiting_bot = awaiting.map(|game| (game, 0u64)).collect();
        Some(overview)
    }
}
