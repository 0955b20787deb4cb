//! Runs a student's program on an input, and looks for a small one on which it fails alike.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::Context;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::time::{Instant, sleep};

use crate::formats::lines::split_whole;
use crate::formats::uva::{self, Case, Mistake, Problem};
use crate::runtime::blocking;

const SHRINKING_TIME: Duration = Duration::from_secs(20);
/// A program may print this much more than twice the right output.
const SPARE_OUTPUT_BYTES: usize = 64 << 10;
const LAST_ERROR_LINES: usize = 8;
const MOST_ERROR_BYTES: u64 = 1 << 20;

pub struct Student {
    /// The program, and its arguments.
    pub command: Vec<OsString>,
    pub time_limit: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
}

/// A run that went wrong.
pub struct Failed {
    ending: Ending,
    mistake: Option<Mistake>,
    stderr: Vec<u8>,
}

/// Whatever the program has started ends with it.
struct Running(Child);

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
        let failed = || format!("cannot run {0} (one in this folder is ./{0})", program.display());
        let mut running = Running(spawned.with_context(failed)?);
        let Child { stdin, stdout, stderr, .. } = &mut running.0;
        let ((mut stdin, mut stdout), mut stderr) =
            stdin.take().zip(stdout.take()).zip(stderr.take()).context("it has no pipes")?;

        let right: usize = problem.answers.iter().map(|answer| answer.text.len() + 1).sum();
        let (input, most) = (uva::write(&problem.cases), 2 * right + SPARE_OUTPUT_BYTES);
        let output = tokio::spawn(blocking(move || read_up_to(&mut stdout, most as u64)));
        let errors = tokio::spawn(blocking(move || {
            (read_up_to(&mut stderr, MOST_ERROR_BYTES), io::copy(&mut stderr, &mut io::sink())).0
        }));
        tokio::spawn(blocking(move || stdin.write_all(input.as_bytes())));

        let deadline = Instant::now() + self.time_limit;
        let mut ending = loop {
            sleep(Duration::from_millis(1)).await;
            match running.0.try_wait()? {
                Some(status) => break Ending::Exited(status),
                None if Instant::now() > deadline => break Ending::TimedOut,
                None => {}
            }
        };
        drop(running);
        let pipes = async { anyhow::Ok((output.await??, errors.await??)) };
        let pipes = tokio::time::timeout(self.time_limit, pipes).await;
        let (output, stderr) = pipes.context("the program has left a process running")??;
        if output.len() == most {
            ending = Ending::Flooded;
        }
        let mistake = uva::check(problem, &split_whole(&output)?);
        let failed = Failed { ending, mistake, stderr };
        Ok(Some(failed).filter(|it| it.mistake.is_some() || !it.is_clean_exit()))
    }

    /// Gives the smallest input that it finds, and the failure there.
    pub async fn shrink(
        &self,
        problem: &Problem,
        first: &Failed,
    ) -> anyhow::Result<Option<(Problem, Failed)>> {
        let (deadline, mut smallest) = (Instant::now() + SHRINKING_TIME, None);
        let (mut cases, mut suspect): (Vec<Case>, _) = (problem.cases.clone(), first.case(problem));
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
            (cases, suspect) = (fewer, failed.case(&smaller));
            smallest = Some((smaller, failed));
        }
    }
}

impl Failed {
    fn case(&self, problem: &Problem) -> usize {
        self.mistake.as_ref().map_or(0, |mistake| mistake.case(problem))
    }

    fn is_clean_exit(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if status.success())
    }

    /// Otherwise a smaller input might show another of its faults.
    fn is_like(&self, first: &Failed) -> bool {
        let mistakes = self.mistake.as_ref().zip(first.mistake.as_ref());
        self.ending == first.ending
            && (!self.is_clean_exit() || mistakes.is_some_and(|(own, first)| own.is_like(first)))
    }

    pub fn explain(&self, problem: &Problem, time_limit: Duration) -> String {
        let mut report = match &self.mistake {
            None => "Every line is right, but that is not enough.\n".to_owned(),
            Some(it) if it.is_lack_of_all_output() && !self.is_clean_exit() => {
                "line 1: there is no output\n".to_owned()
            }
            Some(mistake) => mistake.explain(problem),
        };
        report += &match self.ending {
            _ if self.is_clean_exit() => return report,
            Ending::Exited(status) => format!("The program failed, with {status}.\n"),
            Ending::TimedOut => {
                format!("The program was stopped after {} s.\n", time_limit.as_secs_f64())
            }
            Ending::Flooded => {
                "The program was stopped, since it printed far too much.\n".to_owned()
            }
        };
        let stderr = String::from_utf8_lossy(&self.stderr);
        for line in stderr.lines().skip(stderr.lines().count().saturating_sub(LAST_ERROR_LINES)) {
            let plain = line.chars().take(200).map(|it| if it.is_control() { ' ' } else { it });
            report += &format!("  | {}\n", String::from_iter(plain));
        }
        report
    }
}
