//! `fliplog solve`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use futures_util::{StreamExt, stream};

use super::text_file;
use crate::engine;
use crate::formats::obf;
use crate::rules::othello::Position;
use crate::runtime::WorkerPool;

/// Each further empty square about doubles the time, which is days by then.
const MOST_EMPTIES: u8 = 36;
/// So many positions may be solved ahead of a hard one.
const MOST_AHEAD: usize = 1_024;

/// Solve Othello endgames exactly
///
/// For each position it prints a best move and the lead in discs of the side to move, such as
/// "g8 +18". Empty squares go to the winner. The move is "pass" for a side that is blocked, and
/// "none" if the game is over. Each processor takes a position at a time.
#[derive(clap::Args)]
pub struct Solve {
    /// Positions in OBF, or "-" for standard input: on each line 64 of X, O and -, and X or O to move
    file: PathBuf,
}

impl Solve {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let mut positions = Vec::new();
        for (line, number) in text_file::lines(&self.file)?.into_iter().zip(1..) {
            let read = line.map_err(|bad| bad.to_string()).and_then(|line| obf::position(&line));
            let position = read.map_err(|cause| anyhow!("line {number}: {cause}"))?;
            let Some(position) = position else { continue };
            let empties = 64 - position.discs().iter().sum::<u8>();
            ensure!(
                empties <= MOST_EMPTIES,
                "line {number}: it has {empties} empty squares, and {MOST_EMPTIES} can be solved"
            );
            positions.push(position);
        }
        ensure!(!positions.is_empty(), "the file has no position");
        let pool = WorkerPool::on_all_processors("solver");
        let jobs = positions.into_iter().map(|position| pool.run(move |_| answer(&position)));
        let mut answers = stream::iter(jobs).buffered(MOST_AHEAD);
        while let Some(answer) = answers.next().await {
            writeln!(out, "{}", answer?).and_then(|()| out.flush())?;
        }
        Ok(())
    }
}

fn answer(position: &Position) -> String {
    match engine::othello::solve(position) {
        (Some(square), lead) => format!("{square} {lead:+}"),
        (None, lead) if position.is_over() => format!("none {lead:+}"),
        (None, lead) => format!("pass {lead:+}"),
    }
}
