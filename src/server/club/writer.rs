//! Changes to the club's streams. Each is decided on a snapshot, and appended on condition that its
//! stream has not grown since.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::domain::moderation::Room;
use crate::protocol::{Failure, Unavailable};
use crate::runtime::{KeyedLock, METRICS};
use crate::server::limits::payer;
use crate::server::projections::{Club, Overview, Projector};
use crate::store::{Append, Commit, Store, Transaction, repository};

/// A conflict means that another server got there first, so this many in a row mean a fault.
const ATTEMPTS: usize = 50;

/// Changes to one subject take turns, so that this server's own never conflict.
#[derive(PartialEq, Eq, Hash)]
pub enum Subject {
    NewAccount,
    /// The account with this name, which is in lower case.
    Account(String),
    NewTournament,
    Tournament(u64),
    Talk(Room),
    Moderation,
    People,
    Revisions,
}

impl Subject {
    /// A password can be changed and a pest silenced, even from an address that has logged too much.
    fn is_urgent(&self) -> bool {
        matches!(self, Subject::Account(_) | Subject::Moderation | Subject::Revisions)
    }
}

pub struct ClubWriter {
    pub(super) store: Arc<dyn Store>,
    pub(super) overview: Arc<Projector<Overview>>,
    pub(super) turns: KeyedLock<Subject>,
    /// A change may have been stored although no snapshot has it.
    is_in_doubt: AtomicBool,
}

impl ClubWriter {
    pub fn new(store: Arc<dyn Store>, overview: Arc<Projector<Overview>>) -> Arc<ClubWriter> {
        Arc::new(ClubWriter {
            store,
            overview,
            turns: KeyedLock::default(),
            is_in_doubt: AtomicBool::new(false),
        })
    }

    /// `decide` gives what to append, if anything, and what to answer once that is durable.
    pub(super) async fn change<T>(
        &self,
        subject: Subject,
        decide: impl Fn(&Club) -> Result<(Option<Append>, T), Failure>,
    ) -> Result<T, Failure> {
        let decide = |club: &Club| {
            decide(club).map(|(append, answer)| (Transaction::from_iter(append), answer))
        };
        self.change_together(subject, decide).await
    }

    /// The same for a change that depends on several streams.
    pub(super) async fn change_together<T>(
        &self,
        subject: Subject,
        decide: impl Fn(&Club) -> Result<(Transaction, T), Failure>,
    ) -> Result<T, Failure> {
        let payer = payer();
        if let Some(payer) = payer.as_ref().filter(|_| !subject.is_urgent()) {
            payer.check_log()?;
        }
        let _turn = self.turns.lock(subject).await;
        self.settle_doubt().await?;
        for _ in 0..ATTEMPTS {
            let (transaction, answer) = decide(&self.overview.latest().await?.club)?;
            if transaction.is_empty() {
                return Ok(answer);
            }
            if let Some(payer) = &payer {
                let records = transaction.iter().flat_map(|append| append.records.iter());
                payer.charge_log(records.map(<[u8]>::len).sum());
            }
            match self.store.commit(transaction).await {
                Commit::Durable => return Ok(answer),
                Commit::Conflict => {
                    METRICS.conflicts.inc();
                }
                Commit::Refused(failure) => return Err(repository::unavailable(failure).into()),
                Commit::Unknown => {
                    self.is_in_doubt.store(true, Ordering::Relaxed);
                    return Err(Failure::in_doubt());
                }
            }
        }
        Err(Unavailable::CannotWrite.into())
    }

    /// A command that seems to change nothing is answered with no write. That answer could be wrong
    /// while an earlier change is in doubt, which lasts until the store takes writes again.
    async fn settle_doubt(&self) -> Result<(), Unavailable> {
        if self.is_in_doubt.load(Ordering::Relaxed) {
            if !self.store.can_write().await {
                return Err(Unavailable::CannotWrite);
            }
            self.is_in_doubt.store(false, Ordering::Relaxed);
        }
        Ok(())
    }
}
