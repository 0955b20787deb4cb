//! A position of a game, as `board` and a replay show it.

use serde::Serialize;

use crate::domain::game::{Event, GameId, Name, Scene, Seq, View};
use crate::formats::json::{
    BySeat, ConditionsJson, GameEventJson, OfferJson, ResultJson, SeatingJson, is_false,
};
use crate::rules::{Position, Seat};

/// The game that a line is about, and its last event.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AboutJson {
    game: GameId,
    seq: Seq,
}

impl AboutJson {
    pub fn new(view: &View) -> Self {
        AboutJson { game: view.game, seq: view.seq }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PositionJson<'a> {
    #[serde(flatten)]
    about: AboutJson,
    kind: &'static str,
    size: u8,
    solo: bool,
    board: Vec<String>,
    moves: usize,
    turn: Option<&'static str>,
    status: &'static str,
    #[serde(flatten)]
    seating: SeatingJson<'a>,
    offer: Option<OfferJson>,
    result: Option<ResultJson>,
    #[serde(flatten)]
    conditions: ConditionsJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    clocks: Option<BySeat<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    awaited: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    moves_left: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    last: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    flips: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    repeated: Option<Vec<String>>,
    /// Those of the guests, in a two-player game that has started.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    tags: Option<BySeat<Option<String>>>,
}

impl<'a> PositionJson<'a> {
    pub fn new(view: &'a View) -> Self {
        let kind = view.kind();
        let tags =
            Seat::BOTH.map(|seat| view.name(seat).and_then(Name::guest_person).map(String::from));
        let has_two = !view.is_solo() && Seat::BOTH.iter().all(|&seat| view.name(seat).is_some());
        PositionJson {
            tags: (has_two && tags != [None, None]).then(|| BySeat::new(kind, tags)),
            about: AboutJson::new(view),
            kind: kind.name(),
            size: view.position.size(),
            solo: view.is_solo(),
            board: view.position.rows().collect(),
            moves: view.moves,
            turn: view.turn.map(|seat| seat.name(kind)),
            status: view.status.name(),
            seating: SeatingJson::new(kind, Seat::BOTH.map(|seat| view.name(seat))),
            offer: view.offer.map(|offer| OfferJson::new(kind, offer)),
            result: view.outcome.map(|outcome| ResultJson::new(kind, outcome)),
            conditions: ConditionsJson::new(view.conditions()),
            clocks: view.clocks.map(|clocks| BySeat::new(kind, clocks)),
            awaited: view.awaited.map(|seat| seat.name(kind)),
            moves_left: moves_left(view),
            last: view.last.map(|(_, played)| played.to_string()),
            flips: view.flips.clone().map(|square| square.to_string()).collect(),
            repeated: view.repeated.as_ref().map(|pattern| pattern.rows().collect()),
        }
    }
}

fn moves_left(view: &View) -> Option<usize> {
    let Position::Spot(pattern) = &view.position else { return None };
    view.turn.map(|_| pattern.size().move_limit().saturating_sub(view.moves))
}

/// Every move that the side to move may make.
pub fn legal_moves(view: &View) -> Vec<String> {
    match &view.position {
        _ if view.outcome.is_some() => Vec::new(),
        Position::Othello(position) => position.legal().map(|square| square.to_string()).collect(),
        Position::Spot(pattern) => pattern.legal().map(|played| played.to_string()).collect(),
    }
}

/// One step of a replay.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SceneJson<'a> {
    #[serde(flatten)]
    position: PositionJson<'a>,
    step: usize,
    steps: usize,
    cause: GameEventJson<'a>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    said: Vec<GameEventJson<'a>>,
    mover: Option<&'static str>,
    /// The mover's moves, in Othello.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    legal: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "is_false")]
    reviewed: bool,
}

impl<'a> SceneJson<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let view = &scene.view;
        let event_json = |(seq, event): &'a (Seq, Event)| {
            GameEventJson::new(view.game, view.kind(), *seq, event)
        };
        SceneJson {
            position: PositionJson::new(view),
            step: scene.step,
            steps: scene.steps,
            cause: event_json(&scene.event),
            said: scene.said.iter().map(event_json).collect(),
            mover: scene.mover.map(|seat| seat.name(view.kind())),
            legal: match view.position {
                Position::Othello(position) => {
                    Some(position.unblocked().legal().map(|it| it.to_string()).collect())
                }
                Position::Spot(_) => None,
            },
            reviewed: scene.review.is_some(),
        }
    }
}
