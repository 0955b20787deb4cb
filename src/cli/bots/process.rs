//! An engine's process, whose lines are waited for only so long.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::formats::Quoted;

/// A longer line is read in pieces of this size.
const MOST_LINE_BYTES: u64 = 64 << 10;
const UNREAD_LINES: usize = 64;
const INTERRUPT_CHECK: Duration = Duration::from_millis(50);

/// How an engine is started.
#[derive(Clone)]
pub struct Launch {
    /// The program, and its arguments.
    pub command: Vec<OsString>,
    /// With this, Ctrl-C does not reach the engine. Whoever catches that sets it, which ends any wait.
    pub is_interrupted: Option<Arc<AtomicBool>>,
}

/// The program itself cannot be run, which is no fault of its play.
#[derive(Debug, thiserror::Error)]
#[error("cannot start {0}")]
pub struct NotStarted(String);

pub struct Process {
    child: Child,
    input: ChildStdin,
    lines: Receiver<String>,
    is_interrupted: Option<Arc<AtomicBool>>,
    last_command: String,
}

fn read_lines(output: ChildStdout, lines: &SyncSender<String>) {
    let mut output = BufReader::new(output);
    let mut bytes = Vec::new();
    while (&mut output).take(MOST_LINE_BYTES).read_until(b'\n', &mut bytes).is_ok_and(|it| it > 0)
        && lines.send(String::from_utf8_lossy(&bytes).trim().to_owned()).is_ok()
    {
        bytes.clear();
    }
}

impl Process {
    pub fn start(launch: &Launch) -> anyhow::Result<Process> {
        let (program, arguments) = launch.command.split_first().context("name an engine")?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        if launch.is_interrupted.is_some() {
            command.process_group(0);
        }
        let mut child = command.spawn().context(NotStarted(program.display().to_string()))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        let (sender, lines) = sync_channel(UNREAD_LINES);
        let is_interrupted = launch.is_interrupted.clone();
        let process = Process { child, input, lines, is_interrupted, last_command: String::new() };
        // Without this, an engine that reads nothing could hold up a write for ever.
        rustix::io::ioctl_fionbio(&process.input, true)?;
        std::thread::Builder::new().spawn(move || read_lines(output, &sender))?;
        Ok(process)
    }

    pub fn send(&mut self, command: &str) -> anyhow::Result<()> {
        command.clone_into(&mut self.last_command);
        self.input.write_all(format!("{command}\n").as_bytes()).map_err(|_| self.stopped())
    }

    fn stopped(&self) -> anyhow::Error {
        anyhow!("the engine stopped at {}", Quoted(&self.last_command))
    }

    /// The next line, with no blanks round it.
    pub fn line(&mut self, deadline: Option<Instant>) -> anyhow::Result<String> {
        loop {
            let left =
                deadline.map_or(Duration::MAX, |it| it.saturating_duration_since(Instant::now()));
            if left.is_zero() {
                bail!("the engine did not answer {} in time", Quoted(&self.last_command));
            }
            if self.is_interrupted.as_ref().is_some_and(|it| it.load(Ordering::Relaxed)) {
                bail!("interrupted");
            }
            match self.lines.recv_timeout(left.min(INTERRUPT_CHECK)) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(self.stopped()),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.is_interrupted.is_some() {
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
