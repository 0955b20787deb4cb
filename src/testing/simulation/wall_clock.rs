//! A whole server under a wall clock that is stepped while it runs, and while it is down.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::connection::Connection;
use super::in_paused_time;
use super::life::Life;
use super::member::{self, Member};
use crate::domain::game::{Heartbeat, Millis};
use crate::runtime::{clock, now, simulated};
use crate::store::file::fake::{FakeDisk, FakeStore, Faults};
use crate::store::{Commit, Store, StreamKind, repository};

const START: Millis = 1_000_000_000;
const HOUR: Millis = 3_600_000;
const DAY: Millis = 24 * HOUR;
/// It gives twenty seconds for each move.
const SLOW: &str = "days 1/4320";

/// Runs one process, from that time by the wall clock until it crashes. Gives the wall clock's time then.
fn run(disk: &FakeDisk, wall: Millis, work: impl AsyncFnOnce(&Life)) -> Millis {
    disk.restart(Faults::default());
    let store = Arc::new(FakeStore::open(disk, wall).unwrap());
    in_paused_time(async {
        simulated::begin(wall, Some(wall));
        let (life, _tasks) = Life::begin(store, 1).await;
        work(&life).await;
        clock::wall()
    })
}

async fn wait(seconds: u64) {
    tokio::time::sleep(Duration::from_secs(seconds)).await;
}

/// On a connection of its own, which then closes.
async fn ask(life: &Life, line: &str) -> Value {
    let oracle = RefCell::default();
    let reply = Connection::open(life, &oracle).await.unwrap().ask(line).await.unwrap();
    assert_eq!(reply["ok"], true, "{line}: {reply}");
    reply
}

/// Starts a game, which both players then leave. Gives Black's key.
async fn start(life: &Life, terms: &str) -> String {
    let oracle = RefCell::default();
    let mut host = Connection::open(life, &oracle).await.unwrap();
    let opened = host.ask(&format!("new othello vs anyone {terms}")).await.unwrap();
    ask(life, &format!("join {}", opened["game"])).await;
    opened["key"].as_str().unwrap().to_owned()
}

/// Black's time, to the nearest second.
async fn seconds_left(life: &Life, game: u64) -> u64 {
    (ask(life, &format!("board {game}")).await["clocks"]["black"].as_u64().unwrap() + 500) / 1_000
}

async fn log(life: &Life, game: u64) -> Vec<Value> {
    ask(life, &format!("log {game}")).await["events"].as_array().unwrap().clone()
}

fn names(log: &[Value]) -> Vec<&str> {
    log.iter().map(|event| event["event"].as_str().unwrap()).collect()
}

#[test]
fn a_step_of_the_wall_clock_changes_no_clock_and_logs_nothing() {
    for (step, seconds) in [(DAY as i64, 3), (DAY as i64, 100), (-(HOUR as i64), 100)] {
        run(&FakeDisk::new(0), START, async |life| {
            start(life, "clock 5+0").await;
            start(life, "days 1/288").await;
            simulated::step_wall_clock(step);
            wait(seconds).await;
            simulated::step_wall_clock(-step);
            start(life, "clock 5+0").await;
            wait(10).await;
            for (game, spent) in [(1, seconds + 10), (2, seconds + 10), (3, 10)] {
                assert_eq!(seconds_left(life, game).await, 300 - spent);
                assert_eq!(names(&log(life, game).await), ["created", "started"]);
            }
        });
    }
}

