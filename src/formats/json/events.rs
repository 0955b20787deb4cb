//! Events and summaries as JSON.

use super::object::{Fields, Json, Object, Serialized};
use crate::domain::game::{
    Conditions, Event, EventKind, GameId, Manner, Name, Offer, Origin, Outcome, Provenance, Reason,
    Seq, Series, Setup, Summary, Terms, TimeControl, Verdict,
};
use crate::rules::{Kind, Seat, othello};

/// An event with what places it.
pub struct EventJson<'a> {
    pub game: GameId,
    pub kind: Kind,
    pub seq: Seq,
    pub event: &'a Event,
}

/// One line for each of the events that follow event `after`.
pub fn put_events(out: &mut Vec<u8>, game: GameId, kind: Kind, after: Seq, events: &[Event]) {
    for (event, seq) in events.iter().zip(after + 1..) {
        EventJson { game, kind, seq, event }.put(out);
        out.push(b'\n');
    }
}

impl Json for EventJson<'_> {
    fn put(&self, out: &mut Vec<u8>) {
        let kind = self.kind;
        let object = Object::new(out);
        let head = |tag: &'static str| {
            object
                .with("event", tag)
                .with("game", self.game)
                .with("seq", self.seq)
                .with("at", self.event.at)
        };
        match self.event.kind {
            EventKind::Created(ref setup) => with_setup(head("created"), setup),
            EventKind::Started { seat, ref joiner } => {
                with_name(head("started").with("seat", seat.name(kind)), &joiner.name)
            }
            EventKind::Moved { seat, played, spent } => head("moved")
                .with("seat", seat.name(kind))
                .with("move", played)
                .with_some("spent_ms", spent),
            EventKind::Said { seat, ref text } => {
                head("said").with("seat", seat.name(kind)).with("text", text)
            }
            EventKind::Hidden { said } => head("hidden").with("line", said),
            EventKind::Readmitted { seat, .. } => head("readmitted").with("seat", seat.name(kind)),
            EventKind::Outage { millis } => head("outage").with("ms", millis),
            EventKind::SetBack { millis } => head("set-back").with("ms", millis),
            EventKind::Retracted { .. } => head("retracted"),
            EventKind::Awaited { seat } => head("awaited").with("seat", seat.name(kind)),
            EventKind::Arrived { seat } => head("arrived").with("seat", seat.name(kind)),
            EventKind::Passed { seat } => head("passed").with("seat", seat.name(kind)),
            EventKind::Offered(offer) => with_offer(head("offered"), kind, offer),
            EventKind::Declined { seat, terms } => {
                with_offer(head("declined"), kind, Offer { seat, terms })
            }
            EventKind::Withdrawn { offer, lapsed } => with_offer(head("withdrawn"), kind, offer)
                .with_some("lapsed", lapsed.then_some(true)),
            EventKind::Undone { to } => head("undone").with("to", to),
            EventKind::Finished(outcome) => with_outcome(head("finished"), kind, outcome),
            EventKind::Corrected { score } => head("corrected")
                .with("winner", othello::leader(score).map(|seat| seat.name(kind)))
                .with_some("score", (kind == Kind::Othello).then(|| by_seat(kind, score)))
                .with_some("double_forfeit", (score == [0, 0]).then_some(true)),
        }
        .end();
    }
}

fn with_setup<'a>(object: Object<'a>, setup: &Setup) -> Object<'a> {
    let (kind, line) = (setup.start.kind(), setup.start.line());
    let object = object
        .with("kind", kind.name())
        .with("size", setup.start.size())
        .with("solo", setup.seat.is_none())
        .with("board", &line.position())
        .with("turn", line.turn().name(kind))
        .with("seat", setup.seat.map(|seat| seat.name(kind)));
    let object =
        with_name(object, &setup.creator.name).with("source", setup.origin.source().name());
    let object = with_conditions(object, &setup.conditions);
    match &setup.origin {
        Origin::Forked { parent, moves } => {
            object.with("parent", *parent).with("parent_moves", *moves)
        }
        Origin::Imported(provenance) => object.with("record", record(kind, provenance)),
        Origin::Played | Origin::Piped => object,
    }
}

