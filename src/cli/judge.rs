//! `fliplog judge`.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::PathBuf;

use anyhow::Context;

use super::diagnostics::say;
use crate::formats::lines::FileLines;
use crate::formats::uva;

/// Print the exact output for a UVa 220 (Othello) or UVa 141 (Spot Game) file
///
/// The two are told apart by content. Line endings, empty lines, letter case, a byte order mark
/// and UTF-16 make no difference. A malformed file or an illegal move gives the output so far,
/// then the line and the cause on stderr. Nothing is stored.
#[derive(clap::Args)]
pub struct Judge {
    /// The file. Without it, or with "-", standard input is read
    file: Option<PathBuf>,
}

impl Judge {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let path = self.file.filter(|path| path.as_os_str() != "-");
        let name = path.as_ref().map_or("standard input".into(), |path| path.display().to_string());
        let mut input: Box<dyn Read> = match path {
            Some(path) => Box::new(File::open(path).context(name.clone())?),
            None => {
                if io::stdin().is_terminal() {
                    say("Type or paste a UVa file, and end it with Ctrl-D.");
                }
                Box::new(io::stdin())
            }
        };
        let (mut lines, mut judge) = (FileLines::default(), uva::Judge::default());
        let mut chunk = vec![0; 64 << 10];
        loop {
            let length = input.read(&mut chunk).with_context(|| name.clone())?;
            let mut output = String::new();
            let fed = lines
                .split(&chunk[..length])
                .iter()
                .try_for_each(|line| judge.feed(line, &mut output, drop));
            out.write_all(output.as_bytes()).and_then(|()| out.flush())?;
            fed?;
            if length == 0 {
                return Ok(judge.finish()?);
            }
        }
    }
}
