//! The writer's thread: it cuts what has gathered into batches, and commits each.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use futures_util::future::{self, Either};

use super::Address;
use super::batch::{Batch, Lengths};
use super::database::{Connection, Database};
use super::fault::Fault;
use super::latest::LatestTransactions;
use super::peers::GrownGames;
use crate::runtime::METRICS;
use crate::store::committer::{AppendRequest, Committer, NOT_STARTED, Queue};
use crate::store::{Commit, StoreError};

/// A batch of up to this many transactions is never split.
const SMALL_BATCH: usize = 64;
/// The lengths of this many streams are remembered at most.
const MOST_KNOWN: usize = 50_000;
/// After a lost race, more are expected for this long.
const WARINESS: Duration = Duration::from_secs(5);

/// Starts the writer's thread, which adds each batch's games to `grown`.
pub fn start(
    address: &Arc<Address>,
    grown: Arc<GrownGames>,
    latest: Arc<LatestTransactions>,
) -> Result<Committer, StoreError> {
    let writer = DatabaseWriter {
        database: Database::writing(address),
        settling: Arc::new(Database::writing(address)),
        grown,
        latest,
        known: Lengths::default(),
        known_on: Weak::new(),
        raced_at: None,
        is_failing: false,
    };
    // On the connections' thread, the database would stand idle while each step waited its turn.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.or(Err(NOT_STARTED))?;
    Committer::start(move |queue| runtime.block_on(writer.run(queue)))
}

struct DatabaseWriter {
    database: Database,
    /// Batches in doubt wait here, so that later ones get their answers meanwhile.
    settling: Arc<Database>,
    grown: Arc<GrownGames>,
    latest: Arc<LatestTransactions>,
    known: Lengths,
    /// The connection on which `known` holds. Another may reach a database that lacks those rows.
    known_on: Weak<Connection>,
    raced_at: Option<Instant>,
    is_failing: bool,
}

impl DatabaseWriter {
    async fn run(mut self, mut queue: Queue<AppendRequest>) {
        let mut waiting: VecDeque<AppendRequest> = VecDeque::new();
        let mut last_size = 0;
        loop {
            if waiting.is_empty() {
                let Some(request) = queue.recv().await else { return };
                waiting.push_back(request);
            }
            while let Ok(request) = queue.try_recv() {
                waiting.push_back(request);
            }
            // Left alone, batches become one small and one large, and each side waits for the other.
            let size: usize = waiting.iter().map(|request| request.transactions.len()).sum();
            let share = SMALL_BATCH.max((size + last_size) / 3);
            let mut transactions = VecDeque::new();
            let mut callers = Vec::new();
            while let Some(request) = waiting.pop_front_if(|_| transactions.len() < share) {
                transactions.extend(request.transactions);
                callers.push(request.caller);
            }
            last_size = transactions.len();
            let mut outcomes = Vec::new();
            while !transactions.is_empty() {
                outcomes.push(self.write(Batch::take(&mut transactions)).await);
            }
            crate::runtime::spawn(async {
                let mut commits = future::join_all(outcomes).await.into_iter().flatten();
                for caller in callers {
                    caller.answer(&mut commits);
                }
            });
            tokio::task::yield_now().await;
        }
    }

    /// Returns when the next batch may be written. A batch in doubt is settled by the future.
    async fn write(&mut self, batch: Batch) -> impl Future<Output = Vec<Commit>> + use<> {
        let began = Instant::now();
        self.forget_stale_lengths().await;
        let expects_races = self.raced_at.is_some_and(|at| at.elapsed() < WARINESS);
        let inserted = batch.insert(&self.database, &self.known, &self.latest, expects_races).await;
        self.note_failure(inserted.as_ref().err());
        let commits = match inserted {
            Ok(stored) => {
                batch.note_lengths(&stored, &mut self.known);
                batch.commits(&stored)
            }
            Err(fault) if !fault.is_in_doubt || !batch.has_records() => batch.refused(&fault),
            Err(_) => {
                let database = Arc::clone(&self.settling);
                let latest = Arc::clone(&self.latest);
                return Either::Left(async move { batch.settle(&database, &latest).await });
            }
        };
        if commits.contains(&Commit::Conflict) {
            self.raced_at = Some(began);
        }
        if batch.has_records() && !self.is_failing {
            METRICS.note_commit(began, batch.transactions());
            self.grown.add(batch.continued_games());
        }
        Either::Right(future::ready(commits))
    }

    async fn forget_stale_lengths(&mut self) {
        let connection = match self.database.connection().await {
            Ok(connection) => Arc::downgrade(&connection),
            Err(_) => Weak::new(),
        };
        if self.known.len() > MOST_KNOWN || !connection.ptr_eq(&self.known_on) {
            self.known = Lengths::default();
            self.known_on = connection;
        }
    }

    /// Reports only when writes begin to fail, and when they go on.
    fn note_failure(&mut self, fault: Option<&Fault>) {
        match fault {
            Some(fault) if !self.is_failing => {
                let error = self.database.error(&fault.cause);
                tracing::error!(
                    "writes are refused until this passes, and nothing is lost: {error}"
                );
            }
            None if self.is_failing => tracing::info!("writes go on"),
            _ => {}
        }
        self.is_failing = fault.is_some();
    }
}
