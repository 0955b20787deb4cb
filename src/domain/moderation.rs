//! What moderators have done: one stream of events, and its fold.

use serde::{Deserialize, Serialize};

use crate::domain::game::{GameId, Millis, Name, Seq};

const MOST_LISTED: usize = 20;

/// Where lines of chat are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Room {
    Lobby,
    /// The watchers' talk at that game.
    Talk(GameId),
    /// What its players said. Those lines are its events, so hiding one is an event there too.
    Log(GameId),
}

/// It is the same value from the parser to the log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum Measure {
    /// For no minutes, it ends a silence.
    Silence {
        name: Name,
        minutes: u64,
    },
    Kick {
        name: Name,
    },
    Ban {
        name: Name,
    },
    Unban {
        name: Name,
    },
    Hide {
        room: Room,
        line: Seq,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModerationEvent {
    pub at: Millis,
    pub by: Name,
    pub measure: Measure,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Moderation {
    pub seq: Seq,
    /// By the name in lower case, until when.
    silences: imbl::OrdMap<String, Millis>,
    hidden: imbl::OrdSet<(Room, Seq)>,
    /// From the oldest.
    pub latest: imbl::Vector<ModerationEvent>,
}

impl ModerationEvent {
    /// Of a silence.
    pub fn until(&self) -> Option<Millis> {
        let Measure::Silence { minutes, .. } = self.measure else { return None };
        Some(if minutes == 0 { 0 } else { self.at.saturating_add(minutes.saturating_mul(60_000)) })
    }
}

impl Moderation {
    /// The name is in lower case.
    pub fn silenced_until(&self, name: &str) -> Millis {
        self.silences.get(name).copied().unwrap_or(0)
    }

    pub fn hides(&self, room: Room, line: Seq) -> bool {
        self.hidden.contains(&(room, line))
    }

    /// None stands for an event that damage has made unknown.
    pub fn evolve(&mut self, event: Option<&ModerationEvent>) {
        self.seq += 1;
        let Some(event) = event else { return };
        match &event.measure {
            Measure::Silence { name, .. } => {
                self.silences.extend(event.until().map(|it| (name.folded(), it)))
            }
            &Measure::Hide { room, line } => _ = self.hidden.insert((room, line)),
            Measure::Kick { .. } | Measure::Ban { .. } | Measure::Unban { .. } => {}
        }
        self.latest.push_back(event.clone());
        if self.latest.len() > MOST_LISTED {
            self.latest.pop_front();
        }
    }
}
