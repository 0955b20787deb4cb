//! What a table does with the store's answers.

use std::sync::Arc;

use super::duties::RETRY_MS;
use super::{Stage, Table, release};
use crate::game::{Game, Millis};
use crate::hall::vigil::Vigil;
use crate::hall::{Answer, Crier, Denied, Mail, Op, Order, archive};
use crate::protocol::{Denial, Unavailable, Update};
use crate::store::Commit;

impl Table {
    pub fn loaded(
        &mut self,
        loaded: Result<Option<Game>, Unavailable>,
        crier: &Crier,
        now: Millis,
    ) {
        let game = match loaded {
            Ok(game) => game,
            Err(why) => {
                let has_duties = std::mem::take(&mut self.is_awake) || self.due.is_some();
                (self.stage, self.due) = (Stage::Stored, has_duties.then_some(now + RETRY_MS));
                for order in self.queue.drain(..) {
                    let denied = Denied { why: Denial::Unavailable(why), view: None };
                    release(&mut self.attendance, order, Err(denied));
                }
                return;
            }
        };
        // Events that this table did not make, or was never sure of.
        if let Some(game) = game.as_ref().filter(|game| game.seq() > self.durable)
            && !self.attendance.is_empty()
        {
            let update = Update { events: game.since(self.durable).into(), view: game.view() };
            self.attendance.announce(&Arc::new(update), None, crier);
        }
        (self.game, self.was_loaded) = (game, true);
        self.adopt();
    }

    /// The game in memory is now known to be what the store has.
    fn adopt(&mut self) {
        self.stage = Stage::Ready;
        if let Some(game) = &self.game {
            self.durable = game.seq();
            if !game.is_solo() {
                self.vigil.get_or_insert_with(|| Box::new(Vigil::new(game))).follow(game);
            }
        }
    }

    pub fn committed(&mut self, commit: Commit, crier: &Crier) {
        if commit == Commit::Durable {
            self.is_in_doubt = false;
            self.adopt();
            for (order, answer) in self.held.drain(..) {
                if let Some(update) = logged(&order, &answer) {
                    self.attendance.announce(update, Some(&order.from), crier);
                }
                release(&mut self.attendance, order, answer);
            }
            return;
        }

        self.is_in_doubt |= commit == Commit::Unknown;
        // Duties are not queued again, since the next round finds those that still hold.
        self.is_awake = true;
        for (order, answer) in self.held.drain(..).rev().filter(|(order, _)| !order.op.is_duty()) {
            if commit == Commit::Unknown && logged(&order, &answer).is_some() {
                // Neither "ok" nor "unavailable" would be honest.
                order.from.post(Mail::HangUp("the outcome of its command is unknown"));
            } else {
                self.queue.push_front(order);
            }
        }
        if let Commit::Refused(outage) = commit {
            (self.stage, self.outage) = (Stage::Ready, Some(archive::unavailable(outage)));
            match &mut self.game {
                Some(game) if self.durable > 0 => game.rewind(self.durable),
                never_stored => *never_stored = None,
            }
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
