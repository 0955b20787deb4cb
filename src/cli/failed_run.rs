//! How a run of a student's program went wrong, and the report of it.

use std::process::ExitStatus;
use std::time::Duration;

use crate::formats::uva::{Mistake, Problem};

const LAST_ERROR_LINES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
}

/// A run that went wrong.
pub struct Failed {
    pub stop: Stop,
    pub mistake: Option<Mistake>,
    pub stderr: Vec<u8>,
}

impl Failed {
    pub fn case(&self, problem: &Problem) -> usize {
        self.mistake.as_ref().map_or(0, |mistake| mistake.case(problem))
    }

    pub fn is_clean_exit(&self) -> bool {
        matches!(self.stop, Stop::Exited(status) if status.success())
    }

    /// Whether both runs fail in the same way. A smaller input might show another of a program's faults.
    pub fn is_like(&self, first: &Failed) -> bool {
        let mistakes = self.mistake.as_ref().zip(first.mistake.as_ref());
        self.stop == first.stop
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
        if self.is_clean_exit() {
            return report;
        }
        report += &match self.stop {
            Stop::Exited(status) => format!("The program failed, with {status}.\n"),
            Stop::TimedOut => {
                format!("The program was stopped after {} s.\n", time_limit.as_secs_f64())
            }
            Stop::Flooded => "The program was stopped, since it printed far too much.\n".to_owned(),
        };
        let stderr = String::from_utf8_lossy(&self.stderr);
        for line in stderr.lines().skip(stderr.lines().count().saturating_sub(LAST_ERROR_LINES)) {
            let plain = line.chars().take(200).map(|it| if it.is_control() { ' ' } else { it });
            report += &format!("  | {}\n", String::from_iter(plain));
        }
        report
    }
}
