//! Marks several solutions on one input, into one CSV.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use super::failed_run::{Failed, Stop};
use super::programs::as_program;
use super::student::Student;
use crate::formats::csv_text;
use crate::formats::uva::Problem;

const HEADER: &str = "Solution,Verdict,Games,Right before the first mistake,Report";

/// Writes a row for each solution as it is done. Each is given to the `interpreter`, or with none is run.
pub async fn write(
    problem: &Problem,
    solutions: &[PathBuf],
    interpreter: &[OsString],
    time_limit: Duration,
    out: &mut impl Write,
) -> anyhow::Result<()> {
    writeln!(out, "{HEADER}")?;
    let games = problem.cases.len();
    for solution in solutions {
        let command = [interpreter, &[as_program(solution).into()]].concat();
        let ran = match solution.metadata() {
            Ok(_) => Student { command, time_limit }.run(problem).await,
            Err(error) => Err(error.into()),
        };
        let (verdict, right, report) = match ran {
            Ok(None) => ("right", games, String::new()),
            Ok(Some(failed)) => {
                let right = failed.mistake.as_ref().map_or(games, |it| it.case(problem));
                (verdict(&failed), right, failed.explain(problem, time_limit))
            }
            Err(error) => ("not run", 0, format!("{error:#}")),
        };
        let name = csv_text(&solution.display().to_string());
        writeln!(out, "{name},{verdict},{games},{right},{}", csv_text(report.trim_end()))?;
        out.flush()?;
    }
    Ok(())
}

fn verdict(failed: &Failed) -> &'static str {
    match failed.stop {
        _ if failed.is_clean_exit() => "wrong",
        Stop::Exited(_) => "crashed",
        Stop::TimedOut => "too slow",
        Stop::Flooded => "too much output",
    }
}
