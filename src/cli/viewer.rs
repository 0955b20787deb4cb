//! A replay on the whole terminal, stepped with keys.

use std::io::{self, Write};
use std::time::Duration;

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::execute;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};

use crate::game::Replay;
use crate::protocol::Viewer;
use crate::protocol::text::{self, sentences};

const KEYS: &str = "Left, Right: step   Up, Down: start, end   Space: play   +, -: speed   q: quit";
const FASTEST: u32 = 1_024;

pub fn run(replay: &mut Replay, out: &mut impl Write) -> io::Result<()> {
    terminal::enable_raw_mode()?;
    let shown = execute!(out, EnterAlternateScreen, Hide).and_then(|()| show(replay, out));
    shown.and(execute!(out, Show, LeaveAlternateScreen)).and(terminal::disable_raw_mode())
}

fn show(replay: &mut Replay, out: &mut impl Write) -> io::Result<()> {
    let (mut is_playing, mut speed) = (false, 1);
    loop {
        let pause =
            replay.pause().filter(|_| is_playing).map(|pause| Duration::from_millis(pause) / speed);
        is_playing = pause.is_some();
        draw(replay, is_playing, speed, out)?;
        if pause.map(event::poll).transpose()? == Some(false) {
            replay.go_to(replay.step() + 1);
            continue;
        }
        let Event::Key(key) = event::read()? else { continue };
        match key.code {
            KeyCode::Char('q') | KeyCode::Esc => return Ok(()),
            KeyCode::Char('c' | 'd') if key.modifiers == KeyModifiers::CONTROL => return Ok(()),
            KeyCode::Right | KeyCode::Enter => replay.go_to(replay.step() + 1),
            KeyCode::Left | KeyCode::Backspace => replay.go_to(replay.step().saturating_sub(1)),
            KeyCode::Up | KeyCode::Home => replay.go_to(0),
            KeyCode::Down | KeyCode::End => replay.go_to(replay.steps()),
            KeyCode::Char(' ') => is_playing = !is_playing,
            KeyCode::Char('+' | '=') => speed = FASTEST.min(speed * 2),
            KeyCode::Char('-') => speed = 1.max(speed / 2),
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
    execute!(
        out,
        MoveTo(0, 0),
        Clear(ClearType::All),
        crossterm::style::Print(screen.replace('\n', "\r\n"))
    )
}
