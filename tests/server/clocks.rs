//! Clocks, flags and outages. The figures are checked against the log's own times.

use std::thread::sleep;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::harness::*;

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

#[test]
fn the_flag_falls_with_both_players_gone_even_after_a_restart() {
    let mut server = Server::start();
    let mut pair = Pair::start_with(&server, "clock 0.05+1");
    assert_eq!(pair.black.notice("turn")["clocks"], json!({"black": 3000, "white": 3000}));
    drop(pair);
    server.crash_and_restart();
    eventually("the flag falls", || server.output(&["log", "1"]).contains("ran out of time"));
    let board = server.client().ok("board 1");
    assert_has(&board["result"], json!({"reason": "time", "winner": "white"}));
    assert_eq!(board["clocks"], json!({"black": 0, "white": 3000}));
    server.output(&["verify"]);
}

/// lichess-org/lila 135
#[test]
fn after_a_takeback_each_side_has_the_time_that_it_had_there() {
    let server = Server::start();
    let mut pair = Pair::start_with(&server, "clock 5+3");
    sleep(Duration::from_millis(200));
    pair.play(&["f5", "d6"]);
    pair.black.notice("turn");
    let before = pair.black.notice("turn")["clocks"].clone();
    let spent = number(&pair.black.event("moved")["spent_ms"]);
    assert!(
        spent >= 200 && before["black"] == 303_000 - spent && before["black"] != before["white"]
    );
    pair.play(&["c3"]);
    sleep(Duration::from_millis(100));
    pair.play(&["d3"]);
    pair.black.ok("undo");
    pair.black.notices.clear();
    pair.white.ok("accept");
    assert_eq!(pair.black.notice("turn")["clocks"], before);
}

/// The game has less time on its clocks than the server is away for.
fn assert_outage_is_excused(server: &mut Server, interrupt: impl FnOnce(&mut Server)) {
    Pair::start_with(server, "clock 0.07+0").black.ok("f5");
    interrupt(server);
    let mut pair = Pair::resume(server);
    pair.white.ok("d6");
    let log = pair.white.log(1);
    let excused: u64 = log.iter().filter_map(|event| event["ms"].as_u64()).sum();
    let (first, second) = (&log[2], log.last().unwrap());
    assert!(excused >= 4_300, "{log:?}");
    assert_eq!(second["spent_ms"], number(&second["at"]) - number(&first["at"]) - excused);
    server.output(&["verify"]);
}

/// lichess-org/lila 11966
#[test]
fn nobody_is_charged_while_the_server_is_down() {
    assert_outage_is_excused(&mut Server::start(), |server| {
        server.kill();
        sleep(Duration::from_millis(4_300));
        server.launch();
    });
}

#[test]
fn nobody_is_charged_while_the_server_is_frozen() {
    assert_outage_is_excused(&mut Server::start(), |server| {
        server.send(Signal::STOP);
        sleep(Duration::from_millis(4_300));
        server.send(Signal::CONT);
    });
}

/// lichess-org/lila 20318
#[test]
fn a_replay_has_the_pauses_and_clocks_that_the_game_had() {
    let server = Server::start();
    let mut pair = Pair::start_with(&server, "clock 1+0.5");
    for (played, pause) in [("f5", 300), ("d6", 20), ("c3", 150)] {
        sleep(Duration::from_millis(pause));
        pair.play(&[played]);
    }
    pair.black.ok("resign");
    let live = [pair.white.notice("turn"), pair.black.notices.pop().unwrap()];
    let mut viewer = server.client();
    viewer.ok("replay 1");
    assert_eq!(viewer.ok("auto")["clocks"], json!({"black": 60_000, "white": 60_000}));
    for (turn, pause) in live.iter().zip([300, 20]) {
        let step = viewer.notice("step");
        assert_eq!(step["clocks"], turn["clocks"]);
        assert!(number(&step["cause"]["spent_ms"]) >= pause);
    }

    let copy = server.scratch("copy.jsonl");
    std::fs::write(&copy, server.output(&["export", "1", "--format", "jsonl"])).unwrap();
    server.output(&["import", &copy]);
    let imported = viewer.ok("games imported")["games"][0]["game"].clone();
    assert_eq!(viewer.ok(&format!("board {imported} 2"))["clocks"], live[1]["clocks"]);
}

/// Opens game 1 as Black and leaves it. Gives a friend who has then joined.
/// Both use the first server, since another learns only a moment later that the host has left.
fn join_while_host_is_away(server: &Server, options: &str) -> Client {
    let mut host = Client::json(open(&server.address));
    host.ok(&format!("new othello vs anyone {options} key {BLACK_KEY}"));
    host.ok("Q");
    let mut friend = Client::json(open(&server.address));
    friend.ok(&format!("join 1 key {WHITE_KEY}"));
    friend
}

#[test]
fn the_clocks_wait_for_a_host_who_is_away_even_through_a_restart() {
    let mut server = Server::start();
    let mut friend = join_while_host_is_away(&server, "clock 0.02+0");
    assert_eq!(friend.event("awaited")["seat"], "black");
    sleep(Duration::from_millis(1_300));
    server.crash_and_restart();
    let waiting = json!({"awaited": "black", "clocks": {"black": 1200, "white": 1200}});
    assert_has(&server.client().ok("board 1"), waiting);
    let shown = Client::text(server.socket()).say("board 1");
    assert!(shown.contains("The clocks wait for Black (guest) to come back."), "{shown}");

    let Pair { black: mut host, white: _friend } = Pair::resume(&server);
    let (arrived, finished) = (host.event("arrived"), host.event("finished"));
    assert_has(&finished, json!({"reason": "time", "winner": "white"}));
    assert!(number(&finished["at"]) - number(&arrived["at"]) >= 1_200);
    server.output(&["verify"]);
    let copy = server.scratch("copy.jsonl");
    std::fs::write(&copy, server.output(&["export", "1", "--format", "jsonl"])).unwrap();
    server.output(&["import", &copy]);
    assert_eq!(tags(&host.log(2)), tags(&host.log(1)));
}

