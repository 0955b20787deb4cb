//! The feed of changes: the rows of `fliplog.appends` in the order of their transactions.
//!
//! Transactions commit in another order than that of their ids. So a cursor is the next id together
//! with the earlier ones that were still open, and a transaction that stays open holds up no other.
//! An append is made only on top of a committed one, so each stream's ids do rise.

use tokio_postgres::Row;

use super::database::Database;
use super::rows::{AppendRow, column, key};
use super::standby::Standby;
use crate::store::{Append, Changes, Cursor, StoreError};

/// After a restore or a failover, ids are given out again, but at other times. So a cursor's witness
/// is the sum of the times of the last 16 transactions before it. The very last would not do, since
/// one with a lower id may have committed after it, and have been lost alone.
macro_rules! witness {
    ($place:literal, $open:literal) => {
        concat!(
            "(WITH RECURSIVE latest (before, moment, depth) AS (
                SELECT ", $place, ", NULL::timestamptz, 0
                UNION ALL
                SELECT earlier.tx, earlier.stored_at, depth + 1
                FROM latest, LATERAL (
                    SELECT tx, stored_at FROM fliplog.appends
                    WHERE tx < before AND tx <> ALL(", $open, ") ORDER BY tx DESC LIMIT 1) AS earlier
                WHERE depth < 16
            ) SELECT coalesce(sum(extract(epoch FROM moment) * 1000000), 0)::bigint FROM latest)"
        )
    };
}

/// The columns that `FeedHead` reads, for the cursor `$1` and `$2`, and a table `next` with a `place`.
/// Just after the offset is raised, another program's open transaction can have the id of a row.
macro_rules! head {
    () => {
        concat!(
            "coalesce((SELECT max(tx) + 1 FROM fliplog.appends WHERE tx < $1), 0) AS last_place, ",
            witness!("$1::bigint", "$2::bigint[]"), " AS last_witness,
            next.place, ", witness!("next.place", "'{}'::bigint[]"), " AS witness,
            ARRAY(
                SELECT id FROM fliplog.meta, pg_snapshot_xip(pg_current_snapshot()) AS open,
                    LATERAL (SELECT open::text::bigint + tx_offset AS id) AS shifted
                WHERE id < next.place AND (SELECT tx FROM fliplog.appends WHERE tx = id LIMIT 1) IS NULL
            ) AS open"
        )
    };
}

