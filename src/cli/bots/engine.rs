//! An Othello engine that speaks GTP on its standard input and output.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, anyhow, bail};

use super::player::{Player, Ply};
use crate::formats::Quoted;

const MOST_REPLY_BYTES: u64 = 1 << 20;
/// In GTP, overtime for no stones means no limit. Edax reads only the main time, so that is a day.
const NO_CLOCK: &str = "time_settings 86400 1 0";

pub struct Engine {
    command: Vec<OsString>,
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// What its board has had played on it.
    plies: Vec<Ply>,
    /// The game that it was last prepared for.
    game: Option<u64>,
    has_had_clock: bool,
}

impl Engine {
    pub fn start(command: &[OsString]) -> anyhow::Result<Engine> {
        let (program, arguments) = command.split_first().context("name an engine after --")?;
        let mut process = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {}", program.display()))?;
        let (input, output) =
            process.stdin.take().zip(process.stdout.take()).context("no pipes")?;
        let mut engine = Engine {
            command: command.to_vec(),
            process,
            input,
            output: BufReader::new(output),
            plies: Vec::new(),
            game: None,
            has_had_clock: false,
        };
        // An engine that plays only on 8 by 8 may not know this command.
        let _ = engine.try_to("boardsize 8")?;
        engine.command("clear_board")?;
        Ok(engine)
    }

    /// The inner error is the engine's refusal.
    fn try_to(&mut self, command: &str) -> anyhow::Result<Result<String, String>> {
        let gone = || anyhow!("the engine stopped at {}", Quoted(command));
        self.input.write_all(format!("{command}\n").as_bytes()).map_err(|_| gone())?;
        let mut output = (&mut self.output).take(MOST_REPLY_BYTES);
        let mut reply = None;
        loop {
            let mut bytes = Vec::new();
            if output.read_until(b'\n', &mut bytes).map_err(|_| gone())? == 0 {
                return Err(gone());
            }
            let line = String::from_utf8_lossy(&bytes);
            let line = line.trim();
            // A reply is its first line, and ends at an empty one. Some engines print a banner or their
            // thoughts between replies.
            if line.is_empty()
                && let Some(reply) = reply
            {
                return Ok(reply);
            }
            if reply.is_some() {
                continue;
            }
            if let Some(answer) = line.strip_prefix('=') {
                reply = Some(Ok(answer.trim().to_owned()));
            } else if let Some(refusal) = line.strip_prefix('?') {
                reply = Some(Err(refusal.trim().to_owned()));
            }
        }
    }

    fn command(&mut self, command: &str) -> anyhow::Result<String> {
        let refused =
            |why: String| anyhow!("the engine refused {}: {}", Quoted(command), Quoted(&why));
        self.try_to(command)?.map_err(refused)
    }
}

impl Player for Engine {
    /// Tells it the time control of a game, if that is a new one. GTP has no increment.
    fn prepare(&mut self, game: u64, seconds: Option<u64>) -> anyhow::Result<()> {
        if self.game == Some(game) {
            return Ok(());
        }
        // A clock sets Edax's level to 60, and no command sets it back.
        if self.has_had_clock && seconds.is_none() {
            *self = Engine::start(&self.command)?;
        }
        self.game = Some(game);
        self.has_had_clock = seconds.is_some();
        let settings = seconds.map(|seconds| format!("time_settings {seconds} 0 0"));
        let _ = self.try_to(settings.as_deref().unwrap_or(NO_CLOCK))?;
        self.plies.clear();
        self.command("clear_board").map(drop)
    }

    fn choose(
        &mut self,
        plies: &[Ply],
        colour: &str,
        seconds_left: Option<u64>,
    ) -> anyhow::Result<String> {
        if !plies.starts_with(&self.plies) {
            self.command("clear_board")?;
            self.plies.clear();
        }
        for Ply { colour, square } in &plies[self.plies.len()..] {
            let command = format!("play {colour} {square}");
            // An engine that passes by itself refuses to be told.
            if square == "pass" {
                let _ = self.try_to(&command)?;
            } else {
                self.command(&command)?;
            }
        }
        if let Some(seconds) = seconds_left {
            let _ = self.try_to(&format!("time_left {colour} {seconds} 0"))?;
        }
        let square = self.command(&format!("genmove {colour}"))?.to_ascii_lowercase();
        if square != "resign" && !matches!(square.as_bytes(), [b'a'..=b'h', b'1'..=b'8']) {
            bail!("the engine has a move, but answered {}", Quoted(&square));
        }
        self.plies = plies.to_vec();
        self.plies.push(Ply::new(colour, &square));
        Ok(square)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
