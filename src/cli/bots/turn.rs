//! From a game's log to the engine's move.

use serde_json::Value;

use super::connection::text;
use super::player::{Player, Ply, opponent};
use crate::rules::{Position, othello};

pub struct Seated {
    pub game: u64,
    pub colour: String,
    pub resume: String,
    pub is_alone: bool,
    /// The last move that was chosen, and the plies before it. A retry sends the same line.
    pub last: Option<(Vec<Ply>, String)>,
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
        tracing::warn!("game {game} is not Othello from the usual start, which GTP cannot set up");
        return Ok(format!("{game}: resign @{seen}"));
    }
    let seconds = |millis: &Value| millis.as_u64().map(|millis| (millis / 1_000).max(1));
    engine.prepare(game, seconds(&board["clock"]["initial_ms"]))?;
    let plies = plies_before(&seated.colour, log);
    let square = match seated.last.take() {
        Some((before, square)) if before == plies => square,
        _ => engine.choose(&plies, &seated.colour, seconds(&board["clocks"][&seated.colour]))?,
    };
    let line = format!("{game}: {square} @{seen}");
    seated.last = Some((plies, square));
    Ok(line)
}

/// The moves that stand, with the passes that come before each and before the turn of `colour`.
fn plies_before(colour: &str, log: &Value) -> Vec<Ply> {
    let mut moves = Vec::new();
    for event in log["events"].as_array().into_iter().flatten() {
        match text(&event["event"]) {
            "moved" => moves.push(Ply::new(text(&event["seat"]), text(&event["move"]))),
            "undone" => moves.truncate(event["to"].as_u64().unwrap_or(0) as usize),
            _ => {}
        }
    }
    let mut plies = Vec::new();
    let mut due = "black";
    for played in moves {
        if played.colour != due {
            plies.push(Ply::new(due, "pass"));
        }
        due = opponent(&played.colour);
        plies.push(played);
    }
    if colour != due {
        plies.push(Ply::new(due, "pass"));
    }
    plies
}
