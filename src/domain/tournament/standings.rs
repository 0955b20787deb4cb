//! Points, tie-breaks and places.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Board, Results, Score, TieBreak, Tournament};
use crate::domain::game::{GameId, Millis};
use crate::rules::Kind;

/// A bye is a win, with the discs of a draw so that it does not decide a tie.
pub const BYE_DISCS: u32 = 32;
/// How many discs an opponent's point is worth, by the World Othello Federation's rules.
const BRIGHTWELL_CONSTANT: u32 = 6;

/// One player's line of the table.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// The player's place in the list of entrants.
    pub player: usize,
    /// The rank, from 1. Players who are level on everything share one.
    pub place: usize,
    pub halves: u32,
    pub discs: u32,
    /// The sum of the opponents' half points, which is Buchholz's tie-break.
    pub opponents_halves: u32,
    /// The Brightwell quotient.
    pub brightwell: u32,
    pub games: u32,
    pub byes: u32,
}

/// A tournament as it is shown.
#[derive(Clone, Debug)]
pub struct Standings {
    pub tournament: Tournament,
    /// The leader comes first.
    pub rows: Vec<Row>,
    pub scores: BTreeMap<GameId, Score>,
    /// The organiser's own rated game, if it is still in play after a cancellation.
    pub goes_on: Option<GameId>,
    /// When the break ends, if the tournament is in one.
    pub break_ends: Option<Millis>,
}

impl Standings {
    pub fn of(tournament: &Tournament, results: &Results) -> Standings {
        let mut decided = Vec::new();
        for board in tournament.boards() {
            if let Some((score, _)) = tournament.result(board.game, results) {
                decided.push((*board, score));
            }
        }
        let mut rows = count_points(tournament, &decided);
        add_buchholz(&mut rows, &decided);
        add_brightwell(&mut rows, tournament, &decided);
        rank(&mut rows, tournament.plan.tie_break);
        let scores = decided.iter().map(|(board, score)| (board.game, *score)).collect();
        let break_ends = tournament.due_at(results).filter(|&due| due > 0);
        Standings { tournament: tournament.clone(), rows, scores, goes_on: None, break_ends }
    }
}

/// A row for each entrant, in the order of the list of entrants.
fn count_points(tournament: &Tournament, decided: &[(Board, Score)]) -> Vec<Row> {
    let counts_discs = tournament.plan.variant.kind() == Kind::Othello;
    let mut rows: Vec<Row> =
        (0..tournament.entrants.len()).map(|player| Row { player, ..Row::default() }).collect();
    for &player in tournament.rounds.iter().flat_map(|round| &round.byes) {
        let row = &mut rows[player];
        row.byes += 1;
        row.halves += 2;
        if counts_discs {
            row.discs += BYE_DISCS;
        }
    }
    for (board, score) in decided {
        for (seat, player) in board.players.into_iter().enumerate() {
            let row = &mut rows[player];
            row.games += 1;
            row.halves += u32::from(score.halves[seat]);
            if counts_discs {
                row.discs += u32::from(score.discs[seat]);
            }
        }
    }
    rows
}

fn add_buchholz(rows: &mut [Row], decided: &[(Board, Score)]) {
    for (board, _) in decided {
        let [first, second] = board.players;
        rows[first].opponents_halves += rows[second].halves;
        rows[second].opponents_halves += rows[first].halves;
    }
}

/// A round with no game, or with a game against a player who has since withdrawn, counts as a draw
/// against oneself.
fn add_brightwell(rows: &mut [Row], tournament: &Tournament, decided: &[(Board, Score)]) {
    let worth = |discs: u32, halves: u32| discs + BRIGHTWELL_CONSTANT / 2 * halves;
    for row in rows.iter_mut() {
        let unplayed = tournament.rounds.iter().filter(|round| !round.has_game_for(row.player));
        row.brightwell = unplayed.count() as u32 * worth(BYE_DISCS, row.halves);
    }
    let has_withdrawn: Vec<bool> =
        (0..rows.len()).map(|player| tournament.has_withdrawn(player)).collect();
    for (board, score) in decided {
        for seat in 0..2 {
            let own = board.players[seat];
            let opponent = board.players[1 - seat];
            rows[own].brightwell += if has_withdrawn[opponent] {
                worth(BYE_DISCS, rows[own].halves)
            } else {
                worth(score.discs[seat].into(), rows[opponent].halves)
            };
        }
    }
}

/// Sorts the rows from the leader, and gives each its place.
fn rank(rows: &mut [Row], tie_break: TieBreak) {
    let merit = |row: &Row| match tie_break {
        TieBreak::Discs => Reverse((row.halves, row.discs, row.opponents_halves)),
        TieBreak::Brightwell => Reverse((row.halves, row.brightwell, row.discs)),
    };
    rows.sort_by_key(merit);
    for index in 0..rows.len() {
        let ahead = rows.partition_point(|row| merit(row) < merit(&rows[index]));
        rows[index].place = ahead + 1;
    }
}
