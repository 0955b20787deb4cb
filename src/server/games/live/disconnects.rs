//! Notices when a player of a two-player game leaves or returns, and tells the other.

use std::sync::Arc;

use super::subscribers::Subscribers;
use super::vocabulary::{Effect, LiveContext};
use crate::domain::game::{Absence, Game, GameId, Millis, Seq, Status};
use crate::protocol::{Notice, OpponentSeat};
use crate::rules::{Kind, Seat};
use crate::server::presence::{Audience, Push, SeatTakenAt};

/// A seat that is found empty, rather than seen to be left, may be about to be taken.
const GRACE_MS: Millis = 700;
/// The grace where a seat may be taken on another server, whose snapshot comes later.
const SHARED_GRACE_MS: Millis = 2_500;

/// Tracks who is at a game. It keeps the little that it needs of the game, which may leave memory.
pub struct DisconnectTracker {
    game: GameId,
    kind: Kind,
    pub bot: Option<Seat>,
    /// In a slow game the players come and go, which is no news.
    is_slow: bool,
    has_clocks: bool,
    /// The clocks wait for a player, which the game's own events tell.
    are_clocks_waiting: bool,
    seq: Seq,
    status: Status,
    seats: [SeatState; 2],
}

#[derive(Clone, Copy, Default)]
struct SeatState {
    /// The holder that presence has been told of.
    listed: Option<(u64, SeatTakenAt)>,
    away_since: Option<Millis>,
    seen_at: Millis,
    /// The opponent has been told that this player is away.
    is_reported: bool,
}

impl DisconnectTracker {
    pub fn new(game: &Game) -> DisconnectTracker {
        DisconnectTracker {
            game: game.id(),
            kind: game.kind(),
            bot: game.bot().map(|(seat, _)| seat),
            is_slow: game.setup().conditions.is_slow(),
            has_clocks: game.setup().conditions.clock.is_some(),
            are_clocks_waiting: game.awaited().is_some(),
            seq: game.seq(),
            status: game.status(),
            seats: [SeatState::default(); 2],
        }
    }

    pub fn follow(&mut self, game: &Game) {
        self.seq = game.seq();
        self.status = game.status();
        self.are_clocks_waiting = game.awaited().is_some();
    }

    /// Each seat's absence. No game can be claimed while its clock is held.
    pub fn absences(&self, patience: Millis, held_until: Millis) -> [Option<Absence>; 2] {
        self.seats.map(|seat| {
            let since = seat.away_since?;
            let patience = patience.max(held_until.saturating_sub(since));
            Some(Absence { since, patience, was_here: seat.seen_at > 0 })
        })
    }

    pub fn seen_at(&self, seat: Seat) -> Millis {
        self.seats[seat.index()].seen_at
    }

    pub fn review(&mut self, subscribers: &Subscribers, context: &mut LiveContext<'_>) {
        let was_listed = self.seats.map(|seat| seat.listed.is_some());
        self.list_holders(subscribers, context);
        if self.status == Status::Playing {
            for seat in Seat::BOTH {
                self.review_seat(seat, was_listed[seat.index()], subscribers, context);
            }
        }
    }

    /// Tells presence of each seat whose holder has changed.
    fn list_holders(&mut self, subscribers: &Subscribers, context: &mut LiveContext<'_>) {
        let game = self.game;
        for seat in Seat::BOTH {
            let player = subscribers.player(seat).filter(|_| self.status != Status::Finished);
            let listed = player.map(|player| (player.mailbox.id(), player.taken_at));
            if std::mem::replace(&mut self.seats[seat.index()].listed, listed) != listed {
                context.emit(game, Effect::ListSeat(seat, listed));
                self.seats[seat.other().index()].is_reported = false;
                // Whoever joins on another server must know whether the clocks are to wait.
                if context.is_shared && self.has_clocks && self.status == Status::Waiting {
                    context.emit(game, Effect::ShowSeats);
                }
            }
        }
    }

    /// Notes whether the seat's player is here, and tells the opponent if that is news.
    fn review_seat(
        &mut self,
        seat: Seat,
        was_listed: bool,
        subscribers: &Subscribers,
        context: &mut LiveContext<'_>,
    ) {
        let game = self.game;
        let now = context.now;
        let state = &mut self.seats[seat.index()];
        let is_elsewhere = || context.is_shared && (context.is_seated_elsewhere)(game, seat);
        let is_here = state.listed.is_some() || self.bot == Some(seat) || is_elsewhere();
        let has_changed = if is_here {
            state.away_since = None;
            state.seen_at = now;
            state.is_reported
        } else {
            let since = *state.away_since.get_or_insert(now);
            let grace = if context.is_shared { SHARED_GRACE_MS } else { GRACE_MS };
            let is_sure = was_listed || now >= since + grace;
            is_sure && !state.is_reported
        };
        let is_news = has_changed && !self.is_slow && !self.are_clocks_waiting;
        if !is_news || subscribers.player(seat.other()).is_none() {
            return;
        }

        state.is_reported = !is_here;
        let opponent = OpponentSeat { game, seq: self.seq, kind: self.kind, seat };
        let notice = Arc::new(if is_here {
            Notice::Returned(opponent)
        } else {
            Notice::Left { opponent, patience: context.limits.abandon_after_ms }
        });
        let audience = Audience::Seat(seat.other().index());
        subscribers.push(audience, || Push::Notice(Arc::clone(&notice)), context);
    }
}
