//! The command line. Each subcommand has a file, which holds its flags and its help.

mod account;
mod all_cores;
mod analyse;
mod announce;
mod any_game;
mod backup;
mod bots;
mod bridge;
mod choice;
mod config;
mod contents;
mod copy;
mod data;
mod diagnostics;
mod explore;
mod export;
mod face;
mod failed_run;
mod filter;
mod games;
mod generate;
mod house_engine;
mod import;
mod judge;
mod limits;
mod log;
mod lookalikes;
mod losses;
mod manuals;
mod marks;
mod matches;
mod orders;
mod private_chat;
mod programs;
mod puzzles;
mod read_ahead;
mod record_file;
mod record_folder;
mod replay;
mod restore;
mod retract;
mod review;
mod salvage;
mod seconds;
mod serve;
mod signals;
mod solve;
mod span;
mod status;
mod student;
mod text_file;
mod verify;
mod viewer;

use std::io::{self, ErrorKind::BrokenPipe, Write};
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches, Parser};

/// Othello and the Spot Game over a plain socket, on a log that never loses a move.
///
/// Run `fliplog serve`, then connect with `telnet 127.0.0.1 2220`. Every other subcommand works
/// beside a running server.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
#[command(
    after_help = "Exit status: 0 for success, 1 for bad input or a damaged store, 2 for wrong usage."
)]
enum Command {
    Serve(serve::Serve),
    Judge(judge::Judge),
    Generate(generate::Generate),
    Games(games::Games),
    Replay(replay::Replay),
    Review(review::Review),
    #[command(alias = "analyze")]
    Analyse(analyse::Analyse),
    Solve(solve::Solve),
    Puzzles(puzzles::Puzzles),
    Log(log::Log),
    Explore(explore::Explore),
    Import(import::Import),
    Retract(retract::Retract),
    Export(export::Export),
    Engine(house_engine::HouseEngine),
    Bridge(bridge::Bridge),
    Match(matches::Match),
    Status(status::Status),
    Account(account::Account),
    Announce(announce::Announce),
    Verify(verify::Verify),
    Backup(backup::Backup),
    Restore(restore::Restore),
    Copy(copy::Copy),
    Salvage(salvage::Salvage),
    Man(manuals::Man),
    Completions(manuals::Completions),
}

/// Reads of the store, and the projections, share these.
const BLOCKING_THREADS: usize = 8;

fn program() -> clap::Command {
    Command::command().arg(config::flag())
}

/// Runs the subcommand that the process's arguments name.
pub fn main() -> ExitCode {
    let arguments = match config::arguments(&program()) {
        Ok(arguments) => arguments,
        Err(error) => {
            diagnostics::start(diagnostics::Format::Text);
            diagnostics::fail(&error);
            return ExitCode::FAILURE;
        }
    };
    let command = program()
        .try_get_matches_from(arguments)
        .and_then(|given| Command::from_arg_matches(&given))
        .unwrap_or_else(|error| without_urls(error).exit());
    diagnostics::start(match &command {
        Command::Serve(serve) => serve.log_format,
        _ => diagnostics::Format::Text,
    });
    match run(command) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            diagnostics::fail(&error);
            ExitCode::FAILURE
        }
    }
}

/// A misplaced URL would be quoted with its password.
fn without_urls(mut error: clap::Error) -> clap::Error {
    let is_url =
        |value: &ContextValue| matches!(value, ContextValue::String(text) if text.contains("://"));
    let quoted: Vec<_> =
        error.context().filter(|(_, value)| is_url(value)).map(|(kind, _)| kind).collect();
    for kind in quoted {
        error.insert(kind, ContextValue::String("(a URL)".to_owned()));
        error.remove(ContextKind::Suggested);
    }
    error
}

fn runtime(command: &Command) -> io::Result<tokio::runtime::Runtime> {
    // Short turns keep a connection's memory in the cache from its read to its reply, and let the
    // disk work on one group of moves while the next is read.
    let mut builder = tokio::runtime::Builder::new_current_thread();
    if let Command::Serve(serve) = command
        && serve.threads() > 1
    {
        builder = tokio::runtime::Builder::new_multi_thread();
        builder.worker_threads(serve.threads());
    }
    builder
        .max_io_events_per_tick(32)
        .event_interval(255)
        .global_queue_interval(8)
        .max_blocking_threads(BLOCKING_THREADS)
        .enable_all()
        .build()
}

fn run(command: Command) -> anyhow::Result<()> {
    let runtime = runtime(&command)?;
    let mut stdout = io::BufWriter::new(io::stdout());
    let out = &mut stdout;
    let outcome = runtime.block_on(async {
        match command {
            Command::Serve(serve) => serve.run(out).await,
            Command::Judge(judge) => judge.run(out).await,
            Command::Generate(generate) => generate.run(out),
            Command::Games(games) => games.run(out).await,
            Command::Replay(replay) => replay.run(out).await,
            Command::Review(review) => review.run(out).await,
            Command::Analyse(analyse) => analyse.run(out).await,
            Command::Solve(solve) => solve.run(out),
            Command::Puzzles(puzzles) => puzzles.run(out),
            Command::Engine(engine) => engine.run(out),
            Command::Log(log) => log.run(out).await,
            Command::Explore(explore) => explore.run(out).await,
            Command::Import(import) => import.run(out).await,
            Command::Retract(retract) => retract.run(out).await,
            Command::Export(export) => export.run(out).await,
            Command::Bridge(bridge) => bridge.run(out),
            Command::Match(contest) => contest.run(out).await,
            Command::Account(account) => account.run(out).await,
            Command::Status(status) => status.run(out).await,
            Command::Announce(announce) => announce.run(out).await,
            Command::Man(man) => man.run(program()),
            Command::Completions(completions) => completions.run(program(), out),
            Command::Verify(verify) => verify.run(out).await,
            Command::Backup(backup) => backup.run(out).await,
            Command::Restore(restore) => restore.run(out).await,
            Command::Copy(copy) => copy.run(out).await,
            Command::Salvage(salvage) => salvage.run(out).await,
        }
    });
    runtime.shutdown_background();
    // The output so far comes before any error.
    outcome.and(stdout.flush().map_err(Into::into))
}
