//! The seeds, and the faults that only a simulated process can be given.

use std::cell::RefCell;
use std::ops::Range;
use std::panic::catch_unwind;
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;

use super::connection::Connection;
use super::life::Life;
use super::member::Member;
use super::tally::Tally;
use super::{in_paused_time, member, simulate};
use crate::runtime::simulated;
use crate::store::file::fake::{FakeDisk, FakeStore};

const USUAL_SEEDS: u64 = 160;
const FURTHER_SEEDS: u64 = 20;
/// Everything in the tally must have happened within this many seeds.
const SEEDS_TO_SEE_ALL: u64 = 1_000;
/// A run stops when this many seeds have broken a promise.
const MOST_FAILURES: usize = 20;

fn number_from_environment(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().unwrap())
}

/// Every other seed runs on four shards.
fn shards_for(seed: u64) -> usize {
    if seed.is_multiple_of(2) { 1 } else { 4 }
}

/// Runs the seeds on all the processors, and panics if any breaks a promise.
fn run_seeds(seeds: Range<u64>) -> Tally {
    let seeds = Mutex::new(seeds);
    let (total, failures) = (Mutex::new(Tally::default()), Mutex::new(Vec::new()));
    let work = || {
        while failures.lock().len() < MOST_FAILURES {
            let Some(seed) = seeds.lock().next() else { return };
            match catch_unwind(|| simulate(seed, shards_for(seed), false)) {
                Ok(Ok((tally, _))) => total.lock().add(tally),
                Ok(Err(broken)) => failures.lock().push(format!("seed {seed}: {broken}")),
                Err(_) => failures.lock().push(format!("seed {seed} panicked")),
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, Into::into) {
            scope.spawn(work);
        }
    });
    let failures = failures.into_inner();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    total.into_inner()
}

/// `FLIPLOG_SEEDS` says how many seeds to run, and `FLIPLOG_FIRST_SEED` where to begin.
#[test]
fn every_promise_is_kept_through_crashes_on_one_shard_and_on_four() {
    let first = number_from_environment("FLIPLOG_FIRST_SEED").unwrap_or(0);
    let mut count = number_from_environment("FLIPLOG_SEEDS").unwrap_or(USUAL_SEEDS);
    let mut total = run_seeds(first..first + count);
    // Any change to the server changes what each seed does, so a rare thing may take a few more.
    while !total.never_seen().is_empty() && count < SEEDS_TO_SEE_ALL {
        total.add(run_seeds(first + count..first + count + FURTHER_SEEDS));
        count += FURTHER_SEEDS;
    }
    println!("{count} seeds: {total:?}");
    assert_eq!(total.never_seen(), [], "these never happened in {count} seeds");
}

#[test]
fn a_seed_gives_the_same_log_each_time() {
    for seed in 0..12 {
        let shards = shards_for(seed);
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

#[test]
fn a_banned_member_cannot_speak_in_the_moment_before_the_connection_is_closed() {
    in_paused_time(async {
        simulated::begin(1_000_000, Some(0));
        let store = Arc::new(FakeStore::open(&FakeDisk::new(0), 0).unwrap());
        member::register_all(&*store).await;
        let (oracle, (life, _tasks)) = (RefCell::default(), Life::begin(store, 1).await);
        let mut moderator = Connection::open(&life, &oracle).await.unwrap();
        let mut talker = Connection::open(&life, &oracle).await.unwrap();
        Member::MODERATOR.log_in(&mut moderator).await.unwrap();
        Member::TALKER.log_in(&mut talker).await.unwrap();
        assert_eq!(talker.ask("chat Hello").await.unwrap()["ok"], true);
        assert_eq!(moderator.ask("moderate ban talker").await.unwrap()["ok"], true);
        for line in ["chat Still here", "tell moderator Still here"] {
            assert_eq!(talker.ask(line).await.unwrap()["error"], "banned", "{line}");
        }
    });
}

#[test]
fn a_late_resignation_is_not_taken_for_the_claim_that_cancelled_the_game() {
    in_paused_time(async {
        simulated::begin(1_000_000, Some(0));
        let store = Arc::new(FakeStore::open(&FakeDisk::new(0), 0).unwrap());
        let (oracle, (life, _tasks)) = (RefCell::default(), Life::begin(store, 1).await);
        let mut host = Connection::open(&life, &oracle).await.unwrap();
        let mut joiner = Connection::open(&life, &oracle).await.unwrap();
        let opened = host.ask("new othello vs anyone clock 5+0").await.unwrap();
        host.ask("leave").await.unwrap();
        for line in ["join 1", "claim"] {
            assert_eq!(joiner.ask(line).await.unwrap()["ok"], true, "{line}");
        }
        host.ask(&format!("resume 1 {}", opened["key"].as_str().unwrap())).await.unwrap();
        assert_eq!(host.ask("resign @1").await.unwrap()["error"], "game-over");
    });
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
