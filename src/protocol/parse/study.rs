//! The arguments of `analyse`, `replay` and `review`, each of which takes a logged game or a pasted one.

use super::new::{is_board, set_up, variant};
use super::words::{Parsed, Words, number, run_of_moves};
use crate::domain::game::{Start, unlogged};
use crate::formats::{Quoted, records};
use crate::protocol::{Command, Failure, Pasted};
use crate::rules::Move;

pub fn analyse(words: &mut Words<'_>) -> Parsed {
    if words.has("off") {
        return Ok(Command::AnalyseOff);
    }
    let pasted = game(words)?;
    Ok(Command::Analyse { pasted, moves: words.last_number("a number of moves")? })
}

pub fn replay(words: &mut Words<'_>) -> Parsed {
    let shows_undone = words.ends_with("all");
    Ok(Command::Replay { pasted: game(words)?, shows_undone })
}

pub fn review(words: &mut Words<'_>) -> Parsed {
    let is_later = words.ends_with("later");
    Ok(Command::Review { pasted: game(words)?, is_later })
}

/// Takes a game's number, or gives the game that the rest of the line holds.
fn game(words: &mut Words<'_>) -> Result<Option<Pasted>, Failure> {
    // A transcript's moves may be numbered, so a number names a game only if no square follows.
    if words.peek().split_whitespace().all(|word| number(word).is_some()) {
        words.maybe_name_game();
        return Ok(None);
    }
    let start = if words.has("from") || is_board(words.peek()) {
        Start::Othello(set_up(words)?)
    } else if ["othello", "reversi", "spot"].iter().any(|name| words.is_next(name)) {
        variant(words)?.start()
    } else {
        let events = records::pasted(words.text());
        let events = events.map_err(|fault| words.wrong(format_args!("In that game, {fault}.")))?;
        return Ok(Some(Pasted(events)));
    };
    let moves = moves_from(words, start)?;
    Ok(unlogged(start, &moves).map(|game| Pasted(game.into_log())))
}

/// The rest of the line, as legal moves from that start.
fn moves_from(words: &mut Words<'_>, start: Start) -> Result<Vec<Move>, Failure> {
    let text = words.text();
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let moves = run_of_moves(text).or_else(|| Some(vec![text.parse().ok()?]));
    let moves =
        moves.ok_or_else(|| words.wrong(format_args!("Expected moves, not {}.", Quoted(text))))?;
    let mut line = start.line();
    for (&played, number) in moves.iter().zip(1..) {
        if let Err(why) = line.play(played) {
            return Err(words.wrong(format_args!("Move {number}, {played}, is illegal: {why}.")));
        }
    }
    Ok(moves)
}
