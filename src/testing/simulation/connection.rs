//! A client's end of a connection. It tells the oracle all that it is shown.

use std::cell::RefCell;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};

use super::Checked;
use super::life::Life;
use super::oracle::Oracle;
use super::talker::Talker;
use super::tally::Seen;
use crate::domain::game::Seq;
use crate::store::Stream;

/// The fake disk takes a few milliseconds at most.
const PATIENCE: Duration = Duration::from_millis(400);

/// Why a client cannot go on with a connection.
#[derive(Debug)]
pub enum Mishap {
    Disconnected,
    Broken(String),
}

impl Mishap {
    pub fn unexpected(line: &str, reply: &Value) -> Mishap {
        Mishap::Broken(format!("{line} got {reply}"))
    }
}

pub struct Connection<'a> {
    stream: BufReader<DuplexStream>,
    pub oracle: &'a RefCell<Oracle>,
    /// The account that is logged in.
    pub account: Option<Stream>,
    /// The last event seen of its one game, if that is known. The next must follow with no gap.
    pub seq: Option<Seq>,
    /// Who hears what is said on this connection.
    pub listener: Option<Talker>,
    /// The list in the last `agenda` notice.
    pub agenda_notice: Option<Value>,
}

impl<'a> Connection<'a> {
    pub async fn open(life: &Life, oracle: &'a RefCell<Oracle>) -> Result<Self, Mishap> {
        Connection::over(life.connect(), oracle).await
    }

    pub async fn over(stream: DuplexStream, oracle: &'a RefCell<Oracle>) -> Result<Self, Mishap> {
        let mut connection = Connection {
            stream: BufReader::new(stream),
            oracle,
            account: None,
            seq: None,
            listener: None,
            agenda_notice: None,
        };
        connection.ask("style json").await.map(|_| connection)
    }

    pub fn note(&self, seen: Seen) {
        self.oracle.borrow_mut().tally.note(seen);
    }

    pub async fn send(&mut self, line: &str) -> Result<(), Mishap> {
        self.stream.write_all(format!("{line}\n").as_bytes()).await.or(Err(Mishap::Disconnected))
    }

    /// Gives the reply.
    pub async fn ask(&mut self, line: &str) -> Result<Value, Mishap> {
        self.send(line).await?;
        let reply = tokio::time::timeout(PATIENCE, self.read_reply()).await;
        reply.map_err(|_| Mishap::Broken(format!("a live server did not answer {line}")))?
    }

    /// None for a refusal that may pass, or is one of `refusals`.
    pub async fn request(
        &mut self,
        line: &str,
        refusals: &[&str],
    ) -> Result<Option<Value>, Mishap> {
        let reply = self.ask(line).await?;
        match reply["error"].as_str() {
            None => Ok(Some(reply)),
            Some("unavailable" | "rate-limited") => Ok(None),
            Some(error) if refusals.contains(&error) => Ok(None),
            Some(_) => Err(Mishap::unexpected(line, &reply)),
        }
    }

    async fn read_reply(&mut self) -> Result<Value, Mishap> {
        loop {
            let mut heard = String::new();
            if self.stream.read_line(&mut heard).await.unwrap_or(0) == 0 {
                self.note(Seen::HangUp);
                return Err(Mishap::Disconnected);
            }
            // The greeting is no JSON.
            let value: Value = serde_json::from_str(&heard).unwrap_or_default();
            if value.get("ok").is_some() {
                return Ok(value);
            } else if value.get("event").is_some() {
                self.take_event(&value, heard.trim_end()).map_err(Mishap::Broken)?;
            } else {
                self.take_notice(&value).map_err(Mishap::Broken)?;
            }
        }
    }

    fn take_event(&mut self, event: &Value, line: &str) -> Checked {
        self.oracle.borrow_mut().see(event, line)?;
        if let Some(last) = self.seq {
            if event["seq"] != last + 1 {
                return Err(format!("{event} came after event {last}"));
            }
            self.seq = Some(last + 1);
        }
        Ok(())
    }

    fn take_notice(&mut self, notice: &Value) -> Checked {
        let oracle = &mut *self.oracle.borrow_mut();
        match notice["notice"].as_str() {
            Some("rated") => {
                if let Some(account) = self.account {
                    oracle.promise(account, json!({"event": "rated", "game": notice["game"]}));
                }
            }
            Some("agenda") => self.agenda_notice = Some(notice["agenda"].clone()),
            Some("told" | "chat" | "talk") => {
                oracle.talk.hear(self.listener, notice, &mut oracle.tally)?;
            }
            _ => {}
        }
        Ok(())
    }
}
