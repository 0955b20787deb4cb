//! Notices when a player of a two-player game leaves or returns, and tells the other.

use std::sync::Arc;

use super::attendance::Attendance;
use super::{House, Mail, Tidings};
use crate::game::{Absence, Game, GameId, Millis, Seq, Status};
use crate::protocol::{Notice, Opposite};
use crate::rules::{Kind, Seat};

/// A seat that is found empty, rather than seen to be left, may be about to be taken.
const GRACE_MS: Millis = 700;
/// Where it may be taken on another server, whose roll comes later.
const SHARED_GRACE_MS: Millis = 2_500;

/// It keeps the little that it needs of the game, which may leave memory.
pub struct Vigil {
    game: GameId,
    kind: Kind,
    bot: Option<Seat>,
    seq: Seq,
    status: Status,
    chairs: [Chair; 2],
}

#[derive(Clone, Copy, Default)]
struct Chair {
    /// The client that the lobby knows to be here.
    listed: Option<u64>,
    away_since: Option<Millis>,
    seen_at: Millis,
    /// The opponent has been told that this player is away.
    is_reported: bool,
}

impl Vigil {
    pub fn new(game: &Game) -> Vigil {
        let (bot, chairs) = (game.bot().map(|(seat, _)| seat), Default::default());
        Vigil {
            game: game.id(),
            kind: game.kind(),
            bot,
            seq: game.seq(),
            status: game.status(),
            chairs,
        }
    }

    pub fn follow(&mut self, game: &Game) {
        (self.seq, self.status) = (game.seq(), game.status());
    }

    /// No game can be claimed while its clock is held.
    pub fn absences(&self, patience: Millis, held_until: Millis) -> [Option<Absence>; 2] {
        let absence = |since: Millis| Absence {
            since,
            patience: patience.max(held_until.saturating_sub(since)),
        };
        self.chairs.map(|chair| chair.away_since.map(absence))
    }

    pub fn seen_at(&self, seat: Seat) -> Millis {
        self.chairs[seat.index()].seen_at
    }

    pub fn review(&mut self, attendance: &Attendance, house: &House, now: Millis) {
        let before = self.chairs;
        for seat in Seat::BOTH {
            let holder = attendance.holder(seat).filter(|_| self.status != Status::Finished);
            let listed = holder.map(|client| client.id());
            if std::mem::replace(&mut self.chairs[seat.index()].listed, listed) != listed {
                house.lobby.seat(self.game, seat, listed);
                self.chairs[seat.other().index()].is_reported = false;
            }
        }
        for seat in Seat::BOTH.into_iter().filter(|_| self.status == Status::Playing) {
            let chair = &mut self.chairs[seat.index()];
            let opponent = Opposite { game: self.game, seq: self.seq, kind: self.kind, seat };
            let is_here = chair.listed.is_some()
                || self.bot == Some(seat)
                || house.lobby.is_seated(self.game, seat);
            let notice = if is_here {
                (chair.away_since, chair.seen_at) = (None, now);
                chair.is_reported.then_some(Notice::Returned(opponent))
            } else {
                let since = *chair.away_since.get_or_insert(now);
                let grace = if house.peers().is_some() { SHARED_GRACE_MS } else { GRACE_MS };
                let is_sure = before[seat.index()].listed.is_some() || now >= since + grace;
                let patience = house.rules.abandon_after.as_millis() as Millis;
                (is_sure && !chair.is_reported).then_some(Notice::Left { opponent, patience })
            };
            if let Some((notice, other)) = notice.zip(attendance.holder(seat.other())) {
                chair.is_reported = !is_here;
                other.post(Mail::Tidings(Tidings::Notice(Arc::new(notice))));
            }
        }
    }
}
