//! From a line to its place in the pipeline, and to an order for the hall where it needs one.

use tokio::time::Instant;

use super::gate::Secret;
use super::opponents::Draft;
use super::pending::{Asked, Local, Pending, Purpose};
use super::{Link, Phase, Session};
use crate::formats::lines::Line;
use crate::game::{Action, GameId, Key};
use crate::hall::{Joining, Op, Proof};
use crate::protocol::{
    Addressed, Code, Errand, Failure, Reply, Request, Step, Study, Unavailable, parse,
};

/// How a request will get its reply.
pub(super) enum Plan {
    Local(Local),
    Ask(GameId, Op, Purpose),
}

impl Plan {
    pub fn reply(reply: Reply) -> Plan {
        Plan::Local(Local::Reply(Box::new(reply)))
    }
}

pub fn fresh_key() -> Result<Key, Unavailable> {
    let mut random = [0; 10];
    getrandom::fill(&mut random).map_err(|_| Unavailable::CannotWrite)?;
    Ok(Key::from_random(random))
}

impl<L: Link> Session<L> {
    /// Queues exactly one reply for a line that is not blank.
    pub(super) async fn dispatch(&mut self, line: Line, now: Instant) {
        let was_current = self.visits.current;
        let plan = match self.understand(line, now) {
            Ok(Addressed { request: Request::New { start, seating }, .. }) => {
                Box::pin(self.open_game(Draft::new(start, *seating))).await
            }
            Ok(addressed) => match self.check_bans(&addressed).await {
                Ok(()) => self.plan(addressed, now),
                Err(why) => Err(why.into()),
            },
            Err(failure) => Err(failure),
        };
        self.enqueue(plan, was_current);
    }

    async fn check_bans(
        &mut self,
        Addressed { game, request }: &Addressed,
    ) -> Result<(), Unavailable> {
        match (game, request) {
            (Some(game), Request::Join { key: Some(_), .. } | Request::Resume { .. }) => {
                Box::pin(self.hall.refresh_bans(*game)).await
            }
            _ => Ok(()),
        }
    }

    /// Takes the seat that waits for this account, if the request can be for no other game.
    fn sit_where_expected(&mut self, named: Option<GameId>, request: &Request) {
        let is_idle = self.visits.current.is_none_or(|it| !self.visits.is_unfinished(it));
        let is_for_it = |&game: &GameId| match request {
            Request::Act { .. } if named.is_some() => named == Some(game),
            Request::Act { action: Action::Move(_) | Action::Resign, seen: None }
            | Request::Legal => named.is_none() && is_idle && self.pipeline.is_empty(),
            Request::Errand(errand) if matches!(**errand, Errand::MoveAt(..)) => {
                named.is_none() && is_idle && self.pipeline.is_empty()
            }
            _ => false,
        };
        if let Some(game) = self.visits.expected.filter(is_for_it)
            && self.check_room(Some(game)).is_ok()
        {
            let (was_current, proof) = (self.visits.current, Proof::Account(self.name.clone()));
            self.visits.expected = None;
            if named.is_none() {
                self.visits.current = Some(game);
            }
            let plan = Plan::Ask(game, Op::Resume { proof, after: None }, Purpose::Sit);
            self.enqueue(Ok(plan), was_current);
        }
    }

    pub(super) fn enqueue(&mut self, plan: Result<Plan, Failure>, was_current: Option<GameId>) {
        match plan.unwrap_or_else(|failure| Plan::reply(Reply::Failed(failure))) {
            Plan::Local(local) => drop(self.pipeline.push(Pending::Local(local))),
            Plan::Ask(game, op, purpose) => {
                if let Some(replay) = self.replay.as_mut() {
                    replay.is_in_focus &= matches!(
                        purpose,
                        Purpose::Board | Purpose::Log | Purpose::ExportLog | Purpose::Legal
                    );
                }
                let ticket =
                    self.pipeline.push(Pending::Asked(Asked { game, purpose, was_current }));
                self.order(game, op, ticket);
            }
        }
    }

    fn understand(&mut self, line: Line, now: Instant) -> Result<Addressed, Failure> {
        let parsed = line.map_err(Failure::from).and_then(|line| parse(&line));
        self.has_commanded |= parsed.is_ok();
        match (self.pass.allow_command(now), parsed) {
            // A program cannot read a refusal before its style is set, and anyone may leave.
            (_, Ok(free @ Addressed { request: Request::Style(_) | Request::Quit, .. })) => {
                Ok(free)
            }
            (Err(wait), _) => Err(Failure::rate_limited("commands", wait)),
            (Ok(()), parsed) => parsed,
        }
    }

