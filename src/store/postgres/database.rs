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
use super::connect::{Connected, SILENT, connect, describe};
use crate::store::StoreError;

/// A database that is silent for this long is taken to be away.
const PATIENCE: Duration = Duration::from_secs(5);
/// After a failure to connect, callers fail at once for this long rather than wait their turn.
const BACK_OFF: Duration = Duration::from_millis(100);

/// A connection's own setting outlasts a reload of the database's, so each is set whatever it is now.
const SETTINGS: &str = "
    -- Query plans are made once, while the tables may still be empty, so they must not rest on sizes.
    SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_bitmapscan = off;
    SET jit = off; SET default_transaction_isolation = 'read committed';
    -- A wait for a lock is given up there before it is here, which would leave the backend waiting.
    SET lock_timeout = '3s';
    -- The locks of a machine that has died are freed.
    SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 2;
    SET tcp_user_timeout = '15s'; SET idle_in_transaction_session_timeout = '15s';
    -- A commit waits for the disk and any synchronous standby, and says so if it has not.
    SET client_min_messages = warning;
    SELECT set_config('synchronous_commit',
        CASE current_setting('synchronous_commit') WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, false)";

/// A dump that is restored elsewhere holds ids of transactions which that cluster has yet to reach.
/// The offset keeps new ones above them, so that the feed of changes stays in order. Each connection
/// that writes begins with this.
const RAISE_OFFSET: &str = "
    UPDATE fliplog.meta SET tx_offset = behind + 1
    FROM (SELECT max(tx) - pg_snapshot_xmax(pg_current_snapshot())::text::bigint AS behind FROM fliplog.appends) AS log
    WHERE behind >= tx_offset;";

/// It changes nothing, but commits only when all before it is on disk and on any synchronous standby.
pub const FLUSH: &str = "UPDATE fliplog.meta SET version = version";

pub type Parameters<'a> = &'a [&'a (dyn ToSql + Sync)];
type Listener = Arc<dyn Fn(Notification) + Send + Sync>;

/// Why a statement gave no rows.
#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: String,
    pub code: Option<SqlState>,
    /// It may have been carried out all the same.
    pub is_in_doubt: bool,
}

impl Fault {
    fn silence() -> Fault {
        Fault { cause: SILENT.to_owned(), code: None, is_in_doubt: true }
    }

    fn unsent(self) -> Fault {
        Fault { is_in_doubt: false, ..self }
    }
}

impl From<tokio_postgres::Error> for Fault {
    /// Only an ERROR says that the statement was rolled back. A FATAL may come after its commit.
    fn from(error: tokio_postgres::Error) -> Fault {
        let cause = describe(&error);
        let severity = error.as_db_error().and_then(|refusal| refusal.parsed_severity());
        Fault { cause, code: error.code().cloned(), is_in_doubt: severity != Some(Severity::Error) }
    }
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
    fn start((client, mut connection): Connected, listener: Option<Listener>) -> Connection {
        let driver = tokio::spawn(async move {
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
        Connection { client, statements: Mutex::default(), driver: AbortOnDropHandle::new(driver) }
    }

    pub fn close(&self) {
        self.driver.abort();
    }

    async fn query(
        &self,
        sql: &'static str,
        parameters: Parameters<'_>,
    ) -> Result<Vec<Row>, Fault> {
        let known = self.statements.lock().get(sql).cloned();
        let statement = match known {
            Some(statement) => statement,
            None => {
                let prepared =
                    self.client.prepare(sql).await.map_err(|it| Fault::from(it).unsent())?;
                self.statements.lock().entry(sql).or_insert(prepared).clone()
            }
        };
        Ok(self.client.query(&statement, parameters).await?)
    }
}

/// The connection, or the last failure to make one and when that was.
type Attempt = Result<Arc<Connection>, (Instant, Fault)>;

/// Statements from many tasks are pipelined on it, each as a transaction of its own.
pub struct Database {
    pub address: Arc<Address>,
    /// Statements that each new connection begins with.
    greeting: &'static [&'static str],
    listener: Option<Listener>,
    state: tokio::sync::Mutex<Option<Attempt>>,
}

impl Database {
    pub fn new(address: &Arc<Address>) -> Database {
        Database { address: Arc::clone(address), greeting: &[], listener: None, state: None.into() }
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
        StoreError::Database { place: self.address.to_string(), cause: cause.into() }
    }

    pub async fn connection(&self) -> Result<Arc<Connection>, Fault> {
        let mut state = self.state.lock().await;
        match &*state {
            Some(Ok(connection)) if !connection.client.is_closed() => {
                return Ok(Arc::clone(connection));
            }
            Some(Err((at, fault))) if at.elapsed() < BACK_OFF => return Err(fault.clone()),
            _ => {}
        }
        let made = self.connect().await.map(Arc::new).map_err(Fault::unsent);
        *state = Some(made.clone().map_err(|fault| (Instant::now(), fault)));
        made
    }

    async fn connect(&self) -> Result<Connection, Fault> {
        let connected = connect(&self.address).await;
        let connection = Connection::start(
            connected.map_err(|cause| Fault { cause, code: None, is_in_doubt: false })?,
            self.listener.clone(),
        );
        let greet = async {
            for statements in [SETTINGS].iter().chain(self.greeting) {
                connection.client.batch_execute(statements).await?;
            }
            Ok(())
        };
        let greeted = timeout(PATIENCE, greet).await.unwrap_or_else(|_| Err(Fault::silence()));
        greeted.map(|()| connection).map_err(|mut fault| {
            if fault.code == Some(SqlState::LOCK_NOT_AVAILABLE) || fault.cause == SILENT {
                fault.cause =
                    "commits do not finish, as when a synchronous standby is missing".into();
            }
            fault
        })
    }

    /// Shows the database that this end is alive, if there is a connection. It makes none.
    pub async fn ping(&self) {
        let is_open = matches!(&*self.state.lock().await, Some(Ok(connection)) if !connection.client.is_closed());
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
        let answer = timeout(PATIENCE, connection.query(sql, parameters)).await;
        let answer = answer.unwrap_or_else(|_| Err(Fault::silence()));
        // After a failover the old primary may still answer, but only to reads.
        let is_useless =
            |it: &Fault| it.is_in_doubt || it.code == Some(SqlState::READ_ONLY_SQL_TRANSACTION);
        if answer.as_ref().is_err_and(is_useless) {
            connection.close();
        }
        answer
    }

    /// For a statement that can be repeated, which it is if its connection turns out to be broken.
    pub async fn read(
        &self,
        sql: &'static str,
        parameters: Parameters<'_>,
    ) -> Result<Vec<Row>, StoreError> {
        let began = Instant::now();
        let answer = match self.query(sql, parameters).await {
            Err(fault) if fault.is_in_doubt && began.elapsed() < PATIENCE => {
                tokio::task::yield_now().await;
                self.query(sql, parameters).await
            }
            answer => answer,
        };
        answer.map_err(|fault| self.error(fault.cause))
    }

    /// The same for one that gives a single value.
    pub async fn value<T: tokio_postgres::types::FromSqlOwned>(
        &self,
        sql: &'static str,
        parameters: Parameters<'_>,
    ) -> Result<Option<T>, StoreError> {
        let rows = self.read(sql, parameters).await?;
        rows.first().map(|row| row.try_get(0)).transpose().map_err(|it| self.error(describe(&it)))
    }
}
