//! What one person has done of the lessons and puzzles.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::engine::learning::lessons;
use crate::engine::learning::puzzles::{self, PuzzleId};
use crate::rules::Kind;

/// So many more puzzles solved than missed lead to the next level.
const POINTS_A_LEVEL: u8 = 2;
const MOST_POINTS: u8 = puzzles::LEVELS * POINTS_A_LEVEL - 1;
/// Past this, the puzzle from the oldest game is forgotten. Only the latest games give new ones.
const MOST_REMEMBERED: usize = 2 * puzzles::COUNT as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LessonId {
    #[serde(with = "KindName")]
    pub kind: Kind,
    /// From 1.
    pub number: u8,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Kind", rename_all = "lowercase")]
enum KindName {
    Othello,
    Spot,
}

impl LessonId {
    pub fn all_of(kind: Kind) -> impl Iterator<Item = LessonId> {
        (1..=lessons::of(kind).len() as u8).map(move |number| LessonId { kind, number })
    }

    pub fn next(self) -> Option<LessonId> {
        LessonId::all_of(self.kind).find(|later| later.number > self.number)
    }

    pub fn title(self) -> &'static str {
        lessons::find(self.kind, self.number).map_or("", |lesson| lesson.title)
    }
}

/// The command and the log share this value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "did", rename_all = "kebab-case")]
pub enum Practice {
    FinishedLesson(LessonId),
    OpenedPuzzle {
        puzzle: PuzzleId,
    },
    /// The first try has ended, in a win or else in a wrong move or a hint.
    TriedPuzzle {
        puzzle: PuzzleId,
        solved: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PuzzleStanding {
    Opened,
    Missed,
    Solved,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Learner {
    pub lessons: BTreeSet<LessonId>,
    pub puzzles: imbl::OrdMap<PuzzleId, PuzzleStanding>,
    pub solved: u32,
    pub missed: u32,
    points: u8,
}

impl Learner {
    /// The level of the next puzzle, from 1.
    pub fn level(&self) -> u8 {
        1 + self.points / POINTS_A_LEVEL
    }

    pub fn has_had(&self, puzzle: PuzzleId) -> bool {
        self.puzzles.contains_key(&puzzle)
    }

    pub fn next_lesson(&self, kind: Kind) -> Option<LessonId> {
        LessonId::all_of(kind).find(|lesson| !self.lessons.contains(lesson))
    }

    /// A built-in puzzle that they have not had, of the nearest level that has one.
    pub fn next_built_in(&self, random: u32) -> Option<PuzzleId> {
        let mut levels: Vec<u8> = (1..=puzzles::LEVELS).collect();
        levels.sort_by_key(|level| level.abs_diff(self.level()));
        levels.into_iter().find_map(|level| {
            let all = puzzles::of_level(level).map(PuzzleId);
            let fresh: Vec<PuzzleId> = all.filter(|&it| !self.has_had(it)).collect();
            Some(fresh[(random as usize).checked_rem(fresh.len())?])
        })
    }

    /// Whether it is to be logged. Only the first try at a puzzle counts.
    pub fn is_news(&self, practice: Practice) -> bool {
        match practice {
            Practice::FinishedLesson(lesson) => !self.lessons.contains(&lesson),
            Practice::OpenedPuzzle { puzzle } => !self.has_had(puzzle),
            Practice::TriedPuzzle { puzzle, .. } => {
                self.puzzles.get(&puzzle) == Some(&PuzzleStanding::Opened)
            }
        }
    }

    pub fn evolve(&mut self, practice: Practice) {
        match practice {
            Practice::FinishedLesson(lesson) => {
                self.lessons.insert(lesson);
            }
            Practice::OpenedPuzzle { puzzle } => {
                let oldest =
                    self.puzzles.get_next(&PuzzleId(puzzles::COUNT + 1)).map(|(&id, _)| id);
                if let Some(oldest) = oldest.filter(|_| self.puzzles.len() >= MOST_REMEMBERED) {
                    self.puzzles.remove(&oldest);
                }
                self.puzzles.insert(puzzle, PuzzleStanding::Opened);
            }
            Practice::TriedPuzzle { puzzle, solved: true } => {
                self.puzzles.insert(puzzle, PuzzleStanding::Solved);
                self.solved = self.solved.saturating_add(1);
                self.points = MOST_POINTS.min(self.points + 1);
            }
            Practice::TriedPuzzle { puzzle, solved: false } => {
                self.puzzles.insert(puzzle, PuzzleStanding::Missed);
                self.missed = self.missed.saturating_add(1);
                self.points = self.points.saturating_sub(1);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn try_next(learner: &mut Learner, solved: bool) -> Option<PuzzleId> {
        let puzzle = learner.next_built_in(learner.solved * 31)?;
        for practice in
            [Practice::OpenedPuzzle { puzzle }, Practice::TriedPuzzle { puzzle, solved }]
        {
            assert!(learner.is_news(practice));
            learner.evolve(practice);
            assert!(!learner.is_news(practice));
        }
        Some(puzzle)
    }

    #[test]
    fn puzzles_get_harder_when_solved_and_easier_when_missed_and_none_comes_twice() {
        let mut learner = Learner::default();
        let results = [true, true, true, true, false, false, false, true];
        let levels = results.map(|solved| try_next(&mut learner, solved).unwrap().0.div_ceil(100));
        assert_eq!(levels, [1, 1, 2, 2, 3, 2, 2, 1]);
        assert_eq!(std::iter::from_fn(|| try_next(&mut learner, true)).count(), 992);
    }

    #[test]
    fn only_so_many_puzzles_are_remembered_and_every_built_in_one() {
        let mut learner = Learner::default();
        for number in 1..5_000 {
            learner.evolve(Practice::OpenedPuzzle { puzzle: PuzzleId(number) });
        }
        assert_eq!((learner.puzzles.len(), learner.next_built_in(0)), (MOST_REMEMBERED, None));
    }
}
