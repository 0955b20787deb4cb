//! The seeds, and the faults that only a simulated process can be given.

use std::cell::RefCell;
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;

use super::connection::Connection;
use super::life::Life;
use super::tally::Tally;
use super::{in_paused_time, member, simulate};
use crate::runtime::simulated;
use crate::store::file::fake::{FakeDisk, FakeStore};

const SHARDS: [usize; 2] = [1, 4];
/// Enough for everything in the tally to happen.
const USUAL_SEEDS: u64 = 120;
/// A run stops when this many seeds have broken a promise.
const MOST_FAILURES: usize = 40;

fn number_from_environment(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().unwrap())
}

/// `FLIPLOG_SEEDS` says how many seeds to run, and `FLIPLOG_FIRST_SEED` where to begin.
#[test]
fn every_promise_is_kept_through_crashes_on_one_shard_and_on_four() {
    let count = number_from_environment("FLIPLOG_SEEDS").unwrap_or(USUAL_SEEDS);
    let first = number_from_environment("FLIPLOG_FIRST_SEED").unwrap_or(0);
    let seeds = Mutex::new(first..first + count);
    let (total, failures) = (Mutex::new(Tally::default()), Mutex::new(Vec::new()));
    let work = || {
        while failures.lock().len() < MOST_FAILURES {
            let Some(seed) = seeds.lock().next() else { return };
            for shards in SHARDS {
                match simulate(seed, shards, false) {
                    Ok((tally, _)) => total.lock().add(tally),
                    Err(broken) => {
                        failures.lock().push(format!("seed {seed}, shards {shards}: {broken}"));
                    }
                }
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, Into::into) {
            scope.spawn(work);
        }
    });
    let (total, failures) = (total.into_inner(), failures.into_inner());
    println!("{count} seeds: {total:?}");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    if count >= USUAL_SEEDS {
        assert_eq!(total.never_seen(), [], "these never happened in {count} seeds");
    }
}

#[test]
fn a_seed_gives_the_same_log_each_time() {
    for (seed, shards) in (0..12).zip(SHARDS.into_iter().cycle()) {
        let run =
            || simulate(seed, shards, false).map(|(tally, disk)| (tally, disk.files())).unwrap();
        let (first, second) = (run(), run());
        assert!(!first.1.is_empty() && first == second, "seed {seed}, shards {shards}");
    }
}

#[test]
fn the_simulation_fails_when_the_sync_is_taken_out() {
    // Most seeds fail sooner, with a log that is damaged.
    let mut broken = (0..2_000).filter_map(|seed| simulate(seed, 1, true).err());
    assert!(broken.any(|promise| promise.contains("was shown, and is not in the log")));
}

/// The message with which a server that has the accounts refuses `line`. It must store nothing.
fn refusal(entropy: Option<u64>, line: &str) -> String {
    in_paused_time(async {
        simulated::begin(1_000_000, entropy);
        let disk = FakeDisk::new(0);
        let (store, oracle) = (Arc::new(FakeStore::open(&disk, 0).unwrap()), RefCell::default());
        member::register_all(&*store).await;
        let (before, (life, _tasks)) = (disk.files(), Life::begin(store, 1).await);
        let mut connection = Connection::open(&life, &oracle).await.unwrap();
        let reply = connection.ask(line).await.unwrap();
        assert_eq!(reply["error"], "unavailable", "{reply}");
        assert!(disk.files() == before, "{line} stored something");
        reply["message"].as_str().unwrap().to_owned()
    })
}

#[test]
fn with_no_entropy_a_new_game_and_a_new_account_are_refused_for_that_cause() {
    for line in ["new othello", "register newcomer a long password"] {
        let message = refusal(None, line);
        assert!(message.contains("the system gives no entropy"), "{line}: {message}");
    }
}

#[test]
fn a_stored_hash_that_cannot_be_parsed_is_named_as_a_failed_hash() {
    let message = refusal(Some(0), "login north a long password");
    assert!(message.contains("the password could not be hashed"), "{message}");
}
