//! The store that several servers share: one row for each append, in PostgreSQL 14 or later.

#[macro_use]
mod durability;

mod address;
mod batch;
mod caches;
mod changes;
mod committer;
mod connect;
mod database;
mod fault;
mod latest;
mod notifications;
mod password_file;
mod peers;
mod pool;
mod rows;
mod schema;
mod settings;
mod standby;
mod tls;

use std::sync::Arc;

use tokio::sync::Mutex;

use super::committer::Committer;
use super::{
    Changes, Commit, Cursor, Peers, Records, Store, StoreError, Stream, StreamKind, Transaction,
    VolumeFiles,
};
pub use address::Address;
use caches::TableVolumes;
use changes::Feed;
use database::{Database, FLUSH};
use latest::LatestTransactions;
use peers::{Channel, GrownGames};
use standby::Standby;

pub struct PostgresStore {
    /// The connection for reads that a player is waiting for.
    reader: Arc<Database>,
    /// The connection for the feed of changes and the caches' volumes, which can be long.
    bulk: Arc<Database>,
    /// The connection for `can_write`. It is locked while a probe is unanswered, so that probes never
    /// pile up.
    prober: Arc<Mutex<Database>>,
    standby: Arc<Standby>,
    latest: Arc<LatestTransactions>,
    committer: Committer,
    channel: Channel,
}

impl PostgresStore {
    async fn new(address: &Address) -> Result<PostgresStore, StoreError> {
        pool::check_sessions(address).await?;
        let address = Arc::new(address.clone());
        let grown = Arc::new(GrownGames::default());
        let reader = Arc::new(Database::new(&address));
        let standby = Arc::new(Standby::new(&address));
        let latest = Arc::new(LatestTransactions::default());
        Ok(PostgresStore {
            bulk: Arc::new(Database::new(&address)),
            prober: Arc::new(Mutex::new(Database::new(&address))),
            committer: committer::start(&address, Arc::clone(&grown), Arc::clone(&latest))?,
            channel: Channel::new(
                Arc::clone(&reader),
                Arc::clone(&standby),
                Arc::clone(&latest),
                grown,
            )?,
            standby,
            latest,
            reader,
        })
    }

    /// Creates or migrates the schema if need be.
    pub async fn open(address: &Address) -> Result<PostgresStore, StoreError> {
        let store = PostgresStore::new(address).await?;
        schema::migrate(&store.reader).await?;
        schema::check(&store.reader).await?;
        if store.reader.value("SELECT current_setting('fsync') = 'off'", &[]).await? == Some(true) {
            tracing::warn!(
                "{address} has fsync off, so a loss of power can lose acknowledged moves"
            );
        }
        Ok(store)
    }

    /// For a subcommand that only reads. It never migrates the schema, since that cannot be undone.
    pub async fn existing(address: &Address) -> Result<PostgresStore, StoreError> {
        let store = PostgresStore::new(address).await?;
        schema::check(&store.reader).await?;
        Ok(store)
    }

    /// Claims an empty database, which nothing will open until `finish_copy`.
    pub async fn begin_copy(address: &Address) -> Result<PostgresStore, StoreError> {
        let store = PostgresStore::open(address).await?;
        let claim = concat!(
            "UPDATE fliplog.meta SET is_whole = false
            WHERE is_whole AND NOT EXISTS (SELECT FROM fliplog.appends)
            AND NOT EXISTS (SELECT FROM fliplog.presence WHERE expires >= now()) RETURNING true, ",
            durably!()
        );
        match store.reader.value::<bool>(claim, &[]).await? {
            Some(_) => Ok(store),
            None => Err(store.reader.error("it is not empty, or a server is using it")),
        }
    }

    pub async fn finish_copy(&self, last_game: u64) -> Result<(), StoreError> {
        let finish = concat!(
            "UPDATE fliplog.meta SET is_whole = true RETURNING setval('fliplog.games', $1::bigint + 1, false), ",
            durably!()
        );
        self.reader.read(finish, &[&(last_game as i64)]).await.map(drop)
    }

    /// The bytes that its tables and their indexes take.
    pub async fn size(&self) -> Result<u64, StoreError> {
        let sql = "SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class
            WHERE relnamespace = 'fliplog'::regnamespace AND relkind = 'r'";
        Ok(self.reader.value::<i64>(sql, &[]).await?.unwrap_or(0) as u64)
    }

    /// The feed of changes, less any row that cannot be read.
    pub async fn salvage(&self, cursor: &Cursor) -> Result<Changes, StoreError> {
        changes::after(&self.bulk, &self.standby, cursor, Feed::Intact).await
    }
}

#[async_trait::async_trait]
impl Store for PostgresStore {
    /// All kinds draw on one sequence.
    async fn allot(&self, _: StreamKind) -> Result<u64, StoreError> {
        let sql = concat!("SELECT nextval('fliplog.games'), ", durably!());
        let next: Option<i64> = self.reader.value(sql, &[]).await?;
        next.map(|next| next as u64).ok_or(StoreError::Failed("the database gave no number"))
    }

    async fn append(&self, transactions: Vec<Transaction>) -> Vec<Commit> {
        self.committer.append(transactions).await
    }

    async fn read(&self, stream: Stream, after: u64) -> Result<Records, StoreError> {
        rows::read(&self.reader, &self.standby, &self.latest, stream, after).await
    }

    async fn changes(&self, cursor: &Cursor) -> Result<Changes, StoreError> {
        changes::after(&self.bulk, &self.standby, cursor, Feed::Whole).await
    }

    async fn notable_changes(&self, cursor: &Cursor) -> Result<Changes, StoreError> {
        changes::after(&self.bulk, &self.standby, cursor, Feed::Notable).await
    }

    async fn changes_again(&self, from: &Cursor, to: &Cursor) -> Result<Changes, StoreError> {
        changes::between(&self.bulk, &self.standby, from, to).await
    }

    async fn load_cache(&self, name: &'static str) -> Option<Vec<u8>> {
        caches::load(&self.bulk.address, name).await
    }

    async fn save_cache(&self, name: &'static str, bytes: Vec<u8>) {
        let _ = caches::save(&self.bulk.address, name, bytes).await;
    }

    fn volume_files(&self) -> Arc<dyn VolumeFiles> {
        Arc::new(TableVolumes {
            database: Arc::clone(&self.bulk),
            runtime: tokio::runtime::Handle::current(),
        })
    }

    async fn can_write(&self) -> bool {
        let database = Arc::clone(&self.prober).lock_owned().await;
        let probe = async move {
            let Ok(connection) = database.connection().await else { return false };
            let has_committed = connection.client.batch_execute(FLUSH).await.is_ok();
            if !has_committed {
                connection.close();
            }
            has_committed
        };
        // As a task, the probe keeps its lock even if the caller stops waiting.
        tokio::spawn(probe).await.unwrap_or(false)
    }

    fn peers(&self) -> Option<&dyn Peers> {
        Some(&self.channel)
    }

    async fn writer_ended(&self) {
        self.committer.ended().await;
    }

    async fn close(&self) -> Result<(), StoreError> {
        self.channel.leave().await;
        Ok(())
    }
}
