//! Commands that study logged games: lists, replays, exports, forks and the explorer. Each runs when
//! all before it have been answered, so it sees what they did.

use std::time::Duration;

use tokio::time::Instant;

use super::dispatch::Plan;
use super::opponents::Draft;
use super::pending::Purpose;
use super::{Link, Session};
use crate::formats::records::{Format, export};
use crate::game::{Game, GameId, Name, Origin, Refusal, Status, Summary, Tour, View};
use crate::hall::{Op, Problem};
use crate::protocol::{Code, Denial, Failure, Notice, Own, Reply, Report, Step, Study};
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
        if matches!(study, Study::Explore { .. } | Study::Fork { .. } | Study::Hint) {
            self.check_is_in_no_rated_game().await?;
        }
        let reply = match study {
            Study::Hint => return self.hint(game).await.map(Plan::report),
            Study::Games { filter, own, page } => {
                let (is_invitation, name) = (self.is_invitation(), self.name.clone());
                let seats: Vec<GameId> = self.visits.seats().collect();
                let is_wanted = move |game: &Summary| match own {
                    None => true,
                    Some(Own::Invited) => is_invitation(game),
                    Some(Own::Mine) => {
                        let is_own = |it: &Name| name.is_account() && *it == name;
                        seats.contains(&game.game) || game.names.iter().flatten().any(is_own)
                    }
                };
                Reply::Games(
                    self.hall.consult(move |it| it.catalog.page(&filter, is_wanted, page)).await?,
                )
            }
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
                let game = game.or(self.focus().map(|tour| tour.game().id()));
                // Only this format grows with the log, so it is sent in parts.
                if let (Format::Jsonl, Some(game)) = (format, game.or(self.visits.current)) {
                    return Ok(Plan::Ask(game, Op::Look { moves: None }, Purpose::ExportLog));
                }
                let game = self.fetch(game).await?;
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
                let start = parent.setup().start;
                return self.open_game(Draft { start, seating, origin, moves: played }).await;
            }
        };
        Ok(Plan::reply(reply))
    }

    fn focus(&self) -> Option<&Tour> {
        self.replay.as_ref().filter(|replay| replay.is_in_focus).map(|replay| &replay.tour)
    }

    /// Help with any position could be help with the one that counts.
    async fn check_is_in_no_rated_game(&mut self) -> Result<(), Failure> {
        let account = self.login.as_ref().map(|_| self.name.clone());
        let seated: Vec<_> = self.visits.ways_back().into_iter().map(|(game, _)| game).collect();
        let rated = self.hall.consult(move |directory| {
            let own = account.iter().flat_map(|name| directory.catalog.unfinished_of(name));
            let mut games = own.chain(seated).filter_map(|game| directory.catalog.get(game));
            games
                .find(|it| it.conditions().is_rated && it.status() == Status::Playing)
                .map(|it| it.game)
        });
        match rated.await? {
            Some(game) => {
                Err(Failure::not_allowed(format_args!("Finish your rated game {game} first.")))
            }
            None => Ok(()),
        }
    }

    async fn hint(&mut self, game: Option<GameId>) -> Result<Report, Failure> {
        let (game, line) = self.line_in_view(game, None).await?;
        let view = game.view();
        if !(view.is_solo() || view.conditions().bot_level().is_some() || view.outcome.is_some()) {
            let why =
                "Hints are for solo games, games with the bot, and replays of finished games.";
            return Err(Failure::not_allowed(why).at(&view));
        }
        let seat = if line.must_pass() { line.turn().other() } else { line.turn() };
        let advice = self.hall.house.thinker.solve(Problem::hint(line)).await;
        let over = || Failure::denied(view.game, Denial::Refused(Refusal::GameOver), Some(&view));
        Ok(Report::Hint(Box::new(view.clone()), seat, advice.ok_or_else(over)?))
    }

    /// The named game as it stands, or else the current one.
    pub(super) async fn look(&mut self, game: Option<GameId>) -> Result<View, Failure> {
        let game = game.or(self.visits.current).ok_or_else(Failure::no_game)?;
        let answer = self.hall.ask(game, Op::Look { moves: None }).await;
        Ok(answer.map_err(|denied| Failure::denied(game, denied.why, None))?.update.view.clone())
    }

    pub(super) async fn fetch(&mut self, game: Option<GameId>) -> Result<Game, Failure> {
        let game = game.or(self.visits.current).ok_or_else(Failure::no_game)?;
        self.hall.game(game).await.map_err(|denied| Failure::denied(game, denied.why, None))
    }

    /// The named game up to `moves`, or else the replay's position, or else the current game's.
    async fn line_in_view(
        &mut self,
        game: Option<GameId>,
        moves: Option<u64>,
    ) -> Result<(Game, Line), Failure> {
        let toured = self.focus().filter(|_| game.is_none()).map(|it| (it.game().id(), it.line()));
        let game = self.fetch(toured.as_ref().map(|&(game, _)| game).or(game)).await?;
        if game.view().is_rated_in_play() {
            return Err(Failure::not_allowed("That is a rated game in play.").at(&game.view()));
        } else if let Some((_, line)) = toured {
            return Ok((game, line));
        }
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
