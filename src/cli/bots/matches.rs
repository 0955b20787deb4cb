//! Plays two players against each other through a server, each opening with both colours.

use std::io::Write;

use anyhow::Context;
use serde_json::Value;

use super::connection::{Connection, granted, text};
use super::elo::Estimate;
use super::player::Player;
use super::score::Total;
use super::turn::{self, Seated};

pub struct Side {
    /// For the report. The server gets as much of it as can be a name.
    pub label: String,
    pub player: Box<dyn Player>,
}

pub struct Match {
    pub address: String,
    pub sides: [Side; 2],
    /// The number of the opening for each pair of games.
    pub openings: Vec<u16>,
    /// Further words for `new`.
    pub terms: String,
}

impl Match {
    /// Writes a line for each game, and then the score so far, even after a failure.
    pub fn run(&mut self, out: &mut impl Write) -> anyhow::Result<()> {
        let mut total = Total::default();
        let mut pairs = Vec::new();
        let outcome = self.play_all(&mut total, &mut pairs, out);
        if total.ended() > 0 {
            let [first, second] = self.sides.each_ref().map(|side| &side.label);
            writeln!(out, "{first} against {second}: {total}")?;
            writeln!(out, "Elo difference: {}", Estimate(&pairs))?;
        }
        outcome
    }

    fn connect(&self, side: usize) -> anyhow::Result<Connection> {
        let mut server = Connection::open(&self.address)
            .with_context(|| format!("cannot reach {}", self.address))?;
        let is_in_name = |mark: char| mark.is_ascii_alphanumeric() || mark == '_';
        let name = self.sides[side].label.chars().map(|it| if is_in_name(it) { it } else { '-' });
        // If that is taken or no name, it plays as a guest with none.
        server.ask(&format!("name {}", name.take(20).collect::<String>()))?;
        Ok(server)
    }

    fn play_all(
        &mut self,
        total: &mut Total,
        pairs: &mut Vec<f64>,
        out: &mut impl Write,
    ) -> anyhow::Result<()> {
        let mut servers = [self.connect(0)?, self.connect(1)?];
        for opening in self.openings.clone() {
            let before = total.halves();
            for colour in ["black", "white"] {
                let (game, result) = self.play(&mut servers, opening, colour)?;
                let reason = match text(&result["reason"]) {
                    "no-moves" => String::new(),
                    other => format!(" ({other})"),
                };
                let first = &self.sides[0].label;
                let result = total.add(&result, colour);
                writeln!(
                    out,
                    "game {game}, opening {opening}: {first} as {colour} {result}{reason}"
                )?;
                out.flush()?;
            }
            pairs.push((total.halves() - before) as f64 / 4.0);
        }
        Ok(())
    }

    /// The first side has that `colour`. Gives the game's number and its result.
    fn play(
        &mut self,
        servers: &mut [Connection; 2],
        opening: u16,
        colour: &str,
    ) -> anyhow::Result<(u64, Value)> {
        let new =
            format!("new othello vs anyone private as {colour} opening {opening} {}", self.terms);
        let host = granted(servers[0].ask(&new)?)?;
        let game = host["game"].as_u64().context("the server names no game")?;
        let guest =
            granted(servers[1].ask(&format!("join {game} invite {}", text(&host["invite"])))?)?;
        let mut seats =
            [host, guest].map(|reply| Seated::new(game, text(&reply["seat"]), String::new()));
        let mut side = 0;
        loop {
            let board = granted(servers[side].ask(&format!("board {game}"))?)?;
            if board["status"] == "finished" {
                for server in servers {
                    server.ask(&format!("{game}: Q"))?;
                    server.forget_pushes();
                }
                return Ok((game, board["result"].clone()));
            }
            side = usize::from(board["turn"] != colour);
            let Side { label, player } = &mut self.sides[side];
            let server = &mut servers[side];
            let log = granted(server.ask(&format!("log {game}"))?)?;
            let line = turn::choose(&mut **player, &mut seats[side], &board, &log)
                .context(label.clone())?;
            let reply = server.ask(&line)?;
            if reply["error"] != "game-over" {
                granted(reply).with_context(|| format!("{label}, in game {game}"))?;
            }
        }
    }
}
