//! The agenda, and the lobby's lists.

use serde::Serialize;

use super::people::VisitorJson;
use super::tournaments::TournamentJson;
use crate::domain::game::{GameId, Millis, Name};
use crate::formats::json::SummaryJson;
use crate::protocol::agenda::{Agenda, AgendaKind, LobbyLists};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AgendaItemJson<'a> {
    kind: AgendaKind,
    game: GameId,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    deadline: Option<Millis>,
    seat: &'static str,
    /// The opponent's, if that is a guest.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    tag: Option<String>,
    summary: SummaryJson<'a>,
}

pub fn items(agenda: &Agenda) -> Vec<AgendaItemJson<'_>> {
    let items = agenda.0.iter().map(|item| AgendaItemJson {
        kind: item.kind,
        game: item.summary.game,
        deadline: item.deadline,
        seat: item.seat.name(item.summary.kind),
        tag: item.opponent().and_then(Name::guest_person).map(String::from),
        summary: SummaryJson::new(&item.summary),
    });
    items.collect()
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LobbyJson<'a> {
    open: Vec<SummaryJson<'a>>,
    live: Vec<SummaryJson<'a>>,
    tournaments: Vec<TournamentJson<'a>>,
    people: Vec<VisitorJson<'a>>,
}

impl<'a> LobbyJson<'a> {
    pub fn new(lists: &'a LobbyLists) -> Self {
        LobbyJson {
            open: lists.open.iter().map(SummaryJson::new).collect(),
            live: lists.live.iter().map(SummaryJson::new).collect(),
            tournaments: lists.tournaments.iter().map(|it| TournamentJson::new(it)).collect(),
            people: lists.people.iter().map(VisitorJson::new).collect(),
        }
    }
}
