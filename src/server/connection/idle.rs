//! Notices when a connection has been idle for too long, and when the server stops.
//!
//! Both ring through the mailbox, so that a move has no timer to poll.

use std::task::Context;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::protocol::Notice;
use crate::server::commands::Client;

pub struct IdleWatch<'a> {
    client: &'a Client,
    stop: &'a CancellationToken,
    /// It ends when the server stops, or when it is time to see whether the client is idle.
    alarm: BoxFuture<'a, ()>,
    pub last_active: Instant,
}

impl<'a> IdleWatch<'a> {
    pub fn new(client: &'a Client, stop: &'a CancellationToken) -> IdleWatch<'a> {
        let now = Instant::now();
        IdleWatch {
            client,
            stop,
            alarm: alarm(stop, now + client.permit.limits().idle_after),
            last_active: now,
        }
    }

    /// Gives the connection's last notice if it is to close, and otherwise sets the alarm again.
    pub fn check(&mut self, awaits_reply: bool) -> Option<Notice> {
        let waker = self.client.mailbox.alarm();
        while self.alarm.poll_unpin(&mut Context::from_waker(&waker)).is_ready() {
            let (now, patience) = (Instant::now(), self.client.permit.limits().idle_after);
            let session = self.client.session();
            // Someone at a game in play is thinking, and a follower is waiting.
            if session.games.has_unfinished() || session.feed.is_some() || awaits_reply {
                self.last_active = now;
            }
            self.alarm = alarm(self.stop, self.last_active + patience);
            if self.stop.is_cancelled() {
                return Some(Notice::Shutdown);
            } else if now >= self.last_active + patience {
                return Some(Notice::Idle);
            }
        }
        None
    }
}

fn alarm(stop: &CancellationToken, deadline: Instant) -> BoxFuture<'_, ()> {
    stop.run_until_cancelled(tokio::time::sleep_until(deadline)).map(drop).boxed()
}
