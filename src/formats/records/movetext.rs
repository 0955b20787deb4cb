//! Squares, passes, move numbers and results, as the text formats write them.

use super::record::{GameRecord, Ply};
use crate::domain::game::Verdict;
use crate::rules::{Move, Seat};

/// A result as `33-31`, or as a win, where `1-0` is Black's.
pub(super) fn verdict(text: &str) -> Option<Verdict> {
    let of_winner = |winner| Some(Verdict { winner, score: None, manner: None });
    let (black, white) = text.split_once(['-', '–', '—', '−'])?;
    match (black.trim(), white.trim()) {
        ("1", "0") => of_winner(Some(Seat::First)),
        ("0", "1") => of_winner(Some(Seat::Second)),
        ("1/2", "1/2") | ("½", "½") | ("0.5", "0.5") | ("0,5", "0,5") => of_winner(None),
        (black, white) => {
            let score = [black.parse::<u8>().ok()?, white.parse().ok()?];
            is_possible_score(score).then(|| Verdict::of_score(score))
        }
    }
}

/// Whether one board can hold both counts of discs.
pub(super) fn is_possible_score([black, white]: [u8; 2]) -> bool {
    (1..=64).contains(&black.saturating_add(white))
}

/// The square or pass that `text` begins with, and the rest.
pub(super) fn split_ply(text: &str) -> Option<(Option<Move>, &str)> {
    for pass in ["pass", "pa", "ps", "--", "@@"] {
        if let Some((start, rest)) = text.split_at_checked(pass.len())
            && start.eq_ignore_ascii_case(pass)
        {
            return Some((None, rest));
        }
    }
    let (square, rest) = text.split_at_checked(2)?;
    Some((Some(square.parse().ok()?), rest))
}

/// Whether the word is nothing but moves, passes, numbers or a result.
pub(super) fn is_movetext(word: &str) -> bool {
    let mut record = GameRecord::default();
    read_word(word, &mut record);
    !record.is_refused()
}

/// Adds each word to the record. True if one was a result.
pub(super) fn read_words(text: &str, record: &mut GameRecord) -> bool {
    let mut has_result = false;
    for word in text.split_whitespace() {
        has_result |= read_word(word, record);
    }
    has_result
}

/// Adds a word's moves or result to the record. True if it was a result, which ends a game.
pub(super) fn read_word(word: &str, record: &mut GameRecord) -> bool {
    if let Some(verdict) = verdict(word) {
        // A score says more than a win does.
        record.provenance.result =
            record.provenance.result.filter(|it| it.score.is_some()).or(Some(verdict));
        return true;
    } else if word == "*" {
        return true;
    } else if word == "/" {
        return false;
    }
    let mut rest = word;
    loop {
        rest =
            rest.trim_start_matches(|mark: char| mark.is_ascii_digit() || ".,;!?)$".contains(mark));
        match split_ply(rest) {
            Some((played, after)) => {
                record.push(Ply::of(played));
                rest = after
                    .strip_prefix(['-', '/'])
                    .filter(|after| !after.starts_with('-'))
                    .unwrap_or(after);
            }
            None if rest.is_empty() => return false,
            None => {
                let found: String = rest.chars().take(2).collect();
                record.refuse_square(&found);
                return false;
            }
        }
    }
}
