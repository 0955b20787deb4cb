//! The writer's thread. While one batch syncs the next gathers, so group commit needs no timer.

use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use tokio::sync::oneshot;

use super::writer::Writer;
use crate::store::{Commit, Outage, StoreError, Transaction};

enum Job {
    Append(Vec<Transaction>, oneshot::Sender<Vec<Commit>>),
    Seal(oneshot::Sender<Result<(), StoreError>>),
}

/// The way to the writer's thread.
pub struct Committer(mpsc::Sender<Job>);

impl Committer {
    pub fn start(writer: Writer) -> Result<Committer, StoreError> {
        let (jobs, queue) = mpsc::channel();
        let thread = thread::Builder::new().name("log-writer".into());
        match thread.spawn(move || run(writer, &queue)) {
            Ok(_) => Ok(Committer(jobs)),
            Err(_) => Err(StoreError::Failed("the log's writer thread could not be started")),
        }
    }

    pub async fn append(&self, transactions: Vec<Transaction>) -> Vec<Commit> {
        let count = transactions.len();
        let (answer, answered) = oneshot::channel();
        if self.0.send(Job::Append(transactions, answer)).is_err() {
            return vec![Commit::Refused(Outage::Stopped); count];
        }
        answered.await.unwrap_or_else(|_| vec![Commit::Unknown; count])
    }

    pub async fn seal(&self) -> Result<(), StoreError> {
        let (answer, answered) = oneshot::channel();
        let _ = self.0.send(Job::Seal(answer));
        answered.await.unwrap_or(Err(StoreError::Failed("the log's writer has stopped")))
    }
}

fn run(mut writer: Writer, queue: &mpsc::Receiver<Job>) {
    let mut checkpoint: Option<JoinHandle<()>> = None;
    let (mut gathered, mut callers, mut seal) = (Vec::new(), Vec::new(), None);
    while let Ok(first) = queue.recv() {
        for job in std::iter::once(first).chain(queue.try_iter()) {
            match job {
                Job::Append(mut transactions, answer) => {
                    callers.push((transactions.len(), answer));
                    gathered.append(&mut transactions);
                }
                Job::Seal(answer) => seal = Some(answer),
            }
        }
        let mut commits = writer.commit(&gathered).into_iter();
        for (count, answer) in callers.drain(..) {
            let _ = answer.send(commits.by_ref().take(count).collect());
        }
        gathered.clear();

        if let Some(answer) = seal {
            let _ = checkpoint.map(JoinHandle::join);
            let _ = answer.send(writer.seal());
            return;
        }
        if checkpoint.as_ref().is_none_or(JoinHandle::is_finished)
            && let Some(snapshot) = writer.due_checkpoint()
        {
            checkpoint = thread::Builder::new().spawn(move || snapshot.save_index()).ok();
        }
    }
}
