//! Starting games: on one's own terms, with whoever is waiting, or again with the same opponent.

use std::sync::Arc;

use tokio::time::Instant;

use super::dispatch::{Plan, fresh_key};
use super::pending::Purpose;
use super::{Link, Session};
use crate::game::{
    Conditions, GameId, Key, Name, Opponent, Origin, Player, Refusal, Series, Setup, Sides, Start,
    Summary,
};
use crate::hall::index::Directory;
use crate::hall::{Joining, Op, Opening, Turn};
use crate::protocol::{Code, Denial, Failure, Seating, Seek};
use crate::rules::{Move, Seat};

/// A game that is about to be created.
pub(super) struct Draft {
    pub start: Start,
    pub seating: Seating,
    pub origin: Origin,
    /// Those that a fork begins with.
    pub moves: Vec<Move>,
}

impl Draft {
    pub fn new(start: Start, seating: Seating) -> Draft {
        Draft { start, seating, origin: Origin::Played, moves: Vec::new() }
    }
}

impl<L: Link> Session<L> {
    pub(super) fn allow_new_game(&self) -> Result<(), Failure> {
        let allowed = self.pass.allow_new_game(Instant::now());
        allowed.map_err(|wait| Failure::rate_limited("new games", wait))
    }

    /// The account of that name if there is one, and otherwise any guest who uses it.
    pub(super) async fn identify(&mut self, name: Name) -> Result<Name, Failure> {
        Ok(self.hall.house.clerk.account(&name).await?.map_or(name, |account| account.name))
    }

    pub(super) async fn open_game(&mut self, mut draft: Draft) -> Result<Plan, Failure> {
        if let Opponent::Named(name) = &mut draft.seating.conditions.opponent {
            *name = self.identify(name.clone()).await?;
            if name.is_same(&self.name) {
                return Err(Failure::new(
                    Code::BadArgument,
                    "That is you. For a solo game, leave out \"vs\".",
                ));
            }
        }
        self.create(draft, self.name.clone(), None).await
    }

    async fn create(
        &mut self,
        draft: Draft,
        name: Name,
        turn: Option<Turn>,
    ) -> Result<Plan, Failure> {
        let Draft { start, seating: Seating { seat, key, conditions, .. }, origin, moves } = draft;
        let mut setup =
            Setup { start, creator: Player { name, key: None }, seat, origin, conditions };
        check_can_be_rated(&setup)?;
        self.allow_new_game()?;
        self.check_room(None)?;
        let key = key.map_or_else(fresh_key, Ok)?;
        let game = self.hall.allot().await?;
        setup.creator.key = Some(key.hash(game));
        // The lines behind this one need not wait. If it fails, they find no such game.
        self.visits.current = Some(game);
        Ok(Plan::Ask(
            game,
            Op::Create(Box::new(Opening { setup, moves, _turn: turn })),
            Purpose::New { key },
        ))
    }

    pub(super) async fn play(
        &mut self,
        seek: Seek,
        chosen_key: Option<Key>,
    ) -> Result<Plan, Failure> {
        let Seek { variant, clock, is_rated } = seek;
        if is_rated {
            self.member("A rated game")?;
        }
        let conditions = Conditions { clock, is_rated, ..Conditions::default() };
        let turn = self.hall.matchmaking_turn().await;
        let (house, wanted) = (Arc::clone(&self.hall.house), conditions.clone());
        let find = move |directory: &Directory| {
            let suits = |it: &&Summary| {
                it.is_standard && it.variant() == variant && *it.conditions() == wanted
            };
            let hosts = directory
                .catalog
                .waiting()
                .filter(suits)
                .filter_map(|it| Some((it.game, it.host()?)));
            let present = hosts.filter(|&(game, (seat, _))| house.lobby.is_seated(game, seat));
            present.map(|(game, (_, name))| (game, name.clone())).take(1_000).collect::<Vec<_>>()
        };
        let open = self.hall.consult(find).await?;
        let is_others = |(game, host): &&(GameId, Name)| {
            self.visits.sides(*game).is_none() && !(host.is_account() && *host == self.name)
        };
        let own = open.iter().find_map(|&(game, _)| Some((game, self.visits.key(game)?.clone())));
        let (game, key) = match (open.iter().find(is_others), own) {
            (Some(&(game, _)), _) => (game, chosen_key.clone().map_or_else(fresh_key, Ok)?),
            // Asking twice opens no second game.
            (None, Some(own)) => own,
            (None, None) => {
                let draft =
                    Draft::new(variant.start(), Seating::at(Seat::First, chosen_key, conditions));
                return self.create(draft, self.name.clone(), Some(turn)).await;
            }
        };
        self.check_room(Some(game))?;
        if chosen_key.is_some() {
            self.allow_key_guess(game, Instant::now())?;
        }
        let joining = Joining { _turn: Some(turn), ..Joining::new(self.name.clone(), key.clone()) };
        let purpose =
            Purpose::Join { key, is_guess: chosen_key.is_some(), seek: Some(Box::new(seek)) };
        Ok(Plan::Ask(game, Op::Join(Box::new(joining)), purpose))
    }

