//! A UVa file on the socket. The judge gives its output, which is sent once its games are logged.

use std::time::Duration;

use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{Dropped, Input, Link, Phase, Session};
use crate::formats::lines::{Line, MAX_LINE_BYTES};
use crate::formats::uva::{Cause, Deed, Judge};
use crate::game::{Action, GameId};
use crate::hall::{Mail, Op, Opening};
use crate::protocol::{Denial, Failure, Reply, Unavailable, Viewer};

/// At most this many lines share one wait for the disk.
const ROUND_LINES: u32 = 512;
/// Plain `nc` never signals the end of its input. This is how long to wait for text that follows
/// the end of the file, which is an error.
const AFTERWORD_WAIT: Duration = Duration::from_millis(200);

/// Why the file is not read further.
enum Stop {
    End,
    Error(String),
    /// The number was no file, and this is the line after it.
    Mistyped(Line),
}

/// The last line of a file's output, as `fliplog judge` words it.
fn error(line: u64, cause: impl std::fmt::Display) -> Stop {
    Stop::Error(format!("error: line {line}: {cause}\n"))
}

/// A deed with its line, and how much of the round's output does not depend on it.
struct Entry {
    deed: Deed,
    line: u64,
    output_before: usize,
}

#[derive(Default)]
struct File {
    judge: Judge,
    bytes: u64,
    game: Option<GameId>,
    output: String,
    entries: Vec<Entry>,
}

impl File {
    fn feed(&mut self, line: Line, most_bytes: u64) -> Result<(), Stop> {
        self.bytes += line.as_ref().map_or(MAX_LINE_BYTES, String::len) as u64 + 1;
        let (number, output_before) = (self.judge.lines_read() + 1, self.output.len());
        if self.bytes > most_bytes {
            return Err(error(
                number,
                format_args!("the file is over this server's limit of {most_bytes} bytes"),
            ));
        }
        let record = |deed| self.entries.push(Entry { deed, line: number, output_before });
        match self.judge.feed(&line, &mut self.output, record) {
            Ok(()) => Ok(()),
            Err(fault) if matches!(fault.cause, Cause::NeitherFormat(_)) => {
                Err(Stop::Mistyped(line))
            }
            Err(fault) => Err(error(fault.line, fault.cause)),
        }
    }

    fn end(&self) -> Stop {
        self.judge.finish().map_or_else(|fault| error(fault.line, fault.cause), |()| Stop::End)
    }
}

impl<L: Link> Session<L> {
    /// Takes over after a first line that is a bare `number`, and sets the phase that follows.
    pub(super) async fn judge_file(
        &mut self,
        number: &str,
        blank_lines: u64,
        stop: &CancellationToken,
    ) -> Result<(), Dropped> {
        let mut file = File { judge: Judge::after_blank_lines(blank_lines), ..File::default() };
        let ended = match file.feed(Ok(number.to_owned()), self.pass.limits().file_bytes) {
            Ok(()) => self.judge_rest(&mut file, stop).await,
            Err(stop) => Ok(stop),
        };
        if let Some(game) = file.game {
            self.vanish_from(game);
        }
        self.phase = Phase::Closing(None);
        match ended? {
            Stop::End => {}
            Stop::Error(last_line) => {
                self.link.use_line_feeds();
                self.printer.verbatim(&last_line);
            }
            Stop::Mistyped(line) => {
                self.phase = Phase::Talking;
                self.printer.reply(&Reply::Failed(Failure::bare_number(number)), Viewer::default());
                self.dispatch(line, Instant::now()).await;
            }
        }
        Ok(())
    }

    async fn judge_rest(
        &mut self,
        file: &mut File,
        stop: &CancellationToken,
    ) -> Result<Stop, Dropped> {
        let (most_bytes, idle_after) =
            (self.pass.limits().file_bytes, self.pass.limits().idle_after);
        loop {
            let (mut lines, mut ending) = (0, None);
            while lines < ROUND_LINES && ending.is_none() {
                ending = match self.link.next_input() {
                    Some(Input::Line(line)) => file.feed(line, most_bytes).err(),
                    Some(Input::End) => Some(file.end()),
                    None => break,
                };
                lines += 1;
            }

            let games =
                file.entries.iter().filter(|entry| matches!(entry.deed, Deed::Create(_))).count();
            let delay = self.pass.delay_for(lines, games as u32, Instant::now());
            if !delay.is_zero() {
                stop.run_until_cancelled(tokio::time::sleep(delay)).await;
            }
            let ending = self.log_round(file).await?.or(ending);
            if !file.output.is_empty() {
                self.link.use_line_feeds();
                self.printer.verbatim(&std::mem::take(&mut file.output));
            }
            self.flush().await?;
            if let Some(ending) = ending {
                return Ok(ending);
            }

            let next_line = file.judge.lines_read() + 1;
            let patience = if file.judge.is_complete() { AFTERWORD_WAIT } else { idle_after };
            tokio::select! {
                biased;
                () = stop.cancelled() => return Ok(error(next_line, "the server is stopping")),
                () = tokio::task::yield_now(), if lines == ROUND_LINES => {}
                received = self.link.receive(), if lines < ROUND_LINES => received?,
                () = tokio::time::sleep(patience) => return Ok(file.end()),
            }
        }
    }

    /// Logs the round's deeds. If one fails, the output is cut there and the error is given.
    async fn log_round(&mut self, file: &mut File) -> Result<Option<Stop>, Dropped> {
        let mut failed: Option<(usize, Unavailable)> = None;
        let mut awaited = 0;
        self.arrived_at = crate::hall::now();
        for (entry, ticket) in file.entries.iter().zip(0..) {
            let op = match &entry.deed {
                // With `seen`, no move is logged behind one that was refused.
                &Deed::Play { played, seen } => {
                    Op::Act { action: Action::Move(played), seen: Some(seen) }
                }
                Deed::Create(setup) => {
                    if let Some(done) = file.game {
                        self.vanish_from(done);
                    }
                    file.game = self.hall.allot().await.ok();
                    Op::Create(Box::new(Opening {
                        setup: setup.clone(),
                        moves: Vec::new(),
                        _turn: None,
                    }))
                }
            };
            let Some(game) = file.game else {
                failed = Some((awaited, Unavailable::CannotWrite));
                break;
            };
            self.order(game, op, ticket);
            awaited += 1;
        }
        self.submit();

        let mut mail = Vec::new();
        while awaited > 0 {
            self.client.wait().await;
            self.client.collect(&mut mail);
            for letter in mail.drain(..) {
                match letter {
                    Mail::Answer { ticket, answer } => {
                        awaited -= 1;
                        let why = match answer.map_err(|denied| denied.why) {
                            Ok(_) => continue,
                            Err(Denial::Unavailable(why)) => why,
                            Err(_) => Unavailable::CannotWrite,
                        };
                        failed = failed
                            .filter(|&(first, _)| first < ticket as usize)
                            .or(Some((ticket as usize, why)));
                    }
                    Mail::Tidings(_) => {}
                    Mail::HangUp(why) => return Err(Dropped::Because(why)),
                }
            }
        }
        let entries = std::mem::take(&mut file.entries);
        Ok(failed.and_then(|(index, why)| {
            let entry = entries.get(index)?;
            file.output.truncate(entry.output_before);
            Some(error(entry.line, why))
        }))
    }
}
