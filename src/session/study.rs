//! Commands that study logged games: lists, replays, exports, forks and the explorer. Each runs when
//! all before it have been answered, so it sees what they did.

use std::time::Duration;

use tokio::time::Instant;

use super::dispatch::Plan;
use super::{Link, Session};
use crate::formats::records::export;
use crate::game::{Game, GameId, Origin, Tour};
use crate::protocol::{Code, Denial, Failure, Notice, Reply, Step, Study};
use crate::rules::{Line, Position, othello};

/// The game that a connection is stepping through.
pub struct Replay {
    tour: Tour,
    /// `explore` and `fork` mean this position rather than the current game's.
    pub is_in_focus: bool,
    /// When the next step is shown by itself, and at how many times the original pace.
    playback: Option<(Instant, u32)>,
}

impl Replay {
    pub fn next_due(&self) -> Option<Instant> {
        self.playback.map(|(due, _)| due)
    }

    /// Times are counted from `from` and not from now, so that delays do not add up.
    fn schedule(&mut self, from: Instant, speed: u32) {
        let pause = self.tour.pause().map(|pause| Duration::from_millis(pause) / speed);
        self.playback = pause.and_then(|pause| Some((from.checked_add(pause)?, speed)));
    }
}

fn no_replay() -> Failure {
    Failure::new(Code::NoGame, "You are not replaying a game. Type \"replay\" and its number.")
}

impl<L: Link> Session<L> {
    pub(super) async fn study(
        &mut self,
        game: Option<GameId>,
        study: Study,
    ) -> Result<Plan, Failure> {
        let reply = match study {
            Study::Games { filter, page } => Reply::Games(self.hall.games(filter, page).await?),
            Study::Replay { shows_undone } => {
                let tour = Tour::new(self.fetch(game).await?, shows_undone);
                Reply::Scene(Box::new(
                    self.replay
                        .insert(Box::new(Replay { tour, is_in_focus: true, playback: None }))
                        .tour
                        .scene(),
                ))
            }
            Study::Step(step) => self.step(step)?,
            Study::Export(format) => {
                let game = self.fetch(game.or(self.focus().map(|tour| tour.game().id()))).await?;
                let text =
                    export(&game, format).map_err(|why| Failure::cannot(&game.view(), why))?;
                let (before, after) = format.frame(game.kind(), 1);
                Reply::Export(Box::new(game.view()), before + &text + after)
            }
            Study::Explore { position, page } => {
                let position = match position {
                    Some(position) => position,
                    None if game.or(self.visits.current).is_none() && self.focus().is_none() => {
                        othello::Position::START
                    }
                    None => match self.line_in_view(game, None).await? {
                        (_, line) if let Position::Othello(position) = line.position() => position,
                        (game, _) => {
                            return Err(Failure::cannot(
                                &game.view(),
                                "only Othello can be explored",
                            ));
                        }
                    },
                };
                Reply::Explored(Box::new(self.hall.explore(position, page).await?))
            }
            Study::Fork { moves, seating } => {
                let (parent, line) = self.line_in_view(game, moves).await?;
                let played: Vec<_> = line.moves().iter().map(|&(_, played)| played).collect();
                let origin = Origin::Forked { parent: parent.id(), moves: played.len() as u8 };
                let seating = seating.for_kind(parent.kind())?;
                return self.plan_game(parent.setup().start, seating, origin, played).await;
            }
        };
        Ok(Plan::reply(reply))
    }

    fn focus(&self) -> Option<&Tour> {
        self.replay.as_ref().filter(|replay| replay.is_in_focus).map(|replay| &replay.tour)
    }

    async fn fetch(&mut self, game: Option<GameId>) -> Result<Game, Failure> {
        let game = game.or(self.visits.current).ok_or_else(Failure::no_game)?;
        self.hall.game(game).await.map_err(|denied| Failure::denied(game, denied.why, None))
    }

    /// The named game up to `moves`, or else the replay's position, or else the current game's.
    async fn line_in_view(
        &mut self,
        game: Option<GameId>,
        moves: Option<u64>,
    ) -> Result<(Game, Line), Failure> {
        if let (None, Some(tour)) = (game, self.focus()) {
            return Ok((tour.game().clone(), tour.line()));
        }
        let game = self.fetch(game).await?;
        let line = game.line_after(moves).map_err(|refusal| {
            Failure::denied(game.id(), Denial::Refused(refusal), Some(&game.view()))
        })?;
        Ok((game, line))
    }

    fn step(&mut self, step: Step) -> Result<Reply, Failure> {
        let replay = self.replay.as_mut().ok_or_else(no_replay)?;
        let (here, steps) = (replay.tour.step(), replay.tour.steps());
        let count = |count: u64| usize::try_from(count).unwrap_or(usize::MAX);
        replay.tour.go_to(match step {
            Step::Forward(by) => here.saturating_add(count(by)),
            Step::Back(by) => here.saturating_sub(count(by)),
            Step::To(to) if count(to) > steps => {
                return Err(Failure::cannot(
                    &replay.tour.game().view(),
                    &format!("the last step is {steps}"),
                ));
            }
            Step::To(to) => count(to),
            Step::ToEnd => steps,
            Step::Auto { .. } if here == steps => 0,
            Step::Auto { .. } | Step::Pause => here,
        });
        (replay.is_in_focus, replay.playback) = (true, None);
        if let Step::Auto { speed } = step {
            replay.schedule(Instant::now(), speed);
        }
        let scene = Box::new(replay.tour.scene());
        Ok(if replay.playback.is_some() { Reply::Playing(scene) } else { Reply::Scene(scene) })
    }

    /// Shows the next step of a playback, whose time has come.
    pub(super) fn play_on(&mut self) {
        if let Some(replay) = &mut self.replay
            && let Some((due, speed)) = replay.playback
        {
            replay.tour.go_to(replay.tour.step() + 1);
            replay.schedule(due, speed);
            self.printer.notice(&Notice::Scene(Box::new(replay.tour.scene())), &[]);
            self.last_active = Instant::now();
        }
    }
}
