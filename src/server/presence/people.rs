//! The connections that have a name.

use std::collections::BTreeMap;

use super::mailbox::Mailbox;
use super::seats::Seats;
use crate::domain::game::Name;
use crate::protocol::{Page, Visitor};

#[derive(Default)]
pub struct People {
    /// With or without a name.
    pub connections: usize,
    /// By the name in lower case, and the mailbox.
    here: BTreeMap<(String, u64), (Name, Mailbox)>,
    connections_elsewhere: usize,
    /// Sorted by the name in lower case.
    elsewhere: Vec<(String, Visitor)>,
}

impl People {
    pub fn rename(&mut self, mailbox: &Mailbox, from: &Name, to: &Name) {
        self.here.remove(&(from.folded(), mailbox.id()));
        if !to.is_anonymous() {
            self.here.insert((to.folded(), mailbox.id()), (to.clone(), mailbox.clone()));
        }
    }

    /// On all servers.
    pub fn all_connections(&self) -> usize {
        self.connections + self.connections_elsewhere
    }

    pub fn all_here(&self) -> impl Iterator<Item = &(Name, Mailbox)> {
        self.here.values()
    }

    pub(super) fn called(&self, name: &Name) -> impl Iterator<Item = &Mailbox> {
        let alike = self.here.range((name.folded(), 0)..=(name.folded(), u64::MAX));
        alike.filter(|(_, (own, _))| own.is_same(name)).map(|(_, (_, mailbox))| mailbox)
    }

    pub(super) fn includes(&self, name: &Name) -> bool {
        let folded = name.folded();
        let first = self.elsewhere.partition_point(|(other, _)| *other < folded);
        let mut alike = self.elsewhere[first..].iter().take_while(|(other, _)| *other == folded);
        self.called(name).next().is_some() || alike.any(|(_, visitor)| visitor.name.is_same(name))
    }

    pub(super) fn visitors(&self, seats: &Seats) -> impl Iterator<Item = Visitor> {
        self.here.values().map(|(name, mailbox)| Visitor {
            name: name.clone(),
            game: seats.latest_game_of(mailbox.id()),
            rating: None,
        })
    }

    pub(super) fn adopt(&mut self, people: impl Iterator<Item = Visitor>, connections: usize) {
        self.elsewhere = people.map(|visitor| (visitor.name.folded(), visitor)).collect();
        self.elsewhere.sort_by(|(one, _), (other, _)| one.cmp(other));
        self.connections_elsewhere = connections;
    }

    pub(super) fn page(&self, number: u64, seats: &Seats) -> (Page<Visitor>, usize) {
        let (mut own, mut others) =
            (self.visitors(seats).peekable(), self.elsewhere.iter().peekable());
        let in_order = std::iter::from_fn(|| {
            let next_own = own.peek().map(|visitor| visitor.name.folded());
            let other = others.next_if(|(name, _)| next_own.as_ref().is_none_or(|own| name < own));
            other.map(|(_, visitor)| visitor.clone()).or_else(|| own.next())
        });
        let mut all = in_order.peekable();
        let each_once = std::iter::from_fn(|| {
            let mut visitor = all.next()?;
            while let Some(same) = all.next_if(|next| next.name.is_same(&visitor.name)) {
                visitor.game = visitor.game.max(same.game);
            }
            Some(visitor)
        });
        (Page::cut(each_once, number), self.all_connections())
    }
}
