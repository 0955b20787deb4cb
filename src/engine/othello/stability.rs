//! Discs that can never be flipped, which bound what the other side can win.

use super::board::Board;

const LEFT: u64 = 0x0101_0101_0101_0101;
const RIGHT: u64 = LEFT << 7;

/// One of the four directions of a line.
#[derive(Clone, Copy)]
struct Axis {
    /// The distance in bits between neighbours.
    step: u32,
    /// The squares at which a line begins.
    first: u64,
    /// The squares at which a line ends.
    last: u64,
}

const AXES: [Axis; 4] = [
    Axis { step: 1, first: LEFT, last: RIGHT },
    Axis { step: 7, first: RIGHT | 0xff, last: LEFT | 0xff << 56 },
    Axis { step: 8, first: 0xff, last: 0xff << 56 },
    Axis { step: 9, first: LEFT | 0xff, last: RIGHT | 0xff << 56 },
];

/// The most that the mover can lead by, if the other's stable discs keep that to `alpha` or less.
#[inline(always)]
pub fn ruled_out(board: Board, empties: u32, alpha: i32) -> Option<i32> {
    let most = |lost: u64| 64 - 2 * lost.count_ones() as i32;
    // Otherwise enough discs are too seldom stable to be worth a look.
    let is_likely = alpha >= 2 * empties as i32 - 4 && most(board.other) <= alpha;
    if !is_likely {
        return None;
    }
    let bound = most(stable(board.other, board.own));
    if bound <= alpha { Some(bound) } else { None }
}

/// Some of the stable discs of `own`: those that on every axis lie in a full line, at its end, or
/// beside another such disc.
fn stable(own: u64, other: u64) -> u64 {
    let safe = AXES.map(|axis| full_lines(own | other, axis) | axis.first | axis.last);
    let mut stable = 0;
    loop {
        let held = |axis: usize| {
            let step = AXES[axis].step;
            // A shift that wraps lands on the rim, which is safe along that axis anyway.
            safe[axis] | stable << step | stable >> step
        };
        let grown = own & held(0) & held(1) & held(2) & held(3);
        if grown == stable {
            return stable;
        }
        stable = grown;
    }
}

/// The squares whose whole line along one axis is taken.
fn full_lines(taken: u64, Axis { step, mut first, mut last }: Axis) -> u64 {
    let mut upwards = taken;
    let mut downwards = taken;
    for distance in [step, 2 * step, 4 * step] {
        upwards &= last | upwards >> distance;
        downwards &= first | downwards << distance;
        first |= first << distance;
        last |= last >> distance;
    }
    upwards & downwards
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_play_flips_a_stable_disc() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut found = 0;
        for _ in 0..2_000 {
            let [taken, own] = [random.u64(..) | random.u64(..) | random.u64(..), random.u64(..)];
            let mut board = Board { own: taken & own, other: taken & !own };
            let mut kept = [stable(board.own, board.other), 0];
            found += (kept[0] & 0x007e_7e7e_7e7e_7e00).count_ones();
            for _ in 0..40 {
                board = random.choice(board.moves()).map_or(board.pass(), |it| board.play(it));
                kept.reverse();
                assert_eq!([board.own & kept[0], board.other & kept[1]], kept);
            }
        }
        assert!(found > 100);
    }
}
