//! Logged games as records, and the reasons why a format cannot hold one.

use super::record::Ply;
use super::{ggf, pgn, uva};
use crate::formats::json;
use crate::game::{Date, Game, Manner, Name, Reason, Replay, Series, Start, Verdict};
use crate::rules::{Kind, Seat, othello};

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

/// An Othello game as a score sheet has it.
pub(super) struct Sheet {
    pub start: othello::Position,
    pub names: [String; 2],
    pub event: Option<String>,
    /// `-` for a game that was played here in no tournament, and `?` if a record gave none.
    pub round: String,
    pub date: Option<Date>,
    pub verdict: Option<Verdict>,
    pub is_played_out: bool,
    /// The moves that stand, with the passes between them.
    pub plies: Vec<Ply>,
}

impl Sheet {
    fn of(game: &Game, start: othello::Position) -> Sheet {
        let (view, provenance) = (game.view(), game.setup().origin.provenance());
        let own_verdict = view.outcome.and_then(|outcome| {
            let manner = [
                (Reason::Resigned, Manner::Resigned),
                (Reason::Agreed, Manner::Agreed),
                (Reason::Time, Manner::Time),
            ];
            let manner =
                manner.into_iter().find(|(reason, _)| *reason == outcome.reason).map(|it| it.1);
            Some(Verdict { manner, ..outcome.verdict()? })
        });
        let (event, round) = match (provenance, game.setup().conditions.series) {
            (Some(provenance), _) => {
                (provenance.event.as_ref().map(Name::to_string), "?".to_owned())
            }
            (None, Some(Series::Round { round, .. })) => (None, round.to_string()),
            (None, _) => (None, "-".to_owned()),
        };
        Sheet {
            start,
            names: Seat::BOTH.map(|seat| view.name(seat).map_or("?", Name::as_str).to_owned()),
            event,
            round,
            date: provenance.map_or_else(|| Date::of(game.log().first()?.at), |it| it.date),
            verdict: provenance.and_then(|it| it.result).or(own_verdict),
            is_played_out: game.line().ending().is_some(),
            plies: plies(game, start.turn()),
        }
    }
}

fn plies(game: &Game, mut turn: Seat) -> Vec<Ply> {
    let mut replay = Replay::new(game.clone(), false);
    let mut plies = Vec::new();
    for (step, &(seat, played)) in game.line().moves().iter().enumerate() {
        replay.go_to(step);
        plies.extend((seat != turn).then_some(Ply { seat: Some(turn), ..Ply::of(None) }));
        plies.push(Ply { played: Some(played), seat: Some(seat), thought: replay.thought() });
        turn = seat.other();
    }
    plies
}

/// One game's text, without the frame of its file. The error says why the format cannot hold it.
pub fn export(game: &Game, format: Format) -> Result<String, &'static str> {
    let (mut out, moves) = (String::new(), game.line().moves());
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
        (Format::Ggf, Start::Othello(start)) => ggf::write(&Sheet::of(game, start), &mut out),
        (Format::Pgn, Start::Othello(start)) => pgn::write(&Sheet::of(game, start), &mut out),
        (Format::Transcript, Start::Othello(othello::Position::START)) if !moves.is_empty() => {
            return Ok(
                moves.iter().map(|(_, played)| played.to_string()).collect::<String>() + "\n"
            );
        }
        (Format::Transcript, Start::Othello(othello::Position::START)) => {
            return Err("a transcript cannot hold a game with no moves");
        }
        (Format::Transcript, _) => return Err("a transcript cannot hold a set-up position"),
    };
    written.map(|()| out).or(Err("it could not be written"))
}

/// Makes text safe inside a value that ends at `closing`.
pub(super) fn escape(text: &str, closing: char) -> String {
    text.replace('\\', "\\\\").replace(closing, &format!("\\{closing}"))
}

/// A backslash that escapes nothing is kept, since many writers never escape.
pub(super) fn unescape(text: &str, closing: char) -> String {
    let mut marks = text.chars().peekable();
    std::iter::from_fn(|| match marks.next()? {
        '\\' => marks.next_if(|&next| next == '\\' || next == closing).or(Some('\\')),
        mark => Some(mark),
    })
    .collect()
}
