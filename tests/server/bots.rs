//! The house bot, GTP engines through the bridge, and the client in the docs.

use std::process::Command;

use serde_json::{Value, json};

use crate::harness::*;

const RHINO: &str = "/usr/games/gtp-rhino";

/// Plays its first legal move at each turn, up to move `until` or the end. Gives the board.
fn play_on(client: &mut Client, seat: &str, until: u64) -> Value {
    loop {
        let board = client.ok("board");
        if board["status"] == "finished" || board["moves"].as_u64() >= Some(until) {
            return board;
        } else if board["turn"] == seat {
            let legal = client.ok("L");
            client.ok(legal["legal"][0].as_str().unwrap());
        } else {
            client.read().unwrap();
        }
    }
}

#[test]
fn the_bot_plays_both_games_to_the_end_and_a_rematch_swaps_seats() {
    let server = Server::start();
    let mut client = server.client();
    for (line, seat, next) in [
        ("new othello vs bot 3", "black", "white"),
        ("new spot 4 vs bot as player2", "player2", "player1"),
    ] {
        client.ok(line);
        assert_has(client.events.last().unwrap(), json!({"event": "started", "identity": "bot"}));
        assert_eq!(play_on(&mut client, seat, 99)["status"], "finished");
        assert_eq!(client.ok("rematch")["seat"], next);
        client.ok("resign");
    }
    client.refused("new othello vs bot 6", "bad-argument");
    server.output(&["verify"]);
}

#[test]
fn the_bot_grants_undos_declines_draws_and_moves_once_after_a_restart() {
    let mut server = Server::start();
    let mut client = server.client();
    client.ok(&format!("new othello vs bot 5 key {BLACK_KEY}"));
    client.play(&["f5", "undo", "draw", "d3"]);
    assert_eq!(
        tags(&client.events).iter().filter(|&&it| it == "undone" || it == "declined").count(),
        2
    );
    let before = play_on(&mut client, "black", 5);
    server.crash_and_restart();
    let moves = || server.output(&["export", "1", "--format", "transcript"]).trim().len() / 2;
    eventually("the bot has moved with nobody there", || moves() >= 6);
    assert_has(&server.client().ok("board 1"), json!({"moves": 6, "turn": "black", "offer": null}));
    assert_eq!(before["status"], "playing");
}

#[test]
fn a_game_that_is_never_quiet_does_not_keep_the_bot_from_moving() {
    let server = Server::alone(&["--max-events-per-game", "10000000"]);
    let mut client = server.client();
    client.ok("new othello vs bot 1");
    client.send(&format!("f5{}", "\nsay hurry".repeat(1_000)));
    let began = std::time::Instant::now();
    while client.events.drain(..).all(|event| event["event"] != "moved" || event["seat"] != "white")
    {
        assert!(began.elapsed() < PATIENCE);
        client.ok("say hurry");
    }
}

#[test]
fn the_bot_minds_its_clock() {
    let server = Server::start();
    let mut client = server.client();
    // At its usual pace it would need half as long again.
    client.ok("new othello vs bot 5 clock 0.2+0");
    assert_has(
        &play_on(&mut client, "black", 99)["result"],
        json!({"reason": "no-moves", "winner": "white"}),
    );
}

#[test]
fn hints_are_for_solo_games_the_bot_and_finished_games() {
    let server = Server::start();
    let mut pair = Pair::start(&server);
    let moves = random_game(3);
    pair.play(&moves[..50]);
    pair.black.refused("hint", "not-allowed");
    pair.play(&moves[50..]);
    pair.black.refused("hint", "game-over");
    pair.black.play(&["replay", "goto 52"]);
    let hint = pair.black.ok("hint");
    assert_eq!(hint["exact"], true);
    pair.black.play(&["fork", hint["move"].as_str().unwrap()]);
    pair.black.ok("new spot 3 vs bot");
    let hint = pair.black.ok("hint");
    pair.black.ok(hint["move"].as_str().unwrap());
}

fn bridge(server: &Server, flags: &[&str]) -> Program {
    let mut command = Command::new(BINARY);
    command.args(["bridge", "--connect", &server.address]).args(flags);
    Program::start(command.args(["--", RHINO, "--level", "2"]).env("FLIPLOG_PASSWORD", PASSWORD))
}

#[test]
#[ignore = "needs gtp-rhino"]
fn rhino_plays_whole_games_through_the_bridge_with_passes_and_restarts() {
    let mut server = Server::start();
    server.client().play(&[&["new othello"], &TO_A_PASS[..]].concat());
    for seat in ["black", "white"] {
        let mut client = server.client();
        let game =
            client.ok(&format!("fork 1 vs anyone as {seat} clock 10+0 key {BLACK_KEY}"))["game"]
                .to_string();
        let rhino = bridge(&server, &["--join", &game]);
        for until in [20, 21, 40] {
            play_on(&mut client, seat, until);
            server.crash_and_restart_in_place();
            client = server.client();
            client.ok(&format!("resume {game} {BLACK_KEY}"));
        }
        assert_eq!(play_on(&mut client, seat, 99)["result"]["reason"], "no-moves");
        assert!(tags(&client.log(game.parse().unwrap())).contains(&"passed"));
        assert_eq!(rhino.output().lines().count(), 2);
    }
}

