//! The lobby's chat, and what moderators can do.

use serde_json::json;

use crate::harness::*;

const HIDDEN: &str = "(hidden by a moderator)";

#[test]
fn the_lobby_is_heard_by_those_who_listen_and_outlasts_a_crash() {
    let mut server = Server::start();
    let (mut ann, mut bob, mut cat) = (server.member("ann"), server.guest("bob"), server.client());
    cat.refused("chat Hello", "not-allowed");
    assert_eq!(bob.ok("chat")["chat"], json!([]));
    assert_eq!(ann.ok("chat Anyone for 5+3? @1")["line"], 1);
    assert_has(
        &bob.notice("chat"),
        json!({"name": "ann", "text": "Anyone for 5+3? @1", "line": 1}),
    );
    bob.ok("chat off");
    cat.ok("mute ann");
    assert_eq!(cat.ok("chat")["chat"], json!([]));
    ann.ok("chat Nobody?");
    ann.ok("tell bob Psst");
    bob.notice("told");
    cat.ok("ping");
    assert!(bob.notices.is_empty() && cat.notices.is_empty() && ann.notices.is_empty());
    server.crash_and_restart();
    assert_eq!(server.client().ok("chat")["chat"][1]["text"], "Nobody?");
}

#[test]
fn a_silence_holds_everywhere_and_under_a_new_name_but_play_goes_on() {
    let mut server = Server::start();
    let (mut moderator, mut pest, _ann) =
        (server.moderator(), server.guest("pest"), server.member("ann"));
    pest.refused("moderate kick ann", "not-logged-in");
    moderator.refused("moderate silence mod", "not-allowed");
    pest.ok("new othello");
    moderator.ok("moderate silence PEST 5");
    moderator.ok("moderate silence ann");
    pest.notice("silenced");
    pest.ok("name angel");
    for line in ["chat x", "say x", "tell ann x", &format!("register angel {PASSWORD}")] {
        pest.refused(line, "not-allowed");
    }
    pest.ok("f5");
    moderator.ok("moderate silence pest 0");
    moderator.ok("chat");
    pest.ok("chat Thanks");
    pest.ok("name demon");
    moderator.ok("moderate silence angel");
    pest.refused("say I am not angel", "not-allowed");

    server.crash_and_restart();
    let (mut ann, mut moderator) = (server.client(), server.client());
    ann.ok(&format!("login ann {PASSWORD}"));
    ann.refused("tournament new swiss othello name Rude", "not-allowed");
    assert_eq!(moderator.ok(&format!("login mod {PASSWORD}"))["moderator"], true);
    moderator.ok("moderate silence ann 0");
    ann.ok("chat Sorry");
    assert_has(&moderator.ok("moderate")["measures"][0], json!({"by": "mod", "action": "silence"}));
    server.output(&["account", "dismiss", "mod"]);
    eventually("it is known", || moderator.ask("moderate")["error"] == "not-allowed");
}

#[test]
fn a_kick_closes_the_connection_and_a_ban_keeps_an_account_out() {
    let server = Server::start();
    let (mut moderator, mut ann) = (server.moderator(), server.member("ann"));
    moderator.refused("moderate kick nobody", "not-online");
    ann.ok("new othello");
    moderator.ok("moderate kick ann");
    assert_eq!(ann.notice("kicked")["banned"], false);
    assert_eq!(ann.line(), None);

    let (mut ann, login) = (server.client(), format!("login ann {PASSWORD}"));
    ann.ok(&login);
    ann.play(&["resume 1", "f5", "play othello days 3"]);
    moderator.ok("moderate ban ann");
    assert_eq!(ann.notice("logged-out")["banned"], true);
    server.client().refused(&login, "banned");
    assert_eq!(moderator.ok("play othello days 3")["seat"], "black");
    moderator.ok("moderate unban ann");
    server.client().ok(&login);
}

#[test]
fn a_guest_is_silenced_and_banned_by_address_unless_that_is_trusted() {
    for (trust, holds) in [("none", true), ("127.0.0.1", false)] {
        let server = Server::alone(&["--trust", trust]);
        let (mut moderator, mut pest) = (server.moderator(), server.guest("pest"));
        moderator.ok("moderate silence pest");
        pest.notice("silenced");
        let mut second = server.guest("second");
        moderator.ok("moderate silence second 0");
        second.notice("silenced");
        assert_eq!(server.guest("other").ask("chat It is me again")["ok"], !holds);
        moderator.ok("chat An account there is not silenced");
        moderator.ok("moderate ban pest");
        assert_eq!(pest.notice("kicked")["banned"], true);
        assert_eq!(server.client().ask("games")["error"] == "banned", holds);
    }
}

#[test]
fn a_hidden_line_is_shown_to_no_reader() {
    let mut server = Server::start();
    let (mut moderator, mut pair, mut watcher) =
        (server.moderator(), Pair::start(&server), server.guest("pest"));
    pair.black.play(&["say rude at the board", "say polite", "f5"]);
    watcher.play(&["watch 1", "say rude beside it"]);
    watcher.play(&["chat rude in the lobby", "replay 1"]);
    for line in ["chat 2", "talk 1 0", "log 1 5", "log 1 99", "log 1 0"] {
        moderator.refused(&format!("moderate hide {line}"), "bad-argument");
    }
    for line in ["chat 1", "talk 1 1", "log 1 3", "log 1 3"] {
        moderator.ok(&format!("moderate hide {line}"));
    }
    assert_eq!(pair.white.event("hidden")["line"], 3);
    assert_eq!(watcher.notice("hidden"), json!({"notice": "hidden", "line": 1}));
    assert_has(&watcher.notice("hidden"), json!({"game": 1, "line": 1}));
    eventually("the open replay hides it", || watcher.ok("goto 0")["said"][0]["text"] == HIDDEN);

    for _ in 0..2 {
        let mut reader = server.client();
        let lines = ["chat", "talk 1", "log 1", "export 1 jsonl"];
        let mut shown = Vec::from(lines.map(|it| reader.ok(it).to_string()));
        reader.ok("watch 1 after 0");
        shown.push(reader.event("said").to_string());
        let mut follower = server.client();
        follower.ok("follow");
        shown.push(follower.event("said").to_string());
        for arguments in
            [&["log", "1"][..], &["log", "--all"], &["export", "1", "--format", "jsonl"]]
        {
            shown.push(server.output(arguments));
        }
        for it in &shown {
            assert!(it.contains(HIDDEN) && !it.contains("rude"), "{it}");
        }
        assert_eq!(tags(&reader.log(1))[2..], ["said", "said", "moved", "hidden"]);
        assert!(!Client::text(server.socket()).say("replay 1 all\nnext\nnext").contains("rude"));
        server.crash_and_restart();
    }
}
