//! Holds positions back for a moment, so that each move is seen before the reply to it.

use std::collections::VecDeque;

use crate::domain::game::{Millis, View};

const PAUSE_MS: Millis = 600;
/// The player's clock runs during a pause, so it is shorter with a clock, and there is none when time is low.
const TIMED_PAUSE_MS: Millis = 200;
const LOW_TIME_MS: u32 = 20_000;
/// Past this, the screen stops holding positions back.
const MOST_HELD: usize = 16;

#[derive(Default)]
pub struct Landing {
    /// Each with the time at which its clocks were read.
    held: VecDeque<(View, Millis)>,
    /// Sentences about passes, each with the number of moves that must be shown first.
    passes: VecDeque<(usize, String)>,
    /// Until then, the position that is shown must stay.
    free_at: Millis,
}

impl Landing {
    pub fn is_holding(&self) -> bool {
        !self.held.is_empty()
    }

    pub fn hold(&mut self, view: View, read_at: Millis) {
        self.held.push_back((view, read_at));
    }

    /// When the next position is to be shown.
    pub fn due(&self) -> Option<Millis> {
        self.is_holding().then_some(if self.held.len() > MOST_HELD { 0 } else { self.free_at })
    }

    pub fn take(&mut self) -> Option<(View, Millis)> {
        self.held.pop_front()
    }

    pub fn hold_pass(&mut self, moves: usize, sentence: String) {
        self.passes.push_back((moves, sentence));
    }

    /// The sentence about a pass that the board has reached, when it shows that many moves.
    pub fn take_pass(&mut self, shown: usize) -> Option<String> {
        let is_holding = self.is_holding();
        let due = self.passes.pop_front_if(|(moves, _)| *moves <= shown || !is_holding);
        due.map(|(_, sentence)| sentence)
    }

    /// Notes that a move has just been shown.
    pub fn pause(&mut self, view: &View, now: Millis) {
        self.free_at = now
            + match view.clocks {
                Some(clocks) if clocks.iter().any(|&left| left < LOW_TIME_MS) => 0,
                Some(_) => TIMED_PAUSE_MS,
                None => PAUSE_MS,
            };
    }

    pub fn is_pausing(&self, now: Millis) -> bool {
        now < self.free_at
    }
}
