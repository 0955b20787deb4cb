//! What players and watchers say, and who hears it.

use serde_json::json;

use crate::harness::*;

#[test]
fn what_a_player_says_is_logged_as_typed_and_replays() {
    let mut server = Server::start();
    let mut pair = Pair::start(&server);
    let text = "Grüße,  \"you\" <b>there</b> @5";
    pair.black.ok("f5");
    pair.black.ok(&format!("SAY {text}"));
    assert_has(&pair.white.event("said"), json!({"seq": 4, "seat": "black", "text": text}));
    pair.white.ok("d6 @3");
    for bad in ["say", "say a\u{7}b", "say \u{202e}x", &format!("say {}", "x".repeat(501))] {
        pair.black.refused(bad, "bad-argument");
    }
    server.client().refused("1: say hello", "not-seated");
    server.crash_and_restart();
    let mut reader = server.client();
    reader.ok("replay 1");
    assert_eq!(reader.ok("next")["said"][0]["text"], text);
    assert!(server.output(&["replay", "1"]).contains(&format!("Black (guest) said: {text}\n")));
}

#[test]
fn watchers_talk_among_themselves_until_the_game_is_over() {
    let mut server = Server::start();
    let mut pair = Pair::start(&server);
    let [mut ann, mut bob] = ["ann", "bob"].map(|name| server.guest(name));
    for watcher in [&mut ann, &mut bob] {
        watcher.ok("watch 1");
    }
    assert_eq!(ann.ok("say f5 wins")["seq"], 2);
    assert_has(&bob.notice("talk"), json!({"game": 1, "name": "ann", "text": "f5 wins"}));
    pair.black.refused("talk", "not-allowed");
    pair.black.ok("resign");
    bob.ok("say pity");
    assert_eq!(pair.black.notice("talk")["text"], "pity");
    assert_eq!(ann.notice("talk")["text"], "pity");
    server.crash_and_restart();
    assert_eq!(server.client().ok("talk 1")["talk"][0]["text"], "f5 wins");
    assert_eq!(tags(&server.client().log(1)), ["created", "started", "finished"]);
}

#[test]
fn a_muted_name_is_not_heard_and_an_account_remembers_it() {
    let server = Server::start();
    let (mut ann, mut bob, mut cat) =
        (server.member("ann"), server.guest("bob"), server.guest("cat"));
    bob.refused("tell dan hello", "not-online");
    bob.ok("tell ANN hello  there");
    assert_has(
        &ann.notice("told"),
        json!({"name": "bob", "identity": "guest", "text": "hello  there"}),
    );
    assert_eq!(ann.ok("mute Bob")["muted"], json!(["bob"]));
    let mut ann = server.client();
    ann.ok(&format!("login ann {PASSWORD}"));
    bob.ok("tell ann again");
    bob.ok("new othello vs ann");
    cat.ok("tell ann hi");
    assert_eq!(ann.notice("told")["name"], "cat");
    assert!(ann.notices.is_empty(), "{:?}", ann.notices);

    ann.ok("join 1");
    ann.say("style text");
    bob.play(&["say boo", "f5"]);
    let heard = ann.say("board");
    assert!(heard.contains("played f5") && !heard.contains("boo"), "{heard}");
}

#[test]
fn the_cap_on_events_and_the_rate_limit_hold_for_chat() {
    let server = Server::with(&["--max-events-per-game", "3", "--trust", "none"]);
    let mut pair = Pair::start(&server);
    pair.black.ok("say one");
    pair.black.refused("say two", "too-many-events");
    pair.black.ok("f5");
    assert!((0..500).any(|_| pair.black.ask("tell nobody hello")["error"] == "rate-limited"));
}

#[test]
fn the_end_of_a_muted_names_challenge_is_not_told_either() {
    let server = Server::alone(&[]);
    let (mut eve, mut cat, mut bob) =
        (server.guest("eve"), server.guest("cat"), server.guest("bob"));
    bob.ok("mute eve");
    eve.play(&["challenge bob", "cancel"]);
    cat.play(&["challenge bob", "cancel"]);
    assert_eq!(bob.notice("challenge")["game"], 2);
    assert_eq!(bob.notice("challenge-ended")["game"], 2);
}
