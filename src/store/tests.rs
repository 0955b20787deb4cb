//! The contract, as one suite that each store must pass.

use std::sync::Arc;

use futures_util::future::join_all;

use super::file::FileStore;
use super::postgres::{Address, PostgresStore};
use super::*;

fn stream(id: u64) -> Stream {
    Stream { kind: StreamKind::GAME, id }
}

fn append(id: u64, after: u64, records: &[&str]) -> Append {
    Append::new(stream(id), after, records.iter().map(|it| it.as_bytes()).collect())
}

async fn each(store: &dyn Store, appends: impl IntoIterator<Item = Append>) -> Vec<Commit> {
    store.append(appends.into_iter().map(|append| [append].into()).collect()).await
}

fn texts(records: &Records) -> Vec<String> {
    records.iter().map(|record| String::from_utf8(record.to_vec()).unwrap()).collect()
}

async fn read(store: &dyn Store, id: u64, after: u64) -> Vec<String> {
    texts(&store.read(stream(id), after).await.unwrap())
}

/// All that the feed has since `cursor`, which it moves on.
async fn follow(store: &dyn Store, cursor: &mut Cursor) -> Vec<Append> {
    let mut all = Vec::new();
    loop {
        let Changes { appends, next, has_more } = store.changes(cursor).await.unwrap();
        all.extend(appends);
        *cursor = next;
        if !has_more {
            return all;
        }
    }
}

use Commit::{Conflict, Durable};

async fn an_append_holds_only_at_the_end_and_fails_no_other(store: Arc<dyn Store>) {
    let store = &*store;
    assert_eq!(
        each(store, [append(1, 0, &["a", "b"]), append(2, 1, &["gap"])]).await,
        [Durable, Conflict]
    );
    let late =
        [append(1, 0, &["x"]), append(1, 1, &["x"]), append(1, 3, &["x"]), append(3, 0, &["c"])];
    assert_eq!(each(store, late).await, [Conflict, Conflict, Conflict, Durable]);
    let chain = [append(1, 2, &["c"]), append(1, 3, &["d"]), append(1, 3, &["x"])];
    assert_eq!(each(store, chain).await, [Durable, Durable, Conflict]);
    assert_eq!(read(store, 1, 0).await, ["a", "b", "c", "d"]);
    assert_eq!(read(store, 1, 1).await, ["b", "c", "d"]);
    for (id, after) in [(1, 4), (1, u64::MAX), (2, 0), (u64::MAX, 0), (1 << 61 | 1, 0)] {
        assert_eq!(read(store, id, after).await, [""; 0]);
    }
    let other_kind = Stream { kind: StreamKind::TALK, id: 1 };
    assert_eq!(store.read(other_kind, 0).await.unwrap().count(), 0);
}

async fn an_empty_append_checks_the_length(store: Arc<dyn Store>) {
    each(&*store, [append(1, 0, &["a"])]).await;
    let checks =
        [append(1, 1, &[]), append(1, 0, &[]), append(2, 0, &[]), append(u64::MAX, 0, &[])];
    assert_eq!(each(&*store, checks).await, [Durable, Conflict, Durable, Durable]);
    assert_eq!(follow(&*store, &mut Cursor::default()).await.len(), 1);
}

async fn a_transaction_is_stored_whole_or_not_at_all(store: Arc<dyn Store>) {
    let both = |first, second| {
        Transaction::from_iter([append(1, first, &["a"]), append(2, second, &["b"])])
    };
    assert_eq!(
        store.append(vec![both(0, 1), both(0, 0), both(1, 0)]).await,
        [Conflict, Durable, Conflict]
    );
    assert_eq!(
        (read(&*store, 1, 0).await, read(&*store, 2, 0).await),
        (vec!["a".into()], vec!["b".into()])
    );
}

async fn no_number_is_allotted_twice(store: Arc<dyn Store>) {
    let numbers = join_all((0..50).map(|_| store.allot(StreamKind::GAME))).await;
    let mut numbers: Vec<u64> = numbers.into_iter().map(Result::unwrap).collect();
    numbers.sort_unstable();
    assert_eq!(numbers, Vec::from_iter(1..=50));
}

