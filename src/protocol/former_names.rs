//! The names that a connection has had, so that a new one does not get round a mute.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::domain::game::Name;

const MOST_KEPT: usize = 64;

/// In lower case. They are never shown.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FormerNames(Option<Arc<BTreeSet<String>>>);

impl FormerNames {
    pub fn add(&mut self, name: &Name) {
        if !name.is_anonymous() && !self.is_full() {
            Arc::make_mut(self.0.get_or_insert_default()).insert(name.folded());
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &String> {
        self.0.iter().flat_map(|names| names.iter())
    }

    fn is_full(&self) -> bool {
        self.0.as_ref().is_some_and(|names| names.len() >= MOST_KEPT)
    }

    /// A connection that has had too many names to keep may have had any.
    pub fn include_one_of(&self, muted: &BTreeSet<String>) -> bool {
        let shares_one = self.0.as_ref().is_some_and(|names| !names.is_disjoint(muted));
        shares_one || (self.is_full() && !muted.is_empty())
    }
}
