//! The lines that have been tried on an analysis board. They share their first moves, and so form a tree.

use super::{Game, GameId, Name, Origin, Player, Setup, Start, View, create, replay};
use crate::rules::{IllegalMove, Line, Move};

/// Past this, the variation that was used longest ago is forgotten.
const MOST_LINES: usize = 64;

#[derive(Clone, Debug)]
pub struct Variations {
    start: Start,
    /// The game or transcript that the board was opened with, or else the first line that was tried.
    main: Vec<Move>,
    /// The other lines, each from the start to its end. The one that was used last is last.
    others: Vec<Vec<Move>>,
    is_on_main: bool,
    /// The position that is shown, which is on the current line.
    here: Line,
}

/// A solo game of those moves that is in no log. None if one is illegal.
pub fn unlogged(start: Start, moves: &[Move]) -> Option<Game> {
    let setup =
        Setup::plain(start, Player { name: Name::guest(), key: None }, None, Origin::Played);
    let game = replay(GameId::UNLOGGED, create(setup, moves, 0)).ok()?;
    (game.line().moves().len() == moves.len()).then_some(game)
}

fn moves_of(line: &Line) -> Vec<Move> {
    line.moves().iter().map(|&(_, played)| played).collect()
}

impl Variations {
    /// A board at the end of that line, which is its main line.
    pub fn new(start: Start, line: &Line) -> Variations {
        let main = moves_of(line);
        Variations { start, main, others: Vec::new(), is_on_main: true, here: line.clone() }
    }

    pub fn start(&self) -> Start {
        self.start
    }

    pub fn here(&self) -> &Line {
        &self.here
    }

    /// The line that `go_to` follows, from its start to its end.
    pub fn current(&self) -> &[Move] {
        self.others.last().filter(|_| !self.is_on_main).unwrap_or(&self.main)
    }

    /// How many moves of the current line are the main line's, if it is a variation.
    pub fn branches_after(&self) -> Option<usize> {
        let shared = self.current().iter().zip(&self.main).take_while(|(own, main)| own == main);
        (!self.is_on_main).then(|| shared.count())
    }

    /// The moves that have been tried from here. The main line's comes first.
    pub fn tried(&self) -> Vec<Move> {
        let path = moves_of(&self.here);
        let mut tried = Vec::new();
        for line in std::iter::once(&self.main).chain(&self.others) {
            if let Some(&[next, ..]) = line.strip_prefix(path.as_slice())
                && !tried.contains(&next)
            {
                tried.push(next);
            }
        }
        tried
    }

    /// Follows a line that has this move, or else begins one.
    pub fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        let was_at_end = self.here.moves().len() == self.current().len();
        self.here.play(played)?;
        let path = moves_of(&self.here);
        if self.current().starts_with(&path) {
            return Ok(());
        }
        if was_at_end {
            let is_on_main = self.is_on_main;
            self.others.last_mut().filter(|_| !is_on_main).unwrap_or(&mut self.main).push(played);
            return Ok(());
        }
        self.is_on_main = self.main.starts_with(&path);
        if !self.is_on_main {
            let known = self.others.iter().rposition(|line| line.starts_with(&path));
            let line = known.map_or(path, |index| self.others.remove(index));
            self.others.drain(..self.others.len().saturating_sub(MOST_LINES - 1));
            self.others.push(line);
        }
        Ok(())
    }

    /// Goes to the position after so many moves of the current line, or to its end if it has fewer.
    pub fn go_to(&mut self, moves: usize) {
        self.here.keep_first(moves);
        let ahead = self.current().iter().take(moves).skip(self.here.moves().len());
        for played in ahead.copied().collect::<Vec<_>>() {
            // Each was legal when it was added to this line.
            let _ = self.here.play(played);
        }
    }

    /// Goes back to where the current line left the main one, and follows that from then on.
    pub fn return_to_main(&mut self) {
        self.here.keep_first(self.branches_after().unwrap_or(usize::MAX));
        self.is_on_main = true;
    }

    /// The current line as a game.
    pub fn game(&self) -> Option<Game> {
        unlogged(self.start, self.current())
    }

    /// The position that is shown. A side that is blocked has passed.
    pub fn view(&self) -> Option<View> {
        let game = unlogged(self.start, &moves_of(&self.here))?;
        Some(game.view_of(&self.here, self.here.must_pass(), self.here.ending().is_none()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves(text: &str) -> Vec<Move> {
        text.split_whitespace().map(|word| word.parse().unwrap()).collect()
    }

    fn play(board: &mut Variations, text: &str) {
        for played in moves(text) {
            board.play(played).unwrap();
        }
    }

    #[test]
    fn a_move_follows_a_line_that_has_it_and_otherwise_begins_one() {
        let mut board = Variations::new(Start::default(), &Start::default().line());
        play(&mut board, "f5 d6 c3");
        board.go_to(1);
        play(&mut board, "f6 e6");
        assert_eq!((board.current(), board.branches_after()), (&moves("f5 f6 e6")[..], Some(1)));
        board.go_to(1);
        play(&mut board, "f4");
        board.go_to(1);
        assert_eq!(board.tried(), moves("d6 f6 f4"));

        play(&mut board, "f6");
        board.go_to(usize::MAX);
        assert_eq!(moves_of(board.here()), moves("f5 f6 e6"));
        assert_eq!(board.play("a1".parse().unwrap()), Err(IllegalMove::FlipsNothing));
        board.return_to_main();
        assert_eq!((board.here().moves().len(), board.current()), (1, &moves("f5 d6 c3")[..]));
    }

    #[test]
    fn the_oldest_variation_is_forgotten_and_never_the_main_line() {
        let start = crate::domain::game::Variant::Spot(20).start();
        let mut board = Variations::new(start, &start.line());
        let first: Vec<Move> = (0..100)
            .map(|cell| format!("{} {} +", cell / 10 + 1, cell % 10 + 1).parse().unwrap())
            .collect();
        for &played in &first {
            board.play(played).unwrap();
            board.go_to(0);
        }
        assert_eq!(board.tried(), [&first[..1], &first[100 - MOST_LINES..]].concat());
    }
}
