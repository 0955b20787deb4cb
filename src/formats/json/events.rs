//! A game's events as JSON.

use serde::Serialize;

use super::{BySeat, ConditionsJson, NameJson, Object, OfferJson, ResultJson, is_false, put};
use crate::domain::game::{
    Event, EventKind, GameId, Manner, Millis, Name, Offer, Origin, Provenance, Seq, Setup,
};
use crate::rules::{Kind, othello};

/// One line for each of the events that follow event `after`.
pub fn put_events(out: &mut Vec<u8>, game: GameId, kind: Kind, after: Seq, events: &[Event]) {
    for (event, seq) in events.iter().zip(after + 1..) {
        put_event(out, game, kind, seq, event);
        out.push(b'\n');
    }
}

/// Nearly every event is a move, so that one is written by hand.
pub fn put_event(out: &mut Vec<u8>, game: GameId, kind: Kind, seq: Seq, event: &Event) {
    if let EventKind::Moved { seat, played, spent } = event.kind {
        Object::new(out)
            .with("event", "moved")
            .with("game", game)
            .with("seq", seq)
            .with("at", event.at)
            .with("seat", seat.name(kind))
            .with("move", played)
            .with_some("spent_ms", spent)
            .end();
    } else {
        put(out, &GameEventJson::new(game, kind, seq, event));
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum GameEventJson<'a> {
    Created {
        #[serde(flatten)]
        stamp: StampJson,
        #[serde(flatten)]
        setup: Box<SetupJson<'a>>,
    },
    Started {
        #[serde(flatten)]
        stamp: StampJson,
        seat: &'static str,
        #[serde(flatten)]
        joiner: NameJson<'a>,
    },
    Awaited {
        #[serde(flatten)]
        stamp: StampJson,
        seat: &'static str,
    },
    Reclaimed {
        #[serde(flatten)]
        stamp: StampJson,
        seat: &'static str,
    },
    Arrived {
        #[serde(flatten)]
        stamp: StampJson,
        seat: &'static str,
    },
    Moved {
        #[serde(flatten)]
        stamp: StampJson,
        seat: &'static str,
        #[serde(rename = "move")]
        played: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        spent_ms: Option<u32>,
    },
    Passed {
        #[serde(flatten)]
        stamp: StampJson,
        seat: &'static str,
    },
    Offered {
        #[serde(flatten)]
        stamp: StampJson,
        #[serde(flatten)]
        offer: OfferJson,
    },
    Declined {
        #[serde(flatten)]
        stamp: StampJson,
        #[serde(flatten)]
        offer: OfferJson,
    },
    Withdrawn {
        #[serde(flatten)]
        stamp: StampJson,
        #[serde(flatten)]
        offer: OfferJson,
        #[serde(default, skip_serializing_if = "is_false")]
        lapsed: bool,
    },
    Undone {
        #[serde(flatten)]
        stamp: StampJson,
        to: u8,
    },
    Finished {
        #[serde(flatten)]
        stamp: StampJson,
        #[serde(flatten)]
        result: ResultJson,
    },
    Corrected {
        #[serde(flatten)]
        stamp: StampJson,
        winner: Option<&'static str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        score: Option<BySeat<u8>>,
        #[serde(default, skip_serializing_if = "is_false")]
        double_forfeit: bool,
    },
    Said {
        #[serde(flatten)]
        stamp: StampJson,
        seat: &'static str,
        text: &'a str,
    },
    Hidden {
        #[serde(flatten)]
        stamp: StampJson,
        line: Seq,
    },
    Readmitted {
        #[serde(flatten)]
        stamp: StampJson,
        seat: &'static str,
    },
    Outage {
        #[serde(flatten)]
        stamp: StampJson,
        ms: Millis,
    },
    SetBack {
        #[serde(flatten)]
        stamp: StampJson,
        ms: Millis,
    },
    Retracted {
        #[serde(flatten)]
        stamp: StampJson,
    },
}

/// The fields that place an event. Each variant repeats it, so that it follows the tag.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StampJson {
    game: GameId,
    seq: Seq,
    at: Millis,
}

