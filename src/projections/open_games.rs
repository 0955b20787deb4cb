//! The unfinished games that somebody looks for, so that nobody has to search the list of all.

use crate::game::{GameId, Seek, Status, Summary};

/// What a game can be found by. Names are in lower case.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    /// It has a free seat. So have those of the next four.
    Waiting,
    /// Anyone who seeks this may take the seat.
    Seeking(Seek),
    Challenging(String),
    RematchOf(GameId),
    HostedBy(String),
    /// An account's two-player game, or a challenge to it.
    OfAccount(String),
    WithRunningClock,
    WithBot,
}

fn labels(summary: &Summary) -> Vec<Label> {
    let (conditions, mut labels) = (summary.conditions(), Vec::new());
    match summary.status() {
        Status::Finished => return labels,
        Status::Playing => {
            labels.extend(conditions.clock.map(|_| Label::WithRunningClock));
            labels.extend(conditions.bot_level().map(|_| Label::WithBot));
        }
        Status::Waiting => {
            let seek = conditions.seek(summary.variant());
            let is_open = summary.is_standard && *conditions == seek.conditions();
            labels.push(Label::Waiting);
            labels.extend(is_open.then_some(Label::Seeking(seek)));
            labels.extend(conditions.challenged().map(|name| Label::Challenging(name.folded())));
            labels.extend(conditions.rematch_of().map(Label::RematchOf));
            labels.extend(summary.host().map(|(_, name)| Label::HostedBy(name.folded())));
        }
    }
    let names = summary.names.iter().flatten().chain(conditions.challenged());
    let accounts = names.filter(|name| name.is_account() && !summary.is_solo);
    labels.extend(accounts.map(|name| Label::OfAccount(name.folded())));
    labels
}

#[derive(Clone, Default)]
pub struct OpenGames(imbl::OrdSet<(Label, GameId)>);

impl OpenGames {
    pub(super) fn insert(&mut self, summary: &Summary) {
        self.0.extend(labels(summary).into_iter().map(|label| (label, summary.game)));
    }

    pub(super) fn remove(&mut self, summary: &Summary) {
        for label in labels(summary) {
            self.0.remove(&(label, summary.game));
        }
    }

    pub fn has(&self, game: GameId, label: Label) -> bool {
        self.0.contains(&(label, game))
    }

    /// From the oldest.
    pub fn with(&self, label: Label) -> impl DoubleEndedIterator<Item = GameId> {
        let all = (label.clone(), GameId(0))..=(label, GameId(u64::MAX));
        self.0.range(all).map(|&(_, game)| game)
    }
}
