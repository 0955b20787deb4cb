//! Makes servers on a shared store act as one: each follows what the others append, takes their
//! messages, and learns who is connected to them.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{sleep, timeout};

use crate::games::Router;
use crate::presence::{PeerMessage, Presence};
use crate::repository;
use crate::rules::Seat;
use crate::store::{Changes, Cursor, Peers, Store, StoreError, StreamKind};

/// How long a lost hint can delay an event.
const POLL: Duration = Duration::from_millis(250);
/// Snapshots are exchanged this often, and less as they grow.
const EXCHANGES: std::ops::Range<Duration> = Duration::from_millis(250)..Duration::from_secs(1);

/// It returns only if the store has lost what this server has seen, so that nothing in memory can be
/// trusted. `cursor` is from before any game was loaded.
pub async fn run(
    store: Arc<dyn Store>,
    cursor: Cursor,
    games: Arc<Router>,
    presence: Arc<Presence>,
) -> StoreError {
    let Some(peers) = store.peers() else { return std::future::pending().await };
    tokio::select! {
        error = follow(&*store, peers, cursor, &games) => error,
        never = listen(peers, &games, &presence) => never,
        never = exchange_snapshots(peers, &games, &presence) => never,
    }
}

async fn follow(
    store: &dyn Store,
    peers: &dyn Peers,
    mut cursor: Cursor,
    games: &Router,
) -> StoreError {
    loop {
        match store.changes(&cursor).await {
            Ok(Changes { mut appends, next, has_more }) => {
                appends.retain(|append| append.stream.kind == StreamKind::GAME);
                games.note_appended(appends);
                cursor = next;
                if has_more {
                    continue;
                }
            }
            Err(StoreError::Rewound) => return StoreError::Rewound,
            Err(_) => {}
        }
        let _ = timeout(POLL, peers.hint()).await;
    }
}

async fn listen(peers: &dyn Peers, games: &Router, presence: &Presence) -> StoreError {
    loop {
        match serde_json::from_str(&peers.receive().await) {
            Ok(PeerMessage::ToPerson(name, notice)) => presence.tell_here(&name, notice),
            Ok(PeerMessage::AtGame(game, audience, notice)) => {
                games.tell_here(game, audience, notice)
            }
            Ok(PeerMessage::Seated(game, seat, taken_at)) => {
                games.note_seat_taken(game, Seat::after(seat), taken_at)
            }
            // It is from a newer release.
            Err(_) => {}
        }
    }
}

async fn exchange_snapshots(peers: &dyn Peers, games: &Router, presence: &Presence) -> StoreError {
    loop {
        presence.exchanges.send_modify(|(begun, _)| *begun += 1);
        let own = repository::to_json(&presence.snapshot());
        let mut bytes = own.len();
        if let Ok(others) = peers.exchange(own).await {
            bytes += others.iter().map(Vec::len).sum::<usize>();
            let others = others.iter().filter_map(|it| repository::from_json(it).ok()).collect();
            // The message that should have told of these was lost.
            for (game, seat, taken_at) in presence.adopt(others) {
                games.note_seat_taken(game, seat, taken_at);
            }
        }
        presence.exchanges.send_modify(|(begun, ended)| *ended = *begun);
        // However often it is asked for, it may take only a small share of the time.
        let rest = Duration::from_nanos(200) * bytes as u32;
        sleep(rest.min(EXCHANGES.end)).await;
        let longest = (10 * rest).clamp(EXCHANGES.start, EXCHANGES.end);
        let _ = timeout(longest, presence.is_exchange_wanted.notified()).await;
    }
}
