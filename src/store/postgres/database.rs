//! The database over one connection, which is made again whenever it is found broken.

use std::collections::HashMap;
use std::future::poll_fn;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::time::timeout;
use tokio_postgres::error::{DbError, Severity, SqlState};
use tokio_postgres::types::ToSql;
use tokio_postgres::{AsyncMessage, Client, Notification, Row, Statement};
use tokio_util::task::AbortOnDropHandle;

use super::Address;
use super::connect::connect;
use super::fault::Fault;
use crate::store::StoreError;

/// A database that is silent for this long is taken to be away.
const PATIENCE: Duration = Duration::from_secs(5);
/// After a failure to connect, callers fail at once for this long rather than wait their turn.
const BACK_OFF: Duration = Duration::from_millis(100);

/// A connection's own setting outlasts a reload of the database's, so each is set whatever it is now.
/// None of these bears on a commit, which each transaction sees to for itself.
const SETTINGS: &str = "
    -- Query plans are made once, while the tables may still be empty, so they must not rest on sizes.
    SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_bitmapscan = off;
    SET jit = off; SET default_transaction_isolation = 'read committed';
    -- A wait for a lock is given up there before it is here, which would leave the backend waiting.
    SET lock_timeout = '3s';
    -- The locks of a machine that has died are freed.
    SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 2;
    SET tcp_user_timeout = '15s'; SET idle_in_transaction_session_timeout = '15s'";

/// A dump that is restored elsewhere holds ids of transactions which that cluster has yet to reach.
/// The offset keeps new ones above them, so that the feed of changes stays in order. Each connection
/// that writes begins with this.
const RAISE_OFFSET: &str = "
    UPDATE fliplog.meta SET tx_offset = behind + 1
    FROM (SELECT max(tx) - pg_snapshot_xmax(pg_current_snapshot())::text::bigint AS behind FROM fliplog.appends) AS log
    WHERE behind >= tx_offset;";

/// A statement that changes nothing, but commits only when all before it is on disk and on any
/// synchronous standby.
pub const FLUSH: &str = concat!("UPDATE fliplog.meta SET version = version RETURNING ", durably!());

pub type Parameters<'a> = &'a [&'a (dyn ToSql + Sync)];
type Listener = Arc<dyn Fn(Notification) + Send + Sync>;

/// Gives up on a database that is silent for too long.
pub async fn patiently<T, E: Into<Fault>>(
    answer: impl Future<Output = Result<T, E>>,
) -> Result<T, Fault> {
    timeout(PATIENCE, answer).await.map_err(|_| Fault::silence())?.map_err(Into::into)
}

pub struct Connection {
    pub client: Client,
    statements: Mutex<HashMap<&'static str, Statement>>,
    driver: AbortOnDropHandle<()>,
}

/// When its wait for a standby is cancelled, a commit only warns and then reports success. The
/// warning has no code of its own and its words are translated, so it is known by its source.
fn is_unreplicated(notice: &DbError) -> bool {
    notice.parsed_severity() == Some(Severity::Warning)
        && notice.file().is_none_or(|file| file.ends_with("syncrep.c"))
}

impl Connection {
    /// Logs in, and sends no statement.
    pub async fn open(address: &Address, listener: Option<Listener>) -> Result<Connection, Fault> {
        let (client, mut connection) = connect(address).await?;
        let driver = crate::runtime::spawn(async move {
            while let Some(Ok(message)) = poll_fn(|context| connection.poll_message(context)).await
            {
                match (message, &listener) {
                    (AsyncMessage::Notification(it), Some(listener)) => listener(it),
                    (AsyncMessage::Notice(notice), _) if is_unreplicated(&notice) => {
                        // The report of success is never read, which leaves the statement in doubt.
                        return tracing::warn!("a commit is in doubt: {}", notice.message());
                    }
                    _ => {}
                }
            }
        });
        let driver = AbortOnDropHandle::new(driver);
        Ok(Connection { client, statements: Mutex::default(), driver })
    }

    pub fn close(&self) {
        self.driver.abort();
    }

    async fn query(
        &self,
        sql: &'static str,
        parameters: Parameters<'_>,
    ) -> Result<Vec<Row>, Fault> {
        let statement = self.prepared(sql).await?;
        Ok(self.client.query(&statement, parameters).await?)
    }

    async fn prepared(&self, sql: &'static str) -> Result<Statement, Fault> {
        if let Some(statement) = self.statements.lock().get(sql) {
            return Ok(statement.clone());
        }
        let statement =
            self.client.prepare(sql).await.map_err(|error| Fault::from(error).unsent())?;
        Ok(self.statements.lock().entry(sql).or_insert(statement).clone())
    }
}

enum ConnectionState {
    Untried,
    /// The connection may have been closed since.
    Made(Arc<Connection>),
    Failed {
        at: Instant,
        fault: Fault,
    },
}

impl ConnectionState {
    fn open_connection(&self) -> Option<&Arc<Connection>> {
        match self {
            ConnectionState::Made(connection) if !connection.client.is_closed() => Some(connection),
            _ => None,
        }
    }
}

/// Statements from many tasks are pipelined on one connection, each as a transaction of its own.
pub struct Database {
    pub address: Arc<Address>,
    /// Statements that each new connection begins with.
    greeting: &'static [&'static str],
    listener: Option<Listener>,
    state: tokio::sync::Mutex<ConnectionState>,
}

