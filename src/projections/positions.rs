//! The standing moves of every Othello game in one flat table, and the search for a position in it.
//!
//! Most games are ruled out by their first few squares, and the rest are replayed. That is fast
//! enough to need no index of positions, which would be many times the size.

use std::collections::BTreeMap;

use bytes::{Buf, BufMut, Bytes};

use super::game_table::{self, GAMES_A_PAGE, GameTable};
use super::projection::Projection;
use crate::game::{Event, EventKind, GameId, Origin, Start};
use crate::protocol::{Choice, PositionStats, Tally};
use crate::rules::othello::Position;
use crate::rules::{Move, Seat, Square, Symmetry};

/// A move needs two discs on the board, so even a set-up game has no more.
const MOST_MOVES: usize = 62;

#[derive(Clone)]
struct Row<Moves = [u8; MOST_MOVES]> {
    game: GameId,
    moves: Moves,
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
    /// The checkpoint's pages of games, each until one of its games changes. They are searched as
    /// they are, since memory for a copy would take longer to get than a search does.
    saved: BTreeMap<u64, Bytes>,
    saved_rows: usize,
    rows: GameTable<Row>,
    set_ups: imbl::OrdMap<GameId, Position>,
}

fn occupied(position: &Position) -> u64 {
    position.bits()[0] | position.bits()[1]
}

impl Positions {
    pub fn explore(&self, position: Position) -> PositionStats {
        let position = position.unblocked();
        let images = Symmetry::all().map(|symmetry| (symmetry, symmetry.position(&position)));
        // For each square, the images that have a disc there.
        let covered: [u8; 64] = std::array::from_fn(|square| {
            images
                .iter()
                .rev()
                .fold(0, |bits, (_, image)| bits << 1 | (occupied(image) >> square & 1) as u8)
        });
        // Asking this once spares each game the search for its legal moves.
        let follows_pass = position.pass().must_pass();
        let discs = occupied(&position).count_ones();
        let (mut tally, mut games) = (Tally::default(), Vec::with_capacity(self.size()));
        let mut by_square = [Tally::default(); 64];
        let mut count = |row: Row<&[u8]>| {
            let start = if row.is_set_up { self.set_ups.get(&row.game)? } else { &Position::START };
            let (reached, next) = row.reach(start, discs, &covered)?;
            let is_blocked = follows_pass && reached.turn() != position.turn();
            let reached = if is_blocked { reached.pass() } else { reached };
            let (symmetry, _) = images.iter().find(|(_, image)| *image == reached)?;
            tally.count(row.result);
            games.push(row.game);
            next.map(|next| by_square[usize::from(symmetry.undo(next).index())].count(row.result))
        };
        let saved = self.saved.values().flat_map(|page| rows_of(page));
        saved
            .chain(self.rows.iter().map(|row| row.with(&row.moves[..])))
            .for_each(|row| _ = count(row));
        games.sort_unstable_by(|one, other| other.cmp(one));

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
        for row in self.saved.remove(&(game.0 / GAMES_A_PAGE)).iter().flat_map(|it| rows_of(it)) {
            let mut moves = [0; MOST_MOVES];
            moves[..row.moves.len()].copy_from_slice(row.moves);
            self.rows.insert(row.with(moves));
            self.saved_rows -= 1;
        }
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
        self.saved_rows + self.rows.len()
    }

    fn encode(&self, out: &mut Vec<u8>) {
        let mut saved = self.saved.iter().peekable();
        for row in self.rows.iter() {
            while let Some((_, page)) = saved.next_if(|it| *it.0 < row.game.0 / GAMES_A_PAGE) {
                out.put_slice(page);
            }
            out.put_uint_le(row.game.0, 6);
            out.put_slice(&[row.length, row.copied, row.result, row.is_set_up.into()]);
            out.put_slice(&row.moves[..row.length.into()]);
            if let Some(start) = self.set_ups.get(&row.game) {
                start.bits().into_iter().for_each(|bits| out.put_u64_le(bits));
                out.put_u8(start.turn().index() as u8);
            }
        }
        saved.for_each(|(_, page)| out.put_slice(page));
    }

