//! The heartbeat that servers store while clocks run, and the outages that it shows.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::game::{Millis, Seq};

/// Every game with a clock is told of an outage as it ends, so old ones matter to none.
const MOST_GAPS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Beat {
    pub at: Millis,
    /// No server is known to have run from then until this beat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub down_since: Option<Millis>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Pulse {
    pub seq: Seq,
    pub last_at: Millis,
    gaps: VecDeque<(Millis, Millis)>,
}

impl Pulse {
    pub fn evolve(&mut self, beat: Beat) {
        if let Some(since) = beat.down_since {
            self.gaps.push_front((since.max(self.last_at), beat.at));
            self.gaps.truncate(MOST_GAPS);
        }
        (self.seq, self.last_at) = (self.seq + 1, self.last_at.max(beat.at));
    }

    /// For how long no server ran between two times.
    pub fn downtime(&self, from: Millis, to: Millis) -> Millis {
        let later = self.gaps.iter().take_while(|&&(_, end)| end > from);
        later.map(|&(start, end)| end.min(to).saturating_sub(start.max(from))).sum()
    }
}
