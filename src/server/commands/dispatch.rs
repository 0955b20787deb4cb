//! Gives each command to its handler.

use super::client::Client;
use super::step::{Handled, Step};
use super::{
    accounts, agenda, analysis, board_input, chat, exercise, follow, history, invitations,
    learning, lists, moderation, new_games, own_account, play, positions, progress, replay,
    restraints, review, searches, seats, tournaments,
};
use crate::domain::game::GameId;
use crate::protocol::{Addressed, ClubReply, Command, Failure, ReplayStep, Reply};
use crate::server::limits::Spending;

/// Charges a line, which may be no command, and gives the first step towards its reply.
pub fn handle(client: &Client, parsed: Result<Addressed, Failure>) -> Handled<'_> {
    let command = parsed.as_ref().ok().map(|addressed| &addressed.command);
    let charged = client.permit.spend(Spending::Command);
    // A program cannot read a refusal before its style is set, and anyone may leave.
    if !matches!(command, Some(Command::Style(_) | Command::Quit)) {
        charged?;
        if !matches!(
            command,
            Some(Command::Login(..) | Command::Help(_) | Command::Ping | Command::Screen)
        ) {
            restraints::check_is_let_in(client)?;
        }
    }
    dispatch(client, parsed?)
}

fn dispatch(client: &Client, Addressed { game, command }: Addressed) -> Handled<'_> {
    if game.is_some() || !board_input::may_take(client, &command) {
        return to_handler(client, game, command);
    }
    // In its turn, since a command that is still on its way may yet change what is in view.
    Ok(Step::before_notices(async move {
        if board_input::is_in_view(client) {
            Ok(board_input::take(client, command).await?.into())
        } else {
            to_handler(client, None, command)
        }
    }))
}

