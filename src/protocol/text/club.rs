//! The club's replies and notices in words.

use super::sentences::{self, count};
use super::{agenda, listing, progress, standings};
use crate::domain::account::{Rating, SshKey};
use crate::domain::game::{Name, Status, View};
use crate::domain::moderation::{Measure, ModerationEvent, Room};
use crate::engine::Advice;
use crate::protocol::agenda::AgendaKind;
use crate::protocol::{ClubNotice, ClubReply, Page, Profile, Visitor};
use crate::rules::{Kind, Seat};

pub(super) fn reply(reply: &ClubReply) -> String {
    match reply {
        ClubReply::LoggedIn { name, is_new: true, .. } => format!(
            "Welcome, {name}. You are registered and logged in.\nNext time, type: login {name} PASSWORD\n"
        ),
        ClubReply::LoggedIn { name, games, agenda, .. } => {
            let games: String = games.iter().map(|view| waiting_game(view, name)).collect();
            let results: String = agenda.of_kind(AgendaKind::Result).map(agenda::line).collect();
            format!("Welcome back, {name}.\n{games}{results}")
        }
        ClubReply::Agenda(items) => agenda::list(items),
        ClubReply::Lobby(Some(lists)) => agenda::lobby(lists),
        ClubReply::Lobby(None) => "Done.\n".to_owned(),
        ClubReply::Token(name, token) if !name.is_account() => {
            format!(
                "To come back to your games as this guest, type: relogin guest {}\n",
                token.reveal()
            )
        }
        ClubReply::Token(name, token) => {
            format!("To log in without your password, type: relogin {name} {}\n", token.reveal())
        }
        ClubReply::PasswordSet(had_keys) => format!(
            "Your password is changed, and your other logins have ended.\n{}",
            if *had_keys {
                "Your SSH keys are removed. Add them again with: sshkey add\n"
            } else {
                ""
            }
        ),
        ClubReply::SshKeys(name, keys) => ssh_keys(name, keys),
        ClubReply::LoggedOut => "You are logged out, and have left your games.\n".to_owned(),
        ClubReply::Who { people, connections } => who(people, *connections),
        ClubReply::Told(name) => format!("You told {}.\n", name.as_speaker()),
        ClubReply::Talked(view) if view.status == Status::Finished => {
            "You told those here.\n".to_owned()
        }
        ClubReply::Talked(_) => "You told the watchers. The players do not hear it.\n".to_owned(),
        ClubReply::Talk(_, remarks) if remarks.is_empty() => "No watcher has spoken.\n".to_owned(),
        ClubReply::Chat(remarks) if remarks.is_empty() => {
            "Nobody has spoken in the lobby. Type: chat TEXT\n".to_owned()
        }
        ClubReply::Talk(_, remarks) | ClubReply::Chat(remarks) => remarks
            .iter()
            .map(|(line, it)| {
                let name = distinct(&it.name, remarks.iter().map(|(_, remark)| &remark.name));
                format!("{line:4}  {}  {name}: {}\n", sentences::time(it.at), it.text)
            })
            .collect(),
        ClubReply::Chatted(_) => "You told the lobby.\n".to_owned(),
        ClubReply::ChatOff => "You no longer hear the lobby.\n".to_owned(),
        ClubReply::Measures(events) if events.is_empty() => {
            "No moderator has had to act. Type: help moderate\n".to_owned()
        }
        ClubReply::Measures(events) => events.iter().map(logged_measure).collect(),
        ClubReply::Unregistered { erased_as: None } => "\
            Your account is closed. The log keeps your name, games, ratings and public chat,\n\
            and the hashes of your passwords and tokens. Nobody can take the name again.\n"
            .to_owned(),
        ClubReply::Unregistered { erased_as: Some(name) } => format!(
            "Your account is erased. Nobody can read your name or what you wrote any more.\n\
             Your games stay, under the name {name}.\n"
        ),
        ClubReply::Face(face) if face.notice.is_empty() => {
            format!("This is {}. It has no notice.\n", face.title())
        }
        ClubReply::Face(face) => face.notice.join("\n") + "\n",
        ClubReply::Muted(names) if names.is_empty() => "You have muted nobody.\n".to_owned(),
        ClubReply::Muted(names) => format!("You do not hear: {}\n", names.join(", ")),
        ClubReply::Top(kind, page) => top(*kind, page),
        ClubReply::Profile(found) => profile(found),
        ClubReply::Tournaments(page) => standings::list(page),
        ClubReply::Standings(found, reader, round) => standings::table(found, reader, *round),
        ClubReply::Hint(view, seat, advice) => hint(seat.title(view.kind()), advice),
    }
}

