//! The standing moves of every Othello game in one flat table, and the search for a position in it.
//!
//! Most games are ruled out by their first few squares, and the rest are replayed. That is fast
//! enough to need no index of positions, which would be many times the size.

use std::collections::BTreeMap;

use bytes::{Buf, BufMut};

use super::{Event, Fact, GameId, Origin, Start};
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

#[derive(Default)]
pub struct Openings {
    /// By game.
    rows: Vec<Row>,
    set_ups: BTreeMap<GameId, Position>,
}

/// How some games ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub games: u64,
    /// Black's and White's.
    pub wins: [u64; 2],
    pub draws: u64,
}

impl Tally {
    fn count(&mut self, row: &Row) {
        self.games += 1;
        match row.result {
            1 | 2 => self.wins[usize::from(row.result) - 1] += 1,
            3 => self.draws += 1,
            _ => {}
        }
    }

    /// The seat's percentage of the points in the games that have a result.
    pub fn score(&self, seat: Seat) -> Option<f64> {
        let decided = self.wins[0] + self.wins[1] + self.draws;
        let points = self.wins[seat.index()] as f64 + self.draws as f64 / 2.0;
        (decided > 0).then(|| (1_000.0 * points / decided as f64).round() / 10.0)
    }
}

/// A move that was played from the position.
#[derive(Debug)]
pub struct Choice {
    /// More than one where the position's own symmetry makes them the same move.
    pub squares: Vec<Square>,
    pub tally: Tally,
}

/// What the games say of one position, all turned to match it.
#[derive(Debug)]
pub struct Findings {
    /// A blocked side has passed.
    pub position: Position,
    pub tally: Tally,
    /// From the most played.
    pub choices: Vec<Choice>,
    /// From the newest.
    pub games: Vec<GameId>,
}

fn after_any_pass(position: Position) -> Position {
    if position.must_pass() { position.pass() } else { position }
}

fn occupied(position: &Position) -> u64 {
    position.bits()[0] | position.bits()[1]
}

impl Openings {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn evolve(&mut self, game: GameId, event: &Event) {
        // Games in play are the newest, so the search begins near the end.
        let near = self.rows.len().saturating_sub(1_024);
        let from = if self.rows.get(near).is_some_and(|row| row.game <= game) { near } else { 0 };
        match (self.rows[from..].binary_search_by_key(&game, |row| row.game), &event.fact) {
            (Err(place), Fact::Created(setup)) => {
                let Start::Othello(start) = setup.start else { return };
                let is_set_up = start != Position::START;
                let copied =
                    if let Origin::Forked { moves, .. } = setup.origin { moves } else { 0 };
                self.set_ups.extend(is_set_up.then_some((game, start)));
                self.rows.insert(
                    from + place,
                    Row { game, moves: [0; MOST_MOVES], length: 0, copied, result: 0, is_set_up },
                );
            }
            (Ok(place), Fact::Retracted { .. }) => {
                self.rows.remove(from + place);
                self.set_ups.remove(&game);
            }
            (Ok(place), fact) => self.rows[from + place].evolve(fact),
            (Err(_), _) => {}
        }
    }

    pub fn explore(&self, position: Position) -> Findings {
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
            let start =
                self.set_ups.get(&row.game).filter(|_| row.is_set_up).unwrap_or(&Position::START);
            let Some((reached, next)) =
                row.reach(start, occupied(&position).count_ones(), &covered)
            else {
                continue;
            };
            let Some((symmetry, _)) = images.iter().find(|(_, image)| *image == reached) else {
                continue;
            };
            tally.count(row);
            games.push(row.game);
            if let Some(next) = next {
                by_square[usize::from(symmetry.undo(next).index())].count(row);
            }
        }

        let own: Vec<Symmetry> =
            images.iter().filter(|(_, image)| *image == position).map(|it| it.0).collect();
        let mut choices: Vec<Choice> =
            position.legal().filter_map(|square| choice(square, &own, &by_square)).collect();
        choices.sort_by_key(|choice| std::cmp::Reverse(choice.tally.games));
        Findings { position, tally, choices, games }
    }

    pub fn encode(&self, out: &mut Vec<u8>) {
        for row in &self.rows {
            out.put_uint_le(row.game.0, 6);
            out.put_slice(&[row.length, row.copied, row.result, row.is_set_up.into()]);
            out.put_slice(&row.moves[..row.length.into()]);
            if let Some(start) = self.set_ups.get(&row.game) {
                start.bits().into_iter().for_each(|bits| out.put_u64_le(bits));
                out.put_u8(start.turn().index() as u8);
            }
        }
    }

    pub fn decode(mut input: &[u8]) -> Option<Openings> {
        let mut openings = Openings::default();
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
                openings.set_ups.insert(game, Position::from_bits(discs, turn)?);
            }
            openings.rows.push(row);
        }
        Some(openings)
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
    fn evolve(&mut self, fact: &Fact) {
        match *fact {
            Fact::Moved { played: Move::Othello(square), .. }
                if usize::from(self.length) < MOST_MOVES =>
            {
                self.moves[usize::from(self.length)] = square.index();
                self.length += 1;
            }
            Fact::Undone { to } => {
                (self.length, self.copied, self.result) =
                    (self.length.min(to), self.copied.min(to), 0)
            }
            Fact::Finished(outcome) if outcome.verdict().is_some() => {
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
