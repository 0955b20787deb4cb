//! Whatever chooses a side's moves.

use std::time::{Duration, Instant};

use anyhow::Context;

use crate::engine::{self, Level};
use crate::rules::{Line, othello};

/// As on a server.
const LONGEST_SEARCH: Duration = Duration::from_millis(900);

#[derive(Clone, PartialEq, Eq)]
pub struct Ply {
    pub colour: String,
    /// A square, or `pass`.
    pub square: String,
}

impl Ply {
    pub fn new(colour: &str, square: &str) -> Ply {
        Ply { colour: colour.to_owned(), square: square.to_owned() }
    }
}

pub fn opponent(colour: &str) -> &'static str {
    if colour == "black" { "white" } else { "black" }
}

pub trait Player {
    /// It is told each game, with the seconds on its clock at the start, at least once.
    fn prepare(&mut self, game: u64, seconds: Option<u64>) -> anyhow::Result<()>;

    /// Its move for `colour` after `plies`, or `resign`.
    fn choose(
        &mut self,
        plies: &[Ply],
        colour: &str,
        seconds_left: Option<u64>,
    ) -> anyhow::Result<String>;
}

/// The house bot, run here, since a server seats it only against a client.
pub struct HouseBot {
    pub level: Level,
    pub random: fastrand::Rng,
}

impl Player for HouseBot {
    fn prepare(&mut self, _: u64, _: Option<u64>) -> anyhow::Result<()> {
        Ok(())
    }

    fn choose(
        &mut self,
        plies: &[Ply],
        _: &str,
        seconds_left: Option<u64>,
    ) -> anyhow::Result<String> {
        let mut line = Line::othello(othello::Position::START);
        for played in plies.iter().filter_map(|ply| ply.square.parse().ok()) {
            line.play(played)?;
        }
        let spare = seconds_left.map_or(Duration::MAX, |left| Duration::from_secs(left) / 30);
        let deadline = Instant::now() + spare.min(LONGEST_SEARCH);
        let advice =
            engine::choose(&line, self.level, self.random.u64(..), &|| Instant::now() > deadline);
        Ok(advice.context("the bot has no move")?.played.to_string())
    }
}
