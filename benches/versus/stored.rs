//! What stored games cost: disk, the time to start, memory, and the time to verify.

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use tokio::task::JoinSet;

use crate::peer::{self, Kind, Peer, binary};
use crate::wire::{self, Script, Wire};
use crate::{load, report};

/// The games that one connection plays side by side.
const SIDE_BY_SIDE: usize = 128;

pub fn bytes_in(folder: &Path) -> u64 {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .map(|path| if path.is_dir() { bytes_in(&path) } else { path.metadata().unwrap().len() })
        .sum()
}

/// The whole folder after a clean stop, which drops the space that was written ahead.
pub fn disk() {
    let per_move = |kind| {
        let data = peer::folder();
        let peer = Peer::start(kind, data.path(), &[]);
        let moves = load::solo(&peer, 64, 1).all_moves;
        peer.stop();
        bytes_in(data.path()) as f64 / moves as f64
    };
    let (ours, redis) = (0..3).map(|_| (per_move(Kind::Fliplog), per_move(Kind::Redis))).unzip();
    report::versus("bytes a move", ours, "Redis", redis);
}

/// Stores at least `moves` moves. Each is an append of its own, as on a busy server.
pub fn fill(peer: &Peer, moves: usize) {
    load::runtime().block_on(async {
        let mut tasks = JoinSet::new();
        for (index, wire) in load::connect_all(peer, 16).await.into_iter().enumerate() {
            match peer.kind {
                Kind::Fliplog => tasks.spawn(play_side_by_side(wire, index, moves / 16)),
                _ => tasks.spawn(play_in_bursts(wire, Script::new(peer.kind, index), moves / 16)),
            };
        }
        tasks.join_all().await;
    });
}

async fn play_in_bursts(mut wire: Wire, mut script: Script, moves: usize) {
    for _ in 0..moves.div_ceil(SIDE_BY_SIDE) {
        let mut burst = Vec::new();
        let count = (0..SIDE_BY_SIDE).filter(|_| script.write_next(&mut burst)).count();
        wire.send(&burst).await;
        wire.replies(count).await;
    }
}

async fn play_side_by_side(mut wire: Wire, index: usize, mut moves: usize) {
    while moves > 0 {
        wire.send("new othello\n".repeat(SIDE_BY_SIDE).as_bytes()).await;
        let mut games = Vec::new();
        for _ in 0..SIDE_BY_SIDE {
            games.push(wire.game_number().await);
        }
        for turn in 0..60 {
            let (mut burst, mut count) = (Vec::new(), 0);
            for &game in &games {
                if let Some((_, played)) = wire::game(game as usize + index).get(turn) {
                    writeln!(burst, "{game}: {played}").unwrap();
                    count += 1;
                }
            }
            wire.send(&burst).await;
            wire.replies(count).await;
            moves = moves.saturating_sub(count);
        }
    }
}

/// Seconds until a stored game has been shown, seconds until all have been listed, and then the
/// megabytes in memory.
fn restart(kind: Kind, data: &Path) -> (Peer, [f64; 3]) {
    let start = Instant::now();
    let peer = Peer::start(kind, data, &[]);
    let [shown, listed] = ["board 1", "games"].map(|line| {
        assert!(kind == Kind::Redis || peer.pipe(&format!("{line}\nquit\n")).contains("Othello"));
        start.elapsed().as_secs_f64()
    });
    let megabytes = peer.resident_bytes() / 1e6;
    (peer, [shown, listed, megabytes])
}

fn report_start(when: &str, starts: &[[f64; 3]]) {
    for (index, what) in ["s to the first reply", "s to the list of games", "MB"].iter().enumerate()
    {
        report::figure(
            &format!("{what}, {when}"),
            starts.iter().map(|start| start[index]).collect(),
        );
    }
}

pub fn measure(moves: usize) {
    let data = peer::folder();
    let peer = Peer::start(Kind::Fliplog, data.path(), &[]);
    fill(&peer, moves);
    report::figure("MB when the load has just ended", vec![peer.resident_bytes() / 1e6]);
    drop(peer);
    let (peer, after_crash) = restart(Kind::Fliplog, data.path());
    report_start("after kill -9 at full load", &[after_crash]);
    peer.stop();
    let clean = [(); 3].map(|()| {
        let (peer, figures) = restart(Kind::Fliplog, data.path());
        peer.stop();
        figures
    });
    report_start("after a clean stop", &clean);

    let start = Instant::now();
    let verdict =
        Command::new(binary()).arg("verify").arg("--data").arg(data.path()).output().unwrap();
    let (seconds, verdict) =
        (start.elapsed().as_secs_f64(), String::from_utf8(verdict.stdout).unwrap());
    let events: f64 = verdict.split(' ').nth(3).unwrap().parse().unwrap();
    report::figure(
        &format!("million events a second in verify ({})", verdict.trim()),
        vec![events / seconds / 1e6],
    );
}

/// `FLIPLOG_BENCH_MOVES` sets another size than ten million.
pub fn start_and_verify() {
    measure(
        std::env::var("FLIPLOG_BENCH_MOVES").map_or(10_000_000, |moves| moves.parse().unwrap()),
    );
    let data = peer::folder();
    fill(&Peer::start(Kind::Redis, data.path(), &[]), 1_000_000);
    let (_, [seconds, _, megabytes]) = restart(Kind::Redis, data.path());
    report::figure("Redis with one million, s to the first reply", vec![seconds]);
    report::figure("Redis with one million, MB", vec![megabytes]);
}
