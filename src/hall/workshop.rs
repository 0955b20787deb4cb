//! A few threads of low priority for slow sums, so that they never delay a move.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};
use std::thread;

use tokio::sync::oneshot;

type Job = Box<dyn FnOnce() + Send>;

pub struct Workshop {
    name: &'static str,
    threads: usize,
    /// The threads start with the first job.
    jobs: OnceLock<mpsc::Sender<Job>>,
    waiting: Arc<AtomicUsize>,
}

impl Workshop {
    /// It has half of the processors, and `most_threads` at most.
    pub fn new(name: &'static str, most_threads: usize) -> Workshop {
        let threads = thread::available_parallelism().map_or(1, |all| all.get() / 2);
        let (jobs, waiting) = Default::default();
        Workshop { name, threads: threads.clamp(1, most_threads), jobs, waiting }
    }

    /// How many jobs wait for each thread.
    pub fn backlog(&self) -> usize {
        self.waiting.load(Ordering::Relaxed) / self.threads
    }

    /// Jobs run in the order given, and each is told the backlog as it starts. One whose caller has
    /// gone is skipped.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(usize) -> T + Send + 'static,
    ) -> Option<T> {
        let (done, result) = oneshot::channel();
        let (waiting, threads) = (Arc::clone(&self.waiting), self.threads);
        waiting.fetch_add(1, Ordering::Relaxed);
        let job = move || {
            let backlog = (waiting.fetch_sub(1, Ordering::Relaxed) - 1) / threads;
            if !done.is_closed() {
                let _ = done.send(work(backlog));
            }
        };
        self.jobs.get_or_init(|| self.start()).send(Box::new(job)).ok()?;
        result.await.ok()
    }

    fn start(&self) -> mpsc::Sender<Job> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let queue = Arc::new(Mutex::new(queue));
        for _ in 0..self.threads {
            let queue = Arc::clone(&queue);
            let next = move || queue.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
            let started = thread::Builder::new().name(self.name.into()).spawn(move || {
                // Only Linux takes this to mean the thread and not the whole process.
                #[cfg(target_os = "linux")]
                let _ = rustix::process::nice(12);
                std::iter::from_fn(next).for_each(|job| job());
            });
            if let Err(cause) = started {
                tracing::error!("a thread for {} could not be started: {cause}", self.name);
            }
        }
        jobs
    }
}
