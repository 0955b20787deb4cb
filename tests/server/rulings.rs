//! Tournaments in which people do not turn up, come late, or are ruled against.

use serde_json::{Value, json};

use crate::harness::*;

/// Ann organises, and the others play. It has started.
fn started<const N: usize>(server: &Server, plan: &str, names: [&str; N]) -> (Client, [Client; N]) {
    let mut ann = server.member("ann");
    ann.ok(&format!("tournament new {plan}"));
    let mut players = names.map(|name| server.member(name));
    for player in &mut players {
        player.ok("enter 1");
    }
    ann.ok("tournament start 1");
    (ann, players)
}

fn round(reader: &mut Client, number: usize) -> Value {
    eventually("the round is paired", || reader.ok("standings 1")["round"] == number);
    reader.ok("standings 1")["pairings"][number - 1].clone()
}

fn settle(organiser: &mut Client, round: &Value, score: &str) {
    for game in round["games"].as_array().unwrap() {
        organiser.ok(&format!("tournament result 1 {} {score}", game["game"]));
    }
}

#[test]
fn a_ruling_ends_the_game_unrated_and_both_are_told() {
    let mut server = Server::start();
    let (mut ann, [mut bob, mut cat]) =
        started(&server, "swiss othello clock 5+0 rated", ["bob", "cat"]);
    bob.play(&["resume 1", "f5"]);
    ann.ok("tournament result 1 1 1-0");
    assert_has(&bob.event("finished"), json!({"reason": "ruled", "winner": "black"}));
    for player in [&mut bob, &mut cat] {
        assert_has(
            &player.notice("ruled"),
            json!({"game": 1, "points": {"black": 1.0, "white": 0.0}}),
        );
    }
    server.crash_and_restart();
    for name in ["bob", "cat"] {
        let rating = &server.client().ok(&format!("profile {name}"))["ratings"]["othello"];
        assert_has(rating, json!({"rating": 1500, "wins": 0, "losses": 0}));
    }
    server.output(&["verify"]);
    let record = server.scratch("ruled.jsonl");
    std::fs::write(&record, server.output(&["export", "1", "--format", "jsonl"])).unwrap();
    Server::unstarted().output(&["import", &record]);
}

#[test]
fn the_organiser_removes_a_no_show_who_may_come_back() {
    let server = Server::start();
    let (mut ann, [mut bob, mut cat, mut dan]) =
        started(&server, "robin othello break 60", ["bob", "cat", "dan"]);
    bob.refused("tournament remove 1 cat", "not-allowed");
    ann.refused("tournament remove 1 eve", "not-allowed");
    assert_eq!(
        ann.ok("tournament remove 1 Cat")["standings"].to_string().matches("true").count(),
        1
    );
    cat.notice("removed");
    assert_has(&dan.notice("ruled"), json!({"game": 1}));
    let game = &round(&mut ann, 1)["games"][0];
    let winner = ["black", "white"].into_iter().find(|seat| game["points"][seat] == 1.0);
    assert_eq!(game["players"][winner.unwrap()], "dan");
    cat.ok("enter 1");
    bob.ok("tournament leave 1");
    bob.refused("enter 1", "not-allowed");
}

#[test]
fn whoever_forfeits_unseen_is_not_paired_again() {
    let server = Server::start();
    let names = ["bob", "cat", "dan", "eve"];
    let (mut ann, [bob, _cat, _dan, _eve]) = started(&server, "swiss othello break 0", names);
    drop(bob);
    eventually("he is gone", || ann.ok("profile bob")["online"] == false);
    let first = round(&mut ann, 1);
    assert_eq!(first["games"][0]["players"]["black"], "bob");
    settle(&mut ann, &first, "0-1");
    let second = round(&mut ann, 2);
    assert!(!second.to_string().contains("bob"), "{second}");
    assert_eq!([&second["games"], &second["byes"]].map(|it| it.as_array().unwrap().len()), [1, 1]);
}

