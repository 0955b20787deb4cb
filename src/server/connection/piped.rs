//! A UVa file on the socket. The judge gives its output, which is sent once its games are logged.

use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::link::{Dropped, Input, Link};
use super::pipeline::Pipeline;
use crate::domain::game::{Action, GameId};
use crate::formats::lines::{MAX_LINE_BYTES, TextLine};
use crate::formats::uva::{Cause, Effect, Judge};
use crate::protocol::Unavailable;
use crate::runtime::now;
use crate::server::commands::{Client, Step};
use crate::server::games::{Opening, Operation};
use crate::server::limits::Spending;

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
    Mistyped(TextLine),
}

/// The last line of a file's output, as `fliplog judge` words it.
fn error(line: u64, cause: impl std::fmt::Display) -> Stop {
    Stop::Error(format!("error: line {line}: {cause}\n"))
}

/// An effect with its line, and how much of the round's output does not depend on it.
struct LineEffect {
    effect: Effect,
    line: u64,
    output_before: usize,
}

/// A file that is being judged. Dropping it leaves the game that it is at.
struct File<'a> {
    client: &'a Client,
    judge: Judge,
    bytes: u64,
    game: Option<GameId>,
    output: String,
    entries: Vec<LineEffect>,
}

/// Takes over after a first line that is a bare `number`. If that was no file, it gives the next line.
pub async fn judge(
    link: &mut impl Link,
    client: &Client,
    number: &str,
    blank_lines: u64,
    stop: &CancellationToken,
) -> Result<Option<TextLine>, Dropped> {
    let judge = Judge::after_blank_lines(blank_lines);
    let mut file =
        File { client, judge, bytes: 0, game: None, output: String::new(), entries: Vec::new() };
    let ended = match file.feed(Ok(number.to_owned())) {
        Ok(()) => file.read_rest(link, stop).await?,
        Err(stop) => stop,
    };
    match ended {
        Stop::End => {}
        Stop::Error(last_line) => {
            link.use_line_feeds();
            link.send(last_line.as_bytes()).await?;
        }
        Stop::Mistyped(line) => return Ok(Some(line)),
    }
    Ok(None)
}

impl File<'_> {
    fn feed(&mut self, line: TextLine) -> Result<(), Stop> {
        self.bytes += line.as_ref().map_or(MAX_LINE_BYTES, String::len) as u64 + 1;
        let number = self.judge.lines_read() + 1;
        let output_before = self.output.len();
        let most_bytes = self.client.permit.limits().file_bytes;
        if self.bytes > most_bytes {
            return Err(error(
                number,
                format_args!("the file is over this server's limit of {most_bytes} bytes"),
            ));
        }
        let record = |effect| self.entries.push(LineEffect { effect, line: number, output_before });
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

    async fn read_rest(
        &mut self,
        link: &mut impl Link,
        stop: &CancellationToken,
    ) -> Result<Stop, Dropped> {
        let permit = &self.client.permit;
        loop {
            let mut lines = 0;
            let mut ending = None;
            while lines < ROUND_LINES && ending.is_none() {
                ending = match link.next_input() {
                    Some(Input::Line(line)) => self.feed(line).err(),
                    Some(Input::End | Input::Automatic(_)) => Some(self.end()),
                    None => break,
                };
                lines += 1;
            }

            let delay = self.charge_round(lines);
            if !delay.is_zero() {
                stop.run_until_cancelled(tokio::time::sleep(delay)).await;
            }
            let ending = self.log_round().await?.or(ending);
            if !self.output.is_empty() {
                link.use_line_feeds();
            }
            link.send(std::mem::take(&mut self.output).as_bytes()).await?;
            if let Some(ending) = ending {
                return Ok(ending);
            }

            let next_line = self.judge.lines_read() + 1;
            let patience =
                if self.judge.is_complete() { AFTERWORD_WAIT } else { permit.limits().idle_after };
            tokio::select! {
                biased;
                () = stop.cancelled() => return Ok(error(next_line, "the server is stopping")),
                () = tokio::task::yield_now(), if lines == ROUND_LINES => {}
                received = link.receive(), if lines < ROUND_LINES => received?,
                () = tokio::time::sleep(patience) => return Ok(self.end()),
            }
        }
    }

    /// Charges the round's lines and games, and says how long the address must wait for them.
    fn charge_round(&self, lines: u32) -> Duration {
        let Some(budget) = self.client.permit.budget() else { return Duration::ZERO };
        let games = self.entries.iter().filter(|entry| matches!(entry.effect, Effect::Create(_)));
        let for_games = budget.overdraw(Spending::NewGame, games.count() as u32);
        budget.overdraw(Spending::Command, lines).max(for_games)
    }

    /// Logs the round's effects. If one fails, the output is cut there and the error is given.
    async fn log_round(&mut self) -> Result<Option<Stop>, Dropped> {
        let client = self.client;
        let entries = std::mem::take(&mut self.entries);
        let mut left = Vec::new();
        let mut unnumbered = None;
        let mut pipeline = Pipeline::new(client);
        for (place, entry) in entries.iter().enumerate() {
            let operation = match &entry.effect {
                // With `seen`, no move is logged behind one that was refused.
                &Effect::Play { played, seen } => Operation::act(Action::Move(played), Some(seen)),
                Effect::Create(setup) => {
                    if let Some(finished) = self.game.take() {
                        left.push(finished);
                    }
                    self.game = client.services.games.allot().await.ok();
                    Operation::Create(Box::new(Opening {
                        setup: setup.clone(),
                        moves: Vec::new(),
                        guard: None,
                    }))
                }
            };
            let Some(game) = self.game else {
                unnumbered = Some((place, Unavailable::CannotWrite.into()));
                break;
            };
            pipeline.push(
                Ok(Step::ask(game, operation, |_, response| response.map(|_| Step::Done))),
                now(),
            );
        }
        let refusals = pipeline.refusals().await?;
        client.services.games.disconnect(&client.mailbox, left);
        let Some((place, failure)) = refusals.into_iter().next().or(unnumbered) else {
            return Ok(None);
        };
        self.output.truncate(entries[place].output_before);
        let line = entries[place].line;
        Ok(Some(match failure.cause {
            Some(cause) => error(line, cause),
            None => error(line, failure),
        }))
    }
}

impl Drop for File<'_> {
    fn drop(&mut self) {
        self.client.services.games.disconnect(&self.client.mailbox, self.game);
    }
}
