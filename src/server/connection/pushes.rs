//! What a connection makes of news: whether it is shown, and what it changes.

use std::sync::Arc;
use std::task::{Context, Poll, ready};

use super::link::Dropped;
use crate::domain::game::{Event, EventKind, Millis, Name};
use crate::protocol::{ClubNotice, Message, Notice, Style, Update};
use crate::server::commands::{Client, reader};

pub fn events(client: &Client, update: Arc<Update>, style: Style) -> Option<Message> {
    let mut session = client.session();
    let viewer = session.games.observe(&update.view);
    // A program gets every event, so only text leaves out what a muted player said.
    if session.muted.is_empty() || style == Style::Json {
        return Some(Message::News(update, viewer));
    }
    let is_heard = |event: &&Event| match event.kind {
        EventKind::Said { seat, .. } => {
            update.view.name(seat).is_none_or(|name| !session.has_muted(name, &update.former_names))
        }
        _ => true,
    };
    let events = update.events.iter().filter(is_heard).cloned().collect();
    let heard = Update { events, view: update.view.clone(), former_names: Default::default() };
    (!heard.events.is_empty()).then(|| Message::News(Arc::new(heard), viewer))
}

pub fn notice(client: &Client, notice: Arc<Notice>) -> Option<Message> {
    let mut way_back = None;
    match &*notice {
        &Notice::Replaced(game, _) => {
            way_back = client.session().games.leave(game).map(|(_, key)| (game, key))
        }
        Notice::Club(notice)
            if notice.sender().is_some_and(|it| client.session().has_muted(it.0, it.1)) =>
        {
            return None;
        }
        Notice::Club(ClubNotice::ChallengeEnded { from, .. })
            if client.session().muted.contains(&from.folded()) =>
        {
            return None;
        }
        Notice::Club(ClubNotice::NameTaken(name)) if !name.is_same(&client.name()) => return None,
        Notice::Club(ClubNotice::NameTaken(_)) => client.rename(Name::guest()),
        &Notice::Club(ClubNotice::Silenced { until }) => {
            let name = client.name();
            client.session().silenced_as = Some(name.clone());
            if let Some(mut address) = client.permit.sanctions()
                && address.silence.as_ref().is_none_or(|it| it.0.is_same(&name) || it.1 < until)
            {
                address.silence = Some((name, until));
            }
        }
        &Notice::Club(ClubNotice::Paired { game: Some((game, _)), .. }) => {
            let games = &mut client.session().games;
            games.expected = Some(game).filter(|_| games.sides(game).is_none());
        }
        _ => {}
    }
    Some(Message::Notice(notice, Vec::from_iter(way_back)))
}

pub fn ban_address(client: &Client, until: Option<Millis>) {
    if let Some((mut address, until)) = client.permit.sanctions().zip(until) {
        address.ban = until;
    }
}

/// The feed's next lines, if the client follows it.
pub fn poll_feed(client: &Client, context: &mut Context<'_>) -> Poll<Result<Vec<u8>, Dropped>> {
    let mut session = client.session();
    let Some(feed) = &mut session.feed else { return Poll::Pending };
    let stretch = ready!(feed.stretches.poll_recv(context));
    let stretch = stretch.ok_or(Dropped::Because("its feed cannot be read".into()))?;
    feed.is_live = stretch.is_live;
    drop(session);
    Poll::Ready(Ok(stretch.lines_and_cursor(&reader(client))))
}

/// Whether the connection is logged in as `name`, and has been since before `epoch`.
pub fn has_void_login(client: &Client, name: &Name, epoch: u64) -> bool {
    let session = client.session();
    session.name == *name && session.login.as_ref().is_some_and(|login| login.epoch < epoch)
}
