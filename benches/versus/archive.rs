//! An archive of games: importing it, searching it, and starting on it.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use fliplog::rules::Move;

use crate::peer::{self, Kind, Peer, binary};
use crate::stored::bytes_in;
use crate::{report, wire};

/// Random games in WTHOR's format, and the first of them as a transcript.
fn archive(games: u32) -> (Vec<u8>, String) {
    let mut random = fastrand::Rng::with_seed(1977);
    let mut file =
        [&[20, 26, 1, 1][..], &games.to_le_bytes(), &[0, 0, 0xea, 7, 8, 0, 0, 0]].concat();
    let mut first = None;
    for _ in 0..games {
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

/// `FLIPLOG_BENCH_GAMES` sets another size than 140,000.
pub fn import_and_explore() {
    let games =
        std::env::var("FLIPLOG_BENCH_GAMES").map_or(140_000, |games| games.parse().unwrap());
    let ((bytes, transcript), folder) = (archive(games), peer::folder());
    let file = folder.path().join("archive.wtb").display().to_string();
    std::fs::write(&file, bytes).unwrap();
    let done = format!("{games} imported");
    let import = |data: &Path| f64::from(games) / subcommand(&["import", &file], data, &done);

    let (data, served) = (peer::folder(), peer::folder());
    report::figure("games a second imported", vec![import(data.path())]);
    let server = Peer::start(Kind::Fliplog, served.path(), &[]);
    report::figure("games a second imported through a server", vec![import(served.path())]);
    drop(server);

    let start = Instant::now();
    let server = Peer::start(Kind::Fliplog, data.path(), &[]);
    assert!(server.pipe("games\nquit\n").contains("Othello"));
    report::figure("s from the start to the list of games", vec![start.elapsed().as_secs_f64()]);
    let newest: serde_json::Value = serde_json::from_str(
        server.pipe("style json\ngames\nquit\n").lines().find(|it| it.contains("players")).unwrap(),
    )
    .unwrap();
    let known = newest["games"][0]["players"]["black"].as_str().unwrap();
    for (what, name, sign) in [("a player", known, "Othello"), ("nobody", "nobody", "o games")] {
        let line = format!("games player \"{name}\"\nquit\n");
        let find = |_| 1e3 * seconds(|| assert!(server.pipe(&line).contains(sign)));
        report::figure(&format!("ms to list the games of {what}"), (0..9).map(find).collect());
    }
    let explore = |moves: &str| {
        1e3 * seconds(|| {
            assert!(
                server.pipe(&format!("explore {moves}\nquit\n")).contains("This position is in")
            );
        })
    };
    report::figure("ms for the first explore", vec![explore("")]);
    for moves in [0, 1, 8, 20, 50].map(|moves| &transcript[..2 * moves]) {
        let what = format!("ms to explore after {} moves", moves.len() / 2);
        report::figure(&what, (0..9).map(|_| explore(moves)).collect());
        let whole_command =
            |_| 1e3 * subcommand(&["explore", moves], data.path(), "This position is in");
        report::figure(&format!("{what}, as a subcommand"), (0..5).map(whole_command).collect());
    }
    report::figure("MB in the server after these", vec![server.resident_bytes() / 1e6]);
    report::figure("bytes of disk a game", vec![bytes_in(data.path()) as f64 / f64::from(games)]);
}