/// The name, with its tag if one of the `others` could be taken for the same person.
fn distinct<'a>(name: &Name, mut others: impl Iterator<Item = &'a Name>) -> String {
    let has_namesake = others.any(|other| other.is_same(name) && other.person() != name.person());
    if has_namesake { name.tagged() } else { name.as_speaker() }
}

fn logged_measure(event: &ModerationEvent) -> String {
    format!("{}  {} {}.\n", sentences::time(event.at), event.by, measure(&event.measure))
}

/// What a moderator has done, to follow their name.
pub fn measure(measure: &Measure) -> String {
    match *measure {
        Measure::Silence { ref name, minutes: 0 } => format!("let {} speak again", name.tagged()),
        Measure::Silence { ref name, minutes } => {
            format!("silenced {} for {}", name.tagged(), count(minutes as usize, "minute"))
        }
        Measure::Kick { ref name } => format!("kicked {}", name.tagged()),
        Measure::Ban { ref name, hides: false } => format!("banned {}", name.tagged()),
        Measure::Ban { ref name, hides: true } => {
            format!("banned {}, and hid all that they wrote", name.tagged())
        }
        Measure::Unban { ref name } => format!("lifted the ban on {}", name.tagged()),
        Measure::Hide { room: Room::Lobby, line } => format!("hid line {line} of the lobby"),
        Measure::Hide { room: Room::Talk(game), line } => {
            format!("hid line {line} of the talk at game {game}")
        }
        Measure::Hide { room: Room::Log(game), line } => format!("hid event {line} of game {game}"),
        Measure::HideName { ref name } => format!("hid the name of {}", name.tagged()),
        Measure::HideTournament { tournament } => {
            format!("hid the name and announcements of tournament {tournament}")
        }
        Measure::CancelTournament { tournament } => format!("cancelled tournament {tournament}"),
        Measure::CancelGame { game } => format!("cancelled game {game}"),
        Measure::Announce { ref text } => format!("announced \"{text}\""),
    }
}

fn ssh_keys(name: &Name, keys: &[SshKey]) -> String {
    let row = |(key, place): (&SshKey, usize)| {
        format!("{place:2}  {} {}", key.fingerprint, key.comment).trim_end().to_owned() + "\n"
    };
    if keys.is_empty() {
        return "You have no SSH keys. Type \"sshkey add\" and the line in your .pub file.\n"
            .to_owned();
    }
    let rows: String = keys.iter().zip(1..).map(row).collect();
    format!("{rows}With such a key, ssh {name}@HOST logs you in.\n")
}

fn waiting_game(view: &View, reader: &Name) -> String {
    let names = Seat::BOTH.into_iter().filter_map(|seat| view.name(seat));
    let rival = names.into_iter().find(|name| !reader.owns(name)).map(Name::marked);
    let game = view.game;
    match (view.status, rival) {
        (Status::Waiting, Some(rival)) => {
            format!(
                "Game {game}: {rival} challenges you. Type: {}\n",
                sentences::how_to_accept(view)
            )
        }
        (_, None) => format!("Game {game}: Nobody has joined yet. Type: resume {game}\n"),
        (_, Some(rival)) if view.awaits(reader) => {
            format!("Game {game}: It is your move against {rival}. Type: resume {game}\n")
        }
        (_, Some(rival)) => format!("Game {game}: {rival} is to move. Type: resume {game}\n"),
    }
}

