//! A flag's value that is one of some names.

use clap::builder::{PossibleValuesParser, TypedValueParser};

pub fn choice<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name)).try_map(move |given| {
        let chosen = choices.iter().find(|(name, _)| *name == given);
        chosen.map(|&(_, value)| value).ok_or("no such value")
    })
}
