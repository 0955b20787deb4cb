//! Valid inputs in which each game sets a trap for some wrong solution.

use fastrand::Rng;

use super::case::{Case, Command, Problem};
use super::misreadings::{MISREADINGS, Misreading, image};
use crate::game::Start;
use crate::rules::{Kind, Line, Move, Position, Seat, othello, spot};

/// Each trap is found in far fewer.
const MOST_TRIES: usize = 2_000;

pub fn generate(kind: Kind, games: usize, seed: u64) -> Vec<Case> {
    let mut random = Rng::with_seed(seed);
    let game = |index: usize| match kind {
        Kind::Othello => othello_game(index, &mut random),
        Kind::Spot => spot_game(index, &mut random),
    };
    (0..games).map(game).collect()
}

/// The first that is wanted, or else any.
fn search(
    random: &mut Rng,
    make: impl Fn(&mut Rng) -> Case,
    is_wanted: impl Fn(&Case) -> bool,
) -> Case {
    (0..MOST_TRIES).map(|_| make(random)).find(is_wanted).unwrap_or_else(|| make(random))
}

fn othello_game(index: usize, random: &mut Rng) -> Case {
    let scattered = |percent: u8, moves: usize| {
        move |random: &mut Rng| play_out(scatter(percent, random), moves, random)
    };
    let passes = |case: &Case, at: usize| {
        matches!(case.commands[at], Command::Play(_)) && case.line_before(at).must_pass()
    };
    // A solution may pass only when it has said "No legal move.", or pass at each L.
    let has_pass_after = |lists: usize| {
        move |case: &Case| {
            (2..case.commands.len() - 2).any(|at| {
                let before =
                    case.commands[..at].iter().rev().take_while(|it| **it == Command::List);
                before.count() == lists
                    && case.commands[at + 1] == Command::List
                    && passes(case, at)
                    && case.line_before(at + 1).ending().is_none()
            })
        }
    };
    match index % 8 {
        0 => play_out(othello::Position::START, random.usize(2..8), random),
        // Wrong moves are met first where they cannot be taken for a missed pass.
        1 => search(random, scattered(70, 8), |case| {
            !(0..case.commands.len()).any(|at| passes(case, at))
        }),
        2 => search(random, scattered(88, 8), has_pass_after(0)),
        3 => search(random, scattered(88, 8), has_pass_after(2)),
        4 => scattered(random.choice([0, 3, 100]).unwrap_or(0), 2)(random),
        5 => scattered(20, 6)(random),
        6 => search(random, scattered(88, 8), has_pass_after(1)),
        _ => play_out(othello::Position::START, 60, random),
    }
}

/// A board with about that share of its squares taken, often far more by one side.
fn scatter(percent: u8, random: &mut Rng) -> othello::Position {
    let (black, mut discs) = (random.u8(15..85), [0, 0]);
    for square in 0..64 {
        discs[usize::from(random.u8(..100) >= black)] |=
            u64::from(random.u8(..100) < percent) << square;
    }
    othello::Position::from_bits(discs, Seat::after(random.usize(..2)))
        .unwrap_or(othello::Position::START)
}

fn play_out(start: othello::Position, most_moves: usize, random: &mut Rng) -> Case {
    let (mut line, mut commands) = (Line::othello(start), vec![Command::List]);
    while let Position::Othello(position) = line.position()
        && let Some(played) = random.choice(position.unblocked().legal()).map(Move::Othello)
        && line.moves().len() < most_moves
        && line.play(played).is_ok()
    {
        commands.push(Command::Play(played));
        commands.extend(vec![Command::List; random.usize(..if line.must_pass() { 3 } else { 2 })]);
    }
    commands.extend([Command::List, Command::Quit]);
    Case { start: Start::Othello(start), commands }
}

fn spot_game(index: usize, random: &mut Rng) -> Case {
    let right = |case: &Case| Some(Problem::of(std::slice::from_ref(case))?.answers.pop()?.text);
    let is_trap =
        |rules: &Misreading, case: &Case| right(case).is_some_and(|it| it != rules.answer(case));
    match index % (MISREADINGS.len() + 2) {
        trap if let Some(rules) = MISREADINGS.get(trap) => search(
            random,
            |random| spot_case(random.u8(2..=9), random),
            |case| is_trap(rules, case),
        ),
        trap if trap == MISREADINGS.len() => spot_case(50, random),
        _ => spot_case(random.u8(10..50), random),
    }
}

/// Repeats are rare by chance. So it lays a pattern that every symmetry keeps, then changes only the
/// images of one cell for a while, and ends with cells anywhere.
fn spot_case(side: u8, random: &mut Rng) -> Case {
    let moves = 2 * usize::from(side);
    let any =
        |random: &mut Rng| spot::Cell { row: random.u8(1..=side), column: random.u8(1..=side) };
    let mut cells = Vec::new();
    for _ in 0..random.usize(..=moves.saturating_sub(3) / 8) {
        let cell = any(random);
        for image in (0..8).map(|symmetry| image(cell, side, symmetry)) {
            cells.extend(Some(image).filter(|it| !cells.contains(it)));
        }
    }
    let cell = any(random);
    cells.extend((0..random.usize(2..=7)).map(|_| image(cell, side, random.u8(..8))));
    cells.extend((0..moves).map(|_| any(random)));
    spot::Size::new(side.into())
        .map_or(Case { start: Start::default(), commands: Vec::new() }, |size| {
            Case::spot(size, cells)
        })
}
