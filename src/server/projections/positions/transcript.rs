//! One game's standing moves and its result.

use bytes::{Buf, BufMut};

use crate::domain::game::{Event, EventKind, GameId, Start};
use crate::rules::othello::{self, Position};
use crate::rules::{Move, Seat, Square};

/// A move needs two discs on the board, so even a set-up game has no more.
const MOST_MOVES: usize = 62;

#[derive(Clone)]
pub struct Transcript {
    pub game: GameId,
    start: Position,
    moves: [u8; MOST_MOVES],
    length: u8,
    /// How many of the moves came from a fork's parent or an opening. They do not count here.
    copied: u8,
    /// 0 for no result, then Black's win, White's win and a draw.
    pub result: u8,
}

pub fn occupied(position: &Position) -> u64 {
    position.bits()[0] | position.bits()[1]
}

fn result_code(winner: Option<Seat>) -> u8 {
    winner.map_or(3, |seat| seat.index() as u8 + 1)
}

impl Transcript {
    /// The transcript of the game that `first` creates, or None unless that is a game of Othello.
    pub fn begin(game: GameId, first: &Event) -> Option<Transcript> {
        let EventKind::Created(setup) = &first.kind else { return None };
        let Start::Othello(start) = setup.start else { return None };
        let copied = setup.copied_moves();
        Some(Transcript { game, start, moves: [0; MOST_MOVES], length: 0, copied, result: 0 })
    }

    /// Whether `evolve` might do anything with such an event.
    pub fn is_changed_by(kind: &EventKind) -> bool {
        use EventKind::{Corrected, Finished, Moved, Undone};
        matches!(
            kind,
            Moved { played: Move::Othello(_), .. }
                | Undone { .. }
                | Finished(..)
                | Corrected { .. }
        )
    }

    pub fn evolve(&mut self, kind: &EventKind) {
        match *kind {
            EventKind::Moved { played: Move::Othello(square), .. }
                if usize::from(self.length) < MOST_MOVES =>
            {
                self.moves[usize::from(self.length)] = square.index();
                self.length += 1;
            }
            EventKind::Undone { to } => {
                self.length = self.length.min(to);
                self.copied = self.copied.min(to);
                self.result = 0;
            }
            EventKind::Finished(outcome, _) if outcome.verdict().is_some() => {
                self.result = result_code(outcome.winner);
            }
            EventKind::Corrected { score: [0, 0] } => self.result = 0,
            EventKind::Corrected { score } => self.result = result_code(othello::leader(score)),
            _ => {}
        }
    }

    fn moves(&self) -> &[u8] {
        &self.moves[..self.length.into()]
    }

    /// Each position that counts for this game, after any pass, with the move that followed.
    pub fn positions(&self) -> impl Iterator<Item = (Position, Option<Square>)> {
        let mut position = self.start;
        let next_moves = self.moves().iter().map(|&it| Square::from_index(it)).chain([None]);
        let all = next_moves.map_while(move |next| {
            let here = position.unblocked();
            position = next.map_or(Ok(here), |square| here.play(square)).ok()?;
            Some((here, next))
        });
        // A fork that has made no move of its own counts for nothing.
        all.skip(
            usize::from(self.copied) + usize::from(self.copied > 0 && self.copied == self.length),
        )
    }

    /// The position of `positions` that has so many `discs`. `covered` says for each square which
    /// images of the wanted position have a disc there, which rules out most games with no replay.
    pub fn reach(&self, discs: u32, covered: &[u8; 64]) -> Option<(Position, Option<Square>)> {
        let count = discs.checked_sub(occupied(&self.start).count_ones())? as usize;
        let mut images = 0xff;
        for &square in self.moves().get(..count)? {
            images &= covered[usize::from(square % 64)];
            if images == 0 {
                return None;
            }
        }
        self.positions().nth(count.checked_sub(self.copied.into())?)
    }

    pub fn encode(&self, out: &mut Vec<u8>) {
        let is_set_up = self.start != Position::START;
        out.put_uint_le(self.game.0, 6);
        out.put_slice(&[self.length, self.copied, self.result, is_set_up.into()]);
        out.put_slice(self.moves());
        if is_set_up {
            for bits in self.start.bits() {
                out.put_u64_le(bits);
            }
            out.put_u8(self.start.turn().index() as u8);
        }
    }

    pub fn decode(input: &mut &[u8]) -> Option<Transcript> {
        let game = GameId(input.try_get_uint_le(6).ok()?);
        let mut moves = [0; MOST_MOVES];
        let &[length, copied, result @ ..4, is_set_up] = input.split_off(..4)? else { return None };
        input.try_copy_to_slice(moves.get_mut(..length.into())?).ok()?;
        let mut start = Position::START;
        if is_set_up == 1 {
            let discs = [input.try_get_u64_le().ok()?, input.try_get_u64_le().ok()?];
            start = Position::from_bits(discs, Seat::after(input.try_get_u8().ok()?.into()))?;
        }
        Some(Transcript { game, start, moves, length, copied, result })
    }
}
