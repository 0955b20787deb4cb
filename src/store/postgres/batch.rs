//! Transactions as one statement, and the settling of one whose outcome is unknown.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};
use tokio_postgres::error::SqlState;

use super::database::{Database, FLUSH};
use super::fault::Fault;
use super::latest::LatestTransactions;
use super::rows::key;
use crate::store::{Append, Commit, Stream, StreamKind, Transaction, WriteFailure};

const MOST_ROWS: usize = 4_000;
const MOST_BYTES: usize = 4 << 20;
/// Longer than a database takes to restart.
const SETTLING_LIMIT: Duration = Duration::from_secs(10);
const SETTLING_PAUSE: Duration = Duration::from_millis(100);

/// The primary key decides every race. The check before it allows no gap, and is skipped where the
/// caller knows that there is none. Rows go in by stream, so two servers cannot deadlock. An append
/// with no records only checks. It gives the streams for which all went well.
macro_rules! insert {
    ($condition:literal, $on_conflict:literal) => {
        concat!(
            "WITH fitting AS MATERIALIZED (
                SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::integer[], $4::bytea[], $5::boolean[], $6::boolean[])
                    AS asked (stream, after, count, records, follows, is_routine)
                WHERE follows OR after = coalesce((
                    SELECT after + count FROM fliplog.appends
                    WHERE stream = asked.stream ORDER BY after DESC LIMIT 1), 0)
            ), stored AS (
                INSERT INTO fliplog.appends (stream, after, count, records, is_routine, tx)
                SELECT stream, after, count, records, is_routine,
                    (SELECT pg_current_xact_id()::text::bigint + tx_offset FROM fliplog.meta)
                FROM fitting WHERE count > 0 ", $condition, " ORDER BY stream ", $on_conflict, "
                RETURNING stream, tx, stored_at
            ) SELECT ARRAY(SELECT stream FROM stored UNION ALL SELECT stream FROM fitting WHERE count = 0),
                (SELECT tx FROM stored LIMIT 1), (SELECT stored_at FROM stored LIMIT 1), ",
            durably!()
        )
    };
}

const EACH_BY_ITSELF: &str = insert!("", "ON CONFLICT DO NOTHING");
/// Quicker than `EACH_BY_ITSELF`, but it fails whole if any row loses a race.
const HOPEFULLY: &str = insert!("", "");
const ALL_OR_NONE: &str = insert!("AND (SELECT count(*) FROM fitting) = cardinality($1)", "");
const THERE_ALREADY: &str = "
    SELECT ARRAY(
        SELECT stream FROM unnest($1::bigint[], $2::bigint[], $3::integer[], $4::bytea[], $5::boolean[], $6::boolean[])
            AS asked (stream, after, count, records, follows, is_routine)
        WHERE records = (SELECT records FROM fliplog.appends WHERE stream = asked.stream AND after = asked.after))";

/// The lengths that streams are known to have reached, by this writer's own appends.
pub type Lengths = FxHashMap<Stream, u64>;

/// Appends to different streams.
#[derive(Default)]
pub struct Batch {
    rows: Vec<Append>,
    is_all_or_none: bool,
    /// For each transaction, the index of its row.
    places: Vec<usize>,
}

impl Batch {
    /// As many transactions from the front as one statement can take.
    pub fn take(transactions: &mut VecDeque<Transaction>) -> Batch {
        if let Some(several) = transactions.pop_front_if(|transaction| transaction.len() != 1) {
            return Batch { rows: several.into_vec(), is_all_or_none: true, places: vec![0] };
        }
        let mut batch = Batch::default();
        let mut bytes = 0;
        let mut places: FxHashMap<Stream, usize> = FxHashMap::default();
        places.reserve(transactions.len().min(MOST_ROWS));
        while batch.rows.len() < MOST_ROWS && bytes < MOST_BYTES {
            // A copy brings many appends of one stream, which become one row.
            let fits = |transaction: &mut Transaction| match &transaction[..] {
                [append] => places.get(&append.stream).is_none_or(|&place| {
                    let row = &batch.rows[place];
                    row.last_seq() == append.after
                        && row.records.count() > 0
                        && append.records.count() > 0
                }),
                _ => false,
            };
            let Some(append) = transactions.pop_front_if(fits).and_then(|mut it| it.pop()) else {
                break;
            };
            bytes += append.records.packed().len();
            let place = *places.entry(append.stream).or_insert(batch.rows.len());
            batch.places.push(place);
            match batch.rows.get_mut(place) {
                Some(row) => {
                    row.records.extend(&append.records);
                    row.is_routine &= append.is_routine;
                }
                None => batch.rows.push(append),
            }
        }
        batch
    }

