//! A row of the lobby, and the rows that a tournament offers its organiser and whom it invites.

use crate::domain::game::GameId;
use crate::domain::tournament::{Pace, Stage, Tournament};
use crate::protocol::text::sentences;

/// What choosing something does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Run(String),
    /// Puts the text on the command line, to be finished or confirmed, with advice on that.
    Type(String, &'static str),
    /// Goes round the values of a setting.
    Change(usize),
}

#[derive(Clone)]
pub struct Row {
    pub label: String,
    pub action: Action,
    /// The game that it is about, so that none is listed twice.
    pub game: Option<GameId>,
}

pub(super) fn invitation_rows(tournament: &Tournament) -> [Row; 2] {
    let Tournament { id, organiser, plan, .. } = tournament;
    let terms = sentences::title(plan.variant) + &sentences::stakes(plan.clock, plan.is_rated);
    [
        Row {
            game: None,
            label: format!("{id:4} {organiser} invites you: {terms}"),
            action: Action::Type(format!("enter {id}"), "Enter agrees to play. Esc goes back."),
        },
        Row {
            game: None,
            label: format!("{id:4} Decline"),
            action: Action::Run(format!("tournament leave {id}")),
        },
    ]
}

pub(super) fn organiser_rows(tournament: &Tournament) -> Vec<Row> {
    let (id, round) = (tournament.id, tournament.rounds.len() + 1);
    let run = |label: &str, line| Row {
        game: None,
        label: format!("{id:4} {label}"),
        action: Action::Run(line),
    };
    let ask = |label: &str, verb: &str, advice| Row {
        game: None,
        label: format!("{id:4} {label}"),
        action: Action::Type(format!("tournament {verb} {id} "), advice),
    };
    let is_held = tournament.pace == Pace::Held;
    let mut rows = Vec::new();
    if tournament.stage == Stage::Open || tournament.has_rounds_left() {
        rows.push(run(
            &format!("Start round {round}"),
            format!("tournament start {id} round {round}"),
        ));
    } else if is_held {
        rows.push(run("Finish", format!("tournament start {id}")));
    }
    if !is_held {
        rows.push(run("Hold the next round", format!("tournament hold {id}")));
    }
    rows.extend([
        ask("Invite a player", "add", "Type their account's name, and Enter."),
        ask("Remove a player", "remove", "Type their name, and Enter."),
        ask("Announce", "announce", "Type it, and Enter."),
        ask("Set a result", "result", "Type the game's number and the score, such as 7 40-24."),
        run("Crosstable", format!("standings {id} crosstable")),
        ask("Cancel it", "cancel", "Enter ends it and its games. Esc keeps it."),
    ]);
    rows
}
