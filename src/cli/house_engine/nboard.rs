//! The house bot's side of the NBoard protocol. It has no reply for an error, so that goes in `status`.

use std::io::{self, Write};
use std::time::Instant;

use super::dialect::Dialect;
use crate::cli::analyse::deepest;
use crate::cli::bots::HouseBot;
use crate::domain::game::{self, GameId};
use crate::formats::Quoted;
use crate::formats::records::pasted;
use crate::rules::{Line, Move, Square, othello};

pub struct Nboard {
    bot: HouseBot,
    line: Line,
    /// The side that is blocked has been said to pass.
    has_passed: bool,
}

/// Whether the last move of a game in GGF is a pass.
fn ends_in_pass(ggf: &str) -> bool {
    let last = ggf.rsplit_once('[').map_or("", |(_, last)| last);
    last.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("pa"))
}

impl Nboard {
    pub fn new(bot: HouseBot) -> Nboard {
        Nboard { bot, line: Line::othello(othello::Position::START), has_passed: false }
    }

    fn must_pass(&self) -> bool {
        self.line.ending().is_some() || (self.line.must_pass() && !self.has_passed)
    }

    fn set_game(&mut self, ggf: &str) -> anyhow::Result<()> {
        self.line = game::replay(GameId::UNLOGGED, pasted(ggf)?)?.line().clone();
        self.has_passed = ends_in_pass(ggf);
        Ok(())
    }

    /// A value and a time may follow the move, after slashes.
    fn play(&mut self, text: &str) -> anyhow::Result<()> {
        let square = text.split('/').next().unwrap_or_default().trim().to_ascii_lowercase();
        match Square::named(&square) {
            Some(square) => self.line.play(Move::Othello(square))?,
            None if square.starts_with("pa") && self.must_pass() => {}
            None => anyhow::bail!("it is no move here"),
        }
        self.has_passed = square.starts_with("pa");
        Ok(())
    }

    /// The move is not made, since the other side sends it back.
    fn go(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let began = Instant::now();
        let advice = if self.must_pass() { None } else { self.bot.think(&self.line, None) };
        let Some(advice) = advice else { return writeln!(out, "=== PA") };
        let square = advice.played.to_string().to_uppercase();
        writeln!(
            out,
            "=== {square}/{}/{:.2}",
            advice.lead.unwrap_or(0),
            began.elapsed().as_secs_f64()
        )
    }

    fn hint(&self, moves: usize, out: &mut dyn Write) -> io::Result<()> {
        let values =
            deepest(&self.line, self.bot.time_for_move(None), self.bot.strength.most_depth);
        let depth = if values.is_exact { "100%".to_owned() } else { values.depth.to_string() };
        if !self.must_pass() {
            for value in values.moves.iter().take(moves) {
                let square = value.played.to_string().to_uppercase();
                writeln!(out, "search {square} {} 0 {depth}", value.lead)?;
            }
        } else if let Some(best) = values.moves.first() {
            writeln!(out, "search PA {} 0 {depth}", -best.lead)?;
        }
        writeln!(out, "status")
    }
}

impl Dialect for Nboard {
    fn answer(&mut self, line: &str, out: &mut dyn Write) -> io::Result<bool> {
        let command = line.strip_prefix("set ").unwrap_or(line).trim_start();
        let (name, argument) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        let argument = argument.trim();
        let mut outcome = Ok(());
        match name {
            "nboard" => writeln!(out, "set myname fliplog{}", self.bot.strength.level.get())?,
            "depth" => self.bot.strength.most_depth = argument.parse().unwrap_or(u8::MAX).max(1),
            "game" => outcome = self.set_game(argument),
            "move" => outcome = self.play(argument),
            "ping" => writeln!(out, "pong {}", argument.parse::<i64>().unwrap_or(0))?,
            "go" => self.go(out)?,
            "hint" => self.hint(argument.parse().unwrap_or(1), out)?,
            "learn" => writeln!(out, "learned")?,
            "quit" => return Ok(false),
            // The protocol has engines ignore what they do not know.
            _ => {}
        }
        if let Err(error) = outcome {
            writeln!(out, "status {} was left out: {error}", Quoted(line))?;
        }
        Ok(true)
    }
}
