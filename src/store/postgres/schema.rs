//! Creates the schema, and brings an older one up to date.

use super::database::{Database, Fault};
use crate::store::StoreError;

/// Each takes the schema from the version before to its own. A released one never changes.
const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE fliplog.appends (
        stream bigint NOT NULL,
        after bigint NOT NULL,
        tx bigint NOT NULL,
        count integer NOT NULL,
        records bytea NOT NULL,
        PRIMARY KEY (stream, after)
    );
    CREATE INDEX appends_by_tx ON fliplog.appends (tx);
    CREATE SEQUENCE fliplog.games;
    CREATE TABLE fliplog.caches (name text PRIMARY KEY, checksum bigint NOT NULL, bytes bytea NOT NULL);
    ALTER TABLE fliplog.caches ALTER bytes SET STORAGE EXTERNAL;
    CREATE UNLOGGED TABLE fliplog.presence (
        server bigint PRIMARY KEY,
        expires timestamptz NOT NULL,
        roll bytea NOT NULL
    );"];

/// An earlier release can use the schema with these as it did without, so they take no new version.
/// Looking first spares each start a lock on the table.
const ADDITIONS: &str = "
    DO $$ BEGIN IF to_regclass('fliplog.notable_appends_by_tx') IS NULL THEN
        ALTER TABLE fliplog.appends ADD COLUMN IF NOT EXISTS is_routine boolean NOT NULL DEFAULT false;
        CREATE INDEX notable_appends_by_tx ON fliplog.appends (tx) WHERE NOT is_routine;
    END IF; END $$";

/// The lock makes servers that start together take turns. Its number spells "flip". A missing
/// standby does not hold up the start, since the first write waits for all of this.
const BEGIN: &str = "
    BEGIN;
    SET LOCAL synchronous_commit = local;
    SELECT pg_advisory_xact_lock(1718380912, 0);
    DO $$ BEGIN IF to_regclass('fliplog.meta') IS NULL THEN
        IF to_regnamespace('fliplog') IS NULL THEN CREATE SCHEMA fliplog; END IF;
        CREATE TABLE fliplog.meta (version integer NOT NULL, tx_offset bigint NOT NULL, is_whole boolean NOT NULL);
        INSERT INTO fliplog.meta VALUES (0, 0, true);
    END IF; END $$;";

pub async fn migrate(database: &Database) -> Result<(), StoreError> {
    let run = async {
        let client = &database.connection().await?.client;
        client.batch_execute(BEGIN).await?;
        let version: i32 =
            client.query_one("SELECT version FROM fliplog.meta", &[]).await?.try_get(0)?;
        let Some(missing) = MIGRATIONS.get(version as usize..) else {
            return Ok(client.batch_execute("ROLLBACK").await?);
        };
        for migration in missing {
            client.batch_execute(migration).await?;
            client.batch_execute("UPDATE fliplog.meta SET version = version + 1").await?;
        }
        client.batch_execute(ADDITIONS).await?;
        Ok::<(), Fault>(client.batch_execute("COMMIT").await?)
    };
    run.await.map_err(|fault| database.error(fault.cause))
}

/// False until a server of this release has opened it.
pub async fn has_additions(database: &Database) -> Result<bool, StoreError> {
    let sql = "SELECT to_regclass('fliplog.notable_appends_by_tx') IS NOT NULL";
    Ok(database.value(sql, &[]).await? == Some(true))
}

/// Checks that the schema is the one that this release knows, and holds a whole store.
pub async fn check(database: &Database) -> Result<(), StoreError> {
    if database.value("SELECT to_regclass('fliplog.meta') IS NULL", &[]).await? == Some(true) {
        return Err(database.error("it has no fliplog data"));
    }
    let version: i32 = database.value("SELECT version FROM fliplog.meta", &[]).await?.unwrap_or(0);
    let cause = if version as usize > MIGRATIONS.len() {
        &format!("it has format version {version}, which needs a newer release of fliplog")
    } else if (version as usize) < MIGRATIONS.len() {
        "it has an older format. Start a server on it first"
    } else if database.value("SELECT is_whole FROM fliplog.meta", &[]).await? != Some(true) {
        "it is a copy that was never finished. Drop its schema fliplog and copy again"
    } else {
        return Ok(());
    };
    Err(database.error(cause))
}