#[test]
fn a_game_that_both_have_left_is_a_double_forfeit() {
    let server = Server::start();
    let (mut ann, players) = started(&server, "swiss spot 5", ["bob", "cat"]);
    let [mut bob, mut cat] = players;
    bob.play(&["resume 1", "1 1 +"]);
    cat.play(&["resume 1", "2 3 +"]);
    for mut player in [bob, cat] {
        player.ok("tournament leave 1");
    }
    eventually("it is over", || ann.ok("standings 1")["status"] == "finished");
    assert_eq!(round(&mut ann, 1)["games"][0]["points"], json!({"player1": 0.0, "player2": 0.0}));
    assert_has(&ann.ok("board 1")["result"], json!({"reason": "ruled", "double_forfeit": true}));
}

#[test]
fn a_rated_game_in_which_both_have_moved_is_no_double_forfeit() {
    let server = Server::start();
    let (mut ann, [mut bob, mut cat]) = started(&server, "swiss othello rated", ["bob", "cat"]);
    bob.play(&["resume 1", "f5", "Q"]);
    cat.play(&["resume 1", "d6", "Q"]);
    ann.ok("tournament remove 1 bob");
    ann.ok("tournament remove 1 cat");
    assert_eq!(ann.ok("board 1")["status"], "playing");
}

/// Bob beat Cat 64 to 0 with the shortest game, and Ann has corrected that to 28-36.
fn assert_is_corrected_everywhere(server: &Server) {
    let (mut reader, mut text) = (server.client(), Client::text(server.socket()));
    let result = json!({
        "winner": "white",
        "reason": "corrected",
        "discs": {"black": 13, "white": 0},
        "score": {"black": 28, "white": 36},
    });
    assert_eq!(reader.ok("board 1")["result"], result);
    assert_eq!(reader.ok("games")["games"][0]["result"], result);
    let sentence = "The organiser corrected the result. White (cat*) won, 28-36.";
    for (line, expected) in [
        ("board 1", sentence),
        ("log 1", "White (cat*) won, 28-36."),
        ("games", "28-36 corr."),
        ("games totals", "Won by the first to move: 0. By the second: 1."),
        ("standings 1 crosstable", "w+36*"),
    ] {
        let shown = text.say(line);
        assert!(shown.contains(expected), "{line}: {shown}");
    }
    assert_eq!(reader.ok("explore e6")["wins"], json!({"black": 0, "white": 1}));
    assert_records_are_corrected(server, "1");
    assert_eq!(
        reader.ok("export 1 pgn")["text"],
        server.output(&["export", "1", "--format", "pgn"])
    );
    assert_has(&reader.ok("profile bob")["ratings"]["othello"], json!({"wins": 1, "losses": 0}));
    server.output(&["verify"]);
}

