//! The unfinished two-player games, with labels to find them by.

use std::sync::Arc;

use imbl::ordmap::DiffItem;

use crate::domain::game::{
    Addressee, Event, EventKind, GameId, Millis, Name, Person, Progress, Renaming, Seek, Status,
    Summary,
};
use crate::rules::{Line, Seat};

/// A game with no clock and no stakes goes dormant when it has had no event for this long.
pub const DORMANT_AFTER_MS: Millis = 24 * 60 * 60_000;

/// What a game can be found by.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    /// The game has a free seat, as have those with any of the next four labels.
    Waiting,
    /// Anyone who seeks this may take the seat.
    Seeking(Seek),
    Challenging(Addressee),
    RematchOf(GameId),
    /// The host has this name, which is in lower case.
    HostedBy(String),
    /// That person has a seat.
    PlayedBy(Person),
    Playing,
    /// The game is in play with a clock, and is no slow game.
    WithRunningClock,
    /// A slow game in play.
    Slow,
    OfTournament(u64),
    WithBot,
}

fn labels(summary: &Summary) -> Vec<Label> {
    let conditions = summary.conditions();
    let people = summary.names.iter().flatten().filter_map(Name::person);
    let mut labels: Vec<Label> = people.map(Label::PlayedBy).collect();
    if summary.status() == Status::Waiting {
        labels.push(Label::Waiting);
        let seek = conditions.seek(summary.variant());
        if summary.is_standard && *conditions == seek.conditions() {
            labels.push(Label::Seeking(seek));
        }
        if let Some(rival) = conditions.challenged() {
            labels.push(Label::Challenging(rival.addressee()));
        }
        if let Some(earlier) = conditions.rematch_of() {
            labels.push(Label::RematchOf(earlier));
        }
        if let Some((_, host)) = summary.host() {
            labels.push(Label::HostedBy(host.folded()));
        }
    } else {
        labels.push(Label::Playing);
        if conditions.is_slow() {
            labels.push(Label::Slow);
        } else if conditions.clock.is_some() {
            labels.push(Label::WithRunningClock);
        }
        if let Some(tournament) = conditions.tournament() {
            labels.push(Label::OfTournament(tournament));
        }
        if conditions.bot_level().is_some() {
            labels.push(Label::WithBot);
        }
    }
    labels
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpenGame {
    pub summary: Summary,
    pub progress: Progress,
}

impl OpenGame {
    pub fn is_playing(&self) -> bool {
        self.summary.status() == Status::Playing
    }

    pub fn name(&self, seat: Seat) -> Option<&Name> {
        self.summary.names[seat.index()].as_ref()
    }

    pub fn awaits_bot(&self) -> bool {
        self.name(self.progress.mover).is_some_and(Name::is_bot)
    }

    /// When a slow game's flag falls, or its wait for the host ends.
    pub fn slow_flag(&self) -> Option<Millis> {
        let clock =
            self.summary.conditions().clock.filter(|it| it.per_move && self.is_playing())?;
        Some(self.progress.turn_began()? + Millis::from(clock.initial_ms))
    }

    /// The moves that stand, for a game from the usual start.
    pub fn line(&self) -> Option<Line> {
        let mut line = self.summary.variant().start().line();
        for &(_, played) in &self.progress.moves {
            line.play(played).ok()?;
        }
        Some(line)
    }

    /// Whether the game may go dormant. A rated game and a tournament's must stay known, since
    /// other things wait for their end.
    fn is_idle(&self, now: Millis) -> bool {
        let conditions = self.summary.conditions();
        let counts = conditions.is_rated || conditions.tournament().is_some();
        self.is_playing()
            && conditions.clock.is_none()
            && !counts
            && now >= self.progress.last_at + DORMANT_AFTER_MS
    }
}

#[derive(Clone, Default)]
pub struct OpenGames {
    games: imbl::OrdMap<GameId, Arc<OpenGame>>,
    labelled: imbl::OrdSet<(Label, GameId)>,
    slow_flags: imbl::OrdSet<(Millis, GameId)>,
    /// Of a dormant game only the number is kept. Its next event has it read from the log again.
    pub(super) dormant: imbl::OrdSet<GameId>,
}

impl OpenGames {
    /// Gives the game if that event ends it.
    pub(super) fn evolve(&mut self, id: GameId, event: &Event) -> Option<Arc<OpenGame>> {
        if let EventKind::Created(setup) = &event.kind {
            // An import is stored whole, and a solo game waits for nobody.
            if setup.seat.is_some() && setup.origin.provenance().is_none() {
                let progress = Progress::begin(setup, event.at);
                self.insert(Arc::new(OpenGame { summary: Summary::begin(id, event)?, progress }));
            }
            return None;
        }
        if !matches!(event.kind, EventKind::Started { .. } | EventKind::Finished(..)) {
            let game = Arc::make_mut(self.games.get_mut(&id)?);
            if let Some(flag) = game.slow_flag() {
                self.slow_flags.remove(&(flag, id));
            }
            game.progress.evolve(event);
            if let Some(flag) = game.slow_flag() {
                self.slow_flags.insert((flag, id));
            }
            return None;
        }
        let mut game = self.remove(id)?;
        let changed = Arc::make_mut(&mut game);
        changed.summary.evolve(&event.kind);
        changed.progress.evolve(event);
        if game.summary.outcome.is_some() {
            return Some(game);
        }
        self.insert(game);
        None
    }

    pub(super) fn insert(&mut self, game: Arc<OpenGame>) {
        let id = game.summary.game;
        self.labelled.extend(labels(&game.summary).into_iter().map(|label| (label, id)));
        if let Some(flag) = game.slow_flag() {
            self.slow_flags.insert((flag, id));
        }
        if self.dormant.contains(&id) {
            self.dormant.remove(&id);
        }
        self.games.insert(id, game);
    }

    fn remove(&mut self, id: GameId) -> Option<Arc<OpenGame>> {
        // Removing copies the nodes that a snapshot shares, even if the game is not there.
        let game = Arc::clone(self.games.get(&id)?);
        self.games.remove(&id);
        for label in labels(&game.summary) {
            self.labelled.remove(&(label, id));
        }
        if let Some(flag) = game.slow_flag() {
            self.slow_flags.remove(&(flag, id));
        }
        Some(game)
    }

    pub(super) fn rename(&mut self, renaming: Renaming<'_>) {
        for (id, game) in self.games.clone() {
            if let Some(summary) = game.summary.renamed(renaming) {
                self.remove(id);
                self.insert(Arc::new(OpenGame { summary, progress: game.progress.clone() }));
            }
        }
    }

    pub(super) fn put_idle_to_sleep(&mut self, now: Millis) {
        let idle = self.games.values().filter(|game| game.is_idle(now));
        for id in idle.map(|game| game.summary.game).collect::<Vec<_>>() {
            self.remove(id);
            self.dormant.insert(id);
        }
    }

    pub fn is_dormant(&self, game: GameId) -> bool {
        self.dormant.contains(&game)
    }

    pub fn get(&self, game: GameId) -> Option<&OpenGame> {
        self.games.get(&game).map(Arc::as_ref)
    }

    /// None for a game that has ended or is dormant.
    pub fn status(&self, game: GameId) -> Option<Status> {
        self.get(game).map(|game| game.summary.status())
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = &OpenGame> {
        self.games.values().map(Arc::as_ref)
    }

    pub fn has(&self, game: GameId, label: Label) -> bool {
        self.labelled.contains(&(label, game))
    }

    /// The numbers of the games that have the label, from the oldest.
    pub fn numbers(&self, label: Label) -> impl DoubleEndedIterator<Item = GameId> {
        let all = (label.clone(), GameId(0))..=(label, GameId(u64::MAX));
        self.labelled.range(all).map(|&(_, game)| game)
    }

    /// The games that have the label, from the oldest.
    pub fn with(&self, label: Label) -> impl DoubleEndedIterator<Item = &OpenGame> {
        self.numbers(label).filter_map(|game| self.get(game))
    }

    /// The games in which this person has a seat, from the oldest.
    pub fn played_by(&self, name: &Name) -> impl DoubleEndedIterator<Item = &OpenGame> {
        name.person().into_iter().flat_map(|person| self.with(Label::PlayedBy(person)))
    }

    pub fn has_slow_games(&self) -> bool {
        !self.slow_flags.is_empty()
    }

    /// The slow games whose time is up, so that they need not be in memory until then.
    pub fn fallen_flags(&self, now: Millis) -> impl Iterator<Item = GameId> {
        self.slow_flags.iter().take_while(move |&&(at, _)| at <= now).map(|&(_, game)| game)
    }

    /// The games that differ from an `earlier` snapshot's. What the two share is not looked at.
    pub fn changed_since<'a>(
        &'a self,
        earlier: &'a OpenGames,
    ) -> impl Iterator<Item = &'a OpenGame> {
        earlier.games.diff(&self.games).map(|change| match change {
            DiffItem::Add(_, game)
            | DiffItem::Remove(_, game)
            | DiffItem::Update { new: (_, game), .. } => &**game,
        })
    }
}
