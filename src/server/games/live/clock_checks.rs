//! When a game is sent `CheckClock`, by which `game/adjudication.rs` calls a flag or logs an outage.

use std::ops::Range;

use crate::domain::game::{CLOCK_TOLERANCE_MS, Command, Game, Millis, Outages, Status};

/// A player whose clock is held may come back on another server.
const HOLD_CHECK_MS: Millis = 1_000;

/// Whether a game in which time counts, for a clock or a claim, has its last event in the future.
pub fn is_in_future(game: &Game, now: Millis) -> bool {
    game.last_at() > now + CLOCK_TOLERANCE_MS
        && game.status() == Status::Playing
        && (game.deadline().is_some() || !game.is_solo())
}

/// What a game's clock is subject to.
#[derive(Default)]
pub struct ClockChecks {
    /// The time during which the mover's clock waits, if the mover has not been here since it began.
    hold: Option<Range<Millis>>,
}

impl ClockChecks {
    pub fn new(game: &Game, outages: Option<&Outages>, mover_seen_at: Millis) -> ClockChecks {
        if game.setup().conditions.is_slow() || game.deadline().is_none() {
            return ClockChecks::default();
        }
        let hold = outages.and_then(|outages| outages.hold(game));
        ClockChecks {
            hold: hold.filter(|hold| mover_seen_at < hold.start && game.last_at() < hold.end),
        }
    }

    pub fn held_until(&self) -> Millis {
        self.hold.as_ref().map_or(0, |hold| hold.end)
    }

    /// The command that logs the time since the last event in which no server ran, or the clock was
    /// held. A hold is logged only when something rests on it, and not for each reader.
    pub fn if_outage(
        &self,
        game: &Game,
        outages: &Outages,
        now: Millis,
        is_only_read: bool,
    ) -> Option<Command> {
        if is_in_future(game, now) {
            return Some(Command::SetBack { downtime: outages.last_downtime().max(1) });
        }
        let hold = self.hold.as_ref().filter(|hold| now >= hold.end || !is_only_read);
        let held =
            hold.map_or(0, |it| now.min(it.end).saturating_sub(it.start.max(game.last_at())));
        let downtime = if game.setup().conditions.is_slow() {
            outages.long_downtime(game.last_at(), now)
        } else {
            outages.downtime(game.last_at(), now) + held
        };
        (downtime > 0).then_some(Command::CheckClock { downtime })
    }

    /// The command that calls the flag, if it has fallen. A move that was made in time may still be
    /// on its way for as long as the mover's `lag`.
    pub fn if_flag_fell(&self, game: &Game, lag: u32, at: Millis) -> Option<Command> {
        let has_fallen = game.deadline().is_some_and(|deadline| deadline + Millis::from(lag) <= at);
        (has_fallen && self.hold.is_none()).then_some(Command::CheckClock { downtime: 0 })
    }

    /// When the clock must next be looked at. A slow game is woken for that, and can leave memory.
    pub fn next_check(&self, game: &Game, lag: u32, now: Millis) -> Option<Millis> {
        if let Some(hold) = &self.hold {
            return Some(hold.end.min(now + HOLD_CHECK_MS));
        }
        if game.setup().conditions.is_slow() {
            return None;
        }
        Some(game.deadline()? + Millis::from(lag))
    }
}
