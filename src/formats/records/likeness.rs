//! Whether one game may be another, of which less was recorded or less could be read.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::domain::game::{self, Date, Game, Name, Verdict};
use crate::rules::Seat;

/// What two games are compared by.
pub struct Likeness {
    /// A hash of the start and the moves.
    pub play: u64,
    /// The discs on the last board. Lists have them, so they tell which games are worth loading.
    pub discs: Option<[u8; 2]>,
    /// None for a name that is unknown.
    pub names: [Option<Name>; 2],
    event: Option<Name>,
    date: Option<Date>,
    verdict: Option<Verdict>,
    /// It has no names, event, date or stated result, so no game can have less.
    pub is_bare: bool,
}

impl Likeness {
    pub fn of(game: &Game) -> Likeness {
        let view = game.view();
        let mut play = Vec::new();
        game::codec::put_play(&mut play, game.setup().start, game.line().moves());
        let provenance = game.setup().origin.provenance();
        let names = Seat::BOTH.map(|seat| view.name(seat).filter(|it| it.as_str() != "?").cloned());
        let is_bare = names == [None, None]
            && provenance
                .is_some_and(|it| it.event.is_none() && it.date.is_none() && it.result.is_none());
        Likeness {
            is_bare,
            play: FxBuildHasher.hash_one(play),
            discs: view.outcome.and_then(|outcome| outcome.discs),
            names,
            event: provenance.and_then(|it| it.event.clone()),
            date: provenance.map_or_else(|| Date::of(game.log().first()?.at), |it| it.date),
            verdict: view.outcome.and_then(|outcome| outcome.verdict()),
        }
    }

    /// Whether `fuller` has the same moves, and all else that is known of this game.
    pub fn is_part_of(&self, fuller: &Likeness) -> bool {
        let is_text_of = |part: &Option<Name>, whole: &Option<Name>| {
            is_known_of(part, whole, |part, whole| is_same_text(part.as_str(), whole.as_str()))
        };
        self.play == fuller.play
            && self.names.iter().zip(&fuller.names).all(|(part, whole)| is_text_of(part, whole))
            && is_text_of(&self.event, &fuller.event)
            && is_known_of(&self.date, &fuller.date, is_same_date)
            && is_known_of(&self.verdict, &fuller.verdict, |part, whole| {
                part.winner == whole.winner
            })
    }
}

fn is_known_of<T>(part: &Option<T>, whole: &Option<T>, agrees: impl Fn(&T, &T) -> bool) -> bool {
    part.as_ref().is_none_or(|part| whole.as_ref().is_some_and(|whole| agrees(part, whole)))
}

/// An event may lack its round. Text that was read in the wrong charset has its ASCII characters
/// among the garbled ones.
fn is_same_text(part: &str, whole: &str) -> bool {
    let part = part.trim_end_matches(".0").to_lowercase();
    let whole = whole.to_lowercase();
    if part.is_ascii() || whole.is_ascii() {
        return whole
            .strip_prefix(&part)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(','));
    }
    let mut garbled = part.chars();
    whole.chars().filter(char::is_ascii).all(|mark| garbled.any(|other| other == mark))
}

/// Day and month may have been taken for each other, and so may morning and evening.
fn is_same_date(part: &Date, whole: &Date) -> bool {
    let is_same_day = match (part.month, part.day) {
        (0, _) => true,
        (month, 0) => month == whole.month,
        both => both == (whole.month, whole.day) || both == (whole.day, whole.month),
    };
    let is_same_time = is_known_of(&part.time, &whole.time, |one, other| {
        one[0] % 12 == other[0] % 12 && one[1] == other[1]
    });
    // 0.1.0 took the fraction of a spreadsheet's `45619.4375` for a year.
    let is_no_year = part.month == 0 && !(1_850..2_100).contains(&part.year);
    is_no_year || (part.year == whole.year && is_same_day && is_same_time)
}
