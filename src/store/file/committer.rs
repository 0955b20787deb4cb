//! The writer's thread: it commits all that has gathered, saves the index, and seals the log.

use std::thread::{self, JoinHandle};

use tokio::sync::oneshot;

use super::writer::Writer;
use crate::store::StoreError;
use crate::store::committer::{Asked, Committer, Queue};

pub enum Job {
    Append(Asked),
    Seal(oneshot::Sender<Result<(), StoreError>>),
}

impl From<Asked> for Job {
    fn from(asked: Asked) -> Job {
        Job::Append(asked)
    }
}

pub async fn seal(committer: &Committer<Job>) -> Result<(), StoreError> {
    let (answer, answered) = oneshot::channel();
    committer.send(Job::Seal(answer));
    answered.await.unwrap_or(Err(StoreError::Failed("the log's writer has stopped")))
}

pub fn run(mut writer: Writer, mut queue: Queue<Job>) {
    let mut checkpoint: Option<JoinHandle<()>> = None;
    let (mut gathered, mut callers, mut seal) = (Vec::new(), Vec::new(), None);
    let mut jobs = Vec::new();
    while queue.blocking_recv_many(&mut jobs, usize::MAX) > 0 {
        for job in jobs.drain(..) {
            match job {
                Job::Append((mut transactions, answer)) => {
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
