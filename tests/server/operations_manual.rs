//! Runs the unit and the commands of `docs/operations.md`, under a temporary root and on loopback.

// The page is for systemd and GNU's tools.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Lines};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::damage::{contents, spoil_log};
use crate::harness::*;

const PAGE: &str = include_str!("../../docs/operations.md");

fn block(heading: &str) -> impl Iterator<Item = &'static str> {
    let section = PAGE.split_once(&format!("\n## {heading}\n")).expect(heading).1;
    section.split("```").nth(1).unwrap().lines().skip(1)
}

fn unit(setting: &str) -> &'static str {
    block("As a service").find_map(|line| line.strip_prefix(&format!("{setting}="))).unwrap()
}

struct Machine {
    root: TempDir,
    directory: PathBuf,
    server: Option<(Child, Lines<BufReader<ChildStdout>>)>,
    address: String,
}

impl Machine {
    fn new() -> Machine {
        let root = TempDir::new().unwrap();
        fs::create_dir_all(root.path().join("var/lib").join(unit("StateDirectory"))).unwrap();
        Machine { directory: root.path().into(), root, server: None, address: String::new() }
    }

    /// Moves every path under the root, and every listener to a free port of loopback.
    fn localise(&self, line: &str) -> String {
        let words = line.split(" #").next().unwrap().split_whitespace().map(|word| match word {
            "fliplog" | "/usr/local/bin/fliplog" => BINARY.to_owned(),
            _ if word.starts_with('/') => format!("{}{word}", self.root.path().display()),
            _ if word.starts_with("0.0.0.0:") => "127.0.0.1:0".to_owned(),
            _ => word.to_owned(),
        });
        words.collect::<Vec<_>>().join(" ")
    }

    fn shell(&self, line: &str, directory: &Path) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec {}", self.localise(line))]).current_dir(directory);
        shell.env_remove("FLIPLOG_POSTGRES");
        shell
    }

    fn serve(&mut self, line: &str, directory: &Path) {
        let listen = if line.contains(" --listen ") { "" } else { " --listen 127.0.0.1:0" };
        let mut server = (self.shell(&format!("{line}{listen}"), directory))
            .stdout(Stdio::piped())
            .stderr(File::create(self.root.path().join("journal")).unwrap())
            .spawn()
            .unwrap();
        let stdout = BufReader::new(server.stdout.take().unwrap()).lines();
        self.server = Some((server, stdout));
        self.address = self.announced("listening on ");
    }

    fn announced(&mut self, label: &str) -> String {
        let line = self.server.as_mut().unwrap().1.next();
        line.unwrap_or_else(|| panic!("{}", self.journal())).unwrap().replace(label, "")
    }

    fn journal(&self) -> String {
        fs::read_to_string(self.root.path().join("journal")).unwrap()
    }

    fn pid(&self) -> Pid {
        Pid::from_child(&self.server.as_ref().unwrap().0)
    }

    /// Gives what it wrote to stdout.
    fn run(&mut self, line: &str) -> String {
        match line {
            "systemctl start fliplog" => {
                self.serve(unit("ExecStart"), self.localise(unit("WorkingDirectory")).as_ref());
            }
            "systemctl stop fliplog" => {
                kill_process(self.pid(), Signal::TERM).unwrap();
                assert!(self.server.take().unwrap().0.wait().unwrap().success());
            }
            _ if line.starts_with("fliplog serve") => self.serve(line, &self.directory.clone()),
            _ if line.starts_with("cd ") => self.directory.push(self.localise(&line[3..])),
            _ => {
                let program = line.split(' ').next().unwrap();
                assert!(["fliplog", "mv", "chown"].contains(&program), "teach this test: {line}");
                let ran = self.shell(line, &self.directory).output().unwrap();
                let status = i32::from(line.contains("# exits with 1"));
                let stderr = String::from_utf8_lossy(&ran.stderr);
                assert_eq!(ran.status.code(), Some(status), "{line}: {stderr}");
                return String::from_utf8(ran.stdout).unwrap();
            }
        }
        String::new()
    }

    fn follow(&mut self, heading: &str) -> String {
        self.directory = self.root.path().into();
        block(heading).map(|line| self.run(line)).collect()
    }

    fn client(&self) -> Client {
        Client::json(open(&self.address))
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        if let Some((mut server, _)) = self.server.take() {
            let _ = server.kill().and_then(|()| server.wait());
        }
    }
}

#[test]
fn these_tests_know_every_section_that_has_commands() {
    let sections = PAGE.split("\n## ").flat_map(|section| {
        section.matches("```sh\n").map(move |_| section.lines().next().unwrap())
    });
    let known = ["Running", "TLS", "Accounts", "Backups", "Restoring", "Salvage"];
    assert_eq!(Vec::from_iter(sections), known);
}

#[test]
fn the_unit_s_games_are_backed_up_restored_and_salvaged_as_the_page_says() {
    let mut machine = Machine::new();
    machine.follow("Running");
    machine.client().ok(&format!("register ann {PASSWORD}"));
    machine.run("systemctl stop fliplog");
    machine.run("systemctl start fliplog");
    assert!(machine.follow("Accounts").ends_with("ann is banned.\n"));

    assert_eq!(unit("ExecReload"), "/bin/kill -HUP $MAINPID");
    kill_process(machine.pid(), Signal::HUP).unwrap();
    machine.client().play(&["new othello", "f5", "d6"]);
    assert!(machine.follow("Backups").ends_with("ok: 1 game, 3 events\n"));
    machine.client().ok("new spot 3");

    let backup = machine.localise("/backups/2026-12-25");
    let before = contents(&backup);
    machine.follow("Restoring");
    assert!(machine.journal().contains("Found 1 game and 1 account in "));
    machine.client().refused("board 2", "unknown-game");
    machine.client().ok("new spot 4");
    assert_eq!(contents(&backup), before);

    spoil_log(&machine.localise("/var/lib/fliplog/fliplog-data"), 48..56);
    assert!(machine.follow("Salvage").contains("account 1: lost whole"));
    assert_eq!(machine.client().ok("games")["games"].as_array().unwrap().len(), 2);
}

#[test]
#[ignore = "needs openssl"]
fn the_page_s_tls_client_reaches_its_server() {
    let mut machine = Machine::new();
    let made = make_certificate(machine.root.path());
    for (made, name) in made.iter().zip(["fullchain.pem", "privkey.pem"]) {
        fs::rename(made, machine.root.path().join(name)).unwrap();
    }
    let [serve, connect] = Vec::from_iter(block("TLS"))[..] else { panic!("not two lines") };
    machine.run(serve);
    let client = connect.split_once(" -connect ").unwrap().0;
    let client = format!("{client} -connect {} <typed", machine.announced("tls on "));
    fs::write(machine.root.path().join("typed"), "ping\nquit\n").unwrap();
    let screen = machine.shell(&client, machine.root.path()).output().unwrap().stdout;
    assert!(String::from_utf8(screen).unwrap().contains("\npong\n"));
}
