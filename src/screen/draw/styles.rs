//! How things look, with colour and without. Text keeps the terminal's own background, and what
//! has a background of ours has a colour of ours too, so both light and dark terminals work.

use ratatui_core::style::{Color, Style};

use crate::screen::model::Theme;

pub const BLACK: Color = Color::Indexed(16);
pub const WHITE: Color = Color::Indexed(231);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    Strong,
    Faint,
    Bar,
    /// What wants an answer or a move.
    Call,
    Error,
    Chosen,
    Button,
    RunningClock,
    LowClock,
}

pub fn style(role: Role, theme: Theme) -> Style {
    let plain = Style::new();
    let on = |letters, background| plain.fg(letters).bg(Color::Indexed(background));
    let (coloured, colourless) = match role {
        Role::Plain => (plain, plain),
        Role::Strong => (plain.bold(), plain.bold()),
        Role::Faint => (plain.fg(Color::Indexed(244)), plain),
        Role::Bar => (on(WHITE, 23), plain.reversed()),
        Role::Call => (on(BLACK, 221), plain.reversed().bold()),
        Role::Error => (plain.fg(Color::Indexed(167)).bold(), plain.bold()),
        Role::Chosen | Role::RunningClock => (on(WHITE, 29).bold(), plain.reversed()),
        Role::Button => (on(WHITE, 239), plain),
        Role::LowClock => (on(WHITE, 160).bold(), plain.reversed().bold()),
    };
    if !theme.has_colour {
        colourless
    } else if theme.has_shades {
        coloured
    } else {
        in_basic_colours(role)
    }
}

/// Bold makes a basic colour bright, so gray letters turn white.
fn in_basic_colours(role: Role) -> Style {
    let plain = Style::new();
    let white_on = |background| plain.fg(Color::Gray).bold().bg(background);
    match role {
        Role::Plain | Role::Faint => plain,
        Role::Strong => plain.bold(),
        Role::Bar | Role::Button => white_on(Color::Blue),
        Role::Call => plain.fg(Color::Black).bg(Color::Gray),
        Role::Error => plain.fg(Color::Red).bold(),
        Role::Chosen | Role::RunningClock => plain.fg(Color::Black).bg(Color::Green),
        Role::LowClock => white_on(Color::Red),
    }
}