async fn the_feed_gives_each_append_once_and_each_stream_in_order(store: Arc<dyn Store>) {
    let mut cursor = Cursor::default();
    let mut lengths = vec![0; 3_001];
    for round in 0..6 {
        let text = format!("record {round}");
        each(&*store, (1..=3_000).map(|id| append(id, round, &[&text]))).await;
        if round != 0 && round != 5 {
            continue;
        }
        for append in follow(&*store, &mut cursor).await {
            let length = &mut lengths[append.stream.id as usize];
            assert_eq!(
                (append.after, texts(&append.records)),
                (*length, vec![format!("record {length}")])
            );
            *length += 1;
        }
        assert!(lengths[1..].iter().all(|&length| length == round + 1));
    }
    assert_eq!(follow(&*store, &mut cursor).await, []);
}

async fn a_cache_comes_back_as_it_was_last_saved(store: Arc<dyn Store>) {
    each(&*store, [append(1, 0, &["a"])]).await;
    assert_eq!(store.load_cache("test").await, None);
    for bytes in [vec![1, 2, 3], vec![0; 100_000]] {
        store.save_cache("test", bytes.clone()).await;
        assert_eq!(store.load_cache("test").await, Some(bytes));
    }
}

async fn a_volume_is_read_in_parts_until_it_is_deleted(store: Arc<dyn Store>) {
    let files = store.volume_files();
    let run = move || {
        for (cache, id) in [("test", 1), ("test", 2), ("other", 1)] {
            files.write(cache, id, b"abcdef".to_vec()).unwrap();
        }
        files.keep_only("test", &[2]);
        let parts = [(2, 1..3), (1, 1..3), (2, 4..9), (2, u32::MAX - 1..u32::MAX), (2, 0..0)];
        assert_eq!(files.read("test", &parts).unwrap(), [&b"bc"[..], b"", b"ef", b"", b""]);
        assert_eq!(files.read("other", &[(1, 0..2)]).unwrap(), [b"ab"]);
    };
    tokio::task::spawn_blocking(run).await.unwrap();
}

async fn connect(url: &str) -> tokio_postgres::Client {
    let (client, connection) = tokio_postgres::connect(url, tokio_postgres::NoTls).await.unwrap();
    tokio::spawn(connection);
    client
}

/// The URL of an empty database.
async fn database(name: &str) -> String {
    let server = std::env::var("FLIPLOG_TEST_POSTGRES").expect("FLIPLOG_TEST_POSTGRES is not set");
    let admin = connect(&format!("{server}/postgres")).await;
    for verb in ["DROP DATABASE IF EXISTS", "CREATE DATABASE"] {
        admin.batch_execute(&format!("{verb} {name}")).await.unwrap();
    }
    format!("{server}/{name}")
}

async fn open(url: &str) -> PostgresStore {
    PostgresStore::open(&Address::parse(url).unwrap()).await.unwrap()
}

macro_rules! on_both_stores {
    ($($case:ident),*) => {$(
        mod $case {
            use super::*;

            #[tokio::test]
            async fn on_files() {
                let folder = tempfile::tempdir().unwrap();
                $case(Arc::new(FileStore::open(folder.path()).unwrap())).await;
            }

            #[tokio::test]
            #[ignore = "needs FLIPLOG_TEST_POSTGRES"]
            async fn on_postgres() {
                $case(Arc::new(open(&database(stringify!($case)).await).await)).await;
            }
        }
    )*};
}

on_both_stores!(
    an_append_holds_only_at_the_end_and_fails_no_other,
    an_empty_append_checks_the_length,
    a_transaction_is_stored_whole_or_not_at_all,
    no_number_is_allotted_twice,
    the_feed_gives_each_append_once_and_each_stream_in_order,
    a_cache_comes_back_as_it_was_last_saved,
    a_volume_is_read_in_parts_until_it_is_deleted
);

#[tokio::test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES"]
async fn of_servers_that_start_and_append_together_one_wins_each_stream() {
    let url = database("racing_servers").await;
    let stores = join_all((0..4).map(|_| open(&url))).await;
    let names = ["a", "b", "c", "d"];
    let races = stores
        .iter()
        .zip(names)
        .map(|(store, name)| each(store, (1..=200).map(move |id| append(id, 0, &[name]))));
    let commits = join_all(races).await;
    for place in 0..200 {
        let mut winners = Vec::new();
        for (name, commits) in names.into_iter().zip(&commits) {
            if commits[place] == Durable {
                winners.push(name);
            }
        }
        assert_eq!(read(&stores[0], place as u64 + 1, 0).await, winners);
    }
}

