//! `serve --config`: turns a file's options into the flags that were not given.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use clap::parser::ValueSource;
use clap::{ArgMatches, Command};
use toml::{Table, Value};

use super::text_file;
use crate::formats::Quoted;

/// The process's arguments, and after them those from the file that they name.
pub fn arguments(program: Command) -> anyhow::Result<Vec<OsString>> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    // What is given may lack something that the file has.
    let given = program.clone().ignore_errors(true).try_get_matches_from(&arguments);
    if let (Ok(given), Some(serve)) = (given, program.find_subcommand("serve"))
        && let Some(given) = given.subcommand_matches("serve")
        && let Some(file) = given.get_one::<PathBuf>("config")
    {
        arguments.extend(flags(&read(file)?, serve, given).context(file.display().to_string())?);
    }
    Ok(arguments)
}

fn read(file: &Path) -> anyhow::Result<Table> {
    let mut text = String::new();
    for (line, number) in text_file::lines(file)?.into_iter().zip(1..) {
        text += &line.map_err(|bad| anyhow!("{}: line {number}: {bad}", file.display()))?;
        text.push('\n');
    }
    // The parser's own report quotes the line, which may hold a password.
    text.parse().map_err(|error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let number = 1 + before.matches('\n').count();
        anyhow!("{}: line {number}: {}", file.display(), error.message().trim())
    })
}

fn flags(options: &Table, serve: &Command, given: &ArgMatches) -> anyhow::Result<Vec<OsString>> {
    let mut flags = Vec::new();
    for (key, value) in options {
        let name = key.replace('_', "-");
        let known =
            serve.get_arguments().find(|it| it.get_long() == Some(&name) && name != "config");
        let known = known.with_context(|| {
            format!("{} is no option. `fliplog serve --help` lists them", Quoted(key))
        })?;
        let source = given.value_source(known.get_id().as_str());
        if source.is_some_and(|source| source != ValueSource::DefaultValue) {
            continue;
        }
        if value.as_array().is_some_and(Vec::is_empty) {
            // With no flag at all, the default would hold.
            anyhow::ensure!(name == "trust", "{key} cannot be an empty list");
            flags.push("--trust=none".into());
        }
        for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            let flag = match value {
                Value::Boolean(false) if !known.get_action().takes_values() => continue,
                Value::Boolean(true) => format!("--{name}"),
                Value::String(text) => format!("--{name}={text}"),
                Value::Integer(number) => format!("--{name}={number}"),
                _ => bail!("{key} cannot be such a {}", value.type_str()),
            };
            flags.push(flag.into());
        }
    }
    Ok(flags)
}
