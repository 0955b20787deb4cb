//! Games as JSON. The wire, the command line and the `jsonl` record all show exactly this.

mod events;
mod object;

pub use events::{
    EventJson, by_seat, offer, outcome, put_events, with_conditions, with_name, with_players,
    with_stakes,
};
pub use object::{Fields, Json, List, Object, Serialized};
