//! One connection to the database, which is made again whenever it is found broken.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use tokio::task::AbortHandle;
use tokio::time::timeout;
use tokio_postgres::error::{Severity, SqlState};
use tokio_postgres::types::ToSql;
use tokio_postgres::{AsyncMessage, Client, Notification, Row, Statement};

use super::Address;
use crate::store::StoreError;

/// A database that is silent for this long is taken to be away.
const PATIENCE: Duration = Duration::from_secs(5);
/// After a failure to connect, callers fail at once for this long rather than wait in line.
const BACK_OFF: Duration = Duration::from_millis(100);

/// Plans are made once, while the tables may still be empty, so they must not rest on sizes. And a
/// commit must be durable whatever the database's default is. A wait for a lock is given up there
/// before it is here, where that would leave the backend waiting.
const SETTINGS: &str = "
    SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_bitmapscan = off;
    SET jit = off; SET lock_timeout = '3s'; SET default_transaction_isolation = 'read committed';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';";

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
        Fault { cause: "it does not answer".to_owned(), code: None, is_in_doubt: true }
    }

    fn unsent(self) -> Fault {
        Fault { is_in_doubt: false, ..self }
    }
}

impl From<tokio_postgres::Error> for Fault {
    /// Only an ERROR says that the statement was rolled back. A FATAL may come after its commit.
    fn from(error: tokio_postgres::Error) -> Fault {
        let cause = match (error.as_db_error(), std::error::Error::source(&error)) {
            (Some(refusal), _) => refusal.message().to_owned(),
            (None, Some(source)) => format!("{error}: {source}"),
            (None, None) => error.to_string(),
        };
        let severity = error.as_db_error().and_then(|refusal| refusal.parsed_severity());
        Fault { cause, code: error.code().cloned(), is_in_doubt: severity != Some(Severity::Error) }
    }
}

pub struct Live {
    pub client: Client,
    statements: Mutex<HashMap<&'static str, Statement>>,
    driver: AbortHandle,
}

impl Drop for Live {
    fn drop(&mut self) {
        self.close();
    }
}

impl Live {
    pub fn close(&self) {
        self.driver.abort();
    }

    async fn query(
        &self,
        sql: &'static str,
        parameters: Parameters<'_>,
    ) -> Result<Vec<Row>, Fault> {
        let statements = || self.statements.lock().unwrap_or_else(PoisonError::into_inner);
        let known = statements().get(sql).cloned();
        let statement = match known {
            Some(statement) => statement,
            None => {
                let prepared =
                    self.client.prepare(sql).await.map_err(|it| Fault::from(it).unsent())?;
                statements().entry(sql).or_insert(prepared).clone()
            }
        };
        Ok(self.client.query(&statement, parameters).await?)
    }
}

/// The connection, or the last failure to make one and when that was.
type Attempt = Result<Arc<Live>, (Instant, Fault)>;

/// Statements from many tasks are pipelined on it, each as a transaction of its own.
pub struct Link {
    pub address: Arc<Address>,
    greeting: &'static str,
    listener: Option<Listener>,
    state: tokio::sync::Mutex<Option<Attempt>>,
}

impl Link {
    pub fn new(address: &Arc<Address>) -> Link {
        Link { address: Arc::clone(address), greeting: "", listener: None, state: None.into() }
    }

    pub fn writing(address: &Arc<Address>) -> Link {
        Link { greeting: super::schema::RAISE_OFFSET, ..Link::new(address) }
    }

    /// `greeting` is run on each new connection.
    pub fn listening(address: &Arc<Address>, greeting: &'static str, listener: Listener) -> Link {
        Link { greeting, listener: Some(listener), ..Link::new(address) }
    }

    pub fn error(&self, fault: Fault) -> StoreError {
        StoreError::Database { place: self.address.to_string(), cause: fault.cause }
    }

    pub async fn live(&self) -> Result<Arc<Live>, Fault> {
        let mut state = self.state.lock().await;
        match &*state {
            Some(Ok(live)) if !live.client.is_closed() => return Ok(Arc::clone(live)),
            Some(Err((at, fault))) if at.elapsed() < BACK_OFF => return Err(fault.clone()),
            _ => {}
        }
        let made =
            timeout(PATIENCE, self.connect()).await.unwrap_or_else(|_| Err(Fault::silence()));
        let made = made.map(Arc::new).map_err(Fault::unsent);
        *state = Some(made.clone().map_err(|fault| (Instant::now(), fault)));
        made
    }

    async fn connect(&self) -> Result<Live, Fault> {
        let (client, mut connection) =
            self.address.config.connect(self.address.tls.clone()).await?;
        let listener = self.listener.clone();
        let driver = tokio::spawn(async move {
            while let Some(Ok(message)) =
                std::future::poll_fn(|it| connection.poll_message(it)).await
            {
                if let (AsyncMessage::Notification(notification), Some(listener)) =
                    (message, &listener)
                {
                    listener(notification);
                }
            }
        });
        let live = Live { client, statements: Mutex::default(), driver: driver.abort_handle() };
        live.client.batch_execute(&format!("{SETTINGS}{}", self.greeting)).await?;
        Ok(live)
    }

    pub async fn query(
        &self,
        sql: &'static str,
        parameters: Parameters<'_>,
    ) -> Result<Vec<Row>, Fault> {
        let live = self.live().await?;
        let answer = timeout(PATIENCE, live.query(sql, parameters)).await;
        let answer = answer.unwrap_or_else(|_| Err(Fault::silence()));
        // After a failover the old primary may still answer, but only to reads.
        let is_useless =
            |it: &Fault| it.is_in_doubt || it.code == Some(SqlState::READ_ONLY_SQL_TRANSACTION);
        if answer.as_ref().is_err_and(is_useless) {
            live.close();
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
        answer.map_err(|fault| self.error(fault))
    }

    /// The same for one that gives a single value.
    pub async fn value<T: tokio_postgres::types::FromSqlOwned>(
        &self,
        sql: &'static str,
        parameters: Parameters<'_>,
    ) -> Result<Option<T>, StoreError> {
        let rows = self.read(sql, parameters).await?;
        rows.first().map(|row| row.try_get(0)).transpose().map_err(|it| self.error(it.into()))
    }
}
