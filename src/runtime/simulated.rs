//! Time and entropy from a seed, for everything that runs on this thread. Workers' jobs run here too.

use std::cell::RefCell;

use fastrand::Rng;
use tokio::time::Instant;

use crate::game::Millis;
use crate::protocol::Unavailable;

struct World {
    began: (Instant, Millis),
    /// None for a system that gives no entropy.
    random: Option<Rng>,
}

thread_local! {
    static WORLD: RefCell<Option<World>> = const { RefCell::new(None) };
}

/// The wall clock shows `now`, and goes on with tokio's paused one.
pub fn begin(now: Millis, seed: Option<u64>) {
    WORLD.set(Some(World { began: (Instant::now(), now), random: seed.map(Rng::with_seed) }));
}

pub(super) fn is_on() -> bool {
    WORLD.with_borrow(Option::is_some)
}

pub(super) fn now() -> Option<Millis> {
    let (instant, at) = WORLD.with_borrow(|world| Some(world.as_ref()?.began))?;
    Some(at + instant.elapsed().as_millis() as Millis)
}

pub(super) fn entropy<const N: usize>() -> Option<Result<[u8; N], Unavailable>> {
    WORLD.with_borrow_mut(|world| {
        let random = world.as_mut()?.random.as_mut().ok_or(Unavailable::NoEntropy);
        Some(random.map(|random| std::array::from_fn(|_| random.u8(..))))
    })
}
