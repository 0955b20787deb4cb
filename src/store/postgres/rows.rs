//! Appends as rows of `fliplog.appends`, and the ways of reading them.

use tokio_postgres::Row;
use tokio_postgres::types::FromSql;

use super::database::Database;
use crate::store::{Append, Changes, Cursor, Records, StoreError, Stream};

const READ: &str = "
    SELECT stream, after, count, records FROM fliplog.appends
    WHERE stream = $1 AND after >= coalesce((SELECT max(after) FROM fliplog.appends WHERE stream = $1 AND after <= $2), 0)
    ORDER BY after";

/// Transactions commit in another order than that of their ids. So a cursor is the next id together
/// with the earlier ones that were still open, and a transaction that stays open holds up no other.
/// An append is made only on top of a committed one, so each stream's ids do rise. A page ends with
/// a whole transaction. Each transaction comes as one row of arrays, since a row costs the reader
/// far more than an element. The first row has the last transaction that the cursor saw, if that is
/// still there, whether more pages follow, and the open ids.
macro_rules! changes {
    ($condition:literal) => {
        concat!(
            "WITH wanted AS NOT MATERIALIZED (SELECT stream, after, count, records, tx FROM fliplog.appends ", $condition, "),
            edge AS (SELECT tx FROM wanted WHERE tx >= $1 ORDER BY tx OFFSET 4000 LIMIT 1)
            SELECT NULL, NULL, NULL, NULL, -1 AS tx, (SELECT max(tx) FROM fliplog.appends WHERE tx < $1), EXISTS (SELECT FROM edge), ARRAY(
                SELECT open::text::bigint + tx_offset FROM fliplog.meta, pg_snapshot_xip(pg_current_snapshot()) AS open)
            UNION ALL
            SELECT array_agg(stream), array_agg(after), array_agg(count), array_agg(records), tx, NULL, NULL, NULL FROM (
                SELECT * FROM wanted WHERE tx = ANY($2)
                UNION ALL
                SELECT * FROM wanted WHERE tx BETWEEN $1 AND coalesce((SELECT tx FROM edge), 9223372036854775807)
            ) AS page GROUP BY tx"
        )
    };
}

const ALL_CHANGES: &str = changes!("");
const NOTABLE_CHANGES: &str = changes!("WHERE NOT is_routine");
/// Leaves out what has been committed since a cursor was made.
const CHANGES_UP_TO: &str = changes!("WHERE tx < $3 AND tx <> ALL($4)");

/// Just past the last transaction before `$1`, and just past the last of all.
const LAST: &str = "
    SELECT coalesce((SELECT max(tx) + 1 FROM fliplog.appends WHERE tx < $1), 0),
        coalesce((SELECT max(tx) + 1 FROM fliplog.appends), 0)";

const READ_ON: &str = "
    SELECT appends.* FROM unnest($1::bigint[], $2::bigint[]) AS known (stream, length), LATERAL (
        SELECT stream, after, count, records FROM fliplog.appends
        WHERE stream = known.stream AND after >= known.length ORDER BY after) AS appends";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feed {
    Whole,
    Notable,
    /// A row that cannot be read is left out.
    Intact,
}

/// A stream that cannot be named is one that is never appended to.
pub fn key(stream: Stream) -> i64 {
    if stream.is_nameable() { stream.number() as i64 } else { -1 }
}

/// A row's `stream`, `after`, `count` and `records`.
type Columns<'a> = (i64, i64, i32, &'a [u8]);

