//! Builds a projection from what a damaged log still holds.
//!
//! A game or a tournament that has lost an event is left out whole, since its earlier events alone
//! would tell something untrue. The club's other streams must go on, so each of their lost events
//! has a stand-in that keeps the count right.

use std::collections::BTreeMap;

use super::projection::Projection;
use crate::domain::account::{AccountEvent, Digest};
use crate::domain::game::{GameId, Heartbeat};
use crate::domain::moderation::Room;
use crate::domain::revision::Revisions;
use crate::store::file::Salvage;
use crate::store::repository::{ClubEvent, LOBBY_CHAT, MODERATION, RepositoryError};
use crate::store::{Changes, Cursor, Damage, Loss, Stream, StreamKind, repository, revise};

/// The server's log names no more gaps than this, and no more streams.
const MOST_NAMED: usize = 20;

/// The event that stands in for each that the stream has lost. None if the stream is left out.
fn stand_in(stream @ Stream { kind, id }: Stream, loss: Loss) -> Option<ClubEvent> {
    match kind {
        // It may have been a new password or a ban, so nobody logs in until a reset.
        StreamKind::ACCOUNT if loss.kept > 0 => Some(ClubEvent::Account(
            id,
            AccountEvent::PasswordSet { at: 0, password: Digest::LOST },
        )),
        StreamKind::TALK => Some(ClubEvent::Talk(Room::Talk(GameId(id)))),
        _ if stream == LOBBY_CHAT => Some(ClubEvent::Talk(Room::Lobby)),
        _ if stream == MODERATION => Some(ClubEvent::Moderation(None)),
        _ if stream == repository::PEOPLE => Some(ClubEvent::People(None)),
        StreamKind::HEARTBEAT => Some(ClubEvent::Heartbeat(Heartbeat::default())),
        _ => None,
    }
}

/// One pass finds the streams that are damaged, and a second folds.
pub(super) fn fold_around<P: Projection>(
    mut projection: P,
    mut salvage: Salvage,
    revisions: &Revisions,
) -> Result<(P, Cursor), RepositoryError> {
    let Damage { gaps, losses, .. } = salvage.survey(|_| ());
    // The streams that go on, each with its stand-in and how many of its events have been folded.
    let mut continued = BTreeMap::new();
    for (&stream, &loss) in &losses {
        match stand_in(stream, loss) {
            Some(entry) => {
                continued.insert(stream, (entry, 0));
            }
            None => projection.leave_out(stream),
        }
    }
    let cursor = loop {
        let Changes { appends, next, has_more } = salvage.step();
        for mut append in appends {
            if let Some((entry, folded)) = continued.get_mut(&append.stream) {
                for _ in *folded..append.after {
                    projection.evolve_club(entry);
                }
                *folded = append.last_seq();
            } else if losses.contains_key(&append.stream) {
                continue;
            }
            revise(append.stream, &mut append.records, revisions);
            projection.fold(&[append])?;
        }
        if !has_more {
            break next;
        }
    };
    for (stream, (entry, folded)) in &continued {
        for _ in *folded..losses[stream].length {
            projection.evolve_club(entry);
        }
    }

    for gap in gaps.iter().take(MOST_NAMED) {
        tracing::error!("{gap}");
    }
    for stream in losses.keys().take(MOST_NAMED) {
        tracing::error!("{stream} is damaged");
    }
    tracing::error!(
        "the index {} holds all that is not damaged. `fliplog verify` names the rest",
        P::CHECKPOINT
    );
    Ok((projection, cursor))
}
