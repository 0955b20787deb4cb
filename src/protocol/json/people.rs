//! People in the club's replies: their accounts, ratings and words, and moderators' measures.

use std::collections::BTreeMap;

use serde::Serialize;

use super::progress::{self, CareerJson};
use crate::domain::account::{Rating, SshKey};
use crate::domain::game::{GameId, Millis, Name, Remark, Seq};
use crate::domain::moderation::{Measure, ModerationEvent, Room};
use crate::formats::json::{NameJson, SummaryJson, is_false};
use crate::protocol::{Profile, Visitor};

/// Somebody who can be answered, muted or moderated. A guest's `tag` tells them from their namesakes.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PersonJson<'a> {
    #[serde(flatten)]
    name: NameJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    tag: Option<String>,
}

impl<'a> PersonJson<'a> {
    pub fn new(name: &'a Name) -> Self {
        PersonJson { name: NameJson::new(name), tag: name.guest_person().map(String::from) }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct VisitorJson<'a> {
    #[serde(flatten)]
    name: PersonJson<'a>,
    playing: Option<GameId>,
    rating: Option<i32>,
}

impl<'a> VisitorJson<'a> {
    pub fn new(visitor: &'a Visitor) -> Self {
        VisitorJson {
            name: PersonJson::new(&visitor.name),
            playing: visitor.game,
            rating: visitor.rating.map(|rating| rating.rounded()),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct RatingJson {
    rating: i32,
    deviation: i32,
    provisional: bool,
    wins: u32,
    draws: u32,
    losses: u32,
}

impl RatingJson {
    fn new(rating: &Rating) -> Self {
        let [losses, draws, wins] = rating.tally;
        RatingJson {
            rating: rating.rounded(),
            deviation: rating.deviation.round() as i32,
            provisional: rating.is_provisional(),
            wins,
            draws,
            losses,
        }
    }
}

/// A line of `top`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RankedJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    rating: RatingJson,
}

impl<'a> RankedJson<'a> {
    pub fn new((name, rating): &'a (Name, Rating)) -> Self {
        RankedJson { name: name.as_str(), rating: RatingJson::new(rating) }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProfileJson<'a> {
    name: &'a str,
    since: Millis,
    online: bool,
    banned: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    closed: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    moderator: bool,
    ratings: BTreeMap<&'static str, RatingJson>,
    careers: BTreeMap<&'static str, CareerJson>,
    games: Vec<SummaryJson<'a>>,
}

impl<'a> ProfileJson<'a> {
    pub fn new(profile: &'a Profile) -> Self {
        let ratings =
            profile.ratings.iter().map(|(kind, rating)| (kind.name(), RatingJson::new(rating)));
        ProfileJson {
            name: profile.name.as_str(),
            since: profile.since,
            online: profile.is_online,
            banned: profile.is_banned,
            closed: profile.is_closed,
            moderator: profile.is_moderator,
            ratings: ratings.collect(),
            careers: progress::careers(&profile.careers),
            games: profile.games.entries.iter().map(SummaryJson::new).collect(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SshKeyJson<'a> {
    fingerprint: &'a str,
    algorithm: &'a str,
    comment: &'a str,
}

impl<'a> SshKeyJson<'a> {
    pub fn new(SshKey { fingerprint, algorithm, comment }: &'a SshKey) -> Self {
        SshKeyJson { fingerprint, algorithm, comment }
    }
}

/// A line of the lobby's chat, or of the watchers' talk.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RemarkJson<'a> {
    #[serde(flatten)]
    name: PersonJson<'a>,
    at: Millis,
    text: &'a str,
    line: Seq,
}

impl<'a> RemarkJson<'a> {
    pub fn new((line, remark): &'a (Seq, Remark)) -> Self {
        RemarkJson {
            name: PersonJson::new(&remark.name),
            at: remark.at,
            text: remark.text.as_str(),
            line: *line,
        }
    }
}

/// A measure, with who took it and when.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ModerationJson<'a> {
    at: Millis,
    by: &'a str,
    #[serde(flatten)]
    measure: MeasureJson<'a>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "action", rename_all = "kebab-case")]
enum MeasureJson<'a> {
    Silence {
        #[serde(flatten)]
        name: PersonJson<'a>,
        until: Option<Millis>,
    },
    Kick(PersonJson<'a>),
    Ban {
        #[serde(flatten)]
        name: PersonJson<'a>,
        #[serde(default, skip_serializing_if = "is_false")]
        hides: bool,
    },
    Unban(PersonJson<'a>),
    Hide {
        room: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        game: Option<GameId>,
        line: Seq,
    },
    HideName(PersonJson<'a>),
    HideTournament {
        tournament: u64,
    },
    CancelTournament {
        tournament: u64,
    },
    CancelGame {
        game: GameId,
    },
    Announce {
        text: &'a str,
    },
}

impl<'a> ModerationJson<'a> {
    pub fn new(event: &'a ModerationEvent) -> Self {
        let measure = match &event.measure {
            Measure::Silence { name, .. } => {
                MeasureJson::Silence { name: PersonJson::new(name), until: event.until() }
            }
            Measure::Kick { name } => MeasureJson::Kick(PersonJson::new(name)),
            Measure::Ban { name, hides } => {
                MeasureJson::Ban { name: PersonJson::new(name), hides: *hides }
            }
            Measure::HideName { name } => MeasureJson::HideName(PersonJson::new(name)),
            &Measure::HideTournament { tournament } => MeasureJson::HideTournament { tournament },
            &Measure::CancelTournament { tournament } => {
                MeasureJson::CancelTournament { tournament }
            }
            &Measure::CancelGame { game } => MeasureJson::CancelGame { game },
            Measure::Announce { text } => MeasureJson::Announce { text: text.as_str() },
            Measure::Unban { name } => MeasureJson::Unban(PersonJson::new(name)),
            &Measure::Hide { room, line } => match room {
                Room::Lobby => MeasureJson::Hide { room: "chat", game: None, line },
                Room::Talk(game) => MeasureJson::Hide { room: "talk", game: Some(game), line },
                Room::Log(game) => MeasureJson::Hide { room: "log", game: Some(game), line },
            },
        };
        ModerationJson { at: event.at, by: event.by.as_str(), measure }
    }
}
