//! Games of the Spot Game that each set a trap for some wrong solution.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::case::{Case, Problem, search};
use super::fingerprints::{Fingerprint, NearMiss};
use super::spot_misreadings::{MISREADINGS, Slip, image};
use crate::domain::game::Start;
use crate::rules::spot::{self, Cell};
use crate::rules::{Ending, Line, Move, Position};

/// After this many games the traps come round again.
const ROUND: usize = MISREADINGS.len() + 4;

/// The game that follows `earlier`.
pub fn next_game(earlier: &[Case], random: &mut Rng) -> Case {
    let index = earlier.len() % ROUND;
    match MISREADINGS.get(index).map(|it| it.slip) {
        Some(Slip::Keeps(fingerprint)) => near_miss(fingerprint, random),
        Some(Slip::RemembersAllGames | Slip::RemembersGamesOfOneSize)
            if let Some(last) = earlier.last() =>
        {
            variation(last, random)
        }
        Some(slip) => {
            let is_trap = |case: &Case| {
                let cases = std::slice::from_ref(case);
                let right = Problem::of(cases).and_then(|mut it| it.answers.pop());
                right.map(|it| it.text) != slip.answers(cases).next()
            };
            search(random, |random| with_images(random.u8(2..=9), random), is_trap)
        }
        None => match index - MISREADINGS.len() {
            0 => with_images(50, random),
            1 => with_images(random.u8(10..50), random),
            2 => late_repeat(random),
            _ => crowded(Vec::new(), random.u8(40..=50), random),
        },
    }
}

fn game(side: u8, cells: Vec<Cell>) -> Case {
    let none = Case { start: Start::default(), commands: Vec::new() };
    spot::Size::new(side.into()).map_or(none, |size| Case::spot(size, cells))
}

fn any_cell(side: u8, random: &mut Rng) -> Cell {
    Cell { row: random.u8(1..=side), column: random.u8(1..=side) }
}

/// Repeats are rare by chance. So it lays a pattern that every symmetry keeps, then changes only the
/// images of one cell for a while, and ends with cells anywhere.
fn with_images(side: u8, random: &mut Rng) -> Case {
    let moves = 2 * usize::from(side);
    let mut cells = Vec::new();
    for _ in 0..random.usize(..=moves.saturating_sub(3) / 8) {
        let cell = any_cell(side, random);
        for image in (0..8).map(|symmetry| image(cell, side, symmetry)) {
            if !cells.contains(&image) {
                cells.push(image);
            }
        }
    }
    let cell = any_cell(side, random);
    cells.extend((0..random.usize(2..=7)).map(|_| image(cell, side, random.u8(..8))));
    cells.extend((0..moves).map(|_| any_cell(side, random)));
    game(side, cells)
}

/// It begins as `last` did, on a board of the same size.
fn variation(last: &Case, random: &mut Rng) -> Case {
    crowded(last.cells().take(2).collect(), last.start.size(), random)
}

/// On the largest board, a turn of an early pattern comes near the end.
fn late_repeat(random: &mut Rng) -> Case {
    let turn = random.u8(1..4);
    let early: Vec<Cell> = (0..random.usize(2..8)).map(|_| any_cell(50, random)).collect();
    let turned: Vec<Cell> = early.iter().map(|&cell| image(cell, 50, turn)).collect();
    let detour: Vec<Cell> = (0..38).map(|_| any_cell(50, random)).collect();
    crowded([&early[..], &detour, &turned, &early, &detour].concat(), 50, random)
}

/// A game in which two different patterns have the same fingerprint, before any repeat.
fn near_miss(fingerprint: Fingerprint, random: &mut Rng) -> Case {
    let make = |random: &mut Rng| {
        let near_miss = fingerprint.near_miss(random);
        game(near_miss.side, both_patterns(&near_miss, random).unwrap_or_default())
    };
    let is_trap = |case: &Case| {
        let answer = Slip::Keeps(fingerprint).answers(std::slice::from_ref(case)).next();
        let ending = case.line_before(case.commands.len()).ending();
        !matches!(ending, Some(Ending::Repeat(_))) && answer.is_some_and(|it| it != "Draw")
    };
    let opening = search(random, make, is_trap);
    crowded(opening.cells().collect(), opening.start.size(), random)
}

/// The moves that make the one pattern and then the other. None if they leave the board.
fn both_patterns(NearMiss { side, steps }: &NearMiss, random: &mut Rng) -> Option<Vec<Cell>> {
    let width = u32::from(*side);
    let room = (width * width).checked_sub(steps.iter().sum()).filter(|&room| room > 0)?;
    // Each cell's number, with 1 for the one pattern and -1 for the other. Some cancel out.
    let mut signs = BTreeMap::from([(random.u32(..room), 1)]);
    for step in steps {
        for (number, sign) in signs.clone() {
            *signs.entry(number + step).or_insert(0) -= sign;
        }
    }
    let cell =
        |number: u32| Cell { row: (number / width) as u8 + 1, column: (number % width) as u8 + 1 };
    let [one, other] = [1, -1].map(|wanted| {
        Vec::from_iter(signs.iter().filter(|(_, sign)| **sign == wanted).map(|(&it, _)| cell(it)))
    });
    let mut shared: Vec<Cell> = (0..random.usize(..3)).map(|_| any_cell(*side, random)).collect();
    shared.retain(|cell| !one.contains(cell) && !other.contains(cell));
    Some([&shared[..], &one, &other, &one].concat())
}

/// Goes on from `cells` within four rows and four columns, and avoids repeats if it can. So many
/// patterns of so few cells collide under most sums and short hashes, whichever they are.
fn crowded(mut cells: Vec<Cell>, side: u8, random: &mut Rng) -> Case {
    let opening = game(side, cells.clone());
    let mut line = opening.line_before(opening.commands.len());
    let rows = random.choose_multiple(1..=side, 4);
    let columns = random.choose_multiple(1..=side, 4);
    let mut choices: Vec<Cell> = rows
        .iter()
        .flat_map(|&row| columns.iter().map(move |&column| Cell { row, column }))
        .collect();
    while cells.len() < 2 * usize::from(side) {
        random.shuffle(&mut choices);
        let safe = choices.iter().find_map(|&cell| Some((cell, without_repeat(&line, cell)?)));
        match safe {
            Some((cell, next)) => {
                cells.push(cell);
                line = next;
            }
            None => cells.push(any_cell(side, random)),
        }
    }
    game(side, cells)
}

/// The game after a move on `cell`, unless that repeats a pattern or the game is over.
fn without_repeat(line: &Line, cell: Cell) -> Option<Line> {
    let Position::Spot(pattern) = line.position() else { return None };
    let mut next = line.clone();
    next.play(Move::Spot(spot::Move { cell, put: !pattern.has_spot(cell) })).ok()?;
    if matches!(next.ending(), Some(Ending::Repeat(_))) { None } else { Some(next) }
}
