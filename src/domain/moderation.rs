//! What moderators have done: one stream of events, and its fold.

use serde::{Deserialize, Serialize};

use crate::domain::game::{Addressee, Chat, GameId, Millis, Name, Person, Seq, Tag};
use crate::domain::revision::Revisions;

const MOST_LISTED: usize = 20;
/// Addresses change hands, so a ban weighs on one, and on a guest, only this long.
pub const SHORT_BAN_MS: Millis = 24 * 60 * 60_000;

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

/// What a moderator does. The parser, the command and the log share this value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Measure {
    /// A silence of 0 minutes ends an earlier one.
    Silence {
        name: Name,
        minutes: u64,
    },
    Kick {
        name: Name,
    },
    Ban {
        name: Name,
        /// All that the person has written is hidden too.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        hides: bool,
    },
    Unban {
        name: Name,
    },
    Hide {
        room: Room,
        line: Seq,
    },
    HideName {
        name: Name,
    },
    /// Hides a tournament's name and announcements.
    HideTournament {
        tournament: u64,
    },
    CancelTournament {
        tournament: u64,
    },
    /// Ends a game that nobody has joined.
    CancelGame {
        game: GameId,
    },
    /// Tells everybody who is connected.
    Announce {
        text: Chat,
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
    /// Who is silenced, and until when.
    silences: imbl::OrdMap<Addressee, Millis>,
    /// Which guests are banned, and until when. An account's ban is an event of the account.
    banned_guests: imbl::OrdMap<Person, Millis>,
    /// The names under which guests were silenced or banned, until that was lifted. From the oldest.
    restrained_guests: imbl::Vector<Name>,
    hidden: imbl::OrdSet<(Room, Seq)>,
    /// The latest measures, from the oldest.
    pub latest: imbl::Vector<ModerationEvent>,
}

impl Measure {
    /// Whom it is taken against.
    pub fn name_mut(&mut self) -> Option<&mut Name> {
        match self {
            Measure::Silence { name, .. }
            | Measure::Kick { name }
            | Measure::Ban { name, .. }
            | Measure::Unban { name }
            | Measure::HideName { name } => Some(name),
            Measure::Hide { .. }
            | Measure::HideTournament { .. }
            | Measure::CancelTournament { .. }
            | Measure::CancelGame { .. }
            | Measure::Announce { .. } => None,
        }
    }
}

impl ModerationEvent {
    pub fn revise(&mut self, revisions: &Revisions) {
        revisions.revise(&mut self.by, self.at);
        if let Some(name) = self.measure.name_mut() {
            revisions.revise(name, self.at);
        }
        if let Measure::Announce { text } = &mut self.measure
            && let Some(stand_in) = revisions.stand_in(&self.by, self.at)
        {
            *text = stand_in;
        }
    }

    /// When the silence ends, if the measure is one.
    pub fn until(&self) -> Option<Millis> {
        let Measure::Silence { minutes, .. } = self.measure else { return None };
        Some(if minutes == 0 { 0 } else { self.at.saturating_add(minutes.saturating_mul(60_000)) })
    }
}

impl Moderation {
    /// When a silence ends. 0 for one who has never been silenced.
    pub fn silenced_until(&self, addressee: &Addressee) -> Millis {
        self.silences.get(addressee).copied().unwrap_or(0)
    }

    /// When a ban ends. 0 for a guest who has never been banned.
    pub fn banned_until(&self, guest: Person) -> Millis {
        self.banned_guests.get(&guest).copied().unwrap_or(0)
    }

    /// The guest of that name, or with that tag, who was last silenced or banned.
    pub fn restrained_guest(&self, name: &Name, tag: Option<&Tag>) -> Option<&Name> {
        self.restrained_guests.iter().rev().find(|guest| match tag {
            Some(tag) => guest.person().is_some_and(|person| tag.fits(person)),
            None => guest.is_same(name),
        })
    }

    pub fn hides(&self, room: Room, line: Seq) -> bool {
        self.hidden.contains(&(room, line))
    }

    /// The announcements after event `seq`, as far as they are among the latest measures.
    pub fn announcements_after(&self, seq: Seq) -> impl Iterator<Item = (&Name, &Chat)> {
        let known = self.latest.len().saturating_sub(self.seq.saturating_sub(seq) as usize);
        self.latest.iter().skip(known).filter_map(|event| match &event.measure {
            Measure::Announce { text } => Some((&event.by, text)),
            _ => None,
        })
    }

    pub fn revise(&mut self, revisions: &Revisions) {
        for event in self.latest.iter_mut() {
            event.revise(revisions);
        }
        for guest in self.restrained_guests.iter_mut() {
            revisions.revise(guest, 0);
        }
    }

    /// None stands for an event that damage has made unknown.
    pub fn evolve(&mut self, event: Option<&ModerationEvent>) {
        self.seq += 1;
        let Some(event) = event else { return };
        match &event.measure {
            Measure::Silence { name, .. } => {
                self.silences.insert(name.addressee(), event.until().unwrap_or(0));
            }
            &Measure::Hide { room, line } => {
                self.hidden.insert((room, line));
            }
            Measure::Ban { name, .. } if let Some(guest) = name.guest_person() => {
                self.banned_guests.insert(guest, event.at + SHORT_BAN_MS);
            }
            Measure::Unban { name } if let Some(guest) = name.guest_person() => {
                self.banned_guests.remove(&guest);
            }
            _ => {}
        }
        if let Measure::Silence { name, .. } | Measure::Ban { name, .. } | Measure::Unban { name } =
            &event.measure
            && !name.is_account()
        {
            self.restrained_guests.retain(|guest| guest.addressee() != name.addressee());
            let banned_until = name.person().map_or(0, |guest| self.banned_until(guest));
            if banned_until.max(self.silenced_until(&name.addressee())) > event.at {
                self.restrained_guests.push_back(name.clone());
            }
        }
        self.latest.push_back(event.clone());
        if self.latest.len() > MOST_LISTED {
            self.latest.pop_front();
        }
    }
}
