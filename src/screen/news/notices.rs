//! What a notice does.

use super::analysis::take_values;
use super::games::{forget_chat, leave, read_games_again, show_scene};
use super::replies::show_review;
use crate::domain::game::{Millis, Name, Status};
use crate::protocol::{Agenda, ClubNotice, Notice};
use crate::screen::model::{Model, Page, Purpose, ShownGame, Tone};

pub(super) fn take_notice(model: &mut Model, notice: &Notice, text: String, now: Millis) {
    let mut tone = Tone::News;
    match notice {
        Notice::Scene(scene) => return show_scene(model, scene, true, now),
        Notice::Club(ClubNotice::Revised) => return read_games_again(model),
        Notice::Agenda(agenda) => return take_agenda(model, agenda),
        Notice::Lobby(lists) => return model.lobby.set_lists(lists, &model.name()),
        Notice::Reviewing { .. } => {
            model.messages.drop_prompts();
            tone = Tone::Prompt;
        }
        Notice::Values(deeper) => return take_values(model, deeper),
        // Nobody is taken from a game in play.
        Notice::Reviewed(reviewed)
            if model.page != Page::Game
                || model.game.as_ref().is_none_or(|it| it.view.outcome.is_some()) =>
        {
            return show_review(model, reviewed);
        }
        Notice::Reviewed(reviewed) => {
            model.messages.drop_prompts();
            let text = format!("The review is done. Type: review {}", reviewed.view.game);
            return model.messages.add(tone, &text);
        }
        Notice::Stopped(_) => model.messages.drop_prompts(),
        Notice::Shutdown
        | Notice::Idle
        | Notice::LoggedOut { .. }
        | Notice::Club(ClubNotice::Kicked { .. }) => {
            model.farewell = text;
            return;
        }
        &Notice::Replaced(game, _) => leave(model, game),
        Notice::Left { opponent, .. } | Notice::Returned(opponent) => {
            let is_away = matches!(notice, Notice::Left { .. });
            if let Some(game) = model.current(opponent.game) {
                game.is_opponent_away = is_away;
            }
        }
        Notice::Club(ClubNotice::Talk { game, from, text, .. })
            if let Some(shown) = model.current(*game) =>
        {
            shown.history.hear(from, text);
            tone = if model.page == Page::Game && model.shows_chat { Tone::Listed } else { tone };
        }
        Notice::Club(ClubNotice::Hidden { .. } | ClubNotice::WordsHidden) => forget_chat(model),
        Notice::Club(ClubNotice::Renamed(name)) => model.rename(name.clone()),
        Notice::Club(ClubNotice::NameTaken(_)) => model.rename(Name::guest()),
        Notice::Club(ClubNotice::Challenge { .. } | ClubNotice::Announcement { .. }) => {
            model.wants_bell = true;
        }
        &Notice::Club(ClubNotice::Paired { game: Some((game, _)), .. }) => {
            model.wants_bell = true;
            model.lobby.is_own_stale = true;
            // The new game's clock runs already. But nobody is taken from a game in which they are
            // waited for.
            let is_urgent = |it: &ShownGame| {
                let has_rival = !it.view.is_solo() && it.view.conditions().bot_level().is_none();
                let is_playing = it.sides.is_some() && it.view.status == Status::Playing;
                is_playing && (it.view.clocks.is_some() || (has_rival && model.page == Page::Game))
            };
            if !model.game.as_ref().is_some_and(is_urgent) {
                model.requests.ask(Purpose::Board, format!("resume {game}"));
            }
        }
        Notice::Club(_) => {}
    }
    model.messages.add(tone, &text);
}

/// A game that comes onto the agenda or leaves it may have begun or ended.
fn take_agenda(model: &mut Model, agenda: &Agenda) {
    model.lobby.set_agenda(agenda);
    model.lobby.is_own_stale = true;
}
