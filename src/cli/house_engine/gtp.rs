//! The house bot's side of GTP, version 2. A pass may be told to it or left out.

use std::cmp::Ordering;
use std::io::{self, Write};
use std::time::Duration;

use super::dialect::Dialect;
use crate::cli::bots::HouseBot;
use crate::rules::{Line, Move, Seat, Square, othello};

const COMMANDS: [&str; 16] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "boardsize",
    "clear_board",
    "komi",
    "play",
    "genmove",
    "undo",
    "time_settings",
    "time_left",
    "showboard",
    "final_score",
];
const SYNTAX: &str = "syntax error";
const ILLEGAL: &str = "illegal move";

type Answer = Result<String, &'static str>;

pub struct Gtp {
    bot: HouseBot,
    line: Line,
    /// For each `play` and `genmove`, how many moves stood before it, since a pass is undone too.
    undo_to: Vec<usize>,
    clocks: [Option<Duration>; 2],
}

fn seat(colour: &str) -> Result<Seat, &'static str> {
    match colour {
        "b" | "black" => Ok(Seat::First),
        "w" | "white" => Ok(Seat::Second),
        _ => Err(SYNTAX),
    }
}

fn time(seconds: &str) -> Result<Duration, &'static str> {
    seconds.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or(SYNTAX)
}

impl Gtp {
    pub fn new(bot: HouseBot) -> Gtp {
        Gtp {
            bot,
            line: Line::othello(othello::Position::START),
            undo_to: Vec::new(),
            clocks: [None; 2],
        }
    }

    fn carry_out(&mut self, words: &[&str]) -> Answer {
        match *words {
            ["protocol_version"] => return Ok("2".to_owned()),
            ["name"] => return Ok("fliplog".to_owned()),
            ["version"] => return Ok(env!("CARGO_PKG_VERSION").to_owned()),
            ["known_command", name] => return Ok(COMMANDS.contains(&name).to_string()),
            ["list_commands"] => return Ok(COMMANDS.join("\n")),
            ["genmove", colour] => return self.generate(seat(colour)?),
            ["showboard"] => {
                return Ok(self.line.position().rows().map(|row| format!("\n{row}")).collect());
            }
            ["final_score"] => return self.final_score(),
            ["quit"] | ["komi", _] => {}
            ["boardsize", "8"] | ["clear_board"] => {
                self.line.keep_first(0);
                self.undo_to.clear();
            }
            ["boardsize", _] => return Err("unacceptable size"),
            ["play", colour, vertex] => self.play(seat(colour)?, vertex)?,
            ["undo"] => self.line.keep_first(self.undo_to.pop().ok_or("cannot undo")?),
            ["time_settings", main, overtime, stones] => {
                let has_no_limit = !time(overtime)?.is_zero() && stones == "0";
                self.clocks =
                    [Some(time(main)?).filter(|main| !has_no_limit && !main.is_zero()); 2];
            }
            ["time_left", colour, left, _] => {
                self.clocks[seat(colour)?.index()] = Some(time(left)?);
            }
            [name, ..] if COMMANDS.contains(&name) => return Err(SYNTAX),
            _ => return Err("unknown command"),
        }
        Ok(String::new())
    }

    fn is_blocked(&self, seat: Seat) -> bool {
        self.line.ending().is_some() || (self.line.must_pass() && self.line.turn() == seat)
    }

    fn play(&mut self, seat: Seat, vertex: &str) -> Result<(), &'static str> {
        let before = self.line.moves().len();
        if vertex == "pass" {
            if !self.is_blocked(seat) {
                return Err(ILLEGAL);
            }
        } else {
            let square = Square::named(vertex).ok_or(SYNTAX)?;
            if seat != self.line.mover() {
                return Err(ILLEGAL);
            }
            self.line.play(Move::Othello(square)).or(Err(ILLEGAL))?;
        }
        self.undo_to.push(before);
        Ok(())
    }

    fn generate(&mut self, seat: Seat) -> Answer {
        let vertex = if self.is_blocked(seat) {
            "pass".to_owned()
        } else if seat == self.line.mover() {
            let advice = self.bot.think(&self.line, self.clocks[seat.index()]);
            advice.ok_or(ILLEGAL)?.played.to_string()
        } else {
            return Err("it is the other colour's turn");
        };
        self.play(seat, &vertex)?;
        Ok(vertex)
    }

    fn final_score(&self) -> Answer {
        let discs = self.line.position().discs().filter(|_| self.line.ending().is_some());
        let [black, white] = othello::score(discs.ok_or("cannot score")?);
        Ok(match black.cmp(&white) {
            Ordering::Greater => format!("B+{}", black - white),
            Ordering::Less => format!("W+{}", white - black),
            Ordering::Equal => "0".to_owned(),
        })
    }
}

impl Dialect for Gtp {
    fn answer(&mut self, line: &str, out: &mut dyn Write) -> io::Result<bool> {
        let command = line.split('#').next().unwrap_or_default().to_ascii_lowercase();
        let words: Vec<&str> = command.split_whitespace().collect();
        let (id, words) = match &words[..] {
            [] => return Ok(true),
            [id, rest @ ..] if id.bytes().all(|byte| byte.is_ascii_digit()) => (*id, rest),
            all => ("", all),
        };
        match self.carry_out(words) {
            Ok(answer) => write!(out, "={id} {answer}\n\n")?,
            Err(why) => write!(out, "?{id} {why}\n\n")?,
        }
        Ok(words != ["quit"])
    }
}
