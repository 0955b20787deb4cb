//! `fliplog engine`.

mod dialect;
mod gtp;
mod nboard;

use std::io::{self, BufRead, Read, Write};
use std::time::Duration;

use super::bots::HouseBot;
use super::seconds::seconds;
use crate::engine::Level;
use crate::formats::lines::content;
use crate::runtime::entropy;
use dialect::Dialect;
use gtp::Gtp;
use nboard::Nboard;

/// No command comes near this. A longer line is cut, and the rest of it left out.
const MOST_LINE_BYTES: u64 = 64 << 10;

/// Be the house bot as an Othello engine, on standard input and output
///
/// It speaks NBoard if the first line is "nboard" and a version, and otherwise GTP.
#[derive(clap::Args)]
pub struct HouseEngine {
    /// From 1 to 5
    #[arg(long, value_name = "N", default_value = "5", value_parser = level)]
    level: Level,
    /// How long it may think about a move [default: 0.9, or less on a short clock]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
}

fn level(text: &str) -> Result<Level, &'static str> {
    text.parse().ok().and_then(Level::new).ok_or("expected a level from 1 to 5")
}

/// The next line that is not blank.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    while input.take(MOST_LINE_BYTES).read_until(b'\n', &mut bytes)? > 0 {
        if !bytes.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        let line = String::from_utf8_lossy(&bytes);
        if !content(&line).is_empty() {
            return Ok(Some(content(&line).to_owned()));
        }
        bytes.clear();
    }
    Ok(None)
}

impl HouseEngine {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let random = fastrand::Rng::with_seed(u64::from_le_bytes(entropy()?));
        let bot = HouseBot { strength: self.level.into(), move_time: self.seconds, random };
        let mut input = io::stdin().lock();
        let mut next = next_line(&mut input)?;
        let is_nboard =
            next.as_ref().is_some_and(|line| line.split_whitespace().next() == Some("nboard"));
        let mut dialect: Box<dyn Dialect> =
            if is_nboard { Box::new(Nboard::new(bot)) } else { Box::new(Gtp::new(bot)) };
        while let Some(line) = next
            && dialect.answer(&line, out)?
        {
            out.flush()?;
            next = next_line(&mut input)?;
        }
        Ok(())
    }
}
