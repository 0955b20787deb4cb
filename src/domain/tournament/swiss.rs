//! The next round of a Swiss: the best pairing after which the later rounds can still be played.

use std::iter::once;

use super::lookahead::{Field, Pairing, pair_all};
use super::{Results, Standings, Tournament};

/// How many pairings are looked at with one bye and one rule for the colours, and how many in all.
const MOST_ALIKE: usize = 15;
const MOST_CANDIDATES: usize = 90;

/// One player's points and games so far.
#[derive(Clone, Default)]
struct Past {
    halves: u32,
    /// 1 for each game in the first seat, and -1 for each in the second.
    seats: Vec<i32>,
}

impl Past {
    /// How many more games the player has had in the first seat than in the second.
    fn balance(&self) -> i32 {
        self.seats.iter().sum()
    }

    /// The seat that would put the balance beyond two, or come a third time running. 0 for none.
    fn forbidden(&self) -> i32 {
        if self.balance().abs() >= 2 {
            return self.balance().signum();
        }
        match self.seats[..] {
            [.., before, last] if before == last => last,
            _ => 0,
        }
    }

    /// Of two players, the one for whom this is lower gets the first seat.
    fn claim_to_second_seat(&self) -> [i32; 3] {
        let last_seat = self.seats.last().copied().unwrap_or(0);
        [self.forbidden(), self.balance(), last_seat]
    }
}

/// Whether two players who must both avoid the same seat may meet.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Colours {
    Fair,
    Any,
}

struct Swiss {
    /// Those who are still in, from the leader.
    ranked: Vec<usize>,
    /// Indexed by place in the list of entrants.
    pasts: Vec<Past>,
    field: Field,
}

/// None if no round can be paired without a repeat.
pub fn next_round(tournament: &Tournament, results: &Results) -> Option<Pairing> {
    let swiss = Swiss::of(tournament, results);
    let (goal, fallback) = swiss.field.best_goal(tournament.rounds_left())?;
    let keeps_goal =
        |round: &Pairing| swiss.field.clone().after(round).can_reach(goal.after_a_round());
    let mut pairing = swiss.candidates().take(MOST_CANDIDATES).find(keeps_goal).unwrap_or(fallback);
    for (board, pair) in pairing.pairs.iter_mut().enumerate() {
        // Where the claims are equal, the colours alternate from board to board.
        if board % 2 == 1 {
            pair.reverse();
        }
        pair.sort_by_key(|&player| swiss.pasts[player].claim_to_second_seat());
    }
    Some(pairing)
}

impl Swiss {
    fn of(tournament: &Tournament, results: &Results) -> Swiss {
        let entrants = tournament.entrants.len();
        let is_in = |player: &usize| !tournament.entrants[*player].has_left;
        let rows = Standings::of(tournament, results).rows;
        let mut pasts = vec![Past::default(); entrants];
        for row in &rows {
            pasts[row.player].halves = row.halves;
        }
        let mut field = Field::new(entrants, (0..entrants).filter(is_in).collect());
        for round in &tournament.rounds {
            let pairs: Vec<_> = round.boards.iter().map(|board| board.players).collect();
            for &[first, second] in &pairs {
                pasts[first].seats.push(1);
                pasts[second].seats.push(-1);
            }
            field = field.after(&Pairing { pairs, byes: round.byes.clone() });
        }
        Swiss { ranked: rows.iter().map(|row| row.player).filter(is_in).collect(), pasts, field }
    }

    /// Pairings with no repeat, from the best. A fair bye counts most, then fair colours.
    fn candidates(&self) -> impl Iterator<Item = Pairing> {
        let mut attempts = Vec::new();
        for tier in self.byes().chunk_by(|&one, &other| self.games(one) == self.games(other)) {
            for colours in [Colours::Fair, Colours::Any] {
                attempts.extend(tier.iter().map(|&bye| (bye, colours)));
            }
        }
        attempts.into_iter().flat_map(|(bye, colours)| {
            let playing = self.ranked.iter().copied().filter(|&it| Some(it) != bye).collect();
            let so_far = Pairing { pairs: Vec::new(), byes: Vec::from_iter(bye) };
            self.completions(so_far, playing, colours).take(MOST_ALIKE)
        })
    }

    /// The bye goes to the lowest of those who have sat out the fewest rounds, by a bye or not.
    fn byes(&self) -> Vec<Option<usize>> {
        if self.ranked.len().is_multiple_of(2) {
            return vec![None];
        }
        let mut byes: Vec<_> = self.ranked.iter().rev().copied().map(Some).collect();
        byes.sort_by_key(|&bye| std::cmp::Reverse(self.games(bye)));
        byes
    }

    fn games(&self, player: Option<usize>) -> usize {
        player.map_or(0, |player| self.pasts[player].seats.len())
    }

    /// The ways to pair those who are `waiting`. The highest gets the nearest rival, and the lowest
    /// boards are the first to change.
    fn completions(
        &self,
        so_far: Pairing,
        mut waiting: Vec<usize>,
        colours: Colours,
    ) -> Box<dyn Iterator<Item = Pairing> + '_> {
        if waiting.is_empty() {
            return Box::new(once(so_far));
        }
        let may_meet = move |one: usize, other: usize| {
            let clash = self.pasts[one].forbidden() * self.pasts[other].forbidden() > 0;
            self.field.may_meet(one, other) && (colours == Colours::Any || !clash)
        };
        if pair_all(&waiting, &[], may_meet).is_none() {
            return Box::new(std::iter::empty());
        }
        let top = waiting.remove(0);
        let mut rivals: Vec<usize> =
            waiting.iter().copied().filter(|&it| may_meet(top, it)).collect();
        rivals.sort_by_key(|&rival| {
            let own = &self.pasts[top];
            let other = &self.pasts[rival];
            let wants_same_seat = own.balance() * other.balance() > 0;
            (own.halves.abs_diff(other.halves), wants_same_seat)
        });
        Box::new(rivals.into_iter().flat_map(move |rival| {
            let mut so_far = so_far.clone();
            so_far.pairs.push([top, rival]);
            let rest = waiting.iter().copied().filter(|&it| it != rival).collect();
            self.completions(so_far, rest, colours)
        }))
    }
}
