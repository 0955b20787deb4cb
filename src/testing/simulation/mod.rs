//! The whole server, from the codec down to a fake disk, through the crashes, disk faults and steps
//! of the wall clock that a seed decides.

mod agenda;
mod connection;
mod guest;
mod isolation;
mod life;
mod member;
mod moderator;
mod oracle;
mod organiser;
mod player;
mod scenario;
mod talker;
mod tally;
mod tests;
mod timeline;
mod wall_clock;

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use agenda::Agendas;
use fastrand::Rng;
use futures_util::FutureExt;
use life::{Life, outlasts_run};
use oracle::{History, Oracle, PROMPT_MS, stream_lengths};
use scenario::Clients;
use tally::{Seen, Tally};
use timeline::{LONG_OUTAGE_MS, Timeline};
use tokio::time::{Instant, sleep};

use crate::domain::game::Millis;
use crate::domain::tournament::Stage;
use crate::runtime::{clock, now, simulated};
use crate::server::projections::{Label, OpenGame};
use crate::store::StoreError;
use crate::store::file::fake::{FakeDisk, FakeStore, Faults};

/// The error is the promise that was broken.
type Checked<T = ()> = Result<T, String>;

const LIVES: u32 = 4;
/// Enough for clocks that are held for an hour, and then for every round of a tournament.
const MOST_WAITS_TO_SETTLE: u32 = 4_000;
const HOUR_MS: Millis = 3_600_000;
/// It makes a game with no clock dormant, and ends a guest's ban.
const DAY_LONG_OUTAGE_MS: Millis = 25 * HOUR_MS;
/// A step of this size lasts through a restart. A longer one would hold the clocks for longer, and
/// a run would spend its time on their heartbeats.
const LASTING_STEP_MS: i64 = 120_000;
/// A step of this size is put right before the next process starts.
const PASSING_STEP_MS: i64 = 24 * HOUR_MS as i64;

struct Run {
    random: Rng,
    shards: usize,
    disk: FakeDisk,
    clients: Clients,
    oracle: RefCell<Oracle>,
    timeline: Timeline,
    /// The step of the wall clock that the next process will find.
    lasting_step: i64,
}

/// Runs one seed. Gives what happened, and the disk as it was left.
fn simulate(seed: u64, shards: usize, skips_syncs: bool) -> Checked<(Tally, FakeDisk)> {
    let mut random = Rng::with_seed(seed);
    let (disk, clients) = (FakeDisk::new(random.u64(..)), Clients::choose(&mut random));
    let (oracle, timeline) = (RefCell::default(), Timeline::default());
    let mut run = Run { random, shards, disk, clients, oracle, timeline, lasting_step: 0 };
    if run.clients.have_accounts() {
        let store = FakeStore::open(&run.disk, seed).unwrap();
        in_paused_time(member::register_all(&store));
    }
    for life in 1..=LIVES {
        // The last life has no faults, so that all that is owed can be done.
        let faults = if life < LIVES { choose_faults(&mut run.random) } else { Faults::default() };
        run.live(Faults { skips_syncs, ..faults }, life == LIVES)?;
    }
    let mut tally = run.oracle.into_inner().tally;
    let files = run.disk.folder().list().unwrap();
    tally.note_if(files.iter().any(|name| name.starts_with("torn-")), Seen::TornBatch);
    Ok((tally, run.disk))
}

/// The tasks that are left are dropped where they stand, as in a crash.
fn in_paused_time<T>(work: impl Future<Output = T>) -> T {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    builder.enable_time().start_paused(true).build().unwrap().block_on(work)
}

fn choose_faults(random: &mut Rng) -> Faults {
    Faults {
        dies_in: (random.u8(..4) > 0).then(|| random.u32(..80)),
        write_error_odds: (random.u8(..5) == 0).then_some(25),
        sync_error_odds: (random.u8(..5) == 0).then_some(25),
        free_bytes: (random.u8(..5) == 0).then(|| random.usize(..700)),
        skips_syncs: false,
    }
}

fn choose_downtime(random: &mut Rng) -> Millis {
    match random.u8(..30) {
        0 => LONG_OUTAGE_MS + random.u64(1..5_000),
        1..15 => random.u64(1..500),
        _ => random.u64(500..5_000),
    }
}

fn choose_step(random: &mut Rng) -> i64 {
    match random.u8(..24) {
        0 => LASTING_STEP_MS,
        1..4 => -LASTING_STEP_MS,
        4..7 => PASSING_STEP_MS,
        7..10 => -PASSING_STEP_MS,
        _ => 0,
    }
}

