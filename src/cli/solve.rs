//! `fliplog solve`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::all_cores::Team;
use super::text_file;
use crate::engine;
use crate::formats::obf;
use crate::rules::othello::Position;

/// Each further empty square about doubles the time, which is days by then.
const MOST_EMPTIES: u32 = 36;

/// Solve Othello endgames exactly
///
/// For each position it prints a best move and the lead in discs of the side to move, such as
/// "g8 +18". Empty squares go to the winner. The move is "pass" for a side that is blocked, and
/// "none" if the game is over. All processors work on each position.
#[derive(clap::Args)]
pub struct Solve {
    /// Positions in OBF, or "-" for standard input: on each line 64 of X, O and -, and X or O to move
    file: PathBuf,
}

impl Solve {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let positions =
            obf::positions(text_file::lines(&self.file)?).map_err(anyhow::Error::msg)?;
        ensure!(!positions.is_empty(), "the file has no position");
        for (number, position) in &positions {
            let empties = position.empties();
            ensure!(
                empties <= MOST_EMPTIES,
                "line {number}: it has {empties} empty squares, and {MOST_EMPTIES} can be solved"
            );
        }
        for (_, position) in &positions {
            writeln!(out, "{}", answer(position)?).and_then(|()| out.flush())?;
        }
        Ok(())
    }
}

fn answer(position: &Position) -> anyhow::Result<String> {
    let team = Team::new(position.empties(), position.empties().saturating_sub(5));
    let solved = team.run(|table, is_done| engine::othello::solve(position, table, is_done));
    Ok(match solved.context("the search failed")? {
        (Some(square), lead) => format!("{square} {lead:+}"),
        (None, lead) if position.is_over() => format!("none {lead:+}"),
        (None, lead) => format!("pass {lead:+}"),
    })
}
