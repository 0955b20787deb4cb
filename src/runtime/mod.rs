//! What the process is given: the time, entropy, threads and counters. The simulation replaces the
//! first three.

pub mod clock;
mod corrections;
mod keyed_lock;
mod metrics;
mod priority;
#[cfg(test)]
pub mod simulated;
mod supervisor;
mod worker_pool;

use futures_util::FutureExt;
use tokio::task::JoinHandle;

use crate::domain::game::Key;
use crate::engine::openings;
use crate::protocol::Unavailable;
use crate::rules::Move;
pub use clock::now;
pub use keyed_lock::KeyedLock;
pub use metrics::METRICS;
pub use supervisor::Supervisor;
pub use worker_pool::{WorkerPool, blocking};

/// Starts a task that is not on the way of a move. Boxed, all such tasks share one copy of tokio's
/// code, which shortens the build.
pub fn spawn(task: impl Future<Output = ()> + Send + 'static) -> JoinHandle<()> {
    tokio::spawn(task.boxed())
}

pub fn entropy<const N: usize>() -> Result<[u8; N], Unavailable> {
    #[cfg(test)]
    if let Some(drawn) = simulated::entropy() {
        return drawn;
    }
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map(|()| bytes).or(Err(Unavailable::NoEntropy))
}

pub fn fresh_key() -> Result<Key, Unavailable> {
    entropy().map(Key::from_random)
}

pub fn random_opening() -> Result<Vec<Move>, Unavailable> {
    Ok(openings::moves(openings::pick(u32::from_le_bytes(entropy()?))).unwrap_or_default())
}
