//! The writer's thread: it commits all that has gathered, saves the index, and seals the log.

use std::thread::{self, JoinHandle};

use tokio::sync::oneshot;

use super::writer::Writer;
use crate::store::StoreError;
use crate::store::committer::{AppendRequest, Committer, Queue};

pub enum WriterJob {
    Append(AppendRequest),
    Seal(oneshot::Sender<Result<(), StoreError>>),
}

impl From<AppendRequest> for WriterJob {
    fn from(request: AppendRequest) -> WriterJob {
        WriterJob::Append(request)
    }
}

pub async fn seal(committer: &Committer<WriterJob>) -> Result<(), StoreError> {
    let (answer, answered) = oneshot::channel();
    committer.send(WriterJob::Seal(answer));
    answered.await.unwrap_or(Err(StoreError::Failed("the log's writer has stopped")))
}

pub fn run(mut writer: Writer, mut queue: Queue<WriterJob>) {
    let mut checkpoint: Option<JoinHandle<()>> = None;
    let mut gathered = Vec::new();
    let mut callers = Vec::new();
    let mut seal = None;
    let mut jobs = Vec::new();
    while queue.blocking_recv_many(&mut jobs, usize::MAX) > 0 {
        for job in jobs.drain(..) {
            match job {
                WriterJob::Append(request) => {
                    gathered.extend(request.transactions);
                    callers.push(request.caller);
                }
                WriterJob::Seal(answer) => seal = Some(answer),
            }
        }
        let mut commits = writer.commit(&gathered).into_iter();
        for caller in callers.drain(..) {
            caller.answer(&mut commits);
        }
        gathered.clear();

        if let Some(answer) = seal {
            if let Some(thread) = checkpoint {
                let _ = thread.join();
            }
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
