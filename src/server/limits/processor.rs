//! An address's share of the threads that serve games. It is charged what its work has really taken,
//! and while it is in debt its connections wait their turns, one at a time.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio::time::Instant;

/// An address may take one part in so many of a thread's time.
const PARTS: u32 = 4;
/// An address may take this much at once, which is about the longest that it can delay another.
const BURST: Duration = Duration::from_millis(20);

/// Work is charged only after it is done. So when many connections of an address are ready at once,
/// only so many reads and writes go ahead in a moment, and the others wait to see what those have cost.
const MOST_IN_A_MOMENT: u32 = 32;
const MOMENT: Duration = Duration::from_millis(1);

#[derive(Default)]
pub struct ProcessorShare(Arc<Mutex<Ledger>>);

#[derive(Default)]
struct Ledger {
    /// When all that has been charged will be paid for.
    paid_at: Option<Instant>,
    waiting: VecDeque<oneshot::Sender<()>>,
    /// A task is giving out the turns.
    is_paced: bool,
    moment_began: Option<Instant>,
    /// How many have gone ahead since then.
    in_this_moment: u32,
}

impl Ledger {
    /// Counts one more that wants to go ahead now. False if too many have.
    fn has_room_in_moment(&mut self) -> bool {
        let now = Instant::now();
        if self.moment_began.is_none_or(|began| now >= began + MOMENT) {
            self.moment_began = Some(now);
            self.in_this_moment = 0;
        }
        self.in_this_moment = self.in_this_moment.saturating_add(1);
        self.in_this_moment <= MOST_IN_A_MOMENT
    }

    fn debt(&self) -> Duration {
        let owed = self.paid_at.map(|at| at.saturating_duration_since(Instant::now()));
        owed.unwrap_or_default().saturating_sub(BURST * PARTS)
    }
}

impl ProcessorShare {
    pub fn charge(&self, time: Duration) {
        let mut ledger = self.0.lock();
        let now = Instant::now();
        ledger.paid_at = Some(ledger.paid_at.map_or(now, |at| at.max(now)) + time * PARTS);
    }

    /// None if the caller may go on at once. A turn that is never waited for holds up no other.
    pub fn ask_for_turn(&self) -> Option<oneshot::Receiver<()>> {
        let mut ledger = self.0.lock();
        if !ledger.is_paced && ledger.debt().is_zero() && ledger.has_room_in_moment() {
            return None;
        }
        let (sender, turn) = oneshot::channel();
        ledger.waiting.push_back(sender);
        if !ledger.is_paced {
            ledger.is_paced = true;
            crate::runtime::spawn(give_turns(Arc::clone(&self.0)));
        }
        Some(turn)
    }

    pub fn is_settled(&self) -> bool {
        self.0.lock().debt().is_zero()
    }
}

async fn give_turns(ledger: Arc<Mutex<Ledger>>) {
    loop {
        let debt = ledger.lock().debt();
        if !debt.is_zero() {
            tokio::time::sleep(debt).await;
            continue;
        }
        {
            let mut ledger = ledger.lock();
            let Some(next) = ledger.waiting.pop_front() else {
                ledger.is_paced = false;
                return;
            };
            let _ = next.send(());
        }
        // The task that has the turn runs now, and is charged before the next is chosen.
        tokio::task::yield_now().await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_crowd_that_comes_at_once_waits_for_the_cost_of_its_first_few() {
        let share = ProcessorShare::default();
        let start = Instant::now();
        assert!((0..MOST_IN_A_MOMENT).all(|_| share.ask_for_turn().is_none()));
        let turn = share.ask_for_turn().unwrap();
        share.charge(2 * BURST);
        turn.await.unwrap();
        assert_eq!(start.elapsed(), BURST * PARTS);
    }

    #[tokio::test(start_paused = true)]
    async fn after_a_burst_each_turn_waits_until_the_last_is_paid_for() {
        let (share, start) = (ProcessorShare::default(), Instant::now());
        share.charge(BURST);
        assert!(share.ask_for_turn().is_none());
        share.charge(BURST);
        let [first, abandoned, last] = [(); 3].map(|()| share.ask_for_turn().unwrap());
        drop(abandoned);
        first.await.unwrap();
        assert_eq!(start.elapsed(), BURST * PARTS);
        share.charge(BURST);
        last.await.unwrap();
        assert_eq!(start.elapsed(), 2 * BURST * PARTS);
    }
}
