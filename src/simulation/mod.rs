//! The whole server, from the codec down to a fake disk, through crashes that a seed decides.

mod oracle;
mod player;

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use futures_util::future::join_all;
use tokio::io::DuplexStream;
use tokio_util::sync::CancellationToken;

use crate::commands::Services;
use crate::games::GameLimits;
use crate::limits::{Admission, Limits};
use crate::runtime::{Supervisor, simulated};
use crate::store::StoreError;
use crate::store::file::fake::{FakeDisk, FakeStore, Faults};
use crate::transport::StreamLink;
use crate::{connection, server};
use oracle::{Oracle, Tally, check};
use player::{Player, Role};

const LIVES: u32 = 5;
const FOREVER: Duration = Duration::from_secs(1_000_000);

/// One run of the server's process.
pub struct Life {
    services: Arc<Services>,
    admission: Arc<Admission>,
    _tasks: Supervisor,
}

impl Life {
    async fn begin(store: Arc<FakeStore>) -> Life {
        let limits =
            GameLimits { max_events: 10_000, expire_after_ms: 1 << 30, abandon_after_ms: 1 << 30 };
        let (services, _tasks) = server::start(store, limits, 4).await.unwrap();
        let admission = Admission::new(Limits {
            connections: 1_000,
            connections_per_address: 1_000,
            commands_per_second: 100_000,
            new_games_per_second: 100_000,
            games_per_connection: 10,
            file_bytes: 0,
            idle_after: FOREVER,
            trusted: Vec::new(),
        });
        Life { services, admission, _tasks }
    }

    pub fn connect(&self) -> DuplexStream {
        let (near, far) = tokio::io::duplex(4_096);
        let permit = self.admission.admit([127, 0, 0, 1].into()).unwrap();
        let (mut link, services) = (StreamLink::new(far, FOREVER), Arc::clone(&self.services));
        tokio::spawn(async move {
            connection::serve(&mut link, services, permit, &CancellationToken::new()).await
        });
        near
    }
}

fn choose_faults(random: &mut Rng) -> Faults {
    Faults {
        dies_in: (random.u8(..4) > 0).then(|| random.u32(..110)),
        write_error_odds: (random.u8(..4) == 0).then_some(25),
        sync_error_odds: (random.u8(..4) == 0).then_some(25),
        free_bytes: (random.u8(..4) == 0).then(|| random.usize(..700)),
        skips_syncs: false,
    }
}

/// Runs one seed. The error is the promise that was broken.
fn simulate(seed: u64, skips_syncs: bool) -> Result<Tally, String> {
    let (mut random, disk) = (Rng::with_seed(seed), FakeDisk::new(seed));
    let oracle = RefCell::new(Oracle::default());
    let roles = [Role::Solo("othello"), Role::Solo("spot 3"), Role::Host, Role::Guest];
    let mut players = roles.map(|role| Player::new(role, random.fork()));
    for life in 1..=LIVES {
        // The last life has no faults, so that every retry gets its answer.
        let faults = if life < LIVES { choose_faults(&mut random) } else { Faults::default() };
        disk.restart(Faults { skips_syncs, ..faults });
        match FakeStore::open(&disk, random.u64(..)).map(Arc::new) {
            Ok(store) => {
                let mut builder = tokio::runtime::Builder::new_current_thread();
                builder.enable_time().start_paused(true).build().unwrap().block_on(async {
                    simulated::begin(1_000_000 * u64::from(life), Some(random.u64(..)));
                    check(&oracle, &*store, &players).await?;
                    let server = Life::begin(Arc::clone(&store)).await;
                    let play =
                        join_all(players.iter_mut().map(|it| it.play(&server, &disk, &oracle)));
                    match tokio::time::timeout(Duration::from_secs(2), play).await {
                        Ok(played) => played.into_iter().collect::<Result<(), String>>()?,
                        Err(_) if disk.is_dead() => {}
                        Err(_) => return Err("a live server did not answer".to_owned()),
                    }
                    if life == LIVES {
                        check(&oracle, &*store, &players).await?;
                    }
                    Ok(())
                })?;
                if random.u8(..4) == 0 {
                    let _ = store.close();
                }
            }
            Err(StoreError::Io { .. }) if life < LIVES => {
                oracle.borrow_mut().tally.failed_starts += 1
            }
            Err(error) => return Err(format!("life {life} did not start: {error}")),
        }
        if random.bool() {
            disk.lose_power();
        }
    }
    let mut tally = oracle.into_inner().tally;
    tally.torn_batches =
        disk.folder().list().unwrap().iter().filter(|name| name.starts_with("torn-")).count();
    Ok(tally)
}

#[test]
fn no_crash_loses_an_acknowledged_command_or_doubles_one_or_takes_back_what_was_shown() {
    let seeds = std::env::var("FLIPLOG_SEEDS").map_or(150, |seeds| seeds.parse().unwrap());
    let mut total = Tally::default();
    for seed in 0..seeds {
        total.add(&simulate(seed, false).unwrap_or_else(|broken| panic!("seed {seed}: {broken}")));
    }
    println!("{seeds} seeds: {total:?}");
    let Tally { acknowledged, duplicates, unavailable, hung_up, torn_batches, failed_starts } =
        total;
    let counts = [acknowledged, duplicates, unavailable, hung_up, torn_batches, failed_starts];
    assert!(!counts.contains(&0), "some fault never struck: {total:?}");
}

#[test]
fn the_simulation_fails_when_the_sync_is_taken_out() {
    let broken: Vec<String> = (0..100).filter_map(|seed| simulate(seed, true).err()).collect();
    println!("{} of 100 seeds fail", broken.len());
    assert!(broken.iter().any(|promise| promise.contains("was shown, and is not in the log")));
}
