//! Events as JSON. The wire and `fliplog log --json` both show exactly this.

use std::fmt::Display;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Event, Fact, GameId, Name, Offer, Outcome, Reason, Seq, Terms};
use crate::rules::{Kind, Position, Seat};

/// An event with what places it.
pub struct EventJson<'a> {
    pub game: GameId,
    pub kind: Kind,
    pub seq: Seq,
    pub event: &'a Event,
}

impl Serialize for EventJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let kind = self.kind;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("event", tag(&self.event.fact))?;
        map.serialize_entry("game", &self.game)?;
        map.serialize_entry("seq", &self.seq)?;
        map.serialize_entry("at", &self.event.at)?;
        match &self.event.fact {
            Fact::Created(setup) => {
                let line = setup.start.line();
                map.serialize_entry("kind", kind.name())?;
                map.serialize_entry("size", &setup.start.size())?;
                map.serialize_entry("solo", &setup.seat.is_none())?;
                map.serialize_entry("board", &Rows(&line.position()))?;
                map.serialize_entry("turn", line.turn().name(kind))?;
                map.serialize_entry("seat", &setup.seat.map(|seat| seat.name(kind)))?;
                name_fields(&mut map, &setup.creator.name)?;
                map.serialize_entry("source", setup.source.name())?;
            }
            Fact::Started { seat, joiner } => {
                map.serialize_entry("seat", seat.name(kind))?;
                name_fields(&mut map, &joiner.name)?;
            }
            Fact::Moved { seat, played } => {
                map.serialize_entry("seat", seat.name(kind))?;
                map.serialize_entry("move", &AsText(played))?;
            }
            Fact::Passed { seat } => map.serialize_entry("seat", seat.name(kind))?,
            Fact::Offered(offer) => offer_fields(&mut map, kind, offer.seat, offer.terms)?,
            Fact::Declined { seat, terms } => offer_fields(&mut map, kind, *seat, *terms)?,
            Fact::Withdrawn { offer, lapsed } => {
                offer_fields(&mut map, kind, offer.seat, offer.terms)?;
                if *lapsed {
                    map.serialize_entry("lapsed", &true)?;
                }
            }
            Fact::Undone { to } => map.serialize_entry("to", to)?,
            Fact::Finished(outcome) => outcome_fields(&mut map, kind, outcome)?,
        }
        map.end()
    }
}

fn tag(fact: &Fact) -> &'static str {
    match fact {
        Fact::Created(_) => "created",
        Fact::Started { .. } => "started",
        Fact::Moved { .. } => "moved",
        Fact::Passed { .. } => "passed",
        Fact::Offered(_) => "offered",
        Fact::Declined { .. } => "declined",
        Fact::Withdrawn { .. } => "withdrawn",
        Fact::Undone { .. } => "undone",
        Fact::Finished(_) => "finished",
    }
}

fn name_fields<M: SerializeMap>(map: &mut M, name: &Name) -> Result<(), M::Error> {
    map.serialize_entry("name", name.as_str())?;
    map.serialize_entry("identity", "guest")
}

fn offer_fields<M: SerializeMap>(
    map: &mut M,
    kind: Kind,
    seat: Seat,
    terms: Terms,
) -> Result<(), M::Error> {
    map.serialize_entry("seat", seat.name(kind))?;
    match terms {
        Terms::Draw => map.serialize_entry("offer", "draw"),
        Terms::Undo { to } => {
            map.serialize_entry("offer", "undo")?;
            map.serialize_entry("to", &to)
        }
    }
}

fn outcome_fields<M: SerializeMap>(
    map: &mut M,
    kind: Kind,
    outcome: &Outcome,
) -> Result<(), M::Error> {
    map.serialize_entry("winner", &outcome.winner.map(|seat| seat.name(kind)))?;
    map.serialize_entry("reason", outcome.reason.name())?;
    if let Some((discs, score)) = outcome.discs.zip(outcome.score()) {
        map.serialize_entry("discs", &BySeat(kind, discs))?;
        map.serialize_entry("score", &BySeat(kind, score))?;
    }
    match outcome.reason {
        Reason::Repeat(repeat) => {
            map.serialize_entry("repeats", &repeat.earlier)?;
            map.serialize_entry("rotation", &repeat.rotation.degrees())
        }
        Reason::Expired => map.serialize_entry("expired", &true),
        _ => Ok(()),
    }
}

/// The fields of `finished`, as an object of their own.
pub struct OutcomeJson(pub Kind, pub Outcome);

impl Serialize for OutcomeJson {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        outcome_fields(&mut map, self.0, &self.1)?;
        map.end()
    }
}

/// The fields of `offered`, as an object of their own.
pub struct OfferJson(pub Kind, pub Offer);

impl Serialize for OfferJson {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        offer_fields(&mut map, self.0, self.1.seat, self.1.terms)?;
        map.end()
    }
}

/// An object with the seats' names as its keys.
pub struct BySeat<T>(pub Kind, pub [T; 2]);

impl<T: Serialize> Serialize for BySeat<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Seat::BOTH.iter().map(|seat| seat.name(self.0)).zip(&self.1))
    }
}

/// A board as a list of rows.
pub struct Rows<'a>(pub &'a Position);

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.rows())
    }
}

/// A value as the string that it prints as.
pub struct AsText<T>(pub T);

impl<T: Display> Serialize for AsText<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}
