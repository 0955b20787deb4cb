//! A flag's value that is one of some names.

use clap::builder::{PossibleValuesParser, TypedValueParser};

pub fn choice<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name)).try_map(move |given| {
        choices.iter().find(|(name, _)| *name == given).map(|it| it.1).ok_or("no such value")
    })
}
