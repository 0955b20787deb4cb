//! What a handler works with: the server's services, and one connection's own state.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use tokio::sync::Semaphore;

use super::session::Session;
use crate::domain::game::{GameId, Name, Status, Summary, View};
use crate::protocol::text::sentences;
use crate::protocol::{Failure, Unavailable};
use crate::runtime::{METRICS, WorkerPool, now};
use crate::server::club::{Accounts, Matchmaking, Moderators, Talk, Tournaments};
use crate::server::games::{BotRunner, Router};
use crate::server::limits::Permit;
use crate::server::presence::{Mailbox, Presence};
use crate::server::projections::{Label, Overview, Positions, Projector};
use crate::server::reviews::Reviews;
use crate::store::Store;

pub struct Services {
    pub store: Arc<dyn Store>,
    pub overview: Arc<Projector<Overview>>,
    pub positions: Arc<Projector<Positions>>,
    pub presence: Arc<Presence>,
    pub games: Arc<Router>,
    pub bot: Arc<BotRunner>,
    pub reviews: Reviews,
    /// Followers take turns, so that they leave the store's threads and connections to players.
    pub feed_reads: Semaphore,
    pub accounts: Accounts,
    pub matchmaking: Matchmaking,
    pub moderators: Moderators,
    pub talk: Talk,
    pub tournaments: Arc<Tournaments>,
    /// For whatever reads every game or every account.
    pub searches: WorkerPool,
}

/// It is counted and listed from `new` until it is dropped.
pub struct Client {
    pub services: Arc<Services>,
    pub permit: Arc<Permit>,
    pub mailbox: Mailbox,
    /// A handler that waits shares it with the news that comes meanwhile. Nothing else can reach it.
    session: Mutex<Session>,
}

impl Client {
    pub fn new(services: Arc<Services>, permit: Arc<Permit>) -> Client {
        services.presence.people.lock().connections += 1;
        METRICS.connections.inc();
        Client { services, permit, mailbox: Mailbox::new(), session: Mutex::new(Session::new()) }
    }

    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock()
    }

    pub fn name(&self) -> Name {
        self.session().name.clone()
    }

    pub fn rename(&self, name: Name) {
        let before = std::mem::replace(&mut self.session().name, name.clone());
        self.services.presence.people.lock().rename(&self.mailbox, &before, &name);
    }

    /// The account's name, for something that `what` says needs one.
    pub(super) fn member(&self, what: &str) -> Result<Name, Failure> {
        Some(self.name()).filter(Name::is_account).ok_or_else(|| Failure::not_logged_in(what))
    }

    /// A silence holds for a name, for any connection that has had it, and for the guests at
    /// its address. A guest's ban silences the guests who were there already.
    pub(super) async fn check_may_speak(&self) -> Result<(), Failure> {
        let (name, overview) = (self.name(), self.services.overview.latest().await?);
        let of_address = self.permit.sanctions().filter(|_| !name.is_account());
        if of_address.as_ref().is_some_and(|it| it.ban > now()) {
            return Err(Failure::not_allowed("A moderator has banned your address for now."));
        }
        let of_address = of_address.and_then(|it| Some(it.silence.clone()?.0));
        let (former, silenced_as) = {
            let session = self.session();
            (session.former_names.clone(), session.silenced_as.clone())
        };
        let names = [Some(name), of_address, silenced_as].into_iter().flatten();
        let names = names.map(|it| it.folded()).chain(former.iter().cloned());
        let ends = names.map(|it| overview.club.moderation.silenced_until(&it));
        match ends.max().unwrap_or(0) {
            until if until <= now() => Ok(()),
            until => Err(Failure::not_allowed(format_args!(
                "A moderator has silenced you until {} UTC.",
                sentences::time(until)
            ))),
        }
    }

    /// Help with any position could be help with the one that counts. A slow game would rule out all
    /// study for weeks, so only its own positions are kept from its players.
    pub(super) async fn check_is_in_no_rated_game(&self) -> Result<(), Failure> {
        let overview = self.services.overview.latest().await?;
        let (name, seats) = (self.name(), self.session().games.ways_back());
        let of_account =
            overview.open.with(Label::OfAccount(name.folded())).rev().filter(|_| name.is_account());
        let own = of_account.chain(seats.into_iter().map(|(game, _)| game));
        let counts = |it: &&Summary| {
            it.conditions().is_rated && !it.conditions().is_slow() && it.status() == Status::Playing
        };
        match own.filter_map(|game| overview.open.get(game)).find(counts) {
            Some(rated) => Err(Failure::not_allowed(format_args!(
                "Finish your rated game {} first.",
                rated.game
            ))),
            None => Ok(()),
        }
    }

    /// The game that a line named, or else the current one.
    pub(super) fn game(&self, named: Option<GameId>) -> Result<GameId, Failure> {
        named.or_else(|| self.session().games.current).ok_or_else(Failure::no_game)
    }

    pub(super) async fn view(&self, named: Option<GameId>) -> Result<View, Failure> {
        self.services.games.view(self.game(named)?).await
    }

    /// Runs a job that may take long, where it delays only others of its kind.
    pub(super) async fn search<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Unavailable> {
        let _turn = self.permit.wait_to_search().await;
        self.services.searches.run(|_| job()).await
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.rename(Name::guest());
        self.services.presence.lobby.lock().remove(&self.mailbox.id());
        self.services.presence.people.lock().connections -= 1;
        METRICS.connections.dec();
    }
}
