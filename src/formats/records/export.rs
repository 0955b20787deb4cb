//! Logged games as records, and the reasons why a format cannot hold one.

use super::sheet::Sheet;
use super::{ggf_writer, pgn_writer, uva};
use crate::domain::game::{Game, Start};
use crate::formats::json;
use crate::rules::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Transcript,
    Ggf,
    Pgn,
    Uva,
    Jsonl,
}

impl Format {
    pub const ALL: [(&str, Format); 5] = [
        ("transcript", Format::Transcript),
        ("ggf", Format::Ggf),
        ("pgn", Format::Pgn),
        ("uva", Format::Uva),
        ("jsonl", Format::Jsonl),
    ];

    /// What stands before and after that many games of one kind in a file.
    pub fn frame(self, kind: Kind, games: usize) -> (String, &'static str) {
        match (self, kind) {
            (Format::Uva, Kind::Othello) => (format!("{games}\n"), ""),
            (Format::Uva, Kind::Spot) => (String::new(), "0\n"),
            _ => (String::new(), ""),
        }
    }
}

/// One game's text, without the frame of its file. The error says why the format cannot hold it.
/// The game does not know the name of its `tournament`.
pub fn export(
    game: &Game,
    format: Format,
    tournament: Option<String>,
) -> Result<String, &'static str> {
    let mut out = String::new();
    let moves = game.line().moves();
    let written = match (format, game.setup().start) {
        (Format::Jsonl, _) => {
            let mut lines = Vec::new();
            json::put_events(&mut lines, game.id(), game.kind(), 0, game.log());
            return Ok(String::from_utf8_lossy(&lines).into_owned());
        }
        (Format::Uva, Start::Spot(_)) if game.line().ending().is_none() => {
            return Err("a UVa file cannot hold a Spot game that was not played to its end");
        }
        (Format::Uva, _) => uva::write(game, &mut out),
        (_, Start::Spot(_)) => return Err("only uva and jsonl can hold a Spot game"),
        (Format::Ggf, Start::Othello(start)) => {
            ggf_writer::write(&Sheet::of(game, start, tournament), &mut out)
        }
        (Format::Pgn, Start::Othello(start)) => {
            pgn_writer::write(&Sheet::of(game, start, tournament), &mut out)
        }
        (Format::Transcript, start) if start != Start::default() => {
            return Err("a transcript cannot hold a set-up position");
        }
        (Format::Transcript, _) if moves.is_empty() => {
            return Err("a transcript cannot hold a game with no moves");
        }
        (Format::Transcript, _) => {
            return Ok(moves.iter().map(|(_, it)| it.to_string()).collect::<String>() + "\n");
        }
    };
    written.map(|()| out).or(Err("it could not be written"))
}
