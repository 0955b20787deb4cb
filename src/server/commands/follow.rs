//! `follow`: a task reads the feed, one stretch ahead of what the client has taken.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::client::Client;
use super::services::Services;
use super::session::Following;
use crate::protocol::{Code, Failure, Reply, Unavailable};
use crate::server::feed::{Feed, FeedError, Stretch};
use crate::server::limits::{Budget, Held, Lane, charged_to, payer};
use crate::store::StoreError;
use crate::store::repository::RepositoryError;

/// A follower that is live gets what has gathered in this time, and not a read for each commit.
const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
/// Imports and other servers' moves are found by looking.
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

/// A follower that takes nothing for this long gives up what it has read ahead.
const READ_AHEAD_PATIENCE: Duration = Duration::from_secs(1);

/// Gives the next stretch, and the charge for what has been read beyond it.
async fn read(services: &Services, feed: &mut Feed) -> (Result<Stretch, FeedError>, Option<Held>) {
    let budget = payer();
    let _place = match &budget {
        Some(budget) => wait_for_turn(budget, feed).await,
        None => None,
    };
    let _turn = services.feed_reads.acquire().await;
    let stretch = feed.next().await;
    (stretch, budget.map(|budget| budget.hold(feed.bytes_read_ahead())))
}

/// Waits until the address may read more, and gives its place in the lane.
async fn wait_for_turn(budget: &Budget, feed: &mut Feed) -> Option<OwnedSemaphorePermit> {
    loop {
        let place = budget.enter_lane(Lane::Feed).await;
        // A feed that has read ahead must go on, since that is what frees the memory.
        if feed.bytes_read_ahead() > 0 || budget.check_memory().is_ok() {
            budget.wait_for_turn().await;
            return place;
        }
        drop(place);
        sleep(LONGEST_PAUSE).await;
    }
}

fn failure(error: FeedError) -> Failure {
    match error {
        FeedError::Cursor => {
            Failure::new(Code::BadArgument, format!("That cannot be done: {error}."))
        }
        FeedError::Read(RepositoryError::Store(StoreError::Damaged { .. })) => {
            Unavailable::Damaged.into()
        }
        FeedError::Read(_) => Unavailable::CannotRead.into(),
    }
}

pub async fn begin(client: &Client, after: Option<String>) -> Result<Reply, Failure> {
    if client.session().has_screen {
        return Err(Failure::not_allowed("The feed is for lines, not the screen."));
    }
    let services = Arc::clone(&client.services);
    let mut feed = Feed::new(Arc::clone(&services.store), after.as_deref()).map_err(failure)?;
    let (first, held) = read(&services, &mut feed).await;
    let first = first.map_err(failure)?;
    let (sender, stretches) = mpsc::channel(1);
    let task = charged_to(payer(), read_on(services, feed, first, held, sender));
    let _reader = AbortOnDropHandle::new(crate::runtime::spawn(task));
    client.session().feed = Some(Box::new(Following { stretches, is_live: false, _reader }));
    Ok(Reply::Following)
}

/// Sends stretch after stretch until the feed cannot go on. A database that is away is waited for.
async fn read_on(
    services: Arc<Services>,
    mut feed: Feed,
    first: Stretch,
    mut held: Option<Held>,
    sender: mpsc::Sender<Stretch>,
) {
    let mut stretch = Ok(first);
    let mut was_live = false;
    let mut appended = Box::pin(services.games.appended.notified());
    loop {
        let is_live = match stretch {
            Ok(stretch) => {
                let is_live = stretch.is_live;
                if !stretch.is_empty() || (is_live && !was_live) {
                    was_live = is_live;
                    if timeout(READ_AHEAD_PATIENCE, sender.reserve()).await.is_err() {
                        feed.forget_read_ahead();
                        held = None;
                    }
                    let Ok(()) = sender.send(stretch).await else { return };
                }
                is_live
            }
            Err(FeedError::Read(RepositoryError::Store(error))) if error.is_away() => true,
            Err(error) => return tracing::warn!("a follower cannot go on: {error}"),
        };
        if is_live {
            sleep(SHORTEST_PAUSE).await;
            let _ = timeout(LONGEST_PAUSE - SHORTEST_PAUSE, &mut appended).await;
        }
        appended.set(services.games.appended.notified());
        let next = read(&services, &mut feed).await;
        drop(held);
        (stretch, held) = next;
    }
}
