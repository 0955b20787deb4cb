//! Whether a Swiss can play so many more rounds with no two players meeting again.
//!
//! That is an edge colouring, for which no quick exact test is known, so this is a bounded search.
//! It depends only on who has met whom. So the rounds that it finds while one round is paired, it
//! finds again when the next is.

use petgraph::algo::maximum_matching;
use petgraph::graph::{NodeIndex, UnGraph};

/// How many pairings of one round are tried before the round before it is paired differently.
const TRIES_A_ROUND: usize = 16;
/// How many rounds one search may pair in all.
const MOST_TRIES: usize = 600;

/// Places in the list of entrants. The first of a pair has the first seat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pairing {
    pub pairs: Vec<[usize; 2]>,
    pub byes: Vec<usize>,
}

/// What the remaining rounds are to achieve.
#[derive(Clone, Copy)]
pub struct Goal {
    pub rounds: usize,
    pub allows_second_byes: bool,
}

impl Goal {
    pub fn after_a_round(self) -> Goal {
        Goal { rounds: self.rounds.saturating_sub(1), ..self }
    }
}

/// The players who are still in, and what they have had so far.
#[derive(Clone)]
pub struct Field {
    players: Vec<usize>,
    /// This and `had_bye` are indexed by place in the list of entrants.
    have_met: Vec<Vec<bool>>,
    had_bye: Vec<bool>,
}

impl Field {
    pub fn new(entrants: usize, players: Vec<usize>) -> Field {
        Field {
            players,
            have_met: vec![vec![false; entrants]; entrants],
            had_bye: vec![false; entrants],
        }
    }

    pub fn after(mut self, round: &Pairing) -> Field {
        for &[one, other] in &round.pairs {
            self.have_met[one][other] = true;
            self.have_met[other][one] = true;
        }
        for &player in &round.byes {
            self.had_bye[player] = true;
        }
        self
    }

    pub fn may_meet(&self, one: usize, other: usize) -> bool {
        one != other && !self.have_met[one][other]
    }

    /// The most rounds that can be played, up to `planned`, with a first round that leads there.
    pub fn best_goal(&self, planned: usize) -> Option<(Goal, Pairing)> {
        let bye_rules: &[bool] = if self.needs_bye() { &[false, true] } else { &[false] };
        for rounds in (1..=planned).rev() {
            for &allows_second_byes in bye_rules {
                let goal = Goal { rounds, allows_second_byes };
                let mut tries_left = MOST_TRIES;
                if let Some(first) = self.first_round(goal, &mut tries_left) {
                    return Some((goal, first));
                }
            }
        }
        None
    }

    pub fn can_reach(&self, goal: Goal) -> bool {
        let mut tries_left = MOST_TRIES;
        self.search(goal, &mut tries_left)
    }

    fn search(&self, goal: Goal, tries_left: &mut usize) -> bool {
        goal.rounds == 0 || self.has_room_for(goal) || self.first_round(goal, tries_left).is_some()
    }

    /// By Dirac's theorem, all can be paired as long as each may meet half of the field. So most
    /// tournaments need no search.
    fn has_room_for(&self, goal: Goal) -> bool {
        let needed = self.players.len().div_ceil(2) + goal.rounds - 1;
        let may_rest = self.players.iter().filter(|&&it| self.may_rest(it, goal)).count();
        (!self.needs_bye() || may_rest >= needed)
            && self.players.iter().all(|&player| self.opponents_left(player) >= needed)
    }

    fn first_round(&self, goal: Goal, tries_left: &mut usize) -> Option<Pairing> {
        let resting = self.bye_candidates(goal)?;
        let mut random = fastrand::Rng::with_seed(goal.rounds as u64);
        let mut tried = Vec::new();
        for _ in 0..TRIES_A_ROUND {
            *tries_left = tries_left.checked_sub(1)?;
            let mut order = self.players.clone();
            random.shuffle(&mut order);
            let round = pair_all(&order, &resting, |one, other| self.may_meet(one, other))?;
            if tried.contains(&round) {
                continue;
            }
            if self.clone().after(&round).search(goal.after_a_round(), tries_left) {
                return Some(round);
            }
            tried.push(round);
        }
        None
    }

    /// Who may have the next bye. None if the goal needs more opponents or byes than there are.
    fn bye_candidates(&self, goal: Goal) -> Option<Vec<usize>> {
        let byes_needed = |player| goal.rounds.saturating_sub(self.opponents_left(player));
        let (short, others): (Vec<usize>, Vec<usize>) =
            self.players.iter().partition(|&&player| byes_needed(player) > 0);
        if !self.needs_bye() {
            return if short.is_empty() { Some(Vec::new()) } else { None };
        }
        let has_too_few = |&player: &usize| byes_needed(player) > 1 || self.had_bye[player];
        if short.iter().map(|&player| byes_needed(player)).sum::<usize>() > goal.rounds
            || (!goal.allows_second_byes && short.iter().any(has_too_few))
        {
            return None;
        }
        // Rounds can be played in any order, so a bye that must come may as well come now.
        let mut candidates = if short.is_empty() { others } else { short };
        candidates.retain(|&player| self.may_rest(player, goal));
        Some(candidates)
    }

    fn needs_bye(&self) -> bool {
        !self.players.len().is_multiple_of(2)
    }

    fn may_rest(&self, player: usize, goal: Goal) -> bool {
        goal.allows_second_byes || !self.had_bye[player]
    }

    fn opponents_left(&self, player: usize) -> usize {
        self.players.iter().filter(|&&other| self.may_meet(player, other)).count()
    }
}

/// Some way to pair all the `players`, if there is one. Of an odd number, one of those who are
/// `resting` gets the bye.
pub fn pair_all(
    players: &[usize],
    resting: &[usize],
    may_meet: impl Fn(usize, usize) -> bool,
) -> Option<Pairing> {
    // The bye is a node with no player.
    let mut graph = UnGraph::<Option<usize>, ()>::default();
    let bye = (!players.len().is_multiple_of(2)).then(|| graph.add_node(None));
    let mut nodes: Vec<(usize, NodeIndex)> = Vec::new();
    for &player in players {
        let node = graph.add_node(Some(player));
        for &(_, other) in nodes.iter().filter(|&&(other, _)| may_meet(player, other)) {
            graph.add_edge(node, other, ());
        }
        if let Some(bye) = bye
            && resting.contains(&player)
        {
            graph.add_edge(node, bye, ());
        }
        nodes.push((player, node));
    }
    let matching = maximum_matching(&graph);
    let mut pairing = Pairing::default();
    for (player, node) in nodes {
        match graph[matching.mate(node)?] {
            Some(other) if player < other => pairing.pairs.push([player, other]),
            Some(_) => {}
            None => pairing.byes.push(player),
        }
    }
    pairing.pairs.sort_unstable();
    Some(pairing)
}
