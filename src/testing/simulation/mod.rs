//! The whole server, from the codec down to a fake disk, through crashes that a seed decides.

mod connection;
mod isolation;
mod life;
mod member;
mod oracle;
mod organiser;
mod player;
mod scenario;
mod tally;
mod tests;
mod timeline;
mod wall_clock;

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use tokio::time::sleep;

use crate::domain::game::Millis;
use crate::domain::tournament::Stage;
use crate::runtime::{now, simulated};
use crate::server::projections::Label;
use crate::store::StoreError;
use crate::store::file::fake::{FakeDisk, FakeStore, Faults};
use life::Life;
use oracle::{History, Oracle};
use scenario::Clients;
use tally::{Seen, Tally};
use timeline::{LONG_OUTAGE_MS, Timeline};

/// The error is the promise that was broken.
type Checked<T = ()> = Result<T, String>;

const LIVES: u32 = 4;
/// Enough for clocks that are held after every outage, and then for every round of a tournament.
const MOST_WAITS_TO_SETTLE: u32 = 300;

struct Run {
    random: Rng,
    shards: usize,
    disk: FakeDisk,
    clients: Clients,
    oracle: RefCell<Oracle>,
    timeline: Timeline,
}

/// Runs one seed. Gives what happened, and the disk as it was left.
fn simulate(seed: u64, shards: usize, skips_syncs: bool) -> Checked<(Tally, FakeDisk)> {
    let mut random = Rng::with_seed(seed);
    let (disk, clients) = (FakeDisk::new(random.u64(..)), Clients::choose(&mut random));
    let (oracle, timeline) = Default::default();
    let mut run = Run { random, shards, disk, clients, oracle, timeline };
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
    match random.u8(..20) {
        0 => LONG_OUTAGE_MS + random.u64(1..5_000),
        1..10 => random.u64(1..500),
        _ => random.u64(500..5_000),
    }
}

impl Run {
    /// One process, from its start to its crash.
    fn live(&mut self, faults: Faults, is_last: bool) -> Checked {
        self.disk.restart(faults);
        match FakeStore::open(&self.disk, self.random.u64(..)).map(Arc::new) {
            Ok(store) => {
                let start = self.timeline.end() + choose_downtime(&mut self.random);
                let can_fail = faults.write_error_odds.or(faults.sync_error_odds).is_some();
                self.timeline.begin(start, !can_fail && faults.free_bytes.is_none());
                in_paused_time(self.serve(&store, start, is_last))?;
                if !is_last && self.random.u8(..4) == 0 {
                    let _ = store.close();
                }
            }
            Err(StoreError::Io { .. }) if !is_last => {
                self.oracle.get_mut().tally.note(Seen::FailedStart)
            }
            Err(error) => return Err(format!("the server did not start: {error}")),
        }
        if self.random.bool() {
            self.disk.lose_power();
        }
        Ok(())
    }

    async fn serve(&mut self, store: &Arc<FakeStore>, start: Millis, is_last: bool) -> Checked {
        simulated::begin(start, Some(self.random.u64(..)));
        self.oracle.get_mut().check_none_lost(&**store).await?;
        let (life, mut tasks) = Life::begin(store.clone(), self.shards).await;
        let length = Duration::from_millis(self.random.u64(200..2_000));
        let checkpoint_in = Duration::from_millis(self.random.u64(..3_000));
        let checkpoint = async {
            sleep(checkpoint_in).await;
            life.services.overview.checkpoint().await;
            life.services.positions.checkpoint().await;
            self.oracle.borrow_mut().tally.note(Seen::Checkpoint);
            std::future::pending().await
        };
        let around = scenario::Surroundings { life: &life, disk: &self.disk, oracle: &self.oracle };
        tokio::select! {
            biased;
            () = store.death.cancelled() => {}
            why = tasks.failure() => return Err(why),
            () = sleep(length) => {}
            () = checkpoint => {}
            Err(broken) = self.clients.act(around) => return Err(broken),
        }
        if is_last {
            settle(&life).await;
        }
        self.timeline.extend_to(now());
        life.check_no_panic()?;
        if is_last {
            let oracle = self.oracle.get_mut();
            let history = History::read_beside(&life.services, &mut oracle.tally).await?;
            oracle.check(&history, &self.clients.players, &self.timeline)?;
        }
        Ok(())
    }
}

/// With every client gone, waits for what the server does by itself. The oracle says if it did.
async fn settle(life: &Life) {
    for _ in 0..MOST_WAITS_TO_SETTLE {
        sleep(Duration::from_millis(1_200)).await;
        let Some(overview) = life.services.overview.published() else { continue };
        let has = |label| overview.open.with(label).next().is_some();
        let mut tournaments = overview.club.tournaments.values();
        let is_playing = tournaments.any(|it| it.stage == Stage::Playing);
        if !(is_playing || has(Label::Waiting) || has(Label::WithRunningClock)) {
            return;
        }
    }
}
