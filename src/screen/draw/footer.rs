//! Under the page: how the game stands, messages, buttons, and the command line.

use ratatui_core::layout::{Position, Rect};
use unicode_width::UnicodeWidthChar;

use super::canvas::{Canvas, cut_left, cut_top, width, wrap};
use super::styles::Role;
use crate::domain::game::{EventKind, Series, Sides, Status};
use crate::protocol::text::{self, sentences};
use crate::screen::model::{Action, Model, Page, ShownGame, Tone};

/// Draws how the game stands, and the latest messages. Gives true if a fresh message did not fit.
pub fn messages(canvas: &mut Canvas, mut area: Rect, model: &Model) -> bool {
    if let Some(game) = model.shown() {
        let text = standing(game);
        let role = if game.is_own_move() && game.sides != Some(Sides::Both) {
            Role::Call
        } else {
            Role::Strong
        };
        for line in wrap(&text, area.width).iter().take(2) {
            canvas.text(cut_top(&mut area, 1), line, role);
        }
    }
    let height = usize::from(area.height);
    let mut lines = Vec::new();
    let mut is_cut = false;
    for note in model.messages.0.iter().rev().filter(|note| note.tone != Tone::Listed) {
        let role = match note.tone {
            Tone::Error => Role::Error,
            Tone::Prompt => Role::Strong,
            _ if note.is_fresh => Role::Plain,
            _ => Role::Faint,
        };
        let wrapped = wrap(&note.text, area.width);
        let fits = lines.len() + wrapped.len() <= height;
        // Of the newest, its start is shown at least, which says who speaks.
        if fits || lines.is_empty() {
            lines.extend(wrapped.into_iter().take(height).rev().map(|line| (line, role)));
        }
        if !fits {
            is_cut = note.is_fresh;
            break;
        }
    }
    for ((line, role), row) in lines.iter().rev().zip(area.rows()) {
        canvas.text(row, &line.replace('\t', " "), *role);
    }
    is_cut
}

fn standing(game: &ShownGame) -> String {
    let (view, viewer) = (&game.view, game.viewer());
    let now = match (view.mover(), view.outcome) {
        (Some(_), _) if view.awaited.is_some() && game.replay.is_none() => {
            let whom =
                if view.awaited == view.host() { "the host" } else { "the player who joined" };
            format!("{}. The clocks wait for {whom}.", sentences::whose_turn(view, viewer))
        }
        (Some(_), _) => sentences::whose_turn(view, viewer) + &sentences::progress(view) + ".",
        (None, Some(outcome)) => {
            sentences::event(&EventKind::finished(outcome), view, viewer).replace('\n', " ")
        }
        (None, None) => {
            sentences::standing(view, viewer).lines().next().unwrap_or_default().to_owned()
        }
    };
    if let Some(analysed) = &game.analysed {
        return format!("{} {now}", text::analysis::place(&analysed.position));
    }
    match game.replay {
        Some(at) if at.step == 0 => {
            format!("Step 0 of {}. {now} {}", at.steps, text::origin(view).trim())
        }
        Some(at) => format!("Step {} of {}. {now}", at.step, at.steps),
        None => now,
    }
}

pub fn buttons(canvas: &mut Canvas, mut area: Rect, model: &Model, has_more_messages: bool) {
    let run = |label: &'static str| (label, Action::Run(label.to_owned()));
    let mut buttons = model.shown().map_or_else(Vec::new, game_buttons);
    match (model.page, &model.game) {
        (Page::Lobby, Some(game)) => {
            buttons.push(("game", Action::Run(format!("game {}", game.view.game))));
        }
        (Page::Lobby, None) => {}
        _ => buttons.push(run("lobby")),
    }
    buttons.push(run("keys"));
    if has_more_messages {
        buttons.push(run("messages"));
    }
    for (label, action) in buttons {
        area = canvas.button(area, label, action);
    }
    let hint = match (model.page, model.shown()) {
        _ if !model.editor.is_empty() => "Enter runs it. Esc clears it.",
        (Page::Lobby, _) => "Arrows, Tab and Enter choose. Or type a command.",
        (Page::Replay, _) => "Left, Right, Space",
        (Page::Analysis, _) => "Arrows, Enter",
        (_, Some(game)) if !game.is_own_move() => "Ctrl-P: what you typed",
        (_, Some(game)) if game.view.position.discs().is_some() => "Arrows, Enter; or type f5",
        _ => "Arrows, Enter; or type 2 3",
    };
    if width(hint) <= area.width {
        canvas.text_at_end(area, hint, Role::Faint);
    }
}

fn game_buttons(game: &ShownGame) -> Vec<(&'static str, Action)> {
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
            &["undo", "hint", "resign"]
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

/// A line that is too long is scrolled, so that the cursor can be seen.
pub fn command_line(canvas: &mut Canvas, mut area: Rect, model: &Model) {
    canvas.text(cut_left(&mut area, 2), ">", Role::Strong);
    let [before, after] = model.editor.shown();
    let mut room = usize::from(area.width.saturating_sub(1));
    let mut start = before.len();
    for (at, mark) in before.char_indices().rev() {
        let Some(left) = room.checked_sub(mark.width().unwrap_or(0)) else { break };
        room = left;
        start = at;
    }
    let rest = canvas.text(area, &before[start..], Role::Plain);
    canvas.text(rest, &after, Role::Plain);
    canvas.layout.cursor = Position::new(rest.x, area.y);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::game::{
        self, Absence, Command, Conditions, Context, Decision, Game, GameId, Name, Origin, Player,
        Setup, Start, TimeControl,
    };
    use crate::rules::Seat;

    /// Runs a command while the first seat's player is away, and gives how the game then stands.
    fn standing_after(game: &mut Game, command: &Command) -> String {
        let absence = Absence { since: 0, patience: 1_000, was_here: false };
        let context = Context { absences: [Some(absence), None], ..Context::at(0) };
        let Ok(Decision::Log(events)) = game::decide(game, command, &context) else {
            panic!("nothing was logged")
        };
        for event in events {
            game::evolve(game, event).unwrap();
        }
        standing(&ShownGame::new(game.view(), 0))
    }

    #[test]
    fn it_says_which_player_the_clocks_wait_for() {
        let player = Player { name: Name::guest(), key: None };
        let mut setup =
            Setup::plain(Start::default(), player.clone(), Some(Seat::First), Origin::Played);
        setup.conditions = Conditions { clock: TimeControl::parse("5+3"), ..Conditions::default() };
        let mut game = game::replay(GameId(1), game::create(setup, &[], 0)).unwrap();

        let text = standing_after(&mut game, &Command::Join(player));
        assert!(text.ends_with("The clocks wait for the host."), "{text}");
        let text = standing_after(&mut game, &Command::AwaitJoiner);
        assert!(text.ends_with("The clocks wait for the player who joined."), "{text}");
    }
}
