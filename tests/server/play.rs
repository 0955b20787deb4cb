//! Games from start to end, in `style json`.

use serde_json::json;

use crate::harness::*;

#[test]
fn everyone_at_a_game_gets_each_event_once_and_in_order() {
    let server = Server::start();
    let mut pair = Pair::start(&server);
    pair.play(&SHORTEST_GAME[..3]);
    let mut watcher = server.client();
    watcher.ok("watch 1 after 0");
    pair.play(&SHORTEST_GAME[3..]);

    let log = watcher.log(1);
    let result = json!({"winner": "black", "reason": "no-moves", "discs": {"black": 13, "white": 0}, "score": {"black": 64, "white": 0}});
    assert_has(log.last().unwrap(), result.clone());
    assert_has(
        &pair.white.ok("board"),
        json!({"result": result, "status": "finished", "turn": null, "moves": 9}),
    );
    assert_eq!((&pair.black.events, &watcher.events), (&log, &log));
    assert_eq!(pair.white.events, log[1..]);
    assert!(log.iter().zip(1..).all(|(event, seq)| event["seq"] == seq));
    assert!(log.is_sorted_by_key(|event| event["at"].as_u64()));
    assert_eq!(
        (pair.black.notices.len(), pair.white.notices.len(), watcher.notices.len()),
        (5, 4, 0)
    );

    assert_eq!(pair.white.ok("L")["legal"], json!([]));
    for line in ["a1", "undo", "draw", "resign"] {
        pair.white.refused(line, "game-over");
    }
    assert_eq!(pair.white.ok("Q")["moves"], 9);
    pair.white.refused("L", "no-game");
}

#[test]
fn a_turn_notice_comes_at_the_start_after_each_change_and_on_resume() {
    let server = Server::start();
    let mut pair = Pair::start(&server);
    pair.black.play(&["f5", "undo"]);
    pair.white.ok("accept");
    pair.black.ok(&format!("resume 1 {BLACK_KEY}"));
    let seqs: Vec<_> = pair.black.notices.iter().map(|notice| &notice["seq"]).collect();
    assert_eq!(seqs, [2, 5, 5]);
    assert_has(
        &pair.white.notices[0],
        json!({"notice": "turn", "seq": 3, "seat": "white", "legal": ["f4", "d6", "f6"]}),
    );
}

#[test]
fn a_spot_loss_names_the_move_and_the_rotation_and_undone_patterns_do_not_count() {
    let server = Server::start();
    let mut client = server.client();
    client.play(&["new spot 3", "1 1 +", "3 1 +", "1 1 -"]);
    let result = json!({"winner": "player2", "reason": "repeat", "repeats": 1, "rotation": 270});
    assert_eq!(client.ok("board")["result"], result);
    client.play(&["undo to 0", "3 1+"]);
    assert_has(
        &client.ok("board"),
        json!({"status": "playing", "board": ["---", "---", "*--"], "turn": "player2"}),
    );
    for line in ["3 1 +", "1 1 -", "4 1 +", "0 0 +", "f5"] {
        client.refused(line, "illegal-move");
    }
    assert_eq!(client.ok("L")["legal"][6], "3 1 -");
}

#[test]
fn a_solo_game_keeps_a_blocked_side_current_and_a_two_player_game_does_not() {
    let server = Server::start();
    let mut pair = Pair::start(&server);
    pair.play(&TO_A_PASS);
    assert_has(pair.white.events.last().unwrap(), json!({"event": "passed", "seat": "black"}));
    assert_eq!(pair.white.ok("board")["turn"], "white");

    let mut solo = server.client();
    solo.play(&[&["new othello"], &TO_A_PASS[..]].concat());
    assert_eq!((&solo.ok("L")["legal"], &solo.ok("board")["turn"]), (&json!([]), &json!("black")));
    solo.ok("e3");
    assert_eq!(tags(&solo.events[8..]), ["moved", "passed", "moved"]);
}

#[test]
fn a_set_up_position_may_be_blocked_or_dead_from_the_start() {
    let server = Server::start();
    let (mut first, mut second) = (server.client(), server.client());
    first.ok(&format!("new othello from {:-<64} W vs anyone as white", "bw"));
    assert_eq!(second.ok("join 1")["seat"], "black");
    assert_eq!(tags(&second.events), ["started", "passed"]);
    second.ok(&format!("new othello from {} B", "-".repeat(64)));
    assert_has(second.events.last().unwrap(), json!({"event": "finished", "winner": null}));
}

