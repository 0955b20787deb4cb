//! SSH with no terminal, keys, and what it does not offer.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::harness::*;

const SSH: [&str; 2] = ["--ssh", "127.0.0.1:0"];
/// Its private half was never kept.
const PUBLIC_KEY: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOB2JSYqOH9Grnc8bv/bDTBHhdbTUsdbcyBl8CFwjHt2";
const FINGERPRINT: &str = "SHA256:iV+cRQLNcZteQ7hkC9ULPNH5dZvJnBqo8K2CiPfI5Xk";

fn feed(mut command: Command, input: &str) -> Ran {
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().unwrap()
    });
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// The replies to these commands in JSON.
fn ask(command: Command, lines: &str) -> Vec<Value> {
    let ran = feed(command, &format!("style json\n{lines}\n"));
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    json_lines(ran.stdout.split_once('\n').unwrap().1).split_off(1)
}

/// The path of the private key, and the public one.
fn make_key(server: &Server, kind: &str) -> (String, String) {
    let path = server.scratch(kind);
    let made = Command::new("ssh-keygen").args(["-q", "-N", "", "-t", kind, "-f", &path]).status();
    assert!(made.unwrap().success());
    (path.clone(), std::fs::read_to_string(path + ".pub").unwrap().trim().to_owned())
}

#[test]
fn an_account_keeps_its_keys_until_its_password_changes() {
    let mut server = Server::start();
    server.client().refused("sshkey", "not-logged-in");
    let mut ann = server.member("ann");
    let listed = json!([{"fingerprint": FINGERPRINT, "algorithm": "ssh-ed25519", "comment": "ann@home \u{fffd}[2J"}]);
    for _ in 0..2 {
        assert_eq!(
            ann.ok(&format!("sshkey add  {PUBLIC_KEY}\tann@home \u{9b}[2J"))["keys"],
            listed
        );
    }
    for (bad, cause) in [
        ("add -----BEGIN OPENSSH PRIVATE KEY-----", "private key"),
        (&format!("add {}", &PUBLIC_KEY[..40]), "Expected a public key"),
        ("add", "Expected a public key"),
        ("remove 2", "no such key"),
        ("drop 1", "Expected add or remove"),
    ] {
        let refusal = ann.refused(&format!("sshkey {bad}"), "bad-argument");
        assert!(refusal["message"].as_str().unwrap().contains(cause), "{refusal}");
    }
    let token = ann.ok("token")["token"].as_str().unwrap().to_owned();
    server.crash_and_restart();

    let (mut ann, mut program) = (server.client(), server.client());
    program.ok(&format!("relogin ann {token}"));
    assert_eq!(program.ok("sshkey")["keys"], listed);
    program.refused("sshkey remove 1", "not-allowed");
    ann.ok(&format!("login ann {PASSWORD}"));
    for ending in ["sshkey remove 1", &format!("sshkey remove {FINGERPRINT}"), "password a new one"]
    {
        ann.ok(&format!("sshkey add {PUBLIC_KEY}"));
        ann.ok(ending);
        assert_eq!(ann.ok("sshkey")["keys"], json!([]));
    }
}

