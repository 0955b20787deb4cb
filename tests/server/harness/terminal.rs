//! An emulated terminal: on a socket that answers as telnet does, or on a pseudo-terminal with a real
//! client in it.

use std::fs::File;
use std::io::{Read, Write};
use std::net::Shutdown;
use std::num::NonZeroU16;
use std::os::fd::OwnedFd;
use std::process::{Child, Command};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};
use vt100::{Color, MouseProtocolMode, Screen};

use super::{Client, PATIENCE, Server};

const IAC: u8 = 0xff;

/// Keeps the column in which the cursor was when the terminal was asked for it.
#[derive(Default)]
struct Questions(Option<u16>);

impl vt100::Callbacks for Questions {
    fn unhandled_csi(
        &mut self,
        screen: &mut Screen,
        _: Option<u8>,
        _: Option<u8>,
        _: &[&[u16]],
        last: char,
    ) {
        self.0 = (last == 'n').then(|| screen.cursor_position().1 + 1).or(self.0);
    }
}

pub struct Emulator {
    parser: vt100::Parser<Questions>,
    pub received: Vec<u8>,
    pub has_unicode: bool,
    pub is_reading: bool,
    is_closed: bool,
}

pub struct Terminal {
    emulator: Arc<Mutex<Emulator>>,
    line: File,
    client: Option<Child>,
}

fn side(length: u16) -> NonZeroU16 {
    NonZeroU16::new(length).unwrap()
}

impl Terminal {
    /// The lobby, in 80 by 24.
    pub fn open(server: &Server) -> Terminal {
        let terminal = Terminal::from_lines(Client::text(server.socket()), true);
        terminal.see("Play the bot");
        terminal
    }

    /// Types `screen` on a connection that has read all that it was sent.
    pub fn from_lines(client: Client, has_unicode: bool) -> Terminal {
        Terminal::typing_ahead(client, has_unicode, "")
    }

    /// `keys` arrive with the agreement, before the screen has opened.
    pub fn typing_ahead(client: Client, has_unicode: bool, keys: &str) -> Terminal {
        Terminal::of_type(client, "xterm-256color", has_unicode, keys)
    }

    /// `term` is as in `TERM`.
    pub fn of_type(client: Client, term: &str, has_unicode: bool, keys: &str) -> Terminal {
        let (mut socket, mut offer) = (client.socket().try_clone().unwrap(), [0; 9]);
        socket.write_all(b"screen\r\n").unwrap();
        socket.read_exact(&mut offer).unwrap();
        assert_eq!(offer, [IAC, 0xfb, 1, IAC, 0xfb, 3, IAC, 0xfd, 31]);
        let agreement = [IAC, 0xfd, 1, IAC, 0xfd, 3, IAC, 0xfb, 31];
        let size = [IAC, 0xfa, 31, 0, 80, 0, 24, IAC, 0xf0];
        socket.write_all(&[&agreement, &size, keys.as_bytes()].concat()).unwrap();
        let (mut proposal, mut question) = ([0; 3], [0; 6]);
        socket.read_exact(&mut proposal).unwrap();
        assert_eq!(proposal, [IAC, 0xfd, 24]);
        socket.write_all(&[IAC, 0xfb, 24]).unwrap();
        socket.read_exact(&mut question).unwrap();
        assert_eq!(question, [IAC, 0xfa, 24, 1, IAC, 0xf0]);
        socket.write_all(&[&[IAC, 0xfa, 24, 0], term.as_bytes(), &[IAC, 0xf0]].concat()).unwrap();
        socket.set_read_timeout(None).unwrap();
        Terminal::on(OwnedFd::from(socket).into(), None, has_unicode)
    }

