//! The standing moves of every Othello game in one flat table, and the search for a position in it.
//!
//! Most games are ruled out by their first few squares, and the rest are replayed. That is fast
//! enough to need no index of positions, which would be many times the size.

use bytes::{Buf, BufMut};

use super::game_table::{self, GameTable};
use super::projection::Projection;
use crate::game::{Event, EventKind, GameId, Origin, Start};
use crate::protocol::{Choice, PositionStats, Tally};
use crate::rules::othello::Position;
use crate::rules::{Move, Seat, Square, Symmetry};

/// A move needs two discs on the board, so even a set-up game has no more.
const MOST_MOVES: usize = 62;

#[derive(Clone)]
struct Row {
    game: GameId,
    moves: [u8; MOST_MOVES],
    length: u8,
    /// How many of the moves a fork copied. They count for its parent alone.
    copied: u8,
    /// 0 for no result, then Black's win, White's win and a draw.
    result: u8,
    is_set_up: bool,
}

impl game_table::Row for Row {
    fn game(&self) -> GameId {
        self.game
    }
}

#[derive(Clone, Default)]
pub struct Positions {
    rows: GameTable<Row>,
    set_ups: imbl::OrdMap<GameId, Position>,
}

fn after_any_pass(position: Position) -> Position {
    if position.must_pass() { position.pass() } else { position }
}

fn occupied(position: &Position) -> u64 {
    position.bits()[0] | position.bits()[1]
}

impl Positions {
    pub fn explore(&self, position: Position) -> PositionStats {
        let position = after_any_pass(position);
        let images = Symmetry::all().map(|symmetry| (symmetry, symmetry.position(&position)));
        // For each square, the images that have a disc there.
        let covered: [u8; 64] = std::array::from_fn(|square| {
            images
                .iter()
                .rev()
                .fold(0, |bits, (_, image)| bits << 1 | (occupied(image) >> square & 1) as u8)
        });
        let (mut tally, mut games) = (Tally::default(), Vec::new());
        let mut by_square = [Tally::default(); 64];
        for row in self.rows.iter().rev() {
            let start = row
                .is_set_up
                .then(|| self.set_ups.get(&row.game))
                .flatten()
                .unwrap_or(&Position::START);
            let Some((reached, next)) =
                row.reach(start, occupied(&position).count_ones(), &covered)
            else {
                continue;
            };
            let Some((symmetry, _)) = images.iter().find(|(_, image)| *image == reached) else {
                continue;
            };
            tally.count(row.result);
            games.push(row.game);
            if let Some(next) = next {
                by_square[usize::from(symmetry.undo(next).index())].count(row.result);
            }
        }

        let own: Vec<Symmetry> =
            images.iter().filter(|(_, image)| *image == position).map(|it| it.0).collect();
        let mut choices: Vec<Choice> =
            position.legal().filter_map(|square| choice(square, &own, &by_square)).collect();
        choices.sort_by_key(|choice| std::cmp::Reverse(choice.tally.games));
        PositionStats { position, tally, choices, games }
    }
}

impl Projection for Positions {
    const CHECKPOINT: &'static str = "openings-2";

    fn evolve_game(&mut self, game: GameId, events: &[Event]) {
        if let Some(Event { kind: EventKind::Created(setup), .. }) = events.first()
            && let Start::Othello(start) = setup.start
        {
            let is_set_up = start != Position::START;
            let copied = if let Origin::Forked { moves, .. } = setup.origin { moves } else { 0 };
            self.set_ups.extend(is_set_up.then_some((game, start)));
            self.rows.insert(Row {
                game,
                moves: [0; MOST_MOVES],
                length: 0,
                copied,
                result: 0,
                is_set_up,
            });
        }
        if let Some(Event { kind: EventKind::Retracted { .. }, .. }) = events.last() {
            self.rows.remove(game);
            self.set_ups.remove(&game);
        } else if let Some(row) = self.rows.get_mut(game) {
            events.iter().for_each(|event| row.evolve(&event.kind));
        }
    }

