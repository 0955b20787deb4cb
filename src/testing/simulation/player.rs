//! A careful client: it moves, undoes, loses its connection, resumes, and retries with `@SEQ`.

use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::Checked;
use super::connection::{Connection, Mishap};
use super::guest::Guest;
use super::member::Member;
use super::oracle::PROMPT_MS;
use super::organiser::{TOURNAMENT, latest_boards};
use super::scenario::Surroundings;
use super::tally::Seen;
use crate::domain::game::{GameId, Seq, Sides};
use crate::rules::Seat;

/// How a player comes by each game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// With this `new` or `play`.
    Opener(String),
    /// With this `new`, after which the player stays away for a while.
    AbsentHost(String),
    /// By joining the latest that was opened with this line.
    Joiner(String),
    Entrant,
    /// Enters the tournament, and comes to none of its games.
    NoShow,
}

/// A command that has been sent, and has had no final answer.
struct Unsettled {
    command: String,
    seen: Seq,
    /// Some attempt got no reply.
    is_in_doubt: bool,
}

/// A player's part in one game.
pub struct Part {
    pub game: GameId,
    pub sides: Sides,
    pub acknowledged: Vec<String>,
    unsettled: Option<Unsettled>,
    /// The last event seen.
    seq: Seq,
    is_over: bool,
}

impl Part {
    /// The one command that may be in the log without having been acknowledged.
    pub fn in_doubt(&self) -> Option<String> {
        self.unsettled.as_ref().filter(|it| it.is_in_doubt).map(|it| it.command.clone())
    }
}

pub struct Player {
    role: Role,
    pub member: Option<Member>,
    /// None for a member, and for a guest who is a new person on each connection.
    pub guest: Option<Guest>,
    key: String,
    random: Rng,
    has_entered: bool,
    /// The player has just taken a seat, and is to stay away from it for a while.
    is_leaving: bool,
    pub parts: Vec<Part>,
}

impl Player {
    pub fn new(role: Role, member: Option<Member>, mut random: Rng) -> Player {
        let key = (0..20).map(|_| random.lowercase()).collect();
        Player {
            role,
            member,
            guest: None,
            key,
            random,
            has_entered: false,
            is_leaving: false,
            parts: Vec::new(),
        }
    }

    pub fn has_running_clock(&self) -> bool {
        matches!(&self.role, Role::Opener(line) | Role::AbsentHost(line) if line.contains("clock"))
    }

    /// It ends only when a promise is broken.
    pub async fn act(&mut self, around: Surroundings<'_>) -> Checked {
        // So that the server must take up some games with nobody to remind it.
        if self.random.u8(..5) == 0 {
            return std::future::pending().await;
        }
        loop {
            if let Err(Mishap::Broken(promise)) = self.visit(around).await {
                return Err(format!("{:?}: {promise}", self.role));
            }
            self.stay_away(around).await;
            self.think().await;
        }
    }

    /// An absent host's game may be joined only when the server has surely seen the host go.
    async fn stay_away(&mut self, around: Surroundings<'_>) {
        if !std::mem::take(&mut self.is_leaving) {
            return;
        }
        if let (Role::AbsentHost(line), Some(part)) = (&self.role, self.parts.last()) {
            sleep(Duration::from_millis(PROMPT_MS)).await;
            let mut oracle = around.oracle.borrow_mut();
            oracle.opened.insert(line.clone(), part.game);
            oracle.without_host.insert(part.game);
        }
        sleep(Duration::from_millis(self.random.u64(..2_000))).await;
    }

    /// Often no time at all, so that commands race, and now and then enough to lose on time.
    async fn think(&mut self) {
        let millis = match self.random.u8(..12) {
            0..5 => return,
            5..11 => self.random.u64(..400),
            _ => self.random.u64(..2_000),
        };
        sleep(Duration::from_millis(millis)).await;
    }

    /// One connection, for one game at most.
    async fn visit(&mut self, around: Surroundings<'_>) -> Result<(), Mishap> {
        if self.role == Role::NoShow && self.has_entered {
            return std::future::pending().await;
        }
        let connection = &mut Connection::open(around.life, around.oracle).await?;
        if let Some(member) = self.member {
            if self.random.u8(..8) == 0 {
                member.use_spare_token(connection).await?;
            }
            member.log_in(connection).await?;
        } else if let Some(guest) = self.guest {
            guest.come_back(connection).await?;
        }
        while !self.sit_down(connection).await? {
            if self.role == Role::NoShow && self.has_entered {
                return Ok(());
            }
            sleep(Duration::from_millis(self.random.u64(100..800))).await;
        }
        while !self.is_leaving && self.parts.last().is_some_and(|part| !part.is_over) {
            self.step(connection, around).await?;
            self.think().await;
        }
        Ok(())
    }

    /// False if there is no seat to be had just now.
    async fn sit_down(&mut self, connection: &mut Connection<'_>) -> Result<bool, Mishap> {
        // A key takes a seat with no login, so one who is banned tries that too.
        let needs_no_key = self.role == Role::Entrant || self.guest.is_some();
        let key = if needs_no_key { "" } else { &self.key };
        let is_shut_out = self.member.is_some() && connection.account.is_none();
        if let Some(part) = self.parts.last().filter(|it| !it.is_over)
            && !(is_shut_out && key.is_empty())
        {
            connection.seq = Some(part.seq);
            let line = format!("resume {} {key} after {}", part.game, part.seq);
            if matches!(self.role, Role::AbsentHost(_)) {
                connection.oracle.borrow_mut().without_host.remove(&part.game);
            }
            let is_seated = connection.request(&line, &["banned"]).await?.is_some();
            if is_seated && self.guest.is_some() {
                connection.note(Seen::GuestResumedByToken);
            }
            return Ok(is_seated);
        } else if is_shut_out {
            return Ok(false);
        }
        self.take_new_seat(connection).await
    }

