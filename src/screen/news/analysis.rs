//! Keeps the analysis board up to date, with or without an exercise on it.

use std::sync::Arc;

use crate::domain::game::{Millis, Sides};
use crate::protocol::{AnalysisPosition, DeeperValues, ExercisePosition, PositionStats};
use crate::rules::{Kind, Position};
use crate::screen::model::{Analysed, HistoryEntry, Model, Page, Purpose, ShownGame};

pub(super) fn show_analysis(model: &mut Model, position: &Arc<AnalysisPosition>) {
    let view = &position.view;
    model.analysis.take_if(|shown| shown.view.variant() != view.variant());
    let shown = model.analysis.get_or_insert_with(|| ShownGame::new(view.clone(), 0));
    shown.catch_up();
    shown.update(view.clone(), 0);
    shown.exercise = None;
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

/// The moves that the reply brings are shown one after the other.
pub(super) fn show_exercise(model: &mut Model, position: &ExercisePosition, now: Millis) {
    let view = &position.view;
    model.analysis.take_if(|_| position.tried.is_none() && position.hint.is_none());
    let shown = model.analysis.get_or_insert_with(|| ShownGame::new(view.clone(), 0));
    shown.catch_up();
    if let Some((first, later)) = position.tried.as_ref().and_then(|it| it.steps.split_first()) {
        shown.show_now(first.clone(), 0, now);
        let taken_back = Some(view).filter(|view| view.moves < first.moves);
        for step in later.iter().chain(taken_back) {
            shown.landing.hold(step.clone(), 0);
        }
    }
    if let Some(hint) = position.hint {
        shown.point_at_move(hint);
    }
    shown.sides = Some(Sides::Both);
    let moves = position.moves.iter().map(|&(seat, played)| HistoryEntry::Moved(seat, played));
    shown.history.entries = moves.collect();
    shown.exercise = Some(Box::new(position.clone()));
    model.turn_to(Page::Analysis);
    model.chosen_button = position.is_solved.then_some(0);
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
