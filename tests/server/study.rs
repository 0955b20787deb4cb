//! Replays, forks, filters and the explorer.

use serde_json::{Value, json};

use crate::harness::*;

fn numbers(reply: &Value) -> Vec<u64> {
    reply["games"].as_array().unwrap().iter().map(|game| game["game"].as_u64().unwrap()).collect()
}

fn import(server: &Server, file: &str) {
    let ran = run(&["import", "-", server.store()[0], server.store()[1]], file.as_bytes());
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
}

#[test]
fn a_replay_steps_through_the_standing_moves_or_through_the_undone_ones_too() {
    let server = Server::start();
    server.client().play(&["new othello", "f5d6c3", "undo to 1", "f6"]);
    let mut client = server.client();
    client.refused("next", "no-game");
    assert_has(&client.ok("replay 1"), json!({"step": 0, "steps": 2, "moves": 0}));
    for (line, step) in
        [("next", 1), ("next 9", 2), ("back", 1), ("goto start", 0), ("back", 0), ("goto end", 2)]
    {
        let (scene, board) = (client.ok(line), client.ok(&format!("board 1 {step}")));
        assert_has(&scene, json!({"step": step, "board": board["board"], "turn": board["turn"]}));
    }
    client.refused("goto 3", "bad-argument");
    client.refused("undo", "bad-argument");

    assert_eq!(client.ok("replay 1 all")["steps"], 5);
    let causes: Vec<Value> = (0..5)
        .map(|_| client.ok("next"))
        .map(|it| json!([it["cause"]["move"], it["moves"]]))
        .collect();
    assert_eq!(json!(causes), json!([["f5", 1], ["d6", 2], ["c3", 3], [null, 1], ["f6", 2]]));
    client.play(&["goto 3", "fork"]);
    assert_eq!(client.ok("export transcript")["text"], "f5d6c3\n");
}

#[test]
fn a_position_has_its_last_move_and_what_that_move_flipped() {
    let server = Server::start();
    let mut client = server.client();
    let mut last_and_flips = |lines: &[&str], shows: &str| {
        for line in lines {
            client.ok(line);
        }
        let position = client.ok(shows);
        json!([position["last"], position["flips"]])
    };
    assert_eq!(last_and_flips(&["new othello"], "board"), json!([null, null]));
    assert_eq!(last_and_flips(&["f5f6e6f4"], "board"), json!(["f4", ["e4", "f5"]]));
    assert_eq!(last_and_flips(&[], "board 1 1"), json!(["f5", ["e5"]]));
    assert_eq!(last_and_flips(&["undo to 3"], "board"), json!(["e6", ["e5"]]));
    assert_eq!(last_and_flips(&["undo to 0"], "board"), json!([null, null]));
    assert_eq!(last_and_flips(&["replay 1 all"], "goto 4"), json!(["f4", ["e4", "f5"]]));
    assert_eq!(last_and_flips(&["new spot 2", "1 1 +"], "board"), json!(["1 1 +", null]));
}

#[test]
fn a_position_that_repeats_a_pattern_has_the_earlier_one() {
    let server = Server::start();
    let mut client = server.client();
    client.play(&["new spot 2", "1 1 +", "2 2 +", "1 1 -"]);
    assert_has(&client.ok("board"), json!({"board": ["--", "-*"], "repeated": ["*-", "--"]}));
    assert_eq!(client.ok("board 1 2").get("repeated"), None);
}

#[test]
fn a_range_of_steps_is_what_goto_shows_and_leaves_the_replay_where_it_is() {
    let server = Server::start();
    server.client().play(&["new othello", "f5d6c3", "undo to 1", "f6"]);
    let mut client = server.client();
    client.refused("steps", "no-game");
    client.ok("replay 1 all");
    let mut shown = Vec::new();
    for step in 0..=5 {
        let mut scene = client.ok(&format!("goto {step}"));
        scene.as_object_mut().unwrap().remove("ok");
        shown.push(scene);
    }
    client.ok("goto 1");
    for (line, range) in
        [("steps", 0..6), ("steps 4", 4..6), ("steps 2 2", 2..3), ("steps 3 99999999999", 3..6)]
    {
        assert_eq!(client.ok(line), json!({"ok": true, "scenes": shown[range], "more": false}));
    }
    assert_eq!(client.ok("next")["step"], 2);
    for line in ["steps 6", "steps 3 2", "steps all", "steps 1 2 3"] {
        client.refused(line, "bad-argument");
    }
}

