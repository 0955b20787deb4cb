//! Balanced openings, and `fliplog match`.

use rustix::process::{Pid, Signal};
use serde_json::{Value, json};

use crate::harness::*;

fn opening_of(client: &mut Client, game: &Value) -> Vec<Value> {
    client.log(game.as_u64().unwrap())[1..9].iter().map(|it| it["move"].clone()).collect()
}

#[test]
fn an_opening_is_eight_logged_moves_before_the_start() {
    let server = Server::start();
    let mut pair = Pair::start_with(&server, "opening random clock 5+0");
    let log = pair.black.log(1);
    assert_eq!(tags(&log), [&["created"], &["moved"; 8][..], &["started"]].concat());
    assert_has(&pair.white.ok("board"), json!({"moves": 8, "turn": "black", "opening": true}));
    assert_eq!(pair.white.ok("explore f5")["count"], 0);
    pair.black.play(&["resign", "rematch"]);
    pair.white.ok("rematch");
    assert_eq!(pair.white.ok("board")["moves"], 8);

    let mut client = server.member("ann");
    let mut open = |terms: &str| {
        let game = client.ok(&format!("new othello {terms}"))["game"].clone();
        opening_of(&mut client, &game)
    };
    assert_eq!(open("opening 7"), open("vs bot 1 opening 7"));
    let first = open("opening random");
    assert!((0..5).any(|_| open("opening random") != first));
    for line in ["new spot 4 opening random", "new othello opening 1001", "fork 1 opening 7"] {
        client.refused(line, "bad-argument");
    }
    client.refused("new othello vs anyone rated opening 7", "not-allowed");
    let game = client.ok("new othello vs anyone rated opening random")["game"].clone();
    server.member("bob").ok(&format!("join {game}"));
    client.refused("undo", "nothing-to-undo");
    client.refused("undo to 0", "nothing-to-undo");
}

