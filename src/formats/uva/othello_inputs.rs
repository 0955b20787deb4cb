//! Games of Othello that each set a trap for some wrong solution.

use fastrand::Rng;

use super::case::{Case, Command, Problem, search};
use super::othello_misreadings::MISREADINGS;
use crate::domain::game::Start;
use crate::rules::{Line, Move, Position, Seat, othello};

/// The games of each round that come before those for one misreading each.
const GENERAL_GAMES: usize = 8;

pub fn game(index: usize, random: &mut Rng) -> Case {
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
    match index % (GENERAL_GAMES + MISREADINGS.len()) {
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
        7 => play_out(othello::Position::START, 60, random),
        later => {
            let slip = MISREADINGS[later - GENERAL_GAMES].slip;
            let is_trap = |case: &Case| {
                Problem::of(std::slice::from_ref(case)).is_some_and(|problem| {
                    problem.answers.into_iter().map(|it| it.text).ne(slip.answers(case))
                })
            };
            search(random, |random| scattered(random.u8(50..95), 6)(random), is_trap)
        }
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
