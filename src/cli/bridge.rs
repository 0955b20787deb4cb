//! `fliplog bridge`.

use std::ffi::OsString;
use std::io::Write;
use std::sync::{Arc, Once};
use std::time::Duration;

use anyhow::Context;

use crate::cli::bots::{self, GtpEngine, Launch, NboardEngine, Options, Player};
use crate::runtime::fresh_key;

/// Seat an Othello engine that speaks GTP or NBoard as a player
///
/// It connects again by itself, and no move is lost or played twice. It declines every offer. A
/// line goes to stdout as each game begins and ends, and after several their total.
#[derive(clap::Args)]
pub struct Bridge {
    /// The server
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:2220")]
    connect: String,
    /// Play as a guest of this name
    #[arg(long, conflicts_with = "login")]
    name: Option<String>,
    /// Play as this account, whose password is in FLIPLOG_PASSWORD
    #[arg(long, value_name = "NAME")]
    login: Option<String>,
    /// The command that gets a game, such as "new othello vs bot 5". With "vs" and no "as",
    /// colours alternate
    #[arg(long, value_name = "COMMAND", default_value = "play othello", group = "way")]
    seek: String,
    /// Join this game instead
    #[arg(long, value_name = "GAME", group = "way", conflicts_with = "games")]
    join: Option<u64>,
    /// Wait for challenges and tournament rounds instead. Needs --name or --login
    #[arg(long, group = "way")]
    wait: bool,
    /// Stop after this many games. The default is one, and with --wait no end
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Give up when the server has been out of reach for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    patience: u64,
    /// The engine speaks NBoard, and not GTP
    #[arg(long)]
    nboard: bool,
    /// How many moves an NBoard engine is told to look ahead
    #[arg(long, value_name = "N", default_value_t = 12, requires = "nboard", value_parser = clap::value_parser!(u8).range(1..=60))]
    depth: u8,
    /// The engine and its arguments
    #[arg(last = true, required = true)]
    engine: Vec<OsString>,
}

impl Bridge {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let introduction = match (self.name, self.login) {
            (_, Some(name)) => {
                let password = std::env::var("FLIPLOG_PASSWORD");
                Some(format!(
                    "login {name} {}",
                    password.context("--login needs FLIPLOG_PASSWORD")?
                ))
            }
            (name, None) => name.map(|name| format!("name {name}")),
        };
        anyhow::ensure!(introduction.is_some() || !self.wait, "--wait needs --name or --login");
        let seek = self.join.map_or(self.seek, |game| format!("join {game}"));
        let has_breaks = |line: &String| line.contains(['\n', '\r']);
        anyhow::ensure!(
            !introduction.iter().chain([&seek]).any(has_breaks),
            "a command must be one line"
        );
        let options = Options {
            address: self.connect,
            introduction,
            seek: if self.wait { None } else { Some(seek) },
            games: self.games.unwrap_or(if self.wait { u64::MAX } else { 1 }),
            patience: Duration::from_secs(self.patience),
            key: fresh_key()?,
        };
        let launch = Launch { command: self.engine, is_interrupted: None };
        let engine: Box<dyn Player> = if self.nboard {
            Box::new(NboardEngine::start(&launch, self.depth, None)?)
        } else {
            Box::new(GtpEngine::start(&launch, Arc::new(Once::new()), None)?)
        };
        bots::Bridge::new(options, engine).run(out)
    }
}
