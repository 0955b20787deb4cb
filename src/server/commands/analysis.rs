//! The analysis board: opening it, moving about on it, and the values that follow each change.

use std::sync::Arc;

use super::client::Client;
use super::session::{AnalysisBoard, Deepening};
use super::{in_view, job};
use crate::domain::game::{Events, GameId, Refusal, Start, Variations, View};
use crate::engine::{Values, analysis};
use crate::protocol::{
    AnalysisPosition, DeeperValues, Failure, Notice, Pasted, ReplayStep, Reply, Unavailable, Update,
};
use crate::rules::{IllegalMove, Line, Move};
use crate::server::jobs::EngineUse;

pub async fn open(
    client: &Client,
    named: Option<GameId>,
    pasted: Option<Pasted>,
    moves: Option<u64>,
) -> Result<Reply, Failure> {
    let named = in_view::keep(client, named, pasted);
    show(client, variations_in_view(client, named, moves).await?).await
}

/// The board that is open, or else a new one whose main line is the game in view.
pub(super) async fn variations_in_view(
    client: &Client,
    named: Option<GameId>,
    moves: Option<u64>,
) -> Result<Variations, Failure> {
    if named.is_none() {
        if let Some(board) = &client.session().analysis {
            return Ok(board.variations.clone());
        }
        if !in_view::exists(client) {
            return Ok(Variations::new(Start::default(), &Start::default().line()));
        }
    }
    let (game, line) = in_view::position(client, named, moves).await?;
    let mut variations = Variations::new(game.setup().start, game.line());
    // A replay may be on a line that was taken back.
    variations.go_to(0);
    for &(_, played) in line.moves() {
        variations.play(played).or(Err(Unavailable::CannotReplay))?;
    }
    Ok(variations)
}

/// Plays all of the moves or none. From a replay, that opens the board.
pub async fn play(client: &Client, moves: Vec<Move>) -> Result<Reply, Failure> {
    let mut variations = variations_in_view(client, None, None).await?;
    play_on(&mut variations, &moves)?;
    show(client, variations).await
}

pub(super) fn play_on(variations: &mut Variations, moves: &[Move]) -> Result<(), Failure> {
    let before = view(variations)?;
    for (index, &played) in moves.iter().enumerate() {
        let refusal = match variations.play(played) {
            Ok(()) => continue,
            Err(why) if moves.len() > 1 => Refusal::IllegalInRun(index, played, why),
            Err(IllegalMove::Ended) => Refusal::GameOver,
            Err(why) => Refusal::Illegal(played, why),
        };
        return Err(Failure::refused(refusal, &before));
    }
    Ok(())
}

/// The one move that there is at a row and a column.
pub async fn move_at(client: &Client, row: u8, column: u8) -> Result<Move, Failure> {
    let view = view(&variations_in_view(client, None, None).await?)?;
    view.move_at(row, column).ok_or_else(|| Failure::off_board(&view))
}

pub async fn off_board(client: &Client) -> Result<Reply, Failure> {
    Err(Failure::off_board(&view(&variations_in_view(client, None, None).await?)?))
}

pub async fn legal(client: &Client) -> Result<Reply, Failure> {
    let view = view(&variations_in_view(client, None, None).await?)?;
    Ok(Reply::Legal(Arc::new(Update { events: Events::new(), view })))
}

pub async fn step(client: &Client, step: ReplayStep) -> Result<Reply, Failure> {
    let mut variations = variations_in_view(client, None, None).await?;
    let here = variations.here().moves().len() as u64;
    let last = variations.current().len() as u64;
    let wanted = match step {
        ReplayStep::Forward(by) => here.saturating_add(by).min(last),
        ReplayStep::Back(by) => here.saturating_sub(by),
        ReplayStep::To(to) if to <= last => to,
        ReplayStep::To(_) => {
            return Err(Failure::cannot(&view(&variations)?, &format!("the last move is {last}")));
        }
        ReplayStep::ToEnd => last,
        ReplayStep::ToMainLine => {
            variations.return_to_main();
            variations.here().moves().len() as u64
        }
        ReplayStep::Auto { .. } | ReplayStep::Pause => {
            return Err(Failure::cannot(&view(&variations)?, "only a replay plays by itself"));
        }
    };
    variations.go_to(wanted as usize);
    show(client, variations).await
}

pub async fn close(client: &Client) -> Result<Reply, Failure> {
    client.session().analysis = None;
    Ok(Reply::AnalysisClosed)
}

pub(super) fn view(variations: &Variations) -> Result<View, Unavailable> {
    variations.view().ok_or(Unavailable::CannotReplay)
}

/// Makes these variations the connection's board, if it may have help with their position.
async fn show(client: &Client, variations: Variations) -> Result<Reply, Failure> {
    let line = variations.here();
    job::check_may_have_help(client, EngineUse::NextMove(line)).await?;
    let values = Arc::new(analysis::at_sight(line));
    let mut session = client.session();
    let shown = AnalysisPosition::new(&variations, values, session.games.current_in_play());
    let shown = shown.map(|it| AnalysisPosition { game_to_resume: session.games.expected, ..it });
    let shown = Arc::new(shown.ok_or(Unavailable::CannotReplay)?);
    let deepening = (!shown.values.is_final).then(|| deepen(client, line.clone(), &shown));
    session.open_board(AnalysisBoard { variations, deepening, attempt: None });
    Ok(Reply::Analysis(shown))
}

fn deepen(client: &Client, line: Line, shown: &Arc<AnalysisPosition>) -> Deepening {
    let services = Arc::clone(&client.services);
    let mailbox = client.mailbox.clone();
    let first = Values::clone(&shown.values);
    let of = Arc::clone(shown);
    let report = move |values: &Values| {
        let deeper = DeeperValues { of: Arc::clone(&of), values: Arc::new(values.clone()) };
        job::post(&mailbox, Notice::Values(deeper));
    };
    let job = job::start(client, async move {
        let failed = services.analyses.deepen(line, first, report).await.err();
        failed.map(|why| Notice::Stopped(why.into()))
    });
    Deepening { of: Arc::clone(shown), job }
}

/// Whether these values are to be sent, since the board is still at their position and wants them.
/// If they are no longer allowed, no more are worked out.
pub fn takes_values(client: &Client, deeper: &DeeperValues) -> Result<bool, Failure> {
    let is_wanted = |board: &&AnalysisBoard| {
        board.deepening.as_ref().is_some_and(|it| Arc::ptr_eq(&it.of, &deeper.of))
    };
    let line = match client.session().analysis.as_deref().filter(is_wanted) {
        Some(board) => board.variations.here().clone(),
        None => return Ok(false),
    };
    let allowed = job::check_may_be_sent(client, EngineUse::NextMove(&line));
    if (deeper.values.is_final || allowed.is_err())
        && let Some(board) = &mut client.session().analysis
    {
        board.deepening = None;
    }
    allowed.map(|()| true)
}
