//! The commands that await their replies. It sends their requests, polls their handlers, and gives
//! their output in the order of their lines, whatever order the games answer in.

use std::collections::VecDeque;
use std::task::{Context, Poll};

use super::link::Dropped;
use crate::domain::game::{GameId, Millis};
use crate::protocol::{Failure, HistoryPart, Reply, Viewer};
use crate::runtime::now;
use crate::server::commands::{Client, Continuation, Handled, Step, Timing};
use crate::server::games::{Operation, Request};
use crate::server::presence::{MOST_UNREAD, Mail, Push, Response};

/// Past this, a client's further lines wait in its socket.
const MOST_IN_FLIGHT: usize = 128;

pub enum Output {
    Reply(Reply, Viewer),
    Part(HistoryPart),
    /// News that came behind a reply, and could not overtake it.
    Push(Push),
}

enum Progress<'a> {
    /// Any step but an `Ask`.
    At(Step<'a>),
    Asked {
        then: Continuation<'a>,
        holds_input: bool,
    },
    Answered {
        then: Continuation<'a>,
        holds_input: bool,
        response: Result<Response, Failure>,
    },
}

struct PendingCommand<'a> {
    stage: Progress<'a>,
    arrived_at: Millis,
    /// The game that it last asked.
    game: Option<GameId>,
    holds_notices: bool,
    /// No later line is read while it is here.
    is_last: bool,
    /// A part of its reply has gone out, which may have left a line open.
    has_begun: bool,
    /// What has happened in that game since it answered, and the other news that it holds.
    later: VecDeque<Push>,
}

/// Dropping it leaves every game that the client is at, or on the way to.
pub struct Pipeline<'a> {
    client: &'a Client,
    entries: VecDeque<PendingCommand<'a>>,
    first_ticket: u64,
    /// How many pushes the entries hold.
    deferred: usize,
    /// How many of them have a handler.
    running: usize,
    /// Requests that go to the games together, before the connection next waits.
    outbox: Vec<Request>,
    last_batch: usize,
}

