//! Appends as rows of `fliplog.appends`, and the reading of single streams.

use tokio_postgres::Row;
use tokio_postgres::types::FromSql;

use super::database::Database;
use super::standby::Standby;
use crate::store::{Append, Records, StoreError, Stream};

/// The last column is the row's `tx`, if a standby must have the row before it is shown.
macro_rules! row {
    () => {
        concat!("stream, after, count, records, CASE WHEN ", has_standby!(), " THEN tx END")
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

/// A stream that cannot be named is one that is never appended to.
pub fn key(stream: Stream) -> i64 {
    if stream.is_nameable() { stream.number() as i64 } else { -1 }
}

/// A row's `stream`, `after`, `count` and `records`.
pub type Columns<'a> = (i64, i64, i32, &'a [u8]);

pub fn columns<'a, A: FromSql<'a>, B: FromSql<'a>, C: FromSql<'a>>(
    row: &'a Row,
) -> Result<(A, A, B, C), StoreError> {
    let read = || {
        Some((
            row.try_get(0).ok()?,
            row.try_get(1).ok()?,
            row.try_get(2).ok()?,
            row.try_get(3).ok()?,
        ))
    };
    read().ok_or(StoreError::Failed("the database gave no rows of the log"))
}

pub fn append((stream, after, count, packed): Columns<'_>) -> Option<Append> {
    let count =
        Records::count_packed(packed).filter(|&found| found > 0 && found == count as u64)?;
    let (stream, records) =
        (Stream::from_number(stream as u64), Records::from_packed(packed, count));
    Some(Append::new(stream, after.try_into().ok()?, records))
}

pub fn damaged(database: &Database, (stream, ..): Columns<'_>) -> StoreError {
    let stream = Stream::from_number(stream as u64);
    database.error(format!(
        "{stream} has a row that is missing or damaged. Restore a backup, or run `fliplog salvage`"
    ))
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
    stream: Stream,
    after: u64,
) -> Result<Records, StoreError> {
    let rows = database.read(READ, &[&key(stream), &(after.min(i64::MAX as u64) as i64)]).await?;
    confirm(standby, &rows).await?;
    let (mut records, mut seq) = (Records::default(), None);
    for row in &rows {
        let row = columns(row)?;
        let follows =
            |append: &Append| seq.map_or(append.after <= after, |seq| append.after == seq);
        let append = append(row).filter(follows).ok_or_else(|| damaged(database, row))?;
        let known = after.saturating_sub(append.after) as usize;
        for record in append.records.iter().skip(known) {
            records.push(|out| out.extend_from_slice(record));
        }
        seq = Some(append.last_seq());
    }
    Ok(records)
}

/// A row that cannot be read is left out. Its game finds that out when it next loads.
pub async fn read_on(
    database: &Database,
    standby: &Standby,
    known: &[(Stream, u64)],
) -> Result<Vec<Append>, StoreError> {
    let (streams, lengths): (Vec<i64>, Vec<i64>) =
        known.iter().map(|&(stream, length)| (key(stream), length as i64)).unzip();
    let rows = database.read(READ_ON, &[&streams, &lengths]).await?;
    confirm(standby, &rows).await?;
    Ok(rows.iter().filter_map(|row| append(columns(row).ok()?)).collect())
}
