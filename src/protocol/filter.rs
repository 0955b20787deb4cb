//! Which games a list should show.

use crate::game::{Date, Name, Source, Status, Summary};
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

fn words(text: &str) -> Vec<String> {
    let words = text.split(|mark: char| mark.is_whitespace() || mark == ',');
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

impl Filter {
    /// The test for one game. `names` are all that occur, so that each is looked at only once.
    pub fn compile<'a>(&self, names: impl Iterator<Item = &'a Name>) -> impl Fn(&Summary) -> bool {
        let players: Option<std::collections::HashSet<&Name>> =
            self.player.as_deref().map(|name| words(name.trim_end_matches('*'))).map(|wanted| {
                let has_all = |own: Vec<String>| wanted.iter().all(|word| own.contains(word));
                names.filter(|name| has_all(words(name.as_str()))).collect()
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
