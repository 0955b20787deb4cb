//! `fliplog replay`.

use std::io::Write;

use super::data::Data;
use crate::game::{self, Fact};
use crate::protocol::Viewer;
use crate::protocol::text::{board, sentences};

/// Show a logged game move by move, with a board after each
#[derive(clap::Args)]
pub struct Replay {
    /// The game's number, as `fliplog games` lists it
    game: u64,
    #[command(flatten)]
    data: Data,
}

impl Replay {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let whole = self.data.game(self.game).await?;
        let (last, viewer) = (whole.view(), Viewer::default());
        let mut events = whole.log().iter().cloned();
        let mut so_far = game::begin(whole.id(), events.next())?;
        write!(
            out,
            "{}\n\n{}\n",
            sentences::heading(&last, viewer),
            board::draw(&so_far.view(), false)
        )?;
        for event in events {
            let fact = event.fact.clone();
            game::evolve(&mut so_far, event)?;
            let view = so_far.view();
            if matches!(fact, Fact::Moved { .. }) {
                write!(out, "Move {}: ", view.moves)?;
            }
            writeln!(out, "{}", sentences::event(&fact, &last, viewer))?;
            if fact.changes_position() {
                write!(out, "\n{}\n", board::draw(&view, false))?;
            }
        }
        if last.outcome.is_none() {
            write!(out, "{}", sentences::standing(&last, viewer))?;
        }
        Ok(())
    }
}