    pub fn transactions(&self) -> usize {
        self.places.len()
    }

    pub fn has_records(&self) -> bool {
        self.rows.iter().any(|row| row.records.count() > 0)
    }

    async fn run(
        &self,
        database: &Database,
        sql: &'static str,
        known: &Lengths,
        latest: &LatestTransactions,
    ) -> Result<FxHashSet<i64>, Fault> {
        let rows = &self.rows;
        let is_known_to_follow = |row: &Append| {
            row.records.count() > 0 && row.after == known.get(&row.stream).copied().unwrap_or(0)
        };
        let streams: Vec<i64> = rows.iter().map(|row| key(row.stream)).collect();
        let afters: Vec<i64> = rows.iter().map(|row| row.after as i64).collect();
        let counts: Vec<i32> = rows.iter().map(|row| row.records.count() as i32).collect();
        let records: Vec<&[u8]> = rows.iter().map(|row| row.records.packed()).collect();
        let follow: Vec<bool> = rows.iter().map(is_known_to_follow).collect();
        let routine: Vec<bool> = rows.iter().map(|row| row.is_routine).collect();
        let answer =
            database.query(sql, &[&streams, &afters, &counts, &records, &follow, &routine]).await?;
        let Some(row) = answer.first() else { return Ok(FxHashSet::default()) };
        latest.note(row);
        Ok(row.try_get::<_, Vec<i64>>(0)?.into_iter().collect())
    }

    /// Gives the streams whose rows are now stored.
    pub async fn insert(
        &self,
        database: &Database,
        known: &Lengths,
        latest: &LatestTransactions,
        expects_races: bool,
    ) -> Result<FxHashSet<i64>, Fault> {
        let sql = if self.is_all_or_none {
            ALL_OR_NONE
        } else if expects_races {
            EACH_BY_ITSELF
        } else {
            HOPEFULLY
        };
        match self.run(database, sql, known, latest).await {
            Err(fault) if fault.code != Some(SqlState::UNIQUE_VIOLATION) => Err(fault),
            Err(_) if self.is_all_or_none => Ok(FxHashSet::default()),
            Err(_) => self.run(database, EACH_BY_ITSELF, known, latest).await,
            stored => stored,
        }
    }

    pub fn note_lengths(&self, stored: &FxHashSet<i64>, known: &mut Lengths) {
        for row in &self.rows {
            if row.records.count() > 0 && stored.contains(&key(row.stream)) {
                known.insert(row.stream, row.last_seq());
            }
        }
    }

    /// The games that the batch adds to, and which another server may therefore have in memory.
    pub fn continued_games(&self) -> impl Iterator<Item = u64> {
        let rows = self.rows.iter().filter(|row| row.after > 0 && row.records.count() > 0);
        rows.filter(|row| row.stream.kind == StreamKind::GAME).map(|row| row.stream.id)
    }

    pub fn commits(&self, stored: &FxHashSet<i64>) -> Vec<Commit> {
        let is_stored = |row: &Append| stored.contains(&key(row.stream));
        let commit = |is_stored| if is_stored { Commit::Durable } else { Commit::Conflict };
        if self.is_all_or_none {
            return vec![commit(self.rows.iter().all(is_stored))];
        }
        self.places.iter().map(|&place| commit(is_stored(&self.rows[place]))).collect()
    }

    pub fn refused(&self, fault: &Fault) -> Vec<Commit> {
        let failure = if fault.code == Some(SqlState::DISK_FULL) {
            WriteFailure::Full
        } else {
            WriteFailure::Fault
        };
        vec![Commit::Refused(failure); self.transactions()]
    }

    /// Reading alone could miss a commit that is still on its way. So the same rows are inserted
    /// again, which waits for it or shuts it out, and only then looked for. Rows that are there may
    /// still be on their way to a standby.
    pub async fn settle(&self, database: &Database, latest: &LatestTransactions) -> Vec<Commit> {
        let began = Instant::now();
        let known = Lengths::default();
        while began.elapsed() < SETTLING_LIMIT {
            tokio::time::sleep(SETTLING_PAUSE).await;
            if self.insert(database, &known, latest, true).await.is_ok()
                && let Ok(stored) = self.run(database, THERE_ALREADY, &known, latest).await
                && database.query(FLUSH, &[]).await.is_ok()
            {
                return self.commits(&stored);
            }
        }
        vec![Commit::Unknown; self.transactions()]
    }
}