impl<'a> GameEventJson<'a> {
    pub fn new(game: GameId, kind: Kind, seq: Seq, event: &'a Event) -> Self {
        let stamp = StampJson { game, seq, at: event.at };
        match event.kind {
            EventKind::Created(ref setup) => {
                Self::Created { stamp, setup: Box::new(SetupJson::new(setup)) }
            }
            EventKind::Started { seat, ref joiner } => {
                Self::Started { stamp, seat: seat.name(kind), joiner: NameJson::new(&joiner.name) }
            }
            EventKind::Awaited { seat } => Self::Awaited { stamp, seat: seat.name(kind) },
            EventKind::Reclaimed { seat } => Self::Reclaimed { stamp, seat: seat.name(kind) },
            EventKind::Arrived { seat } => Self::Arrived { stamp, seat: seat.name(kind) },
            EventKind::Moved { seat, played, spent } => Self::Moved {
                stamp,
                seat: seat.name(kind),
                played: played.to_string(),
                spent_ms: spent,
            },
            EventKind::Passed { seat } => Self::Passed { stamp, seat: seat.name(kind) },
            EventKind::Offered(offer) => {
                Self::Offered { stamp, offer: OfferJson::new(kind, offer) }
            }
            EventKind::Declined { seat, terms } => {
                Self::Declined { stamp, offer: OfferJson::new(kind, Offer { seat, terms }) }
            }
            EventKind::Withdrawn { offer, lapsed } => {
                Self::Withdrawn { stamp, offer: OfferJson::new(kind, offer), lapsed }
            }
            EventKind::Undone { to } => Self::Undone { stamp, to },
            EventKind::Finished(outcome, _) => {
                Self::Finished { stamp, result: ResultJson::new(kind, outcome) }
            }
            EventKind::Corrected { score } => Self::Corrected {
                stamp,
                winner: othello::leader(score).map(|seat| seat.name(kind)),
                score: (kind == Kind::Othello).then(|| BySeat::new(kind, score)),
                double_forfeit: score == [0, 0],
            },
            EventKind::Said { seat, ref text } => {
                Self::Said { stamp, seat: seat.name(kind), text: text.as_str() }
            }
            EventKind::Hidden { said } => Self::Hidden { stamp, line: said },
            EventKind::Readmitted { seat, .. } => Self::Readmitted { stamp, seat: seat.name(kind) },
            EventKind::Outage { millis } => Self::Outage { stamp, ms: millis },
            EventKind::SetBack { millis } => Self::SetBack { stamp, ms: millis },
            EventKind::Retracted { .. } => Self::Retracted { stamp },
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SetupJson<'a> {
    kind: &'static str,
    size: u8,
    solo: bool,
    board: Vec<String>,
    turn: &'static str,
    seat: Option<&'static str>,
    #[serde(flatten)]
    creator: NameJson<'a>,
    source: &'static str,
    #[serde(flatten)]
    conditions: ConditionsJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    parent: Option<GameId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    parent_moves: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    record: Option<ProvenanceJson<'a>>,
}

impl<'a> SetupJson<'a> {
    fn new(setup: &'a Setup) -> Self {
        let kind = setup.start.kind();
        let line = setup.start.line();
        let (parent, parent_moves) = match setup.origin {
            Origin::Forked { parent, moves } => {
                ((parent != GameId::UNLOGGED).then_some(parent), Some(moves))
            }
            _ => (None, None),
        };
        SetupJson {
            kind: kind.name(),
            size: setup.start.size(),
            solo: setup.seat.is_none(),
            board: line.position().rows().collect(),
            turn: line.turn().name(kind),
            seat: setup.seat.map(|seat| seat.name(kind)),
            creator: NameJson::new(&setup.creator.name),
            source: setup.origin.source().name(),
            conditions: ConditionsJson::new(&setup.conditions),
            parent,
            parent_moves,
            record: setup.origin.provenance().map(|record| ProvenanceJson::new(kind, record)),
        }
    }
}

/// What an imported record says of its game.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ProvenanceJson<'a> {
    event: Option<&'a str>,
    date: Option<String>,
    result: Option<VerdictJson>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct VerdictJson {
    winner: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    score: Option<BySeat<u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    by: Option<&'static str>,
}

impl<'a> ProvenanceJson<'a> {
    fn new(kind: Kind, provenance: &'a Provenance) -> Self {
        ProvenanceJson {
            event: provenance.event.as_ref().map(Name::as_str),
            date: provenance.date.map(|date| date.to_string()),
            result: provenance.result.map(|verdict| VerdictJson {
                winner: verdict.winner.map(|seat| seat.name(kind)),
                score: verdict.score.map(|score| BySeat::new(kind, score)),
                by: verdict.manner.map(Manner::name),
            }),
        }
    }
}
