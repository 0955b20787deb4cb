//! An evening's tournament, as its organiser runs it.

use serde_json::{Value, json};

use crate::harness::*;

/// The first organises tournament 1 on these terms, and they all enter.
fn open<const N: usize>(server: &Server, terms: &str, names: [&str; N]) -> [Client; N] {
    let mut members = names.map(|name| server.member(name));
    members[0].ok(&format!("tournament new {terms}"));
    for member in &mut members {
        member.ok("enter 1");
    }
    members
}

/// Sets the result of each game of the latest round.
fn rule(organiser: &mut Client, score: impl Fn(&str, &str) -> &'static str) {
    let standings = organiser.ok("standings 1");
    let round = standings["pairings"].as_array().unwrap().last().unwrap();
    for board in round["games"].as_array().unwrap() {
        let [black, white] = ["black", "white"].map(|it| board["players"][it].as_str().unwrap());
        organiser.ok(&format!("tournament result 1 {} {}", board["game"], score(black, white)));
    }
}

fn column(standings: &Value, field: &str) -> Value {
    standings["standings"].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn rounds_are_held_and_called_and_announcements_last() {
    let mut server = Server::start();
    let terms = "swiss othello rounds 3 break 0 name Winter Open";
    let [mut ann, mut bob, _cat, _dan] = open(&server, terms, ["ann", "bob", "cat", "dan"]);
    ann.refused("tournament add 1 nobody", "unknown-player");
    for line in ["hold 1", "add 1 bob", "announce 1 Hello", "start 1 round 1"] {
        bob.refused(&format!("tournament {line}"), "not-allowed");
    }
    bob.ok("tournament leave 1");
    ann.refused("tournament add 1 bob", "not-allowed");
    bob.ok("enter 1");
    ann.refused("tournament start 1 round 2", "not-allowed");
    assert_eq!(ann.ok("tournament start 1 round 1")["round"], 1);
    assert_eq!(ann.ok("tournament hold 1")["held"], true);
    ann.ok("tournament announce 1 Tea @5 in room 2");
    assert_has(&bob.notice("announced"), json!({"name": "ann", "text": "Tea @5 in room 2"}));
    rule(&mut ann, |_, _| "40-24");
    bob.ok("tournament leave 1");
    ann.refused("tournament add 1 bob", "not-allowed");

    server.crash_and_restart();
    let (mut ann, mut eve) = (server.client(), server.member("eve"));
    ann.ok(&format!("login ann {PASSWORD}"));
    let held = eve.ok("enter 1");
    assert_has(&held, json!({"name": "Winter Open", "round": 1, "held": true}));
    assert_eq!(held["announcements"][0]["text"], "Tea @5 in room 2");
    for _ in 0..2 {
        let second = ann.ok("tournament start 1 round 2");
        assert_eq!((&second["round"], second.get("held")), (&json!(2), None));
        assert!(second["pairings"][1].to_string().contains("eve"));
    }
    assert_eq!(ann.ok("tournament result 1 1 0-1")["pairings"][0]["games"][0]["corrected"], true);
}

#[test]
fn it_starts_by_itself_at_its_time_once_two_have_entered() {
    let mut server = Server::start();
    let [mut ann] = open(&server, "robin othello in 0.01 opening random", ["ann"]);
    ann.refused("tournament new swiss othello at 2020-01-01T19:30", "bad-argument");
    ann.refused("tournament new swiss othello at teatime", "bad-argument");
    ann.refused("tournament new swiss spot 4 ties brightwell", "bad-argument");
    ann.refused(&format!("tournament new swiss othello name {}", "x".repeat(61)), "bad-argument");
    let later = ann.ok("tournament new swiss othello at 2100-01-01T01:00+01:00");
    assert_eq!(later["starts"], 4_102_444_800_000_u64);
    server.crash_and_restart();
    let mut bob = server.member("bob");
    bob.ok("enter 1");
    let game = bob.notice("paired")["game"].clone();
    assert_has(&bob.ok(&format!("board {game}")), json!({"moves": 8, "opening": true}));
}

#[test]
fn the_brightwell_quotient_counts_a_bye_as_a_draw_with_oneself() {
    let server = Server::start();
    let terms = "robin othello break 0 ties brightwell";
    let [mut ann, _bob, _cat] = open(&server, terms, ["ann", "bob", "cat"]);
    ann.ok("tournament start 1");
    for round in 1..=3 {
        eventually("the round starts", || ann.ok("standings 1")["round"] == round);
        rule(&mut ann, |black, white| match (black, white) {
            ("ann", "bob") => "40-24",
            ("bob", "ann") => "24-40",
            ("ann", "cat") => "50-14",
            ("cat", "ann") => "14-50",
            _ => "32-32",
        });
    }
    let standings = ann.ok("standings 1");
    assert_eq!(column(&standings, "points"), json!([3.0, 1.5, 1.5]));
    assert_eq!(column(&standings, "name"), json!(["ann", "bob", "cat"]));
    // Everyone's opponents have six points, when a bye stands for one's own.
    let discs = [40 + 50 + 32, 24 + 32 + 32, 14 + 32 + 32];
    assert_eq!(column(&standings, "brightwell"), json!(discs.map(|discs| discs + 6 * 6)));
}

#[test]
fn the_crosstable_is_text_csv_and_a_page_and_a_name_stays_text_in_each() {
    let server = Server::alone(&["--http", "127.0.0.1:0"]);
    let name = r#"=1+1, "<b>Coupe</b>" d'été"#;
    let [mut ann, _bob] = open(&server, &format!("robin othello name {name}"), ["ann", "bob"]);
    ann.ok("tournament start 1");
    rule(&mut ann, |_, _| "40-24");
    let text = Client::text(server.socket()).say("standings 1 crosstable");
    assert!(text.contains(name) && text.contains("2b+40*") && text.contains("1w-24*"), "{text}");

    let csv = ann.ok("standings 1 csv")["text"].as_str().unwrap().to_owned();
    let first = r#""'=1+1, ""<b>Coupe</b>"" d'été",1,1,"ann",no,1,40,0,2,black,1,40,1"#;
    assert_eq!(csv.lines().nth(1), Some(first));
    assert_eq!(server.get("/tournaments/1/crosstable.csv"), (200, format!("\u{feff}{csv}")));
    let page = server.get("/tournaments/1/crosstable").1;
    assert!(page.contains("&lt;b&gt;Coupe") && page.contains(r#"<a href="/games/1">2b+40*"#));
    assert!(!page.contains("<b>") && !page.contains("<script"));
    assert_eq!(server.get("/tournaments/2/crosstable").0, 404);

    let exported = server.output(&["export", "--tournament", "1", "--format", "pgn"]);
    assert!(exported.contains("d'été\"]") && exported.contains("[Round \"1\"]"));
    assert_eq!(ann.ok("export pgn tournament 1")["text"], exported);
}

#[test]
fn a_cancelled_tournament_ends_its_games_unrated() {
    let server = Server::start();
    let [mut ann, mut cat, mut bob] =
        open(&server, "swiss othello rated clock 5+0", ["ann", "cat", "bob"]);
    ann.ok("tournament leave 1");
    ann.ok("tournament start 1");
    cat.play(&["resume 1", "f5"]);
    bob.play(&["resume 1", "d6"]);
    ann.ok("tournament cancel 1");
    assert_has(&bob.event("finished"), json!({"reason": "aborted", "winner": null}));
    assert_eq!(ann.ok("top")["players"], json!([]));
    assert_eq!(column(&ann.ok("standings 1"), "points"), json!([0.0, 0.0]));
    assert_eq!(server.output(&["verify"]), "ok: 1 game, 5 events\n");
    let (copy, file) = (Server::on_files(), server.scratch("game.jsonl"));
    std::fs::write(&file, server.output(&["export", "1", "--format", "jsonl"])).unwrap();
    copy.output(&["import", &file]);
}

#[test]
fn add_invites_and_only_those_who_enter_are_paired() {
    let mut server = Server::start();
    let [mut ann] = open(&server, "swiss othello rated", ["ann"]);
    let [mut bob, mut cat, mut dan] = ["bob", "cat", "dan"].map(|name| server.member(name));
    for name in ["bob", "Cat", "dan", "dan"] {
        ann.ok(&format!("tournament add 1 {name}"));
    }
    assert_has(&bob.notice("invited"), json!({"tournament": 1, "name": "ann"}));
    assert_has(&ann.ok("standings 1"), json!({"entrants": 1, "invited": ["bob", "cat", "dan"]}));
    assert_eq!(cat.ok("tournaments")["tournaments"][0]["invited"], json!(["cat"]));
    assert_eq!(server.client().ok("standings 1").get("invited"), None);
    ann.refused("tournament start 1", "not-allowed");

    bob.ok("enter 1");
    cat.ok("tournament leave 1");
    ann.refused("tournament add 1 cat", "not-allowed");
    server.crash_and_restart();
    for (client, name) in [(&mut ann, "ann"), (&mut dan, "dan")] {
        *client = server.client();
        client.ok(&format!("login {name} {PASSWORD}"));
    }
    let mut text = Client::text(server.socket());
    text.say(&format!("login dan {PASSWORD}"));
    assert!(text.say("standings 1").contains("ann invites you. Type \"enter 1\" to play"));
    assert_eq!(column(&ann.ok("tournament start 1"), "name"), json!(["ann", "bob"]));
    dan.ok(&format!("unregister {PASSWORD}"));
}

#[test]
fn whoever_has_muted_the_organiser_hears_nothing_of_an_invitation() {
    let server = Server::start();
    let [mut ann] = open(&server, "swiss othello rated", ["ann"]);
    let (mut bob, mut cat) = (server.member("bob"), server.member("cat"));
    bob.ok("mute ann");
    for verb in ["add", "remove", "add"] {
        assert_eq!(ann.ok(&format!("tournament {verb} 1 bob"))["entrants"], 1);
    }
    cat.ok("tell bob That was all");
    assert_eq!(bob.read().unwrap()["notice"], "told");
    assert_eq!(bob.ok("standings 1").get("invited"), None);
    assert_eq!(bob.ok("tournaments")["tournaments"][0].get("invited"), None);
}

#[test]
fn an_organiser_cannot_escape_a_rated_loss() {
    let server = Server::start();
    let [mut ann, mut bob] = open(&server, "swiss othello rated days 3", ["ann", "bob"]);
    ann.ok("tournament start 1");
    ann.play(&["resume 1", "f5", "Q"]);
    bob.play(&["resume 1", "d6", "Q"]);
    for score in ["1-0", "draw", "0-0", "0-1"] {
        ann.refused(&format!("tournament result 1 1 {score}"), "not-allowed");
    }
    // With both gone from the tournament and the game, an unrated game would be a double forfeit.
    ann.ok("tournament remove 1 bob");
    ann.ok("tournament remove 1 ann");
    let cancelled = ann.ok("tournament cancel 1");
    assert_eq!(cancelled["status"], "cancelled");
    assert_has(&cancelled["pairings"][0]["games"][0], json!({"goes_on": true, "points": null}));
    ann.refused(&format!("unregister {PASSWORD}"), "not-allowed");

    ann.play(&["resume 1", "resign"]);
    ann.refused("tournament result 1 1 1-0", "not-allowed");
    assert_has(&bob.ok("profile ann")["ratings"]["othello"], json!({"wins": 0, "losses": 1}));
    assert_has(&bob.ok("board 1")["result"], json!({"winner": "white", "reason": "resigned"}));
}

#[test]
fn an_organiser_may_rule_on_an_opponent_who_never_moved() {
    let server = Server::start();
    let [mut ann, _bob] = open(&server, "swiss othello rated", ["ann", "bob"]);
    ann.ok("tournament start 1");
    ann.play(&["resume 1", "f5"]);
    ann.ok("tournament result 1 1 1-0");
    assert_has(&ann.event("finished"), json!({"winner": "black", "reason": "ruled"}));
}

#[test]
fn an_organiser_edits_the_plan_and_invites_several_or_none() {
    let mut server = Server::start();
    let [mut ann, mut bob, mut cat] = ["ann", "bob", "cat"].map(|name| server.member(name));
    ann.ok("tournament new robin othello in 60 name Cpu");
    bob.refused("tournament edit 1 name Mine", "not-allowed");
    ann.refused("tournament edit 1", "bad-argument");
    ann.refused("tournament edit 1 at 2020-01-01T10:00", "bad-argument");
    let edited = ann.ok("tournament edit 1 at 2100-01-01T00:00 break 7d name Cup");
    assert_has(&edited, json!({"name": "Cup", "starts": 4_102_444_800_000u64}));

    ann.refused("tournament add 1 bob nobody cat", "unknown-player");
    assert_eq!(ann.ok("standings 1").get("invited"), None);
    assert_eq!(ann.ok("tournament add 1 bob CAT ann bob")["invited"], json!(["bob", "cat"]));
    for client in [&mut bob, &mut cat] {
        client.notice("invited");
        client.ok("enter 1");
    }
    let game = ann.ok("tournament start 1")["pairings"][0]["games"][0]["game"].clone();
    ann.refused("tournament edit 1 in 5", "not-allowed");
    let ended =
        ann.ok(&format!("tournament result 1 {game} 1/2-1/2"))["break_ends"].as_u64().unwrap();
    let shorter = ann.ok("tournament edit 1 break 6d")["break_ends"].as_u64().unwrap();
    assert_eq!(ended - shorter, 86_400_000);
    server.crash_and_restart();
    assert_has(&server.client().ok("standings 1"), json!({"name": "Cup", "break_ends": shorter}));
}

#[test]
fn each_name_of_an_invitation_is_charged_as_a_message() {
    let server = Server::alone(&["--trust", "none"]);
    let (mut ann, _bob) = (server.member("ann"), server.member("bob"));
    ann.ok("tournament new swiss othello");
    let line = format!("tournament add 1{}", " bob".repeat(20));
    // As one message each, these would all fit in the burst of 50.
    assert!((0..40).any(|_| ann.ask(&line)["error"] == "rate-limited"));
}
