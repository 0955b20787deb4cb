//! The heartbeat that servers store while clocks run, and the outages that it shows.

use std::collections::VecDeque;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{CLOCK_TOLERANCE_MS, Game, Millis, Seq};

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
    /// The beat marks the end of a backup, and no server stored it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub backup: bool,
    /// How far the server's time was ahead of a wall clock that had been set back. The next server
    /// starts from that clock, and can still tell how long it was down.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ahead: Option<Millis>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outages {
    pub seq: Seq,
    pub last_at: Millis,
    /// The `ahead` of the last beat.
    pub ahead: Millis,
    gaps: VecDeque<(Millis, Millis)>,
    /// The store is a backup that no server has run on yet.
    pub is_backup: bool,
    /// The latest long outage.
    long_gap: LongOutage,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct LongOutage {
    start: Millis,
    end: Millis,
    is_restore: bool,
}

impl Outages {
    pub fn evolve(&mut self, beat: Heartbeat) {
        self.seq += 1;
        let was_backup = std::mem::replace(&mut self.is_backup, beat.backup);
        if beat.backup {
            return;
        }
        if beat.at < self.last_at {
            self.forget_after(beat.down_since.unwrap_or(beat.at));
        }
        if let Some(since) = beat.down_since {
            if was_backup || beat.at > since + LONG_OUTAGE_MS {
                self.long_gap = LongOutage { start: since, end: beat.at, is_restore: was_backup };
            }
            self.gaps.push_front((since.max(self.last_at), beat.at));
            if self.gaps.len() > MOST_GAPS {
                // A slow game that is out of memory may yet be owed a long outage, and no short one.
                let is_short = |&(start, end): &(Millis, Millis)| end <= start + LONG_OUTAGE_MS;
                let oldest_short = self.gaps.iter().rposition(is_short).filter(|&index| index > 0);
                self.gaps.remove(oldest_short.unwrap_or(MOST_GAPS));
            }
        }
        self.last_at = beat.at;
        self.ahead = beat.ahead.unwrap_or(0);
    }

    /// The clock was set back to `time`, so no outage can have come later.
    fn forget_after(&mut self, time: Millis) {
        self.gaps.retain(|&(_, end)| end <= time);
        if self.long_gap.end > time {
            self.long_gap = LongOutage::default();
        }
        self.last_at = time;
    }

    /// Whether the last beat is from a later time than `now`.
    pub fn is_set_back(&self, now: Millis) -> bool {
        self.last_at > now + CLOCK_TOLERANCE_MS
    }

    /// The length of the latest outage.
    pub fn last_downtime(&self) -> Millis {
        self.gaps.front().map_or(0, |&(start, end)| end.saturating_sub(start))
    }

    /// When a clock in that game waits for its player, who cannot know that the server
    /// is back: for an hour after a restore, and after a long outage for as long again.
    pub fn hold(&self, game: &Game) -> Option<Range<Millis>> {
        let LongOutage { start, end, is_restore } = self.long_gap;
        let events = game.log();
        let before = events[..events.partition_point(|event| game.time_of(event) < end)].last()?;
        let length = if is_restore { Millis::MAX } else { end - start.max(game.time_of(before)) };
        (length > LONG_OUTAGE_MS).then(|| end..end + length.min(LONGEST_HOLD_MS))
    }

    /// For how long no server ran between two times.
    pub fn downtime(&self, from: Millis, to: Millis) -> Millis {
        self.lengths(from, to).sum()
    }

    /// Like `downtime`, but counts only long outages. A slow game's heartbeat is too slow to show a
    /// short one.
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
    use crate::domain::game::{self, GameId, Name, Origin, Player, Setup, Start};

    fn beat(at: Millis, down_since: Option<Millis>) -> Heartbeat {
        Heartbeat { at, down_since, ..Heartbeat::default() }
    }

    #[test]
    fn a_beat_from_an_earlier_time_leaves_no_outage_in_the_future() {
        let mut outages = Outages::default();
        for (at, down_since) in [(2_000, Some(1_000)), (86_403_000, Some(2_000)), (6_000, None)] {
            outages.evolve(beat(at, down_since));
        }
        assert_eq!((outages.last_at, outages.downtime(0, 99_000_000)), (6_000, 1_000));
    }

    #[test]
    fn many_restarts_do_not_make_a_slow_game_lose_a_long_outage() {
        let mut outages = Outages::default();
        outages.evolve(beat(100_000, Some(0)));
        for restart in 101..400 {
            outages.evolve(beat(restart * 1_000, Some(restart * 1_000 - 500)));
        }
        assert_eq!((outages.long_downtime(0, 400_000), outages.gaps.len()), (100_000, MOST_GAPS));
    }

    #[test]
    fn only_the_part_of_an_outage_that_falls_in_a_turn_counts() {
        let mut outages = Outages::default();
        for (at, down_since) in
            [(1_000, None), (9_000, Some(1_000)), (10_000, None), (20_000, Some(15_000))]
        {
            outages.evolve(beat(at, down_since));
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
            outages.evolve(Heartbeat { backup, ..beat(1_000, None) });
            outages.evolve(beat(1_000 + down, Some(1_000)));
            let creator = Player { name: Name::guest(), key: None };
            let setup = Setup::plain(Start::default(), creator, None, Origin::Played);
            let game = game::replay(GameId(1), game::create(setup, &[], 900)).unwrap();
            outages.hold(&game).map_or(0, |hold| hold.end - hold.start)
        };
        assert_eq!([hold(false, 5_000), hold(false, 90_000)], [0, 90_000]);
        assert_eq!([hold(false, 86_400_000), hold(true, 5)], [3_600_000; 2]);
    }
}
