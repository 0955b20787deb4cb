//! The arguments of the club's commands.

use super::new::{stakes, variant};
use super::words::{Words, number};
use crate::club::{Format, Plan, Score, TournamentCommand};
use crate::game::{Chat, Conditions, GameId};
use crate::protocol::help::{Club, Topic};
use crate::protocol::{Code, Credential, Errand, Failure, Password};
use crate::rules::Kind;

const PASSWORD_CHARACTERS: std::ops::RangeInclusive<usize> = 8..=200;
const USUAL_BREAK_SECONDS: u64 = 20;
const LONGEST_BREAK_SECONDS: u64 = 86_400;

/// The commands that end in chat or a password, which is taken as typed. None for any other.
pub(super) fn with_text(
    topic: &'static Topic,
    verb: Club,
    arguments: &str,
) -> Result<Option<Errand>, Failure> {
    let (first, rest) = arguments.trim().split_once(char::is_whitespace).unwrap_or((arguments, ""));
    let mut words = Words::new(topic, first);
    let chat = |text: &str| {
        Chat::try_from(text.trim().to_owned()).map_err(|why| Words::new(topic, "").wrong(why))
    };
    Ok(Some(match verb {
        Club::Say => Errand::Say(chat(arguments)?),
        Club::Tell => Errand::Tell(words.name()?, chat(rest)?),
        Club::Register => Errand::Register(words.name()?, new_password(&words, rest)?),
        Club::Password => Errand::Password(new_password(&words, arguments)?),
        Club::Login if rest.is_empty() => {
            return Err(words.wrong("Expected a name and a password."));
        }
        Club::Login => {
            Errand::Login(words.name()?, Credential::Password(Password(rest.trim().to_owned())))
        }
        _ => return Ok(None),
    }))
}

fn new_password(words: &Words<'_>, text: &str) -> Result<Password, Failure> {
    let (least, most) = PASSWORD_CHARACTERS.into_inner();
    match PASSWORD_CHARACTERS.contains(&text.trim().chars().count()) {
        true => Ok(Password(text.trim().to_owned())),
        false => Err(words.wrong(format_args!("A password has {least} to {most} characters."))),
    }
}

/// Sets `game` where the command names one.
pub(super) fn errand(
    verb: Club,
    words: &mut Words<'_>,
    game: &mut Option<GameId>,
) -> Result<Errand, Failure> {
    if matches!(verb, Club::Rematch | Club::Talk) {
        *game = words.maybe(number).map(GameId).or(*game);
    }
    let name_if_any = |words: &mut Words<'_>| (!words.is_empty()).then(|| words.name()).transpose();
    Ok(match verb {
        Club::Name => Errand::Name(words.name()?),
        Club::Relogin => Errand::Login(words.name()?, Credential::Token(words.key()?)),
        Club::Token => Errand::Token,
        Club::Logout => Errand::Logout,
        Club::Who => Errand::Who { page: words.page()? },
        Club::Rematch => Errand::Rematch(words.has("key").then(|| words.key()).transpose()?),
        Club::Talk => Errand::Talk,
        Club::Mute => Errand::Mute(name_if_any(words)?),
        Club::Unmute => Errand::Unmute(words.name()?),
        Club::Top => {
            let kind = words.maybe_one_of(Kind::ALL, Kind::name).unwrap_or(Kind::Othello);
            Errand::Top { kind, page: words.page()? }
        }
        Club::Profile => Errand::Profile(name_if_any(words)?),
        Club::Tournament => tournament(words)?,
        Club::Enter => Errand::Tournament(tournament_number(words)?, TournamentCommand::Enter),
        Club::Tournaments => Errand::Tournaments { page: words.page()? },
        Club::Standings => {
            let has_number = !words.is_empty() && !words.is_next("round");
            let tournament = has_number.then(|| tournament_number(words)).transpose()?;
            Errand::Standings { tournament, round: words.number_after("round")? }
        }
        Club::Say | Club::Tell | Club::Register | Club::Login | Club::Password => {
            return Err(Failure::new(Code::BadArgument, "That command ends in text."));
        }
    })
}

fn tournament_number(words: &mut Words<'_>) -> Result<u64, Failure> {
    words.take("a tournament's number", number)
}

fn tournament(words: &mut Words<'_>) -> Result<Errand, Failure> {
    let commands = [
        ("enter", TournamentCommand::Enter),
        ("leave", TournamentCommand::Leave),
        ("start", TournamentCommand::Start),
        ("cancel", TournamentCommand::Cancel),
    ];
    if words.has("new") {
        plan(words).map(Errand::Organise)
    } else if words.has("result") {
        let (id, game) = (tournament_number(words)?, words.game()?);
        let score = words.take("1-0, 0-1, draw, 0-0, or discs such as 40-24", Score::parse)?;
        Ok(Errand::Tournament(id, TournamentCommand::Correct(game, score)))
    } else if words.has("remove") {
        Ok(Errand::Tournament(tournament_number(words)?, TournamentCommand::Remove(words.name()?)))
    } else if let Some((_, command)) = commands.into_iter().find(|(word, _)| words.has(word)) {
        Ok(Errand::Tournament(tournament_number(words)?, command))
    } else {
        Err(words.wrong("Expected new, enter, leave, start, result, remove or cancel."))
    }
}

fn plan(words: &mut Words<'_>) -> Result<Plan, Failure> {
    let format = words.one_of(&[("swiss", Format::Swiss), ("robin", Format::RoundRobin)])?;
    let variant = variant(words)?;
    let (mut conditions, mut rounds, mut pause) =
        (Conditions::default(), None, USUAL_BREAK_SECONDS);
    loop {
        if format == Format::Swiss && words.has("rounds") {
            let read = |word| number(word).filter(|it| (1..=99).contains(it));
            rounds = Some(words.take("a number of rounds from 1 to 99", read)? as u8);
        } else if words.has("break") {
            let read = |word| number(word).filter(|&it| it <= LONGEST_BREAK_SECONDS);
            pause = words.take("seconds, up to a day's", read)?;
        } else if !stakes(words, &mut conditions)? {
            let Conditions { clock, is_rated, .. } = conditions;
            return Ok(Plan { format, rounds, variant, clock, is_rated, break_ms: pause * 1_000 });
        }
    }
}
