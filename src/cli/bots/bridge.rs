//! Keeps an engine seated at a server, through game after game and lost connections.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use serde_json::Value;

use super::connection::{Connection, granted, text};
use super::player::Player;
use super::score::Total;
use super::turn::{self, Seated};
use crate::domain::game::Key;

const RECONNECT_PAUSE: Duration = Duration::from_millis(250);
/// How often a game is claimed while the opponent is away, until the server allows it.
const CLAIM_PAUSE: Duration = Duration::from_secs(1);

pub struct Options {
    pub address: String,
    /// A `name` or `login` command.
    pub introduction: Option<String>,
    /// The command that gets a game. With none, it waits to be challenged or paired.
    pub seek: Option<String>,
    pub games: u64,
    /// How long to go on trying to reach the server.
    pub patience: Duration,
    /// It is chosen here, so that a lost reply never loses a seat.
    pub key: Key,
}

/// Why a connection is given up.
enum Failure {
    Lost(io::Error),
    Fatal(anyhow::Error),
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Failure {
        Failure::Lost(cause)
    }
}

impl From<anyhow::Error> for Failure {
    fn from(cause: anyhow::Error) -> Failure {
        Failure::Fatal(cause)
    }
}

pub struct Bridge {
    options: Options,
    engine: Box<dyn Player>,
    seated: Option<Seated>,
    /// Commands that would each take a seat that has been offered.
    invitations: VecDeque<String>,
    total: Total,
}

impl Bridge {
    pub fn new(options: Options, engine: Box<dyn Player>) -> Bridge {
        Bridge {
            options,
            engine,
            seated: None,
            invitations: VecDeque::new(),
            total: Total::default(),
        }
    }

    /// Writes a line as each game begins and ends, and after several their total.
    pub fn run(&mut self, out: &mut impl Write) -> anyhow::Result<()> {
        let outcome = self.stay_connected(out);
        if self.total.ended() > 1 {
            let _ = writeln!(out, "total: {}", self.total);
        }
        outcome
    }

    fn stay_connected(&mut self, out: &mut impl Write) -> anyhow::Result<()> {
        let mut lost_at = Instant::now();
        loop {
            match Connection::open(&self.options.address).map(|it| self.converse(it, out)) {
                Ok(Ok(())) => return Ok(()),
                Ok(Err(Failure::Fatal(cause))) => return Err(cause),
                Ok(Err(Failure::Lost(cause))) => {
                    tracing::warn!("{cause}. Connecting again");
                    lost_at = Instant::now();
                }
                Err(_) if lost_at.elapsed() < self.options.patience => {}
                Err(cause) => {
                    return Err(anyhow!("cannot reach {}: {cause}", self.options.address));
                }
            }
            std::thread::sleep(RECONNECT_PAUSE);
        }
    }

    fn converse(&mut self, mut server: Connection, out: &mut impl Write) -> Result<(), Failure> {
        if let Some(introduction) = &self.options.introduction {
            let welcome = granted(server.ask(introduction)?)?;
            for game in welcome["games"].as_array().into_iter().flatten().rev() {
                match text(&game["status"]) {
                    "playing" if game["kind"] == "othello" => {
                        self.note_invitation("resume", &game["game"]);
                    }
                    "waiting" => self.answer_challenge(&mut server, game)?,
                    _ => {}
                }
            }
        }
        if let Some(seated) = &self.seated {
            granted(server.ask(&seated.resume)?)?;
        }
        while self.total.ended() < self.options.games {
            if self.seated.is_none() {
                self.seated = Some(self.find_game(&mut server, out)?);
            }
            let (game, result) = self.play(&mut server)?;
            // Output that nobody reads is no reason to stop playing.
            let _ = writeln!(out, "game {game}: {result}").and_then(|()| out.flush());
            self.seated = None;
            server.ask(&format!("{game}: Q"))?;
        }
        Ok(())
    }

    fn note_invitation(&mut self, verb: &str, game: &Value) {
        if self.options.seek.is_none() && game.is_u64() {
            self.invitations.push_back(format!("{verb} {game}"));
        }
    }

    fn answer_challenge(&mut self, server: &mut Connection, game: &Value) -> io::Result<()> {
        if game["kind"] == "othello" {
            self.note_invitation("join", &game["game"]);
        } else {
            server.ask(&format!("decline {}", game["game"]))?;
        }
        Ok(())
    }

