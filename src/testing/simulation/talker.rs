//! The clients who chat, tell, mute and challenge each other, and whom the moderator acts on.

use std::net::Ipv4Addr;
use std::time::Duration;

use fastrand::Rng;
use serde_json::Value;
use tokio::time::sleep;

use super::Checked;
use super::connection::{Connection, Mishap};
use super::guest::Guest;
use super::member::Member;
use super::oracle::{Fact, Reach};
use super::scenario::Surroundings;
use crate::domain::game::{GameId, Person};
use crate::domain::moderation::Room;

/// The agenda lists only so many challenges from one person, and a run stays below that.
const MOST_CHALLENGES: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Talker {
    Guest(Guest),
    Member(Member),
}

impl Talker {
    pub const ALL: [Talker; 3] = [
        Talker::Guest(Guest { name: "bob", letter: 'x' }),
        Talker::Guest(Guest { name: "bob", letter: 'y' }),
        Talker::Member(Member::TALKER),
    ];

    pub fn any(random: &mut Rng) -> Talker {
        Talker::ALL[random.usize(..Talker::ALL.len())]
    }

    pub fn is_guest(self) -> bool {
        matches!(self, Talker::Guest(_))
    }

    pub fn handle(self) -> String {
        match self {
            Talker::Guest(guest) => guest.handle(),
            Talker::Member(member) => member.name().to_string(),
        }
    }

    pub fn person(self) -> Person {
        match self {
            Talker::Guest(guest) => guest.person(),
            Talker::Member(member) => member.person(),
        }
    }

    /// Each has an address of their own, since a measure holds for all the guests at an address.
    pub fn address(self) -> Ipv4Addr {
        let place = Talker::ALL.iter().position(|&talker| talker == self).unwrap();
        Ipv4Addr::new(127, 0, 1, place as u8)
    }
}

/// What one talker does, through all the lives of the server.
pub struct Conversation {
    pub talker: Talker,
    random: Rng,
    challenges: u32,
}

impl Conversation {
    pub fn new(talker: Talker, random: Rng) -> Conversation {
        Conversation { talker, random, challenges: 0 }
    }

    /// It ends only when a promise is broken.
    pub async fn act(&mut self, around: Surroundings<'_>) -> Checked {
        loop {
            if let Err(Mishap::Broken(promise)) = self.visit(around).await {
                return Err(format!("{:?}: {promise}", self.talker));
            }
            sleep(Duration::from_millis(self.random.u64(50..400))).await;
        }
    }

    async fn visit(&mut self, around: Surroundings<'_>) -> Result<(), Mishap> {
        let stream = around.life.connect_from(self.talker.address());
        let connection = &mut Connection::over(stream, around.oracle).await?;
        connection.listener = Some(self.talker);
        match self.talker {
            Talker::Guest(guest) => {
                // A guest who is banned tries to speak all the same.
                if !guest.come_back(connection).await? {
                    return self.speak(connection, "tell bob", Reach::OneGuest).await;
                }
            }
            Talker::Member(member) => member.log_in_after_any_ban(connection, around.life).await?,
        }
        let came_at = around.oracle.borrow_mut().talk.tick();
        loop {
            let is_kicked = around.oracle.borrow().talk.is_kicked_since(self.talker, came_at);
            self.take_turn(connection).await?;
            if is_kicked {
                return Err(Mishap::Broken("it was still served after a kick".to_owned()));
            }
            if self.random.u8(..3) > 0 {
                sleep(Duration::from_millis(self.random.u64(..500))).await;
            }
        }
    }

