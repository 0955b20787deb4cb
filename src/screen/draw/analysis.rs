//! Beside an analysis board: each move's value and how it did in other games, and the line.

use ratatui_core::layout::Rect;

use super::canvas::{Canvas, Target, cut_top, wrap};
use super::panel;
use super::styles::Role;
use crate::engine::MoveValue;
use crate::protocol::text::analysis::{certainty, summary};
use crate::rules::{Kind, Move};
use crate::screen::model::{Action, Analysed, ShownGame, place_of};

/// The line keeps at least so many rows, with its heading.
const LEAST_FOR_LINE: u16 = 6;

pub fn draw(canvas: &mut Canvas, mut area: Rect, game: &ShownGame, analysed: &Analysed) {
    panel::players(canvas, cut_top(&mut area, 2), game, 0);
    let for_values = area.height.saturating_sub(LEAST_FOR_LINE).min(18);
    let mut values = cut_top(&mut area, for_values);
    if game.view.kind() == Kind::Othello && analysed.values.mover.is_some() {
        canvas
            .heading(cut_top(&mut values, 1), &format!("Values, {}", certainty(&analysed.values)));
        table(canvas, values, game, analysed);
    } else {
        canvas.heading(cut_top(&mut values, 1), "Values");
        for (line, row) in wrap(&summary(&analysed.values), values.width).iter().zip(values.rows())
        {
            canvas.text(row, line, Role::Plain);
        }
    }
    panel::moves(canvas, area, game);
}

fn table(canvas: &mut Canvas, mut area: Rect, game: &ShownGame, analysed: &Analysed) {
    canvas.text(cut_top(&mut area, 1), " Move Lead  Games Score", Role::Faint);
    for (value, row) in analysed.values.moves.iter().zip(area.rows()) {
        let is_tried = analysed.position.tried.contains(&value.played);
        let text = format!(
            "{}{} {:+6} {}",
            if is_tried { '*' } else { ' ' },
            value.played,
            value.lead,
            in_other_games(analysed, value)
        );
        let is_chosen = game.shows_cursor && game.cursor == place_of(value.played);
        canvas.text(row, text.trim_end(), if is_chosen { Role::Chosen } else { Role::Plain });
        canvas.layout.targets.push((row, Target::Action(Action::Run(value.played.to_string()))));
    }
}

/// How often the move was played and how it scored, and the name of the opening that it makes.
fn in_other_games(analysed: &Analysed, value: &MoveValue) -> String {
    let (Move::Othello(square), Some(turn)) = (value.played, analysed.values.mover) else {
        return String::new();
    };
    let mut choices = analysed.stats.iter().flat_map(|stats| &stats.choices);
    let tally = choices.find(|choice| choice.squares.contains(&square)).map(|choice| choice.tally);
    let games = tally.map(|tally| tally.games.to_string()).unwrap_or_default();
    let score = tally.and_then(|tally| tally.score(turn)).map(|score| format!("{score:.0}%"));
    format!(
        "{games:>6} {:>5} {}",
        score.unwrap_or_default(),
        value.opening_name.unwrap_or_default()
    )
}
