//! Adds recorded games to a store, each only if it is not there already.

use futures_util::future::try_join_all;

use crate::domain::game::GameId;
use crate::formats::records::Imported;
use crate::server::projections::{Follower, Imports, Marks};
use crate::store::repository::{self, RepositoryError};
use crate::store::{Append, Commit, Lock, Records, Store, StreamKind, WriteFailure};

/// A game of a file, as it would be stored.
pub struct Candidate {
    pub records: Records,
    /// Each mark, with the game's rank among those of its file that bear it. Two games of one file
    /// are different games however alike, so the second is new unless the store has two.
    pub ranks: Vec<(u64, u32)>,
}

impl Candidate {
    /// A candidate that ranks first for each of its marks, until its file says otherwise.
    pub fn new(game: &Imported) -> Candidate {
        let records = repository::game_append(GameId(0), 0, &game.events).records;
        Candidate { records, ranks: game.marks.iter().map(|&mark| (mark, 1)).collect() }
    }
}

/// Why an import stops. The games before that point are stored.
#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error(transparent)]
    Repository(#[from] RepositoryError),
    #[error("the disk is full. Make room, and run the import again")]
    Full,
    #[error("the log cannot be written. Run the import again once it can")]
    NotWritten,
}

/// Takes a shared store's lock on imports, which is held until the process ends or stands still. A
/// data folder has a lock of its own.
async fn hold_lock(store: &dyn Store, on_wait: impl FnOnce()) -> Result<(), RepositoryError> {
    let mut on_wait = Some(on_wait);
    while let Some(peers) = store.peers()
        && !peers.try_lock(Lock::Import).await?
    {
        if let Some(on_wait) = on_wait.take() {
            on_wait();
        }
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
    }
    Ok(())
}

/// How many games of the store bear each mark of these.
pub async fn stored_marks(
    imports: &mut Follower<Imports>,
    store: &dyn Store,
    games: impl Iterator<Item = &Candidate>,
) -> Result<Marks, RepositoryError> {
    let marks: Vec<u64> = games.flat_map(|game| &game.ranks).map(|&(mark, _)| mark).collect();
    imports.query(store, move |imports| imports.marks(&marks)).await
}

/// Adds games to a store. Only one importer may be at work on a store at a time.
pub struct Importer(Follower<Imports>);

impl Importer {
    /// Calls `on_wait` if another process is importing, and waits for that one to end.
    pub async fn open(store: &dyn Store, on_wait: impl FnOnce()) -> Result<Importer, ImportError> {
        hold_lock(store, on_wait).await?;
        Ok(Importer(Follower::from_checkpoint(store).await))
    }

    /// Stores the games that are new, and gives their numbers. They must all be of one file.
    pub async fn add(
        &mut self,
        store: &dyn Store,
        games: Vec<Candidate>,
    ) -> Result<Vec<u64>, ImportError> {
        hold_lock(store, || tracing::warn!("waiting for another import, which has taken the lock"))
            .await?;
        self.0.catch_up_saving(store).await?;
        let stored = stored_marks(&mut self.0, store, games.iter()).await?;
        let games: Vec<_> = games.into_iter().filter(|game| stored.lacks(&game.ranks)).collect();
        let numbers = try_join_all(games.iter().map(|_| store.allot(StreamKind::GAME))).await;
        let mut numbers = numbers.map_err(RepositoryError::from)?;
        numbers.sort_unstable();
        let append = |(game, &number): (Candidate, &u64)| {
            [Append { records: game.records, ..repository::game_append(GameId(number), 0, &[]) }]
                .into()
        };
        let transactions = games.into_iter().zip(&numbers).map(append).collect();
        let commits = store.append(transactions).await;
        match commits.iter().find(|&&commit| commit != Commit::Durable) {
            None => Ok(numbers),
            Some(Commit::Refused(WriteFailure::Full)) => Err(ImportError::Full),
            Some(_) => Err(ImportError::NotWritten),
        }
    }

    pub async fn finish(mut self, store: &dyn Store) -> Result<(), ImportError> {
        self.0.catch_up_saving(store).await?;
        Ok(self.0.checkpoint(store, Follower::has_unsaved).await?)
    }
}
