//! The text files that subcommands read. The path "-" is standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};

use crate::formats::lines::{TextLine, split_whole};

const MOST_BYTES: u64 = 16 << 20;

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    if is_stdin(path) { Ok(Box::new(io::stdin())) } else { Ok(Box::new(File::open(path)?)) }
}

/// All the lines of a file that is needed whole.
pub fn lines(path: &Path) -> anyhow::Result<Vec<TextLine>> {
    let name = path.display();
    let mut bytes = Vec::new();
    open(path)
        .and_then(|input| input.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .context(name.to_string())?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "{name} is larger than 16 MiB");
    Ok(split_whole(&bytes)?)
}
