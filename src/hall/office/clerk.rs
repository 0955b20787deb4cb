//! Changes to the club's streams. Each is decided on the directory, and appended on condition that
//! its stream has not grown since.

use std::sync::Arc;

use tokio::sync::Mutex;

use crate::club::{self, Account, AccountCommand, AccountEvent, Digest, Remark};
use crate::game::{GameId, Name, Seq};
use crate::hall::archive;
use crate::hall::index::{Directory, Kept};
use crate::metrics::METRICS;
use crate::protocol::{Code, Failure, Unavailable};
use crate::store::{Append, Commit, Store, Stream, StreamKind, Transaction};

/// A conflict means that another server got there first, so this many in a row mean a fault.
const ATTEMPTS: usize = 50;
const TALK_SHOWN: Seq = 50;

/// Why a change was not made.
#[derive(Debug, thiserror::Error)]
pub enum Setback {
    #[error("{}", .0.message)]
    Failed(Failure),
    /// It may have been made after all, so no reply would be honest.
    #[error("it is not known whether the change was stored. Try again")]
    InDoubt,
}

impl<T: Into<Failure>> From<T> for Setback {
    fn from(failure: T) -> Setback {
        Setback::Failed(failure.into())
    }
}

pub struct Clerk {
    pub store: Arc<dyn Store>,
    pub directory: Kept<Directory>,
    /// One change at a time, so that this server's own never conflict.
    desk: Mutex<()>,
}

pub fn unknown_player(name: &Name) -> Failure {
    Failure::new(Code::UnknownPlayer, format!("There is no account named {name}."))
}

impl Clerk {
    pub fn new(store: Arc<dyn Store>) -> Clerk {
        Clerk { directory: Kept::new(Arc::clone(&store)), store, desk: Mutex::default() }
    }

    /// `decide` gives what to append, if anything, and what to answer once that is durable.
    pub async fn transact<T: Send + 'static>(
        &self,
        decide: impl Fn(&Directory) -> Result<(Option<Append>, T), Failure> + Clone + Send + 'static,
    ) -> Result<T, Setback> {
        let _turn = self.desk.lock().await;
        for _ in 0..ATTEMPTS {
            let (append, answer) = self.directory.consult(decide.clone()).await??;
            let Some(append) = append else { return Ok(answer) };
            match self.commit([append].into()).await {
                Commit::Durable => return Ok(answer),
                Commit::Conflict => _ = METRICS.conflicts.inc(),
                Commit::Refused(outage) => return Err(archive::unavailable(outage).into()),
                Commit::Unknown => return Err(Setback::InDoubt),
            }
        }
        Err(Unavailable::CannotWrite.into())
    }

    pub async fn commit(&self, transaction: Transaction) -> Commit {
        self.store.append(vec![transaction]).await.pop().unwrap_or(Commit::Unknown)
    }

    pub async fn account(&self, name: &Name) -> Result<Option<Account>, Unavailable> {
        let name = name.clone();
        self.directory.consult(move |directory| directory.club.account(&name).cloned()).await
    }

    /// Accounts are numbered in turn, so two who register one name race for one stream.
    pub async fn register(&self, name: Name, password: Digest) -> Result<(), Setback> {
        self.transact(move |Directory { club, .. }| {
            if club.account(&name).is_some() {
                return Err(Failure::name_taken(&name));
            }
            let id = club.next_account();
            let (at, name, password) = (crate::hall::now(), name.registered(), password.clone());
            let event = AccountEvent::Registered { at, name, password };
            Ok((Some(archive::entry(StreamKind::ACCOUNT, id, 0, &event)), ()))
        })
        .await
    }

    /// Gives the account as it then is. With an `epoch`, it is asked by a login from that epoch.
    pub async fn change_account(
        &self,
        name: Name,
        epoch: Option<u64>,
        command: AccountCommand,
    ) -> Result<Account, Setback> {
        self.transact(move |directory| {
            let mut account =
                directory.club.account(&name).ok_or_else(|| unknown_player(&name))?.clone();
            if epoch.is_some_and(|epoch| epoch != account.epoch) {
                return Err(Failure::new(Code::NotLoggedIn, "Your login has ended."));
            }
            let event = account
                .decide(command.clone(), crate::hall::now())
                .map_err(Failure::not_allowed)?;
            let append = event
                .as_ref()
                .map(|it| archive::entry(StreamKind::ACCOUNT, account.id, account.seq, it));
            event.iter().for_each(|event| account.evolve(event));
            Ok((append, account))
        })
        .await
    }

    pub async fn add_talk(&self, game: GameId, remark: Remark, most: Seq) -> Result<(), Setback> {
        self.transact(move |directory| {
            match directory.club.talk_lengths.get(&game).copied().unwrap_or(0) {
                length if length >= most => Err(Failure::new(
                    Code::TooManyEvents,
                    "The talk at this game is too long for more.",
                )),
                length => Ok((Some(archive::entry(StreamKind::TALK, game.0, length, &remark)), ())),
            }
        })
        .await
    }

    pub async fn latest_talk(&self, game: GameId) -> Result<Vec<Remark>, Unavailable> {
        let length =
            self.directory.consult(move |it| it.club.talk_lengths.get(&game).copied()).await?;
        let after = length.unwrap_or(0).saturating_sub(TALK_SHOWN);
        let records = self.store.read(Stream { kind: StreamKind::TALK, id: game.0 }, after).await;
        let remarks =
            records.ok().and_then(|it| it.iter().map(|it| club::decode(it).ok()).collect());
        remarks.ok_or(Unavailable::CannotRead)
    }
}
