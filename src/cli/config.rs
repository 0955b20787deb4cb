//! `--config`: turns a file's options into the flags that were not given.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use toml::{Table, Value};

use super::text_file;
use crate::formats::Quoted;

/// The options that name a store. They are all that a subcommand other than `serve` takes from the file.
const STORE_OPTIONS: [&str; 2] = ["data", "postgres"];

pub fn flag() -> Arg {
    Arg::new("config")
        .long("config")
        .value_name("FILE")
        .value_parser(clap::value_parser!(PathBuf))
        .env("FLIPLOG_CONFIG")
        .global(true)
        .help("A TOML file of the options of `serve`, which also tells the others where the store is. Flags take precedence")
}

/// The process's arguments, with those from the file that they name.
pub fn arguments(program: &Command) -> anyhow::Result<Vec<OsString>> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    // What is given may lack something that the file has.
    let given = program.clone().ignore_errors(true).try_get_matches_from(&arguments);
    if let Ok(given) = given
        && let Some((name, given)) = given.subcommand()
        && let Some(file) = given.get_one::<PathBuf>("config")
        && let (Some(own), Some(serve)) =
            (program.find_subcommand(name), program.find_subcommand("serve"))
    {
        let options = read(file)?;
        let flags = check_keys(&options, serve).and_then(|()| flags(&options, own, given));
        let end = arguments.iter().position(|it| it == "--").unwrap_or(arguments.len());
        arguments.splice(end..end, flags.context(file.display().to_string())?);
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

fn option<'a>(subcommand: &'a Command, name: &str) -> Option<&'a Arg> {
    subcommand.get_arguments().find(|it| it.get_long() == Some(name))
}

fn check_keys(options: &Table, serve: &Command) -> anyhow::Result<()> {
    match options.keys().find(|key| option(serve, &key.replace('_', "-")).is_none()) {
        Some(key) => bail!("{} is no option. `fliplog serve --help` lists them", Quoted(key)),
        None => Ok(()),
    }
}

fn flags(options: &Table, own: &Command, given: &ArgMatches) -> anyhow::Result<Vec<OsString>> {
    let is_given = |name: &str| {
        let source = option(own, name).and_then(|it| given.value_source(it.get_id().as_str()));
        source.is_some_and(|source| source != ValueSource::DefaultValue)
    };
    let mut flags = Vec::new();
    for (key, value) in options {
        let name = key.replace('_', "-");
        let is_wanted = if STORE_OPTIONS.contains(&name.as_str()) {
            !STORE_OPTIONS.into_iter().any(is_given)
        } else {
            own.get_name() == "serve" && !is_given(&name)
        };
        let Some(known) = option(own, &name).filter(|_| is_wanted) else { continue };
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
