//! Real files that are not ours to commit. `FLIPLOG_CORPUS` names their folder.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::harness::*;

/// Those in one folder of the corpus whose names end so, in order. There must be some.
pub fn files(folder: &str, ending: &str) -> Vec<PathBuf> {
    let corpus =
        PathBuf::from(std::env::var_os("FLIPLOG_CORPUS").expect("FLIPLOG_CORPUS is not set"));
    let mut files: Vec<_> =
        fs::read_dir(corpus.join(folder)).unwrap().map(|it| it.unwrap().path()).collect();
    files.retain(|file| file.to_str().unwrap().ends_with(ending));
    files.sort();
    assert!(!files.is_empty(), "no {ending} in {folder}");
    files
}

#[test]
#[ignore = "needs FLIPLOG_CORPUS and OpenBSD netcat"]
fn every_uva_pair_is_exact_from_the_judge_and_through_netcat() {
    let server = Server::start();
    let (host, port) = server.address.split_once(':').unwrap();
    for input in [files("uva220", ".in"), files("uva141", ".in")].concat() {
        let expected = fs::read_to_string(input.with_extension("out")).unwrap();
        assert_eq!(output(&["judge", input.to_str().unwrap()]), expected, "{input:?}");
        let piped =
            Command::new("nc").args(["-N", host, port]).stdin(File::open(&input).unwrap()).output();
        let piped = String::from_utf8(piped.unwrap().stdout).unwrap();
        assert_eq!(piped.split_once('\n').unwrap().1, expected, "{input:?}");
    }
}

fn record_files() -> Vec<PathBuf> {
    [("wthor", ".wtb"), ("pgn", ".pgn"), ("ggf", ".ggf"), ("transcripts", ".txt")]
        .map(|(folder, ending)| files(folder, ending))
        .concat()
}

/// A store with these files, none of whose games may be refused.
fn imported(files: &[PathBuf]) -> Server {
    let store = Server::unstarted();
    let paths: Vec<&str> = files.iter().map(|file| file.to_str().unwrap()).collect();
    assert!(store.output(&[&["import"], &paths[..]].concat()).ends_with(" 0 refused\n"));
    store
}

fn exported(store: &Server, format: &str) -> String {
    store.output(&["export", "--all", "--format", format])
}

#[test]
#[ignore = "needs FLIPLOG_CORPUS"]
fn every_record_imports_with_its_recorded_score_and_survives_every_format() {
    let store = imported(&record_files());
    let (mut recorded, mut compared) = (Value::Null, 0);
    for line in exported(&store, "jsonl").lines().filter(|line| !line.contains("\"moved\"")) {
        let event: Value = serde_json::from_str(line).unwrap();
        if event["event"] == "created" {
            recorded = event["record"]["result"]["score"].clone();
        } else if event["event"] == "finished" && !recorded.is_null() {
            assert_eq!(event["score"], recorded, "{event}");
            compared += usize::from(event["reason"] == "no-moves");
        }
    }
    assert!(compared > 10_000, "{compared}");

    let moves = exported(&store, "transcript");
    for format in ["transcript", "ggf", "pgn", "uva", "jsonl"] {
        let file = store.scratch(format);
        fs::write(&file, exported(&store, format)).unwrap();
        assert!(exported(&imported(&[file.into()]), "transcript") == moves, "{format}");
    }
}

#[test]
#[ignore = "needs FLIPLOG_CORPUS"]
fn the_pgn_and_wthor_files_of_one_year_give_the_same_games() {
    for (year, games) in [("1977", 12), ("1985", 954)] {
        let store = imported(&files("wthor", &format!("{year}.wtb")));
        for pgn in files("pgn", &format!("{year}.pgn")) {
            let again = store.output(&["import", pgn.to_str().unwrap()]);
            assert_eq!(again, format!("0 imported, {games} already there, 0 refused\n"), "{pgn:?}");
        }
    }
}

#[test]
#[ignore = "needs FLIPLOG_CORPUS"]
fn every_text_record_as_people_save_it_gives_the_same_games() {
    for file in record_files().into_iter().filter(|file| file.extension().unwrap() != "wtb") {
        let (store, clean) =
            (imported(std::slice::from_ref(&file)), fs::read_to_string(&file).unwrap());
        let expected = format!(
            "0 imported, {} already there, 0 refused\n",
            exported(&store, "transcript").lines().count()
        );
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n"));
        let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let latin1 = clean.chars().map(|mark| u8::try_from(mark).unwrap()).collect();
        for saved in [
            windows.into_bytes(),
            utf16,
            latin1,
            clean.to_lowercase().into(),
            clean.to_uppercase().into(),
        ] {
            assert_eq!(
                run(&["import", "-", "--data", &store.data], &saved).stdout,
                expected,
                "{file:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs FLIPLOG_CORPUS"]
fn real_games_that_are_wrapped_as_by_mail_are_the_same_games() {
    let store = imported(&[files("wthor", "1985.wtb"), files("transcripts", ".txt")].concat());
    let clean = exported(&store, "transcript");
    for width in [41, 72, 76] {
        let lines = clean.lines().flat_map(|line| line.as_bytes().chunks(width));
        let file = store.scratch("wrapped");
        fs::write(&file, lines.collect::<Vec<_>>().join(&b'\n')).unwrap();
        assert!(exported(&imported(&[file.into()]), "transcript") == clean, "{width}");
    }
}
