//! Holds back what has been read until the synchronous standby has it. PostgreSQL itself shows a
//! commit that no standby has, once the wait for one is cancelled or the primary restarts.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use tokio::sync::Mutex;

use super::Address;
use super::database::{Database, patiently};
use super::fault::Fault;
use crate::store::StoreError;

/// This statement commits after all that is visible, so it ends only when the standby has all of
/// that. A commit waits only if it has written to the WAL, which a message does with no right to any
/// table. The lock keeps more than one backend from waiting. The result is the first `tx` that may
/// not have ended.
const CONFIRM: &str = concat!(
    "SELECT pg_snapshot_xmin(pg_current_snapshot())::text::bigint + tx_offset,
        pg_logical_emit_message(true, 'fliplog', '')::text, ",
    durably!(),
    " FROM fliplog.meta, pg_advisory_xact_lock(1718380912, -1)"
);

pub struct Standby {
    /// This connection is made only if there is a standby.
    database: Mutex<Database>,
    address: Arc<Address>,
    /// The standby has every row whose `tx` is lower.
    confirmed: AtomicI64,
}

impl Standby {
    pub fn new(address: &Arc<Address>) -> Standby {
        Standby {
            database: Mutex::new(Database::new(address)),
            address: Arc::clone(address),
            confirmed: AtomicI64::new(0),
        }
    }

    /// Returns when the standby has the rows that have just been read, of which `tx` is the highest.
    pub async fn confirm(&self, tx: i64) -> Result<(), StoreError> {
        let is_confirmed = || tx < self.confirmed.load(Relaxed);
        if is_confirmed() {
            return Ok(());
        }
        let confirm = async {
            let database = patiently(async { Ok::<_, Fault>(self.database.lock().await) }).await?;
            if !is_confirmed() {
                for row in database.repeatable(CONFIRM, &[]).await? {
                    self.confirmed.store(row.try_get(0)?, Relaxed);
                }
            }
            Ok(())
        };
        confirm.await.map_err(|fault: Fault| self.address.error(fault.of_commit()))
    }
}