    pub(super) async fn rematch(
        &mut self,
        game: Option<GameId>,
        key: Option<Key>,
    ) -> Result<Plan, Failure> {
        let old = self.fetch(game).await?;
        let (id, view) = (old.id(), old.view());
        let deny = |why| Failure::denied(id, why, Some(&view));
        let is_own = |&seat: &Seat| {
            !self.name.is_anonymous() && view.name(seat).is_some_and(|it| it.is_same(&self.name))
        };
        let by_key = self.visits.known_key(id).and_then(|key| old.sides_of(key));
        let sides = self.visits.sides(id).or(by_key).or_else(|| {
            Seat::BOTH.into_iter().find(is_own).filter(|_| !view.is_solo()).map(Sides::One)
        });
        let Sides::One(seat) = sides.ok_or_else(|| deny(Denial::NotSeated))? else {
            return Err(Failure::cannot(&view, "a solo game has no opponent"));
        };
        let names = view.name(seat).cloned().zip(view.name(seat.other()).cloned());
        let (own, rival) = names.ok_or_else(|| deny(Denial::Refused(Refusal::NotStarted)))?;
        view.outcome.ok_or_else(|| Failure::cannot(&view, "the game is not over"))?;
        if own.is_account() && own != self.name {
            return Err(Failure::not_logged_in("That rematch").at(&view));
        }

        let mut conditions =
            Conditions { series: Some(Series::Rematch(id)), ..view.conditions().clone() };
        if conditions.bot_level().is_none() {
            conditions.opponent = Opponent::Named(rival);
        }
        let turn = self.hall.matchmaking_turn().await;
        let find = move |directory: &Directory| {
            let offer =
                directory.catalog.waiting().find(|it| it.conditions().rematch_of() == Some(id))?;
            Some((offer.game, offer.host()?.0))
        };
        match self.hall.consult(find).await? {
            None => {
                let draft =
                    Draft::new(old.setup().start, Seating::at(seat.other(), key, conditions));
                self.create(draft, own, Some(turn)).await
            }
            Some((game, host)) if host == seat => {
                self.check_room(Some(game))?;
                let key = key.map_or_else(fresh_key, Ok)?;
                let joining = Joining {
                    is_rematch: true,
                    _turn: Some(turn),
                    ..Joining::new(own, key.clone())
                };
                Ok(Plan::Ask(
                    game,
                    Op::Join(Box::new(joining)),
                    Purpose::Join { key, is_guess: false, seek: None },
                ))
            }
            Some((game, _)) => {
                let message = format!("You have offered a rematch already. It is game {game}.");
                Err(Failure::new(Code::OfferOpen, message).at(&view))
            }
        }
    }
}

fn check_can_be_rated(setup: &Setup) -> Result<(), Failure> {
    let conditions = &setup.conditions;
    if !conditions.is_rated {
        Ok(())
    } else if conditions.bot_level().is_some()
        || conditions.challenged().is_some_and(|it| !it.is_account())
    {
        Err(Failure::not_allowed("That opponent has no account, so the game cannot be rated."))
    } else if !setup.creator.name.is_account() {
        Err(Failure::not_logged_in("A rated game"))
    } else if !setup.is_standard() {
        Err(Failure::not_allowed("A rated game begins at the usual start."))
    } else {
        Ok(())
    }
}
