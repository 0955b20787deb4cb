//! The one way to run a job for a client.

use crate::protocol::Unavailable;
use crate::runtime::WorkerPool;
use crate::server::limits::{Lane, payer};

/// The threads for one kind of job.
pub struct Workers {
    lane: Lane,
    pool: WorkerPool,
}

impl Workers {
    pub fn new(lane: Lane, pool: WorkerPool) -> Workers {
        Workers { lane, pool }
    }

    /// How many jobs wait for each thread, of which no address has more than one.
    pub fn backlog(&self) -> usize {
        self.pool.backlog()
    }

    /// Runs the job in the turn of the address that the running task is charged to. The job is told
    /// how many wait behind it. If this is dropped, a job that has not started never does.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(usize) -> T + Send + 'static,
    ) -> Result<T, Unavailable> {
        let mut place = None;
        let mut own_backlog = 0;
        if let Some(budget) = payer() {
            place = budget.enter_lane(self.lane).await;
            own_backlog = budget.jobs_in(self.lane).saturating_sub(1);
            // The result is printed on a thread that serves games. The bot's is a move, and its
            // clock runs.
            if self.lane != Lane::Bot {
                budget.wait_for_turn().await;
            }
        }
        let job = move |backlog| {
            let _place = place;
            job(backlog + own_backlog)
        };
        self.pool.run(job).await
    }
}