#[test]
fn the_host_key_is_made_once_and_goes_with_the_log() {
    let mut server = Server::alone(&SSH);
    let key = server.host_key();
    assert_ne!(Server::alone(&SSH).host_key(), key);
    server.crash_and_restart();
    assert_eq!(server.host_key(), key);
    assert_eq!(server.client().ok("games")["games"], json!([]));
    server.output(&["verify"]);

    let (backup, mut restored) = (server.scratch("backup"), Server::unstarted().flagged(&SSH));
    server.output(&["backup", &backup]);
    restored.output(&["restore", &backup]);
    restored.launch();
    assert_eq!(restored.host_key(), key);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn servers_that_start_together_on_one_database_have_one_host_key() {
    let url = new_database();
    let keys = std::thread::scope(|scope| {
        [(); 3]
            .map(|()| scope.spawn(|| Server::on_database(&url, &SSH).host_key()))
            .map(|it| it.join().unwrap())
    });
    assert!(keys[0] == keys[1] && keys[1] == keys[2], "{keys:?}");
}

#[test]
#[ignore = "needs ssh"]
fn the_operator_may_bring_a_host_key_and_is_told_what_is_wrong_with_one() {
    let server = Server::unstarted();
    let (private, _) = make_key(&server, "ed25519");
    let public = format!("{private}.pub");
    let ran = server.run(&["serve", "--listen", SSH[1], SSH[0], SSH[1], "--ssh-host-key", &public]);
    assert!(ran.code == Some(1) && ran.stderr.contains("is not a private key"), "{}", ran.stderr);

    let mut server = server.flagged(&[SSH[0], SSH[1], "--ssh-host-key", &private]);
    server.launch();
    let listed = Command::new("ssh-keygen").args(["-l", "-f", &public]).output().unwrap();
    assert!(String::from_utf8(listed.stdout).unwrap().contains(&server.host_key()));
    assert_eq!(ask(server.ssh("anybody", &["-T"]), "ping"), [json!({"ok": true})]);
}

#[test]
#[ignore = "needs ssh"]
fn with_no_terminal_it_carries_lines_and_uva_files_exactly_as_tcp_does() {
    let server = Server::alone(&SSH);
    let greeting = Client::raw(server.socket()).line().unwrap() + "\r\n";
    // Each is more than SSH's windows hold, so neither side may wait for the other.
    let file = format!(
        "50\n{}",
        (1..=100).map(|it| format!("{} {} +\n", it / 3 + 1, it % 3 + 1)).collect::<String>()
    );
    for input in
        [file.repeat(300) + "0\n", "help\n".repeat(30_000), "ping\r\nf5\r\nping".to_owned()]
    {
        let ran = feed(server.ssh("anybody", &["-T"]), &input);
        assert_eq!(ran.code, Some(0), "{}", ran.stderr);
        assert!(ran.stdout == greeting.clone() + &server.pipe_text(&input), "{:.200}", ran.stdout);
    }
    let refusal = &ask(server.ssh("anybody", &["-T"]), "screen")[0];
    assert!(refusal["message"].as_str().unwrap().contains("ssh -t"));
}

#[test]
#[ignore = "needs ssh"]
fn a_key_logs_in_its_own_account_and_no_other() {
    let server = Server::alone(&SSH);
    let (mut ann, mut bob) = (server.member("ann"), server.member("bob"));
    let whoami =
        |user: &str, options: &[&str]| ask(server.ssh(user, options), "profile")[0]["name"].clone();
    assert_eq!(whoami("ann", &["-T"]), Value::Null);
    bob.ok(&format!("sshkey add {PUBLIC_KEY}"));
    for kind in ["ecdsa", "rsa", "ed25519"] {
        let (private, public) = make_key(&server, kind);
        ann.ok(&format!("sshkey add {public}"));
        assert_eq!(whoami("Ann", &["-T", "-i", &private]), "ann");
    }
    let key = server.scratch("ed25519");
    assert_eq!(whoami("guest", &["-T", "-i", &key]), Value::Null);
    assert_eq!(whoami("bob", &["-T", "-i", &key]), Value::Null);
    Terminal::run(&server.ssh("bob", &["-i", &key])).see("you are a guest");
    let in_batch_mode = server.ssh("bob", &["-T", "-i", &key, "-o", "BatchMode=yes"]);
    assert!(feed(in_batch_mode, "").stderr.contains("Permission denied"));
    assert_eq!(
        ask(server.ssh("ann", &["-T", "-i", &key]), "password a new one")[0]["error"],
        "not-allowed"
    );

    ann.ok("new othello vs bot");
    let mut screen = Terminal::run(&server.ssh("ann", &["-i", &key]));
    screen.click(screen.see("1 It is your move against bot"));
    screen.see("ann* (you)");
    server.output(&["account", "ban", "ann"]);
    assert!(screen.closed().contains("banned"));
    assert!(
        feed(server.ssh("ann", &["-T", "-i", &key]), "ping\n")
            .stdout
            .ends_with("banned from this server.\r\n")
    );
    assert!(Terminal::run(&server.ssh("ann", &["-i", &key])).closed().contains("banned"));
}

#[test]
#[ignore = "needs ssh"]
fn a_guests_own_key_brings_back_their_games() {
    let mut server = Server::alone(&SSH);
    let (own_key, _) = make_key(&server, "ed25519");
    let (other_key, _) = make_key(&server, "ecdsa");
    ask(server.ssh("anybody", &["-T", "-i", &own_key]), "name ann\nnew othello vs bot 1");
    server.crash_and_restart();

    let back = ask(server.ssh("somebody", &["-T", "-i", &own_key]), "resume 1");
    assert_has(back.last().unwrap(), json!({"ok": true, "seat": "black"}));
    Terminal::run(&server.ssh("anybody", &["-i", &own_key])).see("It is your move");
    let stranger = ask(server.ssh("anybody", &["-T", "-i", &other_key]), "name ann\nresume 1");
    assert_eq!(stranger[1]["error"], "not-seated");
    let with_no_key = server.ssh("guest", &["-T", "-o", "BatchMode=yes"]);
    assert_eq!(ask(with_no_key, "resume 1")[0]["error"], "not-seated");

    ask(server.ssh("anybody", &["-T", "-i", &own_key]), &format!("register ann {PASSWORD}"));
    let next_time = feed(server.ssh("anybody", &["-T", "-i", &own_key]), "");
    assert!(next_time.stderr.contains("You have registered"), "{}", next_time.stderr);
}

#[test]
#[ignore = "needs ssh"]
fn a_command_is_run_as_a_line_or_on_the_screen() {
    let server = Server::alone(&SSH);
    server.client().play(&["new othello", "f5d6"]);
    let ssh = |options: &[&str], command: &str| {
        let mut ssh = server.ssh("anybody", options);
        ssh.arg(command);
        ssh
    };
    // Its input is never read, however much there is.
    let ran = feed(ssh(&[], "export 1 transcript"), &"ping\n".repeat(100_000));
    assert_eq!((ran.code, ran.stdout.as_str()), (Some(0), "f5d6\n"), "{}", ran.stderr);
    let ran = feed(ssh(&[], "style json\ngames"), "");
    assert_eq!(json_lines(&ran.stdout)[1]["games"][0]["game"], 1);
    let ran = feed(ssh(&[], "echo hello"), "");
    assert!(ran.code == Some(1) && ran.stdout.starts_with("error: "), "{}", ran.stdout);

    assert!(Terminal::run(&ssh(&[], "games")).closed().contains("guest (solo)"));
    Terminal::run(&ssh(&["-t"], "watch 1")).see(" 2. d6");
}

#[test]
#[ignore = "needs ssh"]
fn a_client_that_offers_only_a_password_is_a_guest() {
    let server = Server::alone(&SSH);
    // OpenSSH begins by offering nothing, which is enough unless the name's account has a key.
    server.member("ann").ok(&format!("sshkey add {PUBLIC_KEY}"));
    let only_password = ["-o", "BatchMode=no", "-o", "PreferredAuthentications=password"];
    let mut ssh = server.ssh("ann", &only_password);
    ssh.env("SSH_ASKPASS", "echo").env("SSH_ASKPASS_REQUIRE", "force");
    let ran = feed(ssh, "style json\nsshkey\n");
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    assert!(ran.stdout.contains("not-logged-in") && ran.stderr.contains("you are a guest"));
}

#[test]
#[ignore = "needs ssh"]
fn it_offers_no_shell_files_or_forwarding() {
    let server = Server::alone(&SSH);
    let with = |options: &[&str], command: &[&str]| {
        let mut ssh = server.ssh("anybody", options);
        ssh.args(command);
        let ran = feed(ssh, "ping\n");
        assert!(ran.code == Some(255) && ran.stdout.is_empty(), "{options:?}: {}", ran.stdout);
        ran.stderr
    };
    assert!(with(&["-s"], &["sftp"]).contains("subsystem request failed"));
    assert!(with(&["-W", &server.address], &[]).contains("forwarding failed"));
    let back = format!("127.0.0.1:0:{}", server.address);
    assert!(
        with(&["-N", "-o", "ExitOnForwardFailure=yes", "-R", &back], &[])
            .contains("forwarding failed")
    );
}

#[test]
#[ignore = "needs ssh"]
fn the_limits_of_tcp_hold() {
    let limits = [
        "--trust",
        "192.0.2.1",
        "--max-connections-per-address",
        "2",
        "--max-commands-per-second",
        "1",
    ];
    let server = Server::alone(&[&SSH[..], &limits].concat());
    let replies = ask(
        server.ssh("anybody", &["-T"]),
        &format!("{}\n{}", "x".repeat(5_000), "ping\n".repeat(50)),
    );
    assert_eq!(
        (&replies[0]["error"], &replies[50]["error"]),
        (&json!("line-too-long"), &json!("rate-limited"))
    );

    let mut open = Vec::new();
    eventually("both places are taken", || {
        let mut client = Client::raw(server.socket());
        open.extend(client.line().unwrap().starts_with("fliplog").then_some(client));
        open.len() == 2
    });
    assert_eq!(feed(server.ssh("anybody", &["-T"]), "ping\n").code, Some(255));
}