#[test]
#[ignore = "needs gtp-rhino"]
fn two_bridges_play_a_tournament_game_and_a_challenge() {
    let server = Server::start();
    let mut members = ["ann", "bob"].map(|name| server.member(name));
    members[0].ok("tournament new robin othello");
    for member in &mut members {
        member.ok("enter 1");
    }
    let waiting = bridge(&server, &["--login", "bob", "--wait", "--games", "2"]);
    members[0].ok("tournament start 1");
    assert!(
        bridge(&server, &["--login", "ann", "--wait", "--games", "1"])
            .output()
            .starts_with("game 1: ")
    );
    assert!(bridge(&server, &["--seek", "new othello vs bob"]).output().starts_with("game 2: "));
    assert_eq!(waiting.output().lines().count(), 5);
}

#[test]
#[ignore = "needs gtp-rhino"]
fn a_waiting_bridge_declines_spot_claims_an_abandoned_game_and_counts_it_once() {
    let mut server = Server::with(&["--abandon-after", "1"]);
    server.member("rhino");
    let mut guest = server.client();
    guest.play(&["new spot 3 vs rhino", "new othello vs rhino"]);
    let rhino = bridge(&server, &["--login", "rhino", "--wait", "--games", "2"]);
    guest.event("started");
    assert_eq!(guest.event("finished")["declined"], true);
    // A game whose host has never moved would only be aborted.
    guest.ok("f5");
    eventually("the engine answers", || guest.ok("board 2")["moves"] == 2);
    server.crash_and_restart_in_place();
    let mut guest = server.client();
    eventually("it is claimed", || guest.ok("board 2")["result"]["reason"] == "abandoned");
    guest.ok("new othello vs rhino");
    guest.notice("turn");
    guest.ok("resign");
    assert_eq!(rhino.output().matches("won, 64-0").count(), 2);
}

/// An engine that writes each start and command to a file, and resigns at once.
fn resigning_bridge(server: &Server, flags: &[&str]) -> Program {
    let script = r#"echo start >> "$0"; while read -r line; do echo "$line" >> "$0"
        case $line in genmove*) printf '= resign\n\n';; *) printf '=\n\n';; esac; done"#;
    let mut command = Command::new(BINARY);
    command.args(["bridge", "--connect", &server.address]).args(flags);
    command.args(["--", "sh", "-c", script, &server.scratch("heard")]);
    Program::start(command.env("FLIPLOG_PASSWORD", PASSWORD))
}

#[test]
fn a_match_alternates_colours_and_gives_the_engines_own_score_first_and_a_total() {
    let server = Server::start();
    let play = |seek| {
        let output = resigning_bridge(&server, &["--games", "3", "--seek", seek]).output();
        output.lines().map(|line| line.split_once(": ").unwrap().1).collect::<Vec<_>>().join("; ")
    };
    let [black, white] = ["black", "white"].map(|seat| format!("seated as {seat}; lost, 0-64"));
    let total = "0 won, 3 lost, 0 drawn, 0-192 in discs";
    assert_eq!(play("new othello vs bot 1"), format!("{black}; {white}; {black}; {total}"));
    assert_eq!(play("new othello vs bot AS white"), format!("{white}; {white}; {white}; {total}"));
}

#[test]
fn an_engine_is_told_each_games_time_control_and_started_afresh_to_forget_a_clock() {
    let server = Server::start();
    server.member("engine");
    let bridge = resigning_bridge(&server, &["--login", "engine", "--wait", "--games", "3"]);
    for clock in ["clock 5+3", "clock 1+0", ""] {
        let mut guest = server.client();
        guest.ok(&format!("new othello vs engine as white {clock}"));
        guest.event("finished");
    }
    bridge.output();
    let heard = std::fs::read_to_string(server.scratch("heard")).unwrap();
    let without_figures =
        |line| if str::starts_with(line, "time_left") { "time_left" } else { line };
    assert_eq!(
        heard.lines().map(without_figures).collect::<Vec<_>>().join("; "),
        "start; boardsize 8; clear_board; \
         time_settings 300 0 0; clear_board; time_left; genmove black; \
         time_settings 60 0 0; clear_board; time_left; genmove black; \
         start; boardsize 8; clear_board; time_settings 86400 1 0; clear_board; genmove black"
    );
}

#[test]
fn the_bridge_names_an_engine_that_is_missing_or_dies() {
    for (engine, cause) in
        [("no-such-engine", "cannot start no-such-engine"), ("true", "the engine stopped")]
    {
        let ran = run(&["bridge", "--connect", "127.0.0.1:0", "--", engine], b"");
        assert!(ran.code == Some(1) && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
#[ignore = "needs python3"]
fn the_sample_bot_plays_a_whole_game_across_a_restart() {
    let mut server = Server::start();
    let mut client = server.client();
    client.ok(&format!("new othello vs anyone key {BLACK_KEY}"));
    let program = Program::start(&mut crate::engines::sample_bot(&server, "join 1"));
    play_on(&mut client, "black", 11);
    server.crash_and_restart_in_place();
    client = server.client();
    client.ok(&format!("resume 1 {BLACK_KEY}"));
    assert_eq!(play_on(&mut client, "black", 99)["result"]["reason"], "no-moves");
    assert!(program.output().starts_with("Winner: "));
}
