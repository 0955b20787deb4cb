//! A careful client: it moves, undoes, loses its connection, resumes, and retries with `@SEQ`.

use std::cell::RefCell;

use fastrand::Rng;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};

use super::Life;
use super::oracle::Oracle;
use crate::game::Sides;
use crate::rules::Seat;
use crate::store::file::fake::FakeDisk;

const STEPS_A_LIFE: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Solo(&'static str),
    Host,
    Guest,
}

/// A command that has been sent, and has had no final answer.
struct Unsettled {
    command: String,
    seen: u64,
    /// Some attempt got no reply.
    is_in_doubt: bool,
}

pub struct Player {
    role: Role,
    random: Rng,
    pub game: Option<u64>,
    /// The last event seen.
    seq: u64,
    pub acknowledged: Vec<String>,
    unsettled: Option<Unsettled>,
}

enum Mishap {
    Disconnected,
    Broken(String),
}

struct Connection<'a> {
    stream: BufReader<DuplexStream>,
    oracle: &'a RefCell<Oracle>,
}

impl Connection<'_> {
    async fn send(&mut self, line: &str) -> Result<(), Mishap> {
        self.stream.write_all(format!("{line}\n").as_bytes()).await.or(Err(Mishap::Disconnected))
    }

    /// Gives the reply. The events before it must follow `seq` with no gap, and move it on.
    async fn ask(&mut self, line: &str, seq: &mut u64) -> Result<Value, Mishap> {
        self.send(line).await?;
        loop {
            let mut heard = String::new();
            if self.stream.read_line(&mut heard).await.unwrap_or(0) == 0 {
                self.oracle.borrow_mut().tally.hung_up += 1;
                return Err(Mishap::Disconnected);
            }
            let value: Value = serde_json::from_str(&heard).unwrap_or_default();
            if value.get("ok").is_some() {
                return Ok(value);
            } else if value.get("event").is_some() {
                self.oracle.borrow_mut().see(&value, heard.trim_end()).map_err(Mishap::Broken)?;
                *seq += 1;
                if value["seq"] != *seq {
                    return Err(Mishap::Broken(format!("{value} came where event {seq} was due")));
                }
            }
        }
    }
}

impl Player {
    pub fn new(role: Role, random: Rng) -> Player {
        Player { role, random, game: None, seq: 0, acknowledged: Vec::new(), unsettled: None }
    }

    pub fn sides(&self) -> Sides {
        match self.role {
            Role::Solo(_) => Sides::Both,
            Role::Host => Sides::One(Seat::First),
            Role::Guest => Sides::One(Seat::Second),
        }
    }

    /// The one command that may be in the log without having been acknowledged.
    pub fn in_doubt(&self) -> Option<String> {
        self.unsettled.as_ref().filter(|it| it.is_in_doubt).map(|it| it.command.clone())
    }

    pub async fn play(
        &mut self,
        life: &Life,
        disk: &FakeDisk,
        oracle: &RefCell<Oracle>,
    ) -> Result<(), String> {
        let mut connection = None;
        for _ in 0..STEPS_A_LIFE {
            let outcome = match &mut connection {
                Some(connection) => self.step(connection, disk).await,
                None => {
                    self.sit_down(
                        connection
                            .insert(Connection { stream: BufReader::new(life.connect()), oracle }),
                    )
                    .await
                }
            };
            match outcome {
                Ok(()) => {}
                Err(Mishap::Disconnected) => connection = None,
                Err(Mishap::Broken(promise)) => return Err(format!("{:?}: {promise}", self.role)),
            }
        }
        Ok(())
    }

    async fn sit_down(&mut self, connection: &mut Connection<'_>) -> Result<(), Mishap> {
        connection.ask("style json", &mut 0).await?;
        let key =
            if self.role == Role::Guest { "guestguestguestguest" } else { "hosthosthosthosthost" };
        let invitation = connection.oracle.borrow().invitation;
        let (line, mut seq) = match (self.game, self.role, invitation) {
            (Some(game), ..) => (format!("resume {game} {key} after {}", self.seq), self.seq),
            (None, Role::Solo(kind), _) => (format!("new {kind} key {key}"), 0),
            (None, Role::Host, _) => (format!("new othello vs anyone key {key}"), 0),
            (None, Role::Guest, Some(game)) => (format!("join {game} key {key}"), 1),
            (None, Role::Guest, None) => return Err(Mishap::Disconnected),
        };
        let reply = connection.ask(&line, &mut seq).await?;
        if reply["error"] == "unavailable" {
            return Err(Mishap::Disconnected);
        } else if reply["ok"] != true {
            return Err(Mishap::Broken(format!("{line} got {reply}")));
        }
        (self.game, self.seq) = (reply["game"].as_u64(), reply["seq"].as_u64().unwrap());
        if self.role == Role::Host {
            connection.oracle.borrow_mut().invitation = self.game;
        }
        Ok(())
    }

    async fn step(
        &mut self,
        connection: &mut Connection<'_>,
        disk: &FakeDisk,
    ) -> Result<(), Mishap> {
        if self.unsettled.is_none() {
            let listed = connection.ask("L", &mut self.seq).await?;
            let command = self.choose(&listed["legal"]);
            self.unsettled = Some(Unsettled { command, seen: self.seq, is_in_doubt: false });
        }
        let Some(unsettled) = &mut self.unsettled else { return Ok(()) };
        let was_in_doubt = std::mem::replace(&mut unsettled.is_in_doubt, true);
        let line = format!("{} @{}", unsettled.command, unsettled.seen);
        if self.random.u8(..10) == 0 {
            connection.send(&line).await?;
            tokio::task::yield_now().await;
            return Err(Mishap::Disconnected);
        }

        let reply = connection.ask(&line, &mut self.seq).await?;
        let tally = &mut connection.oracle.borrow_mut().tally;
        if reply["error"] == "unavailable" {
            // It speaks for this attempt only, and the check holds the server to it.
            unsettled.is_in_doubt = was_in_doubt;
            tally.unavailable += 1;
            if self.random.u8(..4) == 0 {
                disk.set_free_bytes(None);
            }
        } else if let Some(settled) = self.unsettled.take().filter(|_| reply["ok"] == true) {
            tally.acknowledged += 1;
            tally.duplicates += usize::from(reply["duplicate"] == true);
            self.acknowledged.push(settled.command);
        }
        Ok(())
    }

    fn choose(&mut self, legal: &Value) -> String {
        let others: &[&str] = match self.role {
            Role::Solo(_) => &["undo"],
            Role::Host | Role::Guest => {
                &["undo", "undo", "accept", "accept", "decline", "withdraw"]
            }
        };
        let played = self
            .random
            .choice(legal.as_array().map_or(&[][..], Vec::as_slice))
            .and_then(Value::as_str);
        played
            .filter(|_| self.random.u8(..3) > 0)
            .unwrap_or(others[self.random.usize(..others.len())])
            .to_owned()
    }
}
