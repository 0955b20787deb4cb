//! Threads for work that takes a while, so that it never delays a move.

use std::any::Any;
use std::sync::{Arc, LazyLock};

use tokio::runtime::{Builder, Handle, Runtime};
use tokio_util::task::AbortOnDropHandle;

use super::priority;
use crate::protocol::Unavailable;

static PROCESSORS: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, Into::into));

/// Threads of low priority, which start when they are needed.
pub struct WorkerPool {
    /// Only its blocking threads are used.
    runtime: Option<Runtime>,
    threads: usize,
    /// Each job that waits holds a reference.
    waiting: Arc<()>,
}

impl WorkerPool {
    /// It has half of the processors, and `most_threads` at most.
    pub fn new(name: &'static str, most_threads: usize) -> WorkerPool {
        WorkerPool::with_threads(name, (*PROCESSORS / 2).clamp(1, most_threads), priority::lower)
    }

    /// For jobs that take seconds. Each has a thread, so that a short one does not wait for a long one.
    pub fn side_by_side(name: &'static str, threads: usize) -> WorkerPool {
        WorkerPool::with_threads(name, threads, priority::lowest)
    }

    /// The same for jobs that only improve an answer that has been given, since a machine that is
    /// busy leaves them almost no time.
    pub fn in_idle_time(name: &'static str, threads: usize) -> WorkerPool {
        WorkerPool::with_threads(name, threads, priority::only_when_idle)
    }

    fn with_threads(name: &'static str, threads: usize, set_priority: fn()) -> WorkerPool {
        let mut builder = Builder::new_current_thread();
        builder.thread_name(name).max_blocking_threads(threads).on_thread_start(set_priority);
        WorkerPool { runtime: builder.build().ok(), threads, waiting: Arc::default() }
    }

    /// How many jobs wait for each thread.
    pub fn backlog(&self) -> usize {
        (Arc::strong_count(&self.waiting) - 1) / self.threads
    }

    /// Jobs start in the order given, and each is told the backlog as it does.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(usize) -> T + Send + 'static,
    ) -> Result<T, Unavailable> {
        let (place, threads) = (Arc::clone(&self.waiting), self.threads);
        let job = move || {
            let backlog = (Arc::strong_count(&place).saturating_sub(2)) / threads;
            drop(place);
            job(backlog)
        };
        run_on(self.runtime.as_ref().ok_or(Unavailable::JobFailed)?.handle(), job).await
    }
}

impl Drop for WorkerPool {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

/// Runs a job that others wait for, at the usual priority.
pub async fn blocking<T: Send + 'static>(
    job: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Unavailable> {
    run_on(&Handle::current(), job).await
}

/// A job that panics fails alone, and one whose caller has gone is not started.
async fn run_on<T: Send + 'static>(
    threads: &Handle,
    job: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Unavailable> {
    #[cfg(test)]
    if super::simulated::is_on() {
        return Ok(job());
    }
    // The job and its result are boxed, so that tokio's task is compiled once and not for each job.
    let job: Box<dyn FnOnce() -> Box<dyn Any + Send> + Send> = Box::new(|| Box::new(job()));
    match AbortOnDropHandle::new(threads.spawn_blocking(job))
        .await
        .map(Box::<dyn Any + Send>::downcast)
    {
        Ok(Ok(result)) => Ok(*result),
        _ => Err(Unavailable::JobFailed),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_job_that_panics_fails_alone() {
        let pool = WorkerPool::new("test", 1);
        assert_eq!(pool.run(|_| panic!("on purpose")).await, Err::<(), _>(Unavailable::JobFailed));
        assert_eq!(pool.run(|backlog| backlog).await, Ok(0));
    }
}
