//! Under the page: how the game stands, messages, buttons, and the command line.

use ratatui_core::layout::{Position, Rect};
use unicode_width::UnicodeWidthChar;

use super::canvas::{Canvas, cut_left, cut_top, width, wrap};
use super::styles::Role;
use crate::domain::game::{EventKind, Sides};
use crate::protocol::text::{self, sentences};
use crate::screen::model::{Action, Model, Page, ShownGame, Tone, buttons};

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
    if let Some(shown) = &game.exercise {
        return match shown.tried.as_ref().map(|it| it.fault.is_none()) {
            _ if shown.is_solved => "Solved.".to_owned(),
            Some(false) => "That is not it. Try again.".to_owned(),
            _ => format!("Your move, {}.", shown.seat.title(view.kind())),
        };
    }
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
        None if let Some(played) = game.ahead => {
            format!("{now} Then you play {played}, unless you press Esc.")
        }
        None => now,
    }
}

pub fn buttons(canvas: &mut Canvas, mut area: Rect, model: &Model, has_more_messages: bool) {
    let mut buttons = buttons::of_page(model);
    if has_more_messages {
        buttons.push(("messages", Action::Run("messages".to_owned())));
    }
    for (place, (label, action)) in buttons.into_iter().enumerate() {
        let role = if model.chosen_button == Some(place) { Role::Chosen } else { Role::Button };
        area = canvas.button(area, label, role, action);
    }
    let hint = match (model.page, model.shown()) {
        _ if !model.editor.is_empty() => "Enter runs it. Esc clears it.",
        _ if model.chosen_button.is_some() => "Left, Right, Enter",
        (Page::Lobby, _) => "Arrows, Tab and Enter choose. Or type a command.",
        (Page::Replay, _) => "Left, Right, Tab",
        (_, Some(game)) if game.analysed.is_some() => "Arrows, Enter",
        (_, Some(game)) if game.is_over() || !game.is_own_move() => "Space: buttons",
        (_, Some(game)) if game.view.position.discs().is_some() => {
            "Arrows, Enter or f5. Space: buttons"
        }
        _ => "Arrows, Enter or 2 3. Space: buttons",
    };
    if width(hint) <= area.width {
        canvas.text_at_end(area, hint, Role::Faint);
    }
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
