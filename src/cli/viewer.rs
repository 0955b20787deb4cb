//! A replay on the whole terminal, stepped with keys.

use std::io::{self, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};

use crate::game::Replay;
use crate::protocol::Viewer;
use crate::protocol::text::{self, sentences};
use crate::screen::{Decoder, Direction, Key};

const KEYS: &str = "Left, Right: step   Up, Down: start, end   Space: play   +, -: speed   q: quit";
const FASTEST: u32 = 1_024;
/// The alternate screen, with no cursor.
const ENTER: &str = "\x1b[?1049h\x1b[?25l";
const LEAVE: &str = "\x1b[?25h\x1b[?1049l";
const CLEAR: &str = "\x1b[H\x1b[2J";

pub fn run(replay: &mut Replay, out: &mut impl Write) -> io::Result<()> {
    let usual = tcgetattr(io::stdin())?;
    let mut raw = usual.clone();
    raw.make_raw();
    tcsetattr(io::stdin(), OptionalActions::Now, &raw)?;
    let shown = write!(out, "{ENTER}").and_then(|()| show(replay, &read_keys(), out));
    let left = write!(out, "{LEAVE}").and_then(|()| out.flush());
    tcsetattr(io::stdin(), OptionalActions::Now, &usual)?;
    shown.and(left)
}

/// A thread of its own reads them, so that a playback can wait for a key or for its next step.
fn read_keys() -> Receiver<Key> {
    let (sender, keys) = mpsc::channel();
    std::thread::spawn(move || {
        let (mut decoder, mut bytes) = (Decoder::default(), [0; 256]);
        while let Ok(length @ 1..) = io::stdin().read(&mut bytes) {
            // A terminal sends a key's sequence in one piece, so an escape at the end is that key.
            for key in decoder.decode(&bytes[..length]).into_iter().chain(decoder.settle()) {
                let Ok(()) = sender.send(key) else { return };
            }
        }
    });
    keys
}

fn show(replay: &mut Replay, keys: &Receiver<Key>, out: &mut impl Write) -> io::Result<()> {
    let (mut is_playing, mut speed) = (false, 1);
    loop {
        let pause =
            replay.pause().filter(|_| is_playing).map(|pause| Duration::from_millis(pause) / speed);
        is_playing = pause.is_some();
        draw(replay, is_playing, speed, out)?;
        let key = match keys.recv_timeout(pause.unwrap_or(Duration::MAX)) {
            Ok(key) => key,
            Err(RecvTimeoutError::Timeout) => Key::Arrow(Direction::Right),
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        };
        match key {
            Key::Text('q') | Key::Escape | Key::Control(b'C' | b'D') => return Ok(()),
            Key::Arrow(Direction::Right) | Key::Enter => replay.go_to(replay.step() + 1),
            Key::Arrow(Direction::Left) | Key::Backspace => {
                replay.go_to(replay.step().saturating_sub(1))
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
