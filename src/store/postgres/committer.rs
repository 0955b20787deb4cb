//! The writer's thread: it cuts what has gathered into batches, and commits each.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use futures_util::future::{self, Either};

use super::Address;
use super::batch::{Batch, Lengths};
use super::database::{Connection, Database};
use super::peers::Grown;
use crate::runtime::METRICS;
use crate::store::committer::{Asked, Committer, NOT_STARTED, Queue};
use crate::store::{Commit, StoreError};

/// One of up to this many transactions is never split.
const SMALL_BATCH: usize = 64;
const MOST_KNOWN: usize = 50_000;
/// After a lost race, more are expected for this long.
const WARINESS: Duration = Duration::from_secs(5);

/// It adds to `grown` after each batch.
pub fn start(address: &Arc<Address>, grown: Arc<Grown>) -> Result<Committer, StoreError> {
    let (database, settling) = (Database::writing(address), Arc::new(Database::writing(address)));
    let (known, known_on, raced_at, is_failing) = Default::default();
    let writer = Writer { database, settling, grown, known, known_on, raced_at, is_failing };
    // On the connections' thread, the database would stand idle while each step waited its turn.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.or(Err(NOT_STARTED))?;
    Committer::start(move |queue| runtime.block_on(writer.run(queue)))
}

struct Writer {
    database: Database,
    /// Batches in doubt wait here, so that later ones get their answers meanwhile.
    settling: Arc<Database>,
    grown: Arc<Grown>,
    known: Lengths,
    /// Another connection may reach another database, which need not have those rows.
    known_on: Weak<Connection>,
    raced_at: Option<Instant>,
    is_failing: bool,
}

impl Writer {
    async fn run(mut self, mut queue: Queue<Asked>) {
        let (mut waiting, mut last_size) = (VecDeque::new(), 0);
        loop {
            if waiting.is_empty() {
                let Some(job) = queue.recv().await else { return };
                waiting.push_back(job);
            }
            waiting.extend(std::iter::from_fn(|| queue.try_recv().ok()));
            // Left alone, batches become one small and one large, and each side waits for the other.
            let size: usize = waiting.iter().map(|(asked, _): &Asked| asked.len()).sum();
            let share = SMALL_BATCH.max((size + last_size) / 3);
            let (mut transactions, mut callers) = (VecDeque::new(), Vec::new());
            while let Some((asked, answer)) = waiting.pop_front_if(|_| transactions.len() < share) {
                callers.push((asked.len(), answer));
                transactions.extend(asked);
            }
            last_size = transactions.len();
            let mut outcomes = Vec::new();
            while !transactions.is_empty() {
                outcomes.push(self.write(Batch::take(&mut transactions)).await);
            }
            crate::runtime::spawn(async {
                let mut commits = future::join_all(outcomes).await.into_iter().flatten();
                for (count, answer) in callers {
                    let _ = answer.send(commits.by_ref().take(count).collect());
                }
            });
            tokio::task::yield_now().await;
        }
    }

    async fn write(&mut self, batch: Batch) -> impl Future<Output = Vec<Commit>> + use<> {
        let began = Instant::now();
        let connection = self
            .database
            .connection()
            .await
            .map(|connection| Arc::downgrade(&connection))
            .unwrap_or_default();
        if self.known.len() > MOST_KNOWN || !connection.ptr_eq(&self.known_on) {
            (self.known, self.known_on) = (Lengths::default(), connection);
        }
        let expects_races = self.raced_at.is_some_and(|at| at.elapsed() < WARINESS);
        let inserted = batch.insert(&self.database, &self.known, expects_races).await;
        match (&inserted, std::mem::replace(&mut self.is_failing, inserted.is_err())) {
            (Ok(_), true) => tracing::info!("writes go on"),
            (Err(fault), false) => {
                let error = self.database.error(&fault.cause);
                tracing::error!(
                    "writes are refused until this passes, and nothing is lost: {error}"
                );
            }
            _ => {}
        }
        let commits = match inserted {
            Ok(stored) => {
                batch.note_lengths(&stored, &mut self.known);
                batch.commits(&stored)
            }
            Err(fault) if !fault.is_in_doubt || !batch.has_records() => batch.refused(&fault),
            Err(_) => {
                let database = Arc::clone(&self.settling);
                return Either::Left(async move { batch.settle(&database).await });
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
}
