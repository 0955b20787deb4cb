//! Flipped bits and zeroed stretches in a cleanly closed data folder.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::ops::Range;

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
#[ignore = "takes long"]
fn heavy_a_flipped_bit_anywhere_in_the_log_is_reported_and_never_served() {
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
#[ignore = "takes long"]
fn heavy_a_flipped_bit_in_any_other_file_changes_no_answer() {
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
    for name in &others {
        fs::remove_file(format!("{}/{name}", bare.data)).unwrap();
    }
    bare.launch();
    assert_eq!(answers(&bare), truth);
}

pub fn contents(folder: &str) -> BTreeMap<OsString, Vec<u8>> {
    let files = fs::read_dir(folder).unwrap().map(Result::unwrap);
    files.map(|file| (file.file_name(), fs::read(file.path()).unwrap())).collect()
}

fn log_of(folder: &str) -> Vec<u8> {
    fs::read(format!("{folder}/00000001.log")).unwrap()
}

pub fn spoil_log(folder: &str, stretch: Range<usize>) {
    let mut bytes = log_of(folder);
    bytes[stretch].fill(0);
    fs::write(format!("{folder}/00000001.log"), bytes).unwrap();
}

/// Only a heartbeat begins so, in a log with no watchers' talk.
fn wait_for_heartbeat(server: &Server) {
    eventually("there is a heartbeat", || {
        memchr::memmem::find(&log_of(&server.data), b"{\"at\":").is_some()
    });
}

/// Zeroes the last place where `text` stands in the log, and gives its offset.
fn spoil_text(folder: &str, text: &str) -> usize {
    let offset = memchr::memmem::rfind(&log_of(folder), text.as_bytes()).expect(text);
    spoil_log(folder, offset..offset + text.len());
    offset
}

/// One that is not running yet, on a backup. So it has no cache but the index.
fn on_backup_of(server: &Server) -> Server {
    let backup = server.scratch("backup");
    server.output(&["backup", &backup]);
    Server::on_copy_of(backup).flagged(&["--http", "127.0.0.1:0"])
}

fn listed(games: &Value) -> Vec<u64> {
    let mut games: Vec<_> =
        games.as_array().unwrap().iter().map(|it| it["game"].as_u64().unwrap()).collect();
    games.sort_unstable();
    games
}

const REMARK: &str = "Sixty-four bytes of talk, which stand in the middle of this log.";

/// Game 1 of three has `REMARK` as its event 4 of 5.
fn three_games() -> Server {
    let server = Server::under("", &["--http", "127.0.0.1:0"]);
    let mut pair = Pair::start(&server);
    pair.play(&["f5"]);
    server.member("ann").play(&["new othello", "f5"]);
    pair.black.ok(&format!("say {REMARK}"));
    pair.play(&["d6"]);
    server.client().play(&["new othello", "f5", "f6"]);
    server
}

#[test]
fn damage_in_the_middle_of_a_backup_makes_only_its_game_unavailable() {
    let mut server = on_backup_of(&three_games());
    let offset = spoil_text(&server.data, REMARK);
    for (start, games) in [vec![2, 3], vec![2, 3, 4]].into_iter().enumerate() {
        server.launch();
        let mut client = server.client();
        let refusal = client.refused("board 1", "unavailable");
        assert!(refusal["message"].as_str().unwrap().contains("is damaged"), "{refusal}");
        assert_eq!(listed(&client.ok("games")["games"]), games);
        assert_eq!(listed(&client.ok("explore f5")["games"]), [2, 3]);
        client.ok(&format!("login ann {PASSWORD}"));
        server.member(&format!("new{start}")).ok("new spot 3");
        assert_eq!(server.get("/readyz"), (200, "ok, but part of the log is damaged\n".into()));
        assert!(server.get("/metrics").1.contains("fliplog_log_damaged 1\n"));
        assert!(server.diagnostics().contains("game 1 is damaged"));
        server.stop();
    }
    for arguments in [&["games"][..], &["explore"], &["account", "list"]] {
        let ran = server.run(arguments);
        assert!(ran.code == Some(1) && ran.stderr.contains("game 1 is damaged"), "{arguments:?}");
        assert!(ran.stdout.lines().count() >= 3, "{arguments:?}");
    }
    let exported = server.run(&["export", "--all", "--format", "jsonl"]);
    assert!(exported.code == Some(1) && exported.stdout.contains("\"f6\""));

    // As an operator might, from another copy.
    let mut mended = log_of(&server.data);
    mended[offset..][..REMARK.len()].copy_from_slice(REMARK.as_bytes());
    fs::write(format!("{}/00000001.log", server.data), mended).unwrap();
    server.launch();
    assert_eq!(listed(&server.client().ok("games")["games"]), [1, 2, 3, 4, 5]);
    assert_eq!(server.get("/readyz"), (200, "ok\n".into()));
}

#[test]
fn damage_that_came_after_the_caches_were_saved_does_the_same_and_is_logged_once() {
    let mut server = three_games();
    server.client().ok("explore f5");
    server.stop();
    spoil_text(&server.data, REMARK);
    server.launch();
    let mut client = server.client();
    assert_eq!(listed(&client.ok("explore f5")["games"]), [2, 3]);
    client.refused("board 1", "unavailable");
    client.refused(&format!("resume 1 {BLACK_KEY}"), "unavailable");
    client.ok("board 2");
    assert_eq!(server.diagnostics().matches("ERROR").count(), 1, "{}", server.diagnostics());
    assert!(server.get("/readyz").1.contains("damaged"));
}

#[test]
fn verify_names_every_place_and_game_with_the_server_running_or_not() {
    let mut server = on_backup_of(&three_games());
    let offset = spoil_text(&server.data, REMARK);
    spoil_text(&server.data, "argon2id");
    let stopped = server.run(&["verify"]);
    let lines: Vec<&str> = stopped.stderr.lines().collect();
    let place = |line: &str| {
        let digits = line.split_once("at offset ").unwrap().1.split([' ', ':']).next().unwrap();
        digits.parse::<usize>().unwrap()
    };
    assert_eq!((stopped.code, lines.len()), (Some(1), 5), "{}", stopped.stderr);
    assert!((offset - 32..offset).contains(&place(lines[1])), "{offset}: {}", lines[1]);
    assert_eq!(lines[2], "game 1: kept events 1 to 3, lost 4 to 5");
    assert_eq!(lines[3], "account 1: lost whole, with 1 event");
    assert_eq!(place(lines[4]), place(lines[0]));

    server.launch();
    server.client().ok("new othello");
    assert_eq!(server.run(&["verify"]).stderr, stopped.stderr);
}

#[test]
fn a_damaged_account_keeps_its_name_and_admits_nobody_until_it_is_reset() {
    let original = Server::on_files();
    original.member("ann").ok("password a newer secret");
    original.member("bob").ok("tournament new swiss othello");
    let mut server = on_backup_of(&original);
    spoil_text(&server.data, "password-set");
    spoil_text(&server.data, "organiser");
    assert!(server.run(&["verify"]).stderr.contains("account 1 (ann): kept events 1 to 1"));
    server.launch();
    let mut client = server.client();
    client.refused(&format!("login ann {PASSWORD}"), "unavailable");
    client.refused(&format!("register ann {PASSWORD}"), "name-taken");
    client.ok(&format!("login bob {PASSWORD}"));
    client.ok("tournament new swiss othello");
    client.ok("standings 2");

    let reset = server.output(&["account", "reset", "ann"]);
    server.crash_and_restart();
    server.client().ok(&format!("login ann {}", reset.split_whitespace().last().unwrap()));
}

#[test]
fn zeros_anywhere_in_a_club_s_log_cost_only_what_verify_names() {
    let original = Server::on_files();
    let mut pair = Pair::start_with(&original, "clock 60");
    for (name, played) in [("ann", "f5"), ("bob", "d6")] {
        pair.play(&[played]);
        original.member(name).play(&["new othello", "f5", "d6"]);
    }
    wait_for_heartbeat(&original);
    pair.play(&["c3"]);
    let backup = on_backup_of(&original);
    let (headers, seal) = (32, 16);
    for offset in (headers..log_of(&backup.data).len() - seal - 64).step_by(40) {
        let mut server = Server::on_copy_of(&backup.data);
        spoil_log(&server.data, offset..offset + 64);
        let report = server.run(&["verify"]).stderr;
        let is_whole = |game: &u64| !report.contains(&format!("\ngame {game}: "));
        server.launch();
        let mut client = server.member("cat");
        assert_eq!(listed(&client.ok("games")["games"]), Vec::from_iter((1..=3).filter(is_whole)));
        for game in 1..=3 {
            assert_eq!(client.ask(&format!("board {game}"))["ok"], is_whole(&game), "{report}");
        }
        // A clock needs the heartbeat.
        assert_eq!(client.ok("new othello vs anyone clock 5")["game"], 4);
        server.client().ok("join 4");
        client.ok("f5");
    }
}

#[test]
fn a_server_that_cannot_list_its_games_is_not_ready() {
    let original = Server::on_files();
    original.client().ok("new othello");
    let mut server = on_backup_of(&original);
    // Gives the only event a tag of some later release, with a checksum to match.
    let mut log = log_of(&server.data);
    let (start, id) = (48, u64::from_le_bytes(log[16..24].try_into().unwrap()));
    log[start + 9] = 0xfe;
    let seed = (id ^ (1 << 32 | start as u64)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    let mut checksum = crc32fast::Hasher::new_with_initial(seed as u32);
    checksum.update(&log[start + 4..][..1 + usize::from(log[start + 4])]);
    log[start..][..4].copy_from_slice(&checksum.finalize().to_le_bytes());
    fs::write(format!("{}/00000001.log", server.data), log).unwrap();

    server.launch();
    server.client().refused("games", "unavailable");
    assert_eq!(server.get("/readyz"), (503, "the games and accounts cannot be read\n".into()));
    assert_eq!(server.get("/healthz").0, 200);
}
