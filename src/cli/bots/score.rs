//! Results as the engine sees them, with its own discs first.

use std::cmp::Ordering;
use std::fmt;

use serde_json::Value;

#[derive(Clone, Default)]
pub struct Total {
    pub won: u64,
    pub lost: u64,
    pub drawn: u64,
    cancelled: u64,
    pub discs: [u64; 2],
}

impl Total {
    /// Counts a game that a server has ended, and gives its result in words.
    pub fn add_result(&mut self, result: &Value, colour: &str) -> String {
        let outcome = match result["winner"].as_str() {
            Some(winner) if winner == colour => Ordering::Greater,
            Some(_) => Ordering::Less,
            None if result["reason"] == "aborted" => {
                self.cancelled += 1;
                return "cancelled".to_owned();
            }
            None => Ordering::Equal,
        };
        let other = if colour == "black" { "white" } else { "black" };
        let [own, other] = [colour, other].map(|seat| result["score"][seat].as_u64());
        self.add(outcome, own.zip(other).map(Into::into))
    }

    /// Counts a game, and gives its result in words.
    pub fn add(&mut self, outcome: Ordering, discs: Option<[u64; 2]>) -> String {
        let (verb, count) = match outcome {
            Ordering::Greater => ("won", &mut self.won),
            Ordering::Less => ("lost", &mut self.lost),
            Ordering::Equal => ("drawn", &mut self.drawn),
        };
        *count += 1;
        let Some([own, other]) = discs else { return verb.to_owned() };
        self.discs = [self.discs[0].saturating_add(own), self.discs[1].saturating_add(other)];
        format!("{verb}, {own}-{other}")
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
