//! Works out the values of a position's moves, round by round.

use std::cell::Cell;

use super::othello::board::Board;
use super::othello::search::Search;
use super::othello::transpositions::Table;
use super::othello::values::{EXACT_FROM, deepen, next_reach};
use super::values::{MoveValue, Values};
use super::{opening_names, spot};
use crate::rules::{Line, Move, Position};

/// Work is counted in the times that a search asks whether to stop, so that it needs no clock. A board
/// starts no further round after this much, which is about half a second.
const ENOUGH_WORK: u32 = 8_000;
/// A set-up position can be far harder than any game's. A board gives up after about a minute.
const MOST_WORK: u32 = 200_000;
const BOARD_TABLE_BITS: u32 = 18;

/// The first values, which take less than a millisecond or so.
pub fn at_sight(line: &Line) -> Values {
    let mover = line.mover();
    let mut values = Values {
        position: line.position(),
        mover: None,
        depth: 0,
        is_exact: true,
        is_final: true,
        moves: Vec::new(),
    };
    if line.ending().is_some() {
        return values;
    }
    values.mover = Some(mover);
    let Position::Othello(position) = line.position() else {
        return spot::values(line, values, 0, &|| false);
    };
    let position = position.unblocked();
    let unknown = |square| MoveValue {
        played: Move::Othello(square),
        lead: 0,
        repeats: None,
        opening_name: position.play(square).ok().and_then(|it| opening_names::of_position(&it)),
    };
    values.moves = position.legal().map(unknown).collect();
    next_round(line, &values, &Table::new(8), &|| false).unwrap_or(values)
}

/// Deeper values than the `last`, which must not be final. None if it was told to stop.
pub fn next_round(
    line: &Line,
    last: &Values,
    table: &Table,
    should_stop: &dyn Fn() -> bool,
) -> Option<Values> {
    let Position::Othello(position) = line.position() else {
        let values = spot::values(line, last.clone(), spot::plies(line), should_stop);
        return if should_stop() { None } else { Some(values) };
    };
    let position = position.unblocked();
    let reach = next_reach(&position, last);
    let mut moves = deepen(&position, last, &mut Search::new(table, should_stop))?;
    moves.sort_by_key(|value| -value.lead);
    let is_exact = reach.is_exact(Board::of(&position).empties());
    Some(Values { depth: reach.depth, is_exact, is_final: is_exact, moves, ..last.clone() })
}

/// Reports round after round, for as long as an analysis board deserves. Unless it is told to stop, the
/// last is final.
pub fn for_board(
    line: &Line,
    mut values: Values,
    should_stop: &dyn Fn() -> bool,
    mut report: impl FnMut(&Values),
) {
    let empties = line.position().discs().map_or(0, |[black, white]| u32::from(64 - black - white));
    let table = Table::new(BOARD_TABLE_BITS.min(empties));
    let work = Cell::new(0);
    let has_to_stop = || {
        work.set(work.get() + 1);
        should_stop() || (empties > 0 && work.get() > MOST_WORK)
    };
    while !values.is_final {
        match next_round(line, &values, &table, &has_to_stop) {
            Some(deeper) => values = deeper,
            None if should_stop() => return,
            None => values.is_final = true,
        }
        let has_seen_end = u32::from(values.depth) >= empties;
        values.is_final |= empties > EXACT_FROM && (has_seen_end || work.get() > ENOUGH_WORK);
        report(&values);
    }
}
