//! Othello Quest's JSON: a game, a list of games, or its server's messages with games inside.

use serde_json::Value;

use super::fault::Unreadable;
use super::fen;
use super::found::Found;
use super::line_reader::LineReader;
use super::movetext::{read_words, split_ply};
use super::record::{GameRecord, Ply, known};
use super::results::of_winner;
use crate::domain::game::{Manner, Start, Verdict};
use crate::formats::Quoted;
use crate::rules::Seat;

/// A document that goes over several lines is held whole while it is read.
const MOST_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(super) struct Quest {
    /// The lines since the last that was a whole document.
    text: String,
}

/// Whether a line of JSON has one of the keys of such a game.
pub(super) fn has_key(line: &str) -> bool {
    let line = line.replace(' ', "");
    ["\"gtype\":", "\"players\":[", "\"position\":{"].iter().any(|key| line.contains(key))
}

impl LineReader for Quest {
    fn line(&mut self, line: &str, found: &mut Vec<Found>) {
        // In a list that is still open, a game may have a line of its own.
        if !self.text.starts_with('[')
            && let Ok(document) = serde_json::from_str(line)
            && !games_in(&document).is_empty()
        {
            self.finish(found);
            found.extend(games_in(&document).into_iter().map(game));
        } else if self.text.len() <= MOST_BYTES {
            self.text += line;
            self.text.push('\n');
        }
    }

    fn finish(&mut self, found: &mut Vec<Found>) {
        let text = std::mem::take(&mut self.text);
        if text.len() > MOST_BYTES {
            found.push(Found::refused("its JSON is longer than 16 MiB. Write one game a line"));
            return;
        }
        for document in serde_json::Deserializer::from_str(&text).into_iter::<Value>() {
            match document.as_ref().map(games_in) {
                Ok(games) if games.is_empty() => {
                    found.push(Found::refused("its JSON has no \"position\" with \"moves\""));
                }
                Ok(games) => found.extend(games.into_iter().map(game)),
                Err(error) => found.push(Found::refused(format!("it is not JSON ({error})"))),
            }
        }
    }
}

fn games_in(value: &Value) -> Vec<&Value> {
    match value {
        _ if value["position"]["moves"].is_array() => vec![value],
        Value::Array(items) => items.iter().flat_map(games_in).collect(),
        Value::Object(fields) => fields.values().flat_map(games_in).collect(),
        _ => Vec::new(),
    }
}

fn game(game: &Value) -> Found {
    let mut record = GameRecord::default();
    let position = &game["position"];
    if let Some(kind) = game["gtype"].as_str().filter(|kind| !kind.starts_with("reversi")) {
        record.refuse(format_args!("it is a game of {}", Quoted(kind)));
    }
    if let Some(size) = position["size"].as_u64().filter(|&size| size != 8) {
        record.refuse(format_args!("its board is {size}x{size}, and only 8x8 is played here"));
    }
    record.names = [0, 1].map(|seat| {
        let player = &game["players"][seat];
        player["name"].as_str().or(player["id"].as_str()).and_then(known)
    });
    record.add_date(game["created"].as_str().unwrap_or_default());
    // A game with a dealt opening begins after it.
    let opening = position["startPos"].as_str().unwrap_or_default();
    if let Some(start) = fen::from_cells(opening) {
        record.start = Start::Othello(start);
    } else {
        read_words(opening, &mut record);
    }
    let first = record.start.line().turn().index();
    for entry in position["moves"].as_array().into_iter().flatten() {
        // Passes are entries too, so the sides take turns.
        let mover = Seat::after(first + record.plies());
        if let Some(square) = entry["m"].as_str().or(entry.as_str()) {
            let ply = if square == "-" { Some((None, "")) } else { split_ply(square) };
            match ply {
                Some((played, "")) => {
                    let think_time = entry["t"].as_u64().unwrap_or(0);
                    record.push(Ply { think_time, ..Ply::of(played) });
                }
                _ => record.refuse_square(square),
            }
        } else if !entry["s"].is_string() {
            record.refuse_square(&entry.to_string());
        }
        // The moves themselves give the score of a game that was played out.
        if let Some(status) = entry["s"].as_str()
            && !record.trial().is_over
        {
            record.add_result(status, verdict(status, mover).map(Some));
        }
    }
    record.found()
}

/// As `LOSE:RESIGN`, which is said of the side whose turn it is.
fn verdict(status: &str, mover: Seat) -> Result<Verdict, Unreadable> {
    let (result, reason) = status.split_once(':').unwrap_or((status, ""));
    let winner = match result {
        "WIN" => Some(mover),
        "LOSE" => Some(mover.other()),
        "DRAW" => None,
        _ => return Err(Unreadable),
    };
    let manner = match reason {
        "RESIGN" => Some(Manner::Resigned),
        "TIMEUP" => Some(Manner::Time),
        _ => None,
    };
    Ok(Verdict { manner, ..of_winner(winner) })
}
