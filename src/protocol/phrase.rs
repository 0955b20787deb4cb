//! What is typed for a player or an event, and which names it matches.

use std::collections::BTreeMap;

use super::spelling::{has_word, words_of};
use crate::domain::game::Name;

/// WTHOR cuts a player's name after this many letters, and so do the archives made from it.
pub const PLAYER_CUT: usize = 19;
/// WTHOR cuts an event's name after this many letters.
pub const EVENT_CUT: usize = 25;

struct Word {
    typed: String,
    /// If no game has the word, those that it may stand for.
    similar: Vec<String>,
}

impl Word {
    fn spellings(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.typed).chain(&self.similar)
    }

    fn is_in(&self, text: &str) -> bool {
        self.spellings().any(|spelling| has_word(text, spelling))
    }

    /// What a cut may have left of the word.
    fn beginnings(&self, cut: usize) -> impl Iterator<Item = &str> {
        self.typed.char_indices().skip(1).take(cut).map(|(end, _)| &self.typed[..end])
    }
}

/// How much of a name the words must be.
enum Extent {
    /// Any of its words, in any order.
    Part,
    /// All of a name that is not an account's.
    Whole,
    Account(Name),
}

pub struct Phrase {
    words: Vec<Word>,
    extent: Extent,
    /// An imported name of this many letters may have been cut.
    cut: usize,
}

impl Phrase {
    pub fn new(text: &str, similar: &BTreeMap<String, Vec<String>>, cut: usize) -> Phrase {
        let words = words_of(text.trim_end_matches('*'))
            .map(|typed| Word { similar: similar.get(&typed).cloned().unwrap_or_default(), typed });
        Phrase { words: words.collect(), extent: Extent::Part, cut }
    }

    /// The account that a text such as `marc*` names, as lists show it.
    pub fn account_in(text: &str) -> Option<Name> {
        Some(Name::new(text.strip_suffix('*')?).ok()?.registered())
    }

    pub fn of_player(text: &str, similar: &BTreeMap<String, Vec<String>>) -> Phrase {
        let extent = Phrase::account_in(text).map_or(Extent::Part, Extent::Account);
        Phrase { extent, ..Phrase::new(text, similar, PLAYER_CUT) }
    }

    pub fn of_whole_name(text: &str) -> Phrase {
        let extent = Phrase::account_in(text).map_or(Extent::Whole, Extent::Account);
        Phrase { extent, ..Phrase::new(text, &BTreeMap::new(), PLAYER_CUT) }
    }

    pub fn matches(&self, name: &Name) -> bool {
        match &self.extent {
            Extent::Part => self.is_in(name.as_str()) || self.matches_if_cut(name),
            Extent::Whole => {
                let typed = self.words.iter().map(|word| word.typed.as_str());
                !name.is_account() && words_of(name.as_str()).eq(typed)
            }
            Extent::Account(account) => account.is_same(name),
        }
    }

    /// Whether the text has every word. A phrase with no words is in nothing, so that an empty name
    /// does not find every game.
    pub fn is_in(&self, text: &str) -> bool {
        !self.words.is_empty() && self.words.iter().all(|word| word.is_in(text))
    }

    /// Whether WTHOR would have cut the phrase itself.
    fn is_past_cut(&self) -> bool {
        let letters: usize = self.words.iter().map(|word| word.typed.chars().count()).sum();
        letters + self.words.len().saturating_sub(1) > self.cut
    }

    /// One short word is not enough to go on, since a cut may leave a single letter of it.
    fn may_match_cut_names(&self) -> bool {
        matches!(self.extent, Extent::Part) && (self.words.len() > 1 || self.is_past_cut())
    }

