//! Checkpoints and their volumes, as rows of `fliplog.caches`.

use std::ops::Range;
use std::sync::Arc;

use tokio::runtime::Handle;

use super::Address;
use super::database::Database;
use crate::store::volume_files::volume_name;
use crate::store::{StoreError, VolumeFiles};

/// The column is stored uncompressed, so a part costs only its own pages.
const READ_PARTS: &str = "
    SELECT coalesce((SELECT substring(bytes FROM start + 1 FOR length) FROM fliplog.caches WHERE name = wanted), '')
    FROM unnest($1::text[], $2::integer[], $3::integer[]) WITH ORDINALITY AS parts (wanted, start, length, place)
    ORDER BY place";

pub async fn load(address: &Arc<Address>, name: &str) -> Option<Vec<u8>> {
    let sql = "SELECT checksum, bytes FROM fliplog.caches WHERE name = $1";
    let row = Database::new(address).read(sql, &[&name]).await.ok()?.pop()?;
    let checksum: i64 = row.try_get("checksum").ok()?;
    let bytes: Vec<u8> = row.try_get("bytes").ok()?;
    (checksum == i64::from(crc32fast::hash(&bytes))).then_some(bytes)
}

/// A cache is large and rarely saved, so each save makes a connection of its own.
pub async fn save(address: &Arc<Address>, name: &str, bytes: Vec<u8>) -> Result<(), StoreError> {
    let sql = "INSERT INTO fliplog.caches VALUES ($1, $2, $3)
        ON CONFLICT (name) DO UPDATE SET checksum = excluded.checksum, bytes = excluded.bytes";
    let checksum = i64::from(crc32fast::hash(&bytes));
    Database::new(address).read(sql, &[&name, &checksum, &bytes]).await.map(drop)
}

pub struct TableVolumes {
    pub database: Arc<Database>,
    pub runtime: Handle,
}

impl TableVolumes {
    /// Blocks until the query is done. It runs as a task, so that the wait ends if the runtime does.
    fn wait_for<T: Send + 'static>(
        &self,
        query: impl Future<Output = Result<T, StoreError>> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (answer, answered) = std::sync::mpsc::channel();
        let _on_runtime = self.runtime.enter();
        crate::runtime::spawn(async move { drop(answer.send(query.await)) });
        answered.recv().unwrap_or(Err(StoreError::Failed("the server is stopping")))
    }
}

impl VolumeFiles for TableVolumes {
    fn read(&self, cache: &str, parts: &[(u64, Range<u32>)]) -> Result<Vec<Vec<u8>>, StoreError> {
        let names: Vec<String> = parts.iter().map(|&(id, _)| volume_name(cache, id)).collect();
        // An offset that damage has made too large must find nothing, and not be an error.
        let small = |number: u32| number.min(1 << 29) as i32;
        let starts: Vec<i32> = parts.iter().map(|(_, range)| small(range.start)).collect();
        let lengths: Vec<i32> = parts.iter().map(|(_, range)| small(range.len() as u32)).collect();
        let database = Arc::clone(&self.database);
        self.wait_for(async move {
            let rows = database.read(READ_PARTS, &[&names, &starts, &lengths]).await?;
            Ok(rows.iter().map(|row| row.try_get(0).unwrap_or_default()).collect())
        })
    }

    fn write(&self, cache: &str, id: u64, bytes: Vec<u8>) -> Result<(), StoreError> {
        let address = Arc::clone(&self.database.address);
        let name = volume_name(cache, id);
        self.wait_for(async move { save(&address, &name, bytes).await })
    }

    fn keep_only(&self, cache: &str, ids: &[u64]) {
        let sql =
            "DELETE FROM fliplog.caches WHERE name LIKE $1 || '.%.volume' AND name <> ALL($2)";
        let kept: Vec<String> = ids.iter().map(|&id| volume_name(cache, id)).collect();
        let database = Database::new(&self.database.address);
        let cache = cache.to_owned();
        let _ = self.wait_for(async move { database.read(sql, &[&cache, &kept]).await });
    }
}
