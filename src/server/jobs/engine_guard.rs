//! The one check that a player in a rated game gets no help from the engine or the explorer.

use crate::domain::game::{GameId, Name};
use crate::rules::{Line, Position, Symmetry, othello};
use crate::server::projections::{OpenGame, Overview};

/// What help is wanted with.
#[derive(Clone, Copy)]
pub enum EngineUse<'a> {
    /// The position at the end of the line.
    NextMove(&'a Line),
    /// Every position of the line.
    WholeGame(&'a Line),
}

impl EngineUse<'_> {
    /// Whether this help would tell of a good move in the position that `rated` has reached.
    fn bears_on(self, rated: &Line) -> bool {
        match self {
            // The positions one move later count too, or a player could try out each move and ask.
            EngineUse::NextMove(line) => is_within_a_move(&rated.position(), &line.position()),
            EngineUse::WholeGame(line) => {
                let mut earlier = line.clone();
                earlier.keep_first(0);
                let start = earlier.position();
                let is_set_up =
                    matches!(start, Position::Othello(it) if it != othello::Position::START);
                // Every game from the usual start passes through the first two positions.
                let first = if is_set_up { 1 } else { 2 };
                earlier = line.clone();
                (is_set_up && is_within_a_move(&rated.position(), &start))
                    || (first..=line.moves().len()).rev().any(|kept| {
                        earlier.keep_first(kept);
                        are_alike(&earlier.position(), &rated.position())
                    })
            }
        }
    }
}

/// The rated game that keeps this person from the engine, if one does. `seats` are the games at which
/// their connection sits.
///
/// Help with any position could be help with the one that counts. A slow game would rule out all study
/// for weeks, so only its own position is kept from its players.
pub fn rated_game_in_the_way(
    overview: &Overview,
    name: &Name,
    seats: &[GameId],
    wanted: EngineUse<'_>,
) -> Option<GameId> {
    let by_key = seats.iter().filter_map(|&game| overview.open.get(game));
    let is_in_the_way = |game: &&OpenGame| {
        let conditions = game.summary.conditions();
        if !conditions.is_rated || !game.is_playing() {
            false
        } else if conditions.is_slow() {
            game.line().is_some_and(|line| !line.moves().is_empty() && wanted.bears_on(&line))
        } else {
            true
        }
    };
    overview.open.played_by(name).chain(by_key).find(is_in_the_way).map(|game| game.summary.game)
}

/// Whether `later` is like `position`, or like one that a move leads to from there.
fn is_within_a_move(position: &Position, later: &Position) -> bool {
    let Position::Othello(othello) = position else {
        return fewest_differences(position, later) <= 1;
    };
    let mover = othello.unblocked();
    let mut next = mover.legal().filter_map(|square| mover.play(square).ok());
    are_alike(position, later) || next.any(|next| are_alike(&Position::Othello(next), later))
}

/// Whether one is the other, perhaps turned, mirrored, or with the colours swapped.
fn are_alike(one: &Position, other: &Position) -> bool {
    match (one, other) {
        (Position::Othello(one), Position::Othello(other)) => {
            let mover = one.unblocked();
            let [black, white] = mover.bits();
            let swapped = othello::Position::from_bits([white, black], mover.turn().other());
            let is_image = |position: &othello::Position| {
                Symmetry::all()
                    .iter()
                    .any(|symmetry| symmetry.position(position) == other.unblocked())
            };
            is_image(&mover) || swapped.as_ref().is_some_and(is_image)
        }
        _ => fewest_differences(one, other) == 0,
    }
}

/// In how many cells two boards differ when one is turned or mirrored to fit best. It counts up to two.
fn fewest_differences(one: &Position, other: &Position) -> usize {
    const MANY: usize = 2;
    if one.kind() != other.kind() || one.size() != other.size() {
        return MANY;
    }
    let end = one.size() + 1;
    let differences = |image: u8| {
        let cells = (1..end).flat_map(|row| (1..end).map(move |column| (row, column)));
        let differing = cells.filter(|&(row, column)| {
            let mark = one.mark(row, column);
            let (row, column) = if image & 1 == 0 { (row, column) } else { (column, row) };
            let row = if image & 2 == 0 { row } else { end - row };
            let column = if image & 4 == 0 { column } else { end - column };
            mark != other.mark(row, column)
        });
        differing.take(MANY).count()
    };
    (0..8).map(differences).min().unwrap_or(MANY)
}
