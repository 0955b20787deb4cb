//! What an operator can see: `fliplog status`, and the diagnostics about people.

use crate::harness::*;

#[test]
fn status_gives_the_counts_who_is_on_and_the_last_backup_with_the_server_running_or_not() {
    let mut server = Server::alone(&[]);
    let (mut ann, _bob, _nameless) = (server.member("ann"), server.guest("bob"), server.client());
    ann.ok("new othello vs anyone");
    ann.ok("new othello vs bot 1");
    eventually("all three are on", || {
        server.output(&["status"]).contains("running, with 3 connections\nOn now    ann*, bob\n")
    });
    let status = server.output(&["status"]);
    assert!(status.starts_with(&format!("Version   {}", output(&["--version"]))), "{status}");
    assert!(status.contains("2, with 1 in play and 1 waiting\nAccounts  1, and 0 closed\n"));
    assert!(status.ends_with("Backup    none that this store knows of\n"));

    let backup = server.scratch("backup");
    server.output(&["backup", &backup]);
    server.stop();
    let status = server.output(&["status"]);
    assert!(
        status.contains("Server    not running\n")
            && status.ends_with(&format!(" ago, to {backup}\n")),
        "{status}"
    );
}

#[test]
fn each_registration_failed_login_and_measure_is_one_line_with_the_address_and_no_secret() {
    let server = Server::alone(&[]);
    let mut moderator = server.moderator();
    let mut ann = Client::json(open_from([127, 0, 0, 9], &server.address));
    ann.ok(&format!("register ann {PASSWORD}"));
    ann.ok("logout");
    ann.refused("login ann hunter2hunter2", "bad-login");
    ann.refused("login hunter2 ann", "bad-login");
    ann.refused("relogin ann hunter2hunter2hunter2", "bad-login");
    moderator.ok("moderate ban ann");
    ann.refused(&format!("login ann {PASSWORD}"), "banned");
    moderator.ok("moderate unban ann");
    ann.ok(&format!("login ann {PASSWORD}"));
    ann.ok(&format!("unregister {PASSWORD}"));

    let diagnostics = server.diagnostics();
    let lines = diagnostics.lines().filter(|line| line.contains(" address="));
    let lines = lines.map(|line| line.split_once("Z ").unwrap().1.trim_start());
    let expected = [
        "INFO registered address=127.0.0.1 account=mod",
        "INFO registered address=127.0.0.9 account=ann",
        "WARN failed login: the password, token or key is wrong address=127.0.0.9 account=ann",
        "WARN failed login: there is no such account address=127.0.0.9",
        "WARN failed login: the password, token or key is wrong address=127.0.0.9 account=ann",
        "INFO measure: banned ann* address=127.0.0.1 moderator=mod",
        "WARN failed login: the account is banned address=127.0.0.9 account=ann",
        "INFO measure: lifted the ban on ann* address=127.0.0.1 moderator=mod",
        "INFO closed by its owner address=127.0.0.9 account=ann",
    ];
    assert_eq!(Vec::from_iter(lines), expected);
    assert!(!diagnostics.contains("hunter2") && !diagnostics.contains(PASSWORD));
}

#[test]
fn one_address_cannot_fill_the_diagnostics_or_pass_for_the_operator() {
    let server = Server::alone(&["--trust", "none"]);
    let began = std::time::Instant::now();
    drop(server.member("ann"));
    server.client().refused("name Operator", "name-taken");
    for _ in 0..300 {
        assert_eq!(server.client().ask("relogin ann wrongwrongwrongwrong")["ok"], false);
    }
    let lines = server.diagnostics().matches("failed login").count() as u64;
    assert!((100..=101 + began.elapsed().as_secs()).contains(&lines), "{lines}");
}
