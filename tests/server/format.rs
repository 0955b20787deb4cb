//! Stores of every format version, which every later release must open whole.

use serde_json::Value;

use crate::harness::*;

const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");
const RELEASE_0_1_0: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/0.1.0");

fn lines_of(fixture: &str, name: &str) -> Vec<Value> {
    json_lines(&std::fs::read_to_string(format!("{fixture}/{name}")).unwrap())
}

/// A later release may add fields at any depth, and must keep these.
fn assert_keeps(actual: &Value, known: &Value) {
    match (actual, known) {
        (Value::Object(fields), Value::Object(known)) => {
            for (name, value) in known {
                assert_keeps(&fields[name], value);
            }
        }
        (Value::Array(items), Value::Array(known)) if items.len() == known.len() => {
            for (item, known) in items.iter().zip(known) {
                assert_keeps(item, known);
            }
        }
        _ => assert_eq!(actual, known),
    }
}

/// The store verifies, and gives every event and reply as its own release did. A server may have
/// added events since, such as an outage. Gives the number of games.
fn assert_has_all_that_was_stored(server: &Server, reader: &mut Client, fixture: &str) -> u64 {
    let expected = lines_of(fixture, "events.jsonl");
    let games = expected.last().unwrap()["game"].as_u64().unwrap();
    assert!(server.output(&["verify"]).starts_with(&format!("ok: {games} games, ")));
    for of_game in expected.chunk_by(|one, other| one["game"] == other["game"]) {
        let stored = reader.log(of_game[0]["game"].as_u64().unwrap());
        assert!(stored.len() >= of_game.len(), "{stored:?}");
        for (stored, known) in stored.iter().zip(of_game) {
            assert_keeps(stored, known);
        }
    }
    for mut known in lines_of(fixture, "club.jsonl") {
        // This tie-break is computed, not stored, and 0.1.0 left missed rounds out of it.
        let rows = known["reply"].get_mut("standings").and_then(Value::as_array_mut);
        for row in rows.into_iter().flatten() {
            row.as_object_mut().unwrap().remove("brightwell");
        }
        assert_keeps(&reader.ok(known["ask"].as_str().unwrap()), &known["reply"]);
    }
    games
}

fn assert_is_format_1_whole(server: &Server) {
    let mut client = server.client();
    let games = assert_has_all_that_was_stored(server, &mut client, FORMAT_1);
    assert_eq!(client.ok("games")["games"].as_array().unwrap().len() as u64, games);
    Pair::resume(server).white.ok("f4");

    client.refused("login fay open sesame", "banned");
    client.ok("login cat open sesame");
    assert_eq!(client.ok("mute")["muted"][0], "troll");
    assert_eq!(client.ok("profile dan")["ratings"]["othello"]["rating"], 1338);
    assert!(client.ok("new othello")["game"].as_u64() > Some(games));
    assert_eq!(client.ok("games")["games"][0]["players"]["black"], "Cat");
}

fn assert_is_0_1_0_whole(server: &Server) {
    let mut client = server.client();
    for game in [1, 2] {
        let said = client.log(game).into_iter().find(|event| event["event"] == "said").unwrap();
        assert_eq!(said["text"], "(private)");
    }
    client.ok("login gus open sesame");
    let games = assert_has_all_that_was_stored(server, &mut client, RELEASE_0_1_0);
    assert_eq!(server.host_key(), "SHA256:iY9BggppSDwvvsklS4Evvftu6Ukkl235j81/twakYDc");
    assert_eq!(client.ok("top")["players"][0]["rating"], 1662);
    assert_eq!(client.ok("profile fay")["closed"], true);
    assert_eq!(client.ok("games")["games"].as_array().unwrap().len() as u64, games - 1);
    assert_eq!(client.ok("explore e6f4e3f6")["count"], 2);
    assert!(client.ok("new othello")["game"].as_u64() > Some(games));

    let mut cat = server.client();
    cat.ok("relogin cat wwkhcpmwctdhamdkxwke");
    assert_eq!(cat.ok("sshkey")["keys"][0]["comment"], "laptop");
    server.client().refused("login eve open sesame", "bad-login");
    server.client().ok("login eve open sesame again");
    server.client().play(&[&format!("resume 2 {WHITE_KEY}"), "d6"]);
    // However old the fixture is, no server ran meanwhile, so the slow game is still in play.
    let mut bob = server.client();
    assert_eq!(bob.ok("login bob open sesame")["on_move"], serde_json::json!([3]));
    bob.ok("resume 3");
    let played = bob.ok("L")["legal"][0].clone();
    bob.ok(played.as_str().unwrap());
}

const WITH_SSH: [&str; 2] = ["--ssh", "127.0.0.1:0"];

/// The first server has the fixture's caches, and the second has to rebuild them.
fn servers_on_folder(fixture: &str) -> [Server; 2] {
    let mut servers =
        [(); 2].map(|()| Server::on_copy_of(format!("{fixture}/data")).flagged(&WITH_SSH));
    for file in std::fs::read_dir(&servers[1].data).unwrap().map(|it| it.unwrap().path()) {
        if file.extension().is_some_and(|it| it == "cache") {
            std::fs::remove_file(file).unwrap();
        }
    }
    for server in &mut servers {
        server.launch();
    }
    servers
}

fn server_on_dump(fixture: &str) -> Server {
    let url = new_database();
    let dump = format!("{fixture}/postgres.sql");
    let restored = postgres::program("psql")
        .args([&url, "-Xq", "-v", "ON_ERROR_STOP=1", "-f", &dump])
        .output();
    assert!(restored.unwrap().status.success());
    Server::on_database(&url, &WITH_SSH)
}

#[test]
fn a_folder_of_format_1_gives_all_as_it_was_and_can_be_played_on() {
    for server in servers_on_folder(FORMAT_1) {
        assert_is_format_1_whole(&server);
    }
}

#[test]
fn a_folder_of_0_1_0_gives_all_as_it_was_and_can_be_played_on() {
    for server in servers_on_folder(RELEASE_0_1_0) {
        assert_is_0_1_0_whole(&server);
    }
}

#[test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES"]
fn a_dump_of_each_release_gives_all_as_it_was_and_can_be_played_on() {
    assert_is_format_1_whole(&server_on_dump(FORMAT_1));
    assert_is_0_1_0_whole(&server_on_dump(RELEASE_0_1_0));
}

#[test]
fn a_newer_format_is_refused_by_name_and_left_alone() {
    let mut server = Server::on_copy_of(format!("{FORMAT_1}/data"));
    let segment = format!("{}/00000001.log", server.data);
    let mut bytes = std::fs::read(&segment).unwrap();
    bytes[8] = 2;
    let checksum = crc32fast::hash(&bytes[..12]);
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
    std::fs::write(&segment, &bytes).unwrap();
    assert!(!server.try_launch());
    for message in [server.diagnostics(), server.run(&["verify"]).stderr] {
        assert!(message.contains("00000001.log has format version 2, which needs a newer release"));
    }
    assert_eq!(std::fs::read(&segment).unwrap(), bytes);
}