#[test]
fn a_restart_after_the_wall_clock_was_set_back_is_an_outage_and_the_clocks_then_run() {
    let (disk, mut key) = (FakeDisk::new(0), String::new());
    let crashed_at = run(&disk, START, async |life| {
        simulated::step_wall_clock(-(HOUR as i64));
        key = start(life, "clock 0.1+0").await;
        wait(2).await;
    });
    run(&disk, crashed_at + 8_000, async |life| {
        wait(2).await;
        let events = log(life, 1).await;
        assert_eq!(names(&events), ["created", "started", "outage", "set-back"]);
        assert!((8_000..9_100).contains(&events[2]["ms"].as_u64().unwrap()), "{events:?}");
        assert_eq!(seconds_left(life, 1).await, 4);

        let oracle = RefCell::default();
        let mut black = Connection::open(life, &oracle).await.unwrap();
        black.ask(&format!("resume 1 {key}")).await.unwrap();
        black.ask("f5").await.unwrap();
        wait(5).await;
        assert_eq!(ask(life, "board 1").await["result"], Value::Null);
        wait(2).await;
        let events = log(life, 1).await;
        assert_eq!(events[4]["spent_ms"].as_u64().unwrap() / 100, 20);
        assert_eq!([&events[5]["reason"], &events[5]["winner"]], ["time", "black"]);
        assert!(events.is_sorted_by_key(|event| event["at"].as_u64()));
    });
}

#[test]
fn an_outage_is_charged_to_nobody_in_a_game_that_was_opened_before_a_set_back() {
    let disk = FakeDisk::new(0);
    run(&disk, START, async |life| {
        start(life, "clock 0.1+0").await;
        wait(2).await;
    });
    let crashed_at = run(&disk, START - HOUR, async |_| wait(2).await);
    run(&disk, crashed_at + 30_000, async |life| {
        wait(1).await;
        assert_eq!(names(&log(life, 1).await)[2..], ["outage", "set-back", "outage"]);
    });
}

#[test]
fn a_set_back_before_the_first_heartbeat_does_not_date_a_game_far_in_the_future() {
    let disk = FakeDisk::new(0);
    run(&disk, START, async |life| {
        start(life, SLOW).await;
    });
    run(&disk, START - HOUR, async |life| {
        wait(1).await;
        let events = log(life, 1).await;
        assert_eq!(names(&events)[2..], ["outage", "set-back"]);
        assert!(events[3]["at"].as_u64().unwrap() < START + HOUR, "{events:?}");
    });
}

#[test]
fn a_game_that_is_joined_after_a_set_back_waits_the_whole_time_for_its_host() {
    let disk = FakeDisk::new(0);
    let crashed_at = run(&disk, START, async |life| {
        simulated::step_wall_clock(-(HOUR as i64));
        start(life, "clock 5+0").await;
        ask(life, &format!("new othello vs anyone {SLOW}")).await;
        wait(2).await;
    });
    run(&disk, crashed_at + 30_000, async |life| {
        ask(life, "join 2").await;
        wait(18).await;
        assert_eq!(names(&log(life, 2).await), ["created", "started", "awaited", "set-back"]);
        wait(4).await;
        assert_eq!(log(life, 2).await[4]["expired"], true);
    });
}

#[test]
fn slow_flags_claims_and_expiry_keep_their_times_when_a_server_starts_an_hour_earlier() {
    let (disk, mut key) = (FakeDisk::new(0), String::new());
    run(&disk, START, async |life| {
        start(life, SLOW).await;
        key = start(life, "").await;
        ask(life, "new othello vs anyone").await;
    });
    let status = |life: &Life, game| {
        let overview = life.services.overview.published().unwrap();
        overview.open.get(crate::domain::game::GameId(game)).map(|it| it.summary.status().name())
    };
    let crashed_at = run(&disk, START - HOUR, async |life| {
        wait(1).await;
        assert_eq!(status(life, 3), Some("waiting"));
        let oracle = RefCell::default();
        let mut black = Connection::open(life, &oracle).await.unwrap();
        black.ask(&format!("resume 2 {key}")).await.unwrap();
        black.ask("f5").await.unwrap();
        assert_eq!(black.ask("claim").await.unwrap()["error"], "not-abandoned");
        wait(4).await;
        assert_eq!(black.ask("claim").await.unwrap()["ok"], true);
        assert_eq!(status(life, 3), None);
        life.services.overview.checkpoint().await;
    });
    // Nobody looks at the slow game, so it is the projection that knows when its flag falls.
    run(&disk, crashed_at, async |life| {
        wait(14).await;
        assert_eq!(status(life, 1), Some("playing"));
        wait(3).await;
        assert_eq!(status(life, 1), None);
        assert_eq!(ask(life, "board 1").await["result"]["reason"], "time");
    });
}

