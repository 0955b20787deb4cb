//! `fliplog match`.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use anyhow::Context;

use crate::cli::bots::{self, Engine, HouseBot, Player, Side};
use crate::domain::game::TimeControl;
use crate::engine::{Level, openings};
use crate::runtime::entropy;

/// Play two Othello engines against each other through a server, and say which is stronger
///
/// Each balanced opening is played twice, with the colours swapped. The games are logged like any
/// others. It ends with the first player's score, and the Elo difference with its error.
#[derive(clap::Args)]
pub struct Match {
    /// "bot:1" to "bot:5" for the house bot, or a GTP engine with its arguments, such as "gtp-rhino -l 2"
    first: String,
    /// The same
    second: String,
    /// The server
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:2220")]
    connect: String,
    /// How many games, which is rounded up to pairs
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..=2 * i64::from(openings::COUNT)))]
    games: u16,
    /// Minutes and added seconds, such as 1+0.5
    #[arg(long, value_parser = |text: &str| TimeControl::parse(text).ok_or("expected a clock such as 5+3"))]
    clock: Option<TimeControl>,
    /// The same seed gives the same openings [default: by chance]
    #[arg(long)]
    seed: Option<u64>,
}

fn side(described: &str, random: &mut fastrand::Rng) -> anyhow::Result<Side> {
    let player: Box<dyn Player> = match described.strip_prefix("bot:") {
        Some(level) => {
            let level = level
                .parse()
                .ok()
                .and_then(Level::new)
                .context("the bot's level is from 1 to 5")?;
            Box::new(HouseBot { level, random: random.fork() })
        }
        None if Path::new(described).is_file() => Box::new(Engine::start(&[described.into()])?),
        None => {
            let command: Vec<OsString> = described.split_whitespace().map(OsString::from).collect();
            Box::new(Engine::start(&command)?)
        }
    };
    let folder = described.split(' ').next().and_then(|program| program.rfind('/'));
    Ok(Side { label: described[folder.map_or(0, |end| end + 1)..].to_owned(), player })
}

impl Match {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let seed = match self.seed {
            Some(seed) => seed,
            None => u64::from_le_bytes(entropy()?),
        };
        let mut random = fastrand::Rng::with_seed(seed);
        let mut openings: Vec<u16> = (1..=openings::COUNT).collect();
        random.shuffle(&mut openings);
        openings.truncate(self.games.div_ceil(2).into());
        let sides = [side(&self.first, &mut random)?, side(&self.second, &mut random)?];
        let terms = self.clock.map(|clock| format!("clock {clock}")).unwrap_or_default();
        bots::Match { address: self.connect, sides, openings, terms }.run(out)
    }
}
