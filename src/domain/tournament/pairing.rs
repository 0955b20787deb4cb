//! Who plays whom in the next round, and with which colours.

use super::{Format, Pairing, Results, Tournament, swiss};

/// None after the last round, or if none can be paired without a repeat, or too few players are left.
pub fn next_round(tournament: &Tournament, results: &Results) -> Option<Pairing> {
    let still_in = tournament.entrants.iter().filter(|entrant| !entrant.has_left).count();
    if still_in < 2 || !tournament.has_rounds_left() {
        return None;
    }
    match tournament.plan.format {
        Format::RoundRobin => Some(round_robin(tournament)),
        Format::Swiss => swiss::next_round(tournament, results),
    }
}

/// The circle method. With an odd field the fixed place is empty, and stands for the bye.
fn round_robin(tournament: &Tournament) -> Pairing {
    let round = tournament.rounds.len();
    let circle = tournament.entrants.len().next_multiple_of(2) - 1;
    let is_in = |&player: &usize| {
        let entrant = tournament.entrants.get(player);
        entrant.is_some_and(|it| !it.has_left || has_completed(tournament, player))
    };
    let mut pairing = Pairing::default();
    for table in 0..=circle / 2 {
        let across = if table == 0 { circle } else { (round + circle - table) % circle };
        let mut pair = [(round + table) % circle, across];
        // A player steps one table along each round, so this makes the colours alternate.
        let alternation = if table == 0 { round } else { table };
        if alternation % 2 == 1 {
            pair.reverse();
        }
        if pair.iter().all(is_in) {
            pairing.pairs.push(pair);
        } else {
            pairing.byes.extend(pair.into_iter().filter(is_in));
        }
    }
    pairing
}

/// Whether a player has met all the others, and was not removed. Such a player has not left early,
/// and keeps the last round's bye.
fn has_completed(tournament: &Tournament, player: usize) -> bool {
    let games = tournament.boards().filter(|board| board.players.contains(&player)).count();
    games + 1 == tournament.entrants.len() && !tournament.entrants[player].was_removed
}
