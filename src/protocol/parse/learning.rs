//! The arguments of `rules`, `learn` and `puzzle`.

use super::words::{Parsed, Words, number};
use crate::engine::learning::lessons;
use crate::engine::learning::puzzles::PuzzleId;
use crate::protocol::{Command, PuzzleChoice};
use crate::rules::Kind;

fn kind(words: &mut Words<'_>) -> Option<Kind> {
    if words.has("reversi") {
        Some(Kind::Othello)
    } else {
        words.maybe_one_of(Kind::ALL, Kind::name)
    }
}

pub fn rules(words: &mut Words<'_>) -> Parsed {
    Ok(Command::Rules(kind(words)))
}

pub fn learn(words: &mut Words<'_>) -> Parsed {
    let kind = kind(words).unwrap_or(Kind::Othello);
    if words.is_empty() {
        return Ok(Command::Learn { kind, number: None });
    }
    let read = |word| {
        let number = u8::try_from(number(word)?).ok()?;
        lessons::find(kind, number).map(|_| number)
    };
    let number = words.take(&format!("a lesson from 1 to {}", lessons::of(kind).len()), read)?;
    Ok(Command::Learn { kind, number: Some(number) })
}

pub fn puzzle(words: &mut Words<'_>) -> Parsed {
    if words.is_empty() {
        return Ok(Command::Puzzle(PuzzleChoice::Next));
    }
    let read = |word: &str| match word.to_ascii_lowercase().as_str() {
        "daily" => Some(PuzzleChoice::Daily),
        "mine" => Some(PuzzleChoice::OwnMistake),
        "games" => Some(PuzzleChoice::FromGames),
        word => number(word).map(PuzzleId).map(PuzzleChoice::Number),
    };
    words.take("a puzzle's number, daily, mine or games", read).map(Command::Puzzle)
}
