//! Makes servers on a shared store act as one: each follows what the others append to the games that
//! it has in memory, takes their messages, and learns who is connected to them.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use crate::domain::game::GameId;
use crate::rules::Seat;
use crate::server::games::{Router, WhichGames};
use crate::server::presence::{PeerMessage, Presence};
use crate::server::projections::{Overview, Projector};
use crate::store::{Cursor, Peers, Store, StoreError, repository};

/// This often, some of the games are read on with no hint, in case one was lost.
const POLL: Duration = Duration::from_millis(250);
/// Snapshots are exchanged this often, and less as they grow.
const EXCHANGES: std::ops::Range<Duration> = Duration::from_millis(250)..Duration::from_secs(1);

/// Keeps this server in step with the others. It returns only if the store has lost what this
/// server has seen, so that nothing in memory can be trusted. `end` is from before any game was
/// loaded.
pub async fn run(
    store: Arc<dyn Store>,
    end: Cursor,
    games: Arc<Router>,
    presence: Arc<Presence>,
    overview: Arc<Projector<Overview>>,
) -> StoreError {
    let Some(peers) = store.peers() else { return std::future::pending().await };
    tokio::select! {
        error = check_for_rewind(peers, end) => error,
        never = follow(peers, &games) => never,
        never = listen(peers, &games, &presence, &overview) => never,
        never = exchange_snapshots(peers, &games, &presence) => never,
    }
}

async fn check_for_rewind(peers: &dyn Peers, mut seen: Cursor) -> StoreError {
    loop {
        sleep(POLL).await;
        match peers.end(&seen).await {
            Ok(end) => seen = end,
            Err(StoreError::Rewound) => return StoreError::Rewound,
            Err(_) => {}
        }
    }
}

async fn follow(peers: &dyn Peers, games: &Router) -> StoreError {
    let mut polls = interval(POLL);
    polls.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        let wanted = tokio::select! {
            biased;
            _ = polls.tick() => WhichGames::NextFew,
            hinted = peers.hints() => WhichGames::Among(hinted.into_iter().map(GameId).collect()),
        };
        let known = games.lengths(wanted).await;
        let known =
            Vec::from_iter(known.into_iter().map(|(game, seq)| (repository::stream(game), seq)));
        if !known.is_empty() {
            games.note_appended(peers.read_on(&known).await.unwrap_or_default());
        }
    }
}

async fn listen(
    peers: &dyn Peers,
    games: &Router,
    presence: &Presence,
    overview: &Projector<Overview>,
) -> StoreError {
    loop {
        let Ok(message) = serde_json::from_str(&peers.receive().await) else { continue };
        // Whoever is told must know of the mutes and measures that were stored before.
        if !matches!(message, PeerMessage::Seated(..)) {
            let _ = timeout(POLL, overview.latest()).await;
        }
        match message {
            PeerMessage::ToPerson(addressee, notice) => presence.tell_here(&addressee, notice),
            PeerMessage::ToLobby(notice) => presence.tell_lobby_here(notice, None),
            PeerMessage::AtGame(game, audience, notice) => games.tell_here(game, audience, notice),
            PeerMessage::Seated(game, seat, taken_at) => {
                games.note_seat_taken(game, Seat::after(seat), taken_at);
            }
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
