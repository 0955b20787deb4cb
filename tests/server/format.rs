//! Stores of every format version, which every later release must open whole.

use serde_json::Value;

use crate::harness::*;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

fn lines_of(name: &str) -> Vec<Value> {
    json_lines(&std::fs::read_to_string(format!("{FIXTURE}/{name}")).unwrap())
}

/// A later release may add fields at any depth, and must keep these.
fn assert_keeps(actual: &Value, known: &Value) {
    match (actual, known) {
        (Value::Object(fields), Value::Object(known)) => {
            known.iter().for_each(|(name, value)| assert_keeps(&fields[name], value))
        }
        (Value::Array(items), Value::Array(known)) if items.len() == known.len() => {
            items.iter().zip(known).for_each(|(item, known)| assert_keeps(item, known))
        }
        _ => assert_eq!(actual, known),
    }
}

fn assert_is_format_1_whole(server: &Server) {
    let expected = lines_of("events.jsonl");
    let games = expected.last().unwrap()["game"].as_u64().unwrap();
    assert_eq!(
        server.output(&["verify"]),
        format!("ok: {games} games, {} events\n", expected.len())
    );
    let mut client = server.client();
    let stored: Vec<Value> = (1..=games).flat_map(|game| client.log(game)).collect();
    assert_eq!(stored.len(), expected.len());
    stored.iter().zip(expected).for_each(|(stored, expected)| assert_keeps(stored, &expected));
    for known in lines_of("club.jsonl") {
        assert_keeps(&client.ok(known["ask"].as_str().unwrap()), &known["reply"]);
    }
    assert_eq!(client.ok("games")["games"].as_array().unwrap().len() as u64, games);
    Pair::resume(server).white.ok("f4");

    client.refused("login fay open sesame", "banned");
    client.ok("login cat open sesame");
    assert_eq!(client.ok("mute")["muted"][0], "troll");
    assert_eq!(client.ok("profile dan")["ratings"]["othello"]["rating"], 1338);
    assert!(client.ok("new othello")["game"].as_u64() > Some(games));
    assert_eq!(client.ok("games")["games"][0]["players"]["black"], "Cat");
}

#[test]
fn a_folder_of_format_1_gives_all_as_it_was_and_can_be_played_on() {
    for keeps_caches in [true, false] {
        let mut server = Server::on_copy_of(format!("{FIXTURE}/data"));
        if !keeps_caches {
            std::fs::remove_file(format!("{}/directory-2.cache", server.data)).unwrap();
        }
        server.launch();
        assert_is_format_1_whole(&server);
    }
}

#[test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES"]
fn so_does_a_dump_of_a_database() {
    let (url, dump) = (new_database(), format!("{FIXTURE}/postgres.sql"));
    let restored = postgres::program("psql")
        .args([&url, "-Xq", "-v", "ON_ERROR_STOP=1", "-f", &dump])
        .output();
    assert!(restored.unwrap().status.success());
    assert_is_format_1_whole(&Server::on_database(&url, &[]));
}

#[test]
fn a_newer_format_is_refused_by_name_and_left_alone() {
    let mut server = Server::on_copy_of(format!("{FIXTURE}/data"));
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
