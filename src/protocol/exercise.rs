//! What a client is told of a lesson or a puzzle.

use crate::domain::game::{GameId, View};
use crate::domain::learner::LessonId;
use crate::engine::learning::puzzles::PuzzleId;
use crate::engine::learning::{Goal, lessons};
use crate::rules::{Kind, Move, Seat};

/// Where a puzzle is to come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PuzzleChoice {
    /// One of the reader's level that they have not had.
    Next,
    Daily,
    /// A win that the reader has missed in a game.
    OwnMistake,
    /// A win that anybody has missed in one of the latest games.
    FromGames,
    Number(PuzzleId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exercise {
    Lesson(LessonId),
    Puzzle { id: PuzzleId, level: u8, chosen_as: PuzzleChoice },
}

impl Exercise {
    pub fn goal(self) -> Goal {
        self.lesson().map_or(Goal::Win, |lesson| lesson.goal)
    }

    fn lesson(self) -> Option<&'static lessons::Lesson> {
        let Exercise::Lesson(LessonId { kind, number }) = self else { return None };
        lessons::find(kind, number)
    }

    pub fn title(self) -> String {
        match self {
            Exercise::Lesson(id) => {
                format!("Lesson {} of {}: {}", id.number, lessons::of(id.kind).len(), id.title())
            }
            Exercise::Puzzle { id, chosen_as: PuzzleChoice::Daily, .. } => {
                format!("Puzzle of the day, number {id}")
            }
            Exercise::Puzzle { id, level, .. } => format!("Puzzle {id}, level {level}"),
        }
    }

    /// The game that a puzzle comes from, and the number of its move.
    pub fn source(self) -> Option<(GameId, usize)> {
        let Exercise::Puzzle { id, .. } = self else { return None };
        id.source().map(|(game, number)| (GameId(game), number))
    }

    /// The command that leads on from here.
    pub fn next_command(self) -> String {
        match self {
            Exercise::Lesson(id) => match (id.next(), id.kind) {
                (Some(next), kind) => format!("learn {} {}", kind.name(), next.number),
                (None, Kind::Othello) => "new othello vs bot 1".to_owned(),
                (None, Kind::Spot) => "new spot 5 vs bot 1".to_owned(),
            },
            Exercise::Puzzle { chosen_as: PuzzleChoice::OwnMistake, .. } => {
                "puzzle mine".to_owned()
            }
            Exercise::Puzzle { chosen_as: PuzzleChoice::FromGames, .. } => {
                "puzzle games".to_owned()
            }
            Exercise::Puzzle { .. } => "puzzle".to_owned(),
        }
    }
}

/// An exercise as it stands after a command.
#[derive(Clone, Debug)]
pub struct ExercisePosition {
    pub exercise: Exercise,
    pub view: View,
    /// The moves that lead there, with those that the exercise began with.
    pub moves: Vec<(Seat, Move)>,
    /// The learner's side.
    pub seat: Seat,
    pub is_solved: bool,
    /// The move that the command made.
    pub tried: Option<TriedMove>,
    /// The right move, if the command asked for it.
    pub hint: Option<Move>,
    /// The reader's own game in play, to which no move goes while this is open.
    pub game_in_play: Option<GameId>,
}

#[derive(Clone, Debug)]
pub struct TriedMove {
    /// Why it is wrong. It has then been taken back.
    pub fault: Option<String>,
    /// The positions after it, and after each move of the defence.
    pub steps: Vec<View>,
}

impl ExercisePosition {
    pub fn task(&self) -> String {
        if let Some(lesson) = self.exercise.lesson() {
            return lesson.task.to_owned();
        }
        let side = self.seat.title(Kind::Othello);
        format!("You are {side}, and just one move wins. Find it, and play to the end.")
    }

    /// What there is to say of the last command, if anything.
    pub fn remark(&self) -> Option<String> {
        if let Some(hint) = self.hint {
            return Some(match hint {
                Move::Othello(square) => format!("Try {square}."),
                Move::Spot(it) => format!("Try row {}, column {}.", it.cell.row, it.cell.column),
            });
        }
        if self.is_solved {
            return Some(self.praise());
        }
        let TriedMove { fault, steps } = self.tried.as_ref()?;
        if let Some(fault) = fault {
            return Some(format!("{fault} Try again."));
        }
        let defence = steps.iter().skip(1).filter_map(|it| Some(it.last?.1.to_string()));
        let rival = self.seat.other().title(self.view.kind());
        Some(match &defence.collect::<Vec<_>>()[..] {
            [] => format!("Right. {rival} has to pass. Go on."),
            [only] => format!("Right. {rival} answers {only}. Go on."),
            several => {
                format!("Right. {rival} plays {}, while you pass. Go on.", several.join(" and "))
            }
        })
    }

    fn praise(&self) -> String {
        let discs = self.view.position.discs().filter(|_| self.view.turn.is_none());
        let score = discs.map(|discs| {
            let [own, other] = [self.seat, self.seat.other()].map(|seat| discs[seat.index()]);
            format!(" You win by {own} discs to {other}.")
        });
        let moral = self.exercise.lesson().map(|lesson| format!(" {}", lesson.moral));
        format!("Solved.{}{}", score.unwrap_or_default(), moral.unwrap_or_default())
    }
}
