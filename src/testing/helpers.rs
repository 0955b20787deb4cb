//! What tests in several folders share.

use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};

use crate::runtime::Supervisor;
use crate::server::commands::Client;
use crate::server::games::GameLimits;
use crate::server::limits::{Admission, Limits};
use crate::store::file::fake::{FakeDisk, FakeStore};

/// The same cases on every run, so that a failure can be repeated.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(220), failure_persistence: None, ..Config::default() }
}

/// A client of a server on a fake disk, which runs until the supervisor is dropped.
pub async fn client() -> (Client, Supervisor) {
    let store = Arc::new(FakeStore::open(&FakeDisk::new(0), 0).unwrap());
    let games = GameLimits { max_events: 100, expire_after_ms: 60_000, abandon_after_ms: 60_000 };
    let admission = Admission::new(Limits::generous());
    let (services, supervisor) =
        crate::server::start(store, admission.clone(), games, 1).await.unwrap();
    let permit = Arc::new(admission.admit(admission.peer([127, 0, 0, 1].into())).unwrap());
    (Client::new(services, permit), supervisor)
}
