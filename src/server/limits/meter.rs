//! Measures what work really costs, and charges it to the address that caused it.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;

use super::budget::Budget;
use crate::runtime::clock::thread_time;

tokio::task_local! {
    static PAYER: Arc<Budget>;
}

/// The budget that pays for the running task. None for a trusted address, and for the server's own.
pub fn payer() -> Option<Arc<Budget>> {
    PAYER.try_with(Arc::clone).ok()
}

/// Charges the processor time that `work` takes on this thread.
#[inline]
pub fn measured<T>(payer: Option<&Budget>, work: impl FnOnce() -> T) -> T {
    let Some(payer) = payer else { return work() };
    let before = thread_time();
    let done = work();
    payer.charge_processor(thread_time().saturating_sub(before));
    done
}

/// Charges each poll of `task` to that budget, which also becomes the `payer` of all that it starts.
pub async fn charged_to<T>(payer: Option<Arc<Budget>>, task: impl Future<Output = T>) -> T {
    let mut task = pin!(task);
    let Some(budget) = payer else { return task.await };
    let metered = poll_fn(|context| measured(Some(&budget), || task.as_mut().poll(context)));
    PAYER.scope(Arc::clone(&budget), metered).await
}