    pub fn run(client: &Command) -> Terminal {
        let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        rustix::io::fcntl_setfd(&master, rustix::io::FdFlags::CLOEXEC).unwrap();
        grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
        tcsetwinsize(&master, Winsize { ws_col: 80, ws_row: 24, ws_xpixel: 0, ws_ypixel: 0 })
            .unwrap();
        let path = ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
        // The first terminal that a new session opens is its own, and sends it signals.
        let child = Command::new("setsid")
            .args(["sh", "-c", r#"exec "$@" <>"$0" >&0 2>&0"#, &path])
            .arg(client.get_program())
            .args(client.get_args())
            .env("TERM", "xterm-256color")
            .envs(client.get_envs().filter_map(|(name, value)| Some((name, value?))))
            .spawn();
        Terminal::on(master.into(), Some(child.unwrap()), true)
    }

    fn on(line: File, client: Option<Child>, has_unicode: bool) -> Terminal {
        let parser = vt100::Parser::new_with_callbacks(side(24), side(80), 0, Questions::default());
        let emulator = Emulator {
            parser,
            received: Vec::new(),
            has_unicode,
            is_reading: true,
            is_closed: false,
        };
        let (emulator, mut from) = (Arc::new(Mutex::new(emulator)), line.try_clone().unwrap());
        let shared = Arc::clone(&emulator);
        std::thread::spawn(move || {
            let (mut bytes, mut rest_of_command) = ([0; 4_096], 0);
            while let Ok(length @ 1..) = from.read(&mut bytes) {
                while !shared.lock().unwrap().is_reading {
                    std::thread::sleep(Duration::from_millis(10));
                }
                let mut text = bytes[..length].to_vec();
                text.retain(|&byte| {
                    rest_of_command = if byte == IAC { 3 } else { rest_of_command.max(1) - 1 };
                    rest_of_command == 0
                });
                let mut emulator = shared.lock().unwrap();
                emulator.received.extend(&text);
                emulator.parser.process(&text);
                if let Some(column) = emulator.parser.callbacks_mut().0.take() {
                    // In Latin-1, the three bytes are three letters.
                    let column = if emulator.has_unicode { column } else { 4 };
                    let _ = from.write_all(format!("\x1b[1;{column}R").as_bytes());
                }
            }
            shared.lock().unwrap().is_closed = true;
        });
        Terminal { emulator, line, client }
    }

    pub fn emulator(&self) -> MutexGuard<'_, Emulator> {
        self.emulator.lock().unwrap()
    }

    pub fn screen(&self) -> Screen {
        self.emulator().parser.screen().clone()
    }

    pub fn resize(&self, columns: u16, rows: u16) {
        self.emulator().parser.set_size(side(rows), side(columns));
        let ([a, b], [c, d]) = (columns.to_be_bytes(), rows.to_be_bytes());
        let size = Winsize { ws_col: columns, ws_row: rows, ws_xpixel: 0, ws_ypixel: 0 };
        match self.client {
            Some(_) => tcsetwinsize(&self.line, size).unwrap(),
            None => self.press([IAC, 0xfa, 31, a, b, c, d, IAC, 0xf0]),
        }
    }

    /// A closed connection shows at the next look.
    pub fn press(&self, keys: impl AsRef<[u8]>) {
        let _ = (&self.line).write_all(keys.as_ref());
    }

    pub fn enter(&self, line: &str) {
        self.press(format!("{line}\r"));
    }

    /// As a terminal does it: with brackets only if it has been asked for them.
    pub fn paste(&self, text: &str) {
        let text = text.replace('\n', "\r");
        if self.screen().bracketed_paste() {
            self.press(format!("\x1b[200~{text}\x1b[201~"));
        } else {
            self.press(text);
        }
    }

    pub fn click(&self, (row, column): (u16, u16)) {
        let (x, y) = (column + 1, row + 1);
        self.press(format!("\x1b[<0;{x};{y}M\x1b[<0;{x};{y}m"));
    }

    #[track_caller]
    pub fn wait<T>(&self, what: &str, mut find: impl FnMut(&Screen) -> Option<T>) -> T {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let screen = self.screen();
            match find(&screen) {
                Some(found) => return found,
                None => assert!(
                    Instant::now() < deadline,
                    "never saw {what} in:\n{}",
                    screen.contents()
                ),
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Gives the row and the column in which it begins, the lowest if it is there twice.
    #[track_caller]
    pub fn see(&self, text: &str) -> (u16, u16) {
        self.wait(text, |screen| find(screen, text))
    }

    #[track_caller]
    pub fn see_no(&self, text: &str) {
        self.wait(&format!("the end of {text}"), |screen| {
            find(screen, text).is_none().then_some(())
        });
    }

    /// What follows `text` in its row, up to two blanks.
    #[track_caller]
    pub fn after(&self, text: &str) -> String {
        let line = |screen: &Screen| rows(screen).into_iter().find(|row| row.contains(text));
        self.wait(text, line)
            .split_once(text)
            .unwrap()
            .1
            .split("  ")
            .next()
            .unwrap()
            .trim()
            .to_owned()
    }

    /// Where a square is, on a board of that side that is whole. `(1, 1)` is at the top left.
    #[track_caller]
    pub fn square(&self, side: usize, place: (usize, usize)) -> (u16, u16) {
        self.wait("a board", |screen| squares(screen, side))[place.0 - 1][place.1 - 1]
    }

    /// `board` is as the protocol gives it.
    #[track_caller]
    pub fn see_board(&self, board: &serde_json::Value) {
        let board: Vec<String> = serde_json::from_value(board.clone()).unwrap();
        let is_spot = !board.concat().contains(['B', 'W']);
        let mark = |screen: &Screen, &(row, column): &(u16, u16)| {
            let cell = screen.cell(row, column).unwrap();
            let is_solid = cell.inverse() && cell.contents().trim().is_empty();
            match (if is_solid { "●" } else { cell.contents() }, cell.fgcolor()) {
                ("●" | "O", _) if is_spot => '*',
                ("●", Color::Idx(231)) | ("W", _) => 'W',
                ("●", Color::Idx(16)) | ("B", _) => 'B',
                // A mark in the middle of a large disc.
                _ if cell.bgcolor() == Color::Idx(231) => 'W',
                _ if cell.bgcolor() == Color::Idx(16) => 'B',
                _ => '-',
            }
        };
        self.wait(&format!("{board:#?}"), |screen| {
            let rows = squares(screen, board.len())?.into_iter();
            let rows =
                rows.map(|row| row.iter().map(|place| mark(screen, place)).collect::<String>());
            rows.eq(board.iter().cloned()).then_some(())
        });
    }

    /// Waits for the end, checks that the terminal is as it was, and gives what it then shows.
    #[track_caller]
    pub fn closed(&mut self) -> String {
        self.wait_for_close();
        let screen = self.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor(), "{}", screen.contents());
        assert_eq!(screen.mouse_protocol_mode(), MouseProtocolMode::None);
        assert!(!screen.bracketed_paste());
        assert_eq!((screen.fgcolor(), screen.bgcolor()), (Color::Default, Color::Default));
        if let Some(client) = &mut self.client {
            client.wait().unwrap();
            let modes = tcgetattr(&self.line).unwrap().local_modes;
            assert!(modes.contains(LocalModes::ECHO | LocalModes::ICANON));
        }
        screen.contents()
    }

    #[track_caller]
    pub fn wait_for_close(&self) {
        self.wait("the end", |_| self.emulator().is_closed.then_some(()));
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(self.client.as_ref().unwrap()), signal).unwrap();
    }
}

/// The link is cut with no goodbye.
impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(mut emulator) = self.emulator.lock() {
            emulator.is_reading = true;
        }
        if let Some(client) = &mut self.client {
            let _ = client.kill();
            let _ = client.wait();
        } else if let Ok(line) = self.line.try_clone() {
            let _ = std::net::TcpStream::from(OwnedFd::from(line)).shutdown(Shutdown::Both);
        }
    }
}

fn rows(screen: &Screen) -> Vec<String> {
    screen.rows(0, screen.size().1.get()).collect()
}

fn find(screen: &Screen, text: &str) -> Option<(u16, u16)> {
    let place = |(row, line): (usize, String)| {
        Some((row as u16, line[..line.find(text)?].chars().count() as u16))
    };
    rows(screen).into_iter().enumerate().rev().find_map(place)
}

/// Found by the labels along the top and the left, as a person finds them.
fn squares(screen: &Screen, side: usize) -> Option<Vec<Vec<(u16, u16)>>> {
    let rows = rows(screen);
    let header = rows.get(1)?.chars().zip(0..).filter(|&(mark, _)| mark != ' ');
    let columns: Vec<u16> = header.map(|(_, column)| column).take(side).collect();
    let row = |number| rows.iter().position(|row| row.starts_with(&format!("{number:2}")));
    let squares = |row: usize| columns.iter().map(|&column| (row as u16, column)).collect();
    (1..=side)
        .map(|number| row(number).map(squares))
        .collect::<Option<_>>()
        .filter(|_| columns.len() == side)
}
