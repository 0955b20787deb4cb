//! `follow`: a task reads the feed, one stretch ahead of what the client has taken.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::client::{Client, Services};
use super::session::Following;
use crate::protocol::{Code, Failure, Reply, Unavailable};
use crate::server::feed::{Feed, FeedError, Stretch};
use crate::store::StoreError;
use crate::store::repository::RepositoryError;

/// A follower that is live gets what has gathered in this time, and not a read for each commit.
const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
/// Imports and other servers' moves are found by looking.
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

async fn read(services: &Services, feed: &mut Feed) -> Result<Stretch, FeedError> {
    let _turn = services.feed_reads.acquire().await;
    feed.next().await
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
    let services = Arc::clone(&client.services);
    let mut feed = Feed::new(Arc::clone(&services.store), after.as_deref()).map_err(failure)?;
    let first = read(&services, &mut feed).await.map_err(failure)?;
    let (sender, stretches) = mpsc::channel(1);
    let _reader =
        AbortOnDropHandle::new(crate::runtime::spawn(read_on(services, feed, first, sender)));
    client.session().feed = Some(Box::new(Following { stretches, is_live: false, _reader }));
    Ok(Reply::Following)
}

/// It ends if the feed cannot go on, and waits out a database that is away.
async fn read_on(
    services: Arc<Services>,
    mut feed: Feed,
    first: Stretch,
    sender: mpsc::Sender<Stretch>,
) {
    let (mut stretch, mut was_live) = (Ok(first), false);
    let mut appended = Box::pin(services.games.appended.notified());
    loop {
        let is_live = match stretch {
            Ok(stretch) => {
                let is_live = stretch.is_live;
                if !stretch.is_empty() || (is_live && !was_live) {
                    was_live = is_live;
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
        stretch = read(&services, &mut feed).await;
    }
}
