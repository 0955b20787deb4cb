//! The ways from one stage of a live game to the next.

use super::queue::own_request;
use super::stages::{LiveGame, LiveStage, RETRY_MS};
use super::vocabulary::{GameInput, LiveContext};
use crate::domain::game::{Action, Command, Sides};
use crate::protocol::Unavailable;

impl LiveGame {
    /// Takes an input. The game must then be told to `advance`.
    pub fn accept(&mut self, input: GameInput, context: &mut LiveContext<'_>) {
        match input {
            GameInput::Loaded(loaded) => self.loaded(*loaded, context),
            GameInput::Committed(commit) => {
                if let LiveStage::Appending(game, held) = std::mem::take(&mut self.stage) {
                    self.stage = self.committed(commit, game, held, context);
                }
            }
            GameInput::Beat { is_stored } => {
                if let LiveStage::AwaitingBeat(game) = std::mem::take(&mut self.stage) {
                    self.stage = if is_stored {
                        LiveStage::Ready(game)
                    } else {
                        LiveStage::Refused(game, Unavailable::CannotWrite)
                    };
                }
            }
            GameInput::BotMove { seen, played } => {
                // With `seen`, the move is dropped if the game has moved on, so the bot moves once.
                let bot = self.disconnects.as_ref().and_then(|tracker| tracker.bot);
                if let Some(seat) = bot
                    && let Some(played) = played
                {
                    let action = Action::Move(played);
                    let command = Command::Act { by: Sides::One(seat), action, seen: Some(seen) };
                    self.queue.push_back(own_request(self.id, command, context.now));
                }
                self.duties.is_searching = false;
                self.set_timer(Some(context.now + RETRY_MS), false, context);
            }
            GameInput::Timer => {
                self.set_timer(None, false, context);
                self.duties.is_due = true;
            }
            GameInput::Appended(append) => self.appended.push(append),
            GameInput::SeatTaken(seat, taken_at) => {
                self.subscribers.yield_to(seat, taken_at, self.durable, context);
            }
            GameInput::Notice(audience, notice) => {
                self.subscribers.tell(audience, *notice, context);
            }
        }
    }

    /// Serves every queued request that it can.
    pub fn advance(&mut self, context: &mut LiveContext<'_>) {
        // Once for those whom the last append seated, and once for those who leave now.
        self.track_disconnects(context);
        if !self.appended.is_empty() {
            self.catch_up(context);
        }
        self.stage = match std::mem::take(&mut self.stage) {
            LiveStage::Unloaded => self.load(context),
            LiveStage::Ready(game) => self.serve_queue(game, None, context),
            LiveStage::Refused(game, why) => self.serve_queue(game, Some(why), context),
            waiting @ (LiveStage::Loading
            | LiveStage::AwaitingBeat(_)
            | LiveStage::Appending(..)) => waiting,
        };
        self.track_disconnects(context);
    }

    #[inline]
    pub fn track_disconnects(&mut self, context: &mut LiveContext<'_>) {
        if let Some(tracker) = &mut self.disconnects {
            tracker.review(&self.subscribers, context);
        }
    }
}