    fn decode(mut bytes: Bytes) -> Option<Positions> {
        let mut positions = Positions::default();
        while !bytes.is_empty() {
            let page_of = |mut row: &[u8]| Some(row.try_get_uint_le(6).ok()? / GAMES_A_PAGE);
            let (page, mut rest) = (page_of(&bytes)?, &bytes[..]);
            while page_of(rest) == Some(page) {
                let (row, mut start) = take_row(&mut rest)?;
                if row.is_set_up {
                    let discs = [start.get_u64_le(), start.get_u64_le()];
                    let turn = Seat::after(start.get_u8().into());
                    positions.set_ups.insert(row.game, Position::from_bits(discs, turn)?);
                }
                positions.saved_rows += 1;
            }
            let rows = bytes.split_to(bytes.len() - rest.len());
            positions.saved.insert(page, rows).is_none().then_some(())?;
        }
        Some(positions)
    }
}

/// A row of a checkpoint, and the bytes of its start if that was set up.
#[inline]
fn take_row<'a>(input: &mut &'a [u8]) -> Option<(Row<&'a [u8]>, &'a [u8])> {
    let game = GameId(input.try_get_uint_le(6).ok()?);
    let &[length, copied, result, is_set_up] = input.split_off(..4)? else { return None };
    let moves = input.split_off(..length.into()).filter(|moves| moves.len() <= MOST_MOVES)?;
    let row = Row { game, moves, length, copied, result, is_set_up: is_set_up == 1 };
    input.split_off(..if row.is_set_up { 17 } else { 0 }).map(|start| (row, start))
}

fn rows_of(mut page: &[u8]) -> impl Iterator<Item = Row<&[u8]>> {
    std::iter::from_fn(move || take_row(&mut page).map(|(row, _)| row))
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

impl<Moves> Row<Moves> {
    fn with<Other>(&self, moves: Other) -> Row<Other> {
        let Row { game, length, copied, result, is_set_up, .. } = *self;
        Row { game, moves, length, copied, result, is_set_up }
    }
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
}

impl Row<&[u8]> {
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
        Some((reached, after.first().copied().and_then(Square::from_index)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{self, Name, Player, Setup};

    fn add(positions: &mut Positions, game: u64, moves: &[&str]) {
        let creator = Player { name: Name::guest(), key: None };
        let setup = Setup::plain(Start::default(), creator, None, Origin::Played);
        let moves: Vec<Move> = moves.iter().map(|played| played.parse().unwrap()).collect();
        positions.evolve_game(GameId(game), &game::create(setup, &moves, 0));
    }

    fn encoded(positions: &Positions) -> Vec<u8> {
        let mut bytes = Vec::new();
        positions.encode(&mut bytes);
        bytes
    }

    #[test]
    fn a_checkpoint_that_changes_in_the_middle_is_the_same_as_a_fold() {
        let mut folded = Positions::default();
        [1, 2, 600, 602, 1_100].into_iter().for_each(|game| add(&mut folded, game, &["f5", "d6"]));
        let mut loaded = Positions::decode(encoded(&folded).into()).unwrap();
        for positions in [&mut folded, &mut loaded] {
            add(positions, 601, &["f5"]);
            positions
                .evolve_game(GameId(602), &[Event { at: 0, kind: EventKind::Undone { to: 0 } }]);
        }
        assert_eq!((encoded(&loaded), loaded.size()), (encoded(&folded), 6));
        let after_f5 = Position::START.play(Square::new(5, 6).unwrap()).unwrap();
        assert_eq!(loaded.explore(after_f5).games, [1_100, 601, 600, 2, 1].map(GameId));
    }
}
