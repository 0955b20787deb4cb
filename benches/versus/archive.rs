//! An archive of 140,000 games: importing it, searching it, and starting on it.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use fliplog::rules::Move;

use crate::peer::{self, Kind, Peer, binary};
use crate::{report, wire};

const GAMES: u32 = 140_000;

/// Random games in WTHOR's format, and the first of them as a transcript.
fn archive() -> (Vec<u8>, String) {
    let mut random = fastrand::Rng::with_seed(1977);
    let mut file =
        [&[20, 26, 1, 1][..], &GAMES.to_le_bytes(), &[0, 0, 0xea, 7, 8, 0, 0, 0]].concat();
    let mut first = None;
    for _ in 0..GAMES {
        let (line, end) = (wire::random_line(&mut random), file.len() + 68);
        file.extend(
            [500, 4_000, 4_000].into_iter().flat_map(|names| random.u16(..names).to_le_bytes()),
        );
        file.extend([32, 32]);
        for (_, played) in line.moves() {
            let Move::Othello(square) = played else { continue };
            file.push(10 * square.row() + square.column());
        }
        file.resize(end, 0);
        first.get_or_insert_with(|| {
            line.moves().iter().map(|(_, played)| played.to_string()).collect()
        });
    }
    (file, first.unwrap())
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn subcommand(arguments: &[&str], data: &Path, expected: &str) -> f64 {
    seconds(|| {
        let output =
            Command::new(binary()).args(arguments).arg("--data").arg(data).output().unwrap();
        assert!(String::from_utf8(output.stdout).unwrap().starts_with(expected));
    })
}

pub fn import_and_explore() {
    let ((bytes, transcript), folder) = (archive(), peer::folder());
    let file = folder.path().join("archive.wtb").display().to_string();
    std::fs::write(&file, bytes).unwrap();
    let import =
        |data: &Path| f64::from(GAMES) / subcommand(&["import", &file], data, "140000 imported");

    let (data, served) = (peer::folder(), peer::folder());
    report::figure("games a second imported", vec![import(data.path())]);
    let server = Peer::start(Kind::Fliplog, served.path(), &[]);
    report::figure("games a second imported through a server", vec![import(served.path())]);
    drop(server);

    let start = Instant::now();
    let server = Peer::start(Kind::Fliplog, data.path(), &[]);
    assert!(server.pipe("games\nquit\n").contains("Othello"));
    report::figure("s from the start to the list of games", vec![start.elapsed().as_secs_f64()]);
    let explore = |moves: &str| {
        1e3 * seconds(|| {
            assert!(
                server.pipe(&format!("explore {moves}\nquit\n")).contains("This position is in 1")
            )
        })
    };
    report::figure("ms for the first explore", vec![explore("")]);
    for moves in [&transcript[..0], &transcript[..2], &transcript[..40]] {
        let what = format!("ms to explore after {} moves", moves.len() / 2);
        report::figure(&what, (0..9).map(|_| explore(moves)).collect());
        let whole_command =
            |_| 1e3 * subcommand(&["explore", moves], data.path(), "This position is in 1");
        report::figure(&format!("{what}, as a subcommand"), (0..5).map(whole_command).collect());
    }
}
