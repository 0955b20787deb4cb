//! The ways from one stage of a live game to the next.

use super::queue::own_request;
use super::stages::{LiveGame, RETRY_MS, Stage};
use super::vocabulary::{Context, Input};
use crate::domain::game::{Action, Command, Sides};
use crate::protocol::Unavailable;

impl LiveGame {
    /// It must then be told to `advance`.
    pub fn accept(&mut self, input: Input, context: &mut Context<'_>) {
        match input {
            Input::Loaded(loaded) => self.loaded(*loaded, context),
            Input::Committed(commit) => {
                if let Stage::Appending(game, held) = std::mem::take(&mut self.stage) {
                    self.stage = self.committed(commit, game, held, context);
                }
            }
            Input::Beat { is_stored } => {
                if let Stage::AwaitingBeat(game) = std::mem::take(&mut self.stage) {
                    self.stage = if is_stored {
                        Stage::Ready(game)
                    } else {
                        Stage::Refused(game, Unavailable::CannotWrite)
                    };
                }
            }
            Input::BotMove { seen, played } => {
                // With `seen`, the move is dropped if the game has moved on, so the bot moves once.
                let by = self.disconnects.as_ref().and_then(|tracker| tracker.bot).map(Sides::One);
                let act = |(by, played)| Command::Act {
                    by,
                    action: Action::Move(played),
                    seen: Some(seen),
                };
                self.queue
                    .extend(by.zip(played).map(|it| own_request(self.id, act(it), context.now)));
                self.duties.is_searching = false;
                self.set_timer(Some(context.now + RETRY_MS), false, context);
            }
            Input::Timer => {
                self.set_timer(None, false, context);
                self.duties.is_due = true;
            }
            Input::Appended(append) => self.appended.push(append),
            Input::SeatTaken(seat, taken_at) => {
                self.subscribers.yield_to(seat, taken_at, self.durable, context)
            }
            Input::Notice(audience, notice) => self.subscribers.tell(audience, *notice, context),
        }
    }

    /// Serves every queued request that it can.
    pub fn advance(&mut self, context: &mut Context<'_>) {
        // Once for those whom the last append seated, and once for those who leave now.
        self.track_disconnects(context);
        if !self.appended.is_empty() {
            self.catch_up(context);
        }
        self.stage = match std::mem::take(&mut self.stage) {
            Stage::Unloaded => self.load(context),
            Stage::Ready(game) => self.serve_queue(game, None, context),
            Stage::Refused(game, why) => self.serve_queue(game, Some(why), context),
            waiting @ (Stage::Loading | Stage::AwaitingBeat(_) | Stage::Appending(..)) => waiting,
        };
        self.track_disconnects(context);
    }

    #[inline]
    pub fn track_disconnects(&mut self, context: &mut Context<'_>) {
        if let Some(tracker) = &mut self.disconnects {
            tracker.review(&self.subscribers, context);
        }
    }
}
