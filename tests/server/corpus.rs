//! Real files that are not ours to commit. `FLIPLOG_CORPUS` names their folder.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use crate::harness::*;

/// Those in one folder of the corpus whose names end so, in order. There must be some.
pub fn files(folder: &str, ending: &str) -> Vec<PathBuf> {
    let corpus =
        PathBuf::from(std::env::var_os("FLIPLOG_CORPUS").expect("FLIPLOG_CORPUS is not set"));
    let mut files: Vec<_> =
        fs::read_dir(corpus.join(folder)).unwrap().map(|it| it.unwrap().path()).collect();
    files.retain(|file| file.to_str().unwrap().ends_with(ending));
    files.sort();
    assert!(!files.is_empty(), "no {ending} in {folder}");
    files
}

#[test]
#[ignore = "needs FLIPLOG_CORPUS and OpenBSD netcat"]
fn every_uva_pair_is_exact_from_the_judge_and_through_netcat() {
    let server = Server::start();
    let (host, port) = server.address.split_once(':').unwrap();
    for input in [files("uva220", ".in"), files("uva141", ".in")].concat() {
        let expected = fs::read_to_string(input.with_extension("out")).unwrap();
        assert_eq!(output(&["judge", input.to_str().unwrap()]), expected, "{input:?}");
        let piped =
            Command::new("nc").args(["-N", host, port]).stdin(File::open(&input).unwrap()).output();
        let piped = String::from_utf8(piped.unwrap().stdout).unwrap();
        assert_eq!(piped.split_once('\n').unwrap().1, expected, "{input:?}");
    }
}