#[test]
fn each_refusal_has_its_code_and_changes_nothing() {
    let server = Server::start();
    let (mut first, mut second, mut third) = (server.client(), server.client(), server.client());
    first.refused("f5", "no-game");
    first.refused("frobnicate", "unknown-command");
    for line in ["join 1", "watch 0", "board 18446744073709551615", "log 9", "9: f5", "game 9"] {
        first.refused(line, "unknown-game");
    }
    first.ok("new othello vs anyone");
    first.refused("f5", "not-started");
    first.refused("join 1", "bad-argument");
    second.ok("join 1");
    third.refused("join 1", "game-full");
    third.refused(&format!("resume 1 {BLACK_KEY}"), "bad-key");
    third.refused("game 1", "not-seated");
    third.refused("1: f5", "not-seated");
    third.refused("board 1 1", "bad-argument");
    second.refused("f4", "not-your-turn");
    second.refused("undo", "nothing-to-undo");
    second.refused("accept", "no-offer");
    for line in ["a1", "i9", "M09", "1 1 +"] {
        assert_has(&first.refused(line, "illegal-move"), json!({"game": 1, "seq": 2}));
    }
    first.refused("host: example", "unknown-command");
    first.ok("draw");
    first.refused("accept", "no-offer");
    second.refused("withdraw", "no-offer");
    second.refused("draw", "offer-open");
    second.ok("accept");
    assert_eq!(tags(&third.log(1)), ["created", "started", "offered", "finished"]);
}

#[test]
fn resigning_a_game_that_waits_cancels_it() {
    let server = Server::start();
    let mut client = server.client();
    client.play(&["new spot 4 vs anyone", "resign"]);
    assert_has(&client.events[1], json!({"winner": null, "reason": "aborted"}));
    server.client().refused("join 1", "game-over");
}

#[test]
fn pipelined_commands_to_many_games_are_answered_in_order_each_after_its_events() {
    let server = Server::start();
    let mut client = server.client();
    client.play(&["new othello", "new othello", "new spot 5"]);
    client.send("1: f5\n2: d3\nping\n1: d6\n1 1 +\ngame 2\nc3\n1: a1\nboard 1 1");
    let heard: Vec<String> = (0..14)
        .map(|_| client.read().unwrap())
        .map(|line| {
            format!(
                "{}{}",
                line["move"].as_str().unwrap_or("reply"),
                line["game"].as_u64().unwrap_or(0)
            )
        })
        .collect();
    assert_eq!(
        heard.join(","),
        "f51,reply1,d32,reply2,reply0,d61,reply1,1 1 +3,reply3,reply2,c32,reply2,reply1,reply1"
    );
}

#[test]
fn keys_are_long_secret_and_match_in_any_case() {
    let mut server = Server::on_files();
    let mut client = server.client();
    let key = client.ok("new othello")["key"].as_str().unwrap().to_owned();
    assert!(key.len() == 20 && !key.contains(['0', 'o', '1', 'l', 'i']));
    client.refused(&key, "unknown-command");
    server.client().ok(&format!("RESUME 1 {}", key.to_uppercase()));
    server.stop();
    let stored = std::fs::read(format!("{}/00000001.log", server.data)).unwrap();
    let everything = [
        server.diagnostics(),
        server.output(&["log", "1", "--json"]),
        String::from_utf8_lossy(&stored).into(),
    ];
    assert!(everything[0].contains("connection{peer=127.0.0.1 "));
    assert!(!everything.concat().to_lowercase().contains(&key));
}

#[test]
fn games_lists_the_open_ones_first_a_page_at_a_time_and_after_a_crash() {
    let mut server = Server::start();
    let mut client = server.client();
    client.ok("name Ann");
    client.ok("new othello vs anyone as white");
    client.play(&["new spot 2"; 24]);
    server.crash_and_restart();
    let mut client = server.client();
    let (first, second) = (client.ok("games"), client.ok("games 2"));
    assert_has(
        &first["games"][0],
        json!({"game": 1, "kind": "othello", "status": "waiting", "players": {"black": null, "white": "Ann"}, "result": null}),
    );
    assert_eq!((&first["games"][1]["game"], &first["more"]), (&json!(25), &json!(true)));
    assert_eq!((second["games"].as_array().unwrap().len(), &second["more"]), (5, &json!(false)));
}

#[test]
fn a_stop_by_signal_tells_the_clients() {
    for signal in [rustix::process::Signal::INT, rustix::process::Signal::TERM] {
        let mut server = Server::start();
        let mut client = server.client();
        client.ok("new othello");
        assert_eq!(server.signal(signal), Some(0));
        assert_eq!((client.read(), client.read()), (Some(json!({"notice": "shutdown"})), None));
    }
}
