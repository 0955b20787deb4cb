//! Which games a list should show.

use std::ops::RangeInclusive;

use crate::game::{Date, Millis, Name, Source, Status, Summary};
use crate::rules::Kind;

/// The default lets every game through.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// A whole name, or whole words of one, in any order and any letter case.
    pub player: Option<String>,
    pub kind: Option<Kind>,
    pub status: Option<Status>,
    pub source: Option<Source>,
    pub since: Option<Date>,
    pub until: Option<Date>,
}

impl Filter {
    pub fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|mark: char| mark.is_whitespace() || mark == ',').filter(|word| !word.is_empty())
    }

    /// The player's, or else nothing.
    pub fn name(&self) -> &str {
        self.player.as_deref().unwrap_or_default().trim_end_matches('*')
    }

    pub fn dates(&self) -> RangeInclusive<Millis> {
        self.since.map_or(0, Date::start)..=self.until.map_or(Millis::MAX, Date::end)
    }

    /// The test for one game.
    pub fn compile(&self) -> impl Fn(&Summary) -> bool {
        let wanted: Vec<String> = Filter::words(self.name()).map(str::to_lowercase).collect();
        let is_same = |own: &str, wanted: &str| match own.is_ascii() {
            true => own.eq_ignore_ascii_case(wanted),
            false => own.to_lowercase() == wanted,
        };
        let has_all = move |name: &Name| {
            wanted.iter().all(|word| Filter::words(name.as_str()).any(|own| is_same(own, word)))
        };
        let dates = self.dates();
        move |summary| {
            self.kind.is_none_or(|kind| kind == summary.kind)
                && self.status.is_none_or(|status| status == summary.status())
                && self.source.is_none_or(|source| source == summary.source)
                && dates.contains(&summary.created_at)
                && (self.player.is_none() || summary.names.iter().flatten().any(&has_all))
        }
    }
}
