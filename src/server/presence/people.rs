//! The people who are connected and can be reached: those who have a name or a token, or have spoken.

use std::collections::{BTreeMap, BTreeSet};

use super::mailbox::Mailbox;
use super::seats::Seats;
use crate::domain::game::{Addressee, Millis, Name, Person};
use crate::protocol::{Page, Visitor};

struct Connection {
    name: Name,
    /// When it took that name.
    since: Millis,
    mailbox: Mailbox,
}

#[derive(Default)]
pub struct Roster {
    /// This server's connections, listed or not, by mailbox id.
    pub connections: BTreeMap<u64, Mailbox>,
    /// The connections to this server, by person and mailbox id.
    here: BTreeMap<(Person, u64), Connection>,
    /// The keys of `here`, after the name in lower case.
    by_name: BTreeSet<(String, Person, u64)>,
    connections_elsewhere: usize,
    /// The people on other servers, by their names in lower case.
    elsewhere: BTreeMap<(String, Person), Visitor>,
    people_elsewhere: BTreeMap<Person, Name>,
}

impl Roster {
    pub fn add(&mut self, mailbox: &Mailbox, name: &Name, since: Millis) {
        let Some(person) = name.person() else { return };
        self.by_name.insert((name.folded(), person, mailbox.id()));
        let connection = Connection { name: name.clone(), since, mailbox: mailbox.clone() };
        self.here.insert((person, mailbox.id()), connection);
    }

    pub fn remove(&mut self, mailbox: &Mailbox, name: &Name) {
        let Some(person) = name.person() else { return };
        if self.here.remove(&(person, mailbox.id())).is_some() {
            self.by_name.remove(&(name.folded(), person, mailbox.id()));
        }
    }

    /// How many connections all the servers have.
    pub fn all_connections(&self) -> usize {
        self.connections.len() + self.connections_elsewhere
    }

    pub fn all_here(&self) -> impl Iterator<Item = (&Name, &Mailbox)> {
        self.here.values().map(|connection| (&connection.name, &connection.mailbox))
    }

    /// The names in use on any server, some of them more than once.
    pub fn all_names(&self) -> impl Iterator<Item = &Name> {
        self.all_here().map(|(name, _)| name).chain(self.people_elsewhere.values())
    }

    fn of_person(&self, person: Person) -> impl Iterator<Item = &Connection> {
        self.here.range((person, 0)..=(person, u64::MAX)).map(|(_, connection)| connection)
    }

    fn of_name(&self, folded: &str) -> impl Iterator<Item = &Connection> {
        let alike = self.by_name.range((folded.to_owned(), Person::LOWEST, 0)..);
        let alike = alike.take_while(move |(name, ..)| name == folded);
        alike.filter_map(|&(_, person, id)| self.here.get(&(person, id)))
    }

    /// The connections to this server that something for that addressee goes to.
    pub(super) fn mailboxes(&self, addressee: &Addressee) -> Vec<&Mailbox> {
        match addressee {
            Addressee::Person(person) => self.of_person(*person).map(|it| &it.mailbox).collect(),
            Addressee::Called(name) => self.of_name(name).map(|it| &it.mailbox).collect(),
        }
    }

    /// What that person is called now, if they are connected to any server.
    pub fn name_of(&self, person: Person) -> Option<&Name> {
        let here = self.of_person(person).next().map(|connection| &connection.name);
        here.or_else(|| self.people_elsewhere.get(&person))
    }

    /// Those on any server who go by these letters, from the one who has had them longest.
    pub fn called(&self, name: &Name) -> Vec<Name> {
        let folded = name.folded();
        let others = self.elsewhere.range((folded.clone(), Person::LOWEST)..);
        let others = others.take_while(|((name, _), _)| *name == folded);
        // The mailbox's id breaks a tie, and those on other servers have none.
        let others = others.map(|(_, visitor)| ((visitor.since, 0), &visitor.name));
        let own = self.of_name(&folded).map(|it| ((it.since, it.mailbox.id()), &it.name));
        let mut found: Vec<_> = own.chain(others).collect();
        found.sort_by_key(|&(seniority, _)| seniority);
        found.into_iter().map(|(_, name)| name.clone()).collect()
    }

    /// A visitor for each connection to this server, in the order of their names.
    pub(super) fn visitors(&self, seats: &Seats) -> impl Iterator<Item = Visitor> {
        let connections =
            self.by_name.iter().filter_map(|&(_, person, id)| self.here.get(&(person, id)));
        connections.map(|Connection { name, since, mailbox }| Visitor {
            name: name.clone(),
            since: *since,
            game: seats.latest_game_of(mailbox.id()),
            rating: None,
        })
    }

    pub(super) fn adopt(&mut self, visitors: impl Iterator<Item = Visitor>, connections: usize) {
        self.connections_elsewhere = connections;
        self.elsewhere.clear();
        self.people_elsewhere.clear();
        for visitor in visitors {
            let Some(person) = visitor.name.person() else { continue };
            self.people_elsewhere.insert(person, visitor.name.clone());
            let game = visitor.game;
            let listed = self.elsewhere.entry((visitor.name.folded(), person)).or_insert(visitor);
            listed.game = listed.game.max(game);
        }
    }

    /// One page of those who have a name, each person once.
    pub(super) fn page(&self, number: u64, seats: &Seats) -> Page<Visitor> {
        let key = |visitor: &Visitor| (visitor.name.folded(), visitor.name.person());
        let mut own = self.visitors(seats).peekable();
        let mut others = self.elsewhere.values().peekable();
        let in_order = std::iter::from_fn(|| {
            let next_own = own.peek().map(key);
            let other =
                others.next_if(|other| next_own.as_ref().is_none_or(|own| key(other) < *own));
            other.cloned().or_else(|| own.next())
        });
        let mut named = in_order.filter(|visitor| !visitor.name.is_anonymous()).peekable();
        let each_once = std::iter::from_fn(|| {
            let mut visitor = named.next()?;
            while let Some(same) = named.next_if(|next| key(next) == key(&visitor)) {
                visitor.game = visitor.game.max(same.game);
            }
            Some(visitor)
        });
        Page::cut(each_once, number)
    }
}
