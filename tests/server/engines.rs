//! `fliplog engine` in both of its protocols, and the sample programs.

use std::process::Command;

use crate::harness::*;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

fn engine(input: &str) -> String {
    let ran = run(&["engine", "--level", "3"], input.as_bytes());
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    ran.stdout
}

#[test]
fn it_speaks_gtp() {
    let exchange = [
        ("7 protocol_version", "=7 2"),
        ("known_command genmove # a comment", "= true"),
        ("boardsize 10", "? unacceptable size"),
        ("undo", "? cannot undo"),
        ("play white f5", "? illegal move"),
        ("play black pass", "? illegal move"),
        ("play black z9", "? syntax error"),
        ("time_left black 1e999 0", "? syntax error"),
        ("final_score", "? cannot score"),
        ("dance", "? unknown command"),
        ("PLAY B F5\r", "= "),
        ("undo", "= "),
    ];
    let (commands, replies): (Vec<_>, Vec<_>) = exchange.into_iter().unzip();
    assert_eq!(engine(&commands.join("\n\n")), replies.join("\n\n") + "\n\n");

    let shortest_game = ["b d3", "w c3", "b b3", "w d2", "b e1", "w d6", "b d7", "w e3"];
    let plays: String = shortest_game.iter().map(|played| format!("play {played}\n")).collect();
    let replies = engine(&(plays + "genmove b\ngenmove w\nfinal_score\nquit\nname\n"));
    assert!(replies.ends_with("= f4\n\n= pass\n\n= B+64\n\n= \n\n"), "{replies}");
}

#[test]
fn it_speaks_nboard_and_passes_only_when_it_must() {
    let game = |moves| format!("set game (;GM[Othello]TY[8]BO[8 *O-{} O]{moves};)", "*".repeat(61));
    let lines = [
        "nboard 2",
        "set depth 4",
        &game(""),
        "ping 1",
        "go",
        "move PA",
        "hint 2",
        "go",
        "move a1",
        &game("W[PA]"),
        "go",
        "learn",
    ];
    let replies = engine(&lines.join("\n"));
    let starts = [
        "set myname fliplog",
        "pong 1",
        "=== PA",
        "search C1 64 0 100%",
        "status",
        "=== C1/64/",
        "status \"move a1\" was left out",
        "=== C1/",
        "learned",
    ];
    assert_eq!(replies.lines().count(), starts.len(), "{replies}");
    assert!(replies.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{replies}");
}

#[test]
fn match_and_bridge_take_both_protocols() {
    let command = format!("{BINARY} engine --level 1");
    let report =
        output(&["match", &command, &format!("nboard:{command}"), "--games", "12", "--seed", "1"]);
    assert!(report.lines().count() == 14 && !report.contains("forfeits"), "{report}");

    let server = Server::start();
    for protocol in [&[][..], &["--nboard"]] {
        let seek = ["bridge", "--connect", &server.address, "--seek", "new othello vs bot 1"];
        output(&[&seek, protocol, &["--", BINARY, "engine", "--level", "1"]].concat());
    }
    let games = json_lines(&server.output(&["games", "--json"]));
    assert_eq!(Vec::from_iter(games.iter().map(|it| &it["result"]["reason"])), ["no-moves"; 2]);
}

#[test]
#[ignore = "needs python3"]
fn the_sample_engine_plays_a_match() {
    let report = output(&[
        "match",
        &format!("python3 {SAMPLES}/engine.py"),
        "bot:1",
        "--games",
        "6",
        "--clock",
        "5+0",
    ]);
    assert!(report.lines().count() == 8 && !report.contains("forfeits"), "{report}");
}

pub fn sample_bot(server: &Server, command: &str) -> Command {
    let (host, port) = server.address.split_once(':').unwrap();
    let mut python = Command::new("python3");
    python.args(["-B", &format!("{SAMPLES}/bot.py"), host, port, command]);
    python
}

#[test]
#[ignore = "needs python3"]
fn three_sample_bots_play_a_tournament_across_a_restart() {
    let mut server = Server::start();
    let mut organiser = server.member("olga");
    organiser.ok("tournament new robin othello break 0");
    let bots = ["ann", "bob", "cat"].map(|name| {
        server.member(name);
        Program::start(
            sample_bot(&server, "enter 1").env("FLIPLOG_LOGIN", format!("{name} {PASSWORD}")),
        )
    });
    eventually("all have entered", || organiser.ok("standings 1")["standings"][2].is_object());
    organiser.ok("tournament start 1");
    server.crash_and_restart_in_place();
    for bot in bots {
        bot.output();
    }
    let games = json_lines(&server.output(&["games", "--json"]));
    assert_eq!(Vec::from_iter(games.iter().map(|it| &it["result"]["reason"])), ["no-moves"; 3]);
}
