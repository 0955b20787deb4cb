//! Results as the engine sees them, with its own discs first.

use std::fmt;

use serde_json::Value;

use super::player::opponent;

#[derive(Default)]
pub struct Total {
    won: u64,
    lost: u64,
    drawn: u64,
    cancelled: u64,
    discs: [u64; 2],
}

impl Total {
    /// Counts a game, and gives its result in words.
    pub fn add(&mut self, result: &Value, colour: &str) -> String {
        let (verb, count) = match result["winner"].as_str() {
            Some(winner) if winner == colour => ("won", &mut self.won),
            Some(_) => ("lost", &mut self.lost),
            None if result["reason"] == "aborted" => ("cancelled", &mut self.cancelled),
            None => ("drawn", &mut self.drawn),
        };
        *count += 1;
        match [colour, opponent(colour)].map(|seat| result["score"][seat].as_u64()) {
            [Some(own), Some(other)] if verb != "cancelled" => {
                self.discs =
                    [self.discs[0].saturating_add(own), self.discs[1].saturating_add(other)];
                format!("{verb}, {own}-{other}")
            }
            _ => verb.to_owned(),
        }
    }

    /// The games that were not cancelled.
    pub fn played(&self) -> u64 {
        self.won + self.lost + self.drawn
    }

    /// The half points won.
    pub fn halves(&self) -> u64 {
        2 * self.won + self.drawn
    }

    pub fn ended(&self) -> u64 {
        self.played() + self.cancelled
    }
}

impl fmt::Display for Total {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Total { won, lost, drawn, cancelled, discs: [own, other] } = self;
        write!(out, "{won} won, {lost} lost, {drawn} drawn, ")?;
        if *cancelled > 0 {
            write!(out, "{cancelled} cancelled, ")?;
        }
        write!(out, "{own}-{other} in discs")
    }
}
