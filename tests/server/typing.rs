//! What people really type.

use serde_json::json;

use crate::harness::*;

fn person(server: &Server, name: &str) -> Client {
    let mut person = Client::text(server.socket());
    person.say(&format!("name {name}"));
    person
}

#[track_caller]
fn assert_says(client: &mut Client, line: &str, expected: &str) {
    let said = client.say(line);
    assert!(said.contains(expected), "{line}: {said}");
    assert_eq!(said.lines().find(|line| line.chars().count() > 80), None);
}

#[test]
fn yes_and_no_answer_whatever_is_open() {
    let server = Server::start();
    let [mut ann, mut bob, mut cat] = ["ann", "bob", "cat"].map(|name| person(&server, name));
    assert_says(&mut bob, "yes", "no invitation");
    assert_says(&mut ann, "challenge bob", "Waiting for bob");
    assert_says(&mut cat, "challenge bob spot 3", "Waiting for bob");
    assert_says(&mut bob, "yes", "several invitations");
    assert_says(&mut bob, "decline 2", "declined");
    assert_says(&mut bob, "yes", "You are White, against ann");
    ann.say("move f5");
    ann.say("undo");
    assert_says(&mut bob, "n", "You declined the undo");
    ann.say("1/2-1/2");
    assert_says(&mut bob, "ok", "a draw was agreed");
    ann.say("rematch");
    assert_says(&mut bob, "accept", "You are Black, against ann");
}

#[test]
fn players_are_joined_and_watched_by_name() {
    let server = Server::start();
    let [mut ann, mut bob, mut cat] = ["ann", "bob", "cat"].map(|name| person(&server, name));
    assert_says(&mut bob, "join ann", "challenge ann");
    ann.say("new spot 3 vs anyone");
    assert_says(&mut bob, "join Ann", "against ann");
    assert_says(&mut cat, "watch bob", "Player 2: bob");
    assert_says(&mut ann, "1 2", "You played 1 2 +");
    assert_says(&mut bob, "2,2,+", "You played 2 2 +");
    assert_says(&mut ann, "1,2", "You played 1 2 -");
    assert_says(&mut bob, "9 9", "off the board");
    assert_says(&mut cat, "join 1", "resume 1 KEY");
}

#[test]
fn a_stray_q_needs_no_key_to_mend() {
    let server = Server::start();
    let mut pair = Pair::start(&server);
    pair.black.ok("q");
    assert_eq!(pair.black.ok("resume 1")["seat"], "black");
    pair.black.ok("f5");
    server.client().refused("resume 1", "not-seated");
}

#[test]
fn a_replay_takes_short_steps_and_its_hint_names_the_side() {
    let server = Server::start();
    let mut client = server.client();
    client.play(&["new reversi", "f5d6c3", "replay"]);
    for (line, step) in [("n", 1), ("end", 3), ("prev", 2), ("first", 0), ("n", 1)] {
        assert_has(&client.ok(line), json!({"step": step}));
    }
    assert_eq!(client.ok("hint")["seat"], "white");
    client.say("style text");
    assert!(!client.say("hint").contains("side"));
}

#[test]
fn a_name_is_found_in_either_order() {
    let server = Server::start();
    let record = server.scratch("game.pgn");
    std::fs::write(&record, "[Black \"Lee Ann\"]\n[White \"Roe, Bo\"]\n1. f5 d6\n").unwrap();
    server.output(&["import", &record]);
    let mut client = server.client();
    let mut count =
        |filter| client.ok(&format!("games player {filter}"))["games"].as_array().unwrap().len();
    assert_eq!(
        ["\"Ann Lee\"", "ann lee", "Bo Roe imported", "Ann Roe"].map(&mut count),
        [1, 1, 1, 0]
    );
}

#[test]
fn long_names_and_chat_fit_eighty_columns() {
    let server = Server::start();
    let names = ["a".repeat(20), "b".repeat(20)];
    let [mut one, mut other] = names.each_ref().map(|name| person(&server, name));
    assert_says(&mut one, &format!("new othello vs {} clock 1440+3600", names[1]), "Game 1");
    assert_says(&mut other, "games", "Othello");
    assert_says(&mut other, "join 1", "Game 1");
    assert_says(&mut one, &format!("say {}", "word ".repeat(90)), "\n  word");
    for line in ["1 2 3", "tournament", "top", "token", "log", "profile", "a1", "replay", "resign"]
    {
        assert_says(&mut one, line, "\n");
    }
}
