//! `style json`: one compact object a line.

use serde::Serialize;

use super::{Failure, Notice, Reply, Update, Viewer, help};
use crate::game::{
    AsText, BySeat, Event, EventJson, Key, Name, OfferJson, OutcomeJson, Rows, Seq, Sides, Summary,
    View,
};
use crate::rules::{Move, Position, Seat};

fn put(out: &mut Vec<u8>, value: &impl Serialize) {
    // These types have only string keys, and a Vec takes every write.
    let _ = serde_json::to_writer(out, value);
}

/// An object that is written field by field. Field names need no escaping.
struct Object<'a>(&'a mut Vec<u8>);

impl<'a> Object<'a> {
    fn new(out: &'a mut Vec<u8>, name: &str, value: impl Serialize) -> Object<'a> {
        Object(out).after(b'{', name, value)
    }

    fn ok(out: &'a mut Vec<u8>) -> Object<'a> {
        Object::new(out, "ok", true)
    }

    fn after(self, separator: u8, name: &str, value: impl Serialize) -> Object<'a> {
        self.0.extend_from_slice(&[separator, b'"']);
        self.0.extend_from_slice(name.as_bytes());
        self.0.extend_from_slice(b"\":");
        put(self.0, &value);
        self
    }

    fn with(self, name: &str, value: impl Serialize) -> Object<'a> {
        self.after(b',', name, value)
    }

    fn with_some(self, name: &str, value: Option<impl Serialize>) -> Object<'a> {
        match value {
            Some(value) => self.with(name, value),
            None => self,
        }
    }

    fn about(self, view: &View) -> Object<'a> {
        self.with("game", view.game).with("seq", view.seq)
    }

    fn end_line(self) {
        self.0.extend_from_slice(b"}\n");
    }
}

fn numbered<'a>(
    view: &View,
    after: Seq,
    events: &'a [Event],
) -> impl Iterator<Item = EventJson<'a>> {
    let (game, kind) = (view.game, view.kind());
    events.iter().zip(after + 1..).map(move |(event, seq)| EventJson { game, kind, seq, event })
}

/// One line for each of the events that follow event `after`.
pub fn events(out: &mut Vec<u8>, view: &View, after: Seq, events: &[Event]) {
    for event in numbered(view, after, events) {
        put(out, &event);
        out.push(b'\n');
    }
}

pub(super) fn log_part(out: &mut Vec<u8>, view: &View, after: Seq, events: &[Event]) {
    if after == 0 {
        Object::ok(out).about(view);
        out.extend_from_slice(b",\"events\":");
    }
    for event in numbered(view, after, events) {
        out.push(if event.seq == 1 { b'[' } else { b',' });
        put(out, &event);
    }
    if after + events.len() as Seq == view.seq {
        out.extend_from_slice(b"]}\n");
    }
}

pub(super) fn update(out: &mut Vec<u8>, update: &Update, viewer: Viewer) {
    events(out, &update.view, update.seq_before(), &update.events);
    if update.sets_position() {
        turn_notice(out, &update.view, viewer);
    }
}

fn turn_notice(out: &mut Vec<u8>, view: &View, viewer: Viewer) {
    let Some(seat) = view.turn.filter(|&seat| viewer.sides == Some(Sides::One(seat))) else {
        return;
    };
    let is_othello = matches!(view.position, Position::Othello(_));
    Object::new(out, "notice", "turn")
        .about(view)
        .with("seat", seat.name(view.kind()))
        .with("board", Rows(&view.position))
        .with_some("legal", is_othello.then(|| legal(view)))
        .end_line();
}

fn legal(view: &View) -> Vec<AsText<Move>> {
    match &view.position {
        _ if view.outcome.is_some() => Vec::new(),
        Position::Othello(position) => position.legal().map(Move::Othello).map(AsText).collect(),
        Position::Spot(pattern) => pattern.legal().map(Move::Spot).map(AsText).collect(),
    }
}

