//! Data folders of every format version, which every later release must open whole.

use serde_json::Value;

use crate::harness::*;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

#[test]
fn a_folder_of_format_1_gives_every_game_as_it_was_and_can_be_played_on() {
    let mut server = Server::on_copy_of(format!("{FIXTURE}/data"));
    let expected = std::fs::read_to_string(format!("{FIXTURE}/events.jsonl")).unwrap();
    let expected = json_lines(&expected);
    let games = expected.last().unwrap()["game"].as_u64().unwrap();
    assert_eq!(
        server.output(&["verify"]),
        format!("ok: {games} games, {} events\n", expected.len())
    );

    server.launch();
    let mut client = server.client();
    let stored: Vec<Value> = (1..=games).flat_map(|game| client.log(game)).collect();
    assert_eq!(stored.len(), expected.len());
    // A later release may add fields, and must keep these.
    stored.iter().zip(expected).for_each(|(stored, expected)| assert_has(stored, expected));
    assert_eq!(client.ok("games")["games"].as_array().unwrap().len() as u64, games);
    Pair::resume(&server).white.ok("f4");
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
