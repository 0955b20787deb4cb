//! `fliplog puzzles`.

use std::io::Write;

use crate::engine::learning::{finder, puzzles};
use crate::rules::{Position, Seat};

/// Find endgames in which exactly one move wins
///
/// The bot plays itself, and the solver proves each puzzle. Each line has the 64 squares, the side to
/// move and the winning move, as `fliplog solve` reads them. There are ten levels, with 3 to 12 empty
/// squares. With no option, it prints the thousand that are built in.
#[derive(clap::Args)]
pub struct Puzzles {
    /// How many to find for each level
    #[arg(long, value_name = "N", default_value_t = puzzles::PER_LEVEL as u16)]
    per_level: u16,
}

impl Puzzles {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        for level in 1..=puzzles::LEVELS {
            for (position, answer) in finder::of_level(level).take(self.per_level.into()) {
                let cells: String = Position::Othello(position).rows().collect();
                let side = if position.turn() == Seat::First { 'B' } else { 'W' };
                writeln!(out, "{cells} {side}; {answer}")?;
                out.flush()?;
            }
        }
        Ok(())
    }
}