#[test]
fn a_match_plays_each_opening_with_both_colours_and_reports_what_the_log_has() {
    let server = Server::start();
    let flags = ["--connect", &server.address, "--games", "5", "--seed", "1", "--jobs", "1"];
    let report = output(&[&["match", "bot:2", "bot:1"], &flags[..]].concat());
    let (mut client, games) = (server.client(), json_lines(&server.output(&["games", "--json"])));
    assert_eq!(games.len(), 6);
    for pair in games.chunks(2) {
        assert_eq!(
            opening_of(&mut client, &pair[0]["game"]),
            opening_of(&mut client, &pair[1]["game"])
        );
        assert_eq!(pair[0]["players"], json!({"black": "bot-2", "white": "bot-1"}));
        assert_eq!(pair[1]["players"], json!({"black": "bot-1", "white": "bot-2"}));
    }
    let totals = client.ok("games player bot-2 totals")["totals"]["players"][0].clone();
    let [score, elo] = report.lines().skip(6).collect::<Vec<_>>()[..] else { panic!("{report}") };
    assert!(score.starts_with("bot:2 against bot:1: "), "{score}");
    assert!(score.contains(&format!("{} won", totals["wins"])), "{score} {totals}");
    assert!(elo.starts_with("Elo difference: "));

    for (first, cause) in [("bot:9", "1 to 5"), ("no-such-engine -x", "no-such-engine")] {
        let ran = run(&[&["match", first, "bot:1"], &flags[..]].concat(), b"");
        assert!(ran.code == Some(1) && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
#[ignore = "needs gtp-rhino"]
fn an_engine_plays_a_match_on_the_clock() {
    let server = Server::start();
    let flags = ["--connect", &server.address, "--games", "4", "--clock", "5+1"];
    output(&[&["match", "/usr/games/gtp-rhino -l 1", "bot:1"], &flags[..]].concat());
    let games = json_lines(&server.output(&["games", "--json"]));
    assert_eq!(Vec::from_iter(games.iter().map(|it| &it["result"]["reason"])), ["no-moves"; 4]);
}

/// A GTP engine that does this when it is asked for a move.
fn faulty_engine(server: &Server, name: &str, at_genmove: &str) -> String {
    let script = format!(
        r#"while read -r line; do case $line in genmove*) {at_genmove};; time_*) printf '? no\n\n';; *) printf '=\n\n';; esac; done"#
    );
    std::fs::write(server.scratch(name), script).unwrap();
    format!("sh {}", server.scratch(name))
}

#[test]
fn a_hang_a_crash_or_an_illegal_move_forfeits_the_game_and_the_match_goes_on() {
    let server = Server::start();
    for (name, at_genmove, cause) in [
        ("hangs", "sleep 1000", "time"),
        ("chatters", "yes thinking", "time"),
        ("crashes", "exit 3", "the engine stopped at \"genmove"),
        ("cheats", r"printf '= d4\n\n'", "d4 is illegal"),
        ("passes", r"printf '= pass\n\n'", "has a move, but answered"),
    ] {
        let engine = faulty_engine(&server, name, at_genmove);
        let clock = if cause == "time" { "0.03+0" } else { "5+0" };
        let ran = run(
            &[
                "match",
                "bot:1",
                &engine,
                "--games",
                "2",
                "--clock",
                clock,
                "--connect",
                &server.address,
            ],
            b"",
        );
        assert_eq!((ran.code, ran.stdout.matches(cause).count()), (Some(0), 2), "{}", ran.stdout);
        assert!(ran.stdout.contains("2 won, 0 lost, 0 drawn, 128-0 in discs"), "{}", ran.stdout);
        assert_eq!(ran.stderr.matches("refuses time_settings").count(), 1, "{}", ran.stderr);
    }
    assert_eq!(server.client().ok("games playing")["games"], json!([]));

    let hangs = faulty_engine(&server, "hangs", "sleep 1000");
    let report = output(&["match", &hangs, "true", "--games", "2", "--move-limit", "0.1"]);
    assert_eq!(report.matches("true forfeits: the engine stopped").count(), 2, "{report}");
    let report = output(&["match", &hangs, "bot:1", "--games", "2", "--move-limit", "1"]);
    assert_eq!(report.matches("did not answer \"genmove").count(), 2, "{report}");
}

#[test]
fn any_number_of_players_give_a_crosstable_with_no_server() {
    let play = |format: &[&str]| {
        let players =
            ["match", "bot:1", "bot:2", "bot:1", "true =1+1", "--games", "4", "--seed", "3"];
        output(&[&players, format].concat())
    };
    let result = json_lines(&play(&["--json"])).remove(0);
    let standings = result["standings"].as_array().unwrap();
    assert_eq!(result["games"].as_array().unwrap().len(), 6 * 4);
    assert_has(&standings[3], json!({"player": "true =1+1", "points": 0.0, "forfeits": 12}));
    for (row, own) in standings.iter().enumerate() {
        let against = |column: usize| own["against"][column].as_f64();
        assert_eq!((0..4).filter_map(against).sum::<f64>(), own["points"]);
        for (column, other) in standings.iter().enumerate() {
            let both = against(column).zip(other["against"][row].as_f64());
            assert_eq!(both.map(|(own, other)| own + other), (row != column).then_some(4.0));
        }
    }
    let (csv, text) = (play(&["--csv"]), play(&[]));
    assert_eq!(csv.lines().count(), 5);
    assert!(csv.ends_with("4,\"true =1+1\",0,12,0,0,12,0,12,0,0,0,\n"), "{csv}");
    let first =
        format!("1,{},{}", standings[0]["player"], standings[0]["points"].as_f64().unwrap());
    assert!(csv.lines().nth(1).unwrap().starts_with(&first), "{csv}");
    assert!(text.contains("bot:1 (2)") && text.contains("Forfeits"), "{text}");
}

#[test]
fn ctrl_c_gives_the_score_so_far_and_leaves_no_game_in_play() {
    let server = Server::start();
    let played_once = server.scratch("played");
    let then_hangs =
        format!(r"[ -e {played_once} ] && sleep 1000; touch {played_once}; printf '= resign\n\n'");
    let engine = faulty_engine(&server, "engine", &then_hangs);
    let mut command = std::process::Command::new(BINARY);
    command.args(["match", "bot:1", &engine, "--jobs", "1", "--connect", &server.address]);
    let running = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut client = server.client();
    eventually("the second game has begun", || client.ask("board 2")["status"] == "playing");
    rustix::process::kill_process(Pid::from_child(&running), Signal::INT).unwrap();
    let ended = running.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&ended.stdout).contains("1 won, 0 lost"));
    assert_eq!(
        (ended.status.code(), &client.ok("board 2")["status"]),
        (Some(1), &json!("finished"))
    );
}
