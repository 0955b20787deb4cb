//! The reply to `review`.

use crate::engine::{Judgement, Review};
use crate::formats::json::{Fields, Json, List, Object};
use crate::rules::{Kind, Seat};

fn entry(kind: Kind, judgement: &Judgement) -> impl Json {
    let is_othello = kind == Kind::Othello;
    Fields::new(move |object| {
        object
            .with("move", judgement.played)
            .with("seat", judgement.seat.name(kind))
            .with("best", judgement.best)
            .with_some("lead", is_othello.then_some(judgement.lead))
            .with_some("loss", is_othello.then_some(judgement.own_loss()))
            .with("exact", judgement.is_exact)
            .with_some("given", judgement.is_given.then_some(true))
            .with_some("turning_point", judgement.is_turning_point().then_some(true))
    })
}

fn side(review: &Review, seat: Seat) -> impl Json {
    Fields::new(move |object| {
        object
            .with_some("loss", (review.kind == Kind::Othello).then(|| review.total_loss(seat)))
            .with("turning_points", List(review.turning_points(seat)))
            .with("mistake", review.mistake(seat))
    })
}

pub fn with_review<'a>(object: Object<'a>, review: &Review) -> Object<'a> {
    let kind = review.kind;
    let sides = Fields::new(|object| {
        Seat::BOTH
            .iter()
            .fold(object, |object, &seat| object.with(seat.name(kind), side(review, seat)))
    });
    object
        .with("review", List(review.judgements.iter().map(|it| entry(kind, it))))
        .with("sides", sides)
}
