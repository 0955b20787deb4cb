//! The flags with which a club presents itself.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};

use super::text_file;
use crate::domain::game::Chat;
use crate::protocol::Face;

const MOST_NAME_CHARACTERS: usize = 40;
const MOST_NOTICE_LINES: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Registration {
    Open,
    Closed,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The club")]
pub struct FaceFlags {
    /// The club's name, for the greeting, the screen and the page
    #[arg(long, value_name = "TEXT", value_parser = club_name)]
    name: Option<Chat>,
    /// A text file with the club's notice, of 20 lines at most. SIGHUP reads it again
    #[arg(long, value_name = "FILE")]
    motd: Option<PathBuf>,
    /// When it is closed, only `fliplog account add` makes accounts. Guests can still play
    #[arg(long, value_name = "STATE", default_value = "open")]
    registration: Registration,
}

fn club_name(text: &str) -> Result<Chat, String> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let name = Some(text).filter(|it| it.chars().count() <= MOST_NAME_CHARACTERS);
    name.and_then(|it| it.try_into().ok())
        .ok_or(format!("a club's name has 1 to {MOST_NAME_CHARACTERS} printable characters"))
}

/// The lines of a notice, less the blank ones at its ends.
fn notice(file: &Path) -> anyhow::Result<Vec<String>> {
    let mut text = String::new();
    for (line, number) in text_file::lines(file)?.into_iter().zip(1..) {
        let wrong =
            |why: &dyn std::fmt::Display| anyhow!("{}: line {number}: {why}", file.display());
        let line = line.map_err(|bad| wrong(&bad))?.trim_end().to_owned();
        if !line.is_empty() {
            text += Chat::try_from(line).map_err(|bad| wrong(&bad))?.as_str();
        }
        text.push('\n');
    }
    let lines: Vec<String> = text.trim_matches('\n').lines().map(str::to_owned).collect();
    ensure!(
        lines.len() <= MOST_NOTICE_LINES,
        "{}: a notice has {MOST_NOTICE_LINES} lines at most",
        file.display()
    );
    Ok(lines)
}

impl FaceFlags {
    pub fn has_notice(&self) -> bool {
        self.motd.is_some()
    }

    pub fn load(&self) -> anyhow::Result<Face> {
        Ok(Face {
            name: self.name.clone(),
            notice: self.motd.as_deref().map(notice).transpose()?.unwrap_or_default(),
            is_registration_closed: self.registration == Registration::Closed,
        })
    }
}
