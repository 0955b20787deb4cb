//! What is said of a whole game: its terms, players, open offer and result.

use serde::Serialize;

use super::{BySeat, is_false};
use crate::domain::game::{
    Conditions, GameId, Millis, Name, Offer, Outcome, Reason, Series, Summary, Terms, TimeControl,
};
use crate::rules::Kind;

/// A game in a list.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SummaryJson<'a> {
    game: GameId,
    kind: &'static str,
    size: u8,
    solo: bool,
    source: &'static str,
    created: Millis,
    status: &'static str,
    #[serde(flatten)]
    seating: SeatingJson<'a>,
    result: Option<ResultJson>,
    #[serde(flatten)]
    conditions: ConditionsJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    event_name: Option<&'a str>,
}

impl<'a> SummaryJson<'a> {
    pub fn new(summary: &'a Summary) -> Self {
        let kind = summary.kind;
        SummaryJson {
            game: summary.game,
            kind: kind.name(),
            size: summary.size,
            solo: summary.is_solo,
            source: summary.source.name(),
            created: summary.created_at,
            status: summary.status().name(),
            seating: SeatingJson::new(kind, summary.names.each_ref().map(Option::as_ref)),
            result: summary.outcome.map(|outcome| ResultJson::new(kind, outcome)),
            conditions: ConditionsJson::new(summary.conditions()),
            event_name: summary.event.as_ref().map(Name::as_str),
        }
    }
}

/// Who holds each seat.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SeatingJson<'a> {
    players: BySeat<Option<&'a str>>,
    identities: BySeat<Option<&'static str>>,
}

impl<'a> SeatingJson<'a> {
    pub fn new(kind: Kind, names: [Option<&'a Name>; 2]) -> Self {
        let identities = names.map(|name| name.map(|name| name.identity().name()));
        SeatingJson {
            players: BySeat::new(kind, names.map(|name| name.map(Name::as_str))),
            identities: BySeat::new(kind, identities),
        }
    }
}

/// Plain conditions add no field.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ConditionsJson<'a> {
    #[serde(flatten)]
    stakes: StakesJson,
    #[serde(default, skip_serializing_if = "is_false")]
    private: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    private_chat: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    opponent: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    bot: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    rematch_of: Option<GameId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    tournament: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    round: Option<u8>,
}

impl<'a> ConditionsJson<'a> {
    pub fn new(conditions: &'a Conditions) -> Self {
        ConditionsJson {
            stakes: StakesJson::new(conditions.clock, conditions.is_rated, conditions.has_opening),
            private: conditions.is_private(),
            private_chat: conditions.has_private_chat,
            opponent: conditions.challenged().map(Name::as_str),
            bot: conditions.bot_level().map(|level| level.get()),
            rematch_of: conditions.rematch_of(),
            tournament: conditions.tournament(),
            round: match conditions.series {
                Some(Series::Round { round, .. }) => Some(round),
                _ => None,
            },
        }
    }
}

/// The terms that a game, a challenge and a tournament all have.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StakesJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    clock: Option<ClockJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    days: Option<f64>,
    #[serde(default, skip_serializing_if = "is_false")]
    rated: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    opening: bool,
}

impl StakesJson {
    pub fn new(clock: Option<TimeControl>, is_rated: bool, has_opening: bool) -> Self {
        StakesJson {
            clock: clock.map(ClockJson::new),
            days: clock.and_then(TimeControl::days),
            rated: is_rated,
            opening: has_opening,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ClockJson {
    initial_ms: u32,
    increment_ms: u32,
    #[serde(default, skip_serializing_if = "is_false")]
    per_move: bool,
}

impl ClockJson {
    fn new(TimeControl { initial_ms, increment_ms, per_move }: TimeControl) -> Self {
        ClockJson { initial_ms, increment_ms, per_move }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OfferJson {
    seat: &'static str,
    offer: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    to: Option<u8>,
}

impl OfferJson {
    pub fn new(kind: Kind, offer: Offer) -> Self {
        let seat = offer.seat.name(kind);
        match offer.terms {
            Terms::Draw => OfferJson { seat, offer: "draw", to: None },
            Terms::Undo { to } => OfferJson { seat, offer: "undo", to: Some(to) },
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ResultJson {
    winner: Option<&'static str>,
    reason: ReasonJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    discs: Option<BySeat<u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    score: Option<BySeat<u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    repeats: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    rotation: Option<u16>,
    #[serde(default, skip_serializing_if = "is_false")]
    double_forfeit: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    expired: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    declined: bool,
}

impl ResultJson {
    pub fn new(kind: Kind, outcome: Outcome) -> Self {
        let repeat = match outcome.reason {
            Reason::Repeat(repeat) => Some(repeat),
            _ => None,
        };
        ResultJson {
            winner: outcome.winner.map(|seat| seat.name(kind)),
            reason: ReasonJson::new(outcome.reason),
            discs: outcome.discs.map(|discs| BySeat::new(kind, discs)),
            score: outcome.score().map(|score| BySeat::new(kind, score)),
            repeats: repeat.map(|repeat| repeat.earlier),
            rotation: repeat.map(|repeat| repeat.rotation.degrees()),
            double_forfeit: outcome.reason.is_double_forfeit(),
            expired: outcome.reason == Reason::Expired,
            declined: outcome.reason == Reason::Declined,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
enum ReasonJson {
    NoMoves,
    Repeat,
    MoveLimit,
    Resigned,
    Agreed,
    Time,
    Abandoned,
    Aborted,
    Recorded,
    Unfinished,
    Ruled,
    Corrected,
}

impl ReasonJson {
    fn new(reason: Reason) -> Self {
        match reason {
            Reason::NoMoves => Self::NoMoves,
            Reason::Repeat(_) => Self::Repeat,
            Reason::MoveLimit => Self::MoveLimit,
            Reason::Resigned => Self::Resigned,
            Reason::Agreed => Self::Agreed,
            Reason::Time => Self::Time,
            Reason::Abandoned => Self::Abandoned,
            Reason::Cancelled | Reason::Expired | Reason::Declined => Self::Aborted,
            Reason::Recorded { .. } => Self::Recorded,
            Reason::Unfinished => Self::Unfinished,
            Reason::Ruled { .. } => Self::Ruled,
            Reason::Corrected { .. } => Self::Corrected,
        }
    }
}
