//! Steps of a replay, and what the explorer found, in words.

use super::{board, listing, sentences};
use crate::game::{EventKind, Origin, Scene, View};
use crate::protocol::{Exploration, Tally, Viewer};
use crate::rules::{Kind, Seat};

/// Where the game came from, if that is worth a line.
pub fn origin(view: &View) -> String {
    match view.origin() {
        Origin::Forked { parent, moves } => format!(
            "Forked from game {parent} after {}.\n",
            sentences::count((*moves).into(), "move")
        ),
        Origin::Imported(provenance) => {
            let score = provenance
                .result
                .and_then(|it| it.score)
                .map(|[black, white]| format!("{black}-{white}"));
            let (event, date) = (
                provenance.event.as_ref().map(|it| it.to_string()),
                provenance.date.map(|it| it.to_string()),
            );
            let kinds: Vec<String> = [event, date, score].into_iter().flatten().collect();
            if kinds.is_empty() {
                String::new()
            } else {
                format!("Recorded as: {}.\n", kinds.join(", "))
            }
        }
        Origin::Played | Origin::Piped => String::new(),
    }
}

/// What led to the position, the board, and at the end how the game stands.
pub fn scene(scene: &Scene, colour: bool) -> String {
    let (view, viewer, (_, event)) = (&scene.view, Viewer::default(), &scene.event);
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
    let ending = said.collect::<String>()
        + &match scene.step == scene.steps {
            true => sentences::standing(view, viewer),
            false => sentences::clocks(view).map(|line| line + "\n").unwrap_or_default(),
        };
    format!("{caption}\n{}\n{ending}", board::draw(view, colour))
}

/// Says where the replay is, and what can be typed.
pub(super) fn guide(scene: &Scene, is_playing: bool) -> String {
    let commands = if is_playing && scene.step < scene.steps {
        "pause"
    } else {
        "next | back | goto N | auto [SPEED] | explore | fork"
    };
    let undone = match scene.step == 0 && scene.hides_undone {
        true => format!(
            "Moves were taken back. To see them too, type: replay {} all\n",
            scene.view.game
        ),
        false => String::new(),
    };
    format!("{undone}Step {} of {}. Type: {commands}\n", scene.step, scene.steps)
}

pub fn exploration(Exploration { findings, page }: &Exploration) -> String {
    if findings.tally.games == 0 {
        return "This position is in no logged game.\n".to_owned();
    }
    let mover = findings.position.turn();
    let row = |label: &str, tally: Tally| {
        let [black, white] = Seat::BOTH.map(|seat| tally.wins[seat.index()]);
        let score = tally.score(mover).map_or("-".to_owned(), |score| format!("{score:.1}%"));
        format!("{label:5} {:8} {black:10} {white:10} {:8} {score:>12}\n", tally.games, tally.draws)
    };
    let mut out = format!(
        "This position is in {}, turned and mirrored ones included.\n\n",
        sentences::count(findings.tally.games as usize, "game")
    );
    out += &format!(
        "Move     Games  Black won  White won    Drawn  {} score\n",
        mover.title(Kind::Othello)
    );
    out.extend(
        findings.choices.iter().map(|choice| row(&choice.squares[0].to_string(), choice.tally)),
    );
    out + &row("all", findings.tally) + "\n" + &listing::page(page)
}