#[test]
fn a_store_with_a_heartbeat_in_the_future_heals() {
    // What a server that stamped its beats by the wall clock left, with and without later beats.
    let beats = [(START, None), (START + DAY, Some(START)), (START + 4_000, None)];
    for count in [2, 3] {
        let disk = FakeDisk::new(0);
        let store = FakeStore::open(&disk, 0).unwrap();
        for (seq, &(at, down_since)) in (0..count).zip(&beats) {
            let beat = Heartbeat { at, down_since, ..Heartbeat::default() };
            let append = repository::club_append(StreamKind::HEARTBEAT, 1, seq, &beat);
            assert_eq!(in_paused_time(store.commit([append].into())), Commit::Durable);
        }
        drop(store);
        let crashed_at = run(&disk, START + 10_000, async |life| {
            start(life, "clock 1+0").await;
            for second in 1..=5 {
                wait(1).await;
                assert_eq!(seconds_left(life, 1).await, 60 - second);
            }
            assert_eq!(names(&log(life, 1).await), ["created", "started"]);
        });
        run(&disk, crashed_at + 30_000, async |life| {
            assert!((55..=56).contains(&seconds_left(life, 1).await));
            assert_eq!(names(&log(life, 1).await), ["created", "started", "outage"]);
        });
    }
}

#[test]
fn a_step_that_lasts_moves_the_calendar_at_once_and_the_servers_time_when_it_is_idle() {
    for step in [DAY as i64, -(DAY as i64)] {
        run(&FakeDisk::new(0), START, async |life| {
            start(life, "clock 2+0").await;
            simulated::step_wall_clock(step);
            wait(30).await;
            assert_eq!(clock::calendar(), now());
            wait(60).await;
            assert_eq!((clock::calendar(), now().abs_diff(clock::wall())), (clock::wall(), DAY));
            wait(40).await;
            assert_eq!((clock::calendar(), now()), (clock::wall(), clock::wall()));
            assert_eq!(names(&log(life, 1).await), ["created", "started", "finished"]);

            start(life, "clock 1+0").await;
            wait(5).await;
            assert_eq!(ask(life, "board 2").await["result"], Value::Null);
            assert_eq!(seconds_left(life, 2).await, 55);
        });
    }
}

#[test]
fn a_tournament_keeps_its_start_through_a_step_and_its_break_through_an_earlier_restart() {
    let disk = FakeDisk::new(0);
    in_paused_time(member::register_all(&FakeStore::open(&disk, 0).unwrap()));
    let round = async |life: &Life| ask(life, "standings 1").await["round"].clone();
    let crashed_at = run(&disk, START, async |life| {
        let open = "tournament new robin othello clock 0.05+0 break 60 in 1";
        for (member, lines) in [(0, &[open, "enter 1"][..]), (1, &["enter 1"]), (2, &["enter 1"])] {
            let oracle = RefCell::default();
            let mut connection = Connection::open(life, &oracle).await.unwrap();
            Member(member).log_in(&mut connection).await.unwrap();
            for line in lines {
                assert_eq!(connection.ask(line).await.unwrap()["ok"], true, "{line}");
            }
        }
        simulated::step_wall_clock(DAY as i64);
        wait(3).await;
        simulated::step_wall_clock(-(DAY as i64));
        assert_eq!(round(life).await, 0);
        wait(65).await;
        assert_eq!(ask(life, "board 1").await["result"]["reason"], "time");
    });
    run(&disk, crashed_at - HOUR, async |life| {
        wait(55).await;
        assert_eq!(round(life).await, 1);
        wait(7).await;
        // The player who never moved is withdrawn, so the next round may have no game to wait for.
        assert!(round(life).await.as_u64() > Some(1));
    });
}
