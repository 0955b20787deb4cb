//! The latest transactions that this process has written or read. A failover loses the latest
//! first, and a cursor that is moved on only now and then does not cover them yet.

use std::collections::BTreeMap;
use std::time::SystemTime;

use parking_lot::Mutex;
use tokio_postgres::Row;

use super::database::Database;
use crate::store::StoreError;

/// The very last would not do, since one with a lower id may have committed after it.
const MOST_KEPT: usize = 16;

/// After a failover, ids are given out again, but at other times.
const ANY_IS_LOST: &str = "
    SELECT FROM unnest($1::bigint[], $2::timestamptz[]) AS seen (tx, stored_at)
    WHERE seen.stored_at IS DISTINCT FROM (SELECT stored_at FROM fliplog.appends WHERE tx = seen.tx LIMIT 1)";

/// When each was stored, by its id.
#[derive(Default)]
pub struct LatestTransactions(Mutex<BTreeMap<i64, SystemTime>>);

impl LatestTransactions {
    /// Takes note of a row's `tx` and `stored_at`, if it has them.
    pub fn note(&self, row: &Row) {
        let (Ok(tx), Ok(stored_at)) = (row.try_get("tx"), row.try_get("stored_at")) else { return };
        let mut latest = self.0.lock();
        latest.insert(tx, stored_at);
        if latest.len() > MOST_KEPT {
            latest.pop_first();
        }
    }

    /// It is `Rewound` if the database lacks one of them.
    pub async fn check(&self, database: &Database) -> Result<(), StoreError> {
        let (ids, times): (Vec<i64>, Vec<SystemTime>) = self.0.lock().clone().into_iter().unzip();
        let lost = database.read(ANY_IS_LOST, &[&ids, &times]).await?;
        if lost.is_empty() { Ok(()) } else { Err(StoreError::Rewound) }
    }
}