#[tokio::test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES"]
async fn a_transaction_that_commits_late_is_not_missed_and_holds_up_no_other() {
    let url = database("late_commit").await;
    let store = open(&url).await;
    let slow = connect(&url).await;
    let mut cursor = Cursor::default();
    let insert = r"BEGIN; INSERT INTO fliplog.appends VALUES (8, 0, pg_current_xact_id()::text::bigint, 1, '\x0161')";
    slow.batch_execute(insert).await.unwrap();
    each(&store, [append(2, 0, &["b"])]).await;
    assert_eq!(follow(&store, &mut cursor).await, [append(2, 0, &["b"])]);
    slow.batch_execute("COMMIT").await.unwrap();
    assert_eq!(follow(&store, &mut cursor).await, [append(1, 0, &["a"])]);
    assert_eq!(follow(&store, &mut cursor).await, []);
}

#[tokio::test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES"]
async fn the_feed_stays_in_order_after_a_restore_into_a_younger_cluster() {
    let url = database("restored").await;
    let mut cursor = Cursor::default();
    each(&open(&url).await, [append(1, 0, &["a"])]).await;
    connect(&url)
        .await
        .batch_execute("UPDATE fliplog.appends SET tx = tx + 9000000000")
        .await
        .unwrap();
    let store = open(&url).await;
    follow(&store, &mut cursor).await;
    each(&store, [append(1, 1, &["b"])]).await;
    assert_eq!(follow(&store, &mut cursor).await, [append(1, 1, &["b"])]);
}

#[tokio::test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES"]
async fn another_server_is_hinted_at_a_routine_append_and_reads_it_only_if_it_asks() {
    let url = database("routine").await;
    let writer = open(&url).await;
    let other = open(&url).await;
    let peers = other.peers().unwrap();
    peers.exchange(Vec::new()).await.unwrap();
    writer.peers().unwrap().exchange(Vec::new()).await.unwrap();
    each(&writer, [append(1, 0, &["a"]), append(26, 0, &["a"])]).await;
    each(&writer, [Append { is_routine: true, ..append(26, 1, &["b"]) }]).await;
    assert_eq!(peers.hints().await, [26]);
    let known = [(stream(1), 1), (stream(26), 1)];
    assert_eq!(peers.read_on(&known).await.unwrap(), [append(26, 1, &["b"])]);

    let first = other.notable_changes(&Cursor::default()).await.unwrap();
    assert_eq!(first.appends, [append(1, 0, &["a"]), append(26, 0, &["a"])]);
    each(&writer, [append(26, 2, &["c"])]).await;
    assert_eq!(other.notable_changes(&first.next).await.unwrap().appends, [append(26, 2, &["c"])]);
    assert_eq!(follow(&other, &mut Cursor::default()).await.len(), 4);
}

#[tokio::test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES"]
async fn a_cursor_is_refused_once_a_failover_has_lost_or_replaced_a_commit_that_it_saw() {
    // In the first, the commit that was lost had a lower id than one that was kept.
    let losses = [
        "DELETE FROM fliplog.appends WHERE stream = 16",
        "WITH lost AS (DELETE FROM fliplog.appends WHERE stream = 24 RETURNING *)
        INSERT INTO fliplog.appends SELECT stream, after, tx, count, records FROM lost",
    ];
    for (index, loss) in losses.into_iter().enumerate() {
        let url = database(&format!("failed_over_{index}")).await;
        let mut cursor = Cursor::default();
        let store = open(&url).await;
        for id in 1..=3 {
            each(&store, [append(id, 0, &["a"])]).await;
        }
        follow(&store, &mut cursor).await;
        assert_eq!(store.peers().unwrap().end(&cursor).await.unwrap().witness, cursor.witness);
        connect(&url).await.batch_execute(loss).await.unwrap();
        assert!(matches!(store.changes(&cursor).await, Err(StoreError::Rewound)));
        assert!(matches!(store.peers().unwrap().end(&cursor).await, Err(StoreError::Rewound)));
        let again = store.changes_again(&Cursor::default(), &cursor).await;
        assert!(matches!(again, Err(StoreError::Rewound)));
    }
}
