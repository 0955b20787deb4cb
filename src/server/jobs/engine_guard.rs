//! The one check that a player in a rated game gets no help from the engine or the explorer.

use crate::domain::game::{GameId, Name};
use crate::rules::{Line, Position, Symmetry};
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
    fn positions(self) -> Vec<Position> {
        let (line, first) = match self {
            // The position before counts too, or a player could try out each move and ask.
            EngineUse::NextMove(line) => (line, line.moves().len().saturating_sub(1)),
            // Every game passes through the first two.
            EngineUse::WholeGame(line) => (line, 2),
        };
        let mut earlier = line.clone();
        let positions = (first..=line.moves().len()).rev().map(|moves| {
            earlier.keep_first(moves);
            earlier.position()
        });
        positions.collect()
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
    let own = overview.open.played_by(name).chain(by_key);
    let mut positions = None;
    let is_in_the_way = |game: &&OpenGame| {
        let conditions = game.summary.conditions();
        if !conditions.is_rated || !game.is_playing() {
            return false;
        } else if !conditions.is_slow() {
            return true;
        }
        let Some(line) = game.line().filter(|line| !line.moves().is_empty()) else { return false };
        let positions = positions.get_or_insert_with(|| wanted.positions());
        positions.iter().any(|position| are_alike(position, &line.position()))
    };
    own.into_iter().find(is_in_the_way).map(|game| game.summary.game)
}

/// Whether one is the other, perhaps turned or mirrored.
fn are_alike(one: &Position, other: &Position) -> bool {
    match (one, other) {
        (Position::Othello(one), Position::Othello(other)) => {
            let is_image =
                |symmetry: &Symmetry| symmetry.position(&one.unblocked()) == other.unblocked();
            Symmetry::all().iter().any(is_image)
        }
        (Position::Spot(_), Position::Spot(_)) if one.size() == other.size() => {
            let end = one.size() + 1;
            let cells = || (1..end).flat_map(|row| (1..end).map(move |column| (row, column)));
            (0..8).any(|image| {
                cells().all(|(row, column)| {
                    let mark = one.mark(row, column);
                    let (row, column) = if image & 1 == 0 { (row, column) } else { (column, row) };
                    let row = if image & 2 == 0 { row } else { end - row };
                    let column = if image & 4 == 0 { column } else { end - column };
                    mark == other.mark(row, column)
                })
            })
        }
        _ => false,
    }
}
