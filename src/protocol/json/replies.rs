//! Replies, events and notices about games.

use super::club;
use super::fields::{about, board, with_page};
use super::review::with_review;
use crate::domain::game::{Event, Key, Scene, Seq, Sides, View};
use crate::formats::json::{self, EventJson, Fields, Json, List, Object, Serialized, by_seat};
use crate::protocol::{
    Failure, Notice, OpponentSeat, PositionStats, Reply, Tally, Totals, Update, Viewer,
};
use crate::rules::{Kind, Move, Position, Seat};

fn ok(out: &mut Vec<u8>) -> Object<'_> {
    Object::new(out).with("ok", true)
}

pub fn events(out: &mut Vec<u8>, view: &View, after: Seq, events: &[Event]) {
    json::put_events(out, view.game, view.kind(), after, events);
}

pub fn log_part(out: &mut Vec<u8>, view: &View, after: Seq, events: &[Event]) {
    if after == 0 {
        about(ok(out), view).leave_open();
        out.extend_from_slice(b",\"events\":");
    }
    for (event, seq) in events.iter().zip(after + 1..) {
        out.push(if seq == 1 { b'[' } else { b',' });
        EventJson { game: view.game, kind: view.kind(), seq, event }.put(out);
    }
    if after + events.len() as Seq == view.seq {
        out.extend_from_slice(b"]}\n");
    }
}

pub fn export_part(out: &mut Vec<u8>, view: &View, after: Seq, part: &[Event]) {
    if after == 0 {
        about(ok(out), view).leave_open();
        out.extend_from_slice(b",\"text\":\"");
    }
    let (mut lines, mut quoted) = (Vec::new(), Vec::new());
    events(&mut lines, view, after, part);
    Serialized(String::from_utf8_lossy(&lines)).put(&mut quoted);
    out.extend_from_slice(&quoted[1..quoted.len() - 1]);
    if after + part.len() as Seq == view.seq {
        out.extend_from_slice(b"\"}\n");
    }
}

pub fn update(out: &mut Vec<u8>, update: &Update, viewer: Viewer) {
    events(out, &update.view, update.seq_before(), &update.events);
    if update.sets_position() {
        turn_notice(out, &update.view, viewer);
    }
}

fn turn_notice(out: &mut Vec<u8>, view: &View, viewer: Viewer) {
    let Some(seat) = view.turn.filter(|&seat| viewer.sides == Some(Sides::One(seat))) else {
        return;
    };
    let notice = about(Object::new(out).with("notice", "turn"), view);
    let notice = notice.with("seat", seat.name(view.kind())).with("board", &view.position);
    match view.position {
        Position::Othello(position) => notice.with("legal", List(position.legal())),
        Position::Spot(_) => notice,
    }
    .with_some("clocks", view.clocks.map(|clocks| by_seat(view.kind(), clocks)))
    .with_some("awaited", view.awaited.map(|seat| seat.name(view.kind())))
    .end_line();
}

fn legal(view: &View) -> Vec<Move> {
    match &view.position {
        _ if view.outcome.is_some() => Vec::new(),
        Position::Othello(position) => position.legal().map(Move::Othello).collect(),
        Position::Spot(pattern) => pattern.legal().map(Move::Spot).collect(),
    }
}

pub fn reply(out: &mut Vec<u8>, reply: &Reply, viewer: Viewer) {
    match reply {
        Reply::Created(update, key) => seated(out, update, Some(key), viewer),
        Reply::Seated(update, key) => seated(out, update, key.as_ref(), viewer),
        Reply::Acted(done) => {
            update(out, done, viewer);
            about(ok(out), &done.view)
        }
        Reply::Duplicate { now, original, .. } => {
            about(ok(out).with("duplicate", true).with("original", *original), &now.view)
        }
        Reply::Board(now) | Reply::Left(now, _) => board(ok(out), &now.view),
        Reply::Legal(now) => {
            about(ok(out), &now.view).with("legal", List(legal(&now.view).into_iter()))
        }
        Reply::Readmitted(done, key) => {
            update(out, done, viewer);
            about(ok(out), &done.view).with("key", Serialized(key.reveal()))
        }
        Reply::Games(page, totals) => with_page(ok(out), "games", page, |game| game)
            .with_some("totals", totals.as_deref().map(totals_json)),
        Reply::ExportedPage(exported) => {
            let left_out = exported.left_out.iter().map(|&(game, why)| {
                Fields::new(move |object| object.with("game", game).with("reason", why))
            });
            with_page(ok(out), "games", &exported.page, |&game| game)
                .with("text", &exported.text)
                .with("left_out", List(left_out))
        }
        Reply::Document(text) => ok(out).with("text", text),
        Reply::Scene(scene) | Reply::Playing(scene) => with_scene(ok(out), scene),
        Reply::Export(view, text) => about(ok(out), view).with("text", text),
        Reply::Explored(found) => {
            let by_colour = found.by_seat.as_ref().map(|[black, white]| {
                Fields::new(move |object| {
                    object
                        .with("black", Fields::new(|object| with_stats(object, black)))
                        .with("white", Fields::new(|object| with_stats(object, white)))
                })
            });
            with_page(with_stats(ok(out), &found.stats), "games", &found.page, |game| game)
                .with_some("by_colour", by_colour)
        }
        Reply::Reviewed(view, review) => with_review(about(ok(out), view), review),
        Reply::Named(name) => ok(out).with("name", name),
        Reply::Club(reply) => club::reply(ok(out), reply),
        Reply::Help(text) => ok(out).with("help", text),
        Reply::Style(_)
        | Reply::Colour(_)
        | Reply::Screen(_)
        | Reply::Following
        | Reply::Pong
        | Reply::Bye(_) => ok(out),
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
    let invitation = key.and_then(|key| view.invitation(key));
    about(ok(out), view)
        .with_some("key", key.map(Key::reveal).map(Serialized))
        .with_some("seat", seat)
        .with_some("invite", invitation.as_ref().map(Key::reveal).map(Serialized))
}

fn with_scene<'a>(object: Object<'a>, scene: &Scene) -> Object<'a> {
    fn json<'a>(view: &View, (seq, event): &'a (Seq, Event)) -> EventJson<'a> {
        EventJson { game: view.game, kind: view.kind(), seq: *seq, event }
    }
    let (view, said) = (&scene.view, scene.said.iter().map(|said| json(&scene.view, said)));
    let object = board(object, view).with("step", scene.step).with("steps", scene.steps);
    object
        .with("cause", json(view, &scene.event))
        .with_some("said", (said.len() > 0).then_some(List(said)))
        .with("mover", scene.mover.map(|seat| seat.name(view.kind())))
        .with_some("reviewed", scene.review.as_ref().map(|_| true))
}

