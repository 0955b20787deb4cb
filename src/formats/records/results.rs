//! Results, as records state them.

use super::fault::Unreadable;
use super::movetext::verdict;
use crate::domain::game::{Manner, Verdict};
use crate::rules::Seat;

/// What records write where there is no result.
const NONE: [&str; 12] =
    ["", "*", "?", "-", "--", "void", "unknown", "unfinished", "na", "n/a", "nan", "null"];

pub(super) fn is_none(text: &str) -> bool {
    NONE.iter().any(|none| none.eq_ignore_ascii_case(text.trim()))
}

pub(super) fn of_winner(winner: Option<Seat>) -> Verdict {
    Verdict { winner, score: None, manner: None }
}

/// From Black's discs and White's. One that is not given is the rest of the board.
pub(super) fn of_discs(texts: [Option<&str>; 2]) -> Result<Verdict, Unreadable> {
    let count = |text: &str| {
        let count = text.replace(',', ".").parse::<f64>().ok();
        let count = count.filter(|it| it.fract() == 0.0 && (0.0..=64.0).contains(it));
        count.map(|count| count as u8).ok_or(Unreadable)
    };
    let [black, white] = match texts {
        [Some(black), Some(white)] => [count(black)?, count(white)?],
        [Some(black), None] => count(black).map(|black| [black, 64 - black])?,
        [None, Some(white)] => count(white).map(|white| [64 - white, white])?,
        [None, None] => return Err(Unreadable),
    };
    verdict(&format!("{black}-{white}")).ok_or(Unreadable)
}

/// From Black's margin. One that no count of discs gives tells only who won.
pub(super) fn margin_verdict(margin: f64) -> Option<Verdict> {
    if !margin.is_finite() {
        return None;
    }
    let winner = if margin > 0.0 {
        Some(Seat::First)
    } else if margin < 0.0 {
        Some(Seat::Second)
    } else {
        None
    };
    let black = 32.0 + margin / 2.0;
    let is_count = black.fract() == 0.0 && (0.0..=64.0).contains(&black);
    let score = is_count.then(|| [black as u8, 64 - black as u8]);
    Some(Verdict { winner, score, manner: None })
}

/// Whether the value of a `KM` property changes the margin.
pub(super) fn is_komi(text: &str) -> bool {
    !text.is_empty() && text.parse() != Ok(0.0)
}

/// A field that holds a result, in any format's spelling: writers borrow each other's.
pub(super) fn stated(text: &str) -> Result<Option<Verdict>, Unreadable> {
    if is_none(text) {
        return Ok(None);
    }
    let text = text.trim().to_lowercase();
    let read = match text.as_str() {
        "draw" | "drawn" | "tie" | "jigo" | "1/2" | "½" => Some(of_winner(None)),
        _ => verdict(&text.replace(':', "-")).or_else(|| signed(&text)).or_else(|| worded(&text)),
    };
    read.map(Some).ok_or(Unreadable)
}

fn colour(word: &str) -> Option<Seat> {
    match word.trim() {
        "b" | "black" => Some(Seat::First),
        "w" | "white" => Some(Seat::Second),
        _ => None,
    }
}

/// As SGF has it: `b+12`, `w+r` or `w+`.
fn signed(text: &str) -> Option<Verdict> {
    let (winner, how) = text.split_once('+')?;
    let winner = colour(winner)?;
    let how = how.trim();
    if let Ok(margin) = how.parse::<f64>()
        && margin > 0.0
        && margin.is_finite()
    {
        return margin_verdict(if winner == Seat::First { margin } else { -margin });
    }
    let manner = match how.chars().next() {
        Some('r') => Some(Manner::Resigned),
        Some('t') => Some(Manner::Time),
        _ => None,
    };
    Some(Verdict { manner, ..of_winner(Some(winner)) })
}

/// As `black`, `white wins` or `black resigned`.
fn worded(text: &str) -> Option<Verdict> {
    let (side, what) = text.split_once(' ').unwrap_or((text, ""));
    let side = colour(side)?;
    match what.trim() {
        "" | "win" | "wins" | "won" => Some(of_winner(Some(side))),
        "resigns" | "resigned" => {
            Some(Verdict { manner: Some(Manner::Resigned), ..of_winner(Some(side.other())) })
        }
        _ => None,
    }
}
