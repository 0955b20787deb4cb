//! Runs the examples in the docs. In a `session` block, `A> ` is a line that client A sends, `A< `
//! one that it gets, and `…` stands for any text.

use std::collections::BTreeMap;

use crate::harness::*;

const PROTOCOL: &str = include_str!("../../protocol.md");
const CLUB: &str = include_str!("../../docs/club.md");
const TOURNAMENTS: &str = include_str!("../../docs/tournaments.md");
const FEED: &str = include_str!("../../docs/feed.md");
const LEARNING: &str = include_str!("../../docs/learning.md");
const ANALYSIS: &str = include_str!("../../docs/analysis.md");
const README: &str = include_str!("../../README.md");

fn matches(pattern: &str, line: &str) -> bool {
    match pattern.split_once('…') {
        None => pattern == line,
        Some((start, rest)) => line.strip_prefix(start).is_some_and(|line| {
            (0..=line.len())
                .filter_map(|skipped| line.get(skipped..))
                .any(|tail| matches(rest, tail))
        }),
    }
}

/// Each block has a new server. Its clients are in `style json`, unless it is a `session text`.
fn run_example(block: &str) {
    let (kind, lines) = block.split_once('\n').unwrap();
    let server = Server::start();
    let mut clients = BTreeMap::new();
    for line in lines.lines() {
        let connect = if kind == " text" { Client::text } else { Client::json };
        let client = clients.entry(&line[..1]).or_insert_with(|| connect(server.socket()));
        let text = line.get(3..).unwrap_or_default();
        if &line[1..2] == ">" {
            client.send(text);
        } else {
            let heard = client.line().unwrap();
            assert!(matches(text, &heard), "the docs say\n{text}\nbut the server says\n{heard}");
        }
    }
}

#[test]
fn every_example_is_what_the_server_does() {
    let blocks = [PROTOCOL, CLUB, TOURNAMENTS, FEED, LEARNING, ANALYSIS, README]
        .into_iter()
        .flat_map(|page| page.split("```session").skip(1));
    let examples = blocks.map(|block| run_example(block.split_once("```").unwrap().0));
    assert!(examples.count() >= 6);
}

#[test]
fn every_limit_has_a_row_with_its_default() {
    let help = output(&["serve", "--help"]);
    let flags = help.split_once("Limits:").unwrap().1.split("\n      --").skip(1);
    let rows = flags.map(|flag| {
        let name = flag.split(' ').next().unwrap();
        let default = flag.split_once("[default: ").unwrap().1.split([']', ' ']).next().unwrap();
        let row = PROTOCOL
            .lines()
            .find(|row| row.starts_with('|') && row.contains(&format!("`--{name}`")));
        assert!(row.expect(name).replace(',', "").contains(default), "{name}");
    });
    assert!(rows.count() >= 11);
}
