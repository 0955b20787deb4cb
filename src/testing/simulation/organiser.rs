//! The client that opens the one tournament, starts it, and rules on its games.

use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use super::Checked;
use super::connection::{Connection, Mishap};
use super::member::Member;
use super::scenario::Surroundings;
use crate::domain::tournament::Score;
use crate::store::{Stream, StreamKind};

pub const TOURNAMENT: Stream = Stream { kind: StreamKind::TOURNAMENT, id: 1 };

pub struct Organiser {
    /// The words after `tournament new`.
    pub plan: String,
    pub random: Rng,
}

/// The games of the latest round in a reply to `standings`.
pub fn latest_boards(standings: &Value) -> &[Value] {
    let round = standings["pairings"].as_array().and_then(|rounds| rounds.last());
    round.and_then(|round| round["games"].as_array()).map_or(&[], Vec::as_slice)
}

impl Organiser {
    pub async fn act(&mut self, around: Surroundings<'_>) -> Checked {
        loop {
            if let Err(Mishap::Broken(promise)) = self.attend(around).await {
                return Err(format!("the organiser: {promise}"));
            }
            tokio::time::sleep(Duration::from_millis(300)).await;
        }
    }

    async fn attend(&mut self, around: Surroundings<'_>) -> Result<(), Mishap> {
        let mut connection = Connection::open(around.life, around.oracle).await?;
        Member::ORGANISER.log_in(&mut connection).await?;
        loop {
            let standings = connection.ask("standings 1").await?;
            if let Some((line, event)) = self.choose(&standings)
                && connection.request(&line, &[]).await?.is_some()
            {
                around.oracle.borrow_mut().promise(TOURNAMENT, event);
            }
            let longest = if standings["status"].is_null() { 400 } else { 1_500 };
            tokio::time::sleep(Duration::from_millis(self.random.u64(100..longest))).await;
        }
    }

    /// A command, and the event that it is to log.
    fn choose(&mut self, standings: &Value) -> Option<(String, Value)> {
        if standings["error"] == "unknown-tournament" {
            return Some((format!("tournament new {}", self.plan), json!({"event": "opened"})));
        } else if standings["status"] == "open" && standings["entrants"].as_u64() >= Some(3) {
            return Some(("tournament start 1".to_owned(), json!({"event": "started"})));
        }
        let board = self.random.choice(latest_boards(standings)).filter(|_| self.random.bool())?;
        let (game, score) = (&board["game"], self.random.choice(["1-0", "0-1", "draw", "0-0"])?);
        let event = json!({"event": "corrected", "game": game, "score": Score::parse(score)});
        Some((format!("tournament result 1 {game} {score}"), event))
    }
}