/// Plain conditions add nothing.
pub fn with_conditions<'a>(object: Object<'a>, conditions: &Conditions) -> Object<'a> {
    let object = with_stakes(object, conditions.clock, conditions.is_rated, conditions.has_opening)
        .with_some("private", conditions.is_private().then_some(true))
        .with_some("private_chat", conditions.has_private_chat.then_some(true))
        .with_some("opponent", conditions.challenged())
        .with_some("bot", conditions.bot_level().map(|level| level.get()));
    match conditions.series {
        Some(Series::Rematch(game)) => object.with("rematch_of", game),
        Some(Series::Round { tournament, round }) => {
            object.with("tournament", tournament).with("round", round)
        }
        None => object,
    }
}

pub fn with_stakes(
    object: Object<'_>,
    clock: Option<TimeControl>,
    is_rated: bool,
    has_opening: bool,
) -> Object<'_> {
    object
        .with_some("clock", clock)
        .with_some("days", clock.and_then(TimeControl::days))
        .with_some("rated", is_rated.then_some(true))
        .with_some("opening", has_opening.then_some(true))
}

/// The seats' names, and whose they are.
pub fn with_players<'a>(object: Object<'a>, kind: Kind, names: [Option<&Name>; 2]) -> Object<'a> {
    let identities = names.map(|name| name.map(|name| name.identity().name()));
    object.with("players", by_seat(kind, names)).with("identities", by_seat(kind, identities))
}

fn record(kind: Kind, provenance: &Provenance) -> impl Json {
    let result = move |verdict: Verdict| {
        Fields::new(move |object| {
            object
                .with("winner", verdict.winner.map(|seat| seat.name(kind)))
                .with_some("score", verdict.score.map(|score| by_seat(kind, score)))
                .with_some("by", verdict.manner.map(Manner::name))
        })
    };
    Fields::new(move |object| {
        object
            .with("event", provenance.event.as_ref())
            .with("date", provenance.date.map(|date| Serialized(date.to_string())))
            .with("result", provenance.result.map(result))
    })
}

pub fn with_name<'a>(object: Object<'a>, name: &Name) -> Object<'a> {
    object.with("name", name).with("identity", name.identity().name())
}

fn with_offer(object: Object<'_>, kind: Kind, offer: Offer) -> Object<'_> {
    let object = object.with("seat", offer.seat.name(kind));
    match offer.terms {
        Terms::Draw => object.with("offer", "draw"),
        Terms::Undo { to } => object.with("offer", "undo").with("to", to),
    }
}

fn with_outcome(object: Object<'_>, kind: Kind, outcome: Outcome) -> Object<'_> {
    let object = object
        .with("winner", outcome.winner.map(|seat| seat.name(kind)))
        .with("reason", outcome.reason.name())
        .with_some("discs", outcome.discs.map(|discs| by_seat(kind, discs)))
        .with_some("score", outcome.score().map(|score| by_seat(kind, score)));
    match outcome.reason {
        Reason::Repeat(repeat) => {
            object.with("repeats", repeat.earlier).with("rotation", repeat.rotation.degrees())
        }
        reason if reason.is_double_forfeit() => object.with("double_forfeit", true),
        Reason::Expired => object.with("expired", true),
        Reason::Declined => object.with("declined", true),
        _ => object,
    }
}

/// The fields of `finished`, as an object of their own.
pub fn outcome(kind: Kind, outcome: Outcome) -> impl Json {
    Fields::new(move |object| with_outcome(object, kind, outcome))
}

/// The fields of `offered`, as an object of their own.
pub fn offer(kind: Kind, offer: Offer) -> impl Json {
    Fields::new(move |object| with_offer(object, kind, offer))
}

/// An object with the seats' names as its keys.
pub fn by_seat(kind: Kind, [first, second]: [impl Json + Copy; 2]) -> impl Json {
    Fields::new(move |object| {
        object.with(Seat::First.name(kind), first).with(Seat::Second.name(kind), second)
    })
}

impl Json for &Summary {
    fn put(&self, out: &mut Vec<u8>) {
        let object = Object::new(out)
            .with("game", self.game)
            .with("kind", self.kind.name())
            .with("size", self.size)
            .with("solo", self.is_solo)
            .with("source", self.source.name())
            .with("created", self.created_at)
            .with("status", self.status().name());
        let object = with_players(object, self.kind, self.names.each_ref().map(Option::as_ref))
            .with("result", self.outcome.map(|it| outcome(self.kind, it)));
        with_conditions(object, self.conditions())
            .with_some("event_name", self.event.as_ref())
            .end();
    }
}
