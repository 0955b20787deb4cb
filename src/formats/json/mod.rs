//! Games as JSON. The wire, the command line and the `jsonl` record all show exactly this.

mod events;
mod games;
mod object;
mod values;

pub use events::{GameEventJson, put_event, put_events};
pub use games::{ConditionsJson, OfferJson, ResultJson, SeatingJson, StakesJson, SummaryJson};
pub use object::Object;
pub use values::{BySeat, NameJson, is_false, put};
