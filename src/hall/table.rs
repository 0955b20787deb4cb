//! One game's queue of orders. It has one append in flight at most, and tells nobody of an event
//! until that append is durable.

use std::collections::VecDeque;
use std::sync::Arc;

use super::attendance::Attendance;
use super::serve::{Circumstances, serve};
use super::{Answer, Crier, Denied, Mail, Op, Order, Served, archive};
use crate::game::{Game, Seq, Status};
use crate::protocol::{Denial, Unavailable, Update};
use crate::store::{Append, Commit, Outage};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    /// The game is only in the store.
    #[default]
    Stored,
    Loading,
    Ready,
    /// The game in memory is ahead of the store, so nothing may read it.
    Committing,
}

/// What a table needs from the store before it can go on.
pub enum Need {
    Load,
    Append(Append),
}

#[derive(Default)]
pub struct Table {
    stage: Stage,
    /// None unless it is loaded and exists.
    game: Option<Game>,
    /// The last event that is durable, and has been announced.
    durable: Seq,
    attendance: Attendance,
    queue: VecDeque<Order>,
    /// Orders whose answers wait for the append in flight.
    held: Vec<(Order, Answer)>,
    /// Why the store refused the last append. It holds for one round.
    outage: Option<Unavailable>,
    /// An append's outcome is unknown, so the log may turn out longer than the game in memory.
    is_in_doubt: bool,
    /// The game has had to be read from the store, so it is worth keeping for a while.
    pub was_loaded: bool,
    /// The floor's tick at the last order.
    pub last_used: u64,
}

impl Table {
    /// True if the table was at rest, so that someone must now call `advance`.
    pub fn enqueue(&mut self, order: Order) -> bool {
        let was_at_rest = self.is_at_rest();
        if self.stage == Stage::Stored && was_at_rest && matches!(order.op, Op::Create(..)) {
            self.stage = Stage::Ready;
        }
        self.queue.push_back(order);
        was_at_rest
    }

    pub fn is_at_rest(&self) -> bool {
        self.queue.is_empty() && matches!(self.stage, Stage::Stored | Stage::Ready)
    }

    pub fn is_deserted(&self) -> bool {
        self.is_at_rest() && self.attendance.is_empty() && !self.is_in_doubt
    }

    pub fn is_finished(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.status() == Status::Finished)
    }

    /// The events in memory, counting the game's fixed cost as some more.
    pub fn weight(&self) -> u64 {
        self.game.as_ref().map_or(0, |game| 16 + game.seq().max(64))
    }

    /// Frees the game of a table at rest. It comes back by replay.
    pub fn unload(&mut self) {
        (self.stage, self.game, self.queue, self.held) = Default::default();
    }

    /// Serves every queued order that it can.
    pub fn advance(&mut self, mut circumstances: Circumstances) -> Option<Need> {
        if self.stage == Stage::Stored {
            while let Some(order) = self.queue.pop_front() {
                if !matches!(order.op, Op::Vanish) {
                    self.queue.push_front(order);
                    self.stage = Stage::Loading;
                    return Some(Need::Load);
                }
                self.attendance.leave(&order.from);
            }
        }
        if self.stage != Stage::Ready {
            return None;
        }
        (circumstances.outage, circumstances.is_in_doubt) = (self.outage.take(), self.is_in_doubt);
        let mut holders = self.attendance.holders();
        while let Some(order) = self.queue.pop_front() {
            let answer = serve(&mut self.game, &mut holders, &order, circumstances);
            if self.game.as_ref().is_some_and(|game| game.seq() > self.durable) {
                self.held.push((order, answer));
            } else {
                release(&mut self.attendance, order, answer);
            }
        }
        let game = self.game.as_ref().filter(|_| !self.held.is_empty())?;
        self.stage = Stage::Committing;
        Some(Need::Append(archive::append(game.id(), self.durable, game.since(self.durable))))
    }

    pub fn loaded(&mut self, loaded: Result<Option<Game>, Unavailable>, crier: &Crier) {
        let game = match loaded {
            Ok(game) => game,
            Err(why) => {
                self.stage = Stage::Stored;
                for order in self.queue.drain(..) {
                    let denied = Denied { why: Denial::Unavailable(why), view: None };
                    release(&mut self.attendance, order, Err(denied));
                }
                return;
            }
        };
        if let Some(game) = &game {
            // Events that this table did not make, or was never sure of.
            if !self.attendance.is_empty() && game.seq() > self.durable {
                let update = Update { events: game.since(self.durable).into(), view: game.view() };
                self.attendance.announce(&Arc::new(update), None, crier);
            }
            self.durable = game.seq();
        }
        (self.stage, self.game, self.was_loaded) = (Stage::Ready, game, true);
    }

    pub fn committed(&mut self, commit: Commit, crier: &Crier) {
        if commit == Commit::Durable {
            self.durable = self.game.as_ref().map_or(0, Game::seq);
            (self.stage, self.is_in_doubt) = (Stage::Ready, false);
            for (order, answer) in self.held.drain(..) {
                if let Some(update) = logged(&order, &answer) {
                    self.attendance.announce(update, Some(&order.from), crier);
                }
                release(&mut self.attendance, order, answer);
            }
            return;
        }

        self.is_in_doubt |= commit == Commit::Unknown;
        for (order, answer) in self.held.drain(..).rev() {
            if commit == Commit::Unknown && logged(&order, &answer).is_some() {
                // Neither "ok" nor "unavailable" would be honest.
                order.from.post(Mail::HangUp("the outcome of its command is unknown"));
            } else {
                self.queue.push_front(order);
            }
        }
        if let Commit::Refused(outage) = commit {
            let is_full = outage == Outage::Full;
            self.outage =
                Some(if is_full { Unavailable::DiskFull } else { Unavailable::CannotWrite });
            match &mut self.game {
                Some(game) if self.durable > 0 => game.rewind(self.durable),
                never_stored => *never_stored = None,
            }
            self.stage = Stage::Ready;
        } else {
            (self.stage, self.game) = (Stage::Stored, None);
        }
    }
}

/// The update, if the order added its events to the log.
fn logged<'a>(order: &Order, answer: &'a Answer) -> Option<&'a Arc<Update>> {
    let update = &answer.as_ref().ok()?.update;
    (!update.events.is_empty() && !matches!(order.op, Op::Recall { .. })).then_some(update)
}

fn release(attendance: &mut Attendance, order: Order, answer: Answer) {
    match (&order.op, &answer) {
        (Op::Vanish, _) => return attendance.leave(&order.from),
        (Op::Leave, Ok(_)) => attendance.leave(&order.from),
        (Op::Watch { .. }, Ok(_)) => attendance.watch(&order.from),
        (_, Ok(Served { seated: Some(sides), update, .. })) => {
            attendance.seat(&order.from, *sides, &update.view)
        }
        _ => {}
    }
    order.from.post(Mail::Answer { ticket: order.ticket, answer });
}
