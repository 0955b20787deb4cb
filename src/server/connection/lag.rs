//! Keeps a client's round trip measured, from when it is first at a clock.

use std::time::Duration;

use tokio::time::Instant;

use super::link::Link;
use super::round_trip;
use crate::server::commands::Client;

const MEASURING_PERIOD: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct LagMeter {
    /// When the system is next asked. None until the client is at a clock.
    measure_at: Option<Instant>,
}

impl LagMeter {
    /// For just before a write, which may then carry a ping.
    pub fn start_if_at_clock(&mut self, link: &mut impl Link, client: &Client) {
        if self.measure_at.is_none() && client.session().games.has_clock {
            let now = Instant::now();
            self.measure_at = Some(now);
            link.ping();
            self.update(link, client, now);
        }
    }

    pub fn update(&mut self, link: &impl Link, client: &Client, now: Instant) {
        let Some(due) = self.measure_at else { return };
        let mut measured = link.round_trip();
        if measured.is_none() && now >= due {
            self.measure_at = Some(now + MEASURING_PERIOD);
            measured =
                client.permit.ends.and_then(|(local, peer)| round_trip::measure(local, peer));
        }
        if let Some(time) = measured {
            client.mailbox.note_round_trip(time);
        }
    }
}
