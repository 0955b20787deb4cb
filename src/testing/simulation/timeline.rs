//! When a server really ran, which the server itself can only infer from its heartbeat.
//!
//! The timeline's time never goes back. It is the server's, plus all that it has been set back by.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use crate::domain::game::{Millis, Seq};
use crate::store::Stream;

/// After a longer outage, a clock waits for its player.
pub const LONG_OUTAGE_MS: Millis = 60_000;
/// Far enough from 0 for every step back.
const FIRST_START: Millis = 1_000_000_000;

/// When something was logged. The two are the same if its stamp tells the time.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub earliest: Millis,
    pub latest: Millis,
}

impl Moment {
    /// The longest that the time from this moment to a later one can have been.
    pub fn at_most_until(self, later: Moment) -> Range<Millis> {
        self.earliest..later.latest.max(self.earliest)
    }

    /// The time that has surely passed between this moment and a later one.
    pub fn at_least_until(self, later: Moment) -> Range<Millis> {
        self.latest..later.earliest.max(self.latest)
    }
}

/// The time in which one process ran.
pub struct Uptime {
    span: Range<Millis>,
    /// How far the server's time was behind the timeline's.
    behind: Millis,
    /// The disk refused no write, so the server has no excuse for being late.
    is_healthy: bool,
    /// How many events each stream had when the process started.
    lengths: BTreeMap<Stream, Seq>,
}

impl Uptime {
    fn within(&self, span: &Range<Millis>) -> Millis {
        self.span.end.min(span.end).saturating_sub(self.span.start.max(span.start))
    }

    /// For an event of this process whose stamp does not tell the time.
    pub fn any_moment(&self) -> Moment {
        Moment { earliest: self.span.start, latest: self.span.end }
    }

    /// The moment at which this process's time was `at`.
    pub fn moment(&self, at: Millis) -> Moment {
        let time = at + self.behind;
        if (self.span.start..=self.span.end).contains(&time) {
            Moment { earliest: time, latest: time }
        } else {
            self.any_moment()
        }
    }

    pub fn found(&self, stream: Stream) -> Seq {
        self.lengths.get(&stream).copied().unwrap_or(0)
    }
}

#[derive(Default)]
pub struct Timeline(Vec<Uptime>);

impl Timeline {
    /// Adds a process that starts `downtime` after the last one, with the wall clock stepped by
    /// `step` since that one started. Gives the new server's time.
    pub fn begin(
        &mut self,
        downtime: Millis,
        step: i64,
        is_healthy: bool,
        lengths: BTreeMap<Stream, Seq>,
    ) -> Millis {
        let (end, mut behind) =
            self.0.last().map_or((FIRST_START, 0), |last| (last.span.end, last.behind));
        let mut start = end + downtime;
        // No server can tell a step forward from an outage, so the timeline counts it as one.
        if step > 0 {
            start += step.unsigned_abs();
        } else {
            behind += step.unsigned_abs();
        }
        self.0.push(Uptime { span: start..start, behind, is_healthy, lengths });
        start - behind
    }

    pub fn end_after(&mut self, millis: Millis) {
        let span = &mut self.0.last_mut().unwrap().span;
        span.end = span.start + millis;
    }

    /// The process that logged that event.
    pub fn author(&self, stream: Stream, seq: Seq) -> &Uptime {
        self.0.iter().rfind(|it| it.found(stream) < seq).unwrap_or(&self.0[0])
    }

    /// For how much of `span` a server ran.
    pub fn uptime(&self, span: &Range<Millis>) -> Millis {
        self.0.iter().map(|it| it.within(span)).sum()
    }

    /// For how much of `span` a server ran on a sound disk, less `grace` for each process.
    pub fn healthy_time(&self, span: &Range<Millis>, grace: Millis) -> Millis {
        let healthy = self.0.iter().filter(|it| it.is_healthy);
        healthy.map(|it| it.within(span).saturating_sub(grace)).sum()
    }

    /// The two processes around each restart in `span`.
    fn restarts(&self, span: &Range<Millis>) -> impl Iterator<Item = &[Uptime; 2]> {
        let pairs = self.0.array_windows();
        pairs
            .filter(|[before, after]| span.start <= before.span.end && after.span.start <= span.end)
    }

    pub fn has_crash_in(&self, span: &Range<Millis>) -> bool {
        self.restarts(span).next().is_some()
    }

    pub fn has_set_back_in(&self, span: &Range<Millis>) -> bool {
        self.restarts(span).any(|[before, after]| after.behind > before.behind)
    }

    /// The sum of the outages in `span` that were each long, less what set-backs have undone of them.
    pub fn long_downtime(&self, span: &Range<Millis>) -> Millis {
        let outages = self.restarts(span).map(|[before, after]| after.span.start - before.span.end);
        let long: Millis = outages.filter(|&length| length > LONG_OUTAGE_MS).sum();
        long.saturating_sub(
            self.restarts(span).map(|[before, after]| after.behind - before.behind).sum(),
        )
    }
}

impl fmt::Display for Timeline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Uptime { span, behind, is_healthy, .. } in &self.0 {
            let disk = if *is_healthy { "sound" } else { "failing" };
            writeln!(out, "a server ran in {span:?}, {behind} ms behind, on a {disk} disk")?;
        }
        Ok(())
    }
}
