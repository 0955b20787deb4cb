//! Private games, and a guest's way back in.

use serde_json::json;

use crate::harness::*;

#[test]
fn only_the_invitation_takes_a_private_seat_and_nothing_else_shows_it() {
    let mut server = Server::start();
    let (mut host, mut stranger) = (server.guest("ann"), server.client());
    host.refused("new othello private", "bad-argument");
    host.refused("new othello vs bob private", "bad-argument");
    let opened = host.ok(&format!("new othello vs anyone private key {BLACK_KEY}"));
    let invite = opened["invite"].as_str().unwrap();
    for line in ["join 1", "join 1 invite x", &format!("join 1 invite {WHITE_KEY}")] {
        stranger.refused(line, "not-invited");
    }
    assert_eq!(stranger.ask("join ann")["ok"], false);
    assert_ne!(stranger.ok("play othello")["game"], 1);
    stranger.refused(&format!("resume 1 {invite}"), "bad-key");
    let shown =
        ["watch 1", "log 1", "games", "export 1 jsonl"].map(|it| stranger.ok(it).to_string());
    assert!(shown[0].contains(r#""private":true"#));
    assert!(!(shown.concat() + &server.diagnostics()).contains(invite));

    server.crash_and_restart();
    assert_eq!(server.client().ok(&format!("resume 1 {BLACK_KEY}"))["invite"], invite);
    let join = format!("join 1 invite {} key {WHITE_KEY}", invite.to_uppercase());
    for _ in 0..2 {
        assert_eq!(server.client().ok(&join)["seat"], "white");
    }
    server.client().refused(&format!("join 1 invite {invite}"), "game-full");
}

#[test]
fn text_says_what_the_friend_types() {
    let server = Server::start();
    let said = Client::text(server.socket()).say("new spot 4 vs anyone private");
    server.client().ok(said.split_once("Your friend types: ").unwrap().1.trim_end());
}

#[test]
fn a_guest_who_has_lost_the_key_is_let_back_in_by_the_opponent() {
    // Another server would learn only after a moment that the guest has come.
    let mut server = Server::alone(&[]);
    let (mut black, mut white) = (server.client(), server.client());
    let invite = black.ok("new othello vs anyone private")["invite"].clone();
    white.ok(&format!("join 1 invite {} key {WHITE_KEY}", invite.as_str().unwrap()));
    black.refused("readmit", "not-abandoned");
    server.client().refused("readmit 1", "not-seated");
    black.ok("f5");
    drop(white);
    black.notice("left");
    let key = black.ok("readmit")["key"].as_str().unwrap().to_owned();
    assert_has(&black.event("readmitted"), json!({"seat": "black", "seq": 4}));
    assert!(!server.output(&["log", "1"]).contains(&key));

    server.crash_and_restart();
    let mut white = server.client();
    assert_eq!(white.ok(&format!("resume 1 {key}"))["seat"], "white");
    white.ok("d6 @3");
    // So that the opponent cannot lock a player out.
    assert_eq!(server.client().ok(&format!("resume 1 {WHITE_KEY}"))["seat"], "white");
}

#[test]
fn nobody_can_make_a_key_to_the_seat_of_an_account_or_the_bot() {
    let server = Server::start();
    let (mut ann, mut guest) = (server.member("ann"), server.client());
    ann.ok("new othello vs anyone");
    guest.ok("join 1");
    drop(ann);
    guest.notice("left");
    guest.refused("readmit", "not-allowed");
    guest.ok("new othello vs bot");
    guest.refused("readmit", "not-allowed");
}

#[test]
fn a_stranger_gets_a_key_only_where_a_claim_would_win_anyway() {
    let server = Server::with(&["--abandon-after", "1"]);
    let Pair { mut black, white } = Pair::start(&server);
    drop(white);
    black.notice("left");
    black.refused("readmit", "not-allowed");
    black.ok("f5");
    eventually("White has been gone too long", || black.ask("readmit")["ok"] == true);

    server.client().play(&["play othello days 3", "Q"]);
    black.ok("play othello days 3");
    assert_eq!(black.ask("readmit")["ok"], false);
}
