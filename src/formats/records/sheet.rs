//! What the writers of GGF and PGN need to know of a game.

use super::record::Ply;
use crate::domain::game::{Date, Game, GameId, Manner, Name, Reason, Replay, Series, Verdict};
use crate::rules::{Seat, othello};

/// An Othello game as a score sheet has it.
pub(super) struct Sheet {
    pub start: othello::Position,
    pub names: [String; 2],
    pub event: Option<String>,
    /// `-` for a game that was played here in no tournament, and `?` if a record gave none.
    pub round: String,
    pub date: Option<Date>,
    pub verdict: Option<Verdict>,
    /// If a tournament set the result, a sentence that says so.
    pub ruling: Option<String>,
    pub is_played_out: bool,
    /// The moves that stand, with the passes between them.
    pub plies: Vec<Ply>,
}

impl Sheet {
    pub fn of(game: &Game, start: othello::Position, tournament: Option<String>) -> Sheet {
        let view = game.view();
        let provenance = game.setup().origin.provenance();
        let own_verdict = view.outcome.and_then(|outcome| {
            let manner = match outcome.reason {
                Reason::Resigned => Some(Manner::Resigned),
                Reason::Agreed => Some(Manner::Agreed),
                Reason::Time => Some(Manner::Time),
                _ => None,
            };
            Some(Verdict { manner, ..outcome.verdict()? })
        });
        let (event, round) = match (provenance, game.setup().conditions.series) {
            (Some(provenance), _) => {
                (provenance.event.as_ref().map(Name::to_string), "?".to_owned())
            }
            (None, Some(Series::Round { round, .. })) => {
                (tournament.map(|name| format!("{name}, round {round}")), round.to_string())
            }
            (None, _) => (None, "-".to_owned()),
        };
        // Nobody played the line of an analysis board, and on no day.
        let was_played = game.id() != GameId::UNLOGGED || provenance.is_some();
        let name = |seat| view.name(seat).filter(|_| was_played).map_or("?", Name::as_str);
        let first_day = || Date::of(game.log().first()?.at).filter(|_| was_played);
        Sheet {
            start,
            names: Seat::BOTH.map(|seat| name(seat).to_owned()),
            event,
            round,
            date: provenance.map_or_else(first_day, |it| it.date),
            verdict: provenance.and_then(|it| it.result).or(own_verdict),
            ruling: ruling(game),
            is_played_out: game.line().ending().is_some(),
            plies: plies(game, start.turn()),
        }
    }
}

fn ruling(game: &Game) -> Option<String> {
    let reason = game.outcome()?.reason;
    let what = match reason {
        Reason::Ruled { .. } => "The game was ended by a ruling.".to_owned(),
        Reason::Corrected { .. } => {
            let before = match game.played_outcome()?.verdict().and_then(|it| it.score) {
                Some([black, white]) => format!("{black}-{white}"),
                None => "with no score".to_owned(),
            };
            format!("The organiser corrected the result. The game had ended {before}.")
        }
        _ => return None,
    };
    Some(what + if reason.is_double_forfeit() { " Both players lost." } else { "" })
}

fn plies(game: &Game, mut turn: Seat) -> Vec<Ply> {
    let mut replay = Replay::new(game.clone(), false);
    let mut plies = Vec::new();
    for (step, &(seat, played)) in game.line().moves().iter().enumerate() {
        replay.go_to(step);
        if seat != turn {
            plies.push(Ply { seat: Some(turn), ..Ply::of(None) });
        }
        plies.push(Ply { played: Some(played), seat: Some(seat), think_time: replay.think_time() });
        turn = seat.other();
    }
    plies
}
