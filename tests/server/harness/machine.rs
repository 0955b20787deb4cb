//! A Debian machine with the package installed, under a temporary root and on loopback, on which the
//! commands of the manual are run as they stand.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Lines};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::{BINARY, Client, open};

const PACKAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/root");
const PROGRAMS: [&str; 7] = ["fliplog", "fliplogctl", "cat", "echo", "mv", "rm", "chown"];

/// The commands of a page's section. A here-document stays with its command.
pub fn commands(page: &str, heading: &str) -> Vec<String> {
    let section = page.split_once(&format!("\n## {heading}\n")).expect(heading).1;
    let section = section.split("\n## ").next().unwrap();
    let blocks = section.split("```sh\n").skip(1).map(|it| it.split("```").next().unwrap());
    let mut lines = blocks.flat_map(str::lines);
    let mut commands = Vec::new();
    while let Some(line) = lines.next() {
        let mut command = line.to_owned();
        while line.ends_with("<<END") && !command.ends_with("\nEND") {
            command = format!("{command}\n{}", lines.next().unwrap());
        }
        commands.push(command);
    }
    commands
}

pub fn sections_with_commands(page: &str) -> Vec<&str> {
    let sections = page.split("\n## ").filter(|section| section.contains("```sh\n"));
    sections.map(|section| section.lines().next().unwrap()).collect()
}

pub fn unit_setting(unit: &str, setting: &str) -> String {
    let text = fs::read_to_string(format!("{PACKAGE}/lib/systemd/system/{unit}.service")).unwrap();
    text.lines().find_map(|line| line.strip_prefix(&format!("{setting}="))).unwrap().to_owned()
}

pub struct Machine {
    pub root: TempDir,
    directory: PathBuf,
    server: Option<(Child, Lines<BufReader<ChildStdout>>)>,
    address: String,
}

impl Machine {
    pub fn new() -> Machine {
        let root = TempDir::new().unwrap();
        let machine =
            Machine { directory: root.path().into(), root, server: None, address: String::new() };
        for folder in ["/var/lib/fliplog", "/var/backups/fliplog", "/etc/caddy", "/usr/bin"] {
            fs::create_dir_all(machine.localise(folder)).unwrap();
        }
        std::os::unix::fs::symlink(BINARY, machine.localise("/usr/bin/fliplog")).unwrap();
        machine.unpack(Path::new(PACKAGE));
        machine
    }

    fn unpack(&self, folder: &Path) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let target = self.root.path().join(path.strip_prefix(PACKAGE).unwrap());
            if path.is_dir() {
                fs::create_dir_all(target).unwrap();
                self.unpack(&path);
            } else {
                // The test has only its own user.
                let text = fs::read_to_string(&path).unwrap().replace("runuser -u fliplog -- ", "");
                fs::write(&target, self.localise(&text)).unwrap();
                let mode = fs::metadata(&path).unwrap().permissions().mode();
                fs::set_permissions(&target, fs::Permissions::from_mode(mode)).unwrap();
            }
        }
    }

    /// Moves every path under the root, and every listener to a free port of loopback.
    pub fn localise(&self, text: &str) -> String {
        let mut text = text.replace(" /backups/", " /var/backups/");
        for folder in ["/etc/", "/var/", "/usr/"] {
            text = text.replace(folder, &format!("\0{folder}"));
        }
        for port in [2220, 2221, 2222, 8080, 9220] {
            for host in ["0.0.0.0", "\"127.0.0.1"] {
                let quote = host.trim_end_matches(|mark| mark != '"');
                text = text.replace(&format!("{host}:{port}"), &format!("{quote}127.0.0.1:0"));
            }
        }
        text.replace('\0', &self.root.path().display().to_string())
    }

    pub fn shell(&self, line: &str, directory: &Path) -> Command {
        let path =
            format!("{}:{}", self.localise("/usr/bin:/usr/sbin"), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec {}", self.localise(line))]).current_dir(directory);
        shell.env_remove("FLIPLOG_POSTGRES").env_remove("FLIPLOG_CONFIG").env("PATH", path);
        shell
    }

    fn serve(&mut self, line: &str, directory: &Path) {
        let has_port = line.contains(" --listen ") || line.contains(" --config ");
        let listen = if has_port { "" } else { " --listen 127.0.0.1:0" };
        let mut server = (self.shell(&format!("{line}{listen}"), directory))
            .stdout(Stdio::piped())
            .stderr(File::create(self.root.path().join("journal")).unwrap())
            .spawn()
            .unwrap();
        let stdout = BufReader::new(server.stdout.take().unwrap()).lines();
        self.server = Some((server, stdout));
        self.address = self.announced("listening on ");
    }

    /// The address in the server's next line with that label.
    pub fn announced(&mut self, label: &str) -> String {
        let mut lines = self.server.as_mut().unwrap().1.by_ref().map(Result::unwrap);
        let address = lines.find_map(|line| line.strip_prefix(label).map(str::to_owned));
        address.unwrap_or_else(|| panic!("{}", self.journal()))
    }

    pub fn journal(&self) -> String {
        fs::read_to_string(self.root.path().join("journal")).unwrap()
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.server.as_ref().unwrap().0), signal).unwrap();
    }

    /// Does what systemd would, and gives what the command wrote to stdout.
    pub fn run(&mut self, line: &str) -> String {
        let directory = PathBuf::from(self.localise(&unit_setting("fliplog", "WorkingDirectory")));
        match line {
            "systemctl start fliplog" => {
                self.serve(&unit_setting("fliplog", "ExecStart"), &directory);
            }
            "systemctl stop fliplog" => {
                self.signal(Signal::TERM);
                assert!(self.server.take().unwrap().0.wait().unwrap().success());
            }
            "systemctl restart fliplog" => {
                self.run("systemctl stop fliplog");
                self.run("systemctl start fliplog");
            }
            "systemctl reload fliplog" => {
                assert_eq!(unit_setting("fliplog", "ExecReload"), "/bin/kill -HUP $MAINPID");
                self.signal(Signal::HUP);
            }
            "systemctl start fliplog-backup" => {
                return self.run_program(&unit_setting("fliplog-backup", "ExecStart"), &directory);
            }
            "apt install ./fliplog_*.deb caddy" => return self.run("systemctl start fliplog"),
            _ if line.starts_with("fliplog serve") => self.serve(line, &self.directory.clone()),
            _ if line.starts_with("cd ") => {
                self.directory.push(self.localise(line.split(' ').nth(1).unwrap()));
            }
            _ => {
                let program = line.split(' ').next().unwrap();
                assert!(PROGRAMS.contains(&program), "teach this test: {line}");
                return self.run_program(line, &self.directory);
            }
        }
        String::new()
    }

    fn run_program(&self, line: &str, directory: &Path) -> String {
        let ran = self.shell(line, directory).output().unwrap();
        let status = i32::from(line.contains("# exits with 1"));
        let stderr = String::from_utf8_lossy(&ran.stderr);
        assert_eq!(ran.status.code(), Some(status), "{line}: {stderr}");
        String::from_utf8(ran.stdout).unwrap()
    }

    pub fn follow(&mut self, page: &str, heading: &str) -> String {
        self.directory = self.root.path().into();
        commands(page, heading).iter().map(|line| self.run(line)).collect()
    }

    pub fn client(&self) -> Client {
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
