//! Files that people bring: how their bytes become lines, and what the lines mean.

mod csv;
mod date;
pub mod encoding;
pub mod html;
pub mod json;
pub mod lines;
pub mod obf;
mod quote;
pub mod records;
pub mod uva;
mod written_date;

pub use csv::csv_text;
pub use quote::Quoted;
