//! Goes through a game's positions, one step at a time.

use std::sync::Arc;

use super::clock::Clocks;
use super::{Event, EventKind, Game, Millis, Seq, View};
use crate::engine::Review;
use crate::rules::Seat;

/// A scene shows no more chat than this. The log has it all.
const MOST_SAID: usize = 50;

/// The positions of one game, and the one that is being looked at.
pub struct Replay {
    game: Game,
    /// The start, then one for each change of position.
    steps: Vec<Step>,
    /// Every move that was ever made. Each points to the move before it in its line.
    tree: Vec<Branch>,
    step: usize,
    /// Of the moves that stand.
    pub review: Option<Arc<Review>>,
}

#[derive(Clone, Copy)]
struct Step {
    /// The event that led here.
    seq: Seq,
    /// The last move that then stood, as an index into the tree.
    last: Option<usize>,
    clocks: Option<[u32; 2]>,
}

struct Branch {
    seq: Seq,
    before: Option<usize>,
}

/// One position of a replay.
#[derive(Clone, Debug)]
pub struct Scene {
    pub view: View,
    pub step: usize,
    pub steps: usize,
    /// The `created`, `moved` or `undone` that led here, and its number.
    pub event: (Seq, Event),
    /// What the players said before the next step.
    pub said: Vec<(Seq, Event)>,
    /// Who would move next, even if the game was given up here. None where the rules end it.
    pub mover: Option<Seat>,
    /// The move was made because the other side had none.
    pub follows_pass: bool,
    /// Moves were taken back, and this replay leaves them out.
    pub hides_undone: bool,
    /// If the game has one, and came by this position in the end.
    pub review: Option<Arc<Review>>,
}

impl Replay {
    /// With `shows_undone` it follows the log through every undo. Otherwise it follows the moves
    /// that stand.
    pub fn new(game: Game, shows_undone: bool) -> Replay {
        let mut clocks = game.setup.conditions.clock.map(|control| Clocks::new(control, 0));
        let start = Step { seq: 1, last: None, clocks: clocks.as_ref().map(Clocks::at_turn) };
        let (mut tree, mut history, mut standing) = (Vec::new(), vec![start], vec![start]);
        for (event, seq) in game.log().iter().zip(1..) {
            clocks.iter_mut().for_each(|clocks| clocks.evolve(&event.kind, event.at));
            let clocks = clocks.as_ref().map(Clocks::at_turn);
            match event.kind {
                EventKind::Moved { .. } => {
                    tree.push(Branch { seq, before: standing.last().and_then(|step| step.last) });
                    standing.push(Step { seq, last: Some(tree.len() - 1), clocks });
                }
                EventKind::Undone { to } => standing.truncate(usize::from(to) + 1),
                _ => continue,
            }
            history.push(Step { seq, last: standing.last().and_then(|step| step.last), clocks });
        }
        let steps = if shows_undone { history } else { standing };
        Replay { game, steps, tree, step: 0, review: None }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn step(&self) -> usize {
        self.step
    }

    pub fn steps(&self) -> usize {
        self.steps.len() - 1
    }

    /// Stops at the end.
    pub fn go_to(&mut self, step: usize) {
        self.step = step.min(self.steps());
    }

    fn event(&self, seq: Seq) -> &Event {
        &self.game.log[seq as usize - 1]
    }

    /// The `moved` events that lead to this step, in order.
    fn moves(&self) -> Vec<&Event> {
        let branches =
            std::iter::successors(self.steps[self.step].last, |&it| self.tree[it].before);
        let mut moves: Vec<&Event> =
            branches.map(|branch| self.event(self.tree[branch].seq)).collect();
        moves.reverse();
        moves
    }

    /// The line of play up to this step.
    pub fn line(&self) -> crate::rules::Line {
        let mut line = self.game.setup.start.line();
        for event in self.moves() {
            if let EventKind::Moved { played, .. } = event.kind {
                // The game's own fold has played these moves in this order.
                let _ = line.play(played);
            }
        }
        line
    }

    pub fn scene(&self) -> Scene {
        let (line, seq) = (self.line(), self.steps[self.step].seq);
        let is_last = self.step == self.steps();
        let mut view = if is_last { self.game.view() } else { self.game.view_of_past(&line) };
        if !is_last {
            view.clocks = self.steps[self.step].clocks;
        }
        let until = self.steps.get(self.step + 1).map_or(Seq::MAX, |next| next.seq);
        let said = (seq + 1..until).zip(self.game.since(seq));
        let said = said.filter(|(_, event)| matches!(event.kind, EventKind::Said { .. }));
        let said = said.take(MOST_SAID).map(|(seq, event)| (seq, event.clone())).collect();
        let event = self.event(seq).clone();
        let follows_pass = matches!(event.kind, EventKind::Moved { .. })
            && matches!(line.moves(), [.., (before, _), (last, _)] if before == last);
        let mover = if line.must_pass() { line.turn().other() } else { line.turn() };
        let hides_undone = self.tree.len() > self.steps();
        Scene {
            view,
            step: self.step,
            steps: self.steps(),
            event: (seq, event),
            said,
            mover: line.ending().is_none().then_some(mover),
            follows_pass,
            hides_undone,
            review: self
                .review
                .clone()
                .filter(|_| self.game.line.moves().starts_with(line.moves())),
        }
    }

    /// How long the players took to reach the next step.
    pub fn think_time(&self) -> Millis {
        if let Some(next) = self.steps.get(self.step + 1)
            && let EventKind::Moved { spent: Some(spent), .. } = self.event(next.seq).kind
        {
            return spent.into();
        }
        let at = |step: usize| self.steps.get(step).map_or(0, |it| self.event(it.seq).at);
        // The wait for an opponent is no part of the game.
        let mut opening = self.game.log.iter().take_while(|_| !self.game.is_solo());
        let began = opening
            .find(|event| matches!(event.kind, EventKind::Started { .. }))
            .map_or(0, |it| it.at);
        at(self.step + 1).saturating_sub(at(self.step).max(began))
    }

    /// The same for a playback, where a record with no times gets a second a move. None at the end.
    pub fn pause(&self) -> Option<Millis> {
        let at = |step: Option<&Step>| step.map(|step| self.event(step.seq).at);
        let is_timed = at(self.steps.first()) != at(self.steps.last());
        (self.step < self.steps()).then(|| if is_timed { self.think_time() } else { 1_000 })
    }
}
