//! A replay on the whole terminal, stepped with keys.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::time::Duration;

use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use crate::domain::game::Replay;
use crate::protocol::Viewer;
use crate::protocol::text::{self, sentences};
use crate::screen::{Decoder, Direction, ESCAPE_MS, Key};

const KEYS: &str = "Left, Right: step   Up, Down: start, end   Space: play   +, -: speed   q: quit";
const FASTEST: u32 = 1_024;
/// The alternate screen, with no cursor.
const ENTER: &str = "\x1b[?1049h\x1b[?25l";
const LEAVE: &str = "\x1b[?25h\x1b[?1049l";
const CLEAR: &str = "\x1b[H\x1b[2J";

pub async fn run(replay: &mut Replay, out: &mut impl Write) -> io::Result<()> {
    let mut terminate = signal(SignalKind::terminate())?;
    let usual = tcgetattr(io::stdin())?;
    let mut raw = usual.clone();
    raw.make_raw();
    tcsetattr(io::stdin(), OptionalActions::Now, &raw)?;
    let shown = tokio::select! {
        shown = show(replay, out) => shown,
        _ = terminate.recv() => Ok(()),
    };
    let left = write!(out, "{LEAVE}").and_then(|()| out.flush());
    tcsetattr(io::stdin(), OptionalActions::Now, &usual)?;
    shown.and(left)
}

struct Keyboard {
    reads: mpsc::Receiver<Vec<u8>>,
    decoder: Decoder,
    keys: VecDeque<Key>,
}

impl Keyboard {
    /// A plain thread reads the input. The runtime would wait at exit for a read on one of its own.
    fn open() -> Keyboard {
        let (sender, reads) = mpsc::channel(1);
        std::thread::spawn(move || {
            let mut bytes = [0; 256];
            while let Ok(length @ 1..) = io::stdin().read(&mut bytes) {
                if sender.blocking_send(bytes[..length].to_vec()).is_err() {
                    return;
                }
            }
        });
        Keyboard { reads, decoder: Decoder::default(), keys: VecDeque::new() }
    }

    /// None at the end of the input.
    async fn next_key(&mut self) -> Option<Key> {
        while self.keys.is_empty() {
            let patience = if self.decoder.is_in_doubt() {
                Duration::from_millis(ESCAPE_MS)
            } else {
                Duration::MAX
            };
            match timeout(patience, self.reads.recv()).await {
                Ok(bytes) => self.keys.extend(self.decoder.decode(&bytes?)),
                Err(_) => self.keys.extend(self.decoder.settle()),
            }
        }
        self.keys.pop_front()
    }
}

async fn show(replay: &mut Replay, out: &mut impl Write) -> io::Result<()> {
    let mut resized = signal(SignalKind::window_change())?;
    let mut keyboard = Keyboard::open();
    let mut is_playing = false;
    let mut speed = 1;
    write!(out, "{ENTER}")?;
    loop {
        let pause = if is_playing { replay.pause() } else { None };
        let pause = pause.map(|pause| Duration::from_millis(pause) / speed);
        is_playing = pause.is_some();
        draw(replay, is_playing, speed, out)?;
        let key = tokio::select! {
            key = keyboard.next_key() => key,
            () = sleep(pause.unwrap_or(Duration::MAX)) => Some(Key::Arrow(Direction::Right)),
            _ = resized.recv() => continue,
        };
        let Some(key) = key else { return Ok(()) };
        match key {
            Key::Text('q') | Key::Escape | Key::Control(b'C' | b'D') => return Ok(()),
            Key::Arrow(Direction::Right) | Key::Enter => replay.go_to(replay.step() + 1),
            Key::Arrow(Direction::Left) | Key::Backspace => {
                replay.go_to(replay.step().saturating_sub(1));
            }
            Key::Arrow(Direction::Up) | Key::Home => replay.go_to(0),
            Key::Arrow(Direction::Down) | Key::End => replay.go_to(replay.steps()),
            Key::Text(' ') => is_playing = !is_playing,
            Key::Text('+' | '=') => speed = FASTEST.min(speed * 2),
            Key::Text('-') => speed = 1.max(speed / 2),
            _ => {}
        }
    }
}

fn draw(replay: &Replay, is_playing: bool, speed: u32, out: &mut impl Write) -> io::Result<()> {
    let scene = replay.scene();
    let heading = match scene.step {
        0 => String::new(),
        _ => format!("{}\n", sentences::heading(&scene.view, Viewer::default())),
    };
    let position = text::scene(&scene, std::env::var_os("NO_COLOR").is_none());
    let state = if is_playing { "Playing" } else { "Paused" };
    let screen = format!(
        "{heading}{position}Step {} of {}. {state}, at speed {speed}.\n{KEYS}",
        scene.step, scene.steps
    );
    write!(out, "{CLEAR}{}", screen.replace('\n', "\r\n"))?;
    out.flush()
}
