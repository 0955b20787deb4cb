//! fliplog against Redis and a bare echo server, on loopback. `docs/performance.md` has the method.
//!
//! `cargo bench -- NAME...` runs only the named parts.

#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic,
    reason = "a failed run must stop"
)]

mod archive;
mod bot;
mod cluster;
mod corpus;
mod feed;
mod floods;
mod floor;
mod growth;
#[allow(dead_code, unused_imports, reason = "the tests use more of it")]
#[path = "../../tests/server/harness/mod.rs"]
mod harness;
mod lag;
mod load;
mod peer;
mod report;
mod review;
mod screens;
mod solver;
mod speed;
mod stored;
mod strength;
mod transport;
mod wire;

use std::time::Instant;

use fliplog::rules::othello::Position;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// These give an earlier build a turn in each round, or need what it may lack.
const RUN_ONCE: &str = "solo crowd pipelined pairs single transports limited lag screens strength lower-levels ffo cores wthor estimates reviews beside-reviews beside-boards feed floods postgres-pairs";
const PARTS: &[(&str, fn())] = &[
    ("solo", || speed::solo(64, 1)),
    ("crowd", || speed::solo(1_000, 1)),
    ("pipelined", || speed::solo(64, 16)),
    ("pairs", speed::pairs),
    ("single", || speed::solo(1, 1)),
    ("transports", speed::transports),
    ("limited", speed::limited),
    ("lag", lag::charged),
    ("watchers", speed::watchers),
    ("idle", growth::idle_connections),
    ("screens", screens::all),
    ("disk", stored::disk),
    ("stored", stored::start_and_verify),
    ("archive", archive::import_and_explore),
    ("perft", perft),
    ("levels", bot::levels),
    ("rhino", bot::rhino),
    ("bots", bot::crowd),
    ("strength", strength::top_level),
    ("lower-levels", strength::lower_levels),
    ("ffo", solver::ffo),
    ("cores", solver::cores),
    ("wthor", solver::wthor),
    ("estimates", solver::estimates),
    ("reviews", review::reviews),
    ("beside-reviews", review::beside_reviews),
    ("beside-boards", review::beside_boards),
    ("feed", feed::catch_up),
    ("floods", floods::beside_a_bystander),
    ("postgres", cluster::postgres),
    ("postgres-pairs", cluster::pairs),
    ("growth", growth::ten_times),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }).unwrap();
    match &arguments[..] {
        [flag] if flag == peer::ECHO_FLAG => return peer::serve_echo(),
        [flag, folder] if flag == floor::FLAG => return floor::serve(folder.as_ref()),
        _ => {}
    }
    // Cargo passes this only under `cargo bench`, so `cargo test --all-targets` measures nothing.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let named: Vec<&String> =
        arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    for (name, run) in PARTS {
        if named.is_empty() || named.iter().any(|wanted| wanted == name) {
            println!("\n{name}");
            run();
            if peer::earlier().is_some() && !RUN_ONCE.split(' ').any(|once| once == *name) {
                println!("{name}, on the earlier build");
                peer::on_earlier(run);
            }
        }
    }
}

fn perft() {
    let rates = (0..3).map(|_| {
        let start = Instant::now();
        let leaves = std::hint::black_box(Position::START).perft(11);
        assert_eq!(leaves, 212_258_800);
        leaves as f64 / start.elapsed().as_secs_f64() / 1e6
    });
    report::figure("million leaves a second, depth 11", rates.collect());
}
