//! The lessons of both games. Logs name a lesson by its number, so new ones go at the end.

use super::Goal;
use crate::rules::{Kind, Line, Seat, othello, spot};

#[derive(Debug)]
pub struct Lesson {
    pub title: &'static str,
    setting: Setting,
    pub goal: Goal,
    pub task: &'static str,
    /// What is said when it is solved.
    pub moral: &'static str,
}

/// A position, as it is written in the source.
#[derive(Debug)]
pub(super) enum Setting {
    /// The 64 squares, with Black to move.
    Othello(&'static str),
    /// The board's size, and the moves so far.
    Spot(u64, &'static [&'static str]),
}

impl Setting {
    pub(super) fn line(&self) -> Option<Line> {
        match *self {
            Setting::Othello(cells) => {
                othello::Position::from_cells(cells, Seat::First).map(Line::othello)
            }
            Setting::Spot(size, moves) => {
                let mut line = Line::spot(spot::Size::new(size)?);
                for played in moves {
                    line.play(played.parse().ok()?).ok()?;
                }
                Some(line)
            }
        }
    }
}

impl Lesson {
    pub fn line(&self) -> Option<Line> {
        self.setting.line()
    }
}

pub fn of(kind: Kind) -> &'static [Lesson] {
    match kind {
        Kind::Othello => &OTHELLO,
        Kind::Spot => &SPOT,
    }
}

/// Lessons are numbered from 1.
pub fn find(kind: Kind, number: u8) -> Option<&'static Lesson> {
    of(kind).get(usize::from(number).checked_sub(1)?)
}

static OTHELLO: [Lesson; 8] = [
    Lesson {
        title: "A first flip",
        setting: Setting::Othello(
            "\
            --------\
            --------\
            --------\
            ---WB---\
            ---BW---\
            --------\
            --------\
            --------",
        ),
        goal: Goal::AnyMove,
        task: "You are Black. Put down a disc so that a white one lies between it and another \
            of yours. Each marked square will do.",
        moral: "The trapped disc has turned black. Every move must flip at least one.",
    },
    Lesson {
        title: "Several lines at once",
        setting: Setting::Othello(
            "\
            --------\
            --B-----\
            --BBW---\
            -WWWWW--\
            --BBBB--\
            --B-----\
            --------\
            --------",
        ),
        goal: Goal::MostFlips,
        task: "A disc flips in every direction in which it traps something: across, up, down \
            and diagonally. Flip as many as you can.",
        moral: "One disc trapped three lines. Early in a game, though, more discs are not \
            better, as the next lessons show.",
    },
    Lesson {
        title: "Passes",
        setting: Setting::Othello(
            "\
            --WBB---\
            ---WBWW-\
            ----WWWB\
            ---WWWWB\
            ---WWWWB\
            ---WWW--\
            ---W-W--\
            --W--W--",
        ),
        goal: Goal::ForcePass,
        task: "Whoever can flip nothing must pass. White can trap your discs on the top edge. \
            Leave White with no move.",
        moral: "White passes, and you move again. When neither side can move, the game is over.",
    },
    Lesson {
        title: "Corners",
        setting: Setting::Othello(
            "\
            -W------\
            --W-B-W-\
            ---W-B-W\
            ---WWWB-\
            ---WWW-B\
            ---WWW--\
            --------\
            --------",
        ),
        goal: Goal::TakeCorner,
        task: "Nothing can lie on both sides of a corner, so a disc there is never flipped. \
            Take one, though other moves flip more.",
        moral: "That disc is yours for good, and so will be each of yours that joins it along an \
            edge.",
    },
    Lesson {
        title: "Beside a corner",
        setting: Setting::Othello(
            "\
            -----W--\
            -----W--\
            ---BBW--\
            -BBBBB--\
            -BBWBB--\
            -B--B---\
            ----B---\
            --------",
        ),
        goal: Goal::GiveNoCorner,
        task: "A disc next to an empty corner can be trapped from that corner. Make a move \
            after which White can take none.",
        moral: "The corners are safe. Keep off the three squares next to an empty one for as \
            long as you can.",
    },
    Lesson {
        title: "Mobility",
        setting: Setting::Othello(
            "\
            --------\
            --------\
            ----WWW-\
            BBBBW---\
            ---WW---\
            --W-BWB-\
            ------B-\
            ------B-",
        ),
        goal: Goal::FewestReplies,
        task: "A player with few moves must soon make a bad one. Each disc that you flip on the \
            outside gives White more. Leave White the fewest.",
        moral: "A quiet move flips little, and stays among the other discs. Most games are won \
            by such moves.",
    },
    Lesson {
        title: "The last move",
        setting: Setting::Othello(
            "\
            -WBBBBBW\
            WWWWWBBB\
            BWBBBWBB\
            -BWWWWWB\
            -WBWBWWB\
            WWBBWBWB\
            WWBBBWWB\
            WWWWWWWB",
        ),
        goal: Goal::Win,
        task: "Near the end the empty squares form small regions, and the last move in each is \
            hard to answer. Find the one that you can have, and win.",
        moral: "You took the lone square, and so White had to be first into the pair.",
    },
    Lesson {
        title: "Counting an ending",
        setting: Setting::Othello(
            "\
            BBBBBBBB\
            BBBBBBBB\
            WWWBBBBB\
            BWBBBWBB\
            -BWBBBWW\
            BWBWBWWW\
            -WWBWWWW\
            WWWWWWWW",
        ),
        goal: Goal::Win,
        task: "Two squares are left. For each, count the discs that you flip, and take off \
            those that White flips back. Only one wins.",
        moral: "What counts is what you keep, and not what you flip. That was the last lesson: \
            now play a game, or try the puzzles.",
    },
];

static SPOT: [Lesson; 3] = [
    Lesson {
        title: "A first spot",
        setting: Setting::Spot(4, &[]),
        goal: Goal::AnyMove,
        task: "In turn, each player puts a spot on an empty cell, or takes any spot off. The \
            spots are nobody's. Put one on.",
        moral: "That is a pattern, and nobody may make it again, even turned.",
    },
    Lesson {
        title: "Repeats",
        setting: Setting::Spot(4, &["1 1 +", "1 2 +", "2 4 +", "1 2 -", "1 4 +"]),
        goal: Goal::TakeOffSafely,
        task: "You lose if you make a pattern that an earlier move made, even turned. Read \
            the list of the moves so far, and take a spot off without losing.",
        moral: "That pattern is new. Taking a spot off leads back towards old ones, so think \
            twice there.",
    },
    Lesson {
        title: "Traps",
        setting: Setting::Spot(4, &["1 1 +", "2 2 +", "1 4 +", "2 2 -", "4 4 +"]),
        goal: Goal::MostTraps,
        task: "A pattern that looks the same when it is turned has several moves that all \
            repeat. Leave your opponent as many losing moves as you can.",
        moral: "Now your opponent has the most ways to repeat a pattern. If nobody slips, the game is a draw after \
            twice as many moves as the board has rows.",
    },
];
