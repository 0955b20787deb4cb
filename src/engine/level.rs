//! How well the bot plays.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

impl Level {
    pub const USUAL: Level = Level(2);
    /// The strongest whose search takes no time worth counting.
    pub const QUICK: Level = Level(3);
    pub const STRONGEST: Level = Level(5);

    /// From 1 to 5.
    pub fn new(number: u64) -> Option<Level> {
        (1..=5).contains(&number).then_some(Level(number as u8))
    }

    pub fn get(self) -> u8 {
        self.0
    }

    pub(super) fn pick<T: Copy>(self, for_each_level: [T; 5]) -> T {
        for_each_level[usize::from(self.0 - 1)]
    }
}

/// A level, and perhaps a further limit on how many moves it looks ahead in Othello.
#[derive(Clone, Copy)]
pub struct Strength {
    pub level: Level,
    pub most_depth: u8,
}

impl From<Level> for Strength {
    fn from(level: Level) -> Strength {
        Strength { level, most_depth: u8::MAX }
    }
}
