//! The rules, lessons and puzzles in words.

use super::{board, sentences};
use crate::domain::game::{Start, Variations};
use crate::engine::learning::rules::Rules;
use crate::protocol::ExercisePosition;
use crate::rules::{Kind, Line};

const COLUMNS: usize = 79;
const DIAGRAM_COLUMNS: usize = 34;

fn paragraph(text: &str) -> String {
    textwrap::fill(text, COLUMNS) + "\n"
}

/// The caption, and under it the board with none of the notes that stand beside it.
fn diagram(caption: &str, line: &Line) -> Vec<String> {
    let view = Variations::new(Start::of(line), line).view();
    let drawn = view.map(|view| board::bare(&view)).unwrap_or_default();
    [caption].into_iter().chain(drawn.lines()).map(|row| format!(" {row}")).collect()
}

pub(super) fn rules(Rules { kind, paragraphs: [first, last], diagrams }: &Rules) -> String {
    let diagrams: Vec<_> = diagrams.iter().map(|(caption, line)| diagram(caption, line)).collect();
    let mut out = paragraph(first) + "\n";
    for row in 0..diagrams.iter().map(Vec::len).min().unwrap_or(0) {
        let parts = diagrams.iter().map(|rows| format!("{:DIAGRAM_COLUMNS$}", rows[row]));
        out += parts.collect::<String>().trim_end();
        out.push('\n');
    }
    let ways = match kind {
        Kind::Othello => {
            "A move is a square, such as f5. Type: learn | new othello vs bot | rules spot"
        }
        Kind::Spot => {
            "A move is a row and a column, such as 2 3. Type: learn spot | new spot 5 vs bot"
        }
    };
    format!("{out}\n{}{ways}\n", paragraph(last))
}

pub(super) fn exercise(shown: &ExercisePosition, colour: bool) -> String {
    let remark = shown.remark().map(|it| paragraph(&it));
    if shown.hint.is_some() || shown.tried.as_ref().is_some_and(|it| it.fault.is_some()) {
        return remark.unwrap_or_default();
    }
    let mut out = String::new();
    if shown.tried.is_none() {
        out += &format!("{}.{}\n", shown.exercise.title(), source(shown).unwrap_or_default());
        out += &paragraph(&shown.task());
        if shown.view.kind() == Kind::Spot && !shown.moves.is_empty() {
            let moves: Vec<_> = shown.moves.iter().map(|(_, played)| played.to_string()).collect();
            out += &paragraph(&format!("So far: {}", moves.join(", ")));
        }
    }
    out += &format!("\n{}\n{}", board::draw(&shown.view, colour), remark.unwrap_or_default());
    out += &match shown.view.kind() {
        _ if shown.is_solved => {
            format!("To go on, type: {}\n", shown.exercise.next_command())
        }
        Kind::Othello => {
            format!("Type one of: {}. Or: hint | Q\n", sentences::squares(&shown.view))
        }
        Kind::Spot => "Type a row and a column, as in: 2 3. Or: hint | Q\n".to_owned(),
    };
    if let Some(game) = shown.game_in_play {
        out += &format!("To move in your game, first type: resume {game}\n");
    }
    out
}

/// Where a puzzle comes from, with a blank in front.
pub fn source(shown: &ExercisePosition) -> Option<String> {
    let (game, number) = shown.exercise.source()?;
    Some(format!(" From move {number} of game {game}."))
}
