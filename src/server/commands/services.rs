//! The parts of a server that every connection shares.

use std::sync::Arc;

use arc_swap::ArcSwap;
use tokio::sync::Semaphore;

use crate::protocol::Face;
use crate::server::club::{
    Accounts, Herald, Matchmaking, Moderators, Operator, People, Revisor, Talk, Tournaments,
};
use crate::server::games::{BotRunner, Router};
use crate::server::jobs::{Analyses, Reviews, Workers};
use crate::server::limits::Admission;
use crate::server::presence::Presence;
use crate::server::projections::{Archive, Overview, Positions, Projector};
use crate::store::Store;

pub struct Services {
    pub store: Arc<dyn Store>,
    /// `serve` sets it, and again when the notice is reloaded.
    pub face: ArcSwap<Face>,
    pub admission: Arc<Admission>,
    pub overview: Arc<Projector<Overview>>,
    pub archive: Arc<Projector<Archive>>,
    pub positions: Arc<Projector<Positions>>,
    pub presence: Arc<Presence>,
    pub games: Arc<Router>,
    pub bot: Arc<BotRunner>,
    pub analyses: Analyses,
    pub reviews: Reviews,
    /// For whatever reads many games, accounts or boards.
    pub searches: Arc<Workers>,
    /// Followers take turns, so that they leave the store's threads and connections to players.
    pub feed_reads: Semaphore,
    pub accounts: Accounts,
    pub herald: Arc<Herald>,
    pub matchmaking: Matchmaking,
    pub moderators: Moderators,
    pub operator: Operator,
    pub people: People,
    pub revisor: Revisor,
    pub talk: Talk,
    pub tournaments: Arc<Tournaments>,
}
