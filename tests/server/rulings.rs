//! Tournaments in which people do not turn up, come late, or are ruled against.

use serde_json::{Value, json};

use crate::harness::*;

/// Ann organises, and the others play. It has started.
fn started<const N: usize>(server: &Server, plan: &str, names: [&str; N]) -> (Client, [Client; N]) {
    let mut ann = server.member("ann");
    ann.ok(&format!("tournament new {plan}"));
    let mut players = names.map(|name| server.member(name));
    players.iter_mut().for_each(|player| _ = player.ok("enter 1"));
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