fn assert_records_are_corrected(server: &Server, game: &str) {
    let remark = "The organiser corrected the result. The game had ended 64-0.";
    for (format, parts) in [
        ("pgn", ["[Result \"28-36\"]", &format!("{{{remark}}}\n28-36")]),
        ("ggf", ["RE[-8.000]", &format!("CO[{remark}]")]),
        ("jsonl", [r#""event":"corrected""#, r#""score":{"black":28,"white":36}"#]),
    ] {
        let record = server.output(&["export", game, "--format", format]);
        assert!(parts.iter().all(|part| record.contains(part)), "{record}");
        let (copy, file) = (Server::unstarted(), server.scratch(&format!("game.{format}")));
        std::fs::write(&file, record).unwrap();
        copy.output(&["import", &file]);
        assert!(copy.output(&["export", "1", "--format", "pgn"]).contains("[Result \"28-36\"]"));
    }
}

#[test]
fn a_correction_reaches_the_game_its_records_and_the_lists() {
    let mut server = Server::start();
    let (mut ann, mut players) = started(&server, "swiss othello rated", ["bob", "cat"]);
    for (number, square) in SHORTEST_GAME.into_iter().enumerate() {
        players[number % 2].play(&["resume 1", square]);
    }
    let screen = Terminal::open(&server);
    screen.enter("watch 1");
    screen.see("won by 13 discs");
    for score in ["0-0", "28-36", "28-36"] {
        ann.ok(&format!("tournament result 1 1 {score}"));
    }
    assert_has(&players[0].event("corrected"), json!({"winner": null, "double_forfeit": true}));
    screen.see("corrected the result. White (cat*) won, 28-36");
    assert!(tags(&ann.log(1)).ends_with(&["finished", "corrected", "corrected"]));
    assert_is_corrected_everywhere(&server);
    server.crash_and_restart();
    assert_is_corrected_everywhere(&server);
}

#[test]
fn so_does_one_that_only_the_tournaments_log_has() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/0.1.0/data");
    let mut server = Server::on_copy_of(folder);
    assert_records_are_corrected(&server, "7");
    server.launch();
    let mut reader = server.client();
    eventually("the game has it", || tags(&reader.log(7)).ends_with(&["finished", "corrected"]));
    assert_records_are_corrected(&server, "7");
    let listed = reader.ok("games tournament 1");
    assert_has(&listed["games"][3]["result"], json!({"winner": "white", "reason": "corrected"}));
    // The late entrant and the player who withdrew have each missed a round.
    let rows = &reader.ok("standings 1")["standings"];
    assert_eq!([&rows[3]["brightwell"], &rows[4]["brightwell"]], [35 + 35, 9 + 32]);
    assert_eq!(listed["games"][2]["result"]["reason"], "ruled");
    server.output(&["verify"]);
}

#[test]
fn a_spot_game_is_corrected_by_its_winner_alone() {
    let server = Server::start();
    let (mut ann, [mut bob, _cat]) = started(&server, "swiss spot 5", ["bob", "cat"]);
    bob.play(&["resume 1", "resign"]);
    ann.ok("tournament result 1 1 0-1");
    assert_eq!(ann.ok("board 1")["result"]["reason"], "resigned");
    ann.ok("tournament result 1 1 draw");
    assert_eq!(ann.ok("board 1")["result"], json!({"winner": null, "reason": "corrected"}));
    assert!(Client::text(server.socket()).say("games").contains("draw corr."));
}

#[test]
fn a_player_who_is_paired_just_moves() {
    let server = Server::start();
    let (_ann, [mut bob, cat]) = started(&server, "swiss othello clock 5+0", ["bob", "cat"]);
    bob.notice("paired");
    assert_has(&bob.ok("f5"), json!({"game": 1, "seq": 3}));
    drop(cat);
    let mut cat = Client::text(server.socket());
    cat.say(&format!("login cat {PASSWORD}"));
    assert!(cat.say("d6").contains("You played d6."));
    assert_eq!(bob.notice("turn")["seq"], 4);
}

#[test]
fn a_late_entrant_gets_no_bye_and_text_shows_an_earlier_correction() {
    let server = Server::start();
    let (mut ann, _players) =
        started(&server, "swiss othello rounds 3 break 0", ["bob", "cat", "dan", "eve"]);
    let mut fay = server.member("fay");
    fay.ok("enter 1");
    for number in 1..=2 {
        let paired = round(&mut ann, number);
        assert_ne!(paired["byes"], json!(["fay"]));
        settle(&mut ann, &paired, "40-24");
    }
    round(&mut ann, 3);
    ann.ok("tournament result 1 1 20-44");
    let mut reader = Client::text(server.socket());
    let table = reader.say("standings 1");
    assert!(table.contains("Corrected in round 1:\n  Game 1: bob - cat, 20-44"), "{table}");
    assert!(reader.say("standings 1 round 2").contains("\nRound 2:\n"));
    ann.refused("standings 1 round 4", "bad-argument");
}
