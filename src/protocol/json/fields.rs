//! The fields that many replies share.

use crate::domain::game::View;
use crate::formats::json::{self, Json, List, Object, by_seat};
use crate::protocol::Page;
use crate::rules::{Position, Seat};

pub fn about<'a>(object: Object<'a>, view: &View) -> Object<'a> {
    object.with("game", view.game).with("seq", view.seq)
}

pub fn board<'a>(object: Object<'a>, view: &View) -> Object<'a> {
    let kind = view.kind();
    let object = about(object, view)
        .with("kind", kind.name())
        .with("size", view.position.size())
        .with("solo", view.is_solo())
        .with("board", &view.position)
        .with("moves", view.moves)
        .with("turn", view.turn.map(|seat| seat.name(kind)))
        .with("status", view.status.name());
    let object = json::with_players(object, kind, Seat::BOTH.map(|seat| view.name(seat)))
        .with("offer", view.offer.map(|offer| json::offer(kind, offer)))
        .with("result", view.outcome.map(|outcome| json::outcome(kind, outcome)));
    json::with_conditions(object, view.conditions())
        .with_some("clocks", view.clocks.map(|clocks| by_seat(kind, clocks)))
        .with_some("awaited", view.awaited.map(|seat| seat.name(kind)))
        .with_some("moves_left", moves_left(view))
}

fn moves_left(view: &View) -> Option<usize> {
    let Position::Spot(pattern) = &view.position else { return None };
    view.turn.map(|_| pattern.size().move_limit().saturating_sub(view.moves))
}

pub fn with_page<'a, 'b, T, J: Json>(
    object: Object<'a>,
    name: &'static str,
    page: &'b Page<T>,
    entry: fn(&'b T) -> J,
) -> Object<'a> {
    let entries = List(page.entries.iter().map(entry));
    object.with(name, entries).with("page", page.number).with("more", page.has_more)
}
