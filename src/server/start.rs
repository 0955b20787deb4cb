//! Puts a server's parts together on a store, and starts their tasks. It has no sockets.

use std::sync::Arc;
use std::time::Duration;

use arc_swap::ArcSwap;
use tokio::sync::Semaphore;
use tokio::time::MissedTickBehavior;

use crate::runtime::{Supervisor, WorkerPool};
use crate::server::club::{
    Accounts, ClubWriter, Herald, Housekeeping, Matchmaking, Moderators, Operator, People, Revisor,
    Talk, Timekeeping, Tournaments,
};
use crate::server::cluster;
use crate::server::commands::Services;
use crate::server::games::{BotRunner, GameLimits, Heartbeater, Router, Shard, ShardParts};
use crate::server::jobs::{Analyses, Reviews, Workers};
use crate::server::limits::{Admission, Lane};
use crate::server::presence::Presence;
use crate::server::projections::{Archive, Overview, Positions, Projection, Projector};
use crate::store::{Cursor, Store, StoreError};

const SECOND: Duration = Duration::from_secs(1);

/// The tasks run until the supervisor is dropped.
pub async fn start(
    store: Arc<dyn Store>,
    admission: Arc<Admission>,
    limits: GameLimits,
    shards: usize,
) -> Result<(Arc<Services>, Supervisor), StoreError> {
    let mut supervisor = Supervisor::default();
    let written = store.clone();
    supervisor.spawn("log writer", async move { written.writer_ended().await });
    let overview = Projector::<Overview>::start(store.clone(), &mut supervisor);
    let archive = Projector::<Archive>::start(store.clone(), &mut supervisor);
    let positions = Projector::<Positions>::start(store.clone(), &mut supervisor);
    let presence = Presence::new(store.clone());
    let (games, inboxes) = Router::new(shards, store.clone(), presence.clone());
    let timekeeping = Timekeeping {
        store: store.clone(),
        overview: overview.clone(),
        presence: presence.clone(),
    };
    if let Some(peers) = store.peers() {
        let end = peers.end(&Cursor::default()).await?;
        let cluster =
            cluster::run(store.clone(), end, games.clone(), presence.clone(), overview.clone());
        supervisor.spawn_fallible("cluster", async { cluster.await.to_string() });
        presence.exchange().await;
        timekeeping.join_peers().await;
    }
    supervisor.spawn("timekeeping", timekeeping.run());

    let heartbeat = Heartbeater::new(store.clone(), overview.clone());
    let bot = Arc::new(BotRunner::new());
    let parts = ShardParts {
        limits,
        store: store.clone(),
        overview: overview.clone(),
        presence: presence.clone(),
        heartbeat: heartbeat.clone(),
        bot: bot.clone(),
        router: games.clone(),
    };
    Shard::start_all(parts, inboxes, &mut supervisor);

    let writer = ClubWriter::new(store.clone(), overview.clone());
    let searches = Arc::new(Workers::new(Lane::Search, WorkerPool::new("searches", 4)));
    let tournaments = Arc::new(Tournaments {
        searches: searches.clone(),
        writer: writer.clone(),
        games: games.clone(),
        presence: presence.clone(),
    });
    let housekeeping = Housekeeping {
        overview: overview.clone(),
        games: games.clone(),
        presence: presence.clone(),
        admission: admission.clone(),
        heartbeat: heartbeat.clone(),
        tournaments: tournaments.clone(),
        expire_after_ms: limits.expire_after_ms,
    };
    supervisor.spawn("housekeeping", housekeeping.run());
    let herald = Herald::new(overview.clone(), presence.clone());
    supervisor.spawn("herald", herald.clone().run());
    // These have tasks of their own, so that no other work can pass for an outage or wait for a disk.
    supervisor.spawn("heartbeat", beat_each_second(heartbeat));
    supervisor.spawn("checkpoints", save_checkpoints(overview.clone()));
    supervisor.spawn("checkpoints", save_checkpoints(positions.clone()));
    supervisor.spawn("checkpoints", save_checkpoints(archive.clone()));
    supervisor.spawn("archive", keep_current(archive.clone()));

    let services = Services {
        accounts: Accounts::new(writer.clone()),
        matchmaking: Matchmaking::new(store.clone(), overview.clone(), presence.clone()),
        moderators: Moderators {
            writer: writer.clone(),
            games: games.clone(),
            presence: presence.clone(),
            tournaments: tournaments.clone(),
            revisor: Revisor { writer: writer.clone() },
        },
        face: ArcSwap::default(),
        operator: Operator::new(writer.clone()),
        revisor: Revisor { writer: writer.clone() },
        people: People { writer: writer.clone() },
        talk: Talk { writer, most_lines: limits.max_events },
        searches,
        herald,
        admission,
        archive,
        analyses: Analyses::new(),
        reviews: Reviews::new(Some(store.volume_files())),
        feed_reads: Semaphore::new(2),
        store,
        overview,
        positions,
        presence,
        games,
        bot,
        tournaments,
    };
    Ok((Arc::new(services), supervisor))
}

async fn beat_each_second(heartbeat: Arc<Heartbeater>) {
    let mut seconds = tokio::time::interval(SECOND);
    seconds.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        seconds.tick().await;
        heartbeat.beat().await;
    }
}

async fn save_checkpoints<P: Projection>(projector: Arc<Projector<P>>) {
    loop {
        tokio::time::sleep(SECOND).await;
        projector.checkpoint_if_due().await;
    }
}

/// Keeps the archive up to date, so that a search has little to catch up on.
async fn keep_current(archive: Arc<Projector<Archive>>) {
    loop {
        let _ = archive.latest().await;
        tokio::time::sleep(SECOND).await;
    }
}
