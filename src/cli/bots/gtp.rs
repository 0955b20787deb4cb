//! An Othello engine that speaks GTP on its standard input and output.

use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use anyhow::{anyhow, bail};

use super::player::{Player, Ply, Turn, colour};
use super::process::{Launch, Process};
use crate::formats::Quoted;
use crate::rules::{Move, Square};

/// In GTP, overtime for no stones means no limit. Edax reads only the main time, so that is a day.
const NO_CLOCK: &str = "time_settings 86400 1 0";

pub struct GtpEngine {
    launch: Launch,
    process: Process,
    /// What its board has had played on it.
    plies: Vec<Ply>,
    /// The game that it was last prepared for.
    game: Option<u64>,
    has_had_clock: bool,
    /// All copies of one engine share this, so that a match says only once that it takes no clock.
    clock_warning: Arc<Once>,
}

/// GTP has whole seconds, and takes none to mean no limit.
fn seconds(time: Duration) -> u64 {
    time.as_secs().max(1)
}

impl GtpEngine {
    pub fn start(
        launch: &Launch,
        clock_warning: Arc<Once>,
        deadline: Option<Instant>,
    ) -> anyhow::Result<GtpEngine> {
        let mut engine = GtpEngine {
            launch: launch.clone(),
            process: Process::start(launch)?,
            plies: Vec::new(),
            game: None,
            has_had_clock: false,
            clock_warning,
        };
        // An engine that plays only on 8 by 8 may not know this command.
        let _ = engine.try_to("boardsize 8", deadline)?;
        engine.command("clear_board", deadline)?;
        Ok(engine)
    }

    /// The inner error is the engine's refusal.
    fn try_to(
        &mut self,
        command: &str,
        deadline: Option<Instant>,
    ) -> anyhow::Result<Result<String, String>> {
        self.process.send(command)?;
        // Some engines print a banner or their thoughts between replies.
        let reply = loop {
            let line = self.process.line(deadline)?;
            if let Some(answer) = line.strip_prefix('=') {
                break Ok(answer.trim().to_owned());
            } else if let Some(refusal) = line.strip_prefix('?') {
                break Err(refusal.trim().to_owned());
            }
        };
        // Only a reply's first line counts. It ends at an empty one.
        while !self.process.line(deadline)?.is_empty() {}
        Ok(reply)
    }

    fn command(&mut self, command: &str, deadline: Option<Instant>) -> anyhow::Result<String> {
        let refused =
            |why: String| anyhow!("the engine refused {}: {}", Quoted(command), Quoted(&why));
        self.try_to(command, deadline)?.map_err(refused)
    }
}

impl Player for GtpEngine {
    /// Tells it the time control of a game, if that is a new one. GTP has no increment.
    fn prepare(
        &mut self,
        game: u64,
        clock: Option<Duration>,
        deadline: Option<Instant>,
    ) -> anyhow::Result<()> {
        if self.game == Some(game) {
            return Ok(());
        }
        // A clock sets Edax's level to 60, and no command sets it back.
        if self.has_had_clock && clock.is_none() {
            *self = GtpEngine::start(&self.launch, Arc::clone(&self.clock_warning), deadline)?;
        }
        self.game = Some(game);
        self.has_had_clock = clock.is_some();
        let settings = clock.map(|clock| format!("time_settings {} 0 0", seconds(clock)));
        let reply = self.try_to(settings.as_deref().unwrap_or(NO_CLOCK), deadline)?;
        if reply.is_err() && clock.is_some() {
            let command = self.launch.command.join(" ".as_ref());
            self.clock_warning.call_once(|| {
                tracing::warn!(
                    "{} refuses time_settings, so it may not mind its clock",
                    command.display()
                );
            });
        }
        self.plies.clear();
        self.command("clear_board", deadline).map(drop)
    }

    fn choose(&mut self, turn: Turn<'_>) -> anyhow::Result<Option<Move>> {
        let Turn { time_left, deadline, .. } = turn;
        let mut plies = turn.plies();
        if !plies.starts_with(&self.plies) {
            self.command("clear_board", deadline)?;
            self.plies.clear();
        }
        for &(seat, played) in &plies[self.plies.len()..] {
            match played {
                Some(played) => {
                    self.command(&format!("play {} {played}", colour(seat)), deadline)?;
                }
                // An engine that passes by itself refuses to be told.
                None => _ = self.try_to(&format!("play {} pass", colour(seat)), deadline)?,
            }
        }
        let own = colour(turn.seat());
        if let Some(left) = time_left {
            let _ = self.try_to(&format!("time_left {own} {} 0", seconds(left)), deadline)?;
        }
        let answer = self.command(&format!("genmove {own}"), deadline)?.to_ascii_lowercase();
        let played = Square::named(&answer).map(Move::Othello);
        if played.is_none() && answer != "resign" {
            bail!("the engine has a move, but answered {}", Quoted(&answer));
        }
        plies.push((turn.seat(), played));
        self.plies = plies;
        Ok(played)
    }
}
