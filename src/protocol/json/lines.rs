//! Which lines each message becomes.

use serde::Serialize;

use super::analysis::ValuesJson;
use super::moves;
use super::notices::NoticeJson;
use super::positions::AboutJson;
use super::replies::{RefusalJson, ReplyJson};
use crate::domain::game::{Event, Seq, Sides, View};
use crate::engine::Values;
use crate::formats::json::{put, put_event, put_events};
use crate::protocol::{Notice, Reply, Update, Viewer};
use crate::rules::Seat;

/// The reply to a command that succeeded.
#[derive(Serialize)]
struct Success<'a> {
    ok: bool,
    #[serde(flatten)]
    reply: ReplyJson<'a>,
}

pub(super) fn put_success(out: &mut Vec<u8>, reply: ReplyJson<'_>) {
    put_line(out, &Success { ok: true, reply });
}

pub(super) fn put_line(out: &mut Vec<u8>, value: &impl Serialize) {
    put(out, value);
    out.push(b'\n');
}

pub fn events(out: &mut Vec<u8>, view: &View, after: Seq, events: &[Event]) {
    put_events(out, view.game, view.kind(), after, events);
}

/// The reader's seat, if it is to move.
fn own_turn(view: &View, viewer: Viewer) -> Option<Seat> {
    view.turn.filter(|&seat| viewer.sides == Some(Sides::One(seat)))
}

pub fn update(out: &mut Vec<u8>, update: &Update, viewer: Viewer) {
    events(out, &update.view, update.seq_before(), &update.events);
    if update.sets_position()
        && let Some(seat) = own_turn(&update.view, viewer)
    {
        moves::put_turn_notice(out, &update.view, seat);
    }
}

/// A reply, after the events and notices of its own command.
pub fn reply(out: &mut Vec<u8>, reply: &Reply, viewer: Viewer) {
    match reply {
        Reply::Acted(done) => {
            update(out, done, viewer);
            return moves::put_bare_reply(out, &done.view);
        }
        Reply::Failed(failure) => return put_line(out, &RefusalJson::new(failure)),
        Reply::Readmitted(done, _) => update(out, done, viewer),
        Reply::Created(done, _) | Reply::Seated(done, _) => {
            events(out, &done.view, done.seq_before(), &done.events);
            if let Some(seat) = own_turn(&done.view, viewer) {
                put_line(out, &NoticeJson::turn_notice(&done.view, seat));
            }
        }
        _ => {}
    }
    put_success(out, ReplyJson::new(reply, viewer));
    if let Reply::Analysis(shown) = reply {
        values(out, &shown.values);
    }
}

pub fn values(out: &mut Vec<u8>, values: &Values) {
    put_line(out, &NoticeJson::Values(ValuesJson::new(values)));
}

pub fn notice(out: &mut Vec<u8>, notice: &Notice) {
    put_line(out, &NoticeJson::new(notice));
}

/// Where a follower of all games has got to.
pub fn cursor_notice(out: &mut Vec<u8>, cursor: &str, is_live: bool) {
    put_line(out, &NoticeJson::Cursor { cursor, live: is_live });
}

/// Begins a reply whose last field is empty, and leaves off `ending`, so that parts can fill it.
fn open_reply(out: &mut Vec<u8>, reply: ReplyJson<'_>, ending: &[u8]) {
    put_success(out, reply);
    out.truncate(out.len() - ending.len());
}

/// Some of the reply to `log`.
pub fn log_part(out: &mut Vec<u8>, view: &View, after: Seq, part: &[Event]) {
    const ENDING: &[u8] = b"]}\n";
    if after == 0 {
        open_reply(out, ReplyJson::Log { about: AboutJson::new(view), events: Vec::new() }, ENDING);
    }
    for (event, seq) in part.iter().zip(after + 1..) {
        if seq > 1 {
            out.push(b',');
        }
        put_event(out, view.game, view.kind(), seq, event);
    }
    if after + part.len() as Seq == view.seq {
        out.extend_from_slice(ENDING);
    }
}

/// Some of the reply to `export jsonl`.
pub fn export_part(out: &mut Vec<u8>, view: &View, after: Seq, part: &[Event]) {
    const ENDING: &[u8] = b"\"}\n";
    if after == 0 {
        open_reply(out, ReplyJson::Export { about: AboutJson::new(view), text: "" }, ENDING);
    }
    let mut lines = Vec::new();
    events(&mut lines, view, after, part);
    let mut quoted = Vec::new();
    put(&mut quoted, &String::from_utf8_lossy(&lines));
    out.extend_from_slice(&quoted[1..quoted.len() - 1]);
    if after + part.len() as Seq == view.seq {
        out.extend_from_slice(ENDING);
    }
}
