//! A connection's queue of mail. Posting never waits, so a slow reader holds up nobody.

use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::task::{Poll, Wake, Waker};
use std::time::Duration;

use parking_lot::Mutex;

use crate::domain::game::{Game, GameId, MOST_LAG_MS, Name, Seq, Sides};
use crate::protocol::{Failure, Notice, Update};
use crate::server::limits::Budget;

/// A client with this much unread is dropped, and can come back with `after SEQ`.
pub const MOST_UNREAD: usize = 8_192;

pub enum Mail {
    /// The response to the request with this ticket.
    Response(u64, Result<Response, Failure>),
    Push(Push),
    /// Something that was given `Mailbox::alarm` as its waker wants to be polled.
    Alarm,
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
    /// The reader's agenda may have changed. The connection works it out, and so pays for that.
    AgendaChanged,
    LoginsEnded(LoginsEnded),
}

/// The account's logins from before `epoch` are void.
#[derive(Clone)]
pub struct LoginsEnded {
    pub name: Name,
    pub epoch: u64,
    pub is_banned: bool,
}

impl Push {
    /// The game whose earlier replies must be sent first.
    pub fn game(&self) -> Option<GameId> {
        match self {
            Push::Events(update) => Some(update.view.game),
            Push::Notice(notice) => notice.game(),
            Push::AgendaChanged | Push::LoginsEnded(_) => None,
        }
    }
}

/// Clones lead to the same queue.
#[derive(Clone)]
pub struct Mailbox(Arc<Queue>);

struct Queue {
    id: u64,
    /// Who pays for the requests that come from here.
    payer: Option<Arc<Budget>>,
    lag: AtomicU32,
    unread: Mutex<Unread>,
}

impl Wake for Queue {
    fn wake(self: Arc<Queue>) {
        Mailbox(self).post(Mail::Alarm);
    }
}

#[derive(Default)]
struct Unread {
    mail: Vec<Mail>,
    /// The reader's waker. It is kept from one wait to the next, which spares a move several atomic
    /// operations.
    reader: Option<Waker>,
}

impl Unread {
    /// Adds mail, and gives true if there was none before.
    fn add(&mut self, mail: Mail) -> bool {
        match self.mail.last() {
            Some(Mail::HangUp(_)) => {}
            _ if self.mail.len() >= MOST_UNREAD => {
                self.mail = vec![Mail::HangUp("it fell too far behind")];
            }
            _ => self.mail.push(mail),
        }
        self.mail.len() == 1
    }

    fn wake(&self) {
        if let Some(reader) = &self.reader {
            reader.wake_by_ref();
        }
    }
}

impl Mailbox {
    pub fn new(payer: Option<Arc<Budget>>) -> Mailbox {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Mailbox(Arc::new(Queue { id, payer, lag: AtomicU32::new(0), unread: Mutex::default() }))
    }

    pub fn id(&self) -> u64 {
        self.0.id
    }

    pub fn payer(&self) -> Option<&Arc<Budget>> {
        self.0.payer.as_ref()
    }

    /// The milliseconds that its reader's clock is spared at each move.
    pub fn lag(&self) -> u32 {
        self.0.lag.load(Ordering::Relaxed)
    }

    pub fn note_round_trip(&self, time: Duration) {
        self.0.lag.store(time.as_millis().min(MOST_LAG_MS.into()) as u32, Ordering::Relaxed);
    }

    pub fn post(&self, mail: Mail) {
        let mut unread = self.0.unread.lock();
        if unread.add(mail) {
            unread.wake();
        }
    }

    /// Posts without waking the reader. Gives true if the mailbox was empty, so that the caller
    /// must see to it that the reader is woken.
    pub fn post_quietly(&self, mail: Mail) -> bool {
        self.0.unread.lock().add(mail)
    }

    pub fn wake(&self) {
        self.0.unread.lock().wake();
    }

    /// A waker that posts `Mail::Alarm`. What rarely happens then needs no polling at each move.
    pub fn alarm(&self) -> Waker {
        Waker::from(Arc::clone(&self.0))
    }

    /// Returns when there is mail.
    pub fn wait(&self) -> impl Future<Output = ()> {
        poll_fn(|context| {
            let mut unread = self.0.unread.lock();
            if !unread.mail.is_empty() {
                return Poll::Ready(());
            }
            unread
                .reader
                .get_or_insert_with(|| context.waker().clone())
                .clone_from(context.waker());
            Poll::Pending
        })
    }

    /// Moves the unread mail into `empty`.
    pub fn collect(&self, empty: &mut Vec<Mail>) {
        std::mem::swap(&mut self.0.unread.lock().mail, empty);
    }
}
