//! The notice and the reply that every move causes, written by hand for speed.

use crate::domain::game::View;
use crate::formats::json::{BySeat, Object};
use crate::rules::{Position, Seat};

pub fn put_turn_notice(out: &mut Vec<u8>, view: &View, seat: Seat) {
    let kind = view.kind();
    let legal = match view.position {
        Position::Othello(position) => Some(position.legal()),
        Position::Spot(_) => None,
    };
    Object::new(out)
        .with("notice", "turn")
        .with("game", view.game)
        .with("seq", view.seq)
        .with("seat", seat.name(kind))
        .with("board", &view.position)
        .with_some("legal", legal)
        .with_some("clocks", view.clocks.map(|clocks| BySeat::new(kind, clocks)))
        .with_some("awaited", view.awaited.map(|seat| seat.name(kind)))
        .end_line();
}

pub fn put_bare_reply(out: &mut Vec<u8>, view: &View) {
    Object::new(out).with("ok", true).with("game", view.game).with("seq", view.seq).end_line();
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::domain::game::{
        Event, EventKind, GameId, Name, Origin, Player, Setup, Variant, replay,
    };
    use crate::formats::json::{GameEventJson, put, put_event};
    use crate::protocol::json::lines::{put_line, put_success};
    use crate::protocol::json::notices::NoticeJson;
    use crate::protocol::json::positions::AboutJson;
    use crate::protocol::json::replies::ReplyJson;
    use crate::rules::Kind;

    fn written(write: impl FnOnce(&mut Vec<u8>)) -> String {
        let mut out = Vec::new();
        write(&mut out);
        String::from_utf8(out).unwrap()
    }

    fn assert_lines_are_as_derived(view: &View, seat: Seat, moved: &Event) {
        assert_eq!(
            written(|out| put_event(out, view.game, view.kind(), view.seq, moved)),
            written(|out| put(out, &GameEventJson::new(view.game, view.kind(), view.seq, moved))),
        );
        assert_eq!(
            written(|out| put_turn_notice(out, view, seat)),
            written(|out| put_line(out, &NoticeJson::turn_notice(view, seat))),
        );
        assert_eq!(
            written(|out| put_bare_reply(out, view)),
            written(|out| put_success(out, ReplyJson::About(AboutJson::new(view)))),
        );
    }

    #[test]
    fn the_lines_of_a_move_are_what_serde_would_write() {
        for (kind, size, played) in [(Kind::Othello, 8, "f5"), (Kind::Spot, 12, "10 3 +")] {
            let creator = Player { name: Name::guest(), key: None };
            let setup =
                Setup::plain(Variant::of(kind, size).start(), creator, None, Origin::Played);
            let created = Event { at: 1, kind: EventKind::Created(Arc::new(setup)) };
            let played = played.parse().unwrap();
            let moved =
                |seat, spent| Event { at: 2, kind: EventKind::Moved { seat, played, spent } };
            let mut view = replay(GameId(7), [created, moved(Seat::First, None)]).unwrap().view();
            assert_lines_are_as_derived(&view, Seat::Second, &moved(Seat::First, None));

            view.clocks = Some([0, u32::MAX]);
            view.awaited = Some(Seat::Second);
            assert_lines_are_as_derived(&view, Seat::First, &moved(Seat::Second, Some(1_500)));
        }
    }
}
