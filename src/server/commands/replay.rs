//! Stepping through a game, by hand or at its own pace.

use std::time::Duration;

use tokio::time::Instant;

use super::client::Client;
use super::session::Replaying;
use super::{in_view, job};
use crate::domain::game::{GameId, Replay, Scene};
use crate::protocol::{Code, Failure, Pasted, ReplayStep, Reply};
use crate::server::jobs::EngineUse;

/// The memory that a replay takes for an event: the event itself, and its step.
const BYTES_AN_EVENT: usize = 100;

pub async fn begin(
    client: &Client,
    named: Option<GameId>,
    pasted: Option<Pasted>,
    shows_undone: bool,
) -> Result<Reply, Failure> {
    let named = in_view::keep(client, named, pasted);
    // With no game named it is the board's line, or else the current game, and never another replay's.
    let is_of_board = named.is_none() && client.session().analysis.is_some();
    let game =
        in_view::game(client, if is_of_board { None } else { Some(client.game(named)?) }).await?;
    in_view::keep_if_unlogged(client, &game);
    client.permit.check_memory()?;
    let _held = client.permit.hold(game.log().len() * BYTES_AN_EVENT + game.chat_bytes() as usize);
    let mut replay = Replay::new(game, shows_undone);
    if replay.game().can_be_reviewed()
        && let Some(review) = client.services.reviews.kept(replay.game()).await
        && job::check_may_have_help(client, EngineUse::WholeGame(replay.game().line()))
            .await
            .is_ok()
    {
        replay.review = Some(review);
    }
    let scene = Box::new(replay.scene());
    client.session().analysis = None;
    client.session().replay =
        Some(Box::new(Replaying { replay, is_in_focus: true, playback: None, _held }));
    Ok(Reply::Scene(scene))
}

fn no_replay() -> Failure {
    Failure::new(Code::NoGame, "You are not replaying a game. Type \"replay\" and its number.")
}

fn count(number: u64) -> usize {
    usize::try_from(number).unwrap_or(usize::MAX)
}

fn existing_step(replay: &Replay, step: u64) -> Result<usize, Failure> {
    let last = replay.steps();
    if count(step) > last {
        return Err(Failure::cannot(&replay.game().view(), &format!("the last step is {last}")));
    }
    Ok(count(step))
}

/// A replay holds a copy of its game, in which a name may since have changed.
fn bring_up_to_date(client: &Client) {
    if let Some(replaying) = &mut client.session().replay {
        let revisions = client.services.store.revisions();
        replaying.replay.rename(&|name, at| revisions.name(name, at));
    }
}

/// Shows a range of steps, and leaves the replay where it is.
pub async fn steps(client: &Client, from: u64, to: Option<u64>) -> Result<Reply, Failure> {
    bring_up_to_date(client);
    let session = client.session();
    let replay = &session.replay.as_ref().ok_or_else(no_replay)?.replay;
    let from = existing_step(replay, from)?;
    let to = to.map_or(usize::MAX, count).min(replay.steps());
    let scenes = replay.scenes(from..=to);
    let has_more = from + scenes.len() <= to;
    Ok(Reply::Scenes { scenes, has_more })
}

pub fn step(client: &Client, step: ReplayStep) -> Result<Reply, Failure> {
    bring_up_to_date(client);
    let mut session = client.session();
    let replaying = session.replay.as_mut().ok_or_else(no_replay)?;
    let here = replaying.replay.step();
    let steps = replaying.replay.steps();
    replaying.replay.go_to(match step {
        ReplayStep::Forward(by) => here.saturating_add(count(by)),
        ReplayStep::Back(by) => here.saturating_sub(count(by)),
        ReplayStep::To(to) => existing_step(&replaying.replay, to)?,
        ReplayStep::ToEnd => steps,
        ReplayStep::Auto { .. } if here == steps => 0,
        ReplayStep::Auto { .. } | ReplayStep::Pause | ReplayStep::ToMainLine => here,
    });
    replaying.is_in_focus = true;
    replaying.playback = None;
    if let ReplayStep::Auto { speed } = step {
        replaying.schedule(Instant::now(), speed);
    }
    let scene = Box::new(replaying.replay.scene());
    Ok(if replaying.playback.is_some() { Reply::Playing(scene) } else { Reply::Scene(scene) })
}

/// The next step of a playback, if its time has come.
pub fn play_on(client: &Client) -> Option<Box<Scene>> {
    bring_up_to_date(client);
    let mut session = client.session();
    let replaying = session.replay.as_mut()?;
    let (due, speed) = replaying.playback.filter(|&(due, _)| due <= Instant::now())?;
    replaying.replay.go_to(replaying.replay.step() + 1);
    replaying.schedule(due, speed);
    Some(Box::new(replaying.replay.scene()))
}

impl Replaying {
    /// Times are counted from `from` and not from now, so that delays do not add up.
    fn schedule(&mut self, from: Instant, speed: u32) {
        let pause = self.replay.pause().map(|pause| Duration::from_millis(pause) / speed);
        self.playback = pause.and_then(|pause| Some((from.checked_add(pause)?, speed)));
    }
}
