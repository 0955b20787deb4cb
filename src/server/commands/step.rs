//! What a handler gives back: a reply, or the next step towards one.

use futures_util::future::BoxFuture;

use super::client::Client;
use crate::domain::game::GameId;
use crate::protocol::{ClubReply, Failure, HistoryPart, Reply, Viewer};
use crate::server::games::Operation;
use crate::server::presence::Response;

pub type Handled<'a> = Result<Step<'a>, Failure>;

/// What to make of a game's response. One that captures nothing takes no allocation.
pub type Continuation<'a> =
    Box<dyn FnOnce(&'a Client, Result<Response, Failure>) -> Handled<'a> + Send + 'a>;

pub enum Step<'a> {
    Reply(Reply, Viewer),
    /// A request to a game, which is sent at once. Later lines go on without waiting for it, unless
    /// they depend on it.
    Ask {
        game: GameId,
        operation: Operation,
        then: Continuation<'a>,
        holds_input: bool,
    },
    /// Work that later lines wait for.
    Run {
        handler: BoxFuture<'a, Handled<'a>>,
        timing: Timing,
    },
    /// Some of a reply that is too long to be held whole.
    Part(Box<PartAndRest<'a>>),
    /// The parts were the whole reply.
    Done,
}

pub struct PartAndRest<'a> {
    pub part: HistoryPart,
    pub rest: Step<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    AtOnce,
    /// When all earlier commands have been answered, so that it sees what they did.
    InTurn,
    /// In turn, and the notices that come meanwhile follow its reply.
    BeforeNotices,
    /// In turn, and no later line is read until its reply has been sent, since that changes the input.
    Last,
}

impl<'a> Step<'a> {
    pub fn ask(
        game: GameId,
        operation: Operation,
        then: impl FnOnce(&'a Client, Result<Response, Failure>) -> Handled<'a> + Send + 'a,
    ) -> Step<'a> {
        Step::Ask { game, operation, then: Box::new(then), holds_input: false }
    }

    /// Asks a game, and holds up later lines, since the current game depends on the response.
    pub fn ask_and_wait(
        game: GameId,
        operation: Operation,
        then: impl FnOnce(&'a Client, Result<Response, Failure>) -> Handled<'a> + Send + 'a,
    ) -> Step<'a> {
        Step::Ask { game, operation, then: Box::new(then), holds_input: true }
    }

    pub fn in_turn<S: Into<Step<'a>>>(
        handler: impl Future<Output = Result<S, Failure>> + Send + 'a,
    ) -> Step<'a> {
        Step::Run {
            handler: Box::pin(async { handler.await.map(Into::into) }),
            timing: Timing::InTurn,
        }
    }

    pub fn before_notices<S: Into<Step<'a>>>(
        handler: impl Future<Output = Result<S, Failure>> + Send + 'a,
    ) -> Step<'a> {
        Step::Run {
            handler: Box::pin(async { handler.await.map(Into::into) }),
            timing: Timing::BeforeNotices,
        }
    }

    pub fn last(reply: impl FnOnce() -> Reply + Send + 'a) -> Step<'a> {
        Step::Run { handler: Box::pin(async { Ok(reply().into()) }), timing: Timing::Last }
    }

    pub fn at_once(handler: impl Future<Output = Handled<'a>> + Send + 'a) -> Step<'a> {
        Step::Run { handler: Box::pin(handler), timing: Timing::AtOnce }
    }
}

impl From<Reply> for Step<'_> {
    fn from(reply: Reply) -> Self {
        Step::Reply(reply, Viewer::default())
    }
}

impl From<ClubReply> for Step<'_> {
    fn from(reply: ClubReply) -> Self {
        Reply::Club(Box::new(reply)).into()
    }
}

impl From<Failure> for Step<'_> {
    fn from(failure: Failure) -> Self {
        Reply::Failed(failure).into()
    }
}
