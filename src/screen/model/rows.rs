//! A row of the lobby, and the rows for a learner, and for a tournament's organiser and whom it invites.

use crate::domain::game::GameId;
use crate::domain::tournament::{Pace, Stage, Tournament};
use crate::protocol::OwnProgress;
use crate::protocol::text::sentences;
use crate::rules::Kind;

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

pub(super) fn learning_rows(progress: &OwnProgress) -> Vec<Row> {
    let row = |label: String, line: String| Row { game: None, label, action: Action::Run(line) };
    let mut rows = Vec::new();
    if let Some(lesson) = Kind::ALL.into_iter().find_map(|kind| progress.learner.next_lesson(kind))
    {
        let game = if lesson.kind == Kind::Spot { "Spot lesson" } else { "Lesson" };
        let label = format!("{game} {}: {}", lesson.number, lesson.title());
        rows.push(row(label, format!("learn {}", lesson.kind.name())));
    }
    let level = progress.career(Kind::Othello).next_level().get();
    rows.extend([
        row(format!("Beat the bot at level {level}"), format!("new othello vs bot {level}")),
        row(format!("A puzzle, level {}", progress.learner.level()), "puzzle".to_owned()),
        row("The puzzle of the day".to_owned(), "puzzle daily".to_owned()),
        row("Your progress".to_owned(), "progress".to_owned()),
    ]);
    rows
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
    if tournament.stage == Stage::Open && tournament.plan.starts_at.is_some() {
        rows.push(ask(
            "Start round 1",
            "start",
            "Enter starts it now, ahead of its time. Esc waits.",
        ));
    } else if tournament.stage == Stage::Open || tournament.has_rounds_left() {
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
