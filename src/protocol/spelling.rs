//! The words of names, as a search compares them.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const MOST_SPELLINGS: usize = 50;

fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(|mark: char| mark.is_whitespace() || mark == ',').filter(|word| !word.is_empty())
}

fn plain(word: &str) -> String {
    if word.is_ascii() {
        word.to_ascii_lowercase()
    } else {
        word.to_lowercase().nfd().filter(|&mark| !is_combining_mark(mark)).collect()
    }
}

/// The words of a text, in lower case and without accents.
pub fn words_of(text: &str) -> impl Iterator<Item = String> {
    split(text).map(plain)
}

/// Whether `word` is among those that `words_of` gives for the text.
pub(super) fn has_word(text: &str, word: &str) -> bool {
    split(text)
        .any(|own| if own.is_ascii() { own.eq_ignore_ascii_case(word) } else { plain(own) == word })
}

/// The known words that hold `word`, or else those that are a slip or two from it. Numbers and very
/// short words would match too much.
pub fn likeliest_spellings(word: &str, known: &BTreeSet<String>) -> Vec<String> {
    let length = word.chars().count();
    let most_slips =
        if word.contains(|mark: char| mark.is_ascii_digit()) { 0 } else { (length / 4).min(2) };
    let slips = |known: &str| {
        if known.contains(word) {
            return (length >= 3).then_some(0);
        }
        if known.chars().count().abs_diff(length) > most_slips {
            return None;
        }
        let slips = strsim::osa_distance(known, word);
        (slips <= most_slips).then_some(slips)
    };
    let near: Vec<_> = known.iter().filter_map(|known| Some((slips(known)?, known))).collect();
    let fewest = near.iter().map(|&(slips, _)| slips).min();
    let nearest = near.into_iter().filter(|&(slips, _)| Some(slips) == fewest);
    nearest.map(|(_, known)| known.clone()).take(MOST_SPELLINGS).collect()
}
