//! What a handler works with: the server's services, and one connection's own state.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parking_lot::{Mutex, MutexGuard};

use super::services::Services;
use super::session::Session;
use crate::domain::game::{Game, GameId, Name, Person, View};
use crate::protocol::{Failure, ScreenStart, Unavailable};
use crate::runtime::{METRICS, now};
use crate::server::limits::{Lane, Permit};
use crate::server::presence::{Mail, Mailbox, Push};

/// One connection, which is counted from `new` until it is dropped.
pub struct Client {
    pub services: Arc<Services>,
    pub permit: Arc<Permit>,
    pub mailbox: Mailbox,
    /// A ban held for this guest or its address when that was last looked up. Every command reads it,
    /// so it is kept outside the session's lock.
    pub(super) is_shut_out: AtomicBool,
    /// A handler that waits shares it with the news that comes meanwhile. Nothing else can reach it.
    session: Mutex<Session>,
}

impl Client {
    /// A new guest with no name.
    pub fn new(services: Arc<Services>, permit: Arc<Permit>) -> Client {
        let mailbox = Mailbox::new(permit.budget().cloned());
        services.presence.people.lock().connections.insert(mailbox.id(), mailbox.clone());
        METRICS.connections.inc();
        Client {
            services,
            permit,
            mailbox,
            is_shut_out: AtomicBool::new(false),
            session: Mutex::new(Session::new()),
        }
    }

    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock()
    }

    pub fn name(&self) -> Name {
        self.session().name.clone()
    }

    pub(super) fn person(&self) -> Result<Person, Unavailable> {
        self.name().person().ok_or(Unavailable::NoEntropy)
    }

    /// Goes by that name and person from now on, and can be reached by them.
    pub fn rename(&self, name: Name) {
        let before = std::mem::replace(&mut self.session().name, name.clone());
        self.session().is_listed = true;
        {
            let mut people = self.services.presence.people.lock();
            people.remove(&self.mailbox, &before);
            people.add(&self.mailbox, &name, now());
        }
        self.note_visit();
        self.refresh_agenda();
    }

    /// Lets others reach this person. Most programs never need that, and are spared the list.
    pub(super) fn be_listed(&self) {
        if self.session().is_listed { self.note_visit() } else { self.rename(self.name()) }
    }

    /// Has the address remember this person, so that a measure against them holds for its guests.
    pub fn note_visit(&self) {
        let (Some(budget), Some(person)) = (self.permit.budget(), self.name().person()) else {
            return;
        };
        let overview = self.services.overview.published();
        let is_restrained =
            |known| overview.as_ref().is_some_and(|it| it.club.restraint_by(known).holds(now()));
        budget.visitors.note(person, now(), is_restrained);
    }

    /// Has the agenda worked out again, after a change of the connection's own that it depends on.
    pub(super) fn refresh_agenda(&self) {
        if self.session().agenda.is_some() {
            self.mailbox.post(Mail::Push(Push::AgendaChanged));
        }
    }

    pub fn screen_start(&self) -> ScreenStart {
        let session = self.session();
        ScreenStart {
            face: self.services.face.load_full(),
            name: session.name.clone(),
            current: session.games.current,
            seats: session.games.ways_back(),
        }
    }

    pub fn has_muted(&self, speaker: &Name) -> bool {
        let overview = self.services.overview.published();
        overview.is_some_and(|overview| overview.club.people.has_muted(&self.name(), speaker))
    }

    /// The account's name, for something that `what` says needs one.
    pub(super) fn member(&self, what: &str) -> Result<Name, Failure> {
        Some(self.name()).filter(Name::is_account).ok_or_else(|| Failure::not_logged_in(what))
    }

    /// The game that a line named, or else the current one.
    pub(super) fn game(&self, named: Option<GameId>) -> Result<GameId, Failure> {
        named.or_else(|| self.session().games.current).ok_or_else(Failure::no_game)
    }

    pub(super) async fn view(&self, named: Option<GameId>) -> Result<View, Failure> {
        self.services.games.view(self.game(named)?).await
    }

    /// A game with its whole log. An address gets one at a time, since a long one is dear to copy and to
    /// read, and many could be asked for before the first was charged.
    pub(super) async fn copy_of(&self, game: GameId) -> Result<Game, Failure> {
        if game == GameId::UNLOGGED {
            return self
                .session()
                .unlogged
                .as_deref()
                .cloned()
                .ok_or_else(|| Failure::unknown_game(game));
        }
        let mut _place = None;
        if let Some(budget) = self.permit.budget() {
            _place = budget.enter_lane(Lane::Copy).await;
            budget.wait_for_turn().await;
        }
        self.services.games.copy(game).await
    }

    /// Runs a job that reads much, where it delays only others of its kind.
    pub(super) async fn search<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Unavailable> {
        self.services.searches.run(|_| job()).await
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if self.session().is_listed {
            self.note_visit();
        }
        let presence = &self.services.presence;
        self.services.herald.forget(&self.mailbox);
        presence.lobby.lock().remove(&self.mailbox.id());
        let mut people = presence.people.lock();
        people.remove(&self.mailbox, &self.name());
        people.connections.remove(&self.mailbox.id());
        METRICS.connections.dec();
    }
}
