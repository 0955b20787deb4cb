//! From a game's log on a server to the engine's move.

use std::time::{Duration, Instant};

use anyhow::Context;
use serde_json::Value;

use super::connection::text;
use super::player::{Player, Turn};
use crate::rules::{Line, Position, othello};

/// An engine is given up when it is this far past its flag.
const GRACE: Duration = Duration::from_secs(10);

pub struct Seated {
    pub game: u64,
    pub colour: String,
    pub resume: String,
    pub is_alone: bool,
    /// The last move that was chosen, and the line before it. A retry sends the same move.
    pub last: Option<(Line, String)>,
}

impl Seated {
    pub fn new(game: u64, colour: &str, resume: String) -> Seated {
        Seated { game, colour: colour.to_owned(), resume, is_alone: false, last: None }
    }
}

/// The command for the engine's move.
pub(super) fn choose(
    engine: &mut dyn Player,
    seated: &mut Seated,
    board: &Value,
    log: &Value,
) -> anyhow::Result<String> {
    let game = seated.game;
    let seen = &board["seq"];
    let created = &log["events"][0];
    let start = Position::Othello(othello::Position::START);
    if created["board"] != Value::from_iter(start.rows()) || created["turn"] != "black" {
        tracing::warn!("game {game} is not Othello from the usual start, so the bridge resigns");
        return Ok(format!("{game}: resign @{seen}"));
    }
    let time = |millis: &Value| millis.as_u64().map(Duration::from_millis);
    let time_left = time(&board["clocks"][&seated.colour]);
    let deadline = time_left.and_then(|left| Instant::now().checked_add(left + GRACE));
    engine.prepare(game, time(&board["clock"]["initial_ms"]), deadline)?;
    let line = standing_moves(log).context("the server's log has an illegal move")?;
    let action = match seated.last.take() {
        Some((before, action)) if before == line => action,
        _ => {
            let played = engine.choose(Turn { line: &line, time_left, deadline })?;
            played.map_or("resign".to_owned(), |played| played.to_string())
        }
    };
    let command = format!("{game}: {action} @{seen}");
    seated.last = Some((line, action));
    Ok(command)
}

fn standing_moves(log: &Value) -> Option<Line> {
    let mut line = Line::othello(othello::Position::START);
    for event in log["events"].as_array()? {
        match text(&event["event"]) {
            "moved" => line.play(text(&event["move"]).parse().ok()?).ok()?,
            "undone" => line.keep_first(event["to"].as_u64()? as usize),
            _ => {}
        }
    }
    Some(line)
}
