//! A player of a match, as the command line describes it.

use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Once, OnceLock};
use std::time::Instant;

use anyhow::Context;

use super::gtp::GtpEngine;
use super::nboard::NboardEngine;
use super::player::{HouseBot, Player};
use super::process::{Launch, Process};
use crate::cli::programs::as_program;
use crate::engine::Level;

enum Program {
    HouseBot(Level),
    Gtp { launch: Launch, clock_warning: Arc<Once> },
    Nboard { launch: Launch, depth: u8 },
}

pub struct Entrant {
    /// For the report. A server gets as much of it as can be a name.
    pub label: String,
    /// Who they are on a server, once they have played there.
    pub guest_token: OnceLock<String>,
    program: Program,
}

/// The description without its program's folder.
fn short_label(described: &str) -> &str {
    let folder = described.split(' ').next().and_then(|program| program.rfind('/'));
    &described[folder.map_or(0, |end| end + 1)..]
}

impl Entrant {
    /// Gives them labels that tell them apart. An NBoard engine is asked to look `depth` moves ahead.
    pub fn all(
        described: &[String],
        depth: u8,
        is_interrupted: &Arc<AtomicBool>,
    ) -> anyhow::Result<Vec<Entrant>> {
        let mut entrants = Vec::new();
        for (index, own) in described.iter().enumerate() {
            let alike = described.iter().filter(|it| short_label(it) == short_label(own)).count();
            let mut label =
                if alike > 1 { own } else { short_label(own) }.replace(char::is_control, " ");
            let earlier = described[..index].iter().filter(|it| *it == own).count();
            if earlier > 0 {
                label += &format!(" ({})", earlier + 1);
            }
            let program = program(own, depth, is_interrupted)?;
            entrants.push(Entrant { label, guest_token: OnceLock::new(), program });
        }
        Ok(entrants)
    }

    /// A process can be kept from game to game. The house bot is made anew from each game's seed.
    pub fn is_process(&self) -> bool {
        !matches!(self.program, Program::HouseBot(_))
    }

    pub fn start(&self, seed: u64, deadline: Instant) -> anyhow::Result<Box<dyn Player>> {
        Ok(match &self.program {
            &Program::HouseBot(level) => {
                let random = fastrand::Rng::with_seed(seed);
                Box::new(HouseBot { strength: level.into(), move_time: None, random })
            }
            Program::Gtp { launch, clock_warning } => {
                Box::new(GtpEngine::start(launch, Arc::clone(clock_warning), Some(deadline))?)
            }
            Program::Nboard { launch, depth } => {
                Box::new(NboardEngine::start(launch, *depth, Some(deadline))?)
            }
        })
    }
}

fn program(
    described: &str,
    depth: u8,
    is_interrupted: &Arc<AtomicBool>,
) -> anyhow::Result<Program> {
    if let Some(level) = described.strip_prefix("bot:") {
        let level = level.parse().ok().and_then(Level::new);
        return Ok(Program::HouseBot(level.context("the bot's level is from 1 to 5")?));
    }
    let launch = |line: &str| {
        let command = if Path::new(line).is_file() {
            vec![as_program(Path::new(line)).into()]
        } else {
            line.split_whitespace().map(OsString::from).collect()
        };
        let launch = Launch { command, is_interrupted: Some(Arc::clone(is_interrupted)) };
        // A program that cannot be run at all is named before any game is played.
        Process::start(&launch).map(|_| launch)
    };
    Ok(match described.strip_prefix("nboard:") {
        Some(line) => Program::Nboard { launch: launch(line)?, depth },
        None => Program::Gtp { launch: launch(described)?, clock_warning: Arc::new(Once::new()) },
    })
}