    fn matches_if_cut(&self, name: &Name) -> bool {
        if !name.is_imported() || !self.may_match_cut_names() {
            return false;
        }
        let letters = name.as_str().chars().count();
        let ends_in_stub = letters == self.cut;
        // A name that was cut just after a blank is one letter shorter, and its last word is whole.
        if !ends_in_stub && letters + 1 != self.cut {
            return false;
        }
        let mut kept: Vec<String> = words_of(name.as_str()).collect();
        let mut missing = Vec::from_iter(self.words.iter().filter(|it| !it.is_in(name.as_str())));
        if ends_in_stub
            && let Some(stub) = kept.last()
            && let Some(place) = missing.iter().position(|word| word.typed.starts_with(stub))
        {
            missing.remove(place);
            kept.pop();
        }
        // Further words may have stood beyond the cut, if the phrase has all that came before it.
        let is_typed = |own: &String| self.words.iter().any(|word| word.is_in(own));
        missing.is_empty() || (self.is_past_cut() && kept.iter().all(is_typed))
    }

    /// For an index: a name that matches has a word from each of these lists.
    pub fn needed_words(&self) -> Vec<Vec<&str>> {
        let cut = if self.may_match_cut_names() { self.cut } else { 0 };
        let lists = self.words.iter().map(|word| {
            Vec::from_iter(word.spellings().map(String::as_str).chain(word.beginnings(cut)))
        });
        if self.may_match_cut_names() && self.is_past_cut() {
            vec![lists.flatten().collect()]
        } else {
            lists.collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the phrase matches the name. It also checks that an index would not have ruled the
    /// name out.
    fn finds(phrase: Phrase, name: &Name) -> bool {
        let is_listed = |words: &Vec<&str>| words.iter().any(|word| has_word(name.as_str(), word));
        assert!(!phrase.matches(name) || phrase.needed_words().iter().all(is_listed), "{name}");
        phrase.matches(name)
    }

    fn player(text: &str) -> Phrase {
        Phrase::of_player(text, &BTreeMap::new())
    }

    #[test]
    fn a_full_name_finds_what_a_cut_left_of_it() {
        for (typed, stored, is_found) in [
            ("Maximilian Oberhausen-Lind", "Oberhausen-Lind Max", true),
            ("oberhausen-lind maximilian", "Oberhausen-Lind Max", true),
            ("Bernard Fontaine", "de la Fontaine Bern", true),
            ("Émile Zimmermannsdorfer", "Zimmermannsdorfer É", true),
            ("Anna Maria Luisa Castelvecchio", "Castelvecchio Anna", true),
            ("Jan Kristian Olav Haugerudsen", "Haugerudsen Jan Kri", true),
            ("Wolfeschlegelsteinhausen", "Wolfeschlegelsteinh", true),
            ("Moritz Oberhausen-Lind", "Oberhausen-Lind Max", false),
            ("Maximilian", "Oberhausen-Lind Max", false),
            ("Maximilian Lind", "Oberhausen-Lind Max", false),
            ("Maximilian Lind", "Lind Max", false),
            ("Annabel Castelvecchio", "Castelvecchio Anna", false),
            ("", "Lind Max", false),
        ] {
            assert_eq!(finds(player(typed), &Name::imported(stored)), is_found, "{typed}");
        }
        let guest = Name::new("Wolfeschlegelsteinh").unwrap();
        assert!(!finds(player("Wolfeschlegelsteinhausen"), &guest));
        let event = Phrase::new("Northern Lights Championship", &BTreeMap::new(), EVENT_CUT);
        assert!(finds(event, &Name::imported("Northern Lights Champions")));
    }

    #[test]
    fn a_star_means_the_account_and_a_whole_name_no_other() {
        let guest = Name::new("Marc").unwrap();
        let names = [guest.registered(), guest, Name::imported("Dupont Marc")];
        let found = |phrase: fn() -> Phrase| names.each_ref().map(|name| finds(phrase(), name));
        assert_eq!(found(|| player("marc")), [true, true, true]);
        assert_eq!(found(|| player("marc*")), [true, false, false]);
        assert_eq!(found(|| Phrase::of_whole_name("marc*")), [true, false, false]);
        assert_eq!(found(|| Phrase::of_whole_name("marc")), [false, true, false]);
        assert_eq!(found(|| Phrase::of_whole_name("dupont marc")), [false, false, true]);
    }
}
