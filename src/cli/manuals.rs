//! `fliplog man` and `fliplog completions`, which are made from the same texts as `--help`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use clap_complete::Shell;

/// Write the manual pages, one for each subcommand
#[derive(clap::Args)]
pub struct Man {
    /// A folder that exists, such as ~/.local/share/man/man1
    folder: PathBuf,
}

impl Man {
    pub fn run(self, program: clap::Command) -> anyhow::Result<()> {
        clap_mangen::generate_to(program, &self.folder).context(self.folder.display().to_string())
    }
}

/// Print the script with which a shell completes subcommands and flags
#[derive(clap::Args)]
pub struct Completions {
    /// The shell that is to read it
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut program: clap::Command, out: &mut impl Write) -> anyhow::Result<()> {
        // It would panic if it could not write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "fliplog", &mut script);
        Ok(out.write_all(&script)?)
    }
}