    async fn take_new_seat(&mut self, connection: &mut Connection<'_>) -> Result<bool, Mishap> {
        let key = &self.key;
        let line = match &self.role {
            Role::Opener(line) | Role::AbsentHost(line) => Some(format!("{line} key {key}")),
            Role::Joiner(line) => {
                let game = connection.oracle.borrow().opened.get(line).copied();
                game.filter(|&it| self.is_new(it)).map(|game| format!("join {game} key {key}"))
            }
            Role::Entrant | Role::NoShow => self.find_board(connection).await?,
        };
        let Some(line) = line else { return Ok(false) };
        let Some(reply) = connection.request(&line, &["game-over", "banned"]).await? else {
            return Ok(false);
        };
        let (game, seq) = (GameId(reply["game"].as_u64().unwrap()), reply["seq"].as_u64().unwrap());
        let sides = match reply["seat"].as_str() {
            None => Sides::Both,
            Some("black" | "player1") => Sides::One(Seat::First),
            Some(_) => Sides::One(Seat::Second),
        };
        let mut oracle = connection.oracle.borrow_mut();
        match &self.role {
            Role::Opener(line) => _ = oracle.opened.insert(line.clone(), game),
            Role::AbsentHost(_) => self.is_leaving = true,
            Role::Joiner(_) if oracle.without_host.contains(&game) => {
                oracle.to_be_held.push(game);
                self.is_leaving = self.random.u8(..3) == 0;
            }
            _ => {}
        }
        connection.seq = Some(seq);
        self.parts.push(Part {
            game,
            sides,
            acknowledged: Vec::new(),
            unsettled: None,
            seq,
            is_over: false,
        });
        Ok(true)
    }

    fn is_new(&self, game: GameId) -> bool {
        self.parts.iter().all(|part| part.game != game)
    }

    /// Enters the tournament, or gives the line that takes the seat of this round.
    async fn find_board(
        &mut self,
        connection: &mut Connection<'_>,
    ) -> Result<Option<String>, Mishap> {
        let name = self.member.unwrap().name();
        if !self.has_entered {
            if connection
                .request("enter 1", &["unknown-tournament", "not-allowed"])
                .await?
                .is_some()
            {
                let entered = json!({"event": "entered", "name": name});
                connection.oracle.borrow_mut().promise(TOURNAMENT, entered);
                self.has_entered = true;
            }
            return Ok(None);
        }
        let standings = connection.request("standings 1", &[]).await?.unwrap_or_default();
        let is_own = |board: &&Value| {
            ["player1", "player2"].iter().any(|seat| board["players"][seat] == name.as_str())
        };
        let game = latest_boards(&standings).iter().find(is_own).and_then(|it| it["game"].as_u64());
        Ok(game.filter(|&game| self.is_new(GameId(game))).map(|game| format!("resume {game}")))
    }

    async fn step(
        &mut self,
        connection: &mut Connection<'_>,
        around: Surroundings<'_>,
    ) -> Result<(), Mishap> {
        let (part, random) = (self.parts.last_mut().unwrap(), &mut self.random);
        if part.unsettled.is_none() {
            let listed = connection.ask(&format!("{}: L", part.game)).await?;
            part.seq = connection.seq.unwrap();
            let command = choose(part.sides, &listed["legal"], random);
            part.unsettled = Some(Unsettled { command, seen: part.seq, is_in_doubt: false });
        }
        let Some(unsettled) = &mut part.unsettled else { return Ok(()) };
        let was_in_doubt = std::mem::replace(&mut unsettled.is_in_doubt, true);
        let line = format!("{}: {} @{}", part.game, unsettled.command, unsettled.seen);
        if random.u8(..12) == 0 {
            connection.send(&line).await?;
            tokio::task::yield_now().await;
            return Err(Mishap::Disconnected);
        }

        let reply = connection.ask(&line).await?;
        part.seq = connection.seq.unwrap();
        match reply["error"].as_str() {
            // These two speak for this attempt only, and the oracle holds the server to that.
            Some("unavailable") => {
                unsettled.is_in_doubt = was_in_doubt;
                connection.note(Seen::Unavailable);
                if random.u8(..4) == 0 {
                    around.disk.set_free_bytes(None);
                }
            }
            Some("banned") => {
                unsettled.is_in_doubt = was_in_doubt;
                connection.note(Seen::BannedCommand);
            }
            Some("unknown-command" | "bad-argument" | "unknown-game" | "not-seated") => {
                return Err(Mishap::unexpected(&line, &reply));
            }
            Some(error) => {
                part.unsettled = None;
                part.is_over = error == "game-over" && part.sides != Sides::Both;
            }
            None => {
                let is_duplicate = reply["duplicate"] == true;
                connection.note(if is_duplicate { Seen::Duplicate } else { Seen::Acknowledged });
                part.acknowledged.extend(part.unsettled.take().map(|it| it.command));
            }
        }
        Ok(())
    }
}

fn choose(sides: Sides, legal: &Value, random: &mut Rng) -> String {
    let others: &[&str] = match sides {
        Sides::Both => &["undo"],
        Sides::One(_) => &[
            "undo", "undo", "undo", "accept", "accept", "accept", "decline", "withdraw", "claim",
            "resign",
        ],
    };
    let played = random.choice(legal.as_array().map_or(&[][..], Vec::as_slice));
    let played = played.and_then(Value::as_str).filter(|_| random.u8(..3) > 0);
    played.unwrap_or(others[random.usize(..others.len())]).to_owned()
}
