//! Floods every way into a server from one address. The tests and the benchmark share it.

mod cases;
mod clients;
mod large_data;

pub use cases::{Flood, Way, all};
pub use clients::{numbered, run};
pub use large_data::{LargeData, Size};

/// The flags of a server that is flooded. Its limits are the defaults, and only the address that
/// fills it with data is trusted.
pub const FLAGS: [&str; 6] =
    ["--trust", "127.0.0.1/32", "--http", "127.0.0.1:0", "--ssh", "127.0.0.1:0"];
