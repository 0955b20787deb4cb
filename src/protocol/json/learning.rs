//! The rules, and a lesson or a puzzle.

use serde::Serialize;

use super::positions::{PositionJson, legal_moves};
use crate::domain::game::{GameId, View};
use crate::engine::learning::rules::Rules;
use crate::protocol::{Exercise, ExercisePosition};
use crate::rules::{Line, Position};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RulesJson {
    kind: &'static str,
    rules: Vec<&'static str>,
    diagrams: Vec<DiagramJson>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct DiagramJson {
    caption: &'static str,
    board: Vec<String>,
    /// The legal moves, in Othello.
    legal: Vec<String>,
    last: Option<String>,
}

impl RulesJson {
    pub fn new(Rules { kind, paragraphs, diagrams }: &Rules) -> Self {
        let diagram = |(caption, line): &(&'static str, Line)| DiagramJson {
            caption,
            board: line.position().rows().collect(),
            legal: match line.position() {
                Position::Othello(it) => it.legal().map(|square| square.to_string()).collect(),
                Position::Spot(_) => Vec::new(),
            },
            last: line.moves().last().map(|(_, played)| played.to_string()),
        };
        RulesJson {
            kind: kind.name(),
            rules: paragraphs.to_vec(),
            diagrams: diagrams.iter().map(diagram).collect(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExerciseJson<'a> {
    #[serde(flatten)]
    position: PositionJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    lesson: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    puzzle: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    level: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    from: Option<PuzzleSourceJson>,
    title: String,
    task: String,
    seat: &'static str,
    line: Vec<String>,
    legal: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    right: Option<bool>,
    solved: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    remark: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    steps: Vec<PositionJson<'a>>,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    hint: Option<String>,
    next: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PuzzleSourceJson {
    game: GameId,
    #[serde(rename = "move")]
    number: usize,
}

impl<'a> ExerciseJson<'a> {
    pub fn new(shown: &'a ExercisePosition) -> Self {
        let exercise = shown.exercise;
        let (lesson, puzzle, level) = match exercise {
            Exercise::Lesson(id) => (Some(id.number), None, None),
            Exercise::Puzzle { id, level, .. } => (None, Some(id.0), Some(level)),
        };
        let steps: &[View] = shown.tried.as_ref().map_or(&[], |it| &it.steps);
        ExerciseJson {
            position: PositionJson::new(&shown.view),
            lesson,
            puzzle,
            level,
            from: exercise.source().map(|(game, number)| PuzzleSourceJson { game, number }),
            title: exercise.title(),
            task: shown.task(),
            seat: shown.seat.name(shown.view.kind()),
            line: shown.moves.iter().map(|(_, played)| played.to_string()).collect(),
            legal: if shown.is_solved { Vec::new() } else { legal_moves(&shown.view) },
            right: shown.tried.as_ref().map(|it| it.fault.is_none()),
            solved: shown.is_solved,
            remark: shown.remark(),
            steps: steps.iter().map(PositionJson::new).collect(),
            hint: shown.hint.map(|played| played.to_string()),
            next: exercise.next_command(),
        }
    }
}
