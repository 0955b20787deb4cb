//! Starts servers and talks to them.

mod client;
pub mod flood;
#[cfg(target_os = "linux")]
pub mod machine;
pub mod pgbouncer;
pub mod postgres;
pub mod relay;
mod server;
mod terminal;
mod tools;

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub use client::{Client, Pair};
use fliplog::rules::{Line, Move, Position, othello};
use serde_json::Value;
pub use server::Server;
pub use terminal::Terminal;
pub use tools::{
    AnyHostKey, Program, get, make_certificate, metric_in, new_database, open, open_from,
};

pub const BINARY: &str = env!("CARGO_BIN_EXE_fliplog");
pub const BLACK_KEY: &str = "blackblackblackblack";
pub const PASSWORD: &str = "correct horse";
pub const WHITE_KEY: &str = "whitewhitewhitewhite";
/// The shortest game of Othello. Black wins 13 to 0.
pub const SHORTEST_GAME: [&str; 9] = ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"];
/// After these, Black has no move and White has.
pub const TO_A_PASS: [&str; 8] = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"];
/// Only a test that is about to fail waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(arguments: &[&str], input: &[u8]) -> Ran {
    let mut command = Command::new(BINARY);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// The output of a subcommand that must succeed.
#[track_caller]
pub fn output(arguments: &[&str]) -> String {
    let ran = run(arguments, b"");
    assert_eq!(ran.code, Some(0), "{arguments:?}: {}", ran.stderr);
    ran.stdout
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "it never came true that {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Asserts that `actual` has these fields, whatever else it has.
#[track_caller]
pub fn assert_has(actual: &Value, expected: Value) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(actual.get(field), Some(value), "{field} in {actual}");
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn tags(events: &[Value]) -> Vec<&str> {
    events.iter().map(|event| event["event"].as_str().unwrap()).collect()
}

/// The moves of a whole game of Othello, chosen at random.
pub fn random_game(seed: u64) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut line = Line::othello(othello::Position::START);
    while let (None, Position::Othello(position)) = (line.ending(), line.position()) {
        let mover = if position.must_pass() { position.pass() } else { position };
        line.play(Move::Othello(random.choice(mover.legal()).unwrap())).unwrap();
    }
    line.moves().iter().map(|(_, played)| played.to_string()).collect()
}

/// `from BOARD SIDE` for the last moves of a random game, and those moves. An unoptimised search is slow.
/// It makes one game on the server.
pub fn ending(server: &Server, seed: u64, moves: usize) -> (String, Vec<String>) {
    let (mut client, mut played) = (server.client(), random_game(seed));
    let last = played.split_off(played.len() - moves);
    client.play(&["new othello", &played.concat()]);
    let now = client.ok("board");
    let cells: Vec<String> = serde_json::from_value(now["board"].clone()).unwrap();
    let side = if now["turn"] == "black" { "B" } else { "W" };
    (format!("from {} {side}", cells.concat()), last)
}
