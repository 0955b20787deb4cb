//! Who is at one game. Presence is not logged: only a key or an account gives a seat.

use std::sync::Arc;

use super::vocabulary::{Effect, LiveContext, Watchers};
use crate::domain::game::{EventKind, GameId, Millis, Seq, Sides};
use crate::protocol::{ClubNotice, Failure, Notice, Update};
use crate::rules::Seat;
use crate::server::games::request::{Operation, Request};
use crate::server::presence::{Audience, Mail, Mailbox, Push, Response, SeatTakenAt};

/// The seat under which those sides' player is kept. A solo game uses only the first.
fn slot(sides: Sides) -> Seat {
    sides.seat().unwrap_or(Seat::First)
}

/// Which mailbox has each seat, counting requests whose events are not durable yet.
#[derive(Clone, Copy)]
pub struct Holders([Option<(u64, Sides)>; 2]);

impl Holders {
    pub fn sides_of(&self, mailbox: &Mailbox) -> Option<Sides> {
        self.0.iter().flatten().find(|(id, _)| *id == mailbox.id()).map(|&(_, sides)| sides)
    }

    pub fn has(&self, seat: Seat) -> bool {
        self.0[seat.index()].is_some()
    }

    pub fn seat(&mut self, mailbox: &Mailbox, sides: Sides) {
        self.0[slot(sides).index()] = Some((mailbox.id(), sides));
    }

    pub fn unseat(&mut self, mailbox: &Mailbox) {
        for holder in &mut self.0 {
            holder.take_if(|(id, _)| *id == mailbox.id());
        }
    }
}

pub struct SeatedPlayer {
    pub mailbox: Mailbox,
    sides: Sides,
    pub taken_at: SeatTakenAt,
}

pub struct Subscribers {
    game: GameId,
    players: [Option<SeatedPlayer>; 2],
    /// When each seat was last taken here.
    pub seated_at: [Millis; 2],
    watchers: Option<Watchers>,
}

impl Subscribers {
    pub fn new(game: GameId) -> Subscribers {
        Subscribers { game, players: [None, None], seated_at: [0; 2], watchers: None }
    }

    pub fn is_empty(&self) -> bool {
        self.watchers.is_none() && self.players.iter().all(Option::is_none)
    }

    pub fn holders(&self) -> Holders {
        Holders(self.players.each_ref().map(|it| it.as_ref().map(|it| (it.mailbox.id(), it.sides))))
    }

    pub fn player(&self, seat: Seat) -> Option<&SeatedPlayer> {
        self.players[seat.index()].as_ref()
    }

    /// Seats or removes the sender as the response says, and then sends it.
    pub fn respond(
        &mut self,
        request: Request,
        response: Result<Response, Failure>,
        context: &mut LiveContext<'_>,
    ) {
        let Request { operation, from: Some(from), ticket, .. } = request else { return };
        let (taken_at, guard) = match operation {
            Operation::Disconnect => return self.leave(&from),
            Operation::Leave if response.is_ok() => {
                self.leave(&from);
                (None, None)
            }
            // A player who asks to watch keeps the seat.
            Operation::Watch { .. }
                if response.is_ok() && self.holders().sides_of(&from).is_none() =>
            {
                Arc::make_mut(self.watchers.get_or_insert_default())
                    .insert(from.id(), from.clone());
                (None, None)
            }
            Operation::Create(opening) => (None, opening.guard),
            Operation::Join(joining) => (Some(joining.taken_at), joining.guard),
            Operation::Resume { taken_at, .. } => (Some(taken_at), None),
            _ => (None, None),
        };
        if let Ok(Response { seated: Some(sides), update, .. }) = &response {
            // A seat that was free until now has no holder on another server to be told.
            let was_free =
                update.events.iter().any(|event| matches!(event.kind, EventKind::Started { .. }));
            let taken_at = taken_at.filter(|_| !was_free);
            if let Some(taken_at) = taken_at {
                context.emit(self.game, Effect::SeatTaken(slot(*sides), taken_at));
            }
            let player = SeatedPlayer {
                mailbox: from.clone(),
                sides: *sides,
                taken_at: taken_at.unwrap_or_default(),
            };
            self.leave(&from);
            self.unseat(slot(*sides), update.view.seq, context);
            self.players[slot(*sides).index()] = Some(player);
            self.seated_at[slot(*sides).index()] = context.now;
        }
        context.emit(self.game, Effect::Mail(from, Mail::Response(ticket, response)));
        if let Some(guard) = guard {
            context.emit(self.game, Effect::Unlock(guard));
        }
    }

    /// Gives up the seat if it was taken later on another server.
    pub fn yield_to(
        &mut self,
        seat: Seat,
        taken_at: SeatTakenAt,
        seq: Seq,
        context: &mut LiveContext<'_>,
    ) {
        if self.player(seat).is_some_and(|player| player.taken_at < taken_at) {
            self.unseat(seat, seq, context);
        }
    }

    fn unseat(&mut self, seat: Seat, seq: Seq, context: &mut LiveContext<'_>) {
        if let Some(replaced) = self.players[seat.index()].take() {
            let push = Push::Notice(Arc::new(Notice::Replaced(self.game, seq)));
            context.emit(self.game, Effect::Mail(replaced.mailbox, Mail::Push(push)));
        }
    }

    fn leave(&mut self, mailbox: &Mailbox) {
        if let Some(watchers) = &mut self.watchers {
            Arc::make_mut(watchers).remove(&mailbox.id());
            if watchers.is_empty() {
                self.watchers = None;
            }
        }
        for player in &mut self.players {
            player.take_if(|player| player.mailbox.id() == mailbox.id());
        }
    }

    /// Tells everyone but the `sender`, who gets the same update as a response.
    #[inline]
    pub fn announce(
        &self,
        update: &Arc<Update>,
        sender: Option<&Mailbox>,
        context: &mut LiveContext<'_>,
    ) {
        let but = sender.map(Mailbox::id);
        let is_other = |player: &SeatedPlayer| Some(player.mailbox.id()) != but;
        if self.watchers.is_some() || self.players.iter().flatten().any(is_other) {
            let audience = Audience::Watchers { with_players: true, but };
            self.push(audience, || Push::Events(Arc::clone(update)), context);
        }
    }

    pub fn tell(&self, audience: Audience, notice: ClubNotice, context: &mut LiveContext<'_>) {
        let notice = Arc::new(Notice::Club(notice));
        self.push(audience, || Push::Notice(Arc::clone(&notice)), context);
    }

    pub fn push(&self, audience: Audience, push: impl Fn() -> Push, context: &mut LiveContext<'_>) {
        let mut tell = |player: &SeatedPlayer| {
            context.emit(self.game, Effect::Mail(player.mailbox.clone(), Mail::Push(push())));
        };
        match audience {
            Audience::Seat(index) => {
                if let Some(Some(player)) = self.players.get(index) {
                    tell(player);
                }
            }
            Audience::Watchers { with_players, but } => {
                for player in self.players.iter().flatten() {
                    if with_players && Some(player.mailbox.id()) != but {
                        tell(player);
                    }
                }
                if let Some(watchers) = self.watchers.clone() {
                    context.emit(self.game, Effect::FanOut { watchers, but, push: push() });
                }
            }
        }
    }
}
