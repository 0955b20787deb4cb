//! The report of damage that `verify` and `salvage` share.

use std::collections::BTreeMap;

use crate::domain::account::AccountEvent;
use crate::domain::game::Name;
use crate::protocol::text::sentences::count;
use crate::store::repository::{self, ClubEvent};
use crate::store::{Append, Damage, Loss, Stream, StreamKind};

/// The accounts' names, since an operator knows them by nothing else.
#[derive(Default)]
pub struct AccountNames(BTreeMap<Stream, Name>);

impl AccountNames {
    pub fn note(&mut self, append: &Append) {
        if append.stream.kind == StreamKind::ACCOUNT
            && append.after == 0
            && let Some(Ok(ClubEvent::Account(_, AccountEvent::Registered { name, .. }))) =
                repository::club_events(append).next()
        {
            self.0.insert(append.stream, name);
        }
    }
}

/// A line for each place that cannot be read, and for each stream that has lost events.
pub fn report(damage: &Damage, AccountNames(names): &AccountNames) -> Vec<String> {
    let mut lines: Vec<String> = damage.gaps.iter().map(ToString::to_string).collect();
    for (stream, &Loss { kept, length }) in &damage.losses {
        if kept == 0 {
            lines.push(format!("{stream}: lost whole, with {}", count(length as usize, "event")));
        } else {
            let name = names.get(stream).map(|name| format!(" ({name})")).unwrap_or_default();
            let first_lost = kept + 1;
            lines.push(format!(
                "{stream}{name}: kept events 1 to {kept}, lost {first_lost} to {length}"
            ));
        }
    }
    if damage.may_hide_losses {
        let hidden = "The index does not reach that far, so a game whose last events were there is \
                      not named.";
        lines.push(hidden.to_owned());
    }
    lines
}
