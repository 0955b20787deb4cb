//! Logistello's book: one game a line, as `+d3-c5+f6: -20 10`. Black's moves have a `+`, and the
//! first number is Black's margin.

use super::fault::Unreadable;
use super::found::Found;
use super::line_reader::LineReader;
use super::movetext::split_ply;
use super::record::{GameRecord, Ply};
use super::results::margin_verdict;
use crate::formats::Quoted;
use crate::rules::Seat;

pub(super) struct Logistello;

fn split_signed(text: &str) -> Option<(Ply, &str)> {
    let seat = if text.starts_with('+') { Seat::First } else { Seat::Second };
    let (played, rest) = split_ply(text.strip_prefix(['+', '-'])?)?;
    Some((Ply { seat: Some(seat), ..Ply::of(played) }, rest.trim_start()))
}

pub(super) fn is_game(line: &str) -> bool {
    line.starts_with('+') && split_signed(line).is_some_and(|(ply, _)| ply.played.is_some())
}

impl LineReader for Logistello {
    fn line(&mut self, line: &str, found: &mut Vec<Found>) {
        let (mut moves, numbers) = line.split_once(':').unwrap_or((line, ""));
        let mut record = GameRecord::default();
        while let Some((ply, rest)) = split_signed(moves) {
            record.push(ply);
            moves = rest;
        }
        if !moves.is_empty() || !record.has_moves() {
            record.refuse_move(format_args!("{} is not a sign and a square", Quoted(moves)));
        }
        if let Some(margin) = numbers.split_whitespace().next() {
            let discs = margin.parse::<i8>().ok().filter(|discs| (-64..=64).contains(discs));
            let mut verdict = discs.and_then(|discs| margin_verdict(discs.into()));
            // The margin of a game that ends with empty squares may count them or not.
            let trial = record.trial();
            if let Some(verdict) = &mut verdict
                && trial.is_over
                && trial.legal < 60
            {
                verdict.score = None;
            }
            record.add_result(margin, verdict.map(Some).ok_or(Unreadable));
        }
        found.push(record.found());
    }

    fn finish(&mut self, _: &mut Vec<Found>) {}
}
