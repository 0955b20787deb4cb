//! An Othello engine that speaks the NBoard protocol on its standard input and output.

use std::time::{Duration, Instant};

use anyhow::anyhow;

use super::player::{Player, Turn};
use super::process::{Launch, Process};
use crate::formats::Quoted;
use crate::rules::{Move, Seat, Square};

const START: &str = "8 ---------------------------O*------*O--------------------------- *";

pub struct NboardEngine {
    process: Process,
    pings: u64,
}

impl NboardEngine {
    pub fn start(
        launch: &Launch,
        depth: u8,
        deadline: Option<Instant>,
    ) -> anyhow::Result<NboardEngine> {
        let mut engine = NboardEngine { process: Process::start(launch)?, pings: 0 };
        engine.process.send("nboard 2")?;
        engine.process.send(&format!("set depth {depth}"))?;
        engine.catch_up(deadline)?;
        Ok(engine)
    }

    /// Waits until the engine has read all that it was sent, and drops what it has said until then.
    fn catch_up(&mut self, deadline: Option<Instant>) -> anyhow::Result<()> {
        self.pings += 1;
        self.process.send(&format!("ping {}", self.pings))?;
        while self.process.line(deadline)? != format!("pong {}", self.pings) {}
        Ok(())
    }
}

/// The game so far. The protocol has no command for a clock, so what is left is given as the game's time.
fn ggf(turn: Turn<'_>) -> String {
    let mut game = "(;GM[Othello]PC[fliplog]PB[black]PW[white]RE[?]".to_owned();
    if let Some(left) = turn.time_left.map(|left| left.as_secs().max(1)) {
        game += &format!("TI[{}:{:02}]", left / 60, left % 60);
    }
    game += &format!("TY[8]BO[{START}]");
    for (seat, played) in turn.plies() {
        let square = played.map_or("PA".to_owned(), |played| played.to_string().to_uppercase());
        game += &format!("{}[{square}]", if seat == Seat::First { 'B' } else { 'W' });
    }
    game + ";)"
}

impl Player for NboardEngine {
    fn prepare(
        &mut self,
        _: u64,
        _: Option<Duration>,
        deadline: Option<Instant>,
    ) -> anyhow::Result<()> {
        self.catch_up(deadline)
    }

    fn choose(&mut self, turn: Turn<'_>) -> anyhow::Result<Option<Move>> {
        self.process.send(&format!("set game {}", ggf(turn)))?;
        self.catch_up(turn.deadline)?;
        self.process.send("go")?;
        loop {
            let line = self.process.line(turn.deadline)?;
            let Some(answer) = line.strip_prefix("===") else { continue };
            // Its value and its time follow after slashes, or in Edax's after blanks.
            let square = answer.trim().split(['/', ' ']).next().unwrap_or_default();
            let square = Square::named(&square.to_ascii_lowercase());
            let wrong = || anyhow!("the engine has a move, but answered {}", Quoted(&line));
            return Ok(Some(Move::Othello(square.ok_or_else(wrong)?)));
        }
    }
}