    fn plan(
        &mut self,
        Addressed { game, request }: Addressed,
        now: Instant,
    ) -> Result<Plan, Failure> {
        self.sit_where_expected(game, &request);
        let is_in_replay = self.replay.as_ref().is_some_and(|it| it.is_in_focus);
        let answer = |is_yes| Local::Errand(None, Box::new(Errand::Answer(is_yes)));
        let local = match request {
            Request::NextOrNo if is_in_replay => {
                Local::Study(game, Box::new(Study::Step(Step::Forward(1))))
            }
            Request::NextOrNo => Local::Errand(game, Box::new(Errand::Answer(false))),
            Request::Act { action: Action::Accept, seen: None } if game.is_none() => answer(true),
            Request::Act { action: Action::Decline, seen: None } if game.is_none() => answer(false),
            Request::Study(study) => Local::Study(game, study),
            Request::Style(style) => Local::Style(style),
            Request::Colour(colour) => Local::Colour(colour),
            Request::Ping => return Ok(Plan::reply(Reply::Pong)),
            Request::Help(topic) => return Ok(Plan::reply(Reply::Help(topic))),
            Request::Errand(errand) => Local::Errand(game, errand),
            Request::Quit => {
                self.phase = Phase::Closing(None);
                Local::Quit
            }
            Request::Act { action: Action::Undo { .. }, .. } if game.is_none() && is_in_replay => {
                let ways = "In a replay, type \"back\". To undo in a game, put its number first, as in 7: undo";
                return Err(Failure::new(Code::BadArgument, ways));
            }
            _ => {
                let game = game.or(self.visits.current).ok_or_else(Failure::no_game)?;
                let (op, purpose) = self.plan_for_game(game, request, now)?;
                return Ok(Plan::Ask(game, op, purpose));
            }
        };
        Ok(Plan::Local(local))
    }

    pub(super) fn plan_for_game(
        &mut self,
        game: GameId,
        request: Request,
        now: Instant,
    ) -> Result<(Op, Purpose), Failure> {
        if matches!(request, Request::Join { .. } | Request::Resume { .. } | Request::Watch { .. })
        {
            self.check_room(Some(game))?;
        }
        if matches!(
            request,
            Request::Join { key: Some(_), .. } | Request::Resume { key: Some(_), .. }
        ) {
            self.allow_key_guess(game, now)?;
        }
        let look = Op::Look { moves: None };
        Ok(match request {
            Request::Join { key, seen } => {
                let (is_guess, key) = (key.is_some(), key.map_or_else(fresh_key, Ok)?);
                let joining = Joining { seen, ..Joining::new(self.name.clone(), key.clone()) };
                (Op::Join(Box::new(joining)), Purpose::Join { key, is_guess, seek: None })
            }
            Request::Resume { key, after } => {
                let keyless = || {
                    Failure::new(
                        Code::BadArgument,
                        format!("Expected a key. Type \"resume {game} KEY\", or log in."),
                    )
                };
                let (is_guess, key) =
                    (key.is_some(), key.or_else(|| self.visits.known_key(game).cloned()));
                let proof = match &key {
                    Some(key) => Proof::Key(key.clone()),
                    None => Proof::Account(self.member("That").map_err(|_| keyless())?),
                };
                (Op::Resume { proof, after }, Purpose::Resume { key, is_guess, after })
            }
            Request::Claim { seen } => (Op::Claim { seen }, Purpose::Act { is_move: false }),
            Request::Watch { after } => (Op::Watch { after }, Purpose::Watch { after }),
            Request::Act { action, seen } => (
                Op::Act { action, seen },
                Purpose::Act { is_move: matches!(action, Action::Move(_)) },
            ),
            Request::Run { moves, seen } => {
                (Op::Run { moves, seen }, Purpose::Act { is_move: true })
            }
            Request::Leave => {
                self.visits.current.take_if(|current| *current == game);
                (Op::Leave, Purpose::Leave)
            }
            Request::Board { moves } => (Op::Look { moves }, Purpose::Board),
            Request::Choose => (look, Purpose::Choose),
            Request::Legal => (look, Purpose::Legal),
            Request::OffBoard => (look, Purpose::OffBoard),
            Request::Log => (look, Purpose::Log),
            _ => return Err(Failure::no_game()),
        })
    }

    pub(super) fn allow_key_guess(&mut self, game: GameId, now: Instant) -> Result<(), Failure> {
        let allowed = self.pass.allow_guess(Secret::Key(game), now);
        allowed.map_err(|wait| Failure::rate_limited("wrong keys", wait))
    }

    /// Checks that the connection can be at one more game, which is `game` or a new one.
    pub(super) fn check_room(&self, game: Option<GameId>) -> Result<(), Failure> {
        let most = self.pass.limits().games_per_connection;
        let at_games = self.visits.unfinished() + self.pipeline.arrivals();
        let leaves_one = || self.pipeline.departures().any(|left| self.visits.is_unfinished(left));
        let has_room = at_games < most || (at_games == most && leaves_one());
        match has_room || game.is_some_and(|game| self.visits.includes(game)) {
            true => Ok(()),
            false => Err(Failure::too_many_games(most)),
        }
    }
}