fn rating(rating: &Rating) -> String {
    format!("{}{}", rating.rounded(), if rating.is_provisional() { "?" } else { "" })
}

fn who(people: &Page<Visitor>, connections: usize) -> String {
    let row = |visitor: &Visitor| {
        let rated = visitor.rating.as_ref().map(rating).unwrap_or_default();
        let doing = visitor.game.map(|game| format!("at game {game}")).unwrap_or_default();
        let name = distinct(&visitor.name, people.entries.iter().map(|other| &other.name));
        format!("  {name:21} {rated:5} {doing}").trim_end().to_owned() + "\n"
    };
    let rows: String = people.entries.iter().map(row).collect();
    let connections = count(connections, "connection");
    if rows.is_empty() {
        format!("{connections}, and no names to show. To have one, type: name NAME\n")
    } else {
        format!(
            "{connections}. These have names, and * marks an account:\n{rows}\
             To challenge one, type: new othello vs NAME{}\n",
            listing::more(people)
        )
    }
}

fn top(kind: Kind, page: &Page<(Name, Rating)>) -> String {
    if page.entries.is_empty() {
        let game = if kind == Kind::Spot { "spot 5" } else { "othello" };
        return format!("No ratings are here yet. For one, log in and type: play {game} rated\n");
    }
    let row = |((name, rated), place): (&(Name, Rating), u64)| {
        let [losses, draws, wins] = rated.tally;
        format!("{place:4}  {name:20} {:6} {wins:5} {draws:5} {losses:5}\n", rating(rated))
    };
    let rows: String = page.entries.iter().zip(page.first_place()..).map(row).collect();
    let note = "A ? marks a rating that is still uncertain.";
    format!(
        "      Name                 Rating   Won Drawn  Lost\n{rows}{note}{}\n",
        listing::more(page)
    )
}

fn profile(profile: &Profile) -> String {
    let state = match profile {
        Profile { is_closed: true, .. } => "The account is closed",
        Profile { is_banned: true, .. } => "Banned",
        Profile { is_online: true, .. } => "Here now",
        _ => "Not here now",
    };
    let since = sentences::time(profile.since);
    let mut out = format!("{}, a member since {since:.10}. {state}.\n", profile.name);
    if profile.is_moderator {
        out += "A moderator.\n";
    }
    for ((kind, rated), career) in profile.ratings.iter().zip(&profile.careers) {
        let [losses, draws, wins] = rated.tally;
        out += &progress::career(*kind, career);
        if rated.games() > 0 {
            out += &format!(
                "  Rated {} (deviation {:.0}). Won {wins}, drawn {draws}, lost {losses}.\n",
                rating(rated),
                rated.deviation
            );
        }
    }
    if profile.games.entries.is_empty() { out } else { out + &listing::page(&profile.games) }
}

fn hint(side: &str, advice: &Advice) -> String {
    let outlook = match (advice.lead, advice.is_exact) {
        (None, _) => return format!("For {side}, try: {}\n", advice.played),
        (Some(0), true) => format!("With best play {side} draws."),
        (Some(lead @ 1..), true) => format!("With best play {side} wins by {lead}."),
        (Some(lead), true) => format!("With best play {side} loses by {}.", -lead),
        (Some(-1..=1), false) => "The game looks level.".to_owned(),
        (Some(lead @ 2..), false) => format!("{side} looks about {lead} discs ahead."),
        (Some(lead), false) => format!("{side} looks about {} discs behind.", -lead),
    };
    format!("Try {}. {outlook}\n", advice.played)
}

