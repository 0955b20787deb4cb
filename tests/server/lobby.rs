//! Finding an opponent, playing again, and what happens when one leaves.

use serde_json::json;

use crate::harness::*;

#[test]
fn play_joins_a_matching_game_whose_player_is_here_or_else_opens_one() {
    let server = Server::start();
    server.client().ok("new othello vs anyone");
    let [mut ann, mut bob, mut cat] = ["ann", "bob", "cat"].map(|name| server.guest(name));
    eventually("the first has gone", || ann.ok("who")["connections"] == 3);
    assert_has(&ann.ok("play othello"), json!({"game": 2, "seat": "black"}));
    assert_eq!(ann.ok("play othello")["game"], 2);
    for (other, game) in [("play othello clock 5+3", 3), ("play spot 4", 4), ("play spot 5", 5)] {
        assert_eq!(cat.ok(other)["game"], game);
    }
    assert_has(&bob.ok("play othello"), json!({"game": 2, "seat": "white"}));
    assert_has(&bob.ok("play spot 5"), json!({"game": 5, "seat": "player2"}));
    let people = ann.ok("who")["people"].clone();
    assert_has(&people[0], json!({"name": "ann", "identity": "guest", "playing": 2}));
    assert_eq!(people.as_array().unwrap().len(), 3);
}

#[test]
fn twenty_who_ask_to_play_at_once_make_ten_games() {
    let server = Server::start();
    let mut clients: Vec<Client> = (0..20).map(|_| server.client()).collect();
    for client in &mut clients {
        client.send("play othello");
    }
    for client in &mut clients {
        assert_eq!(client.reply().unwrap()["ok"], true);
    }
    assert_eq!(clients[0].ok("games playing")["games"].as_array().unwrap().len(), 10);
}

#[test]
fn only_the_player_who_is_challenged_can_take_it_or_decline_it() {
    let server = Server::start();
    let (mut ann, mut bob, mut cat) =
        (server.guest("ann"), server.member("bob"), server.guest("cat"));
    ann.ok("new spot 4 vs BOB clock 5+3");
    assert_has(
        &bob.notice("challenge"),
        json!({"game": 1, "name": "ann", "kind": "spot", "size": 4}),
    );
    cat.refused("join 1", "not-invited");
    cat.refused("decline 1", "no-offer");
    assert_eq!(cat.ok("play spot 4 clock 5+3")["game"], 2);
    bob.ok("join 1");

    ann.ok("new othello vs cat");
    let game = cat.notice("challenge")["game"].clone();
    cat.ok(&format!("decline {game}"));
    assert_has(
        &ann.event("finished"),
        json!({"game": game, "reason": "aborted", "declined": true}),
    );
    let game = ann.ok("new othello vs cat")["game"].clone();
    cat.ok(&format!("register cat {PASSWORD}"));
    cat.ok(&format!("join {game}"));
    ann.refused("new othello vs ann", "bad-argument");
}

#[test]
fn a_rematch_swaps_the_seats_and_is_only_for_the_same_two() {
    let server = Server::start();
    let mut pair = Pair::start(&server);
    pair.black.refused("rematch", "bad-argument");
    pair.black.ok("resign");
    assert_has(&pair.black.ok("rematch"), json!({"game": 2, "seat": "white"}));
    pair.black.refused("rematch 1", "offer-open");
    assert_has(&pair.white.notice("challenge"), json!({"game": 2, "rematch_of": 1}));
    let mut stranger = server.client();
    stranger.refused("join 2", "not-invited");
    stranger.refused("rematch 1", "not-seated");
    stranger.refused("decline 2", "no-offer");
    assert_has(&pair.white.ok("rematch"), json!({"game": 2, "seat": "black"}));

    pair.white.ok("resign");
    for client in [&mut pair.black, &mut pair.white] {
        client.send("rematch");
    }
    let replies = [pair.black.reply().unwrap(), pair.white.reply().unwrap()];
    assert_has(&replies[0], json!({"game": 3, "seat": "black"}));
    assert_has(&replies[1], json!({"game": 3, "seat": "white"}));
}

#[test]
fn a_guest_with_a_name_is_offered_a_rematch_even_after_leaving() {
    let server = Server::start();
    let [mut ann, mut bob] = ["ann", "bob"].map(|name| server.guest(name));
    ann.ok("play othello");
    bob.play(&["play othello", "resign", "Q"]);
    ann.ok("rematch");
    bob.notice("challenge");
    assert_has(&bob.ok("rematch 1"), json!({"game": 2, "seat": "black"}));
}

#[test]
fn a_player_hears_of_leaving_and_returning_and_can_claim_an_abandoned_game() {
    let server = Server::with(&["--abandon-after", "2"]);
    let Pair { mut black, mut white } = Pair::start(&server);
    black.ok("f5");
    black.refused("claim", "not-abandoned");
    white.ok("Q");
    assert_has(&black.notice("left"), json!({"game": 1, "seat": "white", "claim_ms": 2000}));
    white.ok(&format!("resume 1 {WHITE_KEY}"));
    black.notice("returned");
    white.ok("d6");
    drop(white);
    black.notice("left");
    black.refused("claim", "not-abandoned");
    black.send("c3\nclaim");
    black.reply();
    assert!(black.reply().unwrap()["retry_ms"].as_u64().unwrap() <= 2_000);
    eventually("it can be claimed", || black.ask("claim @5")["ok"] == true);
    assert_has(&black.event("finished"), json!({"reason": "abandoned", "winner": "black"}));
    assert_eq!(black.ok("claim @5")["duplicate"], true);
    server.output(&["verify"]);
}
