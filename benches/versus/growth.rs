//! The cost of each connection, undo and line, at one size and at ten times that.

use std::process::{Command, Stdio};
use std::time::Instant;

use crate::peer::{self, Kind, Peer, binary};
use crate::speed::on_fresh;
use crate::{load, report, stored, wire};

fn idle_kilobytes(kind: Kind, connections: usize) -> f64 {
    on_fresh(kind, |peer| {
        let before = peer.resident_bytes();
        load::runtime().block_on(async {
            let _open = load::connect_all(peer, connections).await;
            (peer.resident_bytes() - before) / connections as f64 / 1e3
        })
    })
}

pub fn idle_connections() {
    let [ours, redis] = [Kind::Fliplog, Kind::Redis].map(|kind| vec![idle_kilobytes(kind, 10_000)]);
    report::versus("KB for each of 10,000 idle connections", ours, "Redis", redis);
}

fn microseconds_each(count: usize, work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e6 / count as f64
}

/// For each undo: making it, and loading the game after a restart.
fn undos(count: usize) -> [f64; 2] {
    let data = peer::folder();
    let peer = Peer::start(Kind::Fliplog, data.path(), &["--max-events-per-game", "10000000"]);
    let rounds: String =
        (0..count).map(|undo| format!("f5 @{}\nundo @{}\n", 2 * undo + 1, 2 * undo + 2)).collect();
    let script = format!("style json\nnew othello\n{rounds}quit\n");
    let making = microseconds_each(count, || assert!(!peer.pipe(&script).contains("\"ok\":false")));
    peer.stop();
    let peer = Peer::start(Kind::Fliplog, data.path(), &[]);
    [making, microseconds_each(count, || assert!(peer.pipe("board 1\nquit\n").contains("Othello")))]
}

/// For each game of a UVa file: judging it, and piping it to a server.
fn uva(games: usize) -> [f64; 2] {
    let mut file = format!("{games}\n");
    let empty = "--------\n".repeat(3);
    for game in 0..games {
        file += &format!("{empty}---WB---\n---BW---\n{empty}B\n");
        file.extend(wire::game(game).iter().map(|(_, played)| format!("L\n{played}\n")));
        file += "Q\n";
    }
    let folder = peer::folder();
    let path = folder.path().join("games.in");
    std::fs::write(&path, &file).unwrap();
    let mut judge = Command::new(binary());
    let judged = microseconds_each(games, || {
        assert!(judge.arg("judge").arg(&path).stdout(Stdio::null()).status().unwrap().success());
    });
    // Text after the end makes the server close at once, rather than wait for any.
    let piped = |peer: &Peer| {
        microseconds_each(games, || assert!(peer.pipe(&(file + "end\n")).ends_with("\"end\"\n")))
    };
    [judged, on_fresh(Kind::Fliplog, piped)]
}

fn compare(what: &str, large: f64, small: f64) {
    report::versus(what, vec![large], "at a tenth", vec![small]);
}

pub fn ten_times() {
    let rate = |connections| {
        on_fresh(Kind::Fliplog, |peer| load::solo(peer, connections, 1).moves_a_second())
    };
    compare("moves a second at 10,000 connections", rate(10_000), rate(1_000));
    compare(
        "KB for each of 10,000 idle connections",
        idle_kilobytes(Kind::Fliplog, 10_000),
        idle_kilobytes(Kind::Fliplog, 1_000),
    );
    let (large, small) = (undos(100_000), undos(10_000));
    compare("µs for each of 100,000 undos in one game", large[0], small[0]);
    compare("µs for each when that game is loaded", large[1], small[1]);
    let (large, small) = (uva(20_000), uva(2_000));
    compare("µs for each of 20,000 games in `judge`", large[0], small[0]);
    compare("µs for each when they are piped", large[1], small[1]);
    println!("  with a tenth of the stored games:");
    stored::measure(1_000_000);
}