    fn size(&self) -> usize {
        self.rows.len()
    }

    fn encode(&self, out: &mut Vec<u8>) {
        for row in self.rows.iter() {
            out.put_uint_le(row.game.0, 6);
            out.put_slice(&[row.length, row.copied, row.result, row.is_set_up.into()]);
            out.put_slice(&row.moves[..row.length.into()]);
            if let Some(start) = self.set_ups.get(&row.game) {
                start.bits().into_iter().for_each(|bits| out.put_u64_le(bits));
                out.put_u8(start.turn().index() as u8);
            }
        }
    }

    fn decode(mut input: &[u8]) -> Option<Positions> {
        let mut positions = Positions::default();
        while !input.is_empty() {
            let game = GameId(input.try_get_uint_le(6).ok()?);
            let &[length, copied, result, is_set_up] = input.split_off(..4)? else { return None };
            let mut row = Row {
                game,
                moves: [0; MOST_MOVES],
                length,
                copied,
                result,
                is_set_up: is_set_up == 1,
            };
            input.try_copy_to_slice(row.moves.get_mut(..length.into())?).ok()?;
            if row.is_set_up {
                let discs = [input.try_get_u64_le().ok()?, input.try_get_u64_le().ok()?];
                let turn = Seat::after(input.try_get_u8().ok()?.into());
                positions.set_ups.insert(game, Position::from_bits(discs, turn)?);
            }
            positions.rows.insert(row);
        }
        Some(positions)
    }
}

/// Joins the moves that the position's `own` symmetries make equal. None unless `square` is the one
/// to stand for them, and some game played them.
fn choice(square: Square, own: &[Symmetry], by_square: &[Tally; 64]) -> Option<Choice> {
    let mut squares: Vec<Square> = own.iter().map(|symmetry| symmetry.square(square)).collect();
    // Players write every opening from f5.
    squares.sort_by_key(|&square| (Some(square) != Square::new(5, 6), square));
    squares.dedup();
    let tally = squares.iter().map(|square| by_square[usize::from(square.index())]).reduce(
        |sum, more| Tally {
            games: sum.games + more.games,
            wins: [sum.wins[0] + more.wins[0], sum.wins[1] + more.wins[1]],
            draws: sum.draws + more.draws,
        },
    )?;
    (squares[0] == square && tally.games > 0).then_some(Choice { squares, tally })
}

impl Row {
    fn evolve(&mut self, kind: &EventKind) {
        match *kind {
            EventKind::Moved { played: Move::Othello(square), .. }
                if usize::from(self.length) < MOST_MOVES =>
            {
                self.moves[usize::from(self.length)] = square.index();
                self.length += 1;
            }
            EventKind::Undone { to } => {
                (self.length, self.copied, self.result) =
                    (self.length.min(to), self.copied.min(to), 0)
            }
            EventKind::Finished(outcome) if outcome.verdict().is_some() => {
                self.result = outcome.winner.map_or(3, |seat| seat.index() as u8 + 1);
            }
            _ => {}
        }
    }

    /// The position when the board had that many `discs`, and the next move. None if no image of
    /// the wanted position has discs on all the squares that were played by then.
    fn reach(
        &self,
        start: &Position,
        discs: u32,
        covered: &[u8; 64],
    ) -> Option<(Position, Option<Square>)> {
        let count = discs.checked_sub(occupied(start).count_ones())? as usize;
        let (before, after) = self.moves[..self.length.into()].split_at_checked(count)?;
        if self.copied > 0 && (count < self.copied.into() || self.length == self.copied) {
            return None;
        }
        before.iter().try_fold(0xff, |images, &square| {
            Some(images & covered[usize::from(square % 64)]).filter(|&it| it != 0)
        })?;
        let reached = before.iter().try_fold(*start, |position, &square| {
            let square = Square::from_index(square)?;
            position.play(square).or_else(|_| position.pass().play(square)).ok()
        })?;
        Some((after_any_pass(reached), after.first().copied().and_then(Square::from_index)))
    }
}
