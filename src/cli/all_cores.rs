//! Has every processor work on one search.

use std::sync::OnceLock;

use crate::engine::Table;

/// With fewer empty squares, a search is over before threads would have started.
const LEAST_SHARED_EMPTIES: u32 = 16;
/// The largest table takes 256 MB.
const MOST_TABLE_BITS: u32 = 24;

pub fn processors() -> usize {
    std::thread::available_parallelism().map_or(1, Into::into)
}

/// The threads for one position, and the table through which they share its work.
pub struct Team {
    threads: usize,
    table: Table,
}

impl Team {
    /// The table has two to the power of `table_bits` entries, within reason.
    pub fn new(empties: u32, table_bits: u32) -> Team {
        let threads = if empties < LEAST_SHARED_EMPTIES { 1 } else { processors() };
        Team { threads, table: Table::for_threads(table_bits.clamp(10, MOST_TABLE_BITS), threads) }
    }

    /// Runs the same `search` on each thread, and gives the first answer. It is told to stop when
    /// another has answered.
    pub fn run<T: Send + Sync>(
        &self,
        search: impl Fn(&Table, &dyn Fn() -> bool) -> Option<T> + Sync,
    ) -> Option<T> {
        let answer = OnceLock::new();
        let work = || {
            if let Some(found) = search(&self.table, &|| answer.get().is_some()) {
                let _ = answer.set(found);
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..self.threads {
                // If the system has no further thread, the others do its share.
                let _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        answer.into_inner()
    }
}
