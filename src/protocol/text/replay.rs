//! The steps of a replay in words.

use super::{board, review, sentences};
use crate::domain::game::{EventKind, GameId, Origin, Scene, View};
use crate::protocol::Viewer;

/// Where the game came from, if that is worth a line.
pub fn origin(view: &View) -> String {
    match view.origin() {
        Origin::Forked { parent: GameId::UNLOGGED, moves } => {
            format!("Begun with {} given.\n", sentences::count((*moves).into(), "move"))
        }
        Origin::Forked { parent, moves } => format!(
            "Forked from game {parent} after {}.\n",
            sentences::count((*moves).into(), "move")
        ),
        Origin::Imported(provenance) => {
            let event = provenance.event.as_ref().map(|it| it.to_string());
            let date = provenance.date.map(|it| it.to_string());
            let score = provenance.result.and_then(|it| it.score);
            let score = score.map(|[black, white]| format!("{black}-{white}"));
            let details: Vec<String> = [event, date, score].into_iter().flatten().collect();
            if details.is_empty() {
                String::new()
            } else {
                format!("Recorded as: {}.\n", details.join(", "))
            }
        }
        _ if view.conditions().has_opening => {
            "It began with eight moves of a balanced opening.\n".to_owned()
        }
        Origin::Played | Origin::Piped => String::new(),
    }
}

/// What led to the position, the board, and at the end how the game stands.
pub fn scene(scene: &Scene, colour: bool) -> String {
    let view = &scene.view;
    let viewer = Viewer::default();
    let (_, event) = &scene.event;
    let caption = match event.kind {
        EventKind::Created(_) => format!("{}\n{}", sentences::heading(view, viewer), origin(view)),
        EventKind::Moved { seat, .. } => {
            let pass = EventKind::Passed { seat: seat.other() };
            let pass = if scene.follows_pass {
                sentences::event(&pass, view, viewer) + "\n"
            } else {
                String::new()
            };
            format!("{pass}Move {}: {}\n", view.moves, sentences::event(&event.kind, view, viewer))
        }
        _ => sentences::event(&event.kind, view, viewer) + "\n",
    };
    let said = scene.said.iter().map(|(_, said)| sentences::event(&said.kind, view, viewer) + "\n");
    let mut ending: String = said.collect();
    if scene.step == scene.steps {
        ending += &sentences::standing(view, viewer);
    } else if let Some(clocks) = sentences::clocks(view) {
        ending += &clocks;
        ending.push('\n');
    }
    let review =
        scene.review.as_ref().map(|it| review::at_step(it, view.moves)).unwrap_or_default();
    format!("{caption}\n{}\n{review}{ending}", board::draw(view, colour))
}

/// A range of steps, and how to go on if it was cut short.
pub(super) fn scenes(scenes: &[Scene], has_more: bool, colour: bool) -> String {
    let mut parts: Vec<String> = scenes.iter().map(|it| scene(it, colour)).collect();
    if has_more && let Some(last) = scenes.last() {
        parts.push(format!("For more, type: steps {}\n", last.step + 1));
    }
    parts.join("\n")
}

/// Says where the replay is, and what can be typed.
pub(super) fn guide(scene: &Scene, is_playing: bool) -> String {
    let commands = if is_playing && scene.step < scene.steps {
        "pause"
    } else if scene.view.outcome.is_some() && scene.review.is_none() {
        "next | back | goto N | auto | analyse | explore | fork | review"
    } else {
        "next | back | goto N | auto | analyse | explore | fork"
    };
    let undone = if scene.step == 0 && scene.hides_undone {
        format!("Moves were taken back. To see them too, type: replay {} all\n", scene.view.game)
    } else {
        String::new()
    };
    format!("{undone}Step {} of {}. Type: {commands}\n", scene.step, scene.steps)
}
