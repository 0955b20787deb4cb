//! Which games a list should show.

use super::{Date, Name, Source, Status, Summary};
use crate::rules::Kind;

/// The default lets every game through.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// A whole name, or whole words of one, in any letter case.
    pub player: Option<String>,
    pub kind: Option<Kind>,
    pub status: Option<Status>,
    pub source: Option<Source>,
    pub since: Option<Date>,
    pub until: Option<Date>,
}

fn padded_words(text: &str) -> String {
    text.split_whitespace().fold(" ".to_owned(), |words, word| words + &word.to_lowercase() + " ")
}

impl Filter {
    /// The test for one game. `names` are all that occur, so that each is looked at only once.
    pub fn compile<'a>(&self, names: impl Iterator<Item = &'a Name>) -> impl Fn(&Summary) -> bool {
        let players: Option<std::collections::HashSet<&Name>> =
            self.player.as_deref().map(padded_words).map(|wanted| {
                names.filter(|name| padded_words(name.as_str()).contains(&wanted)).collect()
            });
        let began = self.since.map_or(0, Date::start)..=self.until.map_or(u64::MAX, Date::end);
        move |summary| {
            self.kind.is_none_or(|kind| kind == summary.kind)
                && self.status.is_none_or(|status| status == summary.status())
                && self.source.is_none_or(|source| source == summary.source)
                && began.contains(&summary.created_at)
                && players
                    .as_ref()
                    .is_none_or(|it| summary.names.iter().flatten().any(|name| it.contains(name)))
        }
    }
}
