//! `--tls-listen`, with OpenSSL as the other side.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::harness::*;

#[test]
#[ignore = "needs openssl"]
fn a_player_on_tls_plays_one_on_plain_tcp() {
    let folder = tempfile::tempdir().unwrap();
    let [certificate, key] = make_certificate(folder.path());
    let mut server = Server::alone(&[
        "--tls-listen",
        "127.0.0.1:0",
        "--tls-cert",
        &certificate,
        "--tls-key",
        &key,
    ]);
    let address = server.stdout_line().strip_prefix("tls on ").unwrap().to_owned();
    let mut plain = server.client();
    plain.ok("new othello vs anyone as white");

    let mut secure = Command::new("openssl")
        .args([
            "s_client",
            "-quiet",
            "-verify_return_error",
            "-CAfile",
            &certificate,
            "-connect",
            &address,
        ])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    secure.stdin.take().unwrap().write_all(b"join 1\nf5\nquit\n").unwrap();
    let screen = String::from_utf8(secure.wait_with_output().unwrap().stdout).unwrap();
    assert!(
        screen.starts_with("fliplog 1 ") && screen.contains("Black -  4 White -  1\n"),
        "{screen}"
    );
    plain.ok("d6");
}

#[test]
fn a_file_that_is_no_certificate_is_named() {
    let server = Server::start();
    let file = server.scratch("notes.txt");
    std::fs::write(&file, "hello").unwrap();
    let flags = ["--tls-listen", "127.0.0.1:0", "--tls-cert", &file, "--tls-key", &file];
    let ran = run(
        &[&["serve", "--listen", "127.0.0.1:0", "--data", &server.scratch("other")][..], &flags]
            .concat(),
        b"",
    );
    assert_eq!(
        (ran.code, ran.stderr),
        (Some(1), format!("error: {file}: found no certificate in PEM form\n"))
    );
}
