//! Move generation and flipping. Bit 0 is a1 and bit 63 is h8.

/// Columns b to g. A run that can be bracketed sideways never touches the edge, so this mask also
/// keeps shifts from wrapping into the next row.
pub const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

/// The empty squares on which `own` brackets a run of `other`.
#[inline]
pub fn moves(own: u64, other: u64) -> u64 {
    let inner = other & INNER_COLUMNS;
    let ends = run_ends(own, inner, 1)
        | run_ends(own, inner, 7)
        | run_ends(own, other, 8)
        | run_ends(own, inner, 9);
    ends & !(own | other)
}

/// Whether `moves` has any. The first axis nearly always shows it.
#[inline]
pub fn has_moves(own: u64, other: u64) -> bool {
    run_ends(own, other, 8) & !(own | other) != 0 || moves(own, other) != 0
}

/// The squares just past each run of `other` that begins beside `own`, both ways along one axis.
#[inline]
fn run_ends(own: u64, other: u64, step: u32) -> u64 {
    let mut up = other & (own << step);
    let mut down = other & (own >> step);
    up |= other & (up << step);
    down |= other & (down >> step);
    // Runs are six discs at most: two found above, then two at a time.
    let pairs_up = other & (other << step);
    let pairs_down = pairs_up >> step;
    for _ in 0..2 {
        up |= pairs_up & (up << (2 * step));
        down |= pairs_down & (down >> (2 * step));
    }
    (up << step) | (down >> step)
}

/// The discs of `other` that a disc of `own` on square `index` flips.
#[inline]
pub fn flips(own: u64, other: u64, index: u8) -> u64 {
    let [rising, falling] = &RAYS[usize::from(index % 64)];
    let mut flipped = 0;
    for ray in rising {
        let stops = ray & !other;
        let bracket = stops & stops.wrapping_neg() & own;
        flipped |= ray & bracket.saturating_sub(1);
    }
    for ray in falling {
        // Bit 0 stands in where nothing stops the run, and the ray then masks it out.
        let stops = ray & !other;
        let bracket = (1 << (stops | 1).ilog2()) & stops & own;
        flipped |= ray & (bracket.wrapping_neg() << 1);
    }
    flipped
}

/// For each square, the four rays towards higher bits and the four towards lower ones.
pub static RAYS: [[[u64; 4]; 2]; 64] = {
    let steps = [(0, 1), (1, -1), (1, 0), (1, 1)];
    let mut rays = [[[0; 4]; 2]; 64];
    let mut entry = 0;
    while entry < 64 * 4 {
        let index = entry / 4;
        let axis = entry % 4;
        let (down, right) = steps[axis];
        rays[index][0][axis] = ray(index as i32, down, right);
        rays[index][1][axis] = ray(index as i32, -down, -right);
        entry += 1;
    }
    rays
};

const fn ray(index: i32, down: i32, right: i32) -> u64 {
    let mut row = index / 8 + down;
    let mut column = index % 8 + right;
    let mut bits = 0;
    while row >= 0 && row < 8 && column >= 0 && column < 8 {
        bits |= 1 << (row * 8 + column);
        row += down;
        column += right;
    }
    bits
}
