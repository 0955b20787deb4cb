//! Games of Othello that each set a trap for some wrong solution.

use fastrand::Rng;

use super::case::{Case, Command, Problem, search};
use super::othello_misreadings::{MISREADINGS, Slip};
use crate::domain::game::Start;
use crate::rules::{Line, Move, Position, Seat, othello};

/// The games of each round that come before those for one misreading each.
const GENERAL_GAMES: usize = 8;

pub fn game(index: usize, random: &mut Rng) -> Case {
    let crowded = |random: &mut Rng| scattered(88, 8, random);
    match index % (GENERAL_GAMES + MISREADINGS.len()) {
        0 => play_out(othello::Position::START, random.usize(2..8), random),
        // Wrong moves are met first where they cannot be taken for a missed pass.
        1 => search(random, |random| scattered(70, 8, random), has_no_pass),
        2 => search(random, crowded, |case| has_pass_after_lists(case, 0)),
        3 => search(random, crowded, |case| has_pass_after_lists(case, 2)),
        4 => scattered(random.choice([0, 3, 100]).unwrap_or(0), 2, random),
        5 => scattered(20, 6, random),
        6 => search(random, crowded, |case| has_pass_after_lists(case, 1)),
        7 => play_out(othello::Position::START, 60, random),
        later => {
            let slip = MISREADINGS[later - GENERAL_GAMES].slip;
            let make = |random: &mut Rng| scattered(random.u8(50..95), 6, random);
            search(random, make, |case| is_trap(case, slip))
        }
    }
}

/// Whether the command with that index is a move that needs a pass first.
fn passes(case: &Case, at: usize) -> bool {
    matches!(case.commands[at], Command::Play(_)) && case.line_before(at).must_pass()
}

fn has_no_pass(case: &Case) -> bool {
    !(0..case.commands.len()).any(|at| passes(case, at))
}

/// Whether a pass follows exactly that many `L`s, and an `L` then shows whose turn it is. A solution
/// may pass only when it has said "No legal move.", or pass at each `L`.
fn has_pass_after_lists(case: &Case, lists: usize) -> bool {
    (2..case.commands.len() - 2).any(|at| {
        let before = case.commands[..at].iter().rev().take_while(|it| **it == Command::List);
        before.count() == lists
            && case.commands[at + 1] == Command::List
            && passes(case, at)
            && case.line_before(at + 1).ending().is_none()
    })
}

/// Whether a solution with that slip gets the game wrong.
fn is_trap(case: &Case, slip: Slip) -> bool {
    let Some(problem) = Problem::of(std::slice::from_ref(case)) else { return false };
    problem.answers.into_iter().map(|answer| answer.text).ne(slip.answers(case))
}

/// A game from a board that `scatter` makes.
fn scattered(percent: u8, most_moves: usize, random: &mut Rng) -> Case {
    play_out(scatter(percent, random), most_moves, random)
}

/// A board with about that share of its squares taken, often far more by one side.
fn scatter(percent: u8, random: &mut Rng) -> othello::Position {
    let black_percent = random.u8(15..85);
    let mut discs = [0, 0];
    for square in 0..64 {
        // The order of these draws decides what each seed gives.
        let is_taken = random.u8(..100) < percent;
        let owner = if random.u8(..100) < black_percent { Seat::First } else { Seat::Second };
        if is_taken {
            discs[owner.index()] |= 1 << square;
        }
    }
    othello::Position::from_bits(discs, Seat::after(random.usize(..2)))
        .unwrap_or(othello::Position::START)
}

fn play_out(start: othello::Position, most_moves: usize, random: &mut Rng) -> Case {
    let mut line = Line::othello(start);
    let mut commands = vec![Command::List];
    while let Position::Othello(position) = line.position()
        && let Some(played) = random.choice(position.unblocked().legal()).map(Move::Othello)
        && line.moves().len() < most_moves
        && line.play(played).is_ok()
    {
        commands.push(Command::Play(played));
        let lists = if line.must_pass() { random.usize(..3) } else { random.usize(..2) };
        commands.extend(vec![Command::List; lists]);
    }
    commands.extend([Command::List, Command::Quit]);
    Case { start: Start::Othello(start), commands }
}
