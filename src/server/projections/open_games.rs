//! The unfinished games that somebody looks for, so that nobody has to search the list of all.

use crate::domain::game::{GameId, Seek, Status, Summary};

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
    /// A slow game's does not count.
    WithRunningClock,
    /// Nobody lists these, but a game with no label would not be kept.
    Slow,
    OfTournament(u64),
    WithBot,
}

fn labels(summary: &Summary) -> Vec<Label> {
    let (conditions, mut labels) = (summary.conditions(), Vec::new());
    match summary.status() {
        Status::Finished => return labels,
        Status::Playing => {
            let timed = if conditions.is_slow() { Label::Slow } else { Label::WithRunningClock };
            labels.extend(conditions.clock.map(|_| timed));
            labels.extend(conditions.tournament().map(Label::OfTournament));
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
pub struct OpenGames {
    labelled: imbl::OrdSet<(Label, GameId)>,
    summaries: imbl::OrdMap<GameId, Summary>,
}

impl OpenGames {
    /// It takes the place of what the game was.
    pub(super) fn put(&mut self, summary: &Summary) {
        let (game, new) = (summary.game, labels(summary));
        if self.summaries.contains_key(&game) {
            for label in self.summaries.remove(&game).iter().flat_map(labels) {
                self.labelled.remove(&(label, game));
            }
        }
        self.summaries.extend(new.first().map(|_| (game, summary.clone())));
        self.labelled.extend(new.into_iter().map(|label| (label, game)));
    }

    /// None for a game that has no label.
    pub fn get(&self, game: GameId) -> Option<&Summary> {
        self.summaries.get(&game)
    }

    pub(super) fn all(&self) -> impl ExactSizeIterator<Item = &Summary> {
        self.summaries.values()
    }

    pub fn has(&self, game: GameId, label: Label) -> bool {
        self.labelled.contains(&(label, game))
    }

    /// From the oldest.
    pub fn with(&self, label: Label) -> impl DoubleEndedIterator<Item = GameId> {
        let all = (label.clone(), GameId(0))..=(label, GameId(u64::MAX));
        self.labelled.range(all).map(|&(_, game)| game)
    }
}