#[test]
fn a_range_of_steps_stops_at_64_or_once_it_holds_much_chat() {
    let server = Server::start();
    let mut client = server.client();
    let extent = |reply: Value| json!([reply["scenes"].as_array().unwrap().len(), reply["more"]]);
    let mut pair = Pair::start(&server);
    pair.black.ok("f5");
    for _ in 0..50 {
        pair.black.ok("say hello");
    }
    pair.white.ok("d6");
    client.ok("replay 1");
    assert_eq!(extent(client.ok("steps")), json!([2, true]));
    assert_eq!(extent(client.ok("steps 2")), json!([1, false]));

    client.ok("new othello");
    for _ in 0..35 {
        client.play(&["f5", "undo"]);
    }
    client.ok("replay 2 all");
    assert_eq!(extent(client.ok("steps")), json!([64, true]));
    assert_eq!(extent(client.ok("steps 0 63")), json!([64, false]));
    assert_eq!(extent(client.ok("steps 64")), json!([7, false]));

    let mut text = Client::text(server.socket());
    text.say("replay 2 all");
    let shown = text.say("steps");
    assert!(shown.contains("Move 1: ") && shown.contains("For more, type: steps 64"), "{shown}");
}

#[test]
fn a_refusal_leaves_the_replay_in_focus() {
    let server = Server::start();
    import(&server, "f5d6c3d3c4\n");
    for before in ["ping", "new othello"] {
        for refused in ["a1", "1: c3", "1: resign", "1: say hi", "accept", "decline 1", "999: Q"] {
            let mut client = server.client();
            client.play(&[before, "replay 1", "next", "next"]);
            assert_eq!(client.ask(refused)["ok"], false, "{refused}");
            client.events.clear();
            client.ok("fork");
            assert_has(&client.events[0], json!({"parent": 1, "parent_moves": 2}));
        }
    }
}

#[test]
fn a_move_takes_the_focus_from_a_replay_even_for_lines_sent_with_it() {
    let server = Server::start();
    let mut client = server.client();
    client.play(&["new othello", "f5", "replay 1", "d6", "undo"]);
    assert_eq!(client.ok("board")["moves"], 1);
    client.send("replay 1\nd6\nn");
    let replies = [(); 3].map(|()| client.reply().unwrap());
    assert_eq!(replies.map(|reply| reply["ok"] == true), [true, true, false]);
}

#[test]
fn a_refused_move_that_takes_an_awaited_seat_leaves_the_replay_in_focus() {
    let server = Server::start();
    import(&server, "f5d6c3d3c4\n");
    server.member("ann").ok("new othello vs bot");
    let mut ann = server.client();
    ann.play(&[&format!("login ann {PASSWORD}"), "replay 1", "next", "next"]);
    ann.refused("a1", "illegal-move");
    assert_eq!(ann.ok("export transcript")["game"], 1);
}

#[test]
fn a_playback_follows_the_recorded_pauses_until_it_ends_or_is_paused() {
    let server = Server::start();
    import(&server, "(;GM[Othello]B[f5//0.01]W[d6//0.01]B[c3//1000]W[d3//1000];)");
    let mut client = server.client();
    client.play(&["replay 1", "auto"]);
    assert_has(&client.read().unwrap(), json!({"notice": "step", "step": 1}));
    assert_eq!(client.read().unwrap()["step"], 2);
    assert_eq!(client.ok("pause")["step"], 2);
    client.ok("auto 100000");
    assert_eq!(
        [client.read(), client.read()].map(|step| step.unwrap()["status"].clone()),
        ["finished"; 2]
    );
    assert_eq!(client.notices.len(), 4);
}

#[test]
fn a_fork_is_a_game_of_its_own_that_records_its_parent() {
    let mut server = Server::start();
    let (mut first, mut second) = (server.client(), server.client());
    first.play(&["new othello", &(TO_A_PASS.concat() + "e3")]);
    first.events.clear();
    assert_has(
        &first.ok("fork 1 8 vs anyone as white"),
        json!({"game": 2, "seat": "white", "seq": 9}),
    );
    assert_has(&first.events[0], json!({"event": "created", "parent": 1, "parent_moves": 8}));
    first.refused("e3", "not-started");
    second.ok("join 2");
    assert_eq!(tags(&second.events), ["started", "passed"]);
    first.play(&["1: undo to 0", "f6"]);
    first.refused("fork 1 1", "bad-argument");
    first.refused("fork 2 vs anyone as player2", "bad-argument");
    first.refused("fork 9", "unknown-game");
    server.crash_and_restart();
    assert_has(&server.client().ok("board 2"), json!({"moves": 9, "status": "playing"}));
}

#[test]
fn a_scene_says_who_would_move_on_and_how_many_spot_moves_are_left() {
    let server = Server::start();
    let mut client = server.client();
    for command in ["new spot 3", "1 1 +", "resign", "new spot 2", "1 1 + 1 1 - 1 1 +"] {
        client.ok(command);
    }
    let mut outlook = |command: &str| {
        let scene = client.ok(command);
        json!([scene["turn"], scene["mover"], scene["moves_left"]])
    };
    assert_eq!(outlook("replay 1"), json!(["player1", "player1", 6]));
    assert_eq!(outlook("goto end"), json!([null, "player2", null]));
    assert_eq!(outlook("replay 2"), json!(["player1", "player1", 4]));
    assert_eq!(outlook("goto end"), json!([null, null, null]));
    let blocked = format!("new othello from WB{} B", "-".repeat(62));
    outlook(&blocked);
    assert_eq!(outlook("replay 3"), json!(["black", "white", null]));
}