    async fn take_turn(&mut self, connection: &mut Connection<'_>) -> Result<(), Mishap> {
        let other = Talker::any(&mut self.random);
        match self.random.u8(..16) {
            0..2 => self.speak(connection, "chat", Reach::Room).await,
            2..5 => {
                let command = format!("tell {}", other.handle());
                self.speak(connection, &command, Reach::Person(other)).await
            }
            5 => self.speak(connection, "tell bob", Reach::OneGuest).await,
            6..10 => self.say_at_game(connection, other).await,
            10..13 if other != self.talker => self.change_mute(connection, other).await,
            13 if other != self.talker && self.challenges < MOST_CHALLENGES => {
                self.challenges += 1;
                let line = format!("new spot 3 vs {} days 30", other.handle());
                connection.request(&line, &["banned", "not-allowed"]).await.map(drop)
            }
            _ => {
                let room = connection.oracle.borrow().talk.any_room(&mut self.random);
                read(connection, room).await.map(drop)
            }
        }
    }

    async fn speak(
        &self,
        connection: &mut Connection<'_>,
        command: &str,
        reach: Reach,
    ) -> Result<(), Mishap> {
        let text = connection.oracle.borrow_mut().talk.compose(self.talker, reach);
        let reply = connection.ask(&format!("{command} {text}")).await?;
        let oracle = &mut *connection.oracle.borrow_mut();
        oracle.talk.answer(&text, &reply, &mut oracle.tally).map_err(Mishap::Broken)
    }

    /// Speaks at the solo game of `owner`: as its player, or else as a watcher.
    async fn say_at_game(
        &self,
        connection: &mut Connection<'_>,
        owner: Talker,
    ) -> Result<(), Mishap> {
        let known = connection.oracle.borrow().talk.games.get(&owner).copied();
        let line = match known {
            Some(game) if owner == self.talker => format!("resume {game}"),
            Some(game) => format!("watch {game}"),
            None if connection.oracle.borrow().talk.games.contains_key(&self.talker) => {
                return connection.ask("ping").await.map(drop);
            }
            None => "new spot 3".to_owned(),
        };
        let Some(reply) = connection.request(&line, &["banned"]).await? else { return Ok(()) };
        let game = GameId(reply["game"].as_u64().unwrap());
        if known.is_none() {
            connection.oracle.borrow_mut().talk.games.insert(self.talker, game);
        }
        self.speak(connection, &format!("{game}: say"), Reach::Room).await
    }

    async fn change_mute(
        &mut self,
        connection: &mut Connection<'_>,
        speaker: Talker,
    ) -> Result<(), Mishap> {
        let mutes = self.random.u8(..3) > 0;
        let line = format!("{} {}", if mutes { "mute" } else { "unmute" }, speaker.handle());
        change(connection, &line, Fact::Muted { listener: self.talker, speaker }, mutes).await
    }
}

/// Sends a command that makes `fact` hold or not, and tells the oracle how far that is sure.
pub async fn change(
    connection: &mut Connection<'_>,
    line: &str,
    fact: Fact,
    holds: bool,
) -> Result<(), Mishap> {
    connection.oracle.borrow_mut().talk.begin_change(fact, holds);
    let reply = connection.request(line, &["banned"]).await;
    if let Ok(Some(_)) = reply {
        connection.oracle.borrow_mut().talk.confirm(fact, holds);
    }
    reply.map(drop)
}

/// Gives the room's lines, which the oracle has checked.
pub async fn read(connection: &mut Connection<'_>, room: Room) -> Result<Vec<Value>, Mishap> {
    let (line, field) = match room {
        Room::Lobby => ("chat".to_owned(), "chat"),
        Room::Talk(game) => (format!("talk {game}"), "talk"),
        Room::Log(game) => (format!("log {game}"), "events"),
    };
    let asked_at = connection.oracle.borrow_mut().talk.tick();
    // A player may not read the watchers' talk at their own game.
    let reply = connection.request(&line, &["banned", "not-allowed"]).await?.unwrap_or_default();
    let mut lines = reply[field].as_array().cloned().unwrap_or_default();
    lines.retain(|line| line["text"].is_string());
    let oracle = &mut *connection.oracle.borrow_mut();
    for line in &lines {
        let tally = &mut oracle.tally;
        oracle
            .talk
            .read(connection.listener, room, line, asked_at, tally)
            .map_err(Mishap::Broken)?;
    }
    Ok(lines)
}
