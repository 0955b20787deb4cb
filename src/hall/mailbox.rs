//! A client's queue of mail. Posting never waits, so a slow reader holds up nobody.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::Notify;

use super::Answer;
use crate::game::{GameId, Name, Seq};
use crate::protocol::{Notice, Update};

/// A client with this much unread is dropped, and can come back with `after SEQ`.
const MOST_UNREAD: usize = 8_192;

pub enum Mail {
    Answer {
        ticket: u64,
        answer: Answer,
    },
    Tidings(Tidings),
    /// The connection must close without another word.
    HangUp(&'static str),
}

/// What somebody else did.
pub enum Tidings {
    News(Arc<Update>),
    Replaced(GameId, Seq),
    Notice(Arc<Notice>),
    /// The account's logins from before `epoch` are void.
    Ruling {
        name: Name,
        epoch: u64,
        is_banned: bool,
    },
}

impl Tidings {
    /// The game whose earlier answers must be told first.
    pub fn game(&self) -> Option<GameId> {
        match self {
            Tidings::News(update) => Some(update.view.game),
            Tidings::Replaced(game, _) => Some(*game),
            Tidings::Notice(notice) => notice.game(),
            Tidings::Ruling { .. } => None,
        }
    }
}

/// The hall's handle on one connection.
#[derive(Clone)]
pub struct Client(Arc<Mailbox>);

struct Mailbox {
    id: u64,
    unread: Mutex<Vec<Mail>>,
    bell: Notify,
}

impl Client {
    pub fn new() -> Client {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Client(Arc::new(Mailbox { id, unread: Mutex::default(), bell: Notify::new() }))
    }

    pub fn id(&self) -> u64 {
        self.0.id
    }

    fn unread(&self) -> MutexGuard<'_, Vec<Mail>> {
        self.0.unread.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn post(&self, mail: Mail) {
        if self.post_quietly(mail) {
            self.ring();
        }
    }

    /// True if the mailbox was empty, so that the caller must see to it that the bell is rung.
    pub(super) fn post_quietly(&self, mail: Mail) -> bool {
        let mut unread = self.unread();
        match unread.last() {
            Some(Mail::HangUp(_)) => {}
            _ if unread.len() >= MOST_UNREAD => {
                *unread = vec![Mail::HangUp("it fell too far behind")]
            }
            _ => unread.push(mail),
        }
        unread.len() == 1
    }

    pub(super) fn ring(&self) {
        self.0.bell.notify_one();
    }

    /// Returns when there may be mail.
    pub async fn wait(&self) {
        self.0.bell.notified().await;
    }

    /// Moves the unread mail into `empty`.
    pub fn collect(&self, empty: &mut Vec<Mail>) {
        std::mem::swap(&mut *self.unread(), empty);
    }
}
