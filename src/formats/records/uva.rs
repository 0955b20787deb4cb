//! UVa files as records: the games that the judge plays, and files that it takes.

use std::fmt::Write;

use super::found::Found;
use super::line_reader::LineReader;
use super::record::{GameRecord, Ply};
use crate::domain::game::Game;
use crate::formats::uva::{Effect, Judge, output};
use crate::rules::{Move, Position, spot};

#[derive(Default)]
pub(super) struct Uva {
    judge: Judge,
    record: Option<GameRecord>,
    /// After a fault nothing tells where the next game begins.
    has_failed: bool,
}

/// Hands over the game that is being read, if there is one.
fn end_game(record: &mut Option<GameRecord>, found: &mut Vec<Found>) {
    if let Some(record) = record.take() {
        found.push(record.found());
    }
}

impl Uva {
    fn fail(&mut self, cause: impl std::fmt::Display, found: &mut Vec<Found>) {
        if self.judge.is_between_games() {
            end_game(&mut self.record, found);
        }
        self.record
            .get_or_insert_default()
            .refuse_move(format_args!("{cause}; the rest of the file is not read"));
        self.has_failed = true;
    }
}

impl LineReader for Uva {
    fn line(&mut self, line: &str, found: &mut Vec<Found>) {
        if self.has_failed {
            return;
        }
        let fed =
            self.judge.feed(&Ok(line.to_owned()), &mut String::new(), |effect| match effect {
                Effect::Create(setup) => {
                    end_game(&mut self.record, found);
                    self.record.insert(GameRecord::default()).start = setup.start;
                }
                Effect::Play { played, .. } => {
                    self.record.get_or_insert_default().push(Ply::of(Some(played)));
                }
            });
        if let Err(error) = fed {
            self.fail(error.cause, found);
        }
    }

    fn finish(&mut self, found: &mut Vec<Found>) {
        if !self.has_failed
            && let Err(error) = self.judge.finish()
        {
            self.fail(error.cause, found);
        }
        end_game(&mut self.record, found);
    }
}

/// One game, without the count or the 0 that frame a file.
pub(super) fn write(game: &Game, out: &mut String) -> std::fmt::Result {
    let start = game.setup().start.line();
    let moves = game.line().moves();
    match game.line().position() {
        Position::Othello(_) => writeln!(
            out,
            "{}{}",
            output::rows(&start.position()),
            ["B", "W"][start.turn().index()]
        )?,
        Position::Spot(pattern) => writeln!(out, "{}", pattern.size().get())?,
    }
    for (_, played) in moves {
        match played {
            Move::Othello(square) => writeln!(out, "M{}{}", square.row(), square.column())?,
            Move::Spot(played) => writeln!(out, "{played}")?,
        }
    }
    let Position::Spot(pattern) = game.line().position() else { return writeln!(out, "Q") };
    // The file needs all 2N moves. These are never played, but are legal for a judge that does.
    let cell = spot::Cell { row: 1, column: 1 };
    let mut put = !pattern.has_spot(cell);
    for _ in moves.len()..pattern.size().move_limit() {
        writeln!(out, "{}", spot::Move { cell, put })?;
        put = !put;
    }
    Ok(())
}
