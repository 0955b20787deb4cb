//! One game's queue of orders. It has one append in flight at most, and tells nobody of an event
//! until that append is durable.

mod duties;
mod settle;

use std::collections::{HashSet, VecDeque};

use super::attendance::Attendance;
use super::office::ratings::RatedResult;
use super::serve::{Circumstances, serve};
use super::vigil::Vigil;
use super::{Answer, Denied, House, Mail, Op, Order, Problem, Served, archive};
use crate::game::{Fact, Game, Millis, Seq, Status};
use crate::protocol::{Denial, Unavailable};
use crate::store::Append;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    /// The game is only in the store.
    #[default]
    Stored,
    /// For the game to load, or for the heartbeat.
    Waiting,
    Ready,
    /// The game in memory is ahead of the store, so nothing may read it.
    Committing,
}

/// What a table needs from outside.
pub enum Need {
    Load,
    Append(Append),
    Rate(Append, Box<RatedResult>),
    Beat,
}

/// What holds for all the tables that advance together.
#[derive(Clone, Copy)]
pub struct Round<'a> {
    pub house: &'a House,
    pub now: Millis,
    pub barred: &'a HashSet<String>,
    /// Other servers may append to the same games.
    pub is_shared: bool,
}

#[derive(Default)]
pub struct Table {
    stage: Stage,
    /// None unless it is loaded and exists.
    game: Option<Game>,
    /// The last event that is durable, and has been announced.
    durable: Seq,
    pub attendance: Attendance,
    /// None in a solo game.
    vigil: Option<Box<Vigil>>,
    queue: VecDeque<Order>,
    /// Orders whose answers wait for the append in flight.
    held: Vec<(Order, Answer)>,
    /// Appends from the feed that the game in memory may lack.
    heard: Vec<Append>,
    /// This server stored the last event.
    wrote_last: bool,
    /// Why the store refused the last append. It holds for one round.
    outage: Option<Unavailable>,
    /// An append's outcome is unknown, so the log may turn out longer than the game in memory.
    is_in_doubt: bool,
    /// A search for the bot's move after that event, which the floor is to start. The table goes on
    /// serving meanwhile.
    pub search: Option<(Seq, Box<Problem>)>,
    is_thinking: bool,
    /// The game must be looked at, even with no order.
    is_awake: bool,
    /// When that must next happen.
    pub due: Option<Millis>,
    /// The time at which the floor has it in its alarms.
    pub alarm: Option<Millis>,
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

    pub fn wake(&mut self) {
        self.is_awake = true;
    }

    pub fn is_at_rest(&self) -> bool {
        self.queue.is_empty()
            && !self.is_awake
            && matches!(self.stage, Stage::Stored | Stage::Ready)
    }

    pub fn is_deserted(&self) -> bool {
        let has_duties = self.is_in_doubt || self.is_thinking || self.due.is_some();
        self.is_at_rest() && self.attendance.is_empty() && !has_duties
    }

