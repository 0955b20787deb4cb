//! The projections that a server always keeps current. They share one pass over the feed, and one
//! checkpoint.

use bytes::{Buf, BufMut};

use super::club::Club;
use super::game_list::{GameList, Owner};
use super::game_table::ALL_VOLUMES;
use super::open_games::{Label, OpenGames};
use super::projection::Projection;
use super::slow_flags::SlowFlags;
use super::volumes::{Read, Volumes};
use crate::domain::game::{Event, EventKind, GameId, Millis, Name, Series, Status, Summary, codec};
use crate::domain::tournament::Score;
use crate::protocol::{Filter, Page, Totals, words_of};
use crate::store::Stream;
use crate::store::repository::{self, ClubEvent};

#[derive(Clone)]
pub struct Overview {
    pub games: GameList,
    pub open: OpenGames,
    pub club: Club,
    /// The games in which the bot is known to be the next to move, and since when.
    pub awaiting_bot: imbl::OrdMap<GameId, Millis>,
    pub slow_flags: SlowFlags,
    /// For the few open games whose events' times are ahead of the server's, by how much.
    ahead: imbl::OrdMap<GameId, Millis>,
}

impl Overview {
    /// From the oldest.
    pub fn open_games(&self, label: Label) -> impl DoubleEndedIterator<Item = &Summary> {
        self.open.with(label).filter_map(|game| self.open.get(game))
    }

    /// The open games come first, then the others, each from the newest.
    pub fn page(&self, filter: &Filter, owner: Option<&Owner>, number: u64) -> Read<Page> {
        let is_wanted = filter.compile();
        let may_wait = filter.status.is_none_or(|status| status == Status::Waiting);
        let waiting = self.open_games(Label::Waiting).rev().take_while(|_| may_wait);
        let waiting =
            waiting.filter(|it| is_wanted(it) && owner.is_none_or(|owner| owner.owns(it)));
        if filter.status == Some(Status::Waiting) {
            return Ok(Page::cut(waiting, number).map(Clone::clone));
        }
        self.games.find(ALL_VOLUMES, filter, owner, |others| {
            let others = others.filter(|summary| summary.status() != Status::Waiting);
            Page::cut(waiting.cloned().chain(others), number)
        })
    }

    /// Adds what the indexes and the club know of the filter's words.
    pub fn look_up(&self, mut filter: Filter) -> Read<Filter> {
        let tournaments = self.club.tournaments.values().filter(|_| filter.event.is_some());
        let words = tournaments.flat_map(|it| &it.plan.name).flat_map(|it| words_of(it.as_str()));
        filter.lookups.spellings = self.games.spellings(&filter, words.collect())?;
        if filter.event.is_some() {
            let is_named = filter.event_test();
            let all = self.club.tournaments.values();
            let named =
                all.filter(|it| it.plan.name.as_ref().is_some_and(|name| is_named(name.as_str())));
            filter.lookups.tournaments = named.map(|it| it.id).collect();
        }
        Ok(filter)
    }

    /// Of all the games that a filter keeps.
    pub fn totals(&self, filter: &Filter, owner: Option<&Owner>) -> Read<Totals> {
        self.games.find(ALL_VOLUMES, filter, owner, |games| Totals::of(games, filter))
    }

    /// Their numbers, from the lowest.
    pub fn numbers(&self, filter: &Filter, owner: Option<&Owner>) -> Read<Vec<GameId>> {
        let mut numbers: Vec<_> = self
            .games
            .find(ALL_VOLUMES, filter, owner, |games| games.map(|it| it.game).collect())?;
        numbers.reverse();
        Ok(numbers)
    }

    /// An account's games, from the newest.
    pub fn latest_of(&self, account: &Name, most: usize) -> Read<Page> {
        let owner = Owner { account: Some(account.clone()), ..Owner::default() };
        let cut = |games: &mut dyn Iterator<Item = Summary>| Page::cut(games.take(most), 1);
        self.games.find(ALL_VOLUMES, &Filter::default(), Some(&owner), cut)
    }

    /// Whether clocks are running in a game that was opened before `time`.
    pub fn has_clocks_from(&self, time: Millis) -> bool {
        self.open_games(Label::WithRunningClock).any(|game| game.created_at < time)
    }

    fn evolve_summary(&mut self, game: GameId, event: &Event, at: Millis) -> Read<()> {
        if let Some(summary) = Summary::begin(game, event) {
            self.open.put(&summary);
            self.games.add(summary);
        } else if let EventKind::Retracted { .. } = event.kind {
            self.games.remove(game)?;
        } else if Summary::is_changed_by(&event.kind) {
            self.games.table.change(game, |summary| {
                let Some(summary) = summary else { return };
                summary.evolve(&event.kind);
                self.open.put(summary);
                if let (Some(outcome), Some(Series::Round { .. })) = (
                    summary.outcome.filter(|it| !it.reason.is_aborted()),
                    summary.conditions().series,
                ) {
                    self.club.results.insert(game, (Score::of(&outcome), at));
                }
            })?;
        }
        Ok(())
    }

