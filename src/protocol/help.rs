//! The one table of commands: their names, how they are typed, and what they do.

use crate::game::Action;

/// A command, or a subject of `help`.
#[derive(Debug, PartialEq, Eq)]
pub struct Topic {
    pub(super) verb: Verb,
    names: &'static [&'static str],
    pub(super) usage: &'static str,
    about: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verb {
    New,
    Join,
    Resume,
    Watch,
    Game,
    Legal,
    Leave,
    Board,
    Log,
    Undo,
    Act(Action),
    Games,
    Replay,
    Next,
    Back,
    Goto,
    Auto,
    Pause,
    Fork,
    Export,
    Explore,
    Name,
    Style,
    Colour,
    Ping,
    Help,
    Quit,
    /// A subject that is no command.
    None,
}

const fn topic(
    verb: Verb,
    names: &'static [&'static str],
    usage: &'static str,
    about: &'static str,
) -> Topic {
    Topic { verb, names, usage, about }
}

const OVERVIEW: &str = "\
Start    new othello             play both sides (or: new spot 5)
         new othello vs anyone   open a game for a friend to join
         join 7 | watch 7        play in game 7, or look on
         resume 7 KEY            come back to your seat
Play     f5 | 2 3 +              a move in Othello | in the Spot Game
         L | board | log         legal moves | the position | the history
         undo | draw | resign    an opponent answers with accept or decline
         Q                       leave the game, to resume it later
Find     games                   open and recent games
         game 7                  switch between your games
Study    replay 7                step through a game with next, back and auto
         explore | fork | export what others played here | play on | save it
You      name NAME | color on | style json | quit
More     help new (or any command) | help othello | help spot
";

#[rustfmt::skip]
static TOPICS: &[Topic] = &[
    topic(Verb::New, &["new"], "new othello [vs anyone], or new spot SIZE [vs anyone]", "\
        Starts a game. Without \"vs anyone\" you play both sides. You may add:\n  \
        as SEAT           black or white; player1 or player2\n  \
        from BOARD SIDE   Othello from 64 of -BW, with B or W to move\n  \
        key KEY           your own key, of 16 to 64 letters and digits"),
    topic(Verb::Join, &["join"], "join GAME [key KEY]",
        "Takes the free seat of a game, which then starts. \"games\" lists the open ones."),
    topic(Verb::Resume, &["resume"], "resume GAME KEY [after SEQ]", "\
        Takes your seat back, with the key that you got when you sat down.\n\
        With \"after\", it first shows the events that followed event SEQ.\n\
        What you type is not hidden, and telnet and netcat do not encrypt it."),
    topic(Verb::Watch, &["watch"], "watch GAME [after SEQ]", "Shows a game as it is played. Q stops it."),
    topic(Verb::Games, &["games"], "games [FILTER...] [PAGE]", "\
        Lists the open games, then the others from the newest. The filters are:\n  \
        othello | spot    waiting | playing | finished    played | piped | imported\n  \
        player NAME | player \"TWO WORDS\"    since 1985    until 2026-12-25"),
    topic(Verb::Replay, &["replay"], "replay [GAME] [all]", "\
        Steps through a game, with next, back, goto and auto.\n\
        With \"all\" it shows the moves that were taken back too."),
    topic(Verb::Next, &["next"], "next [STEPS]", "Goes forward in a replay."),
    topic(Verb::Back, &["back"], "back [STEPS]", "Goes back in a replay."),
    topic(Verb::Goto, &["goto"], "goto STEP, goto start, or goto end", "Jumps to a step of a replay."),
    topic(Verb::Auto, &["auto"], "auto [SPEED]", "Plays a replay at the original pace, or SPEED times as fast."),
    topic(Verb::Pause, &["pause", "stop"], "pause", "Stops a replay that is playing."),
    topic(Verb::Fork, &["fork"], "fork [GAME [MOVES]] [vs anyone]", "\
        Starts a new game from that point of another, or from where your replay is.\n\
        You may add \"as SEAT\" and \"key KEY\", as with \"new\"."),
    topic(Verb::Export, &["export"], "export [GAME] FORMAT", "Prints a game as transcript, ggf, pgn, uva or jsonl."),
    topic(Verb::Explore, &["explore"], "explore [MOVES] [PAGE]", "\
        Shows the games that reached your Othello position, what was played next,\n\
        and how it scored. Or name a position by its moves: explore f5d6c3"),
    topic(Verb::Game, &["game"], "game GAME", "\
        Sends your commands to another game that you play or watch.\n\
        For one command, put the number in front: 8: f5"),
    topic(Verb::Legal, &["L"], "L", "Lists the legal moves of the side to move."),
    topic(Verb::Leave, &["Q"], "Q", "Prints the board and leaves the game, which can be resumed. You stay connected."),
    topic(Verb::Board, &["board"], "board [GAME [MOVES]]", "Shows the position now, or after that many moves."),
    topic(Verb::Log, &["log"], "log [GAME]", "Shows all that happened in a game, with the moves that were taken back."),
    topic(Verb::Undo, &["undo"], "undo [to MOVES]", "\
        Takes back your last move and all after it, or keeps just the first MOVES.\n\
        Against an opponent it is an offer, which they accept or decline."),
    topic(Verb::Act(Action::Draw), &["draw"], "draw", "Offers a draw. The offer lapses when you next move."),
    topic(Verb::Act(Action::Accept), &["accept"], "accept", "Agrees to your opponent's offer."),
    topic(Verb::Act(Action::Decline), &["decline"], "decline", "Turns down your opponent's offer."),
    topic(Verb::Act(Action::Withdraw), &["withdraw"], "withdraw", "Takes back your own offer."),
    topic(Verb::Act(Action::Resign), &["resign"], "resign", "Gives up the game, or cancels it if nobody has joined."),
    topic(Verb::Name, &["name"], "name NAME", "Sets the name for games that you start or join from now on."),
    topic(Verb::Colour, &["color", "colour"], "color on, or color off", "Draws boards with ANSI colours, or without."),
    topic(Verb::Style, &["style"], "style text, or style json", "Text is for people. In JSON, each line is one object."),
    topic(Verb::Ping, &["ping"], "ping", "Checks that the server is there."),
    topic(Verb::Help, &["help", "?"], "help [COMMAND]", "Lists the commands, or explains one."),
    topic(Verb::Quit, &["quit", "exit"], "quit", "Closes the connection. Your games stay, and can be resumed."),
    topic(Verb::None, &["othello"], "Othello", "\
        Black (B) and White (W) take turns to put down a disc. It must trap a straight\n\
        run of the other colour against one of your own, and every trapped disc flips.\n\
        With no such move you pass. When neither can move, the most discs win.\n\
        Type a square, such as f5, or M with its row and column, such as M56."),
    topic(Verb::None, &["spot"], "The Spot Game", "\
        Take turns to put a spot on an empty cell (2 3 + is row 2, column 3) or to take\n\
        one off (2 3 -). You lose if you make a pattern that an earlier move made, even\n\
        turned by 90, 180 or 270 degrees. After twice SIZE moves it is a draw."),
    topic(Verb::None, &["move", "M"], "f5, M56 or 2 3 +", "\
        In Othello, a column and a row (f5), or M, a row and a column (M56).\n\
        In the Spot Game, a row, a column, and + to put a spot or - to take it off.\n\
        In a solo game, several on one line (f5d6c3) are played all or none."),
];

