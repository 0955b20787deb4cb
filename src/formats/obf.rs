//! OBF, in which endgame problems are published: a position a line.

use super::Quoted;
use super::lines::{TextLine, content};
use crate::rules::{Seat, othello};

/// None for a line that is blank or a comment. What follows a `;` is not read.
pub fn position(line: &str) -> Result<Option<othello::Position>, String> {
    let text = content(line.split([';', '%', '#']).next().unwrap_or_default());
    let cell = |mark: char| match mark.to_ascii_uppercase() {
        'X' | 'B' | '*' => Ok('B'),
        'O' | 'W' => Ok('W'),
        '-' | '.' => Ok('-'),
        _ => Err(format!("expected X, O or -, but found {}", Quoted(&mark.to_string()))),
    };
    let marks = text.chars().filter(|mark| !mark.is_whitespace());
    let mut cells = marks.map(cell).collect::<Result<String, _>>()?;
    let turn = match (cells.len(), cells.pop()) {
        (0, _) => return Ok(None),
        (65, Some('B')) => Seat::First,
        (65, Some('W')) => Seat::Second,
        (65, _) => return Err("expected X or O as the side to move".to_owned()),
        (count, _) => {
            return Err(format!(
                "expected 64 squares and the side to move, but found {count} marks"
            ));
        }
    };
    Ok(othello::Position::from_cells(&cells, turn))
}

/// The positions of a file, each with the number of its line.
pub fn positions(lines: Vec<TextLine>) -> Result<Vec<(usize, othello::Position)>, String> {
    let mut positions = Vec::new();
    for (line, number) in lines.into_iter().zip(1..) {
        let read = line.map_err(|bad| bad.to_string()).and_then(|line| position(&line));
        let read = read.map_err(|cause| format!("line {number}: {cause}"))?;
        positions.extend(read.map(|position| (number, position)));
    }
    Ok(positions)
}
