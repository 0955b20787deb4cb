//! A person's progress.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::domain::game::{GameId, Millis};
use crate::domain::learner::{LessonId, PuzzleStanding};
use crate::protocol::{Career, OwnProgress};
use crate::rules::Kind;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CareerJson {
    wins: u32,
    draws: u32,
    losses: u32,
    beaten: Vec<u8>,
    next_level: u8,
    history: Vec<PastRatingJson>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PastRatingJson {
    at: Millis,
    rating: i32,
}

pub fn careers(careers: &[Career; 2]) -> BTreeMap<&'static str, CareerJson> {
    let career = |it: &Career| {
        let [losses, draws, wins] = it.tally;
        CareerJson {
            wins,
            draws,
            losses,
            beaten: it.beaten.iter().map(|level| level.get()).collect(),
            next_level: it.next_level().get(),
            history: it.ratings.iter().map(|&(at, rating)| PastRatingJson { at, rating }).collect(),
        }
    };
    Kind::ALL.map(Kind::name).into_iter().zip(careers.iter().map(career)).collect()
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProgressJson {
    lessons: Vec<LessonJson>,
    puzzles: PuzzlesJson,
    careers: BTreeMap<&'static str, CareerJson>,
    discs_lost: Option<DiscsLostJson>,
    unreviewed: Vec<GameId>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct LessonJson {
    kind: &'static str,
    lesson: u8,
    title: &'static str,
    done: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PuzzlesJson {
    solved: u32,
    missed: u32,
    level: u8,
    daily_tried: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct DiscsLostJson {
    games: u32,
    opening: f64,
    middle: f64,
    end: f64,
}

impl ProgressJson {
    pub fn new(OwnProgress { learner, daily, careers, losses }: &OwnProgress) -> Self {
        let lessons = Kind::ALL.into_iter().flat_map(LessonId::all_of).map(|id| LessonJson {
            kind: id.kind.name(),
            lesson: id.number,
            title: id.title(),
            done: learner.lessons.contains(&id),
        });
        ProgressJson {
            lessons: lessons.collect(),
            puzzles: PuzzlesJson {
                solved: learner.solved,
                missed: learner.missed,
                level: learner.level(),
                daily_tried: learner
                    .puzzles
                    .get(daily)
                    .is_some_and(|&it| it != PuzzleStanding::Opened),
            },
            careers: self::careers(careers),
            discs_lost: losses.per_game().map(|[opening, middle, end]| DiscsLostJson {
                games: losses.reviewed,
                opening,
                middle,
                end,
            }),
            unreviewed: losses.unreviewed.clone(),
        }
    }
}
