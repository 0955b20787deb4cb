//! Finds a connection pool that gives one session to several clients in turn. `LISTEN`, advisory
//! locks and prepared statements all need a session of their own.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::sync::Notify;
use tokio::time::timeout;

use super::Address;
use super::database::{Connection, patiently};
use super::fault::Fault;
use crate::store::StoreError;

/// By this time a pool has thrown away a notification for a session that no client has.
const IDLE_WAIT: Duration = Duration::from_secs(1);
const SHARED: &str = "LISTEN does not work there, as behind a connection pool in transaction or \
    statement mode. Connect to PostgreSQL directly, or give fliplog a pool in session mode \
    (pool_mode = session in PgBouncer)";

/// Call this before any setting is made, since a shared session would keep that for other clients.
pub async fn check_sessions(address: &Address) -> Result<(), StoreError> {
    match hears_notification(address).await {
        Ok(true) => Ok(()),
        Ok(false) => Err(address.error(Fault::lasting(SHARED))),
        Err(fault) => Err(address.error(fault)),
    }
}

async fn hears_notification(address: &Address) -> Result<bool, Fault> {
    let channel = format!("fliplog_probe_{:x}", getrandom::u64().unwrap_or_default());
    let heard = Arc::new(Notify::new());
    let hearing = Arc::clone(&heard);
    let listener = Connection::open(address, Some(Arc::new(move |_| hearing.notify_one()))).await?;
    let sender = Connection::open(address, None).await?;
    patiently(listener.client.batch_execute(&format!("LISTEN {channel}"))).await?;
    let notify = format!("SELECT {}, pg_notify('{channel}', '')", without_waiting!());
    patiently(sender.client.batch_execute(&notify)).await?;
    let mut has_heard = timeout(IDLE_WAIT, heard.notified()).await.is_ok();
    if !has_heard {
        // A database that is only slow sends the notification before it answers this.
        patiently(listener.client.batch_execute("SELECT")).await?;
        has_heard = heard.notified().now_or_never().is_some();
    }
    patiently(listener.client.batch_execute(&format!("UNLISTEN {channel}"))).await?;
    Ok(has_heard)
}
