//! Keeps the analysis board up to date.

use std::sync::Arc;

use crate::domain::game::Sides;
use crate::protocol::{AnalysisPosition, DeeperValues, PositionStats};
use crate::rules::{Kind, Position};
use crate::screen::model::{Analysed, HistoryEntry, Model, Page, Purpose, ShownGame};

pub(super) fn show_analysis(model: &mut Model, position: &Arc<AnalysisPosition>) {
    let view = &position.view;
    model.analysis.take_if(|shown| shown.view.variant() != view.variant());
    let shown = model.analysis.get_or_insert_with(|| ShownGame::new(view.clone(), 0));
    shown.update(view.clone(), 0);
    shown.sides = Some(Sides::Both);
    shown.shows_cursor = false;
    let moves = position.moves.iter().map(|&(seat, played)| HistoryEntry::Moved(seat, played));
    shown.history.entries = moves.collect();
    let values = Arc::clone(&position.values);
    shown.analysed = Some(Analysed { position: Arc::clone(position), values, stats: None });
    model.turn_to(Page::Analysis);
    if view.kind() == Kind::Othello && view.turn.is_some() {
        model.requests.ask_once(Purpose::Explorer, "explore".to_owned());
    }
}

fn analysed(model: &mut Model) -> Option<&mut Analysed> {
    model.analysis.as_mut()?.analysed.as_mut()
}

pub(super) fn take_values(model: &mut Model, deeper: &DeeperValues) {
    if let Some(analysed) = analysed(model) {
        analysed.values = Arc::clone(&deeper.values);
    }
}

pub(super) fn take_stats(model: &mut Model, stats: &PositionStats) {
    if let Some(analysed) = analysed(model)
        && analysed.position.view.position == Position::Othello(stats.position.unblocked())
    {
        analysed.stats = Some(stats.clone());
    }
}

pub(super) fn close_analysis(model: &mut Model) {
    model.analysis = None;
    if model.page == Page::Analysis {
        model.turn_to(if model.game.is_some() { Page::Game } else { Page::Lobby });
    }
}
