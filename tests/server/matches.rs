//! Balanced openings, and `fliplog match`.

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
    let flags = ["--connect", &server.address, "--games", "5", "--seed", "1"];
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
    assert!(score.contains(&format!("{} won", totals["wins"])), "{score}");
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