impl Database {
    pub fn new(address: &Arc<Address>) -> Database {
        Database {
            address: Arc::clone(address),
            greeting: &[],
            listener: None,
            state: tokio::sync::Mutex::new(ConnectionState::Untried),
        }
    }

    /// After a restart or a cancelled wait, the database shows commits that no standby has. Either
    /// ends the connection, and the next confirms nothing until they are safe.
    pub fn writing(address: &Arc<Address>) -> Database {
        Database { greeting: &[RAISE_OFFSET, FLUSH], ..Database::new(address) }
    }

    pub fn listening(
        address: &Arc<Address>,
        greeting: &'static [&'static str],
        listener: Listener,
    ) -> Database {
        Database { greeting, listener: Some(listener), ..Database::new(address) }
    }

    pub fn error(&self, cause: impl Into<String>) -> StoreError {
        self.address.error(Fault::lasting(cause))
    }

    pub async fn connection(&self) -> Result<Arc<Connection>, Fault> {
        let mut state = self.state.lock().await;
        if let Some(connection) = state.open_connection() {
            return Ok(Arc::clone(connection));
        }
        if let ConnectionState::Failed { at, fault } = &*state
            && at.elapsed() < BACK_OFF
        {
            return Err(fault.clone());
        }
        let made = self.connect().await.map(Arc::new).map_err(Fault::unsent);
        *state = match &made {
            Ok(connection) => ConnectionState::Made(Arc::clone(connection)),
            Err(fault) => ConnectionState::Failed { at: Instant::now(), fault: fault.clone() },
        };
        made
    }

    async fn connect(&self) -> Result<Connection, Fault> {
        let connection = Connection::open(&self.address, self.listener.clone()).await?;
        let greet = async {
            for statements in [SETTINGS].iter().chain(self.greeting) {
                connection.client.batch_execute(statements).await?;
            }
            Ok::<(), Fault>(())
        };
        patiently(greet).await.map_err(Fault::of_commit)?;
        Ok(connection)
    }

    /// Shows the database that this end is alive, if there is a connection. It makes none.
    pub async fn ping(&self) {
        let is_open = self.state.lock().await.open_connection().is_some();
        if is_open {
            let _ = self.query("SELECT", &[]).await;
        }
    }

    pub async fn query(
        &self,
        sql: &'static str,
        parameters: Parameters<'_>,
    ) -> Result<Vec<Row>, Fault> {
        let connection = self.connection().await?;
        let answer = patiently(connection.query(sql, parameters)).await;
        // After a failover the old primary may still answer, but only to reads.
        let is_useless =
            |it: &Fault| it.is_in_doubt || it.code == Some(SqlState::READ_ONLY_SQL_TRANSACTION);
        if answer.as_ref().is_err_and(is_useless) {
            connection.close();
        }
        answer
    }

    /// Runs a statement that is safe to repeat, and repeats it once if the connection was broken.
    pub async fn repeatable(
        &self,
        sql: &'static str,
        parameters: Parameters<'_>,
    ) -> Result<Vec<Row>, Fault> {
        let began = Instant::now();
        match self.query(sql, parameters).await {
            Err(fault) if fault.is_in_doubt && began.elapsed() < PATIENCE => {
                tokio::task::yield_now().await;
                self.query(sql, parameters).await
            }
            answer => answer,
        }
    }

    /// Like `repeatable`, with an error that names the database.
    pub async fn read(
        &self,
        sql: &'static str,
        parameters: Parameters<'_>,
    ) -> Result<Vec<Row>, StoreError> {
        self.repeatable(sql, parameters).await.map_err(|fault| self.address.error(fault))
    }

    /// Like `read`, for a statement that gives a single value.
    pub async fn value<T: tokio_postgres::types::FromSqlOwned>(
        &self,
        sql: &'static str,
        parameters: Parameters<'_>,
    ) -> Result<Option<T>, StoreError> {
        let rows = self.read(sql, parameters).await?;
        let value = rows.first().map(|row| row.try_get(0)).transpose();
        value.map_err(|error| self.address.error(error.into()))
    }
}
