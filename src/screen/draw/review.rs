//! Beside the board of a reviewed replay: the graph of the lead, and what the moves here are worth.

use ratatui_core::layout::Rect;

use super::canvas::{Canvas, Target, cut_top, wrap};
use super::styles::Role;
use crate::engine::Review;
use crate::protocol::text::review::{Graph, LABEL_WIDTH, SHORT, remarks};
use crate::screen::model::{Action, ShownGame};

/// Room for a heading, the graph, and three lines of remarks.
pub const HEIGHT: u16 = 9;

pub fn draw(canvas: &mut Canvas, mut area: Rect, game: &ShownGame, review: &Review) {
    canvas.heading(cut_top(&mut area, 1), "Review");
    let moves = game.view.moves;
    let graph = Graph::of(review, usize::from(area.width).saturating_sub(LABEL_WIDTH));
    if let Some(graph) = graph.filter(|_| area.height >= HEIGHT - 1) {
        let rows = graph.rows(SHORT, Some(moves));
        let chart = cut_top(&mut area, rows.len() as u16);
        for (text, row) in rows.iter().zip(chart.rows()) {
            let blocks = text.replace('B', "█").replace('W', "░");
            canvas.text(row, if canvas.theme.has_unicode { &blocks } else { text }, Role::Plain);
        }
        // Where undone moves are shown, a step is no number of moves.
        let is_plain = game.replay.is_some_and(|at| at.steps == review.judgements.len());
        if is_plain {
            for (area, column) in chart.columns().skip(LABEL_WIDTH).zip(0..graph.columns) {
                let action = Action::Run(format!("goto {}", graph.moves_at(column)));
                canvas.layout.targets.push((area, Target::Action(action)));
            }
        }
    }
    let text = remarks(review, moves).join("\n");
    for (line, row) in wrap(&text, area.width).iter().zip(area.rows()) {
        canvas.text(row, line, Role::Plain);
    }
}