fn columns<'a, A: FromSql<'a>, B: FromSql<'a>, C: FromSql<'a>>(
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

fn append((stream, after, count, packed): Columns<'_>) -> Option<Append> {
    let count =
        Records::count_packed(packed).filter(|&found| found > 0 && found == count as u64)?;
    let (stream, records) =
        (Stream::from_number(stream as u64), Records::from_packed(packed, count));
    Some(Append::new(stream, after.try_into().ok()?, records))
}

fn damaged(database: &Database, (stream, ..): Columns<'_>) -> StoreError {
    let stream = Stream::from_number(stream as u64);
    database.error(format!(
        "{stream} has a row that is missing or damaged. Restore a backup, or run `fliplog salvage`"
    ))
}

pub async fn read(database: &Database, stream: Stream, after: u64) -> Result<Records, StoreError> {
    let rows = database.read(READ, &[&key(stream), &(after.min(i64::MAX as u64) as i64)]).await?;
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

fn cursor(next: i64, open: Vec<i64>) -> Cursor {
    let open = open.into_iter().filter(|&tx| tx < next).map(|tx| tx as u64).collect();
    Cursor { place: next as u128, open }
}

pub async fn end(database: &Database, seen: u64) -> Result<u64, StoreError> {
    let rows = database.read(LAST, &[&(seen as i64)]).await?;
    match rows
        .first()
        .and_then(|row| row.try_get::<_, i64>(0).ok().zip(row.try_get::<_, i64>(1).ok()))
    {
        Some((before, end)) if before as u64 == seen => Ok(end as u64),
        Some(_) => Err(StoreError::Rewound),
        None => Err(StoreError::Failed("the database gave no end of the log")),
    }
}

/// A row that cannot be read is left out. Its game finds that out when it next loads.
pub async fn read_on(
    database: &Database,
    known: &[(Stream, u64)],
) -> Result<Vec<Append>, StoreError> {
    let (streams, lengths): (Vec<i64>, Vec<i64>) =
        known.iter().map(|&(stream, length)| (key(stream), length as i64)).unzip();
    let rows = database.read(READ_ON, &[&streams, &lengths]).await?;
    Ok(rows.iter().filter_map(|row| append(columns(row).ok()?)).collect())
}

fn parameters(cursor: &Cursor) -> (i64, Vec<i64>) {
    (cursor.place as i64, cursor.open.iter().map(|&tx| tx as i64).collect())
}

pub async fn changes(
    database: &Database,
    from: &Cursor,
    feed: Feed,
) -> Result<Changes, StoreError> {
    let sql = if feed == Feed::Notable { NOTABLE_CHANGES } else { ALL_CHANGES };
    let (place, open) = parameters(from);
    changes_in(database.read(sql, &[&place, &open]).await?, database, from, feed)
}

pub async fn changes_between(
    database: &Database,
    from: &Cursor,
    to: &Cursor,
) -> Result<Changes, StoreError> {
    let ((first, open), (end, left_open)) = (parameters(from), parameters(to));
    let rows = database.read(CHANGES_UP_TO, &[&first, &open, &end, &left_open]).await?;
    let Changes { appends, .. } = changes_in(rows, database, from, Feed::Whole)?;
    Ok(Changes { appends, next: to.clone(), has_more: true })
}

fn changes_in(
    mut rows: Vec<Row>,
    database: &Database,
    from: &Cursor,
    feed: Feed,
) -> Result<Changes, StoreError> {
    let tx = |row: &Row| row.try_get::<_, i64>(4).unwrap_or(-1);
    rows.sort_by_cached_key(tx);
    let unexpected = || StoreError::Failed("the database gave no feed of changes");
    let (head, rows) = rows.split_first().ok_or_else(unexpected)?;
    let (has_more, open) = head.try_get(6).ok().zip(head.try_get(7).ok()).ok_or_else(unexpected)?;
    if head.try_get(5).map_or(0, |last: i64| last + 1) != from.place as i64 {
        return Err(StoreError::Rewound);
    }
    let mut appends = Vec::new();
    for row in rows {
        let (streams, afters, counts, records): (Vec<_>, _, Vec<_>, Vec<_>) = columns(row)?;
        let first = appends.len();
        for (((stream, after), count), packed) in
            streams.into_iter().zip(afters).zip(counts).zip(records)
        {
            let row = (stream, after, count, packed);
            match append(row) {
                Some(append) => appends.push(append),
                None if feed == Feed::Intact => {}
                None => return Err(damaged(database, row)),
            }
        }
        // Grouping need not keep the order in which they were inserted.
        appends[first..].sort_unstable_by_key(|append| (key(append.stream), append.after));
    }
    let next = rows.last().map_or(0, |last| tx(last) + 1).max(from.place as i64);
    Ok(Changes { appends, next: cursor(next, open), has_more })
}
