//! Challenges and rematch offers: sending, finding and answering them.

use std::collections::BTreeSet;

use tokio::time::Instant;

use super::dispatch::Plan;
use super::pending::Purpose;
use super::{Link, Session};
use crate::game::{Action, Filter, GameId, Name, Refusal, Sides, Status, Summary, View};
use crate::hall::Op;
use crate::hall::index::Directory;
use crate::protocol::{Code, Denial, Failure, Request, Seek, Style, Word};

impl<L: Link> Session<L> {
    /// Tells whoever a game that was just created is meant for.
    pub(super) fn invite(&self, view: &View) -> Option<()> {
        let conditions = view.conditions();
        let seek = Seek {
            variant: view.variant(),
            clock: conditions.clock,
            is_rated: conditions.is_rated,
        };
        let (from, formerly) = (view.name(view.host()?)?.clone(), self.former_names.clone());
        let word = Word::Challenge {
            game: view.game,
            from,
            formerly,
            seek,
            rematch_of: conditions.rematch_of(),
        };
        self.hall.tell_challenged(view, word);
        Some(())
    }

    /// The test for a game that waits for this connection, from somebody who is not muted.
    pub(super) fn is_invitation(&self) -> impl Fn(&Summary) -> bool + Send + use<L> {
        let (name, muted) = (self.name.clone(), self.muted.clone());
        let seats: BTreeSet<GameId> = self.visits.seats().collect();
        move |game| {
            let is_old_rival =
                || game.conditions().rematch_of().is_some_and(|old| seats.contains(&old));
            let is_for_me = |called: &Name| {
                (!name.is_anonymous() && name.answers_to(called))
                    || (!called.is_account() && is_old_rival())
            };
            game.status() == Status::Waiting
                && game.conditions().challenged().is_some_and(is_for_me)
                && !seats.contains(&game.game)
                && game.host().is_some_and(|(_, host)| !muted.contains(&host.folded()))
        }
    }

    /// An offer in the current game comes first. A program in a game means only that, even if the
    /// offer has just lapsed.
    pub(super) async fn answer(
        &mut self,
        named: Option<GameId>,
        is_yes: bool,
    ) -> Result<Plan, Failure> {
        let (game, mut invitations) = (named.or(self.visits.current), Vec::new());
        let view = self.look(game).await.ok();
        let is_about_offer = view.is_some_and(|view| {
            let own = self.visits.sides(view.game).and_then(Sides::seat);
            let is_offered = view.offer.is_some_and(|offer| own == Some(offer.seat.other()));
            is_offered || (self.printer.style == Style::Json && view.status == Status::Playing)
        });
        if !is_about_offer {
            let is_invitation = self.is_invitation();
            let find = move |Directory { catalog, .. }: &Directory| {
                let open = catalog.waiting().filter(|it| named.is_none_or(|game| game == it.game));
                open.filter(|it| is_invitation(it)).take(2).cloned().collect()
            };
            invitations = self.hall.consult(find).await?;
        }
        match (&invitations[..], game) {
            ([only], _) if is_yes => self.take_up(only).await,
            ([only], _) => self.turn_down(Some(only.game)).await,
            ([Summary { game, .. }, ..], _) => {
                let verb = if is_yes { "accept" } else { "decline" };
                let ways = format!(
                    "You have several invitations. Type \"games invited\", or name one: {verb} {game}"
                );
                Err(Failure::new(Code::BadArgument, ways))
            }
            ([], Some(game)) => {
                let action = if is_yes { Action::Accept } else { Action::Decline };
                self.ask_game(game, Request::Act { action, seen: None })
            }
            ([], None) => Err(Failure::new(
                Code::NoGame,
                "You are not at a game, and have no invitation to answer.",
            )),
        }
    }

    pub(super) fn ask_game(&mut self, game: GameId, request: Request) -> Result<Plan, Failure> {
        let (op, purpose) = self.plan_for_game(game, request, Instant::now())?;
        Ok(Plan::Ask(game, op, purpose))
    }

    async fn take_up(&mut self, open: &Summary) -> Result<Plan, Failure> {
        match open.conditions().rematch_of() {
            Some(old) => self.rematch(Some(old), None).await,
            None => self.ask_game(open.game, Request::Join { key: None, seen: None }),
        }
    }

    /// An invitation from that player comes before a game that is open to anyone.
    pub(super) async fn join_player(&mut self, host: Name) -> Result<Plan, Failure> {
        let (is_invitation, folded) = (self.is_invitation(), host.folded());
        let find = move |Directory { catalog, .. }: &Directory| {
            let own = catalog
                .waiting()
                .filter(|it| it.host().is_some_and(|(_, name)| name.folded() == folded));
            let open = own.filter(|it| is_invitation(it) || it.conditions().challenged().is_none());
            open.max_by_key(|it| is_invitation(it)).cloned()
        };
        let none = || {
            let ways = format!("{host} has no open game. To invite them, type: challenge {host}");
            Failure::new(Code::UnknownGame, ways)
        };
        let open = self.hall.consult(find).await?.ok_or_else(none)?;
        self.take_up(&open).await
    }

    pub(super) async fn watch_player(&mut self, player: Name) -> Result<Plan, Failure> {
        let filter = Filter {
            player: Some(player.to_string()),
            status: Some(Status::Playing),
            ..Filter::default()
        };
        let find = move |it: &Directory| it.catalog.games(&filter).next_back().map(|it| it.game);
        let none = || {
            Failure::new(
                Code::UnknownGame,
                format!("{player} has no game in play. Type \"games\" for a list."),
            )
        };
        let game = self.hall.consult(find).await?.ok_or_else(none)?;
        self.ask_game(game, Request::Watch { after: None })
    }

    pub(super) async fn turn_down(&mut self, game: Option<GameId>) -> Result<Plan, Failure> {
        let view = self.look(game).await?;
        let name = match view.conditions().rematch_of() {
            Some(old)
                if self.visits.seats().any(|it| it == old)
                    && self.visits.sides(view.game).is_none() =>
            {
                let rival = view.conditions().challenged().cloned();
                rival.filter(|rival| !rival.is_account() || *rival == self.name)
            }
            _ => Some(self.name.clone()).filter(|name| !name.is_anonymous()),
        };
        let refusal =
            || Failure::denied(view.game, Denial::Refused(Refusal::NotChallenged), Some(&view));
        let op = Op::TurnDown(name.ok_or_else(refusal)?);
        Ok(Plan::Ask(view.game, op, Purpose::Act { is_move: false }))
    }
}
