//! Real positions and games, from `FLIPLOG_CORPUS`.

use fliplog::rules::{Line, Move, Seat, Square, othello};

const WTHOR_GAMES: usize = 200;

pub fn file(name: &str) -> Vec<u8> {
    let corpus = std::env::var("FLIPLOG_CORPUS").expect("FLIPLOG_CORPUS is not set");
    std::fs::read(format!("{corpus}/{name}")).unwrap()
}

pub struct WthorGame {
    pub line: Line,
    /// After so many moves, the file has the result of best play.
    pub scored_after: usize,
    /// Black's lead with best play from there.
    pub theoretical_lead: i32,
}

impl WthorGame {
    pub fn transcript(&self) -> String {
        self.line.moves().iter().map(|(_, played)| played.to_string()).collect()
    }

    /// The position that the file has scored, as OBF, and the lead there of the side that moves next.
    pub fn problem(&self) -> (String, i32) {
        let mut line = self.line.clone();
        line.keep_first(self.scored_after);
        let cells = line.position().rows().collect::<String>().replace('B', "X").replace('W', "O");
        match self.line.moves()[self.scored_after] {
            (Seat::First, _) => (cells + " X", self.theoretical_lead),
            (Seat::Second, _) => (cells + " O", -self.theoretical_lead),
        }
    }
}

/// Every fourteenth of a year's games that go on beyond the position that is scored.
pub fn wthor_games() -> Vec<WthorGame> {
    let file = file("wthor/WTH_2025.wtb");
    let scored_after = 60 - usize::from(file[14]);
    let game = |bytes: &[u8]| {
        let mut line = Line::othello(othello::Position::START);
        for square in bytes[8..].iter().map_while(|code| Square::new(code / 10, code % 10)) {
            line.play(Move::Othello(square)).unwrap();
        }
        WthorGame { line, scored_after, theoretical_lead: 2 * i32::from(bytes[7]) - 64 }
    };
    let games = file[16..].chunks_exact(68).map(game);
    games.filter(|it| it.line.moves().len() > scored_after).step_by(14).take(WTHOR_GAMES).collect()
}