/// What people type when they mean something that has another name here.
const SYNONYMS: [(&[&str], &str); 9] = [
    (&["othello", "reversi", "play", "start", "create"], "new othello"),
    (&["spot"], "new spot 5"),
    (&["list", "ls"], "games"),
    (&["moves", "legal"], "L"),
    (&["show", "look"], "board"),
    (&["yes", "y", "ok"], "accept"),
    (&["no", "n"], "decline"),
    (&["takeback"], "undo"),
    (&["leave"], "Q"),
];

pub(super) fn find(word: &str) -> Option<&'static Topic> {
    TOPICS.iter().find(|topic| topic.names.iter().any(|name| name.eq_ignore_ascii_case(word)))
}

pub(super) fn text(topic: Option<&Topic>) -> String {
    topic.map_or(OVERVIEW.to_owned(), |topic| format!("{}\n{}\n", topic.usage, topic.about))
}

/// A sentence for someone who typed `word`, which is no command.
pub(super) fn suggest(word: &str) -> String {
    let word: String = word.chars().take(20).collect::<String>().to_ascii_lowercase();
    match word.as_str() {
        "pass" => return "Passing is automatic when you have no move.".to_owned(),
        "move" => return "Type the move alone, such as f5 or 2 3 +".to_owned(),
        _ => {}
    }
    let synonym = SYNONYMS.iter().find(|(words, _)| words.contains(&word.as_str()));
    let commands = TOPICS.iter().filter(|topic| topic.verb != Verb::None);
    let nearest = commands
        .flat_map(|topic| topic.names.iter().copied().filter(|name| name.len() > 1))
        .map(|name| {
            (if word.starts_with(name) { 1 } else { strsim::osa_distance(&word, name) }, name)
        })
        .filter(|&(distance, name)| distance <= name.len() / 3)
        .min_by_key(|&(distance, _)| distance);
    match synonym.map(|&(_, meant)| meant).or(nearest.map(|(_, name)| name)) {
        Some(meant) => format!("Did you mean \"{meant}\"?"),
        None => "Type \"help\" for the list.".to_owned(),
    }
}
