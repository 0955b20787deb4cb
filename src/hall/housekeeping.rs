//! What a server does each second with no command from anyone.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_util::future::join_all;
use tokio_util::sync::CancellationToken;

use super::floor::Post;
use super::index::Directory;
use super::{Hall, Op, now};
use crate::game::{GameId, Millis};

const SECOND: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Agenda {
    /// Games that nobody has joined in time.
    overdue: Vec<GameId>,
    /// Games with a clock or the bot. They go on with nobody at them.
    tended: BTreeSet<(GameId, Millis)>,
    tournaments: Vec<u64>,
}

impl Hall {
    /// Runs until the server stops, and then checkpoints the indexes.
    pub async fn keep_house(self, stop: CancellationToken) {
        let house = &self.house;
        // The heart has a loop of its own, so that no other chore can pass for an outage.
        let beat = async {
            let mut seconds = tokio::time::interval(SECOND);
            seconds.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
            while stop.run_until_cancelled(seconds.tick()).await.is_some() {
                house.heart.beat(&house.clerk).await;
            }
        };
        let chores = async {
            let mut last = Agenda::default();
            while !stop.is_cancelled() {
                last = self.do_chores(&last).await.unwrap_or(last);
                stop.run_until_cancelled(tokio::time::sleep(SECOND)).await;
            }
        };
        tokio::join!(beat, chores);
        house.clerk.directory.save().await;
        house.openings.save().await;
    }

    async fn do_chores(&self, last: &Agenda) -> Option<Agenda> {
        let house = Arc::clone(&self.house);
        let list = move |Directory { catalog, club }: &Directory| {
            house.lobby.enforce(club);
            house
                .heart
                .are_clocks_running
                .store(catalog.has_clocks_from(Millis::MAX), Ordering::Relaxed);
            let due = club.tournaments.values().filter(|it| {
                it.due(&club.results, now()).is_some()
                    || !it.deserted_boards(&club.results).is_empty()
            });
            let patience = house.rules.expire_after.as_millis() as Millis;
            Agenda {
                overdue: catalog.waiting_since(now().saturating_sub(patience)),
                tended: catalog.tended(),
                tournaments: due.map(|tournament| tournament.id).collect(),
            }
        };
        let agenda = self.consult(list).await.ok()?;
        self.post(Post::Wake(
            agenda.tended.difference(&last.tended).map(|&(game, _)| game).collect(),
        ));
        join_all(agenda.overdue.iter().map(|&game| self.ask(game, Op::Expire))).await;
        for &tournament in &agenda.tournaments {
            self.advance_tournament(tournament).await;
        }
        Some(agenda)
    }
}
