//! What a table does by itself: it logs outages, calls flags, and plays for the bot.

use super::{Round, Stage, Table};
use crate::game::{Action, GameId, Millis, Seq};
use crate::hall::{Client, Op, Order, Problem};
use crate::protocol::Unavailable;
use crate::rules::Move;

/// How long a duty waits after the store has failed it.
pub(super) const RETRY_MS: Millis = 1_000;
/// The server that stored the last event thinks for the bot. The others wait this long for it.
const STAND_BY_MS: Millis = 2_000;

fn duty(game: GameId, op: Op) -> Order {
    Order { game, op, from: Client::new(), ticket: 0 }
}

impl Table {
    /// Puts an outage or a fallen flag before every other order. None if the heart must beat first.
    pub(super) fn queue_clock_duty(&mut self, Round { house, now, .. }: Round<'_>) -> Option<()> {
        if let Some(game) = &self.game
            && let Some(deadline) = game.deadline()
        {
            let downtime = house.heart.downtime(game.last_at(), now)?;
            if downtime > 0 || deadline <= now {
                self.queue.push_front(duty(game.id(), Op::Tend { downtime }));
            }
        }
        Some(())
    }

    pub fn heard_heart(&mut self, is_stored: bool) {
        (self.stage, self.outage) =
            (Stage::Ready, (!is_stored).then_some(Unavailable::CannotWrite));
    }

    /// The bot answers an offer in the same append, so it is never seen to be open.
    pub(super) fn queue_bot_answer(&mut self) {
        if let Some(game) = &self.game
            && let Some(action) = game.bot_answer()
        {
            self.queue.push_front(duty(game.id(), Op::Bot { action, seen: game.seq() }));
        }
    }

    /// With `seen`, the move is dropped if the game has moved on, so the bot moves once.
    pub fn thought(&mut self, game: GameId, seen: Seq, played: Option<Move>) {
        let op = |played| Op::Bot { action: Action::Move(played), seen };
        self.queue.extend(played.map(|played| duty(game, op(played))));
        (self.is_thinking, self.due) = (false, Some(crate::hall::now() + RETRY_MS));
    }

    /// Sets the next deadline, and asks for the bot's move if that is due.
    pub(super) fn plan_duties(
        &mut self,
        Round { now, is_shared, .. }: Round<'_>,
        has_failed: bool,
    ) -> Option<()> {
        self.due = self.game.as_ref().and_then(|game| game.deadline());
        let game = self.game.as_ref()?;
        let level = game.bot().filter(|&(seat, _)| seat == game.mover()).map(|(_, level)| level);
        if has_failed {
            self.due = (self.due.is_some() || level.is_some()).then_some(now + RETRY_MS);
            return None;
        }
        let level = level.filter(|_| !self.is_thinking)?;
        let left = self.due.map_or(Millis::MAX, |deadline| deadline.saturating_sub(game.last_at()));
        let stands_by_until = game.last_at() + STAND_BY_MS.min(left / 3);
        if is_shared && !self.wrote_last && now < stands_by_until {
            self.due = Some(stands_by_until);
            return None;
        }
        let problem = Problem::of(game, level, now);
        self.is_thinking = true;
        self.search = Some((game.seq().min(self.durable), Box::new(problem)));
        Some(())
    }
}
