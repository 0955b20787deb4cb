//! A queue for each key, so that those who wait for one thing never wait for another.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use tokio::sync::{Mutex, OwnedMutexGuard};

pub struct KeyedLock<K>(parking_lot::Mutex<HashMap<K, Weak<Mutex<()>>>>);

impl<K> Default for KeyedLock<K> {
    fn default() -> KeyedLock<K> {
        KeyedLock(parking_lot::Mutex::default())
    }
}

impl<K: Eq + Hash> KeyedLock<K> {
    pub async fn lock(&self, key: K) -> OwnedMutexGuard<()> {
        self.queue(key).lock_owned().await
    }

    fn queue(&self, key: K) -> Arc<Mutex<()>> {
        let mut queues = self.0.lock();
        if queues.len() == queues.capacity() {
            queues.retain(|_, queue| queue.strong_count() > 0);
        }
        let kept = queues.entry(key).or_default();
        let queue = kept.upgrade().unwrap_or_default();
        *kept = Arc::downgrade(&queue);
        queue
    }
}
