//! Who may connect, and how fast they may go.

mod admission;
mod bucket;

pub use admission::{Admission, Guess, Limits, Peer, Permit, Secret, Spending};
