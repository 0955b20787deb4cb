//! The way to a store's writing thread. While one batch is made durable the next gathers, so group
//! commit needs no timer.

use tokio::sync::{mpsc, oneshot};

use super::{Commit, StoreError, Transaction, WriteFailure};
use crate::runtime::METRICS;

pub struct AppendRequest {
    pub transactions: Vec<Transaction>,
    pub caller: Caller,
}

/// Somebody who waits for the commits of a number of transactions.
pub struct Caller {
    transactions: usize,
    reply: oneshot::Sender<Vec<Commit>>,
}

impl Caller {
    /// Takes this caller's share from the front of `commits`.
    pub fn answer(self, commits: &mut impl Iterator<Item = Commit>) {
        // The caller may have stopped waiting.
        let _ = self.reply.send(commits.take(self.transactions).collect());
    }
}

pub type Queue<Job> = mpsc::UnboundedReceiver<Job>;

pub const NOT_STARTED: StoreError =
    StoreError::Failed("the log's writer thread could not be started");

pub struct Committer<Job = AppendRequest>(mpsc::UnboundedSender<Job>);

impl<Job: From<AppendRequest> + Send + 'static> Committer<Job> {
    pub fn start(run: impl FnOnce(Queue<Job>) + Send + 'static) -> Result<Self, StoreError> {
        let (jobs, queue) = mpsc::unbounded_channel();
        let thread = std::thread::Builder::new().name("log-writer".into());
        thread.spawn(|| run(queue)).or(Err(NOT_STARTED))?;
        Ok(Committer(jobs))
    }

    /// False if the thread has ended.
    pub fn send(&self, job: Job) -> bool {
        self.0.send(job).is_ok()
    }

    pub async fn append(&self, transactions: Vec<Transaction>) -> Vec<Commit> {
        let count = transactions.len();
        let bytes: usize =
            transactions.iter().flatten().map(|append| append.records.packed().len()).sum();
        METRICS.logged_bytes.inc_by(bytes as u64);
        let (reply, answered) = oneshot::channel();
        let caller = Caller { transactions: count, reply };
        if !self.send(AppendRequest { transactions, caller }.into()) {
            return vec![Commit::Refused(WriteFailure::Stopped); count];
        }
        answered.await.unwrap_or_else(|_| vec![Commit::Unknown; count])
    }

    pub async fn ended(&self) {
        self.0.closed().await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_writer_that_panics_is_noticed_and_leaves_nobody_waiting() {
        let run = |mut queue: Queue<AppendRequest>| {
            assert!(queue.blocking_recv().is_none(), "on purpose");
        };
        let committer = Committer::start(run).unwrap();
        assert_eq!(committer.append(vec![Transaction::new()]).await, [Commit::Unknown]);
        committer.ended().await;
        let refused = [Commit::Refused(WriteFailure::Stopped)];
        assert_eq!(committer.append(vec![Transaction::new()]).await, refused);
    }
}