    fn evolve_times(&mut self, game: GameId, kind: &EventKind, at: Millis) {
        let playing = self.open.get(game).filter(|it| it.status() == Status::Playing);
        match playing.and_then(|it| it.conditions().clock).filter(|clock| clock.per_move) {
            Some(clock) => self.slow_flags.evolve(game, kind, at, clock.initial_ms.into()),
            None => self.slow_flags.set(game, None),
        }
        match *kind {
            EventKind::SetBack { millis } if playing.is_some() => {
                *self.ahead.entry(game).or_default() += millis
            }
            EventKind::Finished(_) if self.ahead.contains_key(&game) => {
                self.ahead.remove(&game);
            }
            _ => {}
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
            self.open.get(game).is_some_and(|it| it.names[seat.index()] == Some(Name::bot()))
        };
        Some(self.open.has(game, Label::WithBot) && next.is_some_and(is_bot))
    }
}

impl Projection for Overview {
    const CHECKPOINT: &'static str = "directory-4";

    fn new(volumes: Volumes) -> Overview {
        Overview {
            games: GameList::new(volumes),
            open: OpenGames::default(),
            club: Club::default(),
            awaiting_bot: imbl::OrdMap::new(),
            slow_flags: SlowFlags::default(),
            ahead: imbl::OrdMap::new(),
        }
    }

    fn evolve_game(&mut self, game: GameId, events: &[Event]) -> Read<()> {
        for event in events {
            let at = event.at.saturating_sub(self.ahead.get(&game).copied().unwrap_or(0));
            self.evolve_summary(game, event, at)?;
            self.evolve_times(game, &event.kind, at);
        }
        match (self.is_bot_next(game, events), events.last()) {
            (Some(true), Some(last)) => _ = self.awaiting_bot.insert(game, last.at),
            (Some(false), _) if self.awaiting_bot.contains_key(&game) => {
                _ = self.awaiting_bot.remove(&game)
            }
            _ => {}
        }
        Ok(())
    }

    fn evolve_club(&mut self, event: &ClubEvent) {
        if let Err(broken) = self.club.evolve(event) {
            tracing::error!("{broken}, and is left out");
        }
    }

    fn leave_out(&mut self, stream: Stream) {
        self.club.leave_out(stream);
    }

    fn volumes(&self) -> &Volumes {
        &self.games.table.volumes
    }

    fn recent(&self) -> usize {
        self.games.table.recent()
    }

    fn write_volumes(&mut self) -> Read<()> {
        self.games.table.write_volumes()
    }

    fn size(&self) -> usize {
        self.open.all().len() + 10 * self.club.accounts.len()
    }

    /// The club as JSON, each open game with whether the bot is to move there, its slow flag and
    /// how far it is ahead, and the list.
    fn encode(&self, out: &mut Vec<u8>) {
        let club = repository::to_json(&self.club);
        out.put_u64_le(club.len() as u64);
        out.put_slice(&club);
        out.put_u64_le(self.open.all().len() as u64);
        for summary in self.open.all() {
            codec::put_summary(out, summary);
            out.put_u8(self.awaiting_bot.contains_key(&summary.game).into());
            out.put_u64_le(self.slow_flags.get(summary.game).unwrap_or(0));
            out.put_u64_le(self.ahead.get(&summary.game).copied().unwrap_or(0));
        }
        self.games.encode(out);
    }

    fn decode(volumes: Volumes, mut input: &[u8]) -> Option<Overview> {
        let length = usize::try_from(input.try_get_u64_le().ok()?).ok()?;
        let club = repository::from_json(input.split_off(..length)?).ok()?;
        let (mut open, mut slow_flags) = (OpenGames::default(), SlowFlags::default());
        let (mut awaiting_bot, mut ahead) = (imbl::OrdMap::new(), imbl::OrdMap::new());
        for _ in 0..input.try_get_u64_le().ok()? {
            let summary = codec::summary(&mut input).ok()?;
            open.put(&summary);
            awaiting_bot.extend((input.try_get_u8().ok()? == 1).then_some((summary.game, 0u64)));
            slow_flags.set(summary.game, Some(input.try_get_u64_le().ok()?).filter(|&at| at > 0));
            if let millis @ 1.. = input.try_get_u64_le().ok()? {
                ahead.insert(summary.game, millis);
            }
        }
        Some(Overview {
            games: GameList::decode(volumes, input)?,
            open,
            club,
            awaiting_bot,
            slow_flags,
            ahead,
        })
    }
}
