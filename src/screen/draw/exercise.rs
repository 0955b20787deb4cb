//! Beside a lesson or a puzzle: what to do, and what came of the last move.

use ratatui_core::layout::Rect;

use super::canvas::{Canvas, cut_top};
use super::panel;
use super::styles::Role;
use crate::protocol::ExercisePosition;
use crate::protocol::text::learning::source;
use crate::rules::Kind;
use crate::screen::model::ShownGame;

pub fn draw(canvas: &mut Canvas, mut area: Rect, game: &ShownGame, shown: &ExercisePosition) {
    panel::players(canvas, cut_top(&mut area, 2), game, 0);
    cut_top(&mut area, 1);
    let task = shown.task() + &source(shown).unwrap_or_default();
    paragraph(canvas, &mut area, &task, Role::Plain);
    remark(canvas, &mut area, shown);
    if game.view.kind() == Kind::Spot {
        panel::moves(canvas, area, game);
    }
}

/// For a window that has no room beside the board.
pub fn draw_briefly(canvas: &mut Canvas, mut area: Rect, shown: &ExercisePosition) {
    remark(canvas, &mut area, shown);
    paragraph(canvas, &mut area, &shown.task(), Role::Plain);
}

fn remark(canvas: &mut Canvas, area: &mut Rect, shown: &ExercisePosition) {
    let is_wrong = shown.tried.as_ref().is_some_and(|it| it.fault.is_some());
    if let Some(remark) = shown.remark() {
        paragraph(canvas, area, &remark, if is_wrong { Role::Error } else { Role::Strong });
    }
}

fn paragraph(canvas: &mut Canvas, area: &mut Rect, text: &str, role: Role) {
    for line in textwrap::wrap(text, usize::from(area.width).max(1)) {
        canvas.text(cut_top(area, 1), &line, role);
    }
    cut_top(area, 1);
}
