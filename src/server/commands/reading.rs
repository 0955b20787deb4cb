//! Puts all that a connection is sent through its reader's view, and notes whom and what it has seen.

use std::sync::Arc;

use super::client::Client;
use super::{agenda, job};
use crate::domain::game::{EventKind, Remark, Scene, Seq};
use crate::domain::moderation::Room;
use crate::domain::reader::{GameChat, Reader, has_words};
use crate::domain::tournament::Tournament;
use crate::protocol::{ClubReply, LobbyLists, Message, Notice, Reply, Update};
use crate::server::jobs::EngineUse;

/// Who the client is at this moment, so that a logout or a dismissal holds for the next line.
pub fn reader(client: &Client) -> Reader {
    let name = client.name();
    let seats = client.session().games.seats().collect();
    // The store has the revisions from the start, when no overview may have been published yet.
    let revisions = client.services.store.revisions();
    let mut reader = Reader { name: Some(name.clone()), seats, revisions, ..Reader::default() };
    if let Some(overview) = client.services.overview.published() {
        let club = &overview.club;
        reader.moderation = club.moderation.clone();
        reader.reads_all_private_chat = club.is_moderator(&name);
    }
    reader
}

/// Leaves of a message what the client may see.
#[inline]
pub fn filter_message(client: &Client, message: &mut Message) {
    match message {
        Message::News(update, _) => filter_update(client, update, update.seq_before()),
        Message::Part(part) => filter_update(client, &mut part.recalled, part.after),
        Message::Reply(reply, _) => filter_reply(client, reply),
        Message::Notice(notice, _) => filter_notice(client, notice),
    }
}

fn filter_notice(client: &Client, notice: &mut Arc<Notice>) {
    match &**notice {
        Notice::Scene(scene) => {
            let mut scene = scene.clone();
            filter_scene(client, &mut scene);
            *notice = Arc::new(Notice::Scene(scene));
        }
        Notice::Lobby(lists) if lists.tournaments.iter().any(|it| !it.invited.is_empty()) => {
            let mut lists = LobbyLists::clone(lists);
            filter_tournaments(client, &mut lists.tournaments);
            *notice = Arc::new(Notice::Lobby(lists));
        }
        Notice::Club(notice) if let Some(sender) = notice.sender() => client.session().hear(sender),
        _ => {}
    }
}

/// Every kind of reply is named, so that a new one cannot pass without a decision.
fn filter_reply(client: &Client, reply: &mut Reply) {
    match reply {
        Reply::Created(update, _)
        | Reply::Seated(update, _)
        | Reply::Board(update)
        | Reply::Acted(update)
        | Reply::Duplicate { now: update, .. }
        | Reply::Legal(update)
        | Reply::Left(update, _)
        | Reply::Readmitted(update, _) => filter_update(client, update, update.seq_before()),
        Reply::Scene(scene) | Reply::Playing(scene) => filter_scene(client, scene),
        Reply::Scenes { scenes, .. } => {
            for scene in scenes {
                filter_scene(client, scene);
            }
        }
        Reply::Club(reply) => match &mut **reply {
            ClubReply::Talk(view, remarks) => filter_room(client, Room::Talk(view.game), remarks),
            ClubReply::Chat(remarks) => filter_room(client, Room::Lobby, remarks),
            ClubReply::Standings(standings, ..) => {
                filter_tournament(client, &mut standings.tournament);
            }
            ClubReply::Tournaments(page) => filter_tournaments(client, &mut page.entries),
            ClubReply::Lobby(Some(lists)) => filter_tournaments(client, &mut lists.tournaments),
            _ => {}
        },
        Reply::Export(view, _) | Reply::ReviewBegun(view) => agenda::note_shown(client, view),
        Reply::Reviewed(reviewed) => agenda::note_shown(client, &reviewed.view),
        // Of the exports only JSON lines hold chat, and they are sent in parts.
        Reply::ExportedPage(..)
        | Reply::Games { .. }
        | Reply::Document(_)
        | Reply::Explored(_)
        | Reply::Analysis(_)
        | Reply::AnalysisClosed
        | Reply::Rules(_)
        | Reply::Exercise(_)
        | Reply::Progress(_)
        | Reply::Following
        | Reply::Named(_)
        | Reply::Style(_)
        | Reply::Colour(_)
        | Reply::Screen(_)
        | Reply::Pong
        | Reply::Help(_)
        | Reply::Bye(_)
        | Reply::Failed(_) => {}
    }
}

/// Everyone at a game shares an update, so it is copied if it has words.
#[inline]
fn filter_update(client: &Client, update: &mut Arc<Update>, after: Seq) {
    agenda::note_shown(client, &update.view);
    if update.events.iter().any(has_words) {
        for event in &update.events {
            if let EventKind::Said { seat, .. } = event.kind
                && let Some(speaker) = update.view.name(seat)
            {
                client.session().hear(speaker);
            }
        }
        let Update { events, view, .. } = Arc::make_mut(update);
        reader(client).filter_events(view, after, events);
    }
}

fn filter_scene(client: &Client, scene: &mut Scene) {
    agenda::note_shown(client, &scene.view);
    let (reader, chat) = (reader(client), GameChat::of(&scene.view));
    for (seq, event) in &mut scene.said {
        reader.filter_event(&chat, *seq, event);
    }
    scene.review.take_if(|_| !may_see_review_in_replay(client));
}

fn may_see_review_in_replay(client: &Client) -> bool {
    let line = client.session().replay.as_ref().map(|it| it.replay.game().line().clone());
    line.is_some_and(|line| job::check_may_be_sent(client, EngineUse::WholeGame(&line)).is_ok())
}

fn filter_room(client: &Client, room: Room, remarks: &mut [(Seq, Remark)]) {
    let reader = reader(client);
    for (line, remark) in remarks {
        reader.filter_remark(room, *line, remark);
        client.session().hear(&remark.name);
    }
}

/// An invitation is between the organiser and one player, who does not see it after muting them.
fn filter_tournament(client: &Client, tournament: &mut Tournament) {
    let reader = client.name();
    tournament.keep_invitations_for(&reader);
    if client.has_muted(&tournament.organiser) {
        tournament.invited.retain(|name| !name.is_same(&reader));
    }
}

/// Every reader shares them, so only one with invitations is copied.
fn filter_tournaments(client: &Client, tournaments: &mut [Arc<Tournament>]) {
    for tournament in tournaments.iter_mut().filter(|it| !it.invited.is_empty()) {
        filter_tournament(client, Arc::make_mut(tournament));
    }
}
