//! The notices about games and the connection.

use serde::Serialize;

use super::agenda::{self, AgendaItemJson, LobbyJson};
use super::analysis::ValuesJson;
use super::club_notices::ClubNoticeJson;
use super::positions::{AboutJson, SceneJson};
use super::review::ReviewJson;
use crate::domain::game::{GameId, Millis, Seq, View};
use crate::formats::json::BySeat;
use crate::protocol::{Code, Notice, OpponentSeat};
use crate::rules::{Position, Seat};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "notice", rename_all = "kebab-case")]
pub enum NoticeJson<'a> {
    Turn {
        #[serde(flatten)]
        about: AboutJson,
        seat: &'static str,
        board: Vec<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        legal: Option<Vec<String>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        clocks: Option<BySeat<u32>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        awaited: Option<&'static str>,
    },
    Replaced {
        game: GameId,
        seq: Seq,
    },
    Step(Box<SceneJson<'a>>),
    Reviewing {
        game: GameId,
        done: usize,
        moves: usize,
    },
    Reviewed(Box<ReviewJson>),
    Values(ValuesJson),
    Stopped {
        error: Code,
        message: &'a str,
    },
    Left {
        game: GameId,
        seq: Seq,
        seat: &'static str,
        claim_ms: Millis,
    },
    Returned {
        game: GameId,
        seq: Seq,
        seat: &'static str,
    },
    Cursor {
        cursor: &'a str,
        live: bool,
    },
    LoggedOut {
        banned: bool,
    },
    Agenda {
        agenda: Vec<AgendaItemJson<'a>>,
    },
    Lobby(LobbyJson<'a>),
    Shutdown,
    Idle,
    #[serde(untagged)]
    Club(ClubNoticeJson<'a>),
}

impl<'a> NoticeJson<'a> {
    pub fn new(notice: &'a Notice) -> Self {
        match *notice {
            Notice::Replaced(game, seq) => Self::Replaced { game, seq },
            Notice::Scene(ref scene) => Self::Step(Box::new(SceneJson::new(scene))),
            Notice::Reviewing { game, done, moves } => Self::Reviewing { game, done, moves },
            Notice::Reviewed(ref reviewed) => Self::Reviewed(Box::new(ReviewJson::new(reviewed))),
            Notice::Values(ref deeper) => Self::Values(ValuesJson::new(&deeper.values)),
            Notice::Stopped(ref why) => Self::Stopped { error: why.code, message: &why.message },
            Notice::Left { opponent: OpponentSeat { game, seq, kind, seat }, patience } => {
                Self::Left { game, seq, seat: seat.name(kind), claim_ms: patience }
            }
            Notice::Returned(OpponentSeat { game, seq, kind, seat }) => {
                Self::Returned { game, seq, seat: seat.name(kind) }
            }
            Notice::LoggedOut { is_banned } => Self::LoggedOut { banned: is_banned },
            Notice::Agenda(ref agenda) => Self::Agenda { agenda: agenda::items(agenda) },
            Notice::Lobby(ref lists) => Self::Lobby(LobbyJson::new(lists)),
            Notice::Shutdown => Self::Shutdown,
            Notice::Idle => Self::Idle,
            Notice::Club(ref notice) => Self::Club(ClubNoticeJson::new(notice)),
        }
    }

    /// After a move, `moves::put_turn_notice` writes the same by hand.
    pub fn turn_notice(view: &View, seat: Seat) -> Self {
        let kind = view.kind();
        Self::Turn {
            about: AboutJson::new(view),
            seat: seat.name(kind),
            board: view.position.rows().collect(),
            legal: match view.position {
                Position::Othello(position) => {
                    Some(position.legal().map(|square| square.to_string()).collect())
                }
                Position::Spot(_) => None,
            },
            clocks: view.clocks.map(|clocks| BySeat::new(kind, clocks)),
            awaited: view.awaited.map(|seat| seat.name(kind)),
        }
    }
}
