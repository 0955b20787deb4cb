//! The other servers on one database: hints and messages by `NOTIFY`, and presence by lease.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rustc_hash::FxHashSet;
use tokio::sync::{Mutex, Notify, mpsc};
use tokio_postgres::Notification;

use super::database::Database;
use super::latest::LatestTransactions;
use super::notifications::{Inbox, payloads};
use super::standby::Standby;
use super::{changes, rows};
use crate::store::{Append, Cursor, Lock, Peers, StoreError, Stream};

/// Past this, messages are dropped.
const MOST_MESSAGES: usize = 10_000;
const MOST_HINTS: usize = 100_000;
/// A notification has 8,000 bytes at most.
const HINTS_A_NOTIFICATION: usize = 400;
/// A text that begins with this is no message, but a list of games that have grown.
const HINT: &str = "+";
/// This connection holds the locks, so the database ends it when it falls silent, even if a proxy or
/// a frozen machine keeps TCP alive.
const GREETING: &[&str] = &["SET idle_session_timeout = '15s'; LISTEN fliplog"];
const PING_PERIOD: Duration = Duration::from_secs(3);

const EXCHANGE: &str = concat!(
    "WITH own AS (
        INSERT INTO fliplog.presence SELECT $1::bigint, now() + interval '4 seconds', $2::bytea FROM ", without_waiting!(), "
        ON CONFLICT (server) DO UPDATE SET expires = excluded.expires, roll = excluded.roll
    ), dead AS (
        DELETE FROM fliplog.presence WHERE server IN (
            SELECT server FROM fliplog.presence WHERE server <> $1 AND expires < now() FOR UPDATE SKIP LOCKED)
    ) SELECT roll FROM fliplog.presence WHERE server <> $1 AND expires >= now()"
);
const LEAVE: &str =
    concat!("DELETE FROM fliplog.presence USING ", without_waiting!(), " WHERE server = $1");
const NOTIFY: &str = concat!(
    "SELECT count(pg_notify('fliplog', payload)), ",
    without_waiting!(),
    " FROM unnest($1::text[]) AS payload"
);

/// The games that have been appended to since they were last taken.
#[derive(Default)]
pub struct GrownGames {
    games: parking_lot::Mutex<FxHashSet<u64>>,
    added: Notify,
}

impl GrownGames {
    pub fn add(&self, games: impl Iterator<Item = u64>) {
        let mut grown = self.games.lock();
        let room = MOST_HINTS.saturating_sub(grown.len());
        grown.extend(games.take(room));
        if !grown.is_empty() {
            self.added.notify_one();
        }
    }

    async fn take(&self) -> Vec<u64> {
        self.added.notified().await;
        self.games.lock().drain().collect()
    }
}

fn hint(games: &[u64]) -> String {
    games.iter().map(|game| format!("{HINT}{game:x}")).collect()
}

pub struct Channel {
    /// Random, and new at each start.
    server: i64,
    database: Arc<Database>,
    reader: Arc<Database>,
    standby: Arc<Standby>,
    latest: Arc<LatestTransactions>,
    has_peers: Arc<AtomicBool>,
    hints: Arc<GrownGames>,
    outgoing: mpsc::Sender<String>,
    incoming: Mutex<mpsc::Receiver<String>>,
}

impl Channel {
    /// The games that are added to `grown` are passed on to the other servers as hints.
    pub fn new(
        reader: Arc<Database>,
        standby: Arc<Standby>,
        latest: Arc<LatestTransactions>,
        grown: Arc<GrownGames>,
    ) -> Result<Channel, StoreError> {
        let server =
            getrandom::u64().or(Err(StoreError::Failed("the system gives no entropy")))? as i64;
        let hints = Arc::new(GrownGames::default());
        let hinted = Arc::clone(&hints);
        let (heard, incoming) = mpsc::channel(MOST_MESSAGES);
        let inbox = parking_lot::Mutex::new(Inbox::new(server));
        let listener = move |notification: Notification| {
            let Some(text) = inbox.lock().take(notification.payload()) else { return };
            if text.starts_with(HINT) {
                hinted.add(text.split(HINT).filter_map(|it| u64::from_str_radix(it, 16).ok()));
            } else {
                let _ = heard.try_send(text);
            }
        };
        let database = Arc::new(Database::listening(&reader.address, GREETING, Arc::new(listener)));
        let has_peers = Arc::new(AtomicBool::new(false));
        let (outgoing, queue) = mpsc::channel(MOST_MESSAGES);
        crate::runtime::spawn(notify(
            server,
            Arc::clone(&database),
            grown,
            Arc::clone(&has_peers),
            queue,
        ));
        Ok(Channel {
            server,
            database,
            reader,
            standby,
            latest,
            has_peers,
            hints,
            outgoing,
            incoming: Mutex::new(incoming),
        })
    }

    pub async fn leave(&self) {
        let _ = self.database.query(LEAVE, &[&self.server]).await;
    }
}

/// `NOTIFY` takes a lock on the whole database, so it is sent apart from the append, one at a time.
async fn notify(
    server: i64,
    database: Arc<Database>,
    grown: Arc<GrownGames>,
    has_peers: Arc<AtomicBool>,
    mut messages: mpsc::Receiver<String>,
) {
    let mut pings = tokio::time::interval(PING_PERIOD);
    pings.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        let mut texts = Vec::new();
        tokio::select! {
            _ = pings.tick() => database.ping().await,
            games = grown.take() => if has_peers.load(Ordering::Relaxed) {
                texts.extend(games.chunks(HINTS_A_NOTIFICATION).map(hint));
            },
            count = messages.recv_many(&mut texts, 500) => if count == 0 { return },
        }
        if !texts.is_empty() {
            let _ = database.query(NOTIFY, &[&payloads(server, &texts)]).await;
        }
    }
}

fn lock_number(lock: Lock) -> i32 {
    match lock {
        Lock::Import => 1,
        Lock::Checkpoint => 1 << 20,
        Lock::Matchmaking(kind) => 2 + i32::from(kind),
    }
}

#[async_trait::async_trait]
impl Peers for Channel {
    async fn end(&self, seen: &Cursor) -> Result<Cursor, StoreError> {
        self.latest.check(&self.database).await?;
        changes::end(&self.database, seen).await
    }

    async fn hints(&self) -> Vec<u64> {
        self.hints.take().await
    }

    async fn read_on(&self, known: &[(Stream, u64)]) -> Result<Vec<Append>, StoreError> {
        rows::read_on(&self.reader, &self.standby, &self.latest, known).await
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
        Ok(self.database.value(sql, &[&lock_number(lock)]).await? == Some(true))
    }

    async fn unlock(&self, lock: Lock) {
        let _ = self
            .database
            .query("SELECT pg_advisory_unlock(1718380912, 1 + $1)", &[&lock_number(lock)])
            .await;
    }
}
