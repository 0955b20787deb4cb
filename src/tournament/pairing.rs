//! Who plays whom in the next round, and with which colours.

use petgraph::algo::maximum_matching;
use petgraph::graph::UnGraph;

use super::{Format, Results, Standings, Tournament};

/// Places in the list of entrants. The first of a pair has the first seat.
#[derive(Debug, Default)]
pub struct Pairing {
    pub pairs: Vec<[usize; 2]>,
    pub byes: Vec<usize>,
}

/// None after the last round, or if none can be paired without a repeat, or too few players are left.
pub fn next_round(tournament: &Tournament, results: &Results) -> Option<Pairing> {
    tournament.entrants.iter().filter(|it| !it.has_left && tournament.has_rounds_left()).nth(1)?;
    match tournament.plan.format {
        Format::RoundRobin => Some(round_robin(tournament)),
        Format::Swiss => swiss(tournament, results),
    }
}

/// The circle method. With an odd field the fixed place is empty, and stands for the bye.
fn round_robin(tournament: &Tournament) -> Pairing {
    let (round, circle) =
        (tournament.rounds.len(), tournament.entrants.len().next_multiple_of(2) - 1);
    let is_in = |&player: &usize| tournament.entrants.get(player).is_some_and(|it| !it.has_left);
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

/// One player's games so far.
#[derive(Clone, Default)]
struct Past {
    opponents: Vec<usize>,
    /// 1 for each game in the first seat, and -1 for each in the second.
    seats: Vec<i32>,
}

impl Past {
    /// How much the second seat is due: by the balance, and then by the last game.
    fn excess(&self) -> (i32, i32) {
        (self.seats.iter().sum(), self.seats.last().copied().unwrap_or(0))
    }

    /// The seat that would put the balance beyond two, or come a third time running. 0 for none.
    fn forbidden(&self) -> i32 {
        match (self.excess().0, &self.seats[..]) {
            (balance @ (..=-2 | 2..), _) => balance.signum(),
            (_, [.., before, last]) if before == last => *last,
            _ => 0,
        }
    }
}

fn swiss(tournament: &Tournament, results: &Results) -> Option<Pairing> {
    let mut pasts = vec![Past::default(); tournament.entrants.len()];
    for [first, second] in tournament.boards().map(|board| board.players) {
        for (player, opponent, seat) in [(first, second, 1), (second, first, -1)] {
            pasts[player].opponents.push(opponent);
            pasts[player].seats.push(seat);
        }
    }
    let mut rows = Standings::of(tournament, results).rows;
    rows.retain(|row| !tournament.entrants[row.player].has_left);
    let ranked: Vec<usize> = rows.iter().map(|row| row.player).collect();
    let halves = |player| rows.iter().find(|row| row.player == player).map_or(0, |row| row.halves);
    // The bye goes to the lowest of those who have sat out the fewest rounds, by a bye or not.
    let sat_out = |player: usize| tournament.rounds.len() - pasts[player].opponents.len();
    let mut resting: Vec<_> = ranked.iter().rev().map(|&it| (sat_out(it), Some(it))).collect();
    resting.sort_by_key(|&(rounds, _)| rounds);
    if ranked.len().is_multiple_of(2) {
        resting = vec![(0, None)];
    }

    let is_new = |one: usize, other: usize| !pasts[one].opponents.contains(&other);
    let is_fair = |one: usize, other: usize| {
        is_new(one, other) && pasts[one].forbidden() * pasts[other].forbidden() <= 0
    };
    let rules: [&dyn Fn(usize, usize) -> bool; 2] = [&is_fair, &is_new];
    let tiers = resting.chunk_by(|one, other| one.0 == other.0);
    let mut attempts = tiers.flat_map(|tier| {
        rules
            .into_iter()
            .flat_map(move |may_meet| tier.iter().map(move |&(_, bye)| (may_meet, bye)))
    });
    let (may_meet, bye, mut waiting) = attempts.find_map(|(may_meet, bye)| {
        let playing: Vec<usize> = ranked.iter().copied().filter(|&it| Some(it) != bye).collect();
        can_all_be_paired(&playing, may_meet).then_some((may_meet, bye, playing))
    })?;

    let mut pairing = Pairing { pairs: Vec::new(), byes: bye.into_iter().collect() };
    while !waiting.is_empty() {
        let top = waiting.remove(0);
        let mut rivals: Vec<usize> =
            waiting.iter().copied().filter(|&it| may_meet(top, it)).collect();
        let wants_same_seat = |rival: usize| pasts[top].excess().0 * pasts[rival].excess().0 > 0;
        rivals.sort_by_key(|&rival| (halves(top).abs_diff(halves(rival)), wants_same_seat(rival)));
        let without = |rival| waiting.iter().copied().filter(|&it| it != rival).collect::<Vec<_>>();
        let rival = rivals.into_iter().find(|&it| can_all_be_paired(&without(it), may_meet))?;
        waiting = without(rival);
        let mut pair = [top, rival];
        pair.rotate_left(pairing.pairs.len() % 2);
        pair.sort_by_key(|&player| (pasts[player].forbidden(), pasts[player].excess()));
        pairing.pairs.push(pair);
    }
    Some(pairing)
}

fn can_all_be_paired(players: &[usize], may_meet: &dyn Fn(usize, usize) -> bool) -> bool {
    let mut graph = UnGraph::<(), ()>::default();
    let nodes: Vec<_> = players.iter().map(|&player| (player, graph.add_node(()))).collect();
    for (index, &(one, node)) in nodes.iter().enumerate() {
        for &(_, other) in nodes[..index].iter().filter(|&&(other, _)| may_meet(one, other)) {
            graph.add_edge(node, other, ());
        }
    }
    maximum_matching(&graph).is_perfect()
}