pub(super) fn notice(notice: &ClubNotice) -> String {
    match notice {
        ClubNotice::Told { from, text, .. } => format!("{} tells you: {text}", from.as_speaker()),
        ClubNotice::Talk { game, from, text, .. } => {
            format!("Game {game}: {}, watching, says: {text}", from.as_speaker())
        }
        ClubNotice::Chat { from, text, .. } => {
            format!("{}, in the lobby, says: {text}", from.as_speaker())
        }
        ClubNotice::Hidden { .. } => "A moderator has hidden a line of chat.".to_owned(),
        ClubNotice::Silenced { until: 0 } => "You may speak again.".to_owned(),
        ClubNotice::Silenced { until } => {
            format!("A moderator has silenced you until {} UTC.", sentences::time(*until))
        }
        ClubNotice::Kicked { banned_until: None } => {
            "A moderator has closed your connection.".to_owned()
        }
        ClubNotice::Kicked { .. } => "A moderator has banned you for a day.".to_owned(),
        ClubNotice::Announced { tournament, from, text, .. } => {
            format!("Tournament {tournament}: {} announces: {text}", from.as_speaker())
        }
        ClubNotice::Invited { tournament, from, .. } => format!(
            "Tournament {tournament}: {} invites you.\nType \"standings {tournament}\" to see it, and \"enter {tournament}\" to play.",
            from.as_speaker()
        ),
        ClubNotice::Challenge { from, rematch_of: Some(old), .. } => format!(
            "Game {old}: {} offers a rematch. Type \"rematch {old}\" or \"decline {old}\".",
            from.as_speaker()
        ),
        ClubNotice::Challenge { game, from, seek, .. } => format!(
            "{} challenges you to {}{}.\nType \"join {game}\" or \"decline {game}\".",
            from.as_speaker(),
            sentences::title(seek.variant),
            sentences::stakes(seek.clock, seek.is_rated)
        ),
        ClubNotice::ChallengeEnded { game, .. } => {
            format!("Game {game}: That invitation is no longer open.")
        }
        ClubNotice::Ruled { tournament, game, variant, halves } => {
            let [first, second] = Seat::BOTH.map(|seat| seat.title(variant.kind()));
            let result = match halves {
                [0, 0] => "a loss for both".to_owned(),
                [2, _] => format!("a win for {first}"),
                [_, 2] => format!("a win for {second}"),
                _ => "a draw".to_owned(),
            };
            format!("Tournament {tournament}: Game {game} counts as {result}.")
        }
        ClubNotice::Removed { tournament } => format!(
            "Tournament {tournament}: You are not paired again. To come back, type: enter {tournament}"
        ),
        ClubNotice::Rated { game, before, after, .. } => {
            format!("Game {game}: Your rating is now {after} ({:+}).", after - before)
        }
        ClubNotice::Paired { tournament, round, game: Some((game, opponent)) } => format!(
            "Tournament {tournament}, round {round}: You play {}, starting now. Type: resume {game}",
            opponent.marked()
        ),
        ClubNotice::Paired { tournament, round, game: None } => {
            format!(
                "Tournament {tournament}, round {round}: You have a bye, which counts as a win."
            )
        }
        ClubNotice::TournamentOver { tournament, is_cancelled } => {
            let how = if *is_cancelled { "was cancelled" } else { "is over" };
            format!("Tournament {tournament} {how}. Type: standings {tournament}")
        }
        ClubNotice::Renamed(name) if name.is_account() => {
            format!("Your account is now called {name}.")
        }
        ClubNotice::Renamed(_) => {
            "A moderator has hidden your name. To choose another, type: name NAME".to_owned()
        }
        ClubNotice::Announcement { from, text } if from.is_account() => {
            format!("{from}, a moderator, announces to all: {text}")
        }
        ClubNotice::Announcement { text, .. } => format!("The operator announces to all: {text}"),
        ClubNotice::Revised => "A name or some words have changed.".to_owned(),
        ClubNotice::WordsHidden => "A moderator has hidden all that somebody wrote.".to_owned(),
        ClubNotice::NameTaken(name) => {
            format!("Somebody has registered the name {name}, so you are \"guest\" again.")
        }
    }
}
