//! Speaking at a game, in the lobby or to one person, and not listening.

use super::client::Client;
use super::step::Handled;
use super::{accounts, play};
use crate::domain::account::{Account, AccountCommand};
use crate::domain::game::{Action, Chat, GameId, Name, Remark, Seq, Status};
use crate::domain::moderation::Room;
use crate::protocol::{ClubNotice, ClubReply, Failure};
use crate::rules::Seat;
use crate::runtime::now;
use crate::server::games::Operation;
use crate::server::limits::Spending;
use crate::server::presence::Audience;

/// A player's words are an event of the game, and a watcher's are talk.
pub async fn say(client: &Client, named: Option<GameId>, text: Chat) -> Handled<'_> {
    let (game, from, formerly) =
        (client.game(named)?, client.name(), client.session().former_names.clone());
    client.permit.spend(Spending::Message)?;
    client.check_may_speak().await?;
    {
        let session = client.session();
        if session.games.sides(game).is_some() || !session.games.includes(game) {
            return Ok(play::ask(
                game,
                Operation::Act { action: Action::Say(text), seen: None, former_names: formerly },
            ));
        }
    }
    let view = client.view(Some(game)).await?;
    let remark = Remark { at: now(), name: from.clone(), text: text.clone() };
    let line = client.services.talk.add(Room::Talk(game), &remark).await?;
    let audience = Audience::Watchers {
        with_players: view.status == Status::Finished,
        but: Some(client.mailbox.id()),
    };
    client.services.games.tell(
        game,
        audience,
        ClubNotice::Talk { game, line, from, formerly, text },
    );
    Ok(ClubReply::Talked(Box::new(view)).into())
}

pub async fn talk(client: &Client, named: Option<GameId>) -> Result<ClubReply, Failure> {
    let (view, name) = (client.view(named).await?, client.name());
    let is_own = |seat| name.is_account() && view.name(seat) == Some(&name);
    let is_player =
        client.session().games.sides(view.game).is_some() || Seat::BOTH.into_iter().any(is_own);
    if is_player && view.status != Status::Finished {
        return Err(
            Failure::not_allowed("You can read the watchers' talk after your game.").at(&view)
        );
    }
    let remarks = latest(client, Room::Talk(view.game)).await?;
    Ok(ClubReply::Talk(Box::new(view), remarks))
}

async fn latest(client: &Client, room: Room) -> Result<Vec<(Seq, Remark)>, Failure> {
    let mut remarks = client.services.talk.latest(room).await?;
    remarks.retain(|(_, remark)| !client.session().muted.contains(&remark.name.folded()));
    Ok(remarks)
}

pub async fn lobby(client: &Client, text: Option<Chat>) -> Result<ClubReply, Failure> {
    let (presence, id) = (&client.services.presence, client.mailbox.id());
    let listen = || presence.lobby.lock().insert(id, client.mailbox.clone());
    let Some(text) = text else {
        listen();
        return Ok(ClubReply::Chat(latest(client, Room::Lobby).await?));
    };
    let (from, formerly) = (client.name(), client.session().former_names.clone());
    if from.is_anonymous() {
        return Err(Failure::not_allowed(
            "To speak in the lobby, you need a name. Type: name NAME",
        ));
    }
    client.permit.spend(Spending::Message)?;
    client.check_may_speak().await?;
    let remark = Remark { at: now(), name: from.clone(), text: text.clone() };
    let line = client.services.talk.add(Room::Lobby, &remark).await?;
    listen();
    presence.tell_lobby(ClubNotice::Chat { line, from, formerly, text }, Some(id));
    Ok(ClubReply::Chatted(line))
}

pub fn leave_lobby(client: &Client) -> ClubReply {
    client.services.presence.lobby.lock().remove(&client.mailbox.id());
    ClubReply::ChatOff
}

pub async fn tell(client: &Client, name: Name, text: Chat) -> Result<ClubReply, Failure> {
    client.permit.spend(Spending::Message)?;
    client.check_may_speak().await?;
    let (name, presence) =
        (client.services.accounts.identify(name).await?, &client.services.presence);
    if !presence.is_here(&name) {
        presence.exchange().await;
    }
    if !presence.is_here(&name) {
        return Err(Failure::not_online(&name));
    }
    let (from, formerly) = (client.name(), client.session().former_names.clone());
    presence.tell(&name, ClubNotice::Told { from, formerly, text });
    Ok(ClubReply::Told(name))
}

/// With no name it only lists them. An account's list lasts, and a guest's ends with the connection.
pub async fn mute(client: &Client, name: Option<Name>) -> Result<ClubReply, Failure> {
    match name {
        Some(name) if client.name().is_account() => {
            change_mutes(client, AccountCommand::Mute(name)).await?
        }
        Some(name) => {
            let muted = &mut client.session().muted;
            Account::check_room_to_mute(muted).map_err(Failure::not_allowed)?;
            muted.insert(name.folded());
        }
        None => {}
    }
    Ok(ClubReply::Muted(client.session().muted.iter().cloned().collect()))
}

pub async fn unmute(client: &Client, name: Name) -> Result<ClubReply, Failure> {
    match client.name().is_account() {
        true => change_mutes(client, AccountCommand::Unmute(name)).await?,
        false => _ = client.session().muted.remove(&name.folded()),
    }
    mute(client, None).await
}

async fn change_mutes(client: &Client, command: AccountCommand) -> Result<(), Failure> {
    client.permit.spend(Spending::Message)?;
    let account = accounts::change(client, command).await?;
    client.session().muted = account.muted;
    Ok(())
}
