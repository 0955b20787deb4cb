//! The end of a Spot game: the earlier pattern beside the one that repeated it.

use crate::domain::game::{Reason, View};
use crate::rules::spot::{Cell, Pattern};
use crate::rules::{Move, Position};

/// The columns that each of two boards may have.
const HALF: usize = 38;
/// A larger board is shown without its empty rows and columns.
const LARGEST_WHOLE_SIDE: u8 = 11;

/// The earlier pattern, and then the new one.
pub struct Comparison<'a> {
    pub patterns: [&'a Pattern; 2],
    pub titles: [String; 2],
    pub last: Option<Cell>,
}

impl Comparison<'_> {
    /// The two patterns, or None unless the position in `view` is a repeat.
    pub fn of(view: &View) -> Option<Comparison<'_>> {
        let (Position::Spot(earlier), Position::Spot(later), Reason::Repeat(repeat)) =
            (view.repeated.as_deref()?, &view.position, view.outcome?.reason)
        else {
            return None;
        };
        let turned = match repeat.rotation.degrees() {
            0 => "the same".to_owned(),
            degrees => format!("turned {degrees} degrees"),
        };
        let titles = [
            format!("After move {}", repeat.earlier),
            format!("After move {}: {turned}", view.moves),
        ];
        let last = view.last.and_then(|(_, played)| match played {
            Move::Spot(played) => Some(played.cell),
            Move::Othello(_) => None,
        });
        Some(Comparison { patterns: [earlier, later], titles, last })
    }

    /// The rows and the columns of one board that are at an edge, or have a spot or the last move.
    pub fn used_lines(&self, board: usize) -> [Vec<u8>; 2] {
        let pattern = self.patterns[board];
        let last = if board == 1 { self.last } else { None };
        let side = pattern.size().get();
        // The turn is easiest to see if both boards keep the same lines, from either end.
        let marks = pattern.spots().iter().chain(&self.last);
        let lines: Vec<u8> = marks.flat_map(|cell| [cell.row, cell.column]).chain([1]).collect();
        let is_shared = |at: &u8| lines.contains(at) || lines.contains(&(side + 1 - at));
        let shared: Vec<u8> = (1..=side).filter(is_shared).collect();
        if shared.len() <= LARGEST_WHOLE_SIDE.into() {
            return [shared.clone(), shared];
        }
        [|cell: &Cell| cell.row, |cell: &Cell| cell.column].map(|line| {
            let has_mark = |at| pattern.spots().iter().chain(&last).any(|cell| line(cell) == at);
            (1..=side).filter(|&at| at == 1 || at == side || has_mark(at)).collect()
        })
    }

    pub(super) fn text(&self, colour: bool) -> String {
        let is_whole = self.patterns[0].size().get() <= LARGEST_WHOLE_SIDE;
        let [earlier, later] = [0, 1].map(|board| self.lines(board, is_whole));
        let mut lines = Vec::new();
        if earlier.iter().chain(&later).all(|line| line.len() <= HALF) {
            for row in 0..earlier.len().max(later.len()) {
                let [left, right] = [&earlier, &later].map(|it| it.get(row).map_or("", |it| it));
                lines.push(format!("{left:HALF$}   {right}"));
            }
        } else {
            lines = [earlier, later].concat();
        }
        let mut out: String = lines.iter().map(|line| line.trim_end().to_owned() + "\n").collect();
        if colour {
            out = out.replace('@', "\x1b[1;31m@\x1b[0m").replace(" x", " \x1b[1;31mx\x1b[0m");
        }
        out += if self.last.is_some_and(|cell| self.patterns[1].has_spot(cell)) {
            "@ was just put on. Older spots are O."
        } else {
            "x was just taken off. Spots are O."
        };
        out + if is_whole { "\n" } else { " Empty rows and columns are left out.\n" }
    }

    fn lines(&self, board: usize, is_whole: bool) -> Vec<String> {
        let pattern = self.patterns[board];
        let all = || Vec::from_iter(1..=pattern.size().get());
        let [rows, columns] = if is_whole { [all(), all()] } else { self.used_lines(board) };
        let mark = |cell| match (board == 1 && self.last == Some(cell), pattern.has_spot(cell)) {
            (true, true) => '@',
            (true, false) => 'x',
            (false, true) => 'O',
            (false, false) => '.',
        };
        let mut lines = vec![self.titles[board].clone()];
        // So many columns fit in a line.
        for columns in columns.chunks(25) {
            let numbers: String = columns.iter().map(|column| format!("{column:3}")).collect();
            lines.push(format!("  {numbers}"));
            for &row in &rows {
                let mut line = format!("{row:2}");
                for &column in columns {
                    line += "  ";
                    line.push(mark(Cell { row, column }));
                }
                lines.push(line);
            }
        }
        lines
    }
}
