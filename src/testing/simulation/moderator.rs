//! The client that silences, kicks and bans the talkers, lifts those measures, and hides their lines.

use std::time::Duration;

use fastrand::Rng;
use tokio::time::sleep;

use super::Checked;
use super::connection::{Connection, Mishap};
use super::member::Member;
use super::oracle::{Fact, line_number};
use super::scenario::Surroundings;
use super::talker::{Talker, change, read};
use super::tally::Seen;
use crate::domain::moderation::Room;

/// Longer than any run, so that only the moderator ends a silence.
const SILENCE_MINUTES: u32 = 100_000;

pub struct Moderator {
    pub random: Rng,
}

impl Moderator {
    /// It ends only when a promise is broken.
    pub async fn act(&mut self, around: Surroundings<'_>) -> Checked {
        loop {
            if let Err(Mishap::Broken(promise)) = self.attend(around).await {
                return Err(format!("the moderator: {promise}"));
            }
            sleep(Duration::from_millis(300)).await;
        }
    }

    async fn attend(&mut self, around: Surroundings<'_>) -> Result<(), Mishap> {
        let connection = &mut Connection::open(around.life, around.oracle).await?;
        Member::MODERATOR.log_in(connection).await?;
        loop {
            sleep(Duration::from_millis(self.random.u64(..400))).await;
            let talker = Talker::any(&mut self.random);
            let (silenced, banned) = (Fact::Silenced(talker), Fact::Banned(talker));
            let is_surely = |fact, holds| around.oracle.borrow().talk.is_surely(fact, holds);
            let handle = talker.handle();
            match self.random.u8(..12) {
                0..6 if !is_surely(silenced, false) => {
                    change(connection, &format!("moderate silence {handle} 0"), silenced, false)
                        .await?;
                }
                0..6 if !is_surely(banned, false) => {
                    change(connection, &format!("moderate unban {handle}"), banned, false).await?;
                }
                0 | 1 => {
                    let line = format!("moderate silence {handle} {SILENCE_MINUTES}");
                    change(connection, &line, silenced, true).await?;
                }
                2 | 3 => {
                    change(connection, &format!("moderate ban {handle}"), banned, true).await?;
                }
                4 => kick(connection, talker).await?,
                _ => self.hide_a_line(connection).await?,
            }
        }
    }

    async fn hide_a_line(&mut self, connection: &mut Connection<'_>) -> Result<(), Mishap> {
        let room = connection.oracle.borrow().talk.any_room(&mut self.random);
        let lines = read(connection, room).await?;
        let Some(chosen) = self.random.choice(&lines) else { return Ok(()) };
        let Some(number) = line_number(chosen) else { return Ok(()) };
        let line = match room {
            Room::Lobby => format!("moderate hide chat {}", chosen["line"]),
            Room::Talk(game) => format!("moderate hide talk {game} {}", chosen["line"]),
            Room::Log(game) => format!("moderate hide log {game} {}", chosen["seq"]),
        };
        change(connection, &line, Fact::Hidden { line: number }, true).await
    }
}

async fn kick(connection: &mut Connection<'_>, talker: Talker) -> Result<(), Mishap> {
    let sent_at = connection.oracle.borrow_mut().talk.tick();
    let line = format!("moderate kick {}", talker.handle());
    if connection.request(&line, &["not-online"]).await?.is_some() {
        connection.oracle.borrow_mut().talk.kicks.insert(talker, sent_at);
        connection.note(Seen::Kick);
    }
    Ok(())
}