impl Run {
    /// One process, from its start to its crash.
    fn live(&mut self, faults: Faults, is_last: bool) -> Checked {
        self.disk.restart(faults);
        match FakeStore::open(&self.disk, self.random.u64(..)).map(Arc::new) {
            Ok(store) => {
                let can_fail = faults.write_error_odds.or(faults.sync_error_odds).is_some();
                let is_healthy = !can_fail && faults.free_bytes.is_none();
                in_paused_time(self.serve(&store, is_healthy, is_last))?;
                if !is_last && self.random.u8(..4) == 0 {
                    let _ = store.close();
                }
            }
            Err(StoreError::Io { .. }) if !is_last => {
                self.oracle.get_mut().tally.note(Seen::FailedStart);
            }
            Err(error) => return Err(format!("the server did not start: {error}")),
        }
        if self.random.bool() {
            self.disk.lose_power();
        }
        Ok(())
    }

    async fn serve(&mut self, store: &Arc<FakeStore>, is_healthy: bool, is_last: bool) -> Checked {
        self.oracle.get_mut().check_none_lost(&**store).await?;

        let (downtime, step) = (self.pass_downtime(), std::mem::take(&mut self.lasting_step));
        let start =
            self.timeline.begin(downtime, step, is_healthy, stream_lengths(&**store).await?);
        let started = Instant::now();
        simulated::begin(start, Some(self.random.u64(..)));
        let (life, mut tasks) = Life::begin(store.clone(), self.shards).await;
        tokio::select! {
            biased;
            () = store.death.cancelled() => {}
            why = tasks.failure() => return Err(why),
            acted = self.let_clients_act(&life) => acted?,
        }
        let agendas = if is_last { self.wind_down(&life).await? } else { Agendas::new() };
        self.timeline.end_after(started.elapsed().as_millis() as Millis);
        life.check_no_panic()?;
        if is_last {
            let oracle = self.oracle.get_mut();
            let history =
                History::read_beside(&life.services, &self.timeline, &mut oracle.tally).await?;
            oracle.check(&history, &self.clients.players, &agendas, &self.timeline)?;
        }
        Ok(())
    }

    /// Gives the time for which no server has run.
    fn pass_downtime(&mut self) -> Millis {
        // After a day's outage a running clock would be held for an hour.
        if !self.clients.have_running_clocks() && self.random.u8(..4) == 0 {
            self.oracle.get_mut().talk.doubt_guests_bans();
            DAY_LONG_OUTAGE_MS
        } else {
            choose_downtime(&mut self.random)
        }
    }

    /// Returns when the process is due to crash. Meanwhile the server may write its checkpoints, and
    /// the wall clock may be stepped.
    async fn let_clients_act(&mut self, life: &Life) -> Checked {
        let mut within = |millis| Duration::from_millis(self.random.u64(millis));
        let (length, checkpoint_in, step_in) =
            (within(200..2_000), within(0..3_000), within(0..1_000));
        let step = choose_step(&mut self.random);
        let checkpoint = async {
            sleep(checkpoint_in).await;
            life.services.overview.checkpoint().await;
            life.services.positions.checkpoint().await;
            self.oracle.borrow_mut().tally.note(Seen::Checkpoint);
        };
        let step_wall_clock = async {
            sleep(step_in).await;
            simulated::step_wall_clock(step);
            if step.abs() == LASTING_STEP_MS {
                self.lasting_step = step;
            }
            let tally = &mut self.oracle.borrow_mut().tally;
            tally.note_if(step > 0, Seen::StepForward);
            tally.note_if(step < 0, Seen::StepBack);
        };
        let around = scenario::Surroundings { life, disk: &self.disk, oracle: &self.oracle };
        tokio::select! {
            biased;
            () = sleep(length) => Ok(()),
            () = checkpoint.then(|()| std::future::pending()) => Ok(()),
            () = step_wall_clock.then(|()| std::future::pending()) => Ok(()),
            Err(broken) = self.clients.act(around) => Err(broken),
        }
    }

    /// Lets the server do all that it owes, and gives everybody's agenda as it is then.
    async fn wind_down(&mut self, life: &Life) -> Checked<Agendas> {
        // An idle server follows the wall clock after a minute, which the timeline would not know.
        simulated::step_wall_clock(now() as i64 - clock::wall() as i64);
        // A kick or a ban may still be on its way, and would close a follower's connection.
        sleep(Duration::from_millis(PROMPT_MS)).await;
        // A login loads its games. In half of the runs the server must find them by itself.
        if self.random.bool() {
            settle(life).await;
        }
        let followers = agenda::follow(&self.clients.people(), life, &self.oracle).await?;
        settle(life).await;
        agenda::collect(followers).await
    }
}

/// With every client gone, waits for what the server does by itself. The oracle says if it did.
async fn settle(life: &Life) {
    for _ in 0..MOST_WAITS_TO_SETTLE {
        sleep(Duration::from_millis(1_200)).await;
        let Some(overview) = life.services.overview.published() else { continue };
        let ends_soon = |game: &OpenGame| !outlasts_run(game.summary.conditions());
        let has = |label| overview.open.with(label).any(ends_soon);
        let mut tournaments = overview.club.tournaments.values();
        let is_playing = tournaments.any(|it| it.stage == Stage::Playing);
        if !(is_playing || has(Label::Waiting) || has(Label::WithRunningClock) || has(Label::Slow))
        {
            return;
        }
    }
}