#[test]
fn a_forked_spot_game_inherits_the_patterns_seen() {
    let server = Server::start();
    let mut client = server.client();
    client.play(&["new spot 3", "1 1 + 1 3 + 2 2 +", "fork 1 2", "1 1 -"]);
    assert_has(client.events.last().unwrap(), json!({"game": 2, "reason": "repeat", "repeats": 1}));
}

#[test]
fn several_moves_on_a_line_are_played_all_or_none_and_are_safe_to_retry() {
    let server = Server::start();
    let mut pair = Pair::start(&server);
    pair.black.refused("f5d6", "bad-argument");
    let solo = &mut pair.white;
    solo.ok("new othello");
    assert_eq!(solo.refused("f5d6a1", "illegal-move")["seq"], 1);
    assert_eq!(solo.ok("F5 d6c3 @1")["seq"], 4);
    assert_has(&solo.ok("f5d6c3 @1"), json!({"duplicate": true, "original": 2}));
    solo.refused("f5f6 @1", "stale");
}

#[test]
fn games_are_filtered_alike_on_the_wire_and_the_command_line() {
    let server = Server::start();
    import(
        &server,
        "[Black \"Ann Lee\"]\n[Date \"1985\"]\nf5\n[White \"Annette\"]\n[Date \"1999.06.30\"]\nd3\n",
    );
    server.pipe("2\n1 1 +\n");
    server.client().play(&["name ann", "new othello vs anyone"]);
    for (words, flags, expected) in [
        ("player ANN", &["--player", "ANN"][..], &[1, 4][..]),
        ("player \"ann  lee\"", &["--player", "ann lee"], &[1]),
        ("spot", &["--kind", "spot"], &[3]),
        ("waiting", &["--status", "waiting"], &[4]),
        ("piped", &["--source", "piped"], &[3]),
        ("until 1985", &["--until", "1985"], &[1]),
        (
            "imported since 1986 until 1999-06",
            &["--source", "imported", "--since", "1986", "--until", "1999-06"],
            &[2],
        ),
    ] {
        assert!(
            numbers(&server.client().ok(&format!("games {words}"))).iter().rev().eq(expected),
            "{words}"
        );
        let listed = json_lines(&server.output(&[&["games", "--json"], flags].concat()));
        assert_eq!(numbers(&json!({"games": listed})), expected);
    }
    server.client().refused("games since 1999-13", "bad-argument");
}

#[test]
fn the_explorer_joins_symmetries_and_transpositions_and_follows_undos() {
    let mut server = Server::on_files();
    // The second is the first turned by half, and the third reaches its position in another order.
    import(&server, "f5d6c3d3c4f4 40-24\nc4e3f6e6f5c5 32-32\nf5d6c4d3c3b3 10-54\nf5f6 64-0\n");
    let mut client = server.client();
    client.play(&["new othello", "f5d6c3d3c4"]);
    let found = client.ok("explore");
    assert_has(
        &found,
        json!({"count": 4, "turn": "white", "wins": {"black": 1, "white": 1}, "draws": 1}),
    );
    assert_eq!(numbers(&found), [5, 3, 2, 1]);
    assert_has(&found["next"][0], json!({"move": "f4", "count": 2, "score": 25.0}));
    assert_has(&found["next"][1], json!({"move": "b3", "count": 1, "score": 100.0}));
    assert_eq!(client.ok("explore c4e3f6e6f5")["next"][0]["move"], "c5");

    client.play(&["fork 1 6", "5: undo to 0", "game 5"]);
    let start = client.ok("explore");
    assert_has(&start["next"][0], json!({"move": "f5", "same": ["d3", "c4", "e6"], "count": 4}));
    client.play(&["replay 4", "goto end"]);
    assert_eq!(numbers(&client.ok("explore")), [4]);
    client.ok("new spot 2");
    client.refused("explore", "bad-argument");

    server.stop();
    let from_command_line = || json_lines(&server.output(&["explore", "--json"]));
    assert_eq!(from_command_line(), std::slice::from_ref(&start));
    std::fs::remove_file(format!("{}/openings-2.cache", server.data)).unwrap();
    assert_eq!(from_command_line(), [start]);
}

#[test]
fn the_replay_command_needs_no_data_folder_for_a_file_or_a_transcript() {
    let server = Server::unstarted();
    let file = server.scratch("two.pgn");
    std::fs::write(&file, "[Black \"Ann\"]\nf5\n[Black \"Bob\"]\nd3 c3\n").unwrap();
    assert!(
        server.output(&["replay", &file, "--nth", "2"]).contains("Move 1: Black (Bob) played d3.")
    );
    assert!(
        server
            .output(&["replay", &(TO_A_PASS.concat() + "e3")])
            .contains("no move and passed.\nMove 9:")
    );
    assert!(server.run(&["replay", "f5a1"]).stderr.contains("move 2: a1 is illegal"));
    assert!(server.run(&["replay", &file, "--nth", "3"]).stderr.contains("it has no game 3"));
    assert!(!std::path::Path::new(&server.data).exists());
}
