//! `fliplog analyse`.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};

use super::all_cores::Team;
use super::any_game::AnyGame;
use super::seconds::seconds;
use crate::domain::game::Variations;
use crate::engine::{Values, analysis};
use crate::protocol::text;
use crate::protocol::text::sentences::count;
use crate::protocol::values_notice;
use crate::rules::{Line, Position};

/// Give every legal move of a position its value
///
/// The position is the last of a game, or one in OBF: 64 of X, O and -, and X or O to move. All
/// processors look ever further, until the values are exact or the time is up. A record file or a
/// transcript needs no data folder.
#[derive(clap::Args)]
pub struct Analyse {
    #[command(flatten)]
    game: AnyGame,
    /// The position after this many moves, instead of the last
    #[arg(long, value_name = "N")]
    moves: Option<u64>,
    /// How long it may think
    #[arg(long, value_name = "S", default_value = "5", value_parser = seconds)]
    seconds: Duration,
    /// One JSON object, exactly as the notice on the wire
    #[arg(long)]
    json: bool,
}

impl Analyse {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let game = self.game.find_game_or_position().await?;
        let all = count(game.line().moves().len(), "move");
        let line = game.line_after(self.moves).map_err(|_| anyhow!("the game has only {all}"))?;
        let values = deepest(&line, self.seconds, u8::MAX);
        if self.json {
            let mut notice = Vec::new();
            values_notice(&mut notice, &values);
            return Ok(out.write_all(&notice)?);
        }
        let view =
            Variations::new(game.setup().start, &line).view().context("it does not replay")?;
        out.write_all(
            text::analysis::with_values(&view, &values, false).trim_start_matches('\n').as_bytes(),
        )?;
        if values.mover.is_none() {
            writeln!(out, "--moves chooses an earlier position.")?;
        }
        Ok(())
    }
}

/// The last values that are reached in that time.
pub fn deepest(line: &Line, time: Duration, enough_depth: u8) -> Values {
    let deadline = Instant::now() + time;
    let empties = match line.position() {
        Position::Othello(position) => position.empties(),
        Position::Spot(_) => 0,
    };
    // A larger table than the time can fill would only take time to clear.
    let team = Team::new(empties, empties.min(10 + time.as_millis().max(1).ilog2()));
    let mut values = analysis::at_sight(line);
    while !values.is_final && values.depth < enough_depth {
        let deeper = team.run(|table, is_done| {
            analysis::next_round(line, &values, table, &|| is_done() || Instant::now() > deadline)
        });
        values = deeper.unwrap_or(Values { is_final: true, ..values });
    }
    values
}
