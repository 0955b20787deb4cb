//! The smaller inputs on which a solution may fail as it did on a large one.

use std::ops::Range;

use super::case::{Case, Command};
use crate::domain::game::Start;
use crate::rules::{Position, othello, spot};

/// Runs of a list, from the longest.
fn runs(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = (0..usize::BITS).rev().map(|bits| 1 << bits).filter(move |&size| size <= length);
    sizes.flat_map(move |size| {
        (0..length).step_by(size).rev().map(move |first| first..length.min(first + size))
    })
}

fn without<T: Clone>(items: &[T], run: Range<usize>) -> Vec<T> {
    [&items[..run.start], &items[run.end..]].concat()
}

/// Smaller inputs, from the boldest cut. Each is smaller in some way and larger in none, but may
/// have an illegal move. The failure was in the case at `suspect`.
pub fn smaller(cases: &[Case], suspect: usize) -> impl Iterator<Item = Vec<Case>> {
    let near = [0, 1].map(|before| suspect.saturating_sub(before)..suspect + 1);
    let near = near.into_iter().filter_map(|run| cases.get(run).map(<[Case]>::to_vec));
    let fewer = near.chain(runs(cases.len()).map(|run| without(cases, run)));
    let simpler = (0..cases.len()).rev().flat_map(move |index| {
        simpler(&cases[index])
            .into_iter()
            .map(move |case| [&cases[..index], &[case], &cases[index + 1..]].concat())
    });
    fewer.filter(|it| (1..cases.len()).contains(&it.len())).chain(simpler)
}

fn simpler(case: &Case) -> Vec<Case> {
    match case.start {
        Start::Othello(start) => simpler_othello(case, start),
        Start::Spot(size) => simpler_spot(&Vec::from_iter(case.cells()), size),
    }
}

/// Games that begin later, have fewer commands, or have fewer discs.
fn simpler_othello(case: &Case, start: othello::Position) -> Vec<Case> {
    let commands = &case.commands;
    let before_quit = commands.len().saturating_sub(1);
    let from = |start, commands: &[Command]| Case {
        start: Start::Othello(start),
        commands: commands.to_vec(),
    };
    let ends = runs(before_quit).filter(|run| run.end == before_quit);
    let shorter = ends
        .chain((0..before_quit).filter(|&at| commands[at] == Command::List).map(|at| at..at + 1));
    let mut cases: Vec<Case> = shorter.map(|run| from(start, &without(commands, run))).collect();
    for first in runs(before_quit).filter(|run| run.start == 0).map(|run| run.end) {
        if let Position::Othello(later) = case.line_before(first).position() {
            cases.insert(0, from(later, &commands[first..]));
        }
    }
    for squares in runs(64).map(|run| run.fold(0, |squares, square| squares | 1 << square)) {
        let fewer =
            othello::Position::from_bits(start.bits().map(|discs| discs & !squares), start.turn());
        if let Some(fewer) = fewer
            && fewer != start
        {
            cases.push(from(fewer, commands));
        }
    }
    cases
}

/// Games with fewer moves, or with rows and columns dropped or merged in a way that keeps every
/// symmetry.
fn simpler_spot(cells: &[spot::Cell], size: spot::Size) -> Vec<Case> {
    let side = size.get();
    let is_used = |line: u8| {
        cells
            .iter()
            .flat_map(|it| [it.row, it.column])
            .any(|it| it == line || it == side + 1 - line)
    };
    let unused: Vec<u8> = (1..=side.div_ceil(2)).filter(|&line| !is_used(line)).collect();
    let narrower = runs(unused.len()).filter_map(|run| {
        let is_kept = |line: &u8| !unused[run.clone()].contains(&(*line).min(side + 1 - line));
        let moved = |line: u8| (1..=line).filter(is_kept).count() as u8;
        let size =
            spot::Size::new(moved(side).into()).filter(|it| it.move_limit() >= cells.len())?;
        Some(Case::spot(
            size,
            cells.iter().map(|it| spot::Cell { row: moved(it.row), column: moved(it.column) }),
        ))
    });
    let beginnings = (1..cells.len()).rev().map(|end| 0..end);
    let shorter =
        runs(cells.len()).chain(beginnings).map(|run| Case::spot(size, without(cells, run)));
    let merged = (2..=side / 2).filter(|&inner| is_used(inner)).map(|inner| {
        let moved = |line: u8| line - u8::from(line == inner) + u8::from(line == side + 1 - inner);
        let outwards =
            |it: &spot::Cell| spot::Cell { row: moved(it.row), column: moved(it.column) };
        Case::spot(size, cells.iter().map(outwards))
    });
    narrower.chain(shorter).chain(merged).collect()
}
