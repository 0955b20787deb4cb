//! Stepping through a game, by hand or at its own pace.

use std::time::Duration;

use tokio::time::Instant;

use super::client::Client;
use super::session::Replaying;
use crate::domain::game::{GameId, Replay, Scene};
use crate::protocol::{Code, Failure, ReplayStep, Reply};

pub async fn begin(
    client: &Client,
    named: Option<GameId>,
    shows_undone: bool,
) -> Result<Reply, Failure> {
    let game = client.services.games.copy(client.game(named)?).await?;
    let mut replay = Replay::new(game, shows_undone);
    if replay.game().outcome().is_some()
        && let Some(review) = client.services.reviews.kept(replay.game()).await
    {
        replay.review = client.check_is_in_no_rated_game().await.ok().map(|()| review);
    }
    let scene = Box::new(replay.scene());
    client.session().replay =
        Some(Box::new(Replaying { replay, is_in_focus: true, playback: None }));
    Ok(Reply::Scene(scene))
}

pub fn step(client: &Client, step: ReplayStep) -> Result<Reply, Failure> {
    let mut session = client.session();
    let none = || {
        Failure::new(Code::NoGame, "You are not replaying a game. Type \"replay\" and its number.")
    };
    let replaying = session.replay.as_mut().ok_or_else(none)?;
    let (here, steps) = (replaying.replay.step(), replaying.replay.steps());
    let count = |count: u64| usize::try_from(count).unwrap_or(usize::MAX);
    replaying.replay.go_to(match step {
        ReplayStep::Forward(by) => here.saturating_add(count(by)),
        ReplayStep::Back(by) => here.saturating_sub(count(by)),
        ReplayStep::To(to) if count(to) > steps => {
            return Err(Failure::cannot(
                &replaying.replay.game().view(),
                &format!("the last step is {steps}"),
            ));
        }
        ReplayStep::To(to) => count(to),
        ReplayStep::ToEnd => steps,
        ReplayStep::Auto { .. } if here == steps => 0,
        ReplayStep::Auto { .. } | ReplayStep::Pause => here,
    });
    (replaying.is_in_focus, replaying.playback) = (true, None);
    if let ReplayStep::Auto { speed } = step {
        replaying.schedule(Instant::now(), speed);
    }
    let scene = Box::new(replaying.replay.scene());
    Ok(if replaying.playback.is_some() { Reply::Playing(scene) } else { Reply::Scene(scene) })
}

/// The next step of a playback, if its time has come.
pub fn play_on(client: &Client) -> Option<Box<Scene>> {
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
