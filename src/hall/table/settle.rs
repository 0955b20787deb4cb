//! What a table does with the store's answers, and with what other servers have done.

use std::sync::Arc;

use super::duties::RETRY_MS;
use super::{Stage, Table, release};
use crate::game::{self, Event, Fact, Game, GameId, Millis, View};
use crate::hall::attendance::Attendance;
use crate::hall::vigil::Vigil;
use crate::hall::{Answer, Crier, Denied, Mail, Op, Order, Tidings, archive};
use crate::metrics::METRICS;
use crate::protocol::{Denial, FormerNames, Unavailable, Update};
use crate::rules::Seat;
use crate::store::{Append, Commit};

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
                // Those who are here may be owed events, so it is tried again for them too.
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
            let mut earlier = game.clone();
            earlier.rewind(self.durable);
            retell(
                &mut earlier,
                game.since(self.durable).iter().cloned().map(Some),
                &self.attendance,
                crier,
            );
        }
        self.wrote_last &= game.as_ref().is_some_and(|game| game.seq() == self.durable);
        (self.game, self.was_loaded) = (game, true);
        self.adopt();
    }

    /// The game in memory is now known to be what the store has.
    fn adopt(&mut self) {
        self.stage = Stage::Ready;
        self.durable = self.game.as_ref().map_or(0, Game::seq);
        if let Some(game) = self.game.as_ref().filter(|game| !game.is_solo()) {
            self.vigil.get_or_insert_with(|| Box::new(Vigil::new(game))).follow(game);
        }
    }

    /// True if it is news to this table.
    pub fn hear(&mut self, append: Append) -> bool {
        let is_news = append.last_seq() > self.durable;
        self.heard.extend(is_news.then_some(append));
        is_news
    }

    pub(super) fn catch_up(&mut self, crier: &Crier) {
        if self.heard.is_empty() || matches!(self.stage, Stage::Waiting | Stage::Committing) {
            return;
        }
        for append in std::mem::take(&mut self.heard) {
            if append.last_seq() <= self.durable {
                continue;
            }
            let told =
                self.game.as_mut().filter(|_| append.after == self.durable).and_then(|game| {
                    let events = archive::decode(game.id(), append.after, &append.records);
                    retell(game, events.map(Result::ok), &self.attendance, crier)
                });
            if told.is_none() {
                (self.stage, self.game) = (Stage::Stored, None);
                self.is_awake |= !self.attendance.is_empty() || self.due.is_some();
                return;
            }
            self.wrote_last = false;
            self.adopt();
        }
    }

    pub fn displace(&mut self, game: GameId, seat: Seat, at: Millis) {
        if let Some(client) = self.attendance.unseat_if_before(seat, at) {
            client.post(Mail::Tidings(Tidings::Replaced(game, self.durable)));
        }
    }

    /// The game, if the append in flight ends a challenge that nobody took.
    pub fn ending_challenge(&self) -> Option<View> {
        let game = self.game.as_ref().filter(|it| it.setup().conditions.challenged().is_some())?;
        let is_aborted =
            |it: &Event| matches!(it.fact, Fact::Finished(end) if end.reason.is_aborted());
        game.since(self.durable).iter().any(is_aborted).then(|| game.view())
    }

    fn count_stored(&mut self) {
        let events = self.game.as_ref().map_or(&[][..], |game| game.since(self.durable));
        let moves = events.iter().filter(|event| matches!(event.fact, Fact::Moved { .. })).count();
        METRICS.moves.inc_by(moves as u64);
        if self.durable == 0 && !events.is_empty() {
            METRICS.games_created.inc();
        }
        self.wrote_last |= !events.is_empty();
    }

    pub fn committed(&mut self, commit: Commit, crier: &Crier) {
        if commit == Commit::Durable {
            self.is_in_doubt = false;
            self.count_stored();
            self.adopt();
            for (order, answer) in self.held.drain(..) {
                if let Some(update) = logged(&order, &answer) {
                    self.attendance.announce(update, Some(&order.from), crier);
                }
                release(&mut self.attendance, order, answer);
            }
            return;
        }

        METRICS.conflicts.inc_by((commit == Commit::Conflict).into());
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

/// Adds events that are stored already, and announces each command's as its own server did. None if
/// one cannot be read or does not follow.
fn retell(
    game: &mut Game,
    events: impl Iterator<Item = Option<Event>>,
    attendance: &Attendance,
    crier: &Crier,
) -> Option<()> {
    let mut told = game.seq();
    for event in events {
        game::evolve(game, event?).ok()?;
        if game.check_whole().is_ok() {
            let update = Update {
                events: game.since(told).into(),
                view: game.view(),
                former_names: FormerNames::default(),
            };
            attendance.announce(&Arc::new(update), None, crier);
            told = game.seq();
        }
    }
    (told == game.seq()).then_some(())
}
