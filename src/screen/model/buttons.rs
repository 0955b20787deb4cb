//! The buttons under a page. Each label is a command that could be typed.

use super::game::ShownGame;
use super::rows::Action;
use super::state::{Model, Page};
use crate::domain::game::{Series, Sides, Status};
use crate::protocol::{Exercise, ExercisePosition};

pub type Button = (&'static str, Action);

fn run(label: &'static str) -> Button {
    (label, Action::Run(label.to_owned()))
}

pub fn of_page(model: &Model) -> Vec<Button> {
    let mut buttons = match model.shown() {
        Some(ShownGame { exercise: Some(shown), .. }) => exercise_buttons(shown),
        Some(game) => game_buttons(game),
        None => Vec::new(),
    };
    match (model.page, &model.game) {
        (Page::Lobby, Some(game)) => {
            buttons.push(("game", Action::Run(format!("game {}", game.view.game))));
        }
        (Page::Lobby, None) => {}
        _ => buttons.push(run("lobby")),
    }
    buttons.push(run("keys"));
    buttons
}

fn exercise_buttons(shown: &ExercisePosition) -> Vec<Button> {
    let is_last_lesson = matches!(shown.exercise, Exercise::Lesson(it) if it.next().is_none());
    let label = if is_last_lesson { "play the bot" } else { "next" };
    let next = (label, Action::Run(shown.exercise.next_command()));
    let mut buttons =
        if shown.is_solved { vec![next, run("back")] } else { vec![run("hint"), next] };
    match shown.exercise {
        Exercise::Lesson(_) => buttons.push(run("rules")),
        Exercise::Puzzle { .. } => buttons.push(run("analyse")),
    }
    if let Some((game, _)) = shown.exercise.source() {
        buttons.push(("replay", Action::Run(format!("replay {game}"))));
    }
    buttons
}

fn game_buttons(game: &ShownGame) -> Vec<Button> {
    let view = &game.view;
    let is_casual = !matches!(view.conditions().series, Some(Series::Round { .. }));
    let was_played = view.outcome.is_some_and(|outcome| !outcome.reason.is_aborted());
    let labels: &[&'static str] = match (game.replay, view.status, game.sides) {
        _ if let Some(analysed) = &game.analysed => {
            if analysed.position.branches_after.is_some() {
                &["back", "next", "goto main", "review", "fork vs bot"]
            } else {
                &["first", "back", "next", "end", "review", "fork vs bot"]
            }
        }
        (Some(at), ..) if at.is_playing => &["first", "back", "next", "end", "pause", "fork"],
        (Some(_), ..) if game.review.is_some() => {
            &["back", "next", "auto", "analyse", "fork", "fork mistake"]
        }
        (Some(_), Status::Finished, _) => {
            &["back", "next", "end", "auto", "analyse", "fork", "review"]
        }
        (Some(_), ..) => &["first", "back", "next", "end", "auto", "analyse", "fork"],
        (_, Status::Waiting, Some(_)) => &["cancel"],
        (_, Status::Waiting, None) if !view.conditions().is_private() => &["join"],
        (_, Status::Playing, Some(Sides::Both)) => &["undo", "hint"],
        (_, Status::Playing, Some(_)) if view.conditions().bot_level().is_some() => {
            &["undo", "hint", "resign", "rules"]
        }
        (_, Status::Playing, Some(_)) if view.awaited.is_some() => &["cancel", "say"],
        (_, Status::Playing, Some(_)) if game.is_opponent_away => {
            &["claim", "undo", "draw", "resign", "say"]
        }
        (_, Status::Playing, Some(_)) => &["undo", "draw", "resign", "say"],
        (_, Status::Finished, Some(Sides::One(_))) if was_played && is_casual => {
            &["rematch", "replay", "review", "say"]
        }
        (_, Status::Finished, Some(Sides::Both)) => &["undo", "replay", "review"],
        (_, Status::Finished, _) => &["replay", "review", "say"],
        _ => &["replay", "say"],
    };
    let action = |label: &'static str| match label {
        "resign" => Action::Type("resign".into(), "Enter resigns. Esc plays on."),
        "fork vs bot" => {
            let seat = view.mover().map_or("", |seat| seat.name(view.kind()));
            Action::Run(if seat.is_empty() {
                label.to_owned()
            } else {
                format!("{label} as {seat}")
            })
        }
        "say" => Action::Type("say ".into(), ""),
        "join" => Action::Run(format!("join {}", view.game)),
        _ => Action::Run(label.to_owned()),
    };
    labels.iter().map(|&label| (label, action(label))).collect()
}
