//! Who can read the chat of a private game, and who can take a seat in its rematch.

use serde_json::{Value, json};

use crate::harness::*;

const SECRET: &str = "my number is 555";
const PLACEHOLDER: &str = "(private)";

/// Game 1, between those two.
fn private_game(mut black: Client, mut white: Client) -> Pair {
    let opened = black.ok(&format!("new othello vs anyone private key {BLACK_KEY}"));
    white.ok(&format!("join 1 invite {} key {WHITE_KEY}", opened["invite"].as_str().unwrap()));
    Pair { black, white }
}

/// All that a connection is sent for each command that shows a game's events.
fn readings(client: &mut Client, game: u64) -> Vec<String> {
    let commands = [
        format!("log {game}"),
        format!("watch {game} after 0"),
        format!("export {game} jsonl"),
        format!("replay {game}"),
        "goto start".to_owned(),
        "steps".to_owned(),
    ];
    let mut readings = Vec::new();
    for command in &commands {
        client.events.clear();
        let reply = client.ok(command);
        readings.push(format!("{reply} {}", Value::from(client.events.clone())));
    }
    client.events.clear();
    client.ok("follow");
    while client.notice("cursor")["live"] != true {}
    client.events.retain(|event| event["game"] == game);
    readings.push(Value::from(client.events.clone()).to_string());
    readings
}

#[track_caller]
fn assert_reads(client: &mut Client, game: u64, words: &str) {
    for reading in readings(client, game) {
        assert!(reading.contains(words), "{reading}");
        assert!(words == SECRET || !reading.contains(SECRET), "{reading}");
    }
}

#[test]
fn only_its_players_and_moderators_read_a_private_games_chat() {
    let mut server = Server::start();
    let Pair { mut black, mut white } = private_game(server.member("ann"), server.guest("bob"));
    let (mut watcher, mut moderator) = (server.client(), server.member("mod"));
    server.output(&["account", "appoint", "mod"]);
    assert_eq!(watcher.ok("watch 1")["private_chat"], true);
    black.ok(&format!("say {SECRET}"));
    assert_eq!(black.event("said")["text"], SECRET);
    assert_eq!(white.event("said")["text"], SECRET);
    assert_has(&watcher.event("said"), json!({"seq": 3, "seat": "black", "text": PLACEHOLDER}));
    white.ok("Q");
    assert_reads(&mut white, 1, SECRET);
    moderator.ok("moderate");
    assert_reads(&mut moderator, 1, SECRET);

    server.crash_and_restart();
    for mut stranger in [server.client(), server.guest("bob"), server.member("cat")] {
        assert_reads(&mut stranger, 1, PLACEHOLDER);
    }
    let (mut ann, mut bob) = (server.client(), server.client());
    bob.ok(&format!("resume 1 {WHITE_KEY}"));
    assert_reads(&mut bob, 1, SECRET);
    ann.ok(&format!("login ann {PASSWORD}"));
    assert_reads(&mut ann, 1, SECRET);
    ann.ok("logout");
    assert_eq!(ann.ok("goto start")["said"][0]["text"], PLACEHOLDER);
    assert_reads(&mut ann, 1, PLACEHOLDER);
}

#[test]
fn neither_text_nor_a_playback_nor_any_other_export_has_the_words() {
    let server = Server::start();
    let mut pair = private_game(server.client(), server.client());
    pair.play(&["f5"]);
    pair.black.ok(&format!("say {SECRET}"));
    let mut stranger = Client::text(server.socket());
    let lines = [
        "log 1",
        "watch 1 after 0",
        "replay 1 all",
        "next",
        "talk 1",
        "export 1 pgn",
        "export 1 ggf",
        "export 1 uva",
        "export 1 jsonl",
        "export pgn",
        "fork 1",
        "log",
    ];
    let shown = lines.map(|line| stranger.say(line)).concat();
    assert!(shown.contains(PLACEHOLDER) && !shown.contains(SECRET), "{shown}");

    let mut stranger = server.client();
    stranger.play(&["replay 1", "auto 1000"]);
    assert_eq!(stranger.notice("step")["said"][0]["text"], PLACEHOLDER);
}

#[test]
fn a_subcommand_shows_private_chat_only_when_asked_and_an_import_keeps_it_private() {
    let server = Server::start();
    private_game(server.client(), server.client()).black.ok(&format!("say {SECRET}"));
    let export = ["export", "1", "--format", "jsonl"];
    for command in [&["log", "1"][..], &["log", "--all"], &["replay", "1"], &export] {
        let shown = server.output(command);
        assert!(shown.contains(PLACEHOLDER) && !shown.contains(SECRET), "{shown}");
        assert!(server.output(&[command, &["--private-chat"]].concat()).contains(SECRET));
    }

    let (other, file) = (Server::start(), server.scratch("game.jsonl"));
    std::fs::write(&file, server.output(&[&export[..], &["--private-chat"]].concat())).unwrap();
    other.output(&["import", &file]);
    assert_reads(&mut other.client(), 1, PLACEHOLDER);
}

#[test]
fn a_hidden_line_of_a_private_game_is_hidden_from_its_players_too() {
    let server = Server::start();
    let mut pair = private_game(server.client(), server.client());
    pair.black.ok(&format!("say {SECRET}"));
    let mut moderator = server.member("mod");
    server.output(&["account", "appoint", "mod"]);
    moderator.ok("moderate hide log 1 3");
    pair.white.event("hidden");
    assert_reads(&mut pair.white, 1, "(hidden by a moderator)");
    assert!(!server.output(&["log", "--all", "--private-chat"]).contains(SECRET));
}

#[test]
fn a_private_rematch_is_private_and_a_guests_name_does_not_open_it() {
    let server = Server::start();
    let Pair { mut black, mut white } = private_game(server.guest("ann"), server.guest("bob"));
    black.ok("resign");
    let (mut as_guest, mut as_member) = (server.guest("bob"), server.guest("ann"));
    as_member.refused("rematch 1", "not-invited");
    let game = black.ok("rematch")["game"].as_u64().unwrap();

    as_guest.refused(&format!("join {game}"), "not-invited");
    as_guest.refused("rematch 1", "not-invited");
    assert_eq!(as_guest.ok("games invited")["games"], json!([]));
    for line in ["accept", "join ann", &format!("accept {game}"), &format!("decline {game}")] {
        assert_eq!(as_guest.ask(line)["ok"], false, "{line}");
    }
    assert_eq!(white.ok(&format!("join {game}"))["seat"], "black");
    white.ok(&format!("say {SECRET}"));
    assert_reads(&mut as_guest, game, PLACEHOLDER);

    white.ok("resign");
    let third = black.ok("rematch")["game"].clone();
    as_member.ok(&format!("register bob {PASSWORD}"));
    as_member.refused(&format!("join {third}"), "not-invited");
    assert_eq!(as_member.ask(&format!("rematch {game}"))["ok"], false);
    assert_eq!(white.ok("rematch")["game"], third);
}

#[test]
fn the_rematch_of_a_public_game_is_public() {
    let server = Server::start();
    let Pair { mut black, mut white } = Pair::start(&server);
    black.ok("resign");
    let game = black.ok("rematch")["game"].as_u64().unwrap();
    white.play(&["rematch", &format!("say {SECRET}")]);
    assert_reads(&mut server.client(), game, SECRET);
}
