//! `fliplog generate`.

use std::io::Write;

use super::choice::choice;
use crate::formats::uva;
use crate::rules::Kind;

/// Print a valid UVa 220 or UVa 141 input that is rich in traps
///
/// Each game tells a right solution from a wrong one, such as one that misses a pass, counts mirror
/// images, or knows a pattern only by a hash. Forty games set every trap. `fliplog judge` gives the
/// output.
#[derive(clap::Args)]
pub struct Generate {
    /// Which problem
    #[arg(value_parser = choice(Kind::ALL.map(|kind| (kind.name(), kind))))]
    kind: Kind,
    /// How many games
    #[arg(long, value_name = "N", default_value_t = 48, value_parser = clap::value_parser!(u16).range(1..=20_000))]
    games: u16,
    /// The same seed gives the same file
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
}

impl Generate {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let cases = uva::generate(self.kind, self.games.into(), self.seed);
        Ok(out.write_all(uva::write(&cases).as_bytes())?)
    }
}
