//! Whatever chooses a side's moves.

use std::time::{Duration, Instant};

use anyhow::Context;

use crate::engine::{self, Advice, Strength};
use crate::rules::{Kind, Line, Move, Seat};

/// As on a server.
const LONGEST_SEARCH: Duration = Duration::from_millis(900);

/// A move, or with none a pass.
pub type Ply = (Seat, Option<Move>);

/// A player's turn in a game of Othello from the usual start.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub line: &'a Line,
    /// What is on the player's clock.
    pub time_left: Option<Duration>,
    /// An engine that has not answered by then has failed.
    pub deadline: Option<Instant>,
}

impl Turn<'_> {
    pub fn seat(&self) -> Seat {
        self.line.mover()
    }

    /// The moves so far, with every pass up to this turn.
    pub fn plies(&self) -> Vec<Ply> {
        let mut plies: Vec<Ply> = Vec::new();
        let moves = self.line.moves().iter().map(|&(seat, played)| (seat, Some(played)));
        for (seat, played) in moves.chain([(self.seat(), None)]) {
            if seat != Seat::after(plies.len()) {
                plies.push((seat.other(), None));
            }
            plies.extend(played.map(|played| (seat, Some(played))));
        }
        plies
    }
}

pub fn colour(seat: Seat) -> &'static str {
    seat.name(Kind::Othello)
}

pub trait Player {
    /// It is told each game, with what is on its clock at the start, at least once.
    fn prepare(
        &mut self,
        game: u64,
        clock: Option<Duration>,
        deadline: Option<Instant>,
    ) -> anyhow::Result<()>;

    /// Its move, which may be illegal. None if it resigns.
    fn choose(&mut self, turn: Turn<'_>) -> anyhow::Result<Option<Move>>;
}

/// The house bot, run in this process.
pub struct HouseBot {
    pub strength: Strength,
    /// How long it thinks if its clock allows. With none, it does as on a server.
    pub move_time: Option<Duration>,
    pub random: fastrand::Rng,
}

impl HouseBot {
    pub fn time_for_move(&self, time_left: Option<Duration>) -> Duration {
        let time_left = time_left.unwrap_or(Duration::MAX);
        match self.move_time {
            Some(wanted) => wanted.min(time_left / 4),
            None => LONGEST_SEARCH.min(time_left / 30),
        }
    }

    /// None if the line has ended.
    pub fn think(&mut self, line: &Line, time_left: Option<Duration>) -> Option<Advice> {
        let deadline = Instant::now() + self.time_for_move(time_left);
        engine::choose(line, self.strength, self.random.u64(..), &|| Instant::now() > deadline)
    }
}

impl Player for HouseBot {
    fn prepare(&mut self, _: u64, _: Option<Duration>, _: Option<Instant>) -> anyhow::Result<()> {
        Ok(())
    }

    fn choose(&mut self, turn: Turn<'_>) -> anyhow::Result<Option<Move>> {
        Ok(Some(self.think(turn.line, turn.time_left).context("the bot has no move")?.played))
    }
}
