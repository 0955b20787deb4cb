//! Random keys, clicks and sizes on a screen whose server is real.

use std::io;
use std::num::NonZeroU16;
use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use super::{Screen, Size};
use crate::domain::game::{Millis, Name};
use crate::protocol::{Credential, Message};
use crate::server::connection::{Input, Link, NoScreen, serve};

const LINES: [&str; 30] = [
    "new othello clock 0.5+1",
    "new spot 2",
    "new spot 12",
    "new spot 50",
    "new othello vs anyone",
    "f5d6c3",
    "1 1 + 2 2 + 2 2 -",
    "1 1",
    "undo",
    "resign",
    "replay",
    "replay all",
    "next",
    "goto end",
    "log",
    "help",
    "games",
    "say 字字 é\u{301} a long line that has to be broken somewhere in the panel",
    "board 1 1",
    "watch 1",
    "Q",
    "lobby",
    "messages",
    "color off",
    "color on",
    "unicode on",
    "unicode off",
    "screen",
    "style json",
    "fork",
];
const KEYS: [&str; 17] = [
    "\x1b[200~ 字\rquit\r\x04\x1b[201~",
    "\r",
    "\r",
    "\t",
    "\x1b",
    " ",
    "\x1b[A",
    "\x1b[B",
    "\x1b[C",
    "\x1b[D",
    "\x1b[5~",
    "\x1b[6~",
    "\x1b[H",
    "\x1b[F",
    "\x1b[<65;1;1M",
    "\x10",
    "\x7f",
];

struct RandomUser {
    random: fastrand::Rng,
    steps_left: usize,
    now: Millis,
    screen: Screen,
    size: Size,
    terminal: vt100::Parser,
    comparisons: usize,
}

impl RandomUser {
    fn draw(&mut self) {
        let mut out = Vec::new();
        self.now += 200;
        self.screen.update(self.now, &mut out);
        self.terminal.process(&out);
    }

    /// All that was sent as differences must add up to what a fresh frame shows.
    fn compare_with_repaint(&mut self) {
        let now = self.now;
        let cells = |user: &RandomUser| {
            let places =
                (0..user.size.height).flat_map(|y| (0..user.size.width).map(move |x| (y, x)));
            let cells = places.map(|(y, x)| user.terminal.screen().cell(y, x).unwrap());
            let look =
                |it: &vt100::Cell| (it.contents().trim().to_owned(), it.bgcolor(), it.inverse());
            cells.filter(|cell| !cell.is_wide_continuation()).map(look).collect::<Vec<_>>()
        };
        let (before, text) = (cells(self), self.terminal.screen().contents());
        let mut out = Vec::new();
        self.screen.repaint_at_once();
        self.screen.update(now, &mut out);
        self.terminal.process(&out);
        assert!(cells(self) == before, "{text}\nbecame\n{}", self.terminal.screen().contents());
        self.comparisons += 1;
    }

    fn act(&mut self) {
        let random = &mut self.random;
        let keys = match random.u8(..20) {
            0 => {
                let (width, height) =
                    if random.bool() { (80, 24) } else { (random.u16(2..140), random.u16(1..50)) };
                self.size = Size::new(width, height);
                self.terminal
                    .set_size(NonZeroU16::new(height).unwrap(), NonZeroU16::new(width).unwrap());
                return self.screen.resize(self.size);
            }
            1..6 => format!("\x15{}\r", LINES[random.usize(..LINES.len())]).into_bytes(),
            6..10 => format!(
                "\x1b[<0;{};{}M",
                random.u16(..self.size.width + 2),
                random.u16(..self.size.height + 2)
            )
            .into_bytes(),
            10 => (0..random.usize(..8)).map(|_| random.u8(5..0xc4)).collect(),
            _ => KEYS[random.usize(..KEYS.len())].into(),
        };
        self.screen.take_keys(&keys, self.now);
    }
}

impl Link for RandomUser {
    fn next_input(&mut self) -> Option<Input> {
        match self.screen.next_line() {
            Some(Input::Line(Ok(line))) if line == "quit" => {
                Some(Input::Line(Ok("ping".to_owned())))
            }
            input => input,
        }
    }

    async fn receive(&mut self) -> io::Result<()> {
        tokio::time::sleep(std::time::Duration::from_millis(1)).await;
        self.steps_left = self.steps_left.saturating_sub(1);
        if self.steps_left == 0 {
            self.screen.end_input();
        } else {
            self.act();
        }
        Ok(())
    }

    async fn send(&mut self, text: &[u8]) -> io::Result<()> {
        assert_eq!(text, b"");
        self.draw();
        if self.random.u8(..8) == 0 {
            self.draw();
            self.compare_with_repaint();
        }
        Ok(())
    }

    fn lift_stall_limit(&mut self) {}

    fn use_line_feeds(&mut self) {}

    fn take_login(&mut self) -> Option<(Name, Credential)> {
        None
    }

    async fn open_screen(&mut self) -> io::Result<Result<(), NoScreen>> {
        Ok(Ok(()))
    }

    fn has_screen(&self) -> bool {
        true
    }

    fn show(&mut self, message: Message) {
        self.screen.show(message, self.now);
    }

    async fn close(&mut self) {}
}

/// `FLIPLOG_SEEDS` runs more of them.
#[tokio::test]
async fn nothing_that_is_typed_breaks_it_and_its_differences_add_up() {
    for seed in 0..std::env::var("FLIPLOG_SEEDS").map_or(3, |seeds| seeds.parse().unwrap()) {
        let (client, _tasks) = crate::testing::client().await;
        // Between two ticks' grains, a repaint would show a clock a moment before its tick does.
        let now = crate::runtime::now().next_multiple_of(100);
        let screen = Screen::new(now);
        let size = Size::new(80, 24);
        let terminal = vt100::Parser::default();
        let random = fastrand::Rng::with_seed(seed);
        let mut user =
            RandomUser { random, steps_left: 400, now, screen, size, terminal, comparisons: 0 };
        let (services, permit) = (Arc::clone(&client.services), Arc::clone(&client.permit));
        serve(&mut user, services, permit, &CancellationToken::new()).await.unwrap();
        assert!(user.steps_left == 0 && user.comparisons > 10);
    }
}
