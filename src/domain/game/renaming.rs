//! Every place where a game holds a player's name, so that the name can be changed.

use std::sync::Arc;

use super::{Conditions, Event, EventKind, Game, Millis, Name, Opponent, Replay, Summary};

/// Gives what a name that was logged at that time reads as now, or None if it is unchanged.
pub type Renaming<'a> = &'a dyn Fn(&Name, Millis) -> Option<Name>;

fn rename(name: &mut Name, at: Millis, renaming: Renaming<'_>) {
    if let Some(renamed) = renaming(name, at) {
        *name = renamed;
    }
}

impl Conditions {
    fn rename(&mut self, at: Millis, renaming: Renaming<'_>) {
        if let Opponent::Named(rival) = &mut self.opponent {
            rename(rival, at, renaming);
        }
    }
}

impl Event {
    pub fn rename(&mut self, renaming: Renaming<'_>) {
        match &mut self.kind {
            EventKind::Created(setup) => {
                let setup = Arc::make_mut(setup);
                rename(&mut setup.creator.name, self.at, renaming);
                setup.conditions.rename(self.at, renaming);
            }
            EventKind::Started { joiner, .. } => {
                rename(&mut Arc::make_mut(joiner).name, self.at, renaming);
            }
            _ => {}
        }
    }
}

impl Summary {
    /// The players, and whoever was challenged.
    pub fn people(&self) -> impl Iterator<Item = &Name> {
        self.names.iter().flatten().chain(self.conditions().challenged())
    }

    /// None if no name changes.
    pub fn renamed(&self, renaming: Renaming<'_>) -> Option<Summary> {
        let at = self.created_at;
        self.people().find_map(|name| renaming(name, at))?;
        let mut renamed = self.clone();
        for name in renamed.names.iter_mut().flatten() {
            rename(name, at, renaming);
        }
        if let Some(conditions) = &mut renamed.conditions {
            Arc::make_mut(conditions).rename(at, renaming);
        }
        Some(renamed)
    }
}

impl Game {
    /// Takes three look-ups where no name changes.
    pub fn rename(&mut self, renaming: Renaming<'_>) {
        let at = self.log.first().map_or(0, |first| first.at);
        let joiner = self.joiner.as_ref().map(|joiner| &joiner.name);
        let people = [Some(&self.setup.creator.name), self.setup.conditions.challenged(), joiner];
        if people.into_iter().flatten().all(|name| renaming(name, at).is_none()) {
            return;
        }
        for event in &mut self.log {
            event.rename(&|name, _| renaming(name, at));
            match &event.kind {
                EventKind::Created(setup) => self.setup = Arc::clone(setup),
                EventKind::Started { joiner, .. } => self.joiner = Some(Arc::clone(joiner)),
                _ => {}
            }
        }
    }
}

impl Replay {
    pub fn rename(&mut self, renaming: Renaming<'_>) {
        self.game.rename(renaming);
    }
}
