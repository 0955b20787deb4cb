//! This build's bot against an earlier build's. That has a server, and this one is seated by the bridge.

use std::process::{Command, Stdio};

use crate::bot::Client;
use crate::peer::{self, Kind, Peer, binary};
use crate::report;

const SEATS: [&str; 2] = ["black", "white"];
/// The bot spends a twenty-fifth of its clock and half of the increment. On a clock of 12.5 increments,
/// that comes to one increment for each move.
const SECONDS_A_MOVE: &str = "0.05";
const CLOCK: &str = "clock 0.0104+0.05";

struct Played {
    points: f64,
    /// The milliseconds that this build spent on all its moves, and that the earlier one did.
    spent: [f64; 2],
    is_on_time: bool,
}

fn play(peer: &Peer, client: &mut Client, level: &str, terms: &str, own: &str) -> Played {
    let seek = format!("new othello vs bot {level} as {own} {terms}");
    let bridge = Command::new(binary())
        .args(["bridge", "--connect", &peer.address.to_string(), "--seek", &seek])
        .args(["--", &binary(), "engine", "--level", level, "--seconds", SECONDS_A_MOVE])
        .stdout(Stdio::null())
        .status();
    assert!(bridge.unwrap().success());
    let game = client.ask("games")["games"][0].clone();
    let mut spent = [0.0; 2];
    for event in client.ask(&format!("log {}", game["game"]))["events"].as_array().unwrap() {
        spent[usize::from(event["seat"] != own)] += event["spent_ms"].as_f64().unwrap_or(0.0);
    }
    let winner = game["result"]["winner"].as_str();
    let points = winner.map_or(0.5, |winner| if winner == own { 1.0 } else { 0.0 });
    Played { points, spent, is_on_time: game["result"]["reason"] == "time" }
}

/// A hundred pairs of games, on two servers at once.
fn pairs(level: &str, terms: fn(usize) -> String) -> Vec<Played> {
    let folders = [peer::folder(), peer::folder()];
    let start = |folder: &tempfile::TempDir| Peer::start(Kind::Fliplog, folder.path(), &[]);
    let peers = peer::on_earlier(|| folders.each_ref().map(start));
    let half = |index: usize| {
        let mut client = Client::connect(&peers[index]);
        let pairs = (1 + index..=100).step_by(2);
        let games = pairs.flat_map(|pair| SEATS.map(|own| (terms(pair), own)));
        games
            .map(|(terms, own)| play(&peers[index], &mut client, level, &terms, own))
            .collect::<Vec<_>>()
    };
    std::thread::scope(|scope| {
        let other = scope.spawn(|| half(1));
        half(0).into_iter().chain(other.join().unwrap()).collect()
    })
}

fn print_score(level: &str, games: &[Played]) {
    let points: f64 = games.iter().map(|game| game.points).sum();
    let elo = 400.0 * (points / (games.len() as f64 - points)).log10();
    println!(
        "  level {level} against the earlier build's: {points} of {}, {elo:+.0} Elo",
        games.len()
    );
}

pub fn top_level() {
    if peer::earlier().is_none() {
        return println!("  it needs FLIPLOG_BENCH_EARLIER");
    }
    let games = pairs("5", |pair| format!("opening {pair} {CLOCK}"));
    print_score("5", &games);
    println!("  games that ended on time: {}", games.iter().filter(|it| it.is_on_time).count());
    let spent = |side: usize| games.iter().map(|game| game.spent[side]).collect();
    report::versus("ms of thought a game", spent(0), "the earlier build", spent(1));
}

pub fn lower_levels() {
    if peer::earlier().is_none() {
        return println!("  it needs FLIPLOG_BENCH_EARLIER");
    }
    for level in ["1", "2", "3", "4"] {
        print_score(level, &pairs(level, |_| String::new()));
    }
}
