//! What the clients were told, and the check of it against the log.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde_json::Value;

use super::player::Player;
use crate::formats::json::EventJson;
use crate::formats::json::Json;
use crate::game::{EventKind, Game, GameId, Sides, Terms};
use crate::repository;
use crate::rules::Seat;
use crate::store::Store;

/// How often each thing happened, to show that the faults reach the clients.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub acknowledged: usize,
    pub duplicates: usize,
    pub unavailable: usize,
    pub hung_up: usize,
    pub torn_batches: usize,
    pub failed_starts: usize,
}

impl Tally {
    pub fn add(&mut self, other: &Tally) {
        self.acknowledged += other.acknowledged;
        self.duplicates += other.duplicates;
        self.unavailable += other.unavailable;
        self.hung_up += other.hung_up;
        self.torn_batches += other.torn_batches;
        self.failed_starts += other.failed_starts;
    }
}

#[derive(Default)]
pub struct Oracle {
    /// Each event's line, by game and seq.
    shown: BTreeMap<(u64, u64), String>,
    /// The game that the host has opened for the guest.
    pub invitation: Option<u64>,
    pub tally: Tally,
}

impl Oracle {
    pub fn see(&mut self, event: &Value, line: &str) -> Result<(), String> {
        let place = (event["game"].as_u64().unwrap(), event["seq"].as_u64().unwrap());
        let first = self.shown.entry(place).or_insert_with(|| line.to_owned());
        if first == line { Ok(()) } else { Err(format!("{first} was shown, and then {line}")) }
    }
}

/// Checks the store against all that the players were shown and all that they were promised.
pub async fn check(
    oracle: &RefCell<Oracle>,
    store: &dyn Store,
    players: &[Player],
) -> Result<(), String> {
    let shown = oracle.borrow().shown.clone();
    crate::projections::replay_all(store).await.map_err(|error| error.to_string())?;
    let mut games = BTreeMap::new();
    for (&(game, seq), line) in &shown {
        if let Entry::Vacant(entry) = games.entry(game) {
            entry.insert(repository::load(store, GameId(game)).await.map_err(|it| it.to_string())?);
        }
        if games[&game].as_ref().and_then(|game| event_line(game, seq)).as_ref() != Some(line) {
            return Err(format!("{line} was shown, and is not in the log"));
        }
    }
    for player in players {
        let Some(game) = player.game.and_then(|game| games.get(&game)?.as_ref()) else { continue };
        let logged = commands_by(game, player.sides());
        let with_doubt = [&player.acknowledged[..], player.in_doubt().as_slice()].concat();
        if logged != player.acknowledged && logged != with_doubt {
            return Err(format!(
                "{:?} were acknowledged, and {logged:?} logged",
                player.acknowledged
            ));
        }
    }
    Ok(())
}

fn event_line(game: &Game, seq: u64) -> Option<String> {
    let event = game.since(seq - 1).first()?;
    let mut line = Vec::new();
    EventJson { game: game.id(), kind: game.kind(), seq, event }.put(&mut line);
    String::from_utf8(line).ok()
}

/// The commands of these sides, read back from the log.
fn commands_by(game: &Game, sides: Sides) -> Vec<String> {
    let mut offerer = Seat::First;
    let commands = game.log().iter().filter_map(|event| match event.kind {
        EventKind::Moved { seat, played, .. } => Some((seat, played.to_string())),
        EventKind::Offered(offer) => {
            offerer = offer.seat;
            Some((offer.seat, if offer.terms == Terms::Draw { "draw" } else { "undo" }.to_owned()))
        }
        EventKind::Declined { seat, .. } => Some((seat, "decline".to_owned())),
        EventKind::Withdrawn { offer, lapsed: false } => Some((offer.seat, "withdraw".to_owned())),
        EventKind::Undone { .. } => {
            Some((offerer.other(), if game.is_solo() { "undo" } else { "accept" }.to_owned()))
        }
        _ => None,
    });
    commands.filter(|&(seat, _)| sides.include(seat)).map(|(_, command)| command).collect()
}