/// A handler that is an `async fn` goes in `Step::in_turn`. The others give their first step at once.
#[expect(clippy::too_many_lines, reason = "one match lets the compiler find a missing command")]
fn to_handler(client: &Client, game: Option<GameId>, command: Command) -> Handled<'_> {
    Ok(match command {
        Command::Act { action, seen } => play::act(client, game, action, seen)?,
        Command::MoveAt(row, column) => Step::in_turn(play::move_at(client, game, row, column)),
        Command::OffBoard => play::off_board(client.game(game)?),
        Command::Legal => play::legal(client, game)?,
        Command::Board { moves } => play::board(client, game, moves)?,
        Command::Log => history::log(client, client.game(game)?),

        Command::New { start, seating } => Step::at_once(new_games::new(client, start, *seating)),
        Command::Play { seek, seat, key } => new_games::play(client, seek, seat, key),
        Command::Rematch(key) => Step::in_turn(new_games::rematch(client, game, key)),

        Command::Join { key, invitation, seen } => {
            Step::at_once(seats::join(client, client.game(game)?, key, invitation, seen))
        }
        Command::Resume { key, after } => {
            Step::at_once(seats::resume(client, client.game(game)?, key, after))
        }
        Command::Watch { after } => seats::watch(client, client.game(game)?, after)?,
        Command::Choose => seats::choose(client.game(game)?),
        Command::Leave => seats::leave(client, game)?,
        Command::Readmit => seats::readmit(client, game)?,

        Command::Answer { is_yes } => Step::in_turn(invitations::answer(client, game, is_yes)),
        Command::TurnDown => Step::in_turn(invitations::turn_down(client, game)),
        Command::JoinPlayer(name) => Step::in_turn(invitations::join_player(client, name)),
        // In its turn, since a move that is still on its way may take the focus from the replay.
        Command::NextOrNo => Step::in_turn(async move {
            let is_replaying = client.session().replay_in_focus().is_some();
            let command = if is_replaying {
                Command::Step(ReplayStep::Forward(1))
            } else {
                Command::Answer { is_yes: false }
            };
            dispatch(client, Addressed { game, command })
        }),

        Command::Analyse { pasted, moves } => {
            let opening = analysis::open(client, game, pasted, moves);
            Step::before_notices(exercise::giving_up(client, game, opening))
        }
        Command::AnalyseOff => Step::in_turn(analysis::close(client)),
        Command::Replay { pasted, shows_undone } => {
            Step::in_turn(replay::begin(client, game, pasted, shows_undone))
        }
        Command::Step(step) => Step::in_turn(async move { replay::step(client, step) }),
        Command::Steps { from, to } => Step::in_turn(replay::steps(client, from, to)),
        Command::Fork { moves, seating } => {
            let forking = positions::fork(client, game, moves, *seating);
            Step::in_turn(exercise::giving_up(client, game, forking))
        }
        Command::Export(format) => Step::in_turn(positions::export(client, game, format)),
        Command::ExportFound(format, search) => {
            Step::in_turn(searches::export(client, format, *search))
        }
        Command::Explore { position, among } => {
            Step::in_turn(positions::explore(client, game, position, *among))
        }
        Command::Hint => Step::in_turn(positions::hint(client, game)),
        Command::Review { pasted, is_later: false } => {
            Step::in_turn(review::review(client, game, pasted))
        }
        Command::Review { pasted, is_later: true } => {
            Step::before_notices(review::review_later(client, game, pasted))
        }
        Command::ForkAtMistake { side, names_opponent, seating } => {
            Step::in_turn(review::fork_at_mistake(client, game, side, names_opponent, *seating))
        }
        Command::Follow { after } => Step::in_turn(follow::begin(client, after)),

        Command::Rules(kind) => Step::in_turn(learning::rules(client, kind)),
        Command::Learn { kind, number } => Step::in_turn(learning::learn(client, kind, number)),
        Command::Puzzle(choice) => Step::in_turn(learning::puzzle(client, choice)),
        Command::Progress => Step::in_turn(progress::show(client)),

        Command::Agenda { clears } => Step::before_notices(agenda::show(client, clears)),
        Command::Lobby { is_on } => Step::before_notices(agenda::lobby(client, is_on)),
        Command::Games(search) => Step::in_turn(searches::games(client, *search)),
        Command::WatchPlayer(name) => Step::in_turn(searches::watch_player(client, name)),
        Command::Who { page } => Step::in_turn(lists::who(client, page)),
        Command::Top { kind, page } => Step::in_turn(lists::top(client, kind, page)),
        Command::Profile(name) => Step::in_turn(lists::profile(client, name)),

        Command::Name(name) => Step::in_turn(accounts::take_name(client, name)),
        Command::Register(name, password) => {
            Step::in_turn(accounts::register(client, name, password))
        }
        Command::Login(name, credential) => {
            Step::in_turn(accounts::log_in(client, name, credential))
        }
        Command::Token => Step::in_turn(own_account::issue_token(client)),
        Command::Password(password) => Step::in_turn(own_account::set_password(client, password)),
        Command::Logout => Step::in_turn(own_account::log_out(client)),
        Command::Unregister { password, erases } => {
            Step::in_turn(own_account::unregister(client, password, erases))
        }
        Command::SshKeys(change) => Step::in_turn(own_account::ssh_keys(client, change)),

        Command::Say(text) => Step::in_turn(chat::say(client, game, text)),
        Command::Talk => Step::in_turn(chat::talk(client, game)),
        Command::Chat(text) => Step::in_turn(chat::lobby(client, text)),
        Command::ChatOff => Step::in_turn(async { Ok(chat::leave_lobby(client)) }),
        Command::Moderate(measure, tag) => {
            Step::in_turn(moderation::moderate(client, measure, tag))
        }
        Command::Tell(name, text) => Step::in_turn(chat::tell(client, name, text)),
        Command::Mute(name) => Step::in_turn(chat::mute(client, name)),
        Command::Unmute(name) => Step::in_turn(chat::unmute(client, name)),

        Command::Organise(plan, wait) => Step::in_turn(tournaments::organise(client, *plan, wait)),
        Command::Tournament(id, command) => {
            Step::before_notices(tournaments::change(client, id, command))
        }
        Command::Invite(id, names) => Step::before_notices(tournaments::invite(client, id, names)),
        Command::EditTournament(id, edit, wait) => {
            Step::in_turn(tournaments::edit(client, id, edit, wait))
        }
        Command::Tournaments { page } => Step::in_turn(tournaments::list(client, page)),
        Command::Standings { tournament, sheet } => {
            Step::in_turn(tournaments::standings(client, tournament, sheet))
        }

        Command::Style(style) => {
            client.session().style = style;
            Reply::Style(style).into()
        }
        Command::Colour(is_on) => Reply::Colour(is_on).into(),
        Command::Screen => Step::last(|| Reply::Screen(Box::new(client.screen_start()))),
        Command::Motd => ClubReply::Face(client.services.face.load_full()).into(),
        Command::Ping => Reply::Pong.into(),
        Command::Help(text) => Reply::Help(text).into(),
        Command::Quit => Step::last(|| Reply::Bye(client.session().games.ways_back())),
    })
}