fn totals_json(Totals { all, players }: &Totals) -> impl Json {
    let players = players.iter().map(|(name, Tally { games, wins: [wins, losses], draws })| {
        Fields::new(move |object| {
            json::with_name(object, name)
                .with("count", *games)
                .with("wins", *wins)
                .with("draws", *draws)
                .with("losses", *losses)
        })
    });
    Fields::new(move |object| {
        let object = object.with("count", all.games).with("wins", by_seat(Kind::Othello, all.wins));
        object.with("draws", all.draws).with("players", List(players.clone()))
    })
}

fn with_stats<'a>(object: Object<'a>, stats: &PositionStats) -> Object<'a> {
    fn with_tally(object: Object<'_>, tally: Tally, turn: Seat) -> Object<'_> {
        let object =
            object.with("count", tally.games).with("wins", by_seat(Kind::Othello, tally.wins));
        object.with("draws", tally.draws).with("score", tally.score(turn))
    }
    let turn = stats.position.turn();
    let next = stats.choices.iter().map(|choice| {
        Fields::new(move |object| {
            let object = object
                .with("move", choice.squares[0])
                .with("same", List(choice.squares[1..].iter().copied()));
            with_tally(object, choice.tally, turn)
        })
    });
    let object = object
        .with("board", &Position::Othello(stats.position))
        .with("turn", turn.name(Kind::Othello));
    with_tally(object, stats.tally, turn).with("next", List(next))
}

fn failed<'a>(out: &'a mut Vec<u8>, failure: &Failure) -> Object<'a> {
    Object::new(out)
        .with("ok", false)
        .with("error", Serialized(failure.code))
        .with("message", &failure.message)
        .with_some("game", failure.about.map(|(game, _)| game))
        .with_some("seq", failure.about.map(|(_, seq)| seq))
        .with_some(
            "retry_ms",
            failure.retry.map(|wait| wait.as_micros().div_ceil(1000).max(1) as u64),
        )
}

pub fn notice(out: &mut Vec<u8>, notice: &Notice) {
    let object = Object::new(out);
    match *notice {
        Notice::Replaced(game, seq) => {
            object.with("notice", "replaced").with("game", game).with("seq", seq)
        }
        Notice::Scene(ref scene) => with_scene(object.with("notice", "step"), scene),
        Notice::Reviewing { game, done, moves } => object
            .with("notice", "reviewing")
            .with("game", game)
            .with("done", done)
            .with("moves", moves),
        Notice::Club(ref notice) => club::notice(object, notice),
        Notice::Left { opponent, patience } => {
            with_opponent(object.with("notice", "left"), opponent).with("claim_ms", patience)
        }
        Notice::Returned(opponent) => with_opponent(object.with("notice", "returned"), opponent),
        Notice::LoggedOut { is_banned } => {
            object.with("notice", "logged-out").with("banned", is_banned)
        }
        Notice::Shutdown => object.with("notice", "shutdown"),
        Notice::Idle => object.with("notice", "idle"),
    }
    .end_line();
}

fn with_opponent(
    object: Object<'_>,
    OpponentSeat { game, seq, kind, seat }: OpponentSeat,
) -> Object<'_> {
    object.with("game", game).with("seq", seq).with("seat", seat.name(kind))
}