pub(super) fn reply(out: &mut Vec<u8>, reply: &Reply, viewer: Viewer) {
    match reply {
        Reply::Created(update, key) => seated(out, update, Some(key), viewer),
        Reply::Seated(update, key) => seated(out, update, key.as_ref(), viewer),
        Reply::Acted(done) => {
            update(out, done, viewer);
            Object::ok(out).about(&done.view)
        }
        Reply::Duplicate { now, original, .. } => {
            Object::ok(out).with("duplicate", true).with("original", original).about(&now.view)
        }
        Reply::Board(now) | Reply::Left(now, _) => board(out, &now.view),
        Reply::Legal(now) => Object::ok(out).about(&now.view).with("legal", legal(&now.view)),
        Reply::Games(page) => Object::ok(out)
            .with("games", page.games.iter().map(SummaryJson::from).collect::<Vec<_>>())
            .with("page", page.number)
            .with("more", page.has_more),
        Reply::Named(name) => Object::ok(out).with("name", name.as_str()),
        Reply::Help(topic) => Object::ok(out).with("help", help::text(*topic)),
        Reply::Styled | Reply::Pong | Reply::Bye(_) => Object::ok(out),
        Reply::Failed(failure) => failed(out, failure),
    }
    .end_line();
}

fn seated<'a>(
    out: &'a mut Vec<u8>,
    done: &Update,
    key: Option<&Key>,
    viewer: Viewer,
) -> Object<'a> {
    let view = &done.view;
    events(out, view, done.seq_before(), &done.events);
    turn_notice(out, view, viewer);
    let seat = viewer.sides.and_then(Sides::seat).map(|seat| seat.name(view.kind()));
    Object::ok(out).about(view).with_some("key", key.map(Key::reveal)).with_some("seat", seat)
}

fn board<'a>(out: &'a mut Vec<u8>, view: &View) -> Object<'a> {
    let kind = view.kind();
    Object::ok(out)
        .about(view)
        .with("kind", kind.name())
        .with("size", view.position.size())
        .with("solo", view.is_solo())
        .with("board", Rows(&view.position))
        .with("moves", view.moves)
        .with("turn", view.turn.map(|seat| seat.name(kind)))
        .with("status", view.status.name())
        .with("players", BySeat(kind, Seat::BOTH.map(|seat| view.name(seat).map(Name::as_str))))
        .with("offer", view.offer.map(|offer| OfferJson(kind, offer)))
        .with("result", view.outcome.map(|outcome| OutcomeJson(kind, outcome)))
}

fn failed<'a>(out: &'a mut Vec<u8>, failure: &Failure) -> Object<'a> {
    Object::new(out, "ok", false)
        .with("error", failure.code)
        .with("message", &failure.message)
        .with_some("game", failure.about.map(|(game, _)| game))
        .with_some("seq", failure.about.map(|(_, seq)| seq))
        .with_some(
            "retry_ms",
            failure.retry.map(|wait| wait.as_micros().div_ceil(1000).max(1) as u64),
        )
}

pub(super) fn notice(out: &mut Vec<u8>, notice: &Notice) {
    match notice {
        Notice::Replaced(game, seq) => {
            Object::new(out, "notice", "replaced").with("game", game).with("seq", seq)
        }
        Notice::Shutdown => Object::new(out, "notice", "shutdown"),
        Notice::Idle => Object::new(out, "notice", "idle"),
    }
    .end_line();
}

/// A game in a list.
#[derive(Serialize)]
pub struct SummaryJson<'a> {
    game: u64,
    kind: &'static str,
    size: u8,
    solo: bool,
    source: &'static str,
    created: u64,
    status: &'static str,
    players: BySeat<Option<&'a str>>,
    result: Option<OutcomeJson>,
}

impl<'a> From<&'a Summary> for SummaryJson<'a> {
    fn from(summary: &'a Summary) -> SummaryJson<'a> {
        let names = summary.names.each_ref().map(|name| name.as_ref().map(Name::as_str));
        SummaryJson {
            game: summary.game.0,
            kind: summary.kind.name(),
            size: summary.size,
            solo: summary.is_solo,
            source: summary.source.name(),
            created: summary.created_at,
            status: summary.status().name(),
            players: BySeat(summary.kind, names),
            result: summary.outcome.map(|outcome| OutcomeJson(summary.kind, outcome)),
        }
    }
}
