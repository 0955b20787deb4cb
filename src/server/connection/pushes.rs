//! What a connection makes of news: whether it is shown, and what it changes.

use std::sync::Arc;
use std::task::{Context, Poll, ready};

use super::link::Dropped;
use crate::domain::game::{Event, EventKind, GameId, Name, Seek};
use crate::domain::tournament::Plan;
use crate::protocol::{ClubNotice, Message, Notice, Style, Update};
use crate::runtime::now;
use crate::server::commands::{
    Client, become_new_guest, reader, stop_for_game, take_review, takes_values,
};

pub fn events(client: &Client, update: Arc<Update>, style: Style) -> Option<Message> {
    let view = &update.view;
    let viewer = {
        let mut session = client.session();
        let mut viewer = session.games.observe(view);
        // A move with no prefix would go to the analysis board.
        viewer.is_elsewhere |= session.analysis.is_some();
        viewer
    };
    let has_begun =
        |event: &Event| matches!(event.kind, EventKind::Started { .. } | EventKind::Arrived { .. });
    if viewer.sides.is_some() && update.events.iter().any(has_begun) && view.awaited.is_none() {
        stop_job_if_urgent(client, view.game, view.conditions().seek(view.variant()));
    }
    let is_muted = |event: &Event| match event.kind {
        EventKind::Said { seat, .. } => view.name(seat).is_some_and(|name| client.has_muted(name)),
        _ => false,
    };
    // A program gets every event, so only text leaves out what a muted player said.
    if style == Style::Json || !update.events.iter().any(is_muted) {
        return Some(Message::News(update, viewer));
    }
    let events = update.events.iter().filter(|event| !is_muted(event)).cloned().collect();
    let heard = Update { events, view: view.clone() };
    (!heard.events.is_empty()).then(|| Message::News(Arc::new(heard), viewer))
}

fn stop_job_if_urgent(client: &Client, game: GameId, terms: Seek) {
    let is_urgent = match terms.clock {
        Some(clock) => !clock.per_move,
        None => terms.is_rated,
    };
    if is_urgent {
        stop_for_game(client, game);
    }
}

pub fn notice(client: &Client, notice: Arc<Notice>) -> Option<Message> {
    let stopped = |why| Some(Message::Notice(Arc::new(Notice::Stopped(why)), Vec::new()));
    let mut ways_back = Vec::new();
    match &*notice {
        &Notice::Replaced(game, _) => {
            if let Some(seat) = client.session().games.leave(game) {
                ways_back.push((game, seat.key));
            }
        }
        Notice::Values(deeper) => match takes_values(client, deeper) {
            Ok(true) => {}
            Ok(false) => return None,
            Err(why) => return stopped(why),
        },
        Notice::Reviewed(reviewed) => {
            if let Err(why) = take_review(client, reviewed) {
                return stopped(why);
            }
        }
        Notice::Stopped(_) => client.session().forget_ended_jobs(),
        Notice::Club(notice) if notice.sender().is_some_and(|it| client.has_muted(it)) => {
            return None;
        }
        Notice::Club(ClubNotice::NameTaken(account)) => {
            let was_concerned = give_up_name(client, account);
            if !was_concerned {
                return None;
            }
        }
        Notice::Club(ClubNotice::Renamed(name)) => {
            // The connection may have logged out, or taken another name, since this was posted.
            let own = client.name();
            let revised = client.services.store.revisions().name(&own, now());
            if revised.as_ref() != Some(name) {
                return None;
            }
            client.rename(name.clone());
        }
        Notice::Club(ClubNotice::Silenced { .. }) => client.note_visit(),
        &Notice::Club(ClubNotice::Paired { tournament, game: Some((game, _)), .. }) => {
            let overview = client.services.overview.published();
            if let Some(tournament) =
                overview.as_ref().and_then(|it| it.club.tournaments.get(&tournament))
            {
                let Plan { variant, clock, is_rated, has_opening, .. } = tournament.plan;
                stop_job_if_urgent(client, game, Seek { variant, clock, is_rated, has_opening });
            }
            let games = &mut client.session().games;
            games.expected = Some(game).filter(|_| games.sides(game).is_none());
        }
        _ => {}
    }
    Some(Message::Notice(notice, ways_back))
}

/// A guest loses the name that has been registered. If the account is this very person's, a guest's
/// token must not stand for it, so the connection becomes a new guest. False if it is not concerned.
fn give_up_name(client: &Client, account: &Name) -> bool {
    let own = client.name();
    if own.is_account() {
        false
    } else if own.person() == account.person() {
        become_new_guest(client);
        true
    } else if own.folded() == account.folded() {
        client.rename(Name::guest().with_person(own.person()));
        true
    } else {
        false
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
    session.name.owns(name) && session.login.as_ref().is_some_and(|login| login.epoch < epoch)
}