/// A page ends with a whole transaction. Each transaction comes as one row of arrays, since a row
/// costs the reader far more than an element. One further row, whose `tx` is -1, is the head.
macro_rules! changes {
    ($condition:literal) => {
        concat!(
            "WITH wanted AS NOT MATERIALIZED (SELECT stream, after, count, records, tx FROM fliplog.appends ", $condition, "),
            edge AS (SELECT tx FROM wanted WHERE tx >= $1 ORDER BY tx OFFSET 4000 LIMIT 1),
            next AS MATERIALIZED (
                SELECT greatest($1, 1 + coalesce((SELECT tx FROM edge), (SELECT max(tx) FROM wanted))) AS place)
            SELECT NULL, NULL, NULL, NULL, -1 AS tx, EXISTS (SELECT FROM edge) AS has_more, ",
                has_standby!(), " AS has_standby, ", head!(), " FROM next
            UNION ALL
            SELECT array_agg(stream), array_agg(after), array_agg(count), array_agg(records), tx,
                NULL, NULL, NULL, NULL, NULL, NULL, NULL
            FROM (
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
const END: &str = concat!(
    "WITH next AS MATERIALIZED (SELECT coalesce(max(tx) + 1, 0) AS place FROM fliplog.appends) SELECT ",
    head!(),
    " FROM next"
);

const NO_FEED: StoreError = StoreError::Failed("the database gave no feed of changes");

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feed {
    Whole,
    Notable,
    /// A row that cannot be read is left out.
    Intact,
}

/// What the database now has at the cursor that it was given, and the cursor that follows.
struct FeedHead {
    last_place: i64,
    last_witness: i64,
    next: Cursor,
}

impl FeedHead {
    fn read(row: &Row) -> Result<FeedHead, tokio_postgres::Error> {
        let open: Vec<i64> = row.try_get("open")?;
        let next = Cursor {
            place: row.try_get::<_, i64>("place")? as u128,
            open: open.into_iter().map(|tx| tx as u64).collect(),
            witness: row.try_get::<_, i64>("witness")? as u64,
        };
        let last_place = row.try_get("last_place")?;
        Ok(FeedHead { last_place, last_witness: row.try_get("last_witness")?, next })
    }
}

/// The cursor that follows `from`, if the log still has what `from` saw.
fn next_cursor(head: &Row, from: &Cursor) -> Result<Cursor, StoreError> {
    let head = FeedHead::read(head).or(Err(NO_FEED))?;
    if head.last_place as u128 == from.place && head.last_witness as u64 == from.witness {
        Ok(head.next)
    } else {
        Err(StoreError::Rewound)
    }
}

fn parameters(cursor: &Cursor) -> (i64, Vec<i64>) {
    (cursor.place as i64, cursor.open.iter().map(|&tx| tx as i64).collect())
}

pub async fn end(database: &Database, seen: &Cursor) -> Result<Cursor, StoreError> {
    let (place, open) = parameters(seen);
    let rows = database.read(END, &[&place, &open]).await?;
    next_cursor(rows.first().ok_or(NO_FEED)?, seen)
}

pub async fn after(
    database: &Database,
    standby: &Standby,
    from: &Cursor,
    feed: Feed,
) -> Result<Changes, StoreError> {
    let sql = if feed == Feed::Notable { NOTABLE_CHANGES } else { ALL_CHANGES };
    let (place, open) = parameters(from);
    let rows = database.read(sql, &[&place, &open]).await?;
    changes_in(rows, database, standby, from, feed).await
}

pub async fn between(
    database: &Database,
    standby: &Standby,
    from: &Cursor,
    to: &Cursor,
) -> Result<Changes, StoreError> {
    let (first, open) = parameters(from);
    let (last, left_open) = parameters(to);
    let rows = database.read(CHANGES_UP_TO, &[&first, &open, &last, &left_open]).await?;
    // The log may have been restored to a point between the two cursors.
    end(database, to).await?;
    let Changes { appends, .. } = changes_in(rows, database, standby, from, Feed::Whole).await?;
    Ok(Changes { appends, next: to.clone(), has_more: true })
}

async fn changes_in(
    mut rows: Vec<Row>,
    database: &Database,
    standby: &Standby,
    from: &Cursor,
    feed: Feed,
) -> Result<Changes, StoreError> {
    let tx = |row: &Row| row.try_get::<_, i64>(4).unwrap_or(-1);
    rows.sort_by_cached_key(tx);
    let (head, rows) = rows.split_first().ok_or(NO_FEED)?;
    let next = next_cursor(head, from)?;
    if let Some(last) = rows.last()
        && head.try_get::<_, bool>("has_standby").or(Err(NO_FEED))?
    {
        standby.confirm(tx(last)).await?;
    }
    let mut appends = Vec::new();
    for row in rows {
        push_transaction(&mut appends, row, database, feed)?;
    }
    Ok(Changes { appends, next, has_more: head.try_get("has_more").or(Err(NO_FEED))? })
}

/// Adds the appends of one transaction, whose row has an array for each column of the table.
fn push_transaction(
    appends: &mut Vec<Append>,
    transaction: &Row,
    database: &Database,
    feed: Feed,
) -> Result<(), StoreError> {
    let streams: Vec<i64> = column(transaction, 0)?;
    let afters: Vec<i64> = column(transaction, 1)?;
    let counts: Vec<i32> = column(transaction, 2)?;
    let records: Vec<&[u8]> = column(transaction, 3)?;
    let first = appends.len();
    for (((stream, after), count), records) in
        streams.into_iter().zip(afters).zip(counts).zip(records)
    {
        let row = AppendRow { stream, after, count, records };
        match row.to_append() {
            Some(append) => appends.push(append),
            None if feed == Feed::Intact => {}
            None => return Err(row.damaged(database)),
        }
    }
    // Grouping need not keep the order in which the rows were inserted.
    appends[first..].sort_unstable_by_key(|append| (key(append.stream), append.after));
    Ok(())
}
