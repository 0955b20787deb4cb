//! The other servers on one database: hints and messages by `NOTIFY`, and presence by lease.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::sync::{Mutex, Notify, mpsc};
use tokio_postgres::Notification;

use super::database::Database;
use super::{Address, rows};
use crate::store::{Cursor, Lock, Peers, StoreError};

/// Past this, messages are dropped.
const MOST_MESSAGES: usize = 10_000;
/// Nothing on this connection needs to last, so nothing waits for the disk. It holds the locks, so
/// the database ends it when it falls silent, even if a proxy or a frozen machine keeps TCP alive.
const GREETING: &[&str] =
    &["SET synchronous_commit = off; SET idle_session_timeout = '15s'; LISTEN fliplog"];
const PING_PERIOD: Duration = Duration::from_secs(3);

const EXCHANGE: &str = "
    WITH own AS (
        INSERT INTO fliplog.presence VALUES ($1, now() + interval '4 seconds', $2)
        ON CONFLICT (server) DO UPDATE SET expires = excluded.expires, roll = excluded.roll
    ), dead AS (
        DELETE FROM fliplog.presence WHERE server IN (
            SELECT server FROM fliplog.presence WHERE server <> $1 AND expires < now() FOR UPDATE SKIP LOCKED)
    ) SELECT roll FROM fliplog.presence WHERE server <> $1 AND expires >= now()";

pub struct Channel {
    /// Random, and new at each start.
    server: i64,
    database: Arc<Database>,
    has_peers: Arc<AtomicBool>,
    hints: Arc<Notify>,
    outgoing: mpsc::Sender<String>,
    incoming: Mutex<mpsc::Receiver<String>>,
}

impl Channel {
    /// It passes each notification of `grown` on to the others.
    pub fn new(address: &Arc<Address>, grown: Arc<Notify>) -> Result<Channel, StoreError> {
        let server =
            getrandom::u64().or(Err(StoreError::Failed("the system gives no entropy")))? as i64;
        let (hints, (heard, incoming)) = (Arc::new(Notify::new()), mpsc::channel(MOST_MESSAGES));
        let (hinted, own) = (Arc::clone(&hints), format!("{server}:"));
        let listener =
            move |notification: Notification| match notification.payload().split_once(' ') {
                Some((sender, _)) if sender.starts_with(&own) => {}
                Some((_, "")) | None => hinted.notify_one(),
                Some((_, text)) => drop(heard.try_send(text.to_owned())),
            };
        let database = Arc::new(Database::listening(address, GREETING, Arc::new(listener)));
        let (has_peers, (outgoing, queue)) = (Arc::default(), mpsc::channel(MOST_MESSAGES));
        tokio::spawn(notify(server, Arc::clone(&database), grown, Arc::clone(&has_peers), queue));
        Ok(Channel { server, database, has_peers, hints, outgoing, incoming: Mutex::new(incoming) })
    }

    pub async fn leave(&self) {
        let _ = self
            .database
            .query("DELETE FROM fliplog.presence WHERE server = $1", &[&self.server])
            .await;
    }
}

/// `NOTIFY` takes a lock on the whole database, so it is sent apart from the append, one at a time.
async fn notify(
    server: i64,
    database: Arc<Database>,
    grown: Arc<Notify>,
    has_peers: Arc<AtomicBool>,
    mut messages: mpsc::Receiver<String>,
) {
    let mut pings = tokio::time::interval(PING_PERIOD);
    pings.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        let mut texts = Vec::new();
        tokio::select! {
            _ = pings.tick() => database.ping().await,
            () = grown.notified() => texts.extend(has_peers.load(Ordering::Relaxed).then(String::new)),
            count = messages.recv_many(&mut texts, 500) => if count == 0 { return },
        }
        // Equal notifications in one transaction would be merged, so each is numbered.
        let number = |(index, text): (usize, &String)| format!("{server}:{index} {text}");
        let payloads: Vec<String> = texts.iter().enumerate().map(number).collect();
        if !payloads.is_empty() {
            let sql =
                "SELECT count(pg_notify('fliplog', payload)) FROM unnest($1::text[]) AS payload";
            let _ = database.query(sql, &[&payloads]).await;
        }
    }
}

fn number(lock: Lock) -> i32 {
    match lock {
        Lock::Import => 1,
        Lock::Matchmaking(kind) => 2 + i32::from(kind),
    }
}

#[async_trait::async_trait]
impl Peers for Channel {
    async fn join(&self) -> Result<Cursor, StoreError> {
        rows::end(&self.database).await
    }

    async fn hint(&self) {
        self.hints.notified().await;
    }

    fn send(&self, text: String) {
        let _ = self.outgoing.try_send(text);
    }

    async fn receive(&self) -> String {
        match self.incoming.lock().await.recv().await {
            Some(text) => text,
            None => std::future::pending().await,
        }
    }

    async fn clock(&self) -> Result<u64, StoreError> {
        let sql = "SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint";
        Ok(self.database.value::<i64>(sql, &[]).await?.unwrap_or(0) as u64)
    }

    async fn exchange(&self, snapshot: Vec<u8>) -> Result<Vec<Vec<u8>>, StoreError> {
        let rows = self.database.read(EXCHANGE, &[&self.server, &snapshot]).await?;
        self.has_peers.store(!rows.is_empty(), Ordering::Relaxed);
        Ok(rows.iter().filter_map(|row| row.try_get(0).ok()).collect())
    }

    async fn try_lock(&self, lock: Lock) -> Result<bool, StoreError> {
        let sql = "SELECT pg_try_advisory_lock(1718380912, 1 + $1)";
        Ok(self.database.value(sql, &[&number(lock)]).await? == Some(true))
    }

    async fn unlock(&self, lock: Lock) {
        let _ = self
            .database
            .query("SELECT pg_advisory_unlock(1718380912, 1 + $1)", &[&number(lock)])
            .await;
    }
}
