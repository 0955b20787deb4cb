//! Appends as rows of `fliplog.appends`, and the reading of single streams.

use tokio_postgres::Row;
use tokio_postgres::types::FromSql;

use super::database::Database;
use super::latest::LatestTransactions;
use super::standby::Standby;
use crate::store::{Append, Records, StoreError, Stream};

/// The fifth column is the row's `tx`, if a standby must have the row before it is shown.
macro_rules! row {
    () => {
        concat!(
            "stream, after, count, records, CASE WHEN ",
            has_standby!(),
            " THEN tx END, tx, stored_at"
        )
    };
}

const READ: &str = concat!(
    "SELECT ", row!(), " FROM fliplog.appends
    WHERE stream = $1 AND after >= coalesce((SELECT max(after) FROM fliplog.appends WHERE stream = $1 AND after <= $2), 0)
    ORDER BY after"
);

const READ_ON: &str =
    concat!(
    "SELECT appends.* FROM unnest($1::bigint[], $2::bigint[]) AS known (stream, length), LATERAL (
        SELECT ", row!(), " FROM fliplog.appends
        WHERE stream = known.stream AND after >= known.length ORDER BY after) AS appends"
);

/// The stream's value in the column `stream`. A stream that cannot be named gets one that no row has.
pub fn key(stream: Stream) -> i64 {
    if stream.is_nameable() { stream.number() as i64 } else { -1 }
}

/// A row of `fliplog.appends`, before any check.
pub struct AppendRow<'a> {
    pub stream: i64,
    pub after: i64,
    pub count: i32,
    pub records: &'a [u8],
}

/// Reads a column by its position, which is quicker than by its name.
pub fn column<'a, T: FromSql<'a>>(row: &'a Row, index: usize) -> Result<T, StoreError> {
    row.try_get(index).or(Err(StoreError::Failed("the database gave no rows of the log")))
}

impl<'a> AppendRow<'a> {
    fn read(row: &'a Row) -> Result<AppendRow<'a>, StoreError> {
        Ok(AppendRow {
            stream: column(row, 0)?,
            after: column(row, 1)?,
            count: column(row, 2)?,
            records: column(row, 3)?,
        })
    }

    fn stream(&self) -> Stream {
        Stream::from_number(self.stream as u64)
    }

    /// None if the row is damaged.
    pub fn to_append(&self) -> Option<Append> {
        let count = Records::count_packed(self.records)?;
        if count == 0 || count != self.count as u64 {
            return None;
        }
        let after = self.after.try_into().ok()?;
        Some(Append::new(self.stream(), after, Records::from_packed(self.records, count)))
    }

    pub fn damaged(&self, database: &Database) -> StoreError {
        database.error(format!(
            "{} has a row that is missing or damaged. Restore a backup, or run `fliplog salvage`",
            self.stream()
        ))
    }
}

async fn confirm(standby: &Standby, rows: &[Row]) -> Result<(), StoreError> {
    match rows.iter().filter_map(|row| row.try_get::<_, Option<i64>>(4).ok()?).max() {
        Some(tx) => standby.confirm(tx).await,
        None => Ok(()),
    }
}

pub async fn read(
    database: &Database,
    standby: &Standby,
    latest: &LatestTransactions,
    stream: Stream,
    after: u64,
) -> Result<Records, StoreError> {
    let rows = database.read(READ, &[&key(stream), &(after.min(i64::MAX as u64) as i64)]).await?;
    confirm(standby, &rows).await?;
    if let Some(last) = rows.last() {
        latest.note(last);
    }
    let mut records = Records::default();
    let mut last_seq = None;
    for row in &rows {
        let row = AppendRow::read(row)?;
        let follows = |append: &Append| match last_seq {
            Some(last_seq) => append.after == last_seq,
            None => append.after <= after,
        };
        let append = row.to_append().filter(follows).ok_or_else(|| row.damaged(database))?;
        let known = after.saturating_sub(append.after) as usize;
        for record in append.records.iter().skip(known) {
            records.push(|out| out.extend_from_slice(record));
        }
        last_seq = Some(append.last_seq());
    }
    Ok(records)
}

/// A row that cannot be read is left out. Its game finds that out when it next loads.
pub async fn read_on(
    database: &Database,
    standby: &Standby,
    latest: &LatestTransactions,
    known: &[(Stream, u64)],
) -> Result<Vec<Append>, StoreError> {
    let (streams, lengths): (Vec<i64>, Vec<i64>) =
        known.iter().map(|&(stream, length)| (key(stream), length as i64)).unzip();
    let rows = database.read(READ_ON, &[&streams, &lengths]).await?;
    confirm(standby, &rows).await?;
    for row in &rows {
        latest.note(row);
    }
    Ok(rows.iter().filter_map(|row| AppendRow::read(row).ok()?.to_append()).collect())
}
