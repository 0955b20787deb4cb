//! The club's replies.

use serde::Serialize;

use super::agenda::{self, AgendaItemJson, LobbyJson};
use super::people::{ModerationJson, ProfileJson, RankedJson, RemarkJson, SshKeyJson, VisitorJson};
use super::positions::{AboutJson, PositionJson};
use super::searches::PagingJson;
use super::tournaments::{StandingsJson, TournamentJson};
use crate::domain::game::{Chat, GameId, Seq};
use crate::formats::json::is_false;
use crate::protocol::ClubReply;

/// The fields that follow `"ok":true`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum ClubReplyJson<'a> {
    Empty {},
    LoggedIn {
        name: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        tag: Option<String>,
        games: Vec<PositionJson<'a>>,
        on_move: Vec<GameId>,
        agenda: Vec<AgendaItemJson<'a>>,
        #[serde(default, skip_serializing_if = "is_false")]
        moderator: bool,
    },
    Agenda {
        agenda: Vec<AgendaItemJson<'a>>,
    },
    Lobby(LobbyJson<'a>),
    Token {
        name: &'a str,
        token: &'a str,
    },
    SshKeys {
        keys: Vec<SshKeyJson<'a>>,
    },
    Who {
        connections: usize,
        people: Vec<VisitorJson<'a>>,
        #[serde(flatten)]
        paging: PagingJson,
    },
    Talked(AboutJson),
    Talk {
        #[serde(flatten)]
        about: AboutJson,
        talk: Vec<RemarkJson<'a>>,
    },
    Chat {
        chat: Vec<RemarkJson<'a>>,
    },
    Face {
        club: Option<&'a str>,
        motd: &'a [String],
        registration_closed: bool,
    },
    Erased {
        erased_as: &'a str,
    },
    Chatted {
        line: Seq,
    },
    Measures {
        measures: Vec<ModerationJson<'a>>,
    },
    Muted {
        muted: &'a [String],
    },
    Top {
        kind: &'static str,
        players: Vec<RankedJson<'a>>,
        #[serde(flatten)]
        paging: PagingJson,
    },
    Profile(ProfileJson<'a>),
    Tournaments {
        tournaments: Vec<TournamentJson<'a>>,
        #[serde(flatten)]
        paging: PagingJson,
    },
    Standings(Box<StandingsJson<'a>>),
    Hint {
        #[serde(flatten)]
        about: AboutJson,
        seat: &'static str,
        #[serde(rename = "move")]
        played: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        lead: Option<i8>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        exact: Option<bool>,
    },
}

impl<'a> ClubReplyJson<'a> {
    pub fn new(reply: &'a ClubReply) -> Self {
        match reply {
            ClubReply::LoggedIn { name, games, is_moderator, agenda, .. } => Self::LoggedIn {
                name: name.as_str(),
                tag: name.guest_person().map(|person| person.to_string()),
                games: games.iter().map(PositionJson::new).collect(),
                on_move: games.iter().filter(|it| it.awaits(name)).map(|it| it.game).collect(),
                agenda: agenda::items(agenda),
                moderator: *is_moderator,
            },
            ClubReply::Agenda(agenda) => Self::Agenda { agenda: agenda::items(agenda) },
            ClubReply::Lobby(Some(lists)) => Self::Lobby(LobbyJson::new(lists)),
            ClubReply::Token(name, token) => {
                Self::Token { name: name.as_str(), token: token.reveal() }
            }
            ClubReply::SshKeys(_, keys) => {
                Self::SshKeys { keys: keys.iter().map(SshKeyJson::new).collect() }
            }
            ClubReply::Who { people, connections } => Self::Who {
                connections: *connections,
                people: people.entries.iter().map(VisitorJson::new).collect(),
                paging: PagingJson::new(people),
            },
            ClubReply::Talked(view) => Self::Talked(AboutJson::new(view)),
            ClubReply::Talk(view, lines) => Self::Talk {
                about: AboutJson::new(view),
                talk: lines.iter().map(RemarkJson::new).collect(),
            },
            ClubReply::Chat(lines) => {
                Self::Chat { chat: lines.iter().map(RemarkJson::new).collect() }
            }
            ClubReply::Chatted(line) => Self::Chatted { line: *line },
            ClubReply::Measures(events) => {
                Self::Measures { measures: events.iter().map(ModerationJson::new).collect() }
            }
            ClubReply::Face(face) => Self::Face {
                club: face.name.as_ref().map(Chat::as_str),
                motd: &face.notice,
                registration_closed: face.is_registration_closed,
            },
            ClubReply::Unregistered { erased_as: Some(name) } => {
                Self::Erased { erased_as: name.as_str() }
            }
            ClubReply::Muted(muted) => Self::Muted { muted },
            ClubReply::Top(kind, page) => Self::Top {
                kind: kind.name(),
                players: page.entries.iter().map(RankedJson::new).collect(),
                paging: PagingJson::new(page),
            },
            ClubReply::Profile(profile) => Self::Profile(ProfileJson::new(profile)),
            ClubReply::Tournaments(page) => Self::Tournaments {
                tournaments: page.entries.iter().map(|it| TournamentJson::new(it)).collect(),
                paging: PagingJson::new(page),
            },
            ClubReply::Standings(standings, ..) => {
                Self::Standings(Box::new(StandingsJson::new(standings)))
            }
            ClubReply::Hint(view, seat, advice) => Self::Hint {
                about: AboutJson::new(view),
                seat: seat.name(view.kind()),
                played: advice.played.to_string(),
                lead: advice.lead,
                exact: advice.lead.map(|_| advice.is_exact),
            },
            ClubReply::PasswordSet(_)
            | ClubReply::LoggedOut
            | ClubReply::Unregistered { erased_as: None }
            | ClubReply::ChatOff
            | ClubReply::Lobby(None)
            | ClubReply::Told(_) => Self::Empty {},
        }
    }
}
