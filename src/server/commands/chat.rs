//! Speaking at a game, in the lobby or to one person, and not listening.

use super::client::Client;
use super::restraints::check_may_speak;
use super::step::Handled;
use super::{play, whom};
use crate::domain::game::{Action, Chat, GameId, Name, Remark, Seq, Status, View};
use crate::domain::moderation::Room;
use crate::domain::people::PersonChange;
use crate::protocol::{ClubNotice, ClubReply, Code, Failure, Handle};
use crate::rules::Seat;
use crate::runtime::now;
use crate::server::games::Operation;
use crate::server::limits::Spending;
use crate::server::presence::Audience;

/// A player's words are an event of the game, and a watcher's are talk.
pub async fn say(client: &Client, named: Option<GameId>, text: Chat) -> Handled<'_> {
    let (game, from) = (client.game(named)?, client.name());
    client.permit.spend(Spending::Message)?;
    check_may_speak(client).await?;
    let is_watcher = client.session().games.is_watching(game);
    if !is_watcher {
        return Ok(play::ask(game, Operation::act(Action::Say(text), None)));
    }
    let view = client.view(Some(game)).await?;
    if view.conditions().has_private_chat && plays_in(client, &view) {
        let why = format!(
            "Anyone could read that, since you are only watching. First type: resume {game}"
        );
        return Err(Failure::new(Code::NotSeated, why).at(&view));
    }
    let remark = Remark { at: now(), name: from.clone(), text: text.clone() };
    let line = client.services.talk.add(Room::Talk(game), &remark).await?;
    let audience = Audience::Watchers {
        with_players: view.status == Status::Finished,
        but: Some(client.mailbox.id()),
    };
    client.services.games.tell(game, audience, ClubNotice::Talk { game, line, from, text });
    Ok(ClubReply::Talked(Box::new(view)).into())
}

/// Whether the client is one of the game's players, even if it is not in its seat.
fn plays_in(client: &Client, view: &View) -> bool {
    let name = client.name();
    let is_own = |seat| view.name(seat).is_some_and(|player| name.owns(player));
    Seat::BOTH.into_iter().any(is_own)
        || client.session().games.seats().any(|game| game == view.game)
}

pub async fn talk(client: &Client, named: Option<GameId>) -> Result<ClubReply, Failure> {
    let view = client.view(named).await?;
    if plays_in(client, &view) && view.status != Status::Finished {
        return Err(
            Failure::not_allowed("You can read the watchers' talk after your game.").at(&view)
        );
    }
    let remarks = latest(client, Room::Talk(view.game)).await?;
    Ok(ClubReply::Talk(Box::new(view), remarks))
}

async fn latest(client: &Client, room: Room) -> Result<Vec<(Seq, Remark)>, Failure> {
    let mut remarks = client.services.talk.latest(room).await?;
    remarks.retain(|(_, remark)| !client.has_muted(&remark.name));
    Ok(remarks)
}

pub async fn lobby(client: &Client, text: Option<Chat>) -> Result<ClubReply, Failure> {
    let (presence, id) = (&client.services.presence, client.mailbox.id());
    let listen = || presence.lobby.lock().insert(id, client.mailbox.clone());
    let Some(text) = text else {
        listen();
        return Ok(ClubReply::Chat(latest(client, Room::Lobby).await?));
    };
    let from = client.name();
    if from.is_anonymous() {
        return Err(Failure::not_allowed(
            "To speak in the lobby, you need a name. Type: name NAME",
        ));
    }
    client.permit.spend(Spending::Message)?;
    check_may_speak(client).await?;
    let remark = Remark { at: now(), name: from.clone(), text: text.clone() };
    let line = client.services.talk.add(Room::Lobby, &remark).await?;
    listen();
    presence.tell_lobby(ClubNotice::Chat { line, from, text }, Some(id));
    Ok(ClubReply::Chatted(line))
}

pub fn leave_lobby(client: &Client) -> ClubReply {
    client.services.presence.lobby.lock().remove(&client.mailbox.id());
    ClubReply::ChatOff
}

/// Sends a message to one person. Of several guests with the name, that is the one who spoke last, or
/// else the one who has had it longest.
pub async fn tell(client: &Client, handle: Handle, text: Chat) -> Result<ClubReply, Failure> {
    client.permit.spend(Spending::Message)?;
    check_may_speak(client).await?;
    let (from, found) = (client.name(), whom::present(client, &handle).await?);
    let other = found.iter().find(|name| name.person() != from.person());
    let name = other.or(found.first()).ok_or_else(|| Failure::not_online(&handle.name))?.clone();
    client.services.presence.tell(&name, ClubNotice::Told { from, text });
    Ok(ClubReply::Told(name))
}

/// Mutes whom the handle names, if there is one, and lists all who are muted.
pub async fn mute(client: &Client, handle: Option<Handle>) -> Result<ClubReply, Failure> {
    if let Some(handle) = handle {
        let whom = whom::candidates(client, &handle).await?.into_iter().next();
        // A name mutes all who go by it, but "guest" is no name, and a tag means one person.
        let name = match &whom {
            Some(whom) if handle.tag.is_some() || handle.name.is_anonymous() => listed_as(whom),
            None if handle.tag.is_some() => return Err(Failure::not_online(&handle.name)),
            _ => handle.name.folded(),
        };
        change(client, PersonChange::Muted { name, whom: whom.and_then(|it| it.person()) }).await?;
    }
    let overview = client.services.overview.latest().await?;
    let mutes = overview.club.people.mutes_of(&client.name());
    Ok(ClubReply::Muted(mutes.into_iter().flat_map(|it| it.keys().cloned()).collect()))
}

fn listed_as(whom: &Name) -> String {
    if whom.is_account() { whom.folded() } else { whom.tagged().to_ascii_lowercase() }
}

/// A name with no tag unmutes all who are listed under it.
pub async fn unmute(client: &Client, Handle { name, tag }: Handle) -> Result<ClubReply, Failure> {
    let overview = client.services.overview.latest().await?;
    for (listed, whom) in overview.club.people.mutes_of(&client.name()).into_iter().flatten() {
        let is_meant = match &tag {
            Some(tag) => whom.is_some_and(|person| tag.fits(person)),
            None => listed.split('#').next() == Some(&name.folded()),
        };
        if is_meant {
            change(client, PersonChange::Unmuted { name: listed.clone() }).await?;
        }
    }
    mute(client, None).await
}

async fn change(client: &Client, change: PersonChange) -> Result<(), Failure> {
    client.permit.spend(Spending::Message)?;
    client.services.people.change(client.person()?, change).await
}
