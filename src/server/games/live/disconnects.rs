//! Notices when a player of a two-player game leaves or returns, and tells the other.

use std::sync::Arc;

use super::subscribers::Subscribers;
use super::vocabulary::{Context, Effect};
use crate::domain::game::{Absence, Game, GameId, Millis, Seq, Status};
use crate::protocol::{Notice, OpponentSeat};
use crate::rules::{Kind, Seat};
use crate::server::presence::{Audience, Push, SeatTakenAt};

/// A seat that is found empty, rather than seen to be left, may be about to be taken.
const GRACE_MS: Millis = 700;
/// Where it may be taken on another server, whose snapshot comes later.
const SHARED_GRACE_MS: Millis = 2_500;

/// It keeps the little that it needs of the game, which may leave memory.
pub struct DisconnectTracker {
    game: GameId,
    kind: Kind,
    pub bot: Option<Seat>,
    /// Its players come and go, which is no news.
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
            seats: Default::default(),
        }
    }

    pub fn follow(&mut self, game: &Game) {
        (self.seq, self.status) = (game.seq(), game.status());
        self.are_clocks_waiting = game.awaited().is_some();
    }

    /// By seat. No game can be claimed while its clock is held.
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

    pub fn review(&mut self, subscribers: &Subscribers, context: &mut Context<'_>) {
        let (game, now, before) = (self.game, context.now, self.seats);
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
        for seat in Seat::BOTH.into_iter().filter(|_| self.status == Status::Playing) {
            let state = &mut self.seats[seat.index()];
            let opponent = OpponentSeat { game, seq: self.seq, kind: self.kind, seat };
            let is_elsewhere = || context.is_shared && (context.is_seated_elsewhere)(game, seat);
            let is_here = state.listed.is_some() || self.bot == Some(seat) || is_elsewhere();
            let notice = if is_here {
                (state.away_since, state.seen_at) = (None, now);
                state.is_reported.then_some(Notice::Returned(opponent))
            } else {
                let since = *state.away_since.get_or_insert(now);
                let grace = if context.is_shared { SHARED_GRACE_MS } else { GRACE_MS };
                let is_sure = before[seat.index()].listed.is_some() || now >= since + grace;
                let patience = context.limits.abandon_after_ms;
                (is_sure && !state.is_reported).then_some(Notice::Left { opponent, patience })
            };
            let is_news = !self.is_slow && !self.are_clocks_waiting;
            if let Some(notice) =
                notice.filter(|_| is_news && subscribers.player(seat.other()).is_some())
            {
                state.is_reported = !is_here;
                let notice = Arc::new(notice);
                subscribers.push(
                    Audience::Seat(seat.other().index()),
                    || Push::Notice(Arc::clone(&notice)),
                    context,
                );
            }
        }
    }
}
