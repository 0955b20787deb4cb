//! A text file that a subcommand needs whole.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};

use crate::formats::lines::{TextLine, split_whole};

const MOST_BYTES: u64 = 16 << 20;

/// "-" is standard input.
pub fn lines(path: &Path) -> anyhow::Result<Vec<TextLine>> {
    let (name, mut bytes) = (path.display(), Vec::new());
    let input: io::Result<Box<dyn Read>> = match path.as_os_str() == "-" {
        true => Ok(Box::new(io::stdin())),
        false => File::open(path).map(|file| Box::new(file) as _),
    };
    input
        .and_then(|it| it.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .context(name.to_string())?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "{name} is larger than 16 MiB");
    Ok(split_whole(&bytes))
}
