//! Keeps the game and the replay that are shown up to date.

use crate::domain::game::{EventKind, GameId, Millis, Scene, Sides};
use crate::protocol::text::sentences;
use crate::protocol::{Update, Viewer};
use crate::rules::Kind;
use crate::screen::model::{Messages, Model, Page, Purpose, ReplayPlace, ShownGame, Tone};

pub(super) fn show_game(model: &mut Model, update: &Update, viewer: Viewer, now: Millis) {
    if model.current(update.view.game).is_none() {
        model.game = Some(ShownGame::new(update.view.clone(), now));
        model.pager = None;
        model.chosen_button = None;
        model.messages.put_away_old();
        if model.lobby.is_newcomer && update.view.moves == 0 && viewer.sides.is_some() {
            model.messages.add(Tone::Prompt, first_game_advice(update.view.kind()));
        }
    }
    model.turn_to(Page::Game);
    take_events(model, update, viewer, now, now);
}

fn first_game_advice(kind: Kind) -> &'static str {
    match kind {
        Kind::Othello => {
            "Tab chooses a marked square, and Enter plays it. Your disc flips each line of the other \
            colour that it traps. The most discs win."
        }
        Kind::Spot => {
            "Arrows choose a cell, and Enter puts a spot on or takes it off. Whoever repeats an \
            earlier pattern loses, even if it is turned."
        }
    }
}

/// The clocks were read `at` that time.
pub(super) fn take_events(
    model: &mut Model,
    update: &Update,
    viewer: Viewer,
    at: Millis,
    now: Millis,
) {
    let view = &update.view;
    model.lobby.is_own_stale |= viewer.sides.is_some()
        && (view.outcome.is_some()
            || view.moves == 0
            || (!view.is_solo() && update.sets_position()));
    model.lobby.is_newcomer &= view.outcome.is_none() || viewer.sides.is_none();
    if update.events.iter().any(|event| matches!(event.kind, EventKind::Hidden { .. })) {
        forget_chat(model);
    }
    let Some(game) = model.current(view.game) else {
        return tell_of_other_game(model, update, viewer);
    };
    game.sides = viewer.sides;
    game.land(view.clone(), at, now);
    for event in &update.events {
        game.history.evolve(event, view);
    }
    game.history.is_whole &= game.history.entries.len() == view.moves;
    ask_for_rest(model, false);

    let is_own = |seat| viewer.sides.is_some_and(|sides: Sides| sides.include(seat));
    for event in &update.events {
        let tone = match event.kind {
            EventKind::Started { seat, .. } if viewer.sides.is_some() => {
                // The clock runs from now on.
                model.turn_to(Page::Game);
                model.pager = None;
                model.wants_bell |= !is_own(seat) && view.conditions().bot_level().is_none();
                continue;
            }
            EventKind::Said { .. } if model.page == Page::Game && model.shows_chat => Tone::Listed,
            EventKind::Created(_) => continue,
            EventKind::Passed { .. }
                if model.page == Page::Game
                    && let Some(game) = &mut model.game =>
            {
                game.landing.hold_pass(view.moves, sentences::event(&event.kind, view, viewer));
                continue;
            }
            EventKind::Moved { .. }
            | EventKind::Offered(_)
            | EventKind::Finished(..)
            | EventKind::Corrected { .. }
                if model.page == Page::Game =>
            {
                continue;
            }
            EventKind::Moved { .. } if viewer.sides.is_none() => continue,
            _ => Tone::News,
        };
        let label =
            if model.page == Page::Game { String::new() } else { format!("Game {}: ", view.game) };
        model.messages.add(tone, &(label + &sentences::event(&event.kind, view, viewer)));
    }
}

/// Adds a message about a game that is not shown. A watcher hears only of the end.
pub(super) fn tell_of_other_game(model: &mut Model, update: &Update, viewer: Viewer) {
    let (view, game) = (&update.view, update.view.game);
    let told = update.events.iter().map(|event| &event.kind);
    let told = told.filter(|kind| {
        viewer.sides.is_some()
            || matches!(kind, EventKind::Finished(..) | EventKind::Corrected { .. })
    });
    let mut told: Vec<String> = told.map(|kind| sentences::event(kind, view, viewer)).collect();
    if update.sets_position()
        && view.turn.is_some_and(|turn| viewer.sides == Some(Sides::One(turn)))
    {
        told.push(format!("Your move. Type: game {game}"));
    }
    if !told.is_empty() {
        model.messages.add(Tone::News, &format!("Game {game}: {}", told.join(" ")));
    }
}

/// Asks for what a position does not tell: the moves that led to it.
pub(super) fn ask_for_rest(model: &mut Model, is_replay: bool) {
    let shown = if is_replay { &model.replay } else { &model.game };
    let Some(shown) = shown else { return };
    let game = shown.view.game;
    if !shown.history.is_whole {
        model.requests.ask_once(Purpose::History { is_replay }, format!("log {game}"));
    }
}

pub(super) fn show_scene(model: &mut Model, scene: &Scene, is_playing: bool, now: Millis) {
    let shown = model.replay.get_or_insert_with(|| ShownGame::new(scene.view.clone(), now));
    shown.history.lists_undone = !scene.hides_undone;
    shown.update(scene.view.clone(), now);
    shown.review = scene.review.clone();
    let (step, steps) = (scene.step, scene.steps);
    shown.replay = Some(ReplayPlace { step, steps, is_playing: is_playing && step < steps });
    ask_for_rest(model, true);
}

/// Drops all chat and asks for it again, since the screen does not know which of its lines a
/// moderator has hidden.
pub(super) fn forget_chat(model: &mut Model) {
    model.messages = Messages::default();
    model.pager = None;
    read_games_again(model);
}

/// Their histories bring the names and the chat as they read now.
pub(super) fn read_games_again(model: &mut Model) {
    for game in model.game.iter_mut().chain(&mut model.replay) {
        game.history.is_whole = false;
    }
    ask_for_rest(model, false);
    ask_for_rest(model, true);
}

pub(super) fn leave(model: &mut Model, game: GameId) {
    model.lobby.is_own_stale = true;
    if model.game.take_if(|shown| shown.view.game == game).is_some() && model.page == Page::Game {
        model.turn_to(Page::Lobby);
    }
}