impl<'a> Pipeline<'a> {
    pub fn new(client: &'a Client) -> Pipeline<'a> {
        Pipeline {
            client,
            entries: VecDeque::new(),
            first_ticket: 0,
            deferred: 0,
            running: 0,
            outbox: Vec::new(),
            last_batch: 1,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn is_amid_reply(&self) -> bool {
        self.entries.front().is_some_and(|first| first.has_begun)
    }

    pub fn has_room(&self) -> bool {
        let is_held = self.entries.back().is_some_and(|last| match last.stage {
            _ if last.is_last => true,
            Progress::At(Step::Run { .. } | Step::Part(_)) => true,
            Progress::At(_) => false,
            Progress::Asked { holds_input, .. } | Progress::Answered { holds_input, .. } => {
                holds_input
            }
        });
        self.entries.len() < MOST_IN_FLIGHT && !is_held
    }

    pub fn is_running_handler(&self) -> bool {
        self.entries
            .front()
            .is_some_and(|first| matches!(first.stage, Progress::At(Step::Run { .. })))
    }

    pub fn push(&mut self, handled: Handled<'a>, arrived_at: Millis) {
        // Most clients have one command in flight, so the queue starts with room for one.
        if self.entries.capacity() == 0 {
            self.entries.reserve_exact(1);
        }
        let holds_notices = matches!(handled, Ok(Step::Run { timing: Timing::BeforeNotices, .. }));
        let is_last = matches!(handled, Ok(Step::Run { timing: Timing::Last, .. }));
        let (stage, game) = self.begin(handled, self.entries.len(), arrived_at);
        self.entries.push_back(PendingCommand {
            stage,
            arrived_at,
            game,
            holds_notices,
            is_last,
            has_begun: false,
            later: VecDeque::new(),
        });
    }

    fn go_on(&mut self, index: usize, handled: Handled<'a>) {
        let (stage, game) = self.begin(handled, index, self.entries[index].arrived_at);
        let entry = &mut self.entries[index];
        entry.stage = stage;
        entry.game = game.or(entry.game);
    }

    /// Sends the request of a step that asks a game, and gives that game too.
    #[inline]
    fn begin(
        &mut self,
        handled: Handled<'a>,
        index: usize,
        arrived_at: Millis,
    ) -> (Progress<'a>, Option<GameId>) {
        match handled.unwrap_or_else(Step::from) {
            Step::Ask { game, operation, then, holds_input } => {
                // Only what a player does is timed from its line. A game starts when it is told to.
                let arrived_at =
                    if matches!(operation, Operation::Act { .. }) { arrived_at } else { now() };
                let from = Some(self.client.mailbox.clone());
                let ticket = self.first_ticket + index as u64;
                // The last batch is the best guess at the next one's size.
                if self.outbox.is_empty() {
                    self.outbox = Vec::with_capacity(self.last_batch);
                }
                self.outbox.push(Request { game, operation, from, ticket, arrived_at });
                (Progress::Asked { then, holds_input }, Some(game))
            }
            step => {
                if let Step::Run { .. } = step {
                    self.running += 1;
                }
                (Progress::At(step), None)
            }
        }
    }

    pub fn submit(&mut self) {
        if !self.outbox.is_empty() {
            self.last_batch = self.outbox.len();
            self.client.services.games.submit(std::mem::take(&mut self.outbox));
        }
    }

    /// Ready when some handler has taken a step. Only the first entry and the last can have one
    /// running, since a handler holds up the lines behind it.
    #[inline]
    pub fn poll_handlers(&mut self, context: &mut Context<'_>) -> Poll<()> {
        if self.running == 0 { Poll::Pending } else { self.poll_running(context) }
    }

    fn poll_running(&mut self, context: &mut Context<'_>) -> Poll<()> {
        for index in [0, self.entries.len().saturating_sub(1)] {
            if let Some(PendingCommand {
                stage: Progress::At(Step::Run { handler, timing }), ..
            }) = self.entries.get_mut(index)
                && (index == 0 || *timing == Timing::AtOnce)
                && let Poll::Ready(handled) = handler.as_mut().poll(context)
            {
                self.running -= 1;
                self.go_on(index, handled);
                return Poll::Ready(());
            }
        }
        Poll::Pending
    }

    pub fn answer(&mut self, ticket: u64, response: Result<Response, Failure>) {
        if let Some(entry) = self.entries.get_mut(ticket.wrapping_sub(self.first_ticket) as usize) {
            entry.stage = match std::mem::replace(&mut entry.stage, Progress::At(Step::Done)) {
                Progress::Asked { then, holds_input } => {
                    Progress::Answered { then, holds_input, response }
                }
                other => other,
            };
        }
    }

    /// Gives the push back unless it must follow a reply that has yet to be sent.
    pub fn defer(&mut self, push: Push) -> Option<Push> {
        let is_before = |entry: &&mut PendingCommand<'_>| {
            let is_concerned =
                entry.has_begun || (entry.game.is_some() && entry.game == push.game());
            (is_concerned && !matches!(entry.stage, Progress::Asked { .. }))
                || (entry.holds_notices && matches!(push, Push::Notice(_) | Push::AgendaChanged))
        };
        let Some(entry) = self.entries.iter_mut().rfind(is_before) else { return Some(push) };
        entry.later.push_back(push);
        self.deferred += 1;
        None
    }

    pub fn is_too_far_behind(&self) -> bool {
        self.deferred > MOST_UNREAD
    }

    /// For a connection that does nothing else: sends the requests, and gives every refusal among the
    /// replies with its command's place. News is dropped.
    pub async fn refusals(&mut self) -> Result<Vec<(usize, Failure)>, Dropped> {
        let first_ticket = self.first_ticket;
        let mut refusals = Vec::new();
        let mut mail = Vec::new();
        self.submit();
        while !self.is_empty() {
            self.client.mailbox.wait().await;
            self.client.mailbox.collect(&mut mail);
            for item in mail.drain(..) {
                match item {
                    Mail::Response(ticket, response) => self.answer(ticket, response),
                    Mail::Push(_) | Mail::Alarm => {}
                    Mail::HangUp(why) => return Err(Dropped::Because(why.into())),
                }
            }
            while let Some(output) = self.next_output() {
                if let Output::Reply(Reply::Failed(failure), _) = output {
                    refusals.push(((self.first_ticket - first_ticket) as usize, failure));
                }
            }
        }
        Ok(refusals)
    }

    /// The next output whose turn has come.
    pub fn next_output(&mut self) -> Option<Output> {
        loop {
            let first = self.entries.front_mut()?;
            let step = match first.stage {
                Progress::At(Step::Run { .. }) => return None,
                // A further request's response comes after all that has been held so far.
                Progress::Asked { .. } | Progress::At(Step::Done)
                    if let Some(push) = first.later.pop_front() =>
                {
                    self.deferred -= 1;
                    return Some(Output::Push(push));
                }
                Progress::Asked { .. } => return None,
                _ => std::mem::replace(&mut first.stage, Progress::At(Step::Done)),
            };
            let handled = match step {
                Progress::Answered { then, response, holds_input } => {
                    let handled = then(self.client, response);
                    // Only these can have added a game.
                    if holds_input || matches!(handled, Ok(Step::Reply(Reply::Created(..), _))) {
                        self.make_room();
                    }
                    handled
                }
                Progress::At(step) => Ok(step),
                Progress::Asked { .. } => return None,
            };
            match handled {
                Ok(Step::Reply(reply, viewer)) => return Some(Output::Reply(reply, viewer)),
                Ok(Step::Part(next)) => {
                    self.go_on(0, Ok(next.rest));
                    self.entries[0].has_begun = true;
                    return Some(Output::Part(next.part));
                }
                Ok(Step::Done) if self.entries[0].later.is_empty() => {
                    self.entries.pop_front();
                    self.first_ticket += 1;
                }
                further => self.go_on(0, further),
            }
        }
    }

    fn make_room(&self) {
        let client = self.client;
        let is_wanted = |game| self.entries.iter().any(|entry| entry.game == Some(game));
        let left = client
            .session()
            .games
            .make_room(client.permit.limits().games_per_connection, is_wanted);
        if left.is_some() {
            client.services.games.disconnect(&client.mailbox, left);
        }
    }
}

impl Drop for Pipeline<'_> {
    fn drop(&mut self) {
        let joined: Vec<GameId> = self.client.session().games.all().collect();
        let asked = self.entries.iter().filter_map(|entry| entry.game);
        self.client
            .services
            .games
            .disconnect(&self.client.mailbox, joined.into_iter().chain(asked));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::protocol::Notice;

    #[tokio::test]
    async fn news_that_waits_behind_a_reply_is_capped() {
        let (client, _tasks) = crate::testing::client().await;
        let mut pipeline = Pipeline::new(&client);
        // The second game has answered, and its reply waits for the first one's.
        for game in [1, 2] {
            pipeline.push(Ok(Step::ask(GameId(game), Operation::LOOK, |_, _| Ok(Step::Done))), 0);
        }
        pipeline.answer(1, Err(Failure::no_game()));
        let news = |game| Push::Notice(Arc::new(Notice::Replaced(GameId(game), 1)));
        assert!(pipeline.defer(news(1)).is_some());
        assert!((0..MOST_UNREAD).all(|_| pipeline.defer(news(2)).is_none()));
        assert!(!pipeline.is_too_far_behind());
        pipeline.defer(news(2));
        assert!(pipeline.is_too_far_behind());

        pipeline.answer(0, Err(Failure::no_game()));
        assert_eq!(std::iter::from_fn(|| pipeline.next_output()).count(), MOST_UNREAD + 1);
        assert!(pipeline.is_empty() && !pipeline.is_too_far_behind());
    }
}
