//! Flipped bits in a cleanly closed data folder.

use std::fs;

use serde_json::Value;

use crate::harness::*;

const QUESTIONS: [&str; 5] = ["log 1", "log 2", "board 1", "board 2", "games"];

fn answers(server: &Server) -> Vec<Value> {
    let mut client = server.client();
    QUESTIONS.iter().map(|line| client.ask(line)).collect()
}

/// A stopped server with two games, and its true answers.
fn closed_folder() -> (Server, Vec<Value>) {
    let mut server = Server::on_files();
    Pair::start(&server).play(&["f5", "d6"]);
    server.client().play(&["new spot 2", "1 1 +", "undo", "resign"]);
    let truth = answers(&server);
    server.stop();
    (server, truth)
}

/// For each byte of the file, a copy of the folder in which one bit of that byte is flipped.
fn flipped<'a>(original: &'a Server, name: &'a str) -> impl Iterator<Item = (usize, Server)> {
    let bytes = fs::read(format!("{}/{name}", original.data)).unwrap();
    (0..bytes.len()).map(move |offset| {
        let (copy, mut bytes) = (Server::on_copy_of(&original.data), bytes.clone());
        bytes[offset] ^= 1 << (offset % 8);
        fs::write(format!("{}/{name}", copy.data), bytes).unwrap();
        (offset, copy)
    })
}

#[test]
fn a_flipped_bit_anywhere_in_the_log_is_reported_and_never_served() {
    let (original, truth) = closed_folder();
    for (offset, mut server) in flipped(&original, "00000001.log") {
        let verdict = server.run(&["verify"]);
        assert_eq!(verdict.code, Some(1), "offset {offset}");
        assert!(verdict.stderr.contains("00000001.log is damaged at offset"), "{}", verdict.stderr);
        if server.try_launch() {
            for (answer, truth) in answers(&server).iter().zip(&truth) {
                assert!(
                    answer == truth || answer["error"] == "unavailable",
                    "offset {offset}: {answer}"
                );
            }
        }
        assert_eq!(server.run(&["verify"]).stderr, verdict.stderr, "the damage was cut or skipped");
    }
}

#[test]
fn a_flipped_bit_in_any_other_file_changes_no_answer() {
    let (original, truth) = closed_folder();
    let names = fs::read_dir(&original.data)
        .unwrap()
        .map(|it| it.unwrap().file_name().into_string().unwrap());
    let others: Vec<String> = names.filter(|name| !name.ends_with(".log")).collect();
    assert!(others.len() >= 3, "{others:?}");
    for name in &others {
        for (offset, mut server) in flipped(&original, name) {
            assert_eq!(server.output(&["verify"]), "ok: 2 games, 8 events\n");
            server.launch();
            assert_eq!(answers(&server), truth, "{name}, offset {offset}");
        }
    }

    let mut bare = Server::on_copy_of(&original.data);
    others.iter().for_each(|name| fs::remove_file(format!("{}/{name}", bare.data)).unwrap());
    bare.launch();
    assert_eq!(answers(&bare), truth);
}
