//! A line of play in either game: a start, and the moves that stand.

use super::{IllegalMove, Move, Position, Seat, Squares, othello, spot};

/// How the rules end a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// Neither side can move. These are Black's discs and White's.
    NoMoves([u8; 2]),
    /// The last move repeated a pattern, and loses.
    Repeat(spot::Repeat),
    /// The Spot Game ran its full length, and is drawn.
    MoveLimit,
}

/// A start and the moves played from it.
///
/// Passes are not moves. As in UVa 220, a blocked side keeps the turn, and the next move played
/// is its opponent's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    board: Board,
    moves: Vec<(Seat, Move)>,
    ending: Option<Ending>,
    /// Every event asks this, and each move finds it out anyway.
    must_pass: bool,
    /// The discs that the last move turned over.
    flips: Squares,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Board {
    Othello { start: othello::Position, now: othello::Position },
    Spot(spot::History),
}

impl Line {
    /// Othello from `start`.
    pub fn othello(start: othello::Position) -> Line {
        let board = Board::Othello { start, now: start };
        Line {
            board,
            moves: Vec::with_capacity(60),
            ending: othello_ending(&start),
            must_pass: start.must_pass(),
            flips: Squares::default(),
        }
    }

    /// The Spot Game on an empty board.
    pub fn spot(size: spot::Size) -> Line {
        let board = Board::Spot(spot::History::new(size));
        Line { board, moves: Vec::new(), ending: None, must_pass: false, flips: Squares::default() }
    }

    /// The moves that stand, each with the side that made it.
    pub fn moves(&self) -> &[(Seat, Move)] {
        &self.moves
    }

    /// How the line has ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// The side whose turn it is, even if it has no move.
    pub fn turn(&self) -> Seat {
        match &self.board {
            Board::Othello { now, .. } => now.turn(),
            Board::Spot(_) => Seat::after(self.moves.len()),
        }
    }

    /// Whether the next move will be made by the other side than [`Line::turn`].
    pub fn must_pass(&self) -> bool {
        self.must_pass
    }

    /// The side that makes the next move, after a pass if there must be one.
    pub(crate) fn mover(&self) -> Seat {
        if self.must_pass { self.turn().other() } else { self.turn() }
    }

    /// The board after the last move.
    pub fn position(&self) -> Position {
        match &self.board {
            Board::Othello { now, .. } => Position::Othello(*now),
            Board::Spot(history) => Position::Spot(history.pattern().clone()),
        }
    }

    /// The discs that the last move turned over. There are none in the Spot Game.
    pub fn flips(&self) -> Squares {
        self.flips.clone()
    }

    /// Plays a move. An illegal one changes nothing.
    pub fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        let Preview { mover, blocked, ending, othello } = self.preview(played)?;
        match (&mut self.board, othello, played) {
            (Board::Othello { now, .. }, Some(next), _) => {
                self.flips = flips_between(now, &next);
                *now = next;
            }
            (Board::Spot(history), _, Move::Spot(played)) => history.push(played.cell),
            _ => return Err(IllegalMove::WrongGame),
        }
        self.moves.push((mover, played));
        self.ending = ending;
        self.must_pass = blocked && ending.is_none();
        Ok(())
    }

    /// Takes back every move after the first `moves`.
    pub fn keep_first(&mut self, moves: usize) {
        if moves >= self.moves.len() {
            return;
        }
        self.moves.truncate(moves);
        self.ending = None;
        self.flips = Squares::default();
        match &mut self.board {
            Board::Spot(history) => history.keep_first(moves),
            Board::Othello { start, now } => {
                *now = *start;
                for &(seat, played) in &self.moves {
                    let before = if seat == now.turn() { *now } else { now.pass() };
                    if let Move::Othello(square) = played {
                        *now = before.play(square).unwrap_or(before);
                        self.flips = flips_between(&before, now);
                    }
                }
                self.must_pass = now.must_pass();
            }
        }
    }

    /// What `played` would lead to.
    pub(crate) fn preview(&self, played: Move) -> Result<Preview, IllegalMove> {
        if self.ending.is_some() {
            return Err(IllegalMove::Ended);
        }
        match (&self.board, played) {
            (Board::Othello { now, .. }, Move::Othello(square)) => {
                let before = if self.must_pass { now.pass() } else { *now };
                let next = before.play(square)?;
                let blocked = !next.can_move();
                let ending = if blocked { othello_ending(&next) } else { None };
                Ok(Preview { mover: next.turn().other(), blocked, ending, othello: Some(next) })
            }
            (Board::Spot(history), Move::Spot(played)) => {
                let is_last = self.moves.len() + 1 == history.pattern().size().move_limit();
                let ending = match history.preview(played)? {
                    Some(repeat) => Some(Ending::Repeat(repeat)),
                    None if is_last => Some(Ending::MoveLimit),
                    None => None,
                };
                Ok(Preview { mover: self.turn(), blocked: false, ending, othello: None })
            }
            _ => Err(IllegalMove::WrongGame),
        }
    }
}

/// The outcome of a legal move that is not yet played.
pub(crate) struct Preview {
    pub mover: Seat,
    /// The opponent would have no reply.
    pub blocked: bool,
    pub ending: Option<Ending>,
    othello: Option<othello::Position>,
}

fn flips_between(before: &othello::Position, after: &othello::Position) -> Squares {
    let [was_black, was_white] = before.bits();
    let [black, white] = after.bits();
    Squares((was_black & white) | (was_white & black))
}

fn othello_ending(position: &othello::Position) -> Option<Ending> {
    position.is_over().then(|| Ending::NoMoves(position.discs()))
}
