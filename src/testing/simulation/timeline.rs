//! When a server really ran, which the server itself can only infer from its heartbeat.

use std::ops::Range;

use crate::domain::game::Millis;

/// After a longer one, a clock waits for its player.
pub const LONG_OUTAGE_MS: Millis = 60_000;

struct Uptime {
    span: Range<Millis>,
    /// The disk refused no write, so the server has no excuse for being late.
    is_healthy: bool,
}

impl Uptime {
    fn within(&self, span: &Range<Millis>) -> Millis {
        self.span.end.min(span.end).saturating_sub(self.span.start.max(span.start))
    }
}

#[derive(Default)]
pub struct Timeline(Vec<Uptime>);

impl Timeline {
    pub fn begin(&mut self, at: Millis, is_healthy: bool) {
        self.0.push(Uptime { span: at..at, is_healthy });
    }

    pub fn extend_to(&mut self, at: Millis) {
        self.0.last_mut().unwrap().span.end = at;
    }

    pub fn end(&self) -> Millis {
        self.0.last().map_or(1_000_000, |it| it.span.end)
    }

    /// For how much of `span` a server ran.
    pub fn uptime(&self, span: &Range<Millis>) -> Millis {
        self.0.iter().map(|it| it.within(span)).sum()
    }

    /// For how much of it a server ran on a sound disk, less `grace` for each process.
    pub fn healthy_time(&self, span: &Range<Millis>, grace: Millis) -> Millis {
        let healthy = self.0.iter().filter(|it| it.is_healthy);
        healthy.map(|it| it.within(span).saturating_sub(grace)).sum()
    }

    pub fn has_crash_in(&self, span: &Range<Millis>) -> bool {
        self.uptime(span) < span.end - span.start
    }

    pub fn has_long_outage_in(&self, span: &Range<Millis>) -> bool {
        span.end - span.start - self.uptime(span) > LONG_OUTAGE_MS
    }
}
