//! Ways in which other game servers have failed their players. Each test names the public report.

use serde_json::{Value, json};

use crate::harness::*;

/// The board as the live game has it must be the board that a new process replays.
fn assert_replay_is_live(server: &mut Server) -> Value {
    let live = server.client().ok("board 1");
    server.crash_and_restart();
    assert_eq!(server.client().ok("board 1"), live);
    live
}

/// Sends both lines before either is answered, and gives the two replies. Who goes first varies
/// with `round`.
fn race(pair: &mut Pair, black: &str, white: &str, round: usize) -> (Value, Value) {
    let mut turns = [(&mut pair.black, black), (&mut pair.white, white)];
    turns.rotate_left(round % 2);
    for (client, line) in turns {
        client.send(line);
    }
    (pair.black.reply().unwrap(), pair.white.reply().unwrap())
}

/// lichess-org/lila 345
#[test]
fn a_takeback_that_crosses_the_reply_restores_the_position_before_the_mistake() {
    for reply_arrives_first in [true, false] {
        let server = Server::start();
        let mut pair = Pair::start(&server);
        pair.play(&["f5", "d6"]);
        let before = pair.black.ok("board")["board"].clone();
        pair.black.ok("c3");
        let mut steps = [(&mut pair.black, "undo @5"), (&mut pair.white, "d3 @5")];
        steps.rotate_left(reply_arrives_first.into());
        for (client, line) in steps {
            client.ok(line);
        }
        pair.white.ok("accept");
        assert_has(&pair.black.ok("board"), json!({"board": before, "turn": "black", "moves": 2}));
    }
}

/// lichess-org/lila 749
#[test]
fn a_takeback_that_races_the_last_move_has_one_outcome() {
    for round in 0..6 {
        let mut server = Server::start();
        let mut pair = Pair::start(&server);
        pair.play(&SHORTEST_GAME[..8]);
        pair.black.ok("undo");
        let (moved, accepted) = race(&mut pair, "c5 @11", "accept @11", round);
        assert_ne!(moved["ok"], accepted["ok"]);
        let status = if moved["ok"] == true { "finished" } else { "playing" };
        assert_eq!(assert_replay_is_live(&mut server)["status"], status);
    }
}

/// lichess-org/lichobile 1640
#[test]
fn accept_and_withdraw_that_cross_have_one_outcome_that_both_see() {
    let server = Server::start();
    let mut pair = Pair::start(&server);
    for round in 0..20 {
        pair.black.ok("f5");
        pair.black.ok("undo");
        let (withdrawn, accepted) = race(&mut pair, "withdraw", "accept", round);
        assert_ne!(withdrawn["ok"], accepted["ok"]);
        assert_eq!(pair.black.ok("board"), pair.white.ok("board"));
        assert_eq!(pair.black.events[1..], pair.white.events);
        let outcome = if accepted["ok"] == true { "undone" } else { "withdrawn" };
        assert_eq!(pair.black.events.last().unwrap()["event"], outcome);
        if accepted["ok"] != true {
            pair.black.ok("undo");
            pair.white.ok("accept");
        }
    }
}

/// boardgameio/boardgame.io 345
#[test]
fn nobody_undoes_the_opponents_move_without_consent() {
    let server = Server::start();
    let mut pair = Pair::start(&server);
    pair.black.ok("f5");
    pair.white.refused("undo", "nothing-to-undo");
    pair.white.ok("undo to 0");
    pair.white.refused("accept", "no-offer");
    let mut watcher = server.client();
    watcher.ok("watch 1");
    watcher.refused("undo", "not-seated");
    watcher.refused("accept", "not-seated");
    assert_eq!(watcher.ok("board")["moves"], 1);
}

/// boardgameio/boardgame.io 820
#[test]
fn after_an_undo_the_replay_is_the_live_game() {
    let mut server = Server::start();
    let mut pair = Pair::start(&server);
    pair.play(&["f5", "d6", "c3"]);
    pair.white.ok("undo");
    pair.black.ok("accept");
    pair.white.ok("f4");
    assert_eq!(assert_replay_is_live(&mut server)["moves"], 2);
    assert!(tags(&server.client().log(1)).contains(&"undone"));
}

/// online-go/online-go.com 238
#[test]
fn ten_moves_are_undone_across_a_pass_and_the_old_line_can_be_seen() {
    let mut server = Server::start();
    let mut pair = Pair::start(&server);
    pair.play(&TO_A_PASS);
    for _ in 0..4 {
        let played = pair.black.ok("L")["legal"][0].as_str().unwrap().to_owned();
        pair.play(&[played]);
    }
    let wanted = pair.black.ok("board 1 2")["board"].clone();
    pair.black.ok("undo to 2");
    pair.white.ok("accept");
    assert_has(
        &assert_replay_is_live(&mut server),
        json!({"board": wanted, "moves": 2, "turn": "black"}),
    );
    let log = server.client().log(1);
    assert!(tags(&log).contains(&"passed"));
    assert_eq!(tags(&log).iter().filter(|&&tag| tag == "moved").count(), 12);
}

/// lichess-bot-devs/lichess-bot 214
#[test]
fn a_move_sent_again_after_a_restart_is_one_event_and_a_success() {
    let mut server = Server::start();
    Pair::start(&server).black.ok("1: f5 @2");
    server.crash_and_restart();
    let mut pair = Pair::resume(&server);
    assert_has(&pair.black.ok("1: f5 @2"), json!({"duplicate": true, "original": 3}));
    assert_eq!(tags(&pair.black.log(1)), ["created", "started", "moved"]);
}

/// lichess-org/lila 8872
#[test]
fn a_server_that_dies_late_in_a_game_has_every_acknowledged_move() {
    let mut server = Server::start();
    let (mut pair, moves) = (Pair::start(&server), random_game(1));
    let (early, late) = moves.split_at(moves.len() - 2);
    let seq = pair.play(early);
    server.crash_and_restart();
    let mut pair = Pair::resume(&server);
    assert_has(&pair.black.ok("board"), json!({"seq": seq, "moves": early.len()}));
    pair.play(late);
    assert_eq!(pair.black.ok("board")["status"], "finished");
}

/// colyseus/colyseus 424
#[test]
fn a_new_connection_takes_the_seat_and_the_old_one_is_told() {
    let server = Server::start();
    let mut pair = Pair::start(&server);
    let mut fresh = server.client();
    assert_eq!(fresh.ok(&format!("resume 1 {BLACK_KEY} after 1"))["seat"], "black");
    pair.black.refused("f5", "not-seated");
    assert_has(pair.black.notices.last().unwrap(), json!({"notice": "replaced", "game": 1}));
    pair.black.ok("quit");
    assert_eq!(pair.black.line(), None);
    fresh.ok("f5");
    assert_eq!(tags(&fresh.events), ["started", "moved"]);
}
