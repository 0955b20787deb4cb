//! Every rule of safe retries, each tried again after `kill -9`.

use serde_json::json;

use crate::harness::*;

/// Runs `check` on a server, and again once it has been killed. Nothing may be logged meanwhile.
fn also_after_a_crash(server: &mut Server, mut check: impl FnMut(&mut Pair)) {
    let before = server.client().log(1);
    check(&mut Pair::resume(server));
    server.crash_and_restart();
    check(&mut Pair::resume(server));
    assert_eq!(server.client().log(1), before);
}

#[track_caller]
fn assert_duplicate(client: &mut Client, line: &str, original: u64) {
    assert_has(&client.ok(line), json!({"duplicate": true, "original": original, "game": 1}));
}

#[test]
fn a_seq_beyond_the_log_is_a_bad_argument() {
    let mut server = Server::start();
    Pair::start(&server);
    also_after_a_crash(&mut server, |pair| {
        for line in
            ["f5 @3", "resign @3", "watch 1 after 3", &format!("resume 1 {BLACK_KEY} after 3")]
        {
            assert_eq!(pair.black.refused(line, "bad-argument")["seq"], 2);
        }
    });
}

#[test]
fn every_command_that_was_logged_is_a_duplicate_for_its_own_seat_only() {
    let mut server = Server::start();
    let Pair { mut black, mut white } = Pair::start(&server);
    let script = [
        (true, "f5 @2"),
        (false, "d6 @3"),
        (true, "undo @4"),
        (false, "decline @5"),
        (true, "draw @6"),
        (true, "withdraw @7"),
        (false, "undo to 0 @8"),
        (true, "accept @9"),
        (false, "resign @10"),
    ];
    for (is_black, line) in script {
        assert_eq!(if is_black { &mut black } else { &mut white }.ok(line).get("duplicate"), None);
    }
    also_after_a_crash(&mut server, |pair| {
        for ((is_black, line), original) in script.into_iter().zip(3..) {
            let Pair { black, white } = pair;
            let (sender, other) = if is_black { (black, white) } else { (white, black) };
            assert_duplicate(sender, line, original);
            assert_eq!(other.ask(line)["ok"], false, "{line}");
        }
    });
}

#[test]
fn the_original_of_a_move_is_its_moved_event() {
    let mut server = Server::start();
    let mut pair = Pair::start(&server);
    pair.black.play(&["draw", "f5 @3"]);
    assert_eq!(tags(&pair.black.events[2..]), ["offered", "withdrawn", "moved"]);
    also_after_a_crash(&mut server, |pair| {
        assert_duplicate(&mut pair.black, "M56 @3", 5);
        pair.black.refused("withdraw @3", "no-offer");
    });
}

#[test]
fn an_accepted_draw_is_a_duplicate_of_the_result() {
    let mut server = Server::start();
    let mut pair = Pair::start(&server);
    pair.black.ok("draw @2");
    pair.white.ok("accept @3");
    also_after_a_crash(&mut server, |pair| assert_duplicate(&mut pair.white, "accept @3", 4));
}

#[test]
fn a_command_whose_meaning_has_changed_is_stale() {
    let mut server = Server::start();
    let mut pair = Pair::start(&server);
    pair.play(&["f5", "d6", "c3"]);
    pair.white.ok("undo");
    pair.black.ok("accept");
    assert_eq!(pair.black.play(&["draw", "withdraw", "draw"]), 10);
    also_after_a_crash(&mut server, |pair| {
        pair.white.refused("f4 @2", "stale");
        pair.white.refused("f4 @6", "stale");
        pair.black.refused("undo @6", "stale");
        pair.white.refused("accept @8", "stale");
        pair.white.refused("decline @9", "stale");
        pair.black.refused("withdraw @9", "stale");
    });
}

#[test]
fn an_undo_offer_is_stale_after_the_senders_own_move_but_not_the_opponents() {
    let mut server = Server::start();
    Pair::start(&server).play(&["f5", "d6", "c3", "d3"]);
    also_after_a_crash(&mut server, |pair| drop(pair.black.refused("undo @4", "stale")));
    let mut pair = Pair::resume(&server);
    pair.black.ok("undo @5");
    assert_has(&pair.black.events[0], json!({"event": "offered", "to": 2}));
}

#[test]
fn a_command_runs_as_usual_when_only_other_things_have_happened() {
    let mut server = Server::start();
    let mut pair = Pair::start(&server);
    pair.white.ok("draw");
    server.crash_and_restart();
    let mut pair = Pair::resume(&server);
    assert_eq!(pair.black.ok("f5 @0"), json!({"ok": true, "game": 1, "seq": 4}));
    assert_eq!(pair.black.ok("accept @3"), json!({"ok": true, "game": 1, "seq": 5}));
}

#[test]
fn in_a_solo_game_either_side_counts_and_an_undo_is_not_done_twice() {
    let mut server = Server::start();
    server.client().play(&[
        &format!("new othello key {BLACK_KEY}"),
        "f5 @1",
        "d6 @2",
        "c3 @3",
        "undo @4",
        "undo to 0 @5",
    ]);
    server.crash_and_restart();
    let mut client = server.client();
    client.ok(&format!("resume 1 {BLACK_KEY}"));
    for (line, original) in [("f5 @1", 2), ("d6 @1", 3), ("undo @4", 5), ("undo to 0 @5", 6)] {
        assert_duplicate(&mut client, line, original);
    }
    for line in ["d3 @1", "undo @5", "undo to 1 @4", "f5 @5"] {
        client.refused(line, "stale");
    }
    assert_eq!(client.ok("f5 @6")["seq"], 7);
}

#[test]
fn a_join_repeated_with_its_key_is_a_resume() {
    let mut server = Server::start();
    Pair::start(&server);
    also_after_a_crash(&mut server, |pair| {
        let reply = pair.white.ok(&format!("join 1 key {WHITE_KEY}"));
        assert_has(&reply, json!({"seat": "white", "key": WHITE_KEY, "seq": 2}));
    });
}
