//! Wakes watchers a few at a time, between other work. So a game with a crowd delays no other, and
//! on a busy server each watcher gets several events in one write.

use tokio::sync::mpsc;

use crate::runtime::Supervisor;
use crate::server::presence::{Mail, Mailbox, Push};

const WOKEN_A_TURN: usize = 4;

/// The queue of mailboxes to wake. It holds a mailbox once at most, and only while that has mail.
pub struct FanOut(mpsc::UnboundedSender<Mailbox>);

impl FanOut {
    pub fn start(supervisor: &mut Supervisor) -> FanOut {
        let (fan_out, mut queue) = mpsc::unbounded_channel::<Mailbox>();
        supervisor.spawn("fan-out", async move {
            let mut mailboxes = Vec::new();
            while queue.recv_many(&mut mailboxes, WOKEN_A_TURN).await > 0 {
                for mailbox in mailboxes.drain(..) {
                    mailbox.wake();
                }
                tokio::task::yield_now().await;
            }
            // Its shard has ended, and that is the failure to report.
            std::future::pending::<()>().await;
        });
        FanOut(fan_out)
    }

    pub fn post(&self, mailbox: &Mailbox, push: &Push) {
        if mailbox.post_quietly(Mail::Push(push.clone())) {
            let _ = self.0.send(mailbox.clone());
        }
    }
}
