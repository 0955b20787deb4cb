//! What `explore` found, as a table.

use super::{listing, sentences};
use crate::protocol::{Exploration, Tally};
use crate::rules::{Kind, Seat};

pub fn exploration(Exploration { stats, page }: &Exploration) -> String {
    if stats.tally.games == 0 {
        return "This position is in no logged game.\n".to_owned();
    }
    let mover = stats.position.turn();
    let row = |label: &str, tally: Tally| {
        let [black, white] = Seat::BOTH.map(|seat| tally.wins[seat.index()]);
        let score = tally.score(mover).map_or("-".to_owned(), |score| format!("{score:.1}%"));
        format!("{label:5} {:8} {black:10} {white:10} {:8} {score:>12}\n", tally.games, tally.draws)
    };
    let mut out = format!(
        "This position is in {}, turned and mirrored ones included.\n\n",
        sentences::count(stats.tally.games as usize, "game")
    );
    out += &format!(
        "Move     Games  Black won  White won    Drawn  {} score\n",
        mover.title(Kind::Othello)
    );
    out.extend(
        stats.choices.iter().map(|choice| row(&choice.squares[0].to_string(), choice.tally)),
    );
    out + &row("all", stats.tally) + "\n" + &listing::page(page)
}
