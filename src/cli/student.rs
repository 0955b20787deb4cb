//! Runs a student's program on an input, and looks for a small one on which it fails alike.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::Context;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::time::{Instant, sleep};

use super::failed_run::{Failed, Stop};
use crate::formats::lines::split_whole;
use crate::formats::uva::{self, Problem};
use crate::runtime::blocking;

const SHRINKING_TIME: Duration = Duration::from_secs(20);
/// A program may print this much more than twice the right output.
const SPARE_OUTPUT_BYTES: usize = 64 << 10;

const MOST_ERROR_BYTES: u64 = 1 << 20;

pub struct Student {
    /// The program, and its arguments.
    pub command: Vec<OsString>,
    pub time_limit: Duration,
}

/// Whatever the program has started ends with it.
struct Running(Child);

impl Running {
    async fn wait(&mut self, time_limit: Duration) -> io::Result<Stop> {
        let deadline = Instant::now() + time_limit;
        loop {
            sleep(Duration::from_millis(1)).await;
            if let Some(status) = self.0.try_wait()? {
                return Ok(Stop::Exited(status));
            }
            if Instant::now() > deadline {
                return Ok(Stop::TimedOut);
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn read_up_to(pipe: &mut impl Read, most: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = pipe.take(most).read_to_end(&mut bytes);
    bytes
}

impl Student {
    /// None if it prints the right output in time, and exits with 0.
    pub async fn run(&self, problem: &Problem) -> anyhow::Result<Option<Failed>> {
        let (program, arguments) = self.command.split_first().context("no program is named")?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let spawned = command.process_group(0).spawn();
        let failed = || match program.to_string_lossy() {
            path if path.contains('/') => format!("cannot run {path}"),
            name => format!("cannot run {name} (one in this folder is ./{name})"),
        };
        let mut running = Running(spawned.with_context(failed)?);
        let mut stdin = running.0.stdin.take().context("it has no standard input")?;
        let mut stdout = running.0.stdout.take().context("it has no standard output")?;
        let mut stderr = running.0.stderr.take().context("it has no standard error")?;

        let right: usize = problem.answers.iter().map(|answer| answer.text.len() + 1).sum();
        let most = 2 * right + SPARE_OUTPUT_BYTES;
        let input = uva::write(&problem.cases);
        let output = tokio::spawn(blocking(move || read_up_to(&mut stdout, most as u64)));
        let errors = tokio::spawn(blocking(move || {
            let kept = read_up_to(&mut stderr, MOST_ERROR_BYTES);
            // The rest is read too, so that a full pipe does not stop the program.
            let _ = io::copy(&mut stderr, &mut io::sink());
            kept
        }));
        tokio::spawn(blocking(move || stdin.write_all(input.as_bytes())));

        let mut stop = running.wait(self.time_limit).await?;
        drop(running);
        let pipes = async { anyhow::Ok((output.await??, errors.await??)) };
        let pipes = tokio::time::timeout(self.time_limit, pipes).await;
        let (output, stderr) = pipes.context("the program has left a process running")??;
        if output.len() == most {
            stop = Stop::Flooded;
        }
        let mistake = uva::check(problem, &split_whole(&output)?);
        let failed = Failed { stop, mistake, stderr };
        if failed.mistake.is_none() && failed.is_clean_exit() { Ok(None) } else { Ok(Some(failed)) }
    }

    /// Gives the smallest input that it finds, and the failure there.
    pub async fn shrink(
        &self,
        problem: &Problem,
        first: &Failed,
    ) -> anyhow::Result<Option<(Problem, Failed)>> {
        let deadline = Instant::now() + SHRINKING_TIME;
        let mut cases = problem.cases.clone();
        let mut suspect = first.case(problem);
        let mut smallest = None;
        loop {
            let mut found = None;
            for fewer in uva::smaller(&cases, suspect).take_while(|_| Instant::now() < deadline) {
                let Some(smaller) = Problem::of(&fewer) else { continue };
                if let Some(failed) = self.run(&smaller).await?.filter(|it| it.is_like(first)) {
                    found = Some((fewer, smaller, failed));
                    break;
                }
            }
            let Some((fewer, smaller, mut failed)) = found else { return Ok(smallest) };
            if let (Some(mistake), Some(larger)) = (&mut failed.mistake, &first.mistake) {
                mistake.keep_causes_of(larger);
            }
            cases = fewer;
            suspect = failed.case(&smaller);
            smallest = Some((smaller, failed));
        }
    }
}
