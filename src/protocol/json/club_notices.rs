//! The club's notices.

use serde::Serialize;

use super::people::PersonJson;
use super::tournaments::points_by_seat;
use crate::domain::game::{GameId, Millis, Seq};
use crate::formats::json::{BySeat, StakesJson};
use crate::protocol::ClubNotice;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "notice", rename_all = "kebab-case")]
pub enum ClubNoticeJson<'a> {
    Told {
        #[serde(flatten)]
        from: PersonJson<'a>,
        text: &'a str,
    },
    Talk {
        game: GameId,
        #[serde(flatten)]
        from: PersonJson<'a>,
        text: &'a str,
        line: Seq,
    },
    Chat {
        #[serde(flatten)]
        from: PersonJson<'a>,
        text: &'a str,
        line: Seq,
    },
    Hidden {
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        game: Option<GameId>,
        line: Seq,
    },
    Silenced {
        until: Millis,
    },
    Kicked {
        banned: bool,
    },
    Announced {
        tournament: u64,
        #[serde(flatten)]
        from: PersonJson<'a>,
        text: &'a str,
    },
    Invited {
        tournament: u64,
        #[serde(flatten)]
        from: PersonJson<'a>,
    },
    Challenge {
        game: GameId,
        #[serde(flatten)]
        from: PersonJson<'a>,
        kind: &'static str,
        size: u8,
        #[serde(flatten)]
        stakes: StakesJson,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        rematch_of: Option<GameId>,
    },
    ChallengeEnded {
        game: GameId,
    },
    Ruled {
        tournament: u64,
        game: GameId,
        points: BySeat<f64>,
    },
    Removed {
        tournament: u64,
    },
    Rated {
        game: GameId,
        kind: &'static str,
        rating: i32,
        change: i32,
    },
    Paired {
        tournament: u64,
        round: usize,
        game: Option<GameId>,
        opponent: Option<&'a str>,
    },
    TournamentOver {
        tournament: u64,
        cancelled: bool,
    },
    NameTaken {
        name: &'a str,
    },
    Renamed(PersonJson<'a>),
    Announcement {
        #[serde(flatten)]
        from: PersonJson<'a>,
        text: &'a str,
    },
    WordsHidden,
    Revised,
}

impl<'a> ClubNoticeJson<'a> {
    pub fn new(notice: &'a ClubNotice) -> Self {
        match *notice {
            ClubNotice::Told { ref from, ref text, .. } => {
                Self::Told { from: PersonJson::new(from), text: text.as_str() }
            }
            ClubNotice::Talk { game, line, ref from, ref text, .. } => {
                Self::Talk { game, from: PersonJson::new(from), text: text.as_str(), line }
            }
            ClubNotice::Chat { line, ref from, ref text, .. } => {
                Self::Chat { from: PersonJson::new(from), text: text.as_str(), line }
            }
            ClubNotice::Hidden { game, line } => Self::Hidden { game, line },
            ClubNotice::Silenced { until } => Self::Silenced { until },
            ClubNotice::Kicked { banned_until } => Self::Kicked { banned: banned_until.is_some() },
            ClubNotice::Announced { tournament, ref from, ref text, .. } => {
                Self::Announced { tournament, from: PersonJson::new(from), text: text.as_str() }
            }
            ClubNotice::Invited { tournament, ref from, .. } => {
                Self::Invited { tournament, from: PersonJson::new(from) }
            }
            ClubNotice::Challenge { game, ref from, seek, rematch_of, .. } => Self::Challenge {
                game,
                from: PersonJson::new(from),
                kind: seek.variant.kind().name(),
                size: seek.variant.start().size(),
                stakes: StakesJson::new(seek.clock, seek.is_rated, seek.has_opening),
                rematch_of,
            },
            ClubNotice::ChallengeEnded { game, .. } => Self::ChallengeEnded { game },
            ClubNotice::Ruled { tournament, game, variant, halves } => {
                Self::Ruled { tournament, game, points: points_by_seat(variant.kind(), halves) }
            }
            ClubNotice::Removed { tournament } => Self::Removed { tournament },
            ClubNotice::Rated { game, variant, before, after } => Self::Rated {
                game,
                kind: variant.kind().name(),
                rating: after,
                change: after - before,
            },
            ClubNotice::Paired { tournament, round, ref game } => Self::Paired {
                tournament,
                round,
                game: game.as_ref().map(|&(game, _)| game),
                opponent: game.as_ref().map(|(_, opponent)| opponent.as_str()),
            },
            ClubNotice::TournamentOver { tournament, is_cancelled } => {
                Self::TournamentOver { tournament, cancelled: is_cancelled }
            }
            ClubNotice::NameTaken(ref name) => Self::NameTaken { name: name.as_str() },
            ClubNotice::Renamed(ref name) => Self::Renamed(PersonJson::new(name)),
            ClubNotice::Announcement { ref from, ref text } => {
                Self::Announcement { from: PersonJson::new(from), text: text.as_str() }
            }
            ClubNotice::WordsHidden => Self::WordsHidden,
            ClubNotice::Revised => Self::Revised,
        }
    }
}
