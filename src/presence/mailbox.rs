//! A connection's queue of mail. Posting never waits, so a slow reader holds up nobody.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::game::{Game, GameId, Name, Seq, Sides};
use crate::protocol::{Failure, Notice, Update};

/// A client with this much unread is dropped, and can come back with `after SEQ`.
pub const MOST_UNREAD: usize = 8_192;

pub enum Mail {
    /// To the request with this ticket.
    Response(u64, Result<Response, Failure>),
    Push(Push),
    /// The connection must close without another word.
    HangUp(&'static str),
}

/// What a game gives for a request that it has served.
pub struct Response {
    pub update: Arc<Update>,
    /// The seat that the request took.
    pub seated: Option<Sides>,
    /// The event that the request had made before, if it was a retry.
    pub original: Option<Seq>,
    pub copy: Option<Box<Game>>,
}

/// What somebody else did.
#[derive(Clone)]
pub enum Push {
    Events(Arc<Update>),
    Notice(Arc<Notice>),
    /// The account's logins from before `epoch` are void.
    LoginsEnded {
        name: Name,
        epoch: u64,
        is_banned: bool,
    },
}

impl Push {
    /// The game whose earlier replies must be sent first.
    pub fn game(&self) -> Option<GameId> {
        match self {
            Push::Events(update) => Some(update.view.game),
            Push::Notice(notice) => notice.game(),
            Push::LoginsEnded { .. } => None,
        }
    }
}

/// Clones lead to the same queue.
#[derive(Clone)]
pub struct Mailbox(Arc<Queue>);

struct Queue {
    id: u64,
    unread: Mutex<Vec<Mail>>,
    reader: Notify,
}

impl Mailbox {
    pub fn new() -> Mailbox {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Mailbox(Arc::new(Queue { id, unread: Mutex::default(), reader: Notify::new() }))
    }

    pub fn id(&self) -> u64 {
        self.0.id
    }

    pub fn post(&self, mail: Mail) {
        if self.post_quietly(mail) {
            self.wake();
        }
    }

    /// True if the mailbox was empty, so that the caller must see to it that the reader is woken.
    pub fn post_quietly(&self, mail: Mail) -> bool {
        let mut unread = self.0.unread.lock();
        match unread.last() {
            Some(Mail::HangUp(_)) => {}
            _ if unread.len() >= MOST_UNREAD => {
                *unread = vec![Mail::HangUp("it fell too far behind")]
            }
            _ => unread.push(mail),
        }
        unread.len() == 1
    }

    pub fn wake(&self) {
        self.0.reader.notify_one();
    }

    /// Returns when there may be mail.
    pub async fn wait(&self) {
        self.0.reader.notified().await;
    }

    /// Moves the unread mail into `empty`.
    pub fn collect(&self, empty: &mut Vec<Mail>) {
        std::mem::swap(&mut *self.0.unread.lock(), empty);
    }
}
