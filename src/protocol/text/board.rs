//! Boards with coordinates, in plain ASCII or with ANSI colours.

use super::{repeat, sentences};
use crate::domain::game::View;
use crate::engine::Values;
use crate::rules::spot::{Cell, Pattern};
use crate::rules::{Kind, Move, Position, Seat, Square, othello};

const RESET: &str = "\x1b[0m";

/// The position in `view`, with its last move marked.
pub fn draw(view: &View, colour: bool) -> String {
    draw_with_values(view, None, colour)
}

/// The board alone, with no notes and no colour.
pub fn bare(view: &View) -> String {
    let rows = 1 + usize::from(view.position.size());
    let drawn = match &view.position {
        Position::Othello(position) => draw_othello(view, position, None, false),
        Position::Spot(pattern) => draw_spot(view, pattern, None, false),
    };
    let cut = |row: &str| row.chars().take(3 * rows).collect::<String>() + "\n";
    drawn.lines().take(rows).map(cut).collect()
}

/// Like `draw`, with each legal square's value in Othello, and in the Spot Game the moves that repeat.
pub fn draw_with_values(view: &View, values: Option<&Values>, colour: bool) -> String {
    match &view.position {
        _ if let Some(comparison) = repeat::Comparison::of(view) => comparison.text(colour),
        Position::Othello(position) => draw_othello(view, position, values, colour),
        Position::Spot(pattern) => draw_spot(view, pattern, values, colour),
    }
}

fn draw_othello(
    view: &View,
    position: &othello::Position,
    values: Option<&Values>,
    colour: bool,
) -> String {
    let legal = sentences::playable(view);
    let mover = view.mover();
    let [black, white] = position.discs();
    let notes = [
        format!("B  Black {black:2}"),
        format!("W  White {white:2}"),
        String::new(),
        match (mover.map(|seat| seat.title(Kind::Othello)), values) {
            (Some(side), Some(_)) => format!("+2 {side}'s lead in the end"),
            (Some(side), None) => format!("*  {side} can play"),
            (None, _) => String::new(),
        },
        if view.last.is_none() { String::new() } else { "[] last move".to_owned() },
    ];
    // Two values side by side need a blank between them.
    let gap = if values.is_some() { " " } else { "" };
    let letters: String = ('a'..='h').map(|letter| format!("{gap} {letter} ")).collect();
    let mut out = format!("   {}\n", letters.trim_end());
    for row in 1..=8 {
        let mut line = format!(" {row} ");
        for square in (1..=8).filter_map(|column| Square::new(row, column)) {
            let (mark, paint) = match position.disc(square) {
                Some(Seat::First) => ('B', "\x1b[0;1;97;40m"),
                Some(Seat::Second) => ('W', "\x1b[0;30;107m"),
                None if legal.contains(square) => ('*', "\x1b[0;1;93;42m"),
                None => ('.', "\x1b[0;30;42m"),
            };
            let is_last = view.last.is_some_and(|(_, last)| last == Move::Othello(square));
            line += if colour { paint } else { "" };
            line += gap;
            match values.and_then(|values| values.of(Move::Othello(square))) {
                Some(value) => line += &format!("{:<+3}", value.lead),
                None => line.extend(if is_last { ['[', mark, ']'] } else { [' ', mark, ' '] }),
            }
        }
        line += if colour { RESET } else { "" };
        let note = notes.get(usize::from(row) - 1).map_or("", String::as_str);
        out += format!("{line}    {note}").trim_end();
        out.push('\n');
    }
    out
}

/// Larger boards would not fit in 80 columns and 24 lines.
const LARGEST_ROOMY_SIDE: u8 = 16;

fn draw_spot(view: &View, pattern: &Pattern, values: Option<&Values>, colour: bool) -> String {
    let side = pattern.size().get();
    let is_roomy = side <= LARGEST_ROOMY_SIDE;
    let last = view.last.and_then(|(_, played)| match played {
        Move::Spot(played) => Some(played),
        Move::Othello(_) => None,
    });
    let line = |label: String, cell: &dyn Fn(u8) -> String| {
        let gap = |column: u8| {
            if is_roomy {
                "  "
            } else if column % 5 == 1 {
                " "
            } else {
                ""
            }
        };
        let cells: String =
            (1..=side).map(|column| gap(column).to_owned() + &cell(column)).collect();
        format!("{label:>2}{cells}").trim_end().to_owned() + "\n"
    };
    let repeating = values.into_iter().flat_map(|it| &it.moves).filter(|it| it.repeats.is_some());
    let repeating: Vec<Cell> = repeating
        .filter_map(|value| match value.played {
            Move::Spot(played) => Some(played.cell),
            Move::Othello(_) => None,
        })
        .collect();
    let mark = |cell: Cell| {
        let (mark, paint) = match last.filter(|last| last.cell == cell) {
            _ if repeating.contains(&cell) => {
                (if pattern.has_spot(cell) { '#' } else { '!' }, "\x1b[1;33m")
            }
            Some(last) => (if last.put { '@' } else { 'x' }, "\x1b[1;31m"),
            None if pattern.has_spot(cell) => ('O', "\x1b[1m"),
            None => return ".".to_owned(),
        };
        if colour { format!("{paint}{mark}{RESET}") } else { mark.to_string() }
    };

    let mut out = String::new();
    if is_roomy {
        out += "  ";
        for column in 1..=side {
            out += &format!("{column:3}");
        }
        out.push('\n');
    } else {
        let tens =
            |column: u8| if column < 10 { " ".to_owned() } else { (column / 10).to_string() };
        out += &line(String::new(), &tens);
        out += &line(String::new(), &|column| (column % 10).to_string());
    }
    let is_bare = |row: &u8| {
        let mut marked =
            pattern.spots().iter().chain(&repeating).copied().chain(last.map(|last| last.cell));
        !is_roomy && *row != 1 && *row != side && marked.all(|cell| cell.row != *row)
    };
    let mut row = 1;
    while row <= side {
        let bare = (row..=side).take_while(is_bare).count() as u8;
        if bare > 1 {
            out += &format!("   (rows {row} to {} are empty)\n", row + bare - 1);
        } else {
            out += &line(row.to_string(), &|column| mark(Cell { row, column }));
        }
        row += bare.max(1);
    }
    if !repeating.is_empty() {
        out += "To take off a spot at #, or to put one on at !, would repeat.\n";
    }
    match last.filter(|last| !repeating.contains(&last.cell)) {
        Some(last) if last.put => out + "@ was just put on. Older spots are O.\n",
        Some(_) => out + "x was just taken off. Spots are O.\n",
        None => out,
    }
}