    fn next_push(&mut self, server: &mut Connection) -> io::Result<Value> {
        let push = server.next_push()?;
        match text(&push["notice"]) {
            "challenge" => self.answer_challenge(server, &push)?,
            notice @ ("left" | "returned") => {
                if let Some(seated) = &mut self.seated
                    && push["game"] == seated.game
                {
                    seated.is_alone = notice == "left";
                }
            }
            "paired" => self.note_invitation("resume", &push["game"]),
            _ => {}
        }
        Ok(push)
    }

    /// Every other game that it opens is as White, unless the command names a seat.
    fn seek(&self) -> Option<String> {
        let seek = self.options.seek.as_ref()?;
        let has = |wanted| seek.split_whitespace().any(|word| word.eq_ignore_ascii_case(wanted));
        let swaps = has("vs") && !has("as") && self.total.played() % 2 == 1;
        Some(if swaps { format!("{seek} as white") } else { seek.clone() })
    }

    fn find_game(
        &mut self,
        server: &mut Connection,
        out: &mut impl Write,
    ) -> Result<Seated, Failure> {
        loop {
            let Some(command) = self.seek().or_else(|| self.invitations.pop_front()) else {
                self.next_push(server)?;
                continue;
            };
            // An invitation may have come twice, or the game may have ended without us.
            if let Some(game) = command.strip_prefix("resume ")
                && server.ask(&format!("board {game}"))?["status"] != "playing"
            {
                continue;
            }
            let key =
                if command.starts_with("resume") { None } else { Some(self.options.key.reveal()) };
            let line = key.map_or(command.clone(), |key| format!("{command} key {key}"));
            let reply = match granted(server.ask(&line)?) {
                Ok(reply) => reply,
                Err(_) if self.options.seek.is_none() => continue,
                Err(refusal) => return Err(refusal.into()),
            };
            let (Some(game), Some(colour)) = (reply["game"].as_u64(), reply["seat"].as_str())
            else {
                return Err(anyhow!("\"{command}\" gives no seat in a two-player game").into());
            };
            let _ = writeln!(out, "game {game}: seated as {colour}").and_then(|()| out.flush());
            let resume = format!("resume {game} {}", key.unwrap_or_default());
            return Ok(Seated::new(game, colour, resume));
        }
    }

    /// Each turn is decided from the whole log, so nothing that was missed can matter.
    fn play(&mut self, server: &mut Connection) -> Result<(u64, String), Failure> {
        while let Some(seated) = &mut self.seated {
            let game = seated.game;
            let board = granted(server.ask(&format!("board {game}"))?)?;
            let seen = &board["seq"];
            if board["status"] == "finished" {
                return Ok((game, self.total.add_result(&board["result"], &seated.colour)));
            } else if board["offer"].is_object() {
                server.ask(&format!("{game}: decline @{seen}"))?;
                continue;
            } else if board["turn"] == *seated.colour {
                let log = granted(server.ask(&format!("log {game}"))?)?;
                if log["seq"] == *seen {
                    let line = turn::choose(&mut *self.engine, seated, &board, &log)?;
                    let reply = server.ask(&line)?;
                    if !["stale", "game-over"].contains(&text(&reply["error"])) {
                        granted(reply)?;
                    }
                }
                continue;
            }
            self.wait_for_event(server, game, seen.as_u64())?;
        }
        Err(anyhow!("there is no game to play").into())
    }

    /// Waits for an event of the game after number `seen`, and claims the game if the opponent is away.
    fn wait_for_event(
        &mut self,
        server: &mut Connection,
        game: u64,
        seen: Option<u64>,
    ) -> Result<(), Failure> {
        loop {
            let is_alone = self.seated.as_ref().is_some_and(|seated| seated.is_alone);
            if is_alone && !server.has_push_within(CLAIM_PAUSE)? {
                server.ask(&format!("{game}: claim"))?;
                continue;
            }
            let push = self.next_push(server)?;
            if push["game"] != game {
                continue;
            }
            if push["notice"] == "replaced" {
                return Err(anyhow!("another connection took the seat at game {game}").into());
            }
            if push["seq"].as_u64() > seen {
                return Ok(());
            }
        }
    }
}