#[test]
fn a_friend_who_moves_first_can_cancel_until_the_host_is_back() {
    for is_host_back in [false, true] {
        let server = Server::start();
        let mut friend = join_while_host_is_away(&server, "clock 5+0 as white");
        friend.ok("f5");
        assert_eq!(friend.ok("board")["clocks"], json!({"black": 300_000, "white": 300_000}));
        if is_host_back {
            let mut host = server.client();
            host.ok(&format!("resume 1 {BLACK_KEY}"));
            friend.event("arrived");
            friend.refused("cancel", "game-full");
        } else {
            friend.ok("cancel");
            assert_has(&friend.event("finished"), json!({"reason": "aborted", "winner": null}));
        }
    }
}

#[test]
fn a_host_cannot_start_the_clocks_while_the_friend_is_gone() {
    // Another server would learn only after a moment that a player has left.
    let server = Server::alone(&[]);
    let mut friend = join_while_host_is_away(&server, "clock 5+0 as white");
    friend.play(&["f5", "Q"]);
    let mut host = server.client();
    host.play(&[&format!("resume 1 {BLACK_KEY}"), "d6"]);
    assert_has(&host.ok("Q"), json!({"awaited": "black", "moves": 2}));

    friend.ok("resume 1");
    friend.refused("c3", "not-started");
    host.ok("resume 1");
    assert_eq!(friend.event("arrived")["seat"], "black");
    friend.ok("c3");
    let expected = ["awaited", "moved", "awaited", "moved", "arrived", "moved"];
    assert_eq!(tags(&host.log(1))[2..], expected);
    server.output(&["verify"]);
}

#[test]
fn a_host_who_never_saw_the_start_loses_neither_by_a_claim_nor_by_waiting() {
    for options in ["", "clock 5+0"] {
        let server = Server::with(&["--abandon-after", "1"]);
        let mut friend = join_while_host_is_away(&server, options);
        friend.refused("readmit", "not-allowed");
        friend.ok("claim");
        assert_has(&friend.event("finished"), json!({"reason": "aborted", "winner": null}));
        assert_eq!(friend.ok("claim @2")["duplicate"], true);
    }
    for options in ["clock 0.001+0", "days 1/86400"] {
        let server = Server::with(&["--expire-after", "2"]);
        let mut friend = join_while_host_is_away(&server, options);
        assert_has(&friend.event("finished"), json!({"reason": "aborted", "expired": true}));
        server.output(&["verify"]);
    }
}

#[test]
fn the_screen_shows_clocks_that_wait_for_the_host_and_offers_to_cancel() {
    let server = Server::start();
    server.client().play(&["new othello vs anyone clock 5+0", "Q"]);
    let screen = Terminal::open(&server);
    screen.enter("join 1");
    screen.see("The clocks wait for the host.");
    sleep(Duration::from_millis(1_100));
    screen.enter("say Hello?");
    screen.see("Hello?");
    screen.see_no("4:5");
    screen.click(screen.see("cancel"));
    screen.see("The game was cancelled.");
}

#[test]
#[ignore = "needs faketime"]
fn a_real_wall_clock_that_is_stepped_stops_no_clock_and_loses_no_game() {
    let mut server = Server::on_files();
    server.restart_with_wall_clock("+0");
    let mut pair = Pair::start_with(&server, "clock 5+0");
    for (offset, played) in [("+1d", "f5"), ("-1h", "d6")] {
        std::fs::write(server.scratch("offset"), offset).unwrap();
        sleep(Duration::from_millis(1_200));
        pair.play(&[played]);
    }
    server.crash_and_restart();
    Pair::resume(&server).black.ok("c3");
    let log = server.client().log(1);
    assert_eq!(tags(&log[2..]), ["moved", "moved", "outage", "set-back", "moved"]);
    assert!(log[2..4].iter().all(|event| number(&event["spent_ms"]) >= 1_200), "{log:?}");
    server.output(&["verify"]);
}

#[test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES and faketime"]
fn servers_whose_wall_clocks_differ_by_a_day_time_a_game_alike() {
    let url = new_database();
    let mut servers = [(); 2].map(|()| Server::on_database(&url, &[]));
    for (server, offset) in servers.iter_mut().zip(["-1h", "+1d"]) {
        server.restart_with_wall_clock(offset);
    }
    let [mut black, mut white] = servers.each_ref().map(Server::client);
    black.ok("new othello vs anyone clock 5+0");
    white.ok("join 1");
    for (mover, played) in [(&mut black, "f5"), (&mut white, "d6")] {
        sleep(Duration::from_millis(500));
        mover.ok(played);
    }
    let log = black.log(1);
    assert!(!tags(&log).contains(&"set-back"), "{log:?}");
    assert!(number(&log.last().unwrap()["spent_ms"]) > 0, "{log:?}");
    assert!(number(&log.last().unwrap()["at"]) - number(&log[0]["at"]) < 3_600_000, "{log:?}");
}