    pub fn is_finished(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.status() == Status::Finished)
    }

    /// The events in memory, counting the game's fixed cost as some more.
    pub fn weight(&self) -> u64 {
        self.game.as_ref().map_or(0, |game| 16 + game.seq().max(64) + game.chat_bytes() / 32)
    }

    /// Frees the game of a table at rest. It comes back by replay.
    pub fn unload(&mut self) {
        (self.stage, self.game, self.queue, self.held) = Default::default();
    }

    pub fn keep_vigil(&mut self, house: &House, now: Millis) {
        if let Some(vigil) = &mut self.vigil {
            vigil.review(&self.attendance, house, now);
        }
    }

    /// Serves every queued order that it can.
    pub fn advance(&mut self, round: Round<'_>) -> Option<Need> {
        // Once for those whom the last append seated, and once for those who leave now.
        self.keep_vigil(round.house, round.now);
        self.catch_up(&round.house.crier);
        let need = match self.stage {
            Stage::Stored => self.need_to_load(),
            Stage::Ready => self.serve_queue(round),
            Stage::Waiting | Stage::Committing => return None,
        };
        self.keep_vigil(round.house, round.now);
        need
    }

    fn need_to_load(&mut self) -> Option<Need> {
        while let Some(order) = self.queue.pop_front_if(|order| matches!(order.op, Op::Vanish)) {
            self.attendance.leave(&order.from);
        }
        (!self.is_at_rest()).then(|| {
            self.stage = Stage::Waiting;
            Need::Load
        })
    }

    fn serve_queue(&mut self, round: Round<'_>) -> Option<Need> {
        let mut outage = self.outage.take();
        if outage.is_none() && self.queue_outage(round).is_none() {
            self.stage = Stage::Waiting;
            return Some(Need::Beat);
        }
        let patience = round.house.rules.abandon_after.as_millis() as Millis;
        let has_clock = self.game.as_ref().is_some_and(|game| game.deadline().is_some());
        let held_until = self.hold(round).map_or(0, |hold| hold.end);
        let mut circumstances = Circumstances {
            now: round.now,
            max_events: round.house.rules.max_events,
            outage,
            // A flag that seems to have fallen may yet be excused by this very outage.
            is_in_doubt: self.is_in_doubt || (has_clock && outage.is_some()),
            absences: self
                .vigil
                .as_ref()
                .map(|it| it.absences(patience, held_until))
                .unwrap_or_default(),
            barred: round.barred,
        };
        let mut holders = self.attendance.holders();
        loop {
            if outage.is_none() {
                self.queue_flag(round);
            }
            let Some(order) = self.queue.pop_front() else { break };
            circumstances.now = order.at;
            // The game in memory may be behind a shared store, so an answer that rests on it waits
            // for an append, if only an empty one, to show that it is not.
            let needs_check =
                round.is_shared && !order.op.is_duty() && !matches!(order.op, Op::Vanish);
            let answer = match outage {
                Some(why) if needs_check => {
                    Err(Denied { why: Denial::Unavailable(why), view: None })
                }
                _ => serve(&mut self.game, &mut holders, &order, &circumstances),
            };
            if answer.is_err() && matches!(order.op, Op::Tend { .. }) {
                // It would be queued again for ever.
                outage = Some(Unavailable::CannotWrite);
            } else if answer.is_ok() && outage.is_none() {
                self.queue_bot_answer();
            }
            let is_ahead = self.game.as_ref().is_some_and(|game| game.seq() > self.durable);
            if is_ahead || !self.held.is_empty() || (needs_check && outage.is_none()) {
                self.held.push((order, answer));
            } else {
                release(&mut self.attendance, order, answer);
            }
        }
        self.is_awake = false;
        // An append that leaves the position alone must not keep the bot waiting.
        let unsaved = self.game.as_ref().map_or(&[][..], |game| game.since(self.durable));
        if unsaved.iter().all(|event| matches!(event.fact, Fact::Said { .. })) {
            self.plan_duties(round, outage.is_some());
        }
        let (first, _) = self.held.first()?;
        self.stage = Stage::Committing;
        let events = self.game.as_ref().map_or(&[][..], |game| game.since(self.durable));
        let append = archive::append(first.game, self.durable, events);
        let ends = || events.iter().any(|event| matches!(event.fact, Fact::Finished(_)));
        Some(match self.game.as_ref().and_then(RatedResult::of).filter(|_| ends()) {
            Some(result) => Need::Rate(append, Box::new(result)),
            None => Need::Append(append),
        })
    }
}

fn release(attendance: &mut Attendance, order: Order, answer: Answer) {
    match (&order.op, &answer) {
        (Op::Vanish, _) => return attendance.leave(&order.from),
        (op, _) if op.is_duty() => return,
        (Op::Leave, Ok(_)) => attendance.leave(&order.from),
        (Op::Watch { .. }, Ok(_)) => attendance.watch(&order.from),
        (_, Ok(Served { seated: Some(sides), update, .. })) => {
            attendance.seat(&order.from, *sides, &update.view)
        }
        _ => {}
    }
    order.from.post(Mail::Answer { ticket: order.ticket, answer });
}
