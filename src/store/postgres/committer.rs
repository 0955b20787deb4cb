//! The task that writes. While one batch commits the next gathers, so group commit needs no timer.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use futures_util::future::{self, Either};
use tokio::sync::{Notify, mpsc, oneshot};

use super::Address;
use super::batch::Batch;
use super::link::Link;
use crate::metrics::METRICS;
use crate::store::{Commit, Outage, Transaction};

type Job = (Vec<Transaction>, oneshot::Sender<Vec<Commit>>);

pub struct Committer(mpsc::UnboundedSender<Job>);

impl Committer {
    /// It rings `grown` after each batch.
    pub fn start(address: &Arc<Address>, grown: Arc<Notify>) -> Committer {
        let (jobs, queue) = mpsc::unbounded_channel();
        let (link, settling) = (Link::new(address), Arc::new(Link::new(address)));
        tokio::spawn(Writer { link, settling, grown, is_failing: false }.run(queue));
        Committer(jobs)
    }

    pub async fn append(&self, transactions: Vec<Transaction>) -> Vec<Commit> {
        let (count, (answer, answered)) = (transactions.len(), oneshot::channel());
        if self.0.send((transactions, answer)).is_err() {
            return vec![Commit::Refused(Outage::Stopped); count];
        }
        answered.await.unwrap_or_else(|_| vec![Commit::Unknown; count])
    }
}

struct Writer {
    link: Link,
    /// Batches in doubt wait here, so that later ones get their answers meanwhile.
    settling: Arc<Link>,
    grown: Arc<Notify>,
    is_failing: bool,
}

impl Writer {
    async fn run(mut self, mut queue: mpsc::UnboundedReceiver<Job>) {
        let mut jobs = Vec::new();
        while queue.recv_many(&mut jobs, usize::MAX).await > 0 {
            let (mut transactions, mut callers) = (VecDeque::new(), Vec::new());
            for (asked, answer) in jobs.drain(..) {
                callers.push((asked.len(), answer));
                transactions.extend(asked);
            }
            let mut outcomes = Vec::new();
            while !transactions.is_empty() {
                outcomes.push(self.write(Batch::take(&mut transactions)).await);
            }
            tokio::spawn(async {
                let mut commits = future::join_all(outcomes).await.into_iter().flatten();
                for (count, answer) in callers {
                    let _ = answer.send(commits.by_ref().take(count).collect());
                }
            });
        }
    }

    async fn write(&mut self, batch: Batch) -> impl Future<Output = Vec<Commit>> + use<> {
        let began = Instant::now();
        let inserted = batch.insert(&self.link).await;
        match (&inserted, std::mem::replace(&mut self.is_failing, inserted.is_err())) {
            (Ok(_), true) => tracing::info!("writes go on"),
            (Err(fault), false) => {
                let error = self.link.error(fault.clone());
                tracing::error!(
                    "writes are refused until this passes, and nothing is lost: {error}"
                );
            }
            _ => {}
        }
        let commits = match inserted {
            Ok(stored) => batch.commits(&stored),
            Err(fault) if !fault.is_in_doubt || !batch.has_records() => batch.refused(&fault),
            Err(_) => {
                let link = Arc::clone(&self.settling);
                return Either::Left(async move { batch.settle(&link).await });
            }
        };
        if batch.has_records() && !self.is_failing {
            METRICS.note_commit(began, batch.transactions());
            self.grown.notify_one();
        }
        Either::Right(future::ready(commits))
    }
}
