//! Creates the schema, and brings an older one up to date.

use super::database::Database;
use super::fault::Fault;
use crate::store::StoreError;

/// Each migration takes the schema up by one version. A released migration never changes.
const MIGRATIONS: [&str; 2] = [VERSION_1, VERSION_2];
const LATEST_VERSION: i32 = MIGRATIONS.len() as i32;

const VERSION_1: &str = "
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
    );";

/// Some databases of version 1 have `is_routine` and its index already.
const VERSION_2: &str = "
    ALTER TABLE fliplog.appends ADD COLUMN IF NOT EXISTS is_routine boolean NOT NULL DEFAULT false;
    CREATE INDEX IF NOT EXISTS notable_appends_by_tx ON fliplog.appends (tx) WHERE NOT is_routine;
    -- The default comes second, so that the rows that are there have no time, as their cursors expect.
    ALTER TABLE fliplog.appends ADD COLUMN stored_at timestamptz;
    ALTER TABLE fliplog.appends ALTER stored_at SET DEFAULT now();
    -- A table with no key cannot be updated once a publication takes it in.
    ALTER TABLE fliplog.meta REPLICA IDENTITY FULL;";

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
        let missing = MIGRATIONS.get(version as usize..).unwrap_or_default();
        for migration in missing {
            client.batch_execute(migration).await?;
        }
        // The version is set last, since a publication forbids this update before version 2.
        if !missing.is_empty() {
            client.execute("UPDATE fliplog.meta SET version = $1", &[&LATEST_VERSION]).await?;
        }
        Ok::<(), Fault>(client.batch_execute("COMMIT").await?)
    };
    run.await.map_err(|fault| database.address.error(fault))
}

/// Checks that the schema has this release's version, and holds a whole store.
pub async fn check(database: &Database) -> Result<(), StoreError> {
    if database.value("SELECT to_regclass('fliplog.meta') IS NULL", &[]).await? == Some(true) {
        return Err(database.error("it has no fliplog data"));
    }
    let version: i32 = database.value("SELECT version FROM fliplog.meta", &[]).await?.unwrap_or(0);
    if version > LATEST_VERSION {
        return Err(database.error(format!(
            "it has format version {version}, which needs a newer release of fliplog"
        )));
    }
    if database.value("SELECT is_whole FROM fliplog.meta", &[]).await? != Some(true) {
        return Err(database.error(
            "it is a copy that was never finished. Drop its schema fliplog and copy again",
        ));
    }
    if version < LATEST_VERSION {
        return Err(database.error(format!(
            "it has format version {version}. Stop any older servers, and run `fliplog serve` on \
             it once to migrate it"
        )));
    }
    Ok(())
}
