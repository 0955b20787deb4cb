//! Goes through a game's positions, one step at a time.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::clock::Clocks;
use super::{Event, EventKind, Game, Millis, Seq, View};
use crate::engine::Review;
use crate::rules::{Line, Seat};

/// A scene shows no more chat than this. The log has it all.
const MOST_SAID: usize = 50;
/// A range has no more scenes than this, which is enough for a game of Othello with no undo.
const MOST_SCENES: usize = 64;

/// The positions of one game, and the one that is being looked at.
pub struct Replay {
    pub(super) game: Game,
    /// The start, then one for each change of position.
    steps: Vec<Waypoint>,
    /// Every move that was ever made. Each points to the move before it in its line.
    tree: Vec<Branch>,
    step: usize,
    /// The engine's review of the moves that stand.
    pub review: Option<Arc<Review>>,
}

#[derive(Clone, Copy)]
struct Waypoint {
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
    /// The game's review, if it has one and this position is on its final line.
    pub review: Option<Arc<Review>>,
}

impl Replay {
    /// With `shows_undone` the replay follows the log through every undo. Otherwise it follows the
    /// moves that stand.
    pub fn new(game: Game, shows_undone: bool) -> Replay {
        let mut clocks = game.setup.conditions.clock.map(|control| Clocks::new(control, 0));
        let start = Waypoint { seq: 1, last: None, clocks: clocks.as_ref().map(Clocks::at_turn) };
        let mut tree = Vec::new();
        let mut history = vec![start];
        let mut standing = vec![start];
        for (event, seq) in game.log().iter().zip(1..) {
            if let Some(clocks) = &mut clocks {
                clocks.evolve(&event.kind, event.at);
            }
            let clocks = clocks.as_ref().map(Clocks::at_turn);
            match event.kind {
                EventKind::Moved { .. } => {
                    tree.push(Branch { seq, before: standing.last().and_then(|step| step.last) });
                    standing.push(Waypoint { seq, last: Some(tree.len() - 1), clocks });
                }
                EventKind::Undone { to } => standing.truncate(usize::from(to) + 1),
                _ => continue,
            }
            history.push(Waypoint {
                seq,
                last: standing.last().and_then(|step| step.last),
                clocks,
            });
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

    /// Goes to that step, or to the last one if there are fewer.
    pub fn go_to(&mut self, step: usize) {
        self.step = step.min(self.steps());
    }

    fn event(&self, seq: Seq) -> &Event {
        &self.game.log[seq as usize - 1]
    }

    /// The `moved` events that lead to that step, in order.
    fn moves_to(&self, step: usize) -> Vec<&Event> {
        let branches = std::iter::successors(self.steps[step].last, |&it| self.tree[it].before);
        let mut moves: Vec<&Event> =
            branches.map(|branch| self.event(self.tree[branch].seq)).collect();
        moves.reverse();
        moves
    }

    /// The line of play up to this step.
    pub fn line(&self) -> Line {
        self.line_to(self.step)
    }

    fn line_to(&self, step: usize) -> Line {
        let mut line = self.game.setup.start.line();
        for event in self.moves_to(step) {
            if let EventKind::Moved { played, .. } = event.kind {
                // The game's own fold has played these moves in this order.
                let _ = line.play(played);
            }
        }
        line
    }

    pub fn scene(&self) -> Scene {
        self.scene_at(self.step)
    }

    /// The first scenes of a range of steps. So that a reply stays small, they stop at
    /// `MOST_SCENES`, or with the scene that brings their chat to `MOST_SAID` lines.
    pub fn scenes(&self, range: RangeInclusive<usize>) -> Vec<Scene> {
        let mut scenes = Vec::new();
        let mut said = 0;
        for step in range.take_while(|&step| step <= self.steps()).take(MOST_SCENES) {
            let scene = self.scene_at(step);
            said += scene.said.len();
            scenes.push(scene);
            if said >= MOST_SAID {
                break;
            }
        }
        scenes
    }

    fn scene_at(&self, step: usize) -> Scene {
        let line = self.line_to(step);
        let seq = self.steps[step].seq;
        let is_last = step == self.steps();
        let mut view = if is_last { self.game.view() } else { self.game.view_of_past(&line) };
        if !is_last {
            view.clocks = self.steps[step].clocks;
        }
        let until = self.steps.get(step + 1).map_or(Seq::MAX, |next| next.seq);
        let said = (seq + 1..until)
            .zip(self.game.since(seq))
            .filter(|(_, event)| matches!(event.kind, EventKind::Said { .. }))
            .take(MOST_SAID)
            .map(|(seq, event)| (seq, event.clone()))
            .collect();
        let event = self.event(seq).clone();
        let follows_pass = matches!(event.kind, EventKind::Moved { .. })
            && matches!(line.moves(), [.., (before, _), (last, _)] if before == last);
        let mover = line.mover();
        let hides_undone = self.tree.len() > self.steps();
        Scene {
            view,
            step,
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

    /// How long a playback waits for the next step. A record with no times gets a second a
    /// move. None at the end.
    pub fn pause(&self) -> Option<Millis> {
        if self.step >= self.steps() {
            return None;
        }
        let at = |step: Option<&Waypoint>| step.map(|step| self.event(step.seq).at);
        let is_timed = at(self.steps.first()) != at(self.steps.last());
        Some(if is_timed { self.think_time() } else { 1_000 })
    }
}
