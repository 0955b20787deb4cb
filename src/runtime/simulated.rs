//! Time and entropy from a seed, for everything that runs on this thread. Workers' jobs run here too.

use std::cell::RefCell;

use fastrand::Rng;
use tokio::time::Instant;

use super::corrections::Corrections;
use crate::domain::game::Millis;
use crate::protocol::Unavailable;

struct World {
    began: (Instant, Millis),
    /// How far the wall clock has been stepped since then.
    wall_steps_ms: i64,
    corrections: Corrections,
    /// None for a system that gives no entropy.
    random: Option<Rng>,
}

thread_local! {
    static WORLD: RefCell<Option<World>> = const { RefCell::new(None) };
}

/// Starts a process. The wall clock shows `now`, and goes on with tokio's paused one.
pub fn begin(now: Millis, seed: Option<u64>) {
    WORLD.set(Some(World {
        began: (Instant::now(), now),
        wall_steps_ms: 0,
        corrections: Corrections::none(),
        random: seed.map(Rng::with_seed),
    }));
}

pub fn step_wall_clock(millis: i64) {
    WORLD.with_borrow_mut(|world| world.as_mut().unwrap().wall_steps_ms += millis);
}

pub(super) fn is_on() -> bool {
    WORLD.with_borrow(Option::is_some)
}

pub(super) fn steady() -> Option<Millis> {
    let (instant, at) = WORLD.with_borrow(|world| Some(world.as_ref()?.began))?;
    Some(at + instant.elapsed().as_millis() as Millis)
}

pub(super) fn uptime() -> Option<Millis> {
    WORLD.with_borrow(|world| Some(world.as_ref()?.began.0.elapsed().as_millis() as Millis))
}

pub(super) fn wall() -> Option<Millis> {
    let steps = WORLD.with_borrow(|world| Some(world.as_ref()?.wall_steps_ms))?;
    Some(steady()?.saturating_add_signed(steps))
}

pub(super) fn with_corrections<T>(work: impl Fn(&Corrections) -> T) -> Option<T> {
    WORLD.with_borrow(|world| Some(work(&world.as_ref()?.corrections)))
}

pub(super) fn entropy<const N: usize>() -> Option<Result<[u8; N], Unavailable>> {
    WORLD.with_borrow_mut(|world| {
        let random = world.as_mut()?.random.as_mut().ok_or(Unavailable::NoEntropy);
        Some(random.map(|random| std::array::from_fn(|_| random.u8(..))))
    })
}
