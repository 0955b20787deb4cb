//! What a live game holds in each of its stages.

use std::collections::VecDeque;

use super::disconnects::DisconnectTracker;
use super::subscribers::Subscribers;
use super::vocabulary::{Effect, LiveContext};
use crate::domain::game::{Game, GameId, Millis, Renaming, Seq, Status};
use crate::protocol::{Failure, Unavailable};
use crate::server::games::request::{Operation, Request};
use crate::server::presence::Response;
use crate::store::Append;

/// How long the game's own work waits after the store has failed it.
pub const RETRY_MS: Millis = 1_000;

/// Requests whose responses wait for the append in flight.
pub type HeldResponses = Vec<(Request, Result<Response, Failure>)>;

/// Where a live game is between the store and its requests. A game that is None does not exist in
/// the store.
#[derive(Default)]
pub enum LiveStage {
    #[default]
    Unloaded,
    Loading,
    Ready(Option<Box<Game>>),
    /// The store has just refused a write, so the next batch logs nothing.
    Refused(Option<Box<Game>>, Unavailable),
    /// A clock runs, and only a heartbeat will show whether there was an outage.
    AwaitingBeat(Option<Box<Game>>),
    /// The game is ahead of the store, so nothing may read it.
    Appending(Option<Box<Game>>, HeldResponses),
}

/// What the game does with no request.
#[derive(Default)]
pub struct Duties {
    /// The duties must be looked at in the next batch.
    pub is_due: bool,
    pub timer: Option<Millis>,
    pub is_searching: bool,
    /// This server stored the last event, so it searches for the bot.
    pub wrote_last: bool,
}

pub struct LiveGame {
    pub(super) id: GameId,
    pub(super) stage: LiveStage,
    /// The last event that is durable, and has been announced.
    pub(super) durable: Seq,
    /// An append's outcome is unknown, so the log may turn out longer than that.
    pub(super) is_in_doubt: bool,
    pub(super) queue: VecDeque<Request>,
    /// Appends from the feed that the game in memory may lack.
    pub(super) appended: Vec<Append>,
    pub(super) subscribers: Subscribers,
    /// Who of the two players is here. None in a solo game.
    pub(super) disconnects: Option<Box<DisconnectTracker>>,
    pub(super) duties: Duties,
}

impl LiveGame {
    pub fn new(id: GameId) -> LiveGame {
        LiveGame {
            id,
            stage: LiveStage::Unloaded,
            durable: 0,
            is_in_doubt: false,
            queue: VecDeque::new(),
            appended: Vec::new(),
            subscribers: Subscribers::new(id),
            disconnects: None,
            duties: Duties::default(),
        }
    }

    fn game(&self) -> Option<&Game> {
        match &self.stage {
            LiveStage::Unloaded | LiveStage::Loading => None,
            LiveStage::Ready(game)
            | LiveStage::Refused(game, _)
            | LiveStage::AwaitingBeat(game)
            | LiveStage::Appending(game, _) => game.as_deref(),
        }
    }

    /// Makes the names in memory those that a load would give now.
    pub fn rename(&mut self, renaming: Renaming<'_>) {
        if let LiveStage::Ready(Some(game))
        | LiveStage::Refused(Some(game), _)
        | LiveStage::AwaitingBeat(Some(game))
        | LiveStage::Appending(Some(game), _) = &mut self.stage
        {
            game.rename(renaming);
        }
    }

    pub(super) fn is_at_rest(&self) -> bool {
        self.queue.is_empty()
            && !self.duties.is_due
            && matches!(self.stage, LiveStage::Unloaded | LiveStage::Ready(_))
    }

    /// Whether nothing would be lost if the game were dropped.
    pub fn is_deserted(&self) -> bool {
        let has_duties =
            self.is_in_doubt || self.duties.is_searching || self.duties.timer.is_some();
        self.is_at_rest() && self.subscribers.is_empty() && !has_duties
    }

    pub fn durable(&self) -> Seq {
        self.durable
    }

    pub fn lacks(&self, append: &Append) -> bool {
        append.last_seq() > self.durable
    }

    pub fn is_finished(&self) -> bool {
        self.game().is_some_and(|game| game.status() == Status::Finished)
    }

    /// The events in memory, counting the game's fixed cost as some more.
    pub fn weight(&self) -> u64 {
        self.game().map_or(0, |game| 16 + game.seq().max(64) + game.chat_bytes() / 32)
    }

    /// Frees the game's events, unless they are in use.
    pub fn unload(&mut self) {
        if self.is_at_rest() {
            self.stage = LiveStage::Unloaded;
            self.queue = VecDeque::new();
        }
    }

    /// Queues a request. Gives true if the game was at rest, so that it must now be told to
    /// `advance`.
    pub fn enqueue(&mut self, request: Request) -> bool {
        let was_at_rest = self.is_at_rest();
        let is_new = matches!(request.operation, Operation::Create(_));
        if is_new && was_at_rest && matches!(self.stage, LiveStage::Unloaded) {
            self.stage = LiveStage::Ready(None);
        }
        self.queue.push_back(request);
        was_at_rest
    }

    pub(super) fn set_timer(
        &mut self,
        due: Option<Millis>,
        is_clock: bool,
        context: &mut LiveContext<'_>,
    ) {
        if std::mem::replace(&mut self.duties.timer, due) != due {
            context.emit(self.id, Effect::SetTimer { due, is_clock });
        }
    }

    /// Refuses every queued request and unloads the game. If it has duties, it is tried again soon,
    /// since those who are here may be owed events.
    pub(super) fn fail_queue(&mut self, why: Unavailable, context: &mut LiveContext<'_>) {
        let has_duties = std::mem::take(&mut self.duties.is_due) || self.duties.timer.is_some();
        self.set_timer(has_duties.then_some(context.now + RETRY_MS), false, context);
        self.stage = LiveStage::Unloaded;
        for request in self.queue.drain(..) {
            self.subscribers.respond(request, Err(why.into()), context);
        }
    }
}
