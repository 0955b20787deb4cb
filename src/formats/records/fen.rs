//! Set-up positions, as PGN and GGF write them.

use crate::rules::othello::Position;
use crate::rules::{self, Seat};

fn side(mark: char) -> Option<Seat> {
    match mark.to_ascii_lowercase() {
        '*' | 'x' | 'b' => Some(Seat::First),
        'o' | 'w' => Some(Seat::Second),
        _ => None,
    }
}

/// 64 cells from a1 and then the side to move, with any blanks. Black is `*`, `X` or `B`.
pub(super) fn from_cells(text: &str) -> Option<Position> {
    split_cells(text).map(|(position, _)| position)
}

/// The position that `from_cells` reads, and the rest of the text.
pub(super) fn split_cells(text: &str) -> Option<(Position, &str)> {
    let mut rest = text.chars();
    let mut marks = rest.by_ref().filter(|mark| !mark.is_whitespace());
    let cell = |mark| match side(mark) {
        Some(seat) => Some(['B', 'W'][seat.index()]),
        None => "-.".contains(mark).then_some('-'),
    };
    let cells: String = marks.by_ref().take(64).map(cell).collect::<Option<_>>()?;
    Some((Position::from_cells(&cells, side(marks.next()?)?)?, rest.as_str()))
}

/// As Edax has it: row 8 first, `p` for Black, `P` for White, and digits for empty squares.
pub(super) fn from_fen(text: &str) -> Option<Position> {
    if !text.contains('/') {
        return from_cells(text);
    }
    let mut fields = text.split_whitespace();
    let rows = fields.next()?;
    let turn = fields.next()?.chars().next()?;
    let mut cells = String::new();
    for row in rows.split('/').rev() {
        let before = cells.len();
        for mark in row.chars() {
            match mark {
                'p' => cells.push('B'),
                'P' => cells.push('W'),
                _ => cells += &"-".repeat(mark.to_digit(9)? as usize),
            }
        }
        if cells.len() != before + 8 {
            return None;
        }
    }
    Position::from_cells(&cells, side(turn)?)
}

pub(super) fn to_fen(position: Position) -> String {
    let mut rows: Vec<String> = rules::Position::Othello(position).rows().collect();
    rows.reverse();
    let mut rows = rows.join("/").replace('B', "p").replace('W', "P");
    for run in (1..=8).rev() {
        rows = rows.replace(&"-".repeat(run), &run.to_string());
    }
    format!("{rows} {} - - 0 1", ["b", "w"][position.turn().index()])
}
