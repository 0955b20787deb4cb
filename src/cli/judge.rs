//! `fliplog judge`.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};

use super::diagnostics::say;
use super::marks;
use super::seconds::seconds;
use super::signals::Signals;
use super::student::Student;
use super::text_file::{self, is_stdin};
use crate::formats::encoding::utf16_as_utf8;
use crate::formats::lines::FileLines;
use crate::formats::uva::{self, Problem};
use crate::protocol::text::sentences::count;

/// Print the exact output for a UVa 220 (Othello) or UVa 141 (Spot Game) file
///
/// The two are told apart by content. Line endings, empty lines, letter case, a byte order mark
/// and UTF-16 make no difference. A malformed file or an illegal move gives the output so far,
/// then the line and the cause on stderr. Nothing is stored.
///
/// With --check or --run it judges a solution instead. It names the first wrong line, with the
/// board there and a cause if it knows one that gives this output, and exits with 1.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("to_run").multiple(true))]
pub struct Judge {
    /// The file. Without it, or with "-", standard input is read
    file: Option<PathBuf>,
    /// Compare this output, or "-" for standard input, with the right one
    #[arg(long, value_name = "OUTPUT", conflicts_with = "run")]
    check: Option<PathBuf>,
    /// Run PROGRAM on the file, and shrink a failure to a small input. It runs with all your rights
    #[arg(long, requires = "to_run")]
    run: bool,
    /// How long each run may take
    #[arg(long, value_name = "SECONDS", default_value = "3", requires = "run", value_parser = seconds)]
    time_limit: Duration,
    /// Mark each of these solutions, and print one CSV. Each is given to PROGRAM, if there is one
    #[arg(long, value_name = "SOLUTION", num_args = 1.., requires = "run", group = "to_run")]
    each: Vec<PathBuf>,
    /// The solution and its arguments
    #[arg(last = true, requires = "run", group = "to_run")]
    program: Vec<OsString>,
}

/// Gives the report on a solution that fails.
async fn try_out(student: &Student, problem: &Problem) -> anyhow::Result<Option<String>> {
    let Some(failed) = student.run(problem).await? else { return Ok(None) };
    let mut report = failed.explain(problem, student.time_limit);
    if let Some((smaller, failed)) = student.shrink(problem, &failed).await? {
        let input = uva::write(&smaller.cases);
        let again = failed.explain(&smaller, student.time_limit);
        report += &format!("\nIt fails alike on this smaller input:\n\n{input}\n{again}");
    }
    Ok(Some(report))
}

impl Judge {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        if self.check.is_none() && !self.run {
            return self.print_output(out);
        }
        let file = self.file.as_deref().unwrap_or(Path::new("-"));

        ensure!(
            !(is_stdin(file) && self.check.as_deref().is_some_and(is_stdin)),
            "the input and the output cannot both be standard input"
        );
        let problem = Problem::read(&text_file::lines(file)?).context("the input")?;
        if !self.each.is_empty() {
            let mut signals = Signals::catch()?;
            return tokio::select! {
                written = marks::write(&problem, &self.each, &self.program, self.time_limit, out) => written,
                () = signals.wait_for_stop(|| ()) => bail!("interrupted"),
            };
        }
        let report = if let Some(output) = &self.check {
            uva::check(&problem, &text_file::lines(output)?).map(|it| it.explain(&problem))
        } else {
            let student = Student { command: self.program, time_limit: self.time_limit };
            // The program has a process group of its own, which Ctrl-C does not reach.
            let mut signals = Signals::catch()?;
            tokio::select! {
                report = try_out(&student, &problem) => report?,
                () = signals.wait_for_stop(|| ()) => bail!("interrupted"),
            }
        };
        let Some(report) = report else {
            let games = count(problem.cases.len(), "game");
            let lines = count(problem.answers.len(), "line");
            return Ok(writeln!(out, "The output is right: {games}, {lines}.")?);
        };
        // A reader that has gone must not turn the verdict into a success.
        let _ = out.write_all(report.as_bytes()).and_then(|()| out.flush());
        bail!("the solution is wrong")
    }

    fn print_output(self, out: &mut impl Write) -> anyhow::Result<()> {
        let path = self.file.as_deref().unwrap_or(Path::new("-"));
        let name =
            if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() };
        if is_stdin(path) && io::stdin().is_terminal() {
            say("Type or paste a UVa file, and end it with Ctrl-D.");
        }
        let mut input = utf16_as_utf8(text_file::open(path).context(name.clone())?);
        let mut lines = FileLines::default();
        let mut judge = uva::Judge::default();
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
