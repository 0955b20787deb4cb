//! Games with days for each move.

use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::*;

const DAY_MS: u64 = 86_400_000;

fn numbers(list: &Value) -> Vec<u64> {
    list["games"].as_array().unwrap().iter().map(|it| it["game"].as_u64().unwrap()).collect()
}

#[test]
fn each_move_has_the_whole_time_and_nobody_need_stay() {
    let server = Server::with(&["--abandon-after", "1"]);
    for terms in ["days 0", "days 31", "days x", "days -1", "days 1/0", "days 1 clock 5+3"] {
        server.client().refused(&format!("new othello vs anyone {terms}"), "bad-argument");
    }
    let mut ann = server.member("ann");
    ann.ok("play othello days 3");
    assert_eq!(ann.event("created")["days"], 3.0);
    ann.ok("quit");
    let mut bob = server.member("bob");
    assert_eq!(bob.ok("play othello days 3")["game"], 1);
    bob.refused("claim", "not-abandoned");

    let mut ann = server.client();
    ann.ok(&format!("login ann {PASSWORD}"));
    ann.ok("resume 1");
    std::thread::sleep(Duration::from_millis(20));
    ann.ok("f5");
    assert_eq!(ann.ok("board")["clocks"]["black"], 3 * DAY_MS);
}

#[test]
fn the_games_that_wait_for_a_move_are_listed_from_the_most_urgent() {
    let mut server = Server::start();
    let (mut ann, mut bob) = (server.member("ann"), server.member("bob"));
    for (terms, game) in ["days 7", "days 1", "days 3", "days 2 as white"].iter().zip(1..) {
        ann.ok(&format!("new othello vs bob {terms}"));
        bob.ok(&format!("join {game}"));
    }
    ann.ok("3: f5");
    server.crash_and_restart();
    for (name, games) in [("ann", [2, 1]), ("bob", [4, 3])] {
        let mut client = server.client();
        assert!(numbers(&client.ok("games turn")).is_empty());
        client.ok(&format!("login {name} {PASSWORD}"));
        assert_eq!(numbers(&client.ok("games turn")), games);
    }
}

#[test]
fn a_flag_falls_across_a_restart_and_the_games_that_wait_stay_out_of_memory() {
    let mut server = Server::alone(&["--http", "127.0.0.1:0"]);
    let (mut ann, mut bob) = (server.member("ann"), server.member("bob"));
    for game in 1..=21 {
        let days = if game == 21 { "0.0001" } else { "3" };
        ann.ok(&format!("new othello vs bob rated days {days}"));
        bob.ok(&format!("join {game}"));
    }
    ann.ok("f5");
    bob.ok("d6");
    server.crash_and_restart();
    eventually("the flag falls", || server.output(&["log", "21", "--json"]).contains("finished"));
    assert!(server.metric("fliplog_games_in_memory") <= 1);
    let mut reader = server.client();
    let log = reader.log(21);
    assert_has(&log[4], json!({"event": "finished", "reason": "time", "winner": "white"}));
    assert!(log[4]["at"].as_u64() >= log[3]["at"].as_u64().map(|at| at + 8_640));
    assert_eq!(reader.ok("profile bob")["ratings"]["othello"]["wins"], 1);
    assert_eq!(reader.ok("board 20")["status"], "playing");
}

#[test]
fn a_flag_that_fell_while_no_server_ran_is_called_at_the_start() {
    let mut server = Server::start();
    Pair::start_with(&server, "days 1/43200");
    server.stop();
    std::thread::sleep(Duration::from_millis(2_100));
    server.launch();
    eventually("the flag falls", || {
        server.output(&["log", "1", "--json"]).contains(r#""reason":"time""#)
    });
}

#[test]
fn a_rated_slow_game_keeps_only_its_own_positions_from_its_players() {
    let server = Server::start();
    let (mut ann, mut bob) = (server.member("ann"), server.member("bob"));
    ann.ok("new othello vs bob rated days 3");
    bob.ok("join 1");
    ann.refused("hint", "not-allowed");
    ann.refused("fork 1", "not-allowed");
    ann.ok("new othello vs bot 1");
    ann.ok("hint");
}
