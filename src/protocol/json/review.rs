//! The reply to `review`.

use serde::Serialize;

use super::positions::AboutJson;
use crate::engine::{Grade, Judgement, Review};
use crate::formats::json::{BySeat, is_false};
use crate::protocol::Reviewed;
use crate::protocol::text::review::reason;
use crate::rules::{Kind, Seat};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReviewJson {
    #[serde(flatten)]
    about: AboutJson,
    review: Vec<JudgementJson>,
    sides: BySeat<ReviewedSideJson>,
    /// The number of the move to look at first.
    worst: Option<usize>,
}

impl ReviewJson {
    pub fn new(reviewed: &Reviewed) -> Self {
        let Reviewed { view, review, .. } = reviewed;
        let kind = review.kind;
        ReviewJson {
            about: AboutJson::new(view),
            review: review.judgements.iter().map(|it| JudgementJson::new(kind, it)).collect(),
            sides: BySeat::new(kind, Seat::BOTH.map(|seat| ReviewedSideJson::new(review, seat))),
            worst: reviewed.worst_move(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct JudgementJson {
    #[serde(rename = "move")]
    played: String,
    seat: &'static str,
    best: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    lead: Option<i8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    loss: Option<u8>,
    exact: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    given: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    turning_point: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    grade: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    reason: Option<String>,
}

impl JudgementJson {
    fn new(kind: Kind, judgement: &Judgement) -> Self {
        let has_discs = kind == Kind::Othello;
        JudgementJson {
            played: judgement.played.to_string(),
            seat: judgement.seat.name(kind),
            best: judgement.best.to_string(),
            lead: has_discs.then_some(judgement.lead),
            loss: has_discs.then_some(judgement.own_loss()),
            exact: judgement.is_exact,
            given: judgement.is_given,
            turning_point: judgement.is_turning_point(),
            grade: judgement.grade().map(Grade::name),
            reason: reason(judgement),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ReviewedSideJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    loss: Option<u32>,
    turning_points: Vec<usize>,
    mistake: Option<usize>,
}

impl ReviewedSideJson {
    fn new(review: &Review, seat: Seat) -> Self {
        ReviewedSideJson {
            loss: (review.kind == Kind::Othello).then(|| review.total_loss(seat)),
            turning_points: review.turning_points(seat).collect(),
            mistake: review.mistake(seat),
        }
    }
}
