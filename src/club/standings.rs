//! Points, tie-breaks and places.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Tournament;
use crate::game::{GameId, Millis, Outcome};
use crate::rules::{Kind, Seat, othello};

/// What a game gives each seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub halves: [u8; 2],
    /// They count only in Othello.
    pub discs: [u8; 2],
}

/// Each game's score, and when it was settled.
pub type Results = BTreeMap<GameId, (Score, Millis)>;

/// A bye is a win, with the discs of a draw so that it does not decide a tie.
const BYE_DISCS: u32 = 32;

impl Score {
    pub const DOUBLE_FORFEIT: Score = Score { halves: [0, 0], discs: [0, 0] };

    /// A game that was not played out. None is a draw.
    pub fn awarded(winner: Option<Seat>) -> Score {
        let halves = Seat::BOTH.map(|seat| winner.map_or(1, |winner| 2 * u8::from(winner == seat)));
        Score { halves, discs: halves.map(|halves| 32 * halves) }
    }

    pub fn of(outcome: &Outcome) -> Score {
        if outcome.reason.is_double_forfeit() {
            return Score::DOUBLE_FORFEIT;
        }
        Score { discs: outcome.score().unwrap_or_default(), ..Score::awarded(outcome.winner) }
    }

    /// Whether the seat got nothing at all, as whoever does not turn up.
    pub fn is_blank_for(&self, seat: Seat) -> bool {
        self.halves[seat.index()] == 0 && self.discs[seat.index()] == 0
    }

    /// Reads `1-0`, `0-1`, `draw`, `0-0` for a game that neither turned up to, or discs: `40-24`.
    pub fn parse(text: &str) -> Option<Score> {
        if ["draw", "1/2-1/2", "1/2", "0.5-0.5", "½-½"]
            .iter()
            .any(|it| text.eq_ignore_ascii_case(it))
        {
            return Some(Score::awarded(None));
        }
        let (first, second) = text.split_once('-')?;
        Some(match [first.parse::<u8>().ok()?, second.parse().ok()?] {
            [0, 0] => Score::DOUBLE_FORFEIT,
            [1, 0] => Score::awarded(Some(Seat::First)),
            [0, 1] => Score::awarded(Some(Seat::Second)),
            [first, second] if first.saturating_add(second) > 64 => return None,
            discs => {
                Score { discs: othello::score(discs), ..Score::awarded(othello::leader(discs)) }
            }
        })
    }
}

/// One player's line of the table.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// Among the entrants.
    pub player: usize,
    /// From 1. Players who are level on everything share one.
    pub place: usize,
    pub halves: u32,
    pub discs: u32,
    /// The sum of the opponents' half points, which is Buchholz's tie-break.
    pub opponents_halves: u32,
    pub games: u32,
    pub byes: u32,
}

/// A tournament as it is shown.
#[derive(Clone, Debug)]
pub struct Standings {
    pub tournament: Tournament,
    /// From the leader.
    pub rows: Vec<Row>,
    pub scores: BTreeMap<GameId, Score>,
}

impl Standings {
    pub fn of(tournament: &Tournament, results: &Results) -> Standings {
        let score = |game| Some((game, tournament.result(game, results)?.0));
        let scores: BTreeMap<_, _> = tournament.boards().filter_map(|it| score(it.game)).collect();
        let counts_discs = u32::from(tournament.plan.variant.kind() == Kind::Othello);
        let mut rows: Vec<Row> =
            (0..tournament.entrants.len()).map(|player| Row { player, ..Row::default() }).collect();
        for &player in tournament.rounds.iter().flat_map(|round| &round.byes) {
            let row = &mut rows[player];
            (row.halves, row.byes) = (row.halves + 2, row.byes + 1);
            row.discs += BYE_DISCS * counts_discs;
        }
        let decided = || tournament.boards().filter_map(|it| Some((it, scores.get(&it.game)?)));
        for (board, score) in decided() {
            for (seat, player) in board.players.into_iter().enumerate() {
                let row = &mut rows[player];
                (row.halves, row.games) =
                    (row.halves + u32::from(score.halves[seat]), row.games + 1);
                row.discs += u32::from(score.discs[seat]) * counts_discs;
            }
        }
        for [first, second] in decided().map(|(board, _)| board.players) {
            rows[first].opponents_halves += rows[second].halves;
            rows[second].opponents_halves += rows[first].halves;
        }
        let merit = |row: &Row| Reverse((row.halves, row.discs, row.opponents_halves));
        rows.sort_by_key(merit);
        for index in 0..rows.len() {
            rows[index].place = 1 + rows.partition_point(|row| merit(row) < merit(&rows[index]));
        }
        Standings { tournament: tournament.clone(), rows, scores }
    }
}
