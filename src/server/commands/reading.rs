//! Puts all that a connection is sent through its reader's view.

use std::sync::Arc;

use super::client::Client;
use crate::domain::game::{Name, Remark, Scene, Seq};
use crate::domain::moderation::Room;
use crate::domain::reader::{GameChat, Reader, has_words};
use crate::protocol::{ClubReply, Message, Notice, Reply, Update};

/// Who the client is at this moment, so that a logout or a dismissal holds for the next line.
pub fn reader(client: &Client) -> Reader {
    let account = Some(client.name()).filter(Name::is_account);
    let seats = client.session().games.seats().collect();
    let mut reader = Reader { account, seats, ..Reader::default() };
    if let Some(overview) = client.services.overview.published() {
        let club = &overview.club;
        reader.moderation = club.moderation.clone();
        reader.reads_all_private_chat =
            reader.account.as_ref().is_some_and(|name| club.is_moderator(name));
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
        Message::Notice(notice, _) => {
            if let Notice::Scene(scene) = &**notice {
                let mut scene = scene.clone();
                filter_scene(client, &mut scene);
                *notice = Arc::new(Notice::Scene(scene));
            }
        }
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
            _ => {}
        },
        // Of the exports only JSON lines hold chat, and they are sent in parts.
        Reply::Export(..)
        | Reply::ExportedPage(..)
        | Reply::Games(..)
        | Reply::Document(_)
        | Reply::Explored(_)
        | Reply::Reviewed(..)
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
    if update.events.iter().any(has_words) {
        let Update { events, view, .. } = Arc::make_mut(update);
        reader(client).filter_events(view, after, events);
    }
}

fn filter_scene(client: &Client, scene: &mut Scene) {
    let (reader, chat) = (reader(client), GameChat::of(&scene.view));
    for (seq, event) in &mut scene.said {
        reader.filter_event(&chat, *seq, event);
    }
}

fn filter_room(client: &Client, room: Room, remarks: &mut [(Seq, Remark)]) {
    let reader = reader(client);
    for (line, remark) in remarks {
        reader.filter_line(room, *line, &mut remark.text);
    }
}
