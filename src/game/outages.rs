//! The heartbeat that servers store while clocks run, and the outages that it shows.

use std::collections::VecDeque;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Event, Millis, Seq};

/// Every game but a slow one is told of an outage as it ends, so old ones matter little.
const MOST_GAPS: usize = 100;
/// Players sit out a shorter outage, and come back by themselves.
const LONG_OUTAGE_MS: Millis = 60_000;
const LONGEST_HOLD_MS: Millis = 3_600_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heartbeat {
    pub at: Millis,
    /// No server is known to have run from then until this beat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub down_since: Option<Millis>,
    /// No server stored it: it ends a backup.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub backup: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outages {
    pub seq: Seq,
    pub last_at: Millis,
    gaps: VecDeque<(Millis, Millis)>,
    /// The store is a backup that no server has run on yet.
    #[serde(default)]
    pub is_backup: bool,
    /// The last long outage, and whether it ended in a restore.
    #[serde(default)]
    long_gap: (Millis, Millis, bool),
}

impl Outages {
    pub fn evolve(&mut self, beat: Heartbeat) {
        self.seq += 1;
        let was_backup = std::mem::replace(&mut self.is_backup, beat.backup);
        if beat.backup {
            return;
        }
        if let Some(since) = beat.down_since {
            if was_backup || beat.at > since + LONG_OUTAGE_MS {
                self.long_gap = (since, beat.at, was_backup);
            }
            self.gaps.push_front((since.max(self.last_at), beat.at));
            self.gaps.truncate(MOST_GAPS);
        }
        self.last_at = self.last_at.max(beat.at);
    }

    /// When a clock in a game with these events waits for its player, who cannot know that the server
    /// is back: for an hour after a restore, and after a long outage for as long again.
    pub fn hold(&self, events: &[Event]) -> Option<Range<Millis>> {
        let (start, end, is_restore) = self.long_gap;
        let before = events[..events.partition_point(|event| event.at < end)].last()?;
        let length = if is_restore { Millis::MAX } else { end - start.max(before.at) };
        (length > LONG_OUTAGE_MS).then(|| end..end + length.min(LONGEST_HOLD_MS))
    }

    /// For how long no server ran between two times.
    pub fn downtime(&self, from: Millis, to: Millis) -> Millis {
        self.lengths(from, to).sum()
    }

    /// The same for a slow game, whose heartbeat is too slow to show a short outage.
    pub fn long_downtime(&self, from: Millis, to: Millis) -> Millis {
        self.lengths(from, to).filter(|&length| length > LONG_OUTAGE_MS).sum()
    }

    fn lengths(&self, from: Millis, to: Millis) -> impl Iterator<Item = Millis> {
        let later = self.gaps.iter().take_while(move |&&(_, end)| end > from);
        later.map(move |&(start, end)| end.min(to).saturating_sub(start.max(from)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::EventKind;

    #[test]
    fn only_the_part_of_an_outage_that_falls_in_a_turn_counts() {
        let mut outages = Outages::default();
        for (at, down_since) in
            [(1_000, None), (9_000, Some(1_000)), (10_000, None), (20_000, Some(15_000))]
        {
            outages.evolve(Heartbeat { at, down_since, backup: false });
        }
        assert_eq!(
            [(0, 30_000), (1_500, 9_500), (9_000, 14_000)]
                .map(|(from, to)| outages.downtime(from, to)),
            [13_000, 7_500, 0]
        );
    }

    #[test]
    fn clocks_wait_after_a_long_outage_or_a_restore_but_not_after_a_restart() {
        let hold = |backup: bool, down: u64| {
            let mut outages = Outages::default();
            outages.evolve(Heartbeat { at: 1_000, down_since: None, backup });
            outages.evolve(Heartbeat { at: 1_000 + down, down_since: Some(1_000), backup: false });
            let event = Event { at: 900, kind: EventKind::Undone { to: 0 } };
            outages.hold(&[event]).map_or(0, |hold| hold.end - hold.start)
        };
        assert_eq!([hold(false, 5_000), hold(false, 90_000)], [0, 90_000]);
        assert_eq!([hold(false, 86_400_000), hold(true, 5)], [3_600_000; 2]);
    }
}
