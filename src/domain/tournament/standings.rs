//! Points, tie-breaks and places.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Results, Score, TieBreak, Tournament};
use crate::domain::game::GameId;
use crate::rules::Kind;

/// A bye is a win, with the discs of a draw so that it does not decide a tie.
const BYE_DISCS: u32 = 32;
/// How many discs an opponent's point is worth, by the World Othello Federation's rules.
const BRIGHTWELL_CONSTANT: u32 = 6;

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
    /// The Brightwell quotient.
    pub brightwell: u32,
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
    /// The organiser's own rated game, if it is still in play after a cancellation.
    pub goes_on: Option<GameId>,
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
        // A round with no game, or with one against a player who has since withdrawn, counts as a
        // draw against oneself.
        let worth = |discs: u32, halves: u32| discs + BRIGHTWELL_CONSTANT / 2 * halves;
        for row in &mut rows {
            let unplayed = tournament.rounds.iter().filter(|it| !it.has_game_for(row.player));
            row.brightwell = unplayed.count() as u32 * worth(BYE_DISCS, row.halves);
        }
        let has_withdrawn: Vec<bool> =
            (0..rows.len()).map(|player| tournament.has_withdrawn(player)).collect();
        for (board, score) in decided() {
            for seat in 0..2 {
                let (own, opponent) = (board.players[seat], board.players[1 - seat]);
                rows[own].brightwell += if has_withdrawn[opponent] {
                    worth(BYE_DISCS, rows[own].halves)
                } else {
                    worth(score.discs[seat].into(), rows[opponent].halves)
                };
            }
        }
        let merit = |row: &Row| match tournament.plan.tie_break {
            TieBreak::Discs => Reverse((row.halves, row.discs, row.opponents_halves)),
            TieBreak::Brightwell => Reverse((row.halves, row.brightwell, row.discs)),
        };
        rows.sort_by_key(merit);
        for index in 0..rows.len() {
            rows[index].place = 1 + rows.partition_point(|row| merit(row) < merit(&rows[index]));
        }
        Standings { tournament: tournament.clone(), rows, scores, goes_on: None }
    }
}
