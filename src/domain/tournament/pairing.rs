//! Who plays whom in the next round, and with which colours.

use super::{Format, Pairing, Results, Tournament, swiss};

/// None after the last round, or if none can be paired without a repeat, or too few players are left.
pub fn next_round(tournament: &Tournament, results: &Results) -> Option<Pairing> {
    tournament.entrants.iter().filter(|it| !it.has_left && tournament.has_rounds_left()).nth(1)?;
    match tournament.plan.format {
        Format::RoundRobin => Some(round_robin(tournament)),
        Format::Swiss => swiss::next_round(tournament, results),
    }
}

/// The circle method. With an odd field the fixed place is empty, and stands for the bye.
fn round_robin(tournament: &Tournament) -> Pairing {
    let (round, circle) =
        (tournament.rounds.len(), tournament.entrants.len().next_multiple_of(2) - 1);
    let is_in = |&player: &usize| {
        let entrant = tournament.entrants.get(player);
        entrant.is_some_and(|it| !it.has_left || has_completed(tournament, player))
    };
    let mut pairing = Pairing::default();
    for table in 0..=circle / 2 {
        let across = if table == 0 { circle } else { (round + circle - table) % circle };
        let mut pair = [(round + table) % circle, across];
        // A player steps one table along each round, so this makes the colours alternate.
        pair.rotate_left(if table == 0 { round } else { table } % 2);
        match pair.iter().all(is_in) {
            true => pairing.pairs.push(pair),
            false => pairing.byes.extend(pair.into_iter().filter(is_in)),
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
