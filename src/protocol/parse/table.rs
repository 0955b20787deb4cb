//! The one table of commands: their names, their parsers, how they are typed, and what they do.

use super::words::{Parsed, Words};
use super::{club, learning, logged_games, new, play, search, study, tournament};
use crate::domain::game::Action;
use crate::protocol::{Command, Credential, ReplayStep, Style};

type Parser = fn(&mut Words<'_>) -> Parsed;
type Names = &'static [&'static str];

/// A command, or a subject of `help`.
pub struct Topic {
    pub names: Names,
    /// None for a subject that is no command.
    pub parser: Option<Parser>,
    /// The command ends in chat or a password, which may hold anything, such as an @.
    pub ends_in_text: bool,
    pub usage: &'static str,
    about: &'static str,
}

const fn subject(names: Names, usage: &'static str, about: &'static str) -> Topic {
    Topic { names, parser: None, ends_in_text: false, usage, about }
}

const fn command(names: Names, parser: Parser, usage: &'static str, about: &'static str) -> Topic {
    Topic { parser: Some(parser), ..subject(names, usage, about) }
}

const fn with_text(
    names: Names,
    parser: Parser,
    usage: &'static str,
    about: &'static str,
) -> Topic {
    Topic { ends_in_text: true, ..command(names, parser, usage, about) }
}

pub fn find(word: &str) -> Option<&'static Topic> {
    TOPICS.iter().find(|topic| topic.names.iter().any(|name| name.eq_ignore_ascii_case(word)))
}

fn help(words: &mut Words<'_>) -> Parsed {
    if words.is_empty() {
        return Ok(Command::Help(OVERVIEW.to_owned()));
    }
    let topic = words.take("a command's name", find)?;
    Ok(Command::Help(format!("{}\n{}\n", topic.usage, topic.about)))
}

const OVERVIEW: &str = "\
Start    new othello vs bot      play the computer (or: new spot 5 vs bot)
         play othello            play whoever else is looking for a game
         new othello vs anyone   open a game for a friend to join
         new othello             play both sides
         join 7 | watch 7        play in game 7, or look on
         resume 7 KEY            come back to your seat
Play     f5 | 2 3 +              a move in Othello | in the Spot Game
         L | board | log | hint  legal moves | the position | the history | help
         undo | draw | resign    an opponent answers with accept or decline
         rematch | Q             play again | leave the game, to resume it later
Learn    rules | learn | puzzle  how to play | lessons | endgames to solve
Find     agenda | games | who    what waits for you | games | people
Talk     say TEXT | tell NAME TEXT | chat TEXT (in the lobby) | mute NAME
Club     register NAME PASSWORD | login | top | profile | tournaments
Study    replay 7                step through a game with next, back and auto
         review 7 | analyse 7    what each move cost | try moves, with values
         explore | fork | export what others played here | play on | save it
You      progress | screen | name NAME | color on | style json | quit
More     help new (or any command) | help clock | help move
";

#[rustfmt::skip]
pub static TOPICS: &[Topic] = &[
    command(&["new"], new::new_game, "new othello [vs anyone], or new spot SIZE [vs anyone]", "\
        Starts a game. Without \"vs\" you play both sides. You may add:\n  \
        vs anyone         the first to join plays you\n  \
        private           with \"vs anyone\": only who has the invitation can join\n  \
        vs NAME           only that player can join\n  \
        vs bot LEVEL      the computer plays you, from 1 (a beginner's match) to 5\n  \
        clock 5+3         five minutes each, and three seconds more a move\n  \
        days 3            three days for each move\n  \
        opening random    Othello after eight moves that leave it level\n  \
        rated             it counts for ratings, between two accounts\n  \
        as SEAT           black or white; player1 or player2\n  \
        from BOARD SIDE   Othello from 64 of -BW, with B or W to move\n  \
        key KEY           your own key, of 16 to 64 letters and digits"),
    command(&["join"], play::join, "join GAME [invite INVITE] [key KEY]",
        "Takes the free seat of a game, which then starts. \"games\" lists the open ones.\n\
        In place of GAME you may name the player who is waiting."),
    command(&["resume"], play::resume, "resume GAME [KEY] [after SEQ]", "\
        Takes your seat back, with the key that you got when you sat down.\n\
        If you were logged in then and are now, you need no key.\n\
        With \"after\", it first shows the events that followed event SEQ.\n\
        What you type is not hidden, and telnet and netcat do not encrypt it."),
    command(&["readmit"], |it| it.name_game_if_any().map(|_| Command::Readmit), "readmit [GAME]",
        "Gives you a new key for your opponent, if they are a guest who has lost theirs."),
    command(&["watch"], play::watch, "watch GAME [after SEQ]", "Shows a game as it is played. Q stops it."),
    command(&["games"], |it| search::search(it).map(Command::Games), "games [FILTER...] [PAGE]", "\
        Lists the open games, then the others from the newest. The filters are:\n  \
        othello | spot    waiting | playing | finished    played | piped | imported\n  \
        player NAME [as black] [vs NAME]   event WORDS   tournament 3   opening f5d6\n  \
        since 1985    until 2026-12-25    mine | invited | turn (your move)\n  \
        player ann* (that account)    named WHOLE NAME    bots | nobots\n\
        \"totals\" adds them up. The filters go with explore and export too."),
    command(&["agenda"], |it| Ok(Command::Agenda { clears: it.has("clear") }), "agenda [clear]", "\
        Lists all that waits for you: moves, offers, challenges, and results that you\n\
        missed. From then on you are told when it changes. \"clear\" drops the results."),
    command(&["lobby"], |it| Ok(Command::Lobby { is_on: !it.has("off") }), "lobby [off]", "\
        Lists the open games and those in play. A program is then sent the lists, with\n\
        the tournaments and the people, whenever they change, until \"off\"."),
    command(&["rules"], learning::rules, "rules [othello or spot]", "Shows how a game is played, with diagrams."),
    command(&["learn", "lesson", "lessons"], learning::learn, "learn [othello or spot] [NUMBER]", "\
        Opens a lesson, which takes a move or two. With no number it is the first that\n\
        you have not finished. There: hint, back (to begin again), next and Q."),
    command(&["puzzle", "puzzles"], learning::puzzle, "puzzle [ID | daily | mine | games]", "\
        Opens an Othello endgame in which just one move wins. They get harder as you\n\
        solve them. \"mine\" is a win that you missed, and \"games\" one that anybody did.\n\
        There: hint, back (to begin again), analyse, next and Q."),
    command(&["progress"], |_| Ok(Command::Progress), "progress", "\
        Shows your lessons and puzzles, the levels of the bot that you have beaten,\n\
        your rating's course, and the discs that you lose in each part of a game."),
    with_text(&["analyse", "analyze"], study::analyse, "analyse [GAME [MOVES] | TRANSCRIPT | from BOARD SIDE]", "\
        Opens a board on which nothing is logged, with a value for every legal move.\n\
        Type moves, back, next, goto N, and goto main to leave a variation. You may\n\
        paste a record too, or begin afresh with \"analyse othello\" or \"analyse spot 5\".\n\
        explore, review, export and fork then mean this board. Q closes it."),
    with_text(&["replay"], study::replay, "replay [GAME | TRANSCRIPT] [all]", "\
        Steps through a game, with next, back, goto and auto.\n\
        With \"all\" it shows the moves that were taken back too."),
    command(&["next"], |it| logged_games::step(it, ReplayStep::Forward),
        "next [STEPS]", "Goes forward in a replay, or on an analysis board."),
    command(&["back"], |it| logged_games::step(it, ReplayStep::Back),
        "back [STEPS]", "Goes back in a replay, or on an analysis board."),
    command(&["goto"], logged_games::goto, "goto STEP, goto start, or goto end",
        "Jumps to a step of a replay, or to a move of an analysis board's line.\n\
        There \"goto main\" goes back to where a variation left the main line."),
    command(&["steps"], logged_games::steps, "steps [FROM [TO]]", "Shows many steps of a replay at once, and stays where it is."),
    command(&["auto"], logged_games::auto, "auto [SPEED]", "Plays a replay at the original pace, or SPEED times as fast."),
    command(&["pause", "stop"], |_| Ok(Command::Step(ReplayStep::Pause)),
        "pause", "Stops a replay that is playing."),
    command(&["fork"], logged_games::fork, "fork [GAME [MOVES]] [vs anyone], or fork [GAME] mistake", "\
        Starts a new game from that point of another, or from where your replay is.\n\
        You may add \"as SEAT\" and \"key KEY\", as with \"new\".\n\
        \"fork GAME mistake\" goes back to before your worst move, against the bot."),
    with_text(&["review"], study::review, "review [GAME | TRANSCRIPT] [later]", "\
        Judges every move of a finished or pasted game, which takes a second or so.\n\
        From then on its replay shows what each move cost, and what was better.\n\
        With \"later\" you can go on typing, and are told when it is done."),
    command(&["follow"], logged_games::follow, "follow [after CURSOR]", "\
        For programs: sends the events of all games as JSON, first the stored ones and\n\
        then each as it comes. Cursors among them say where to go on another time."),
    command(&["export"], logged_games::export, "export [GAME] FORMAT, or export FORMAT FILTER... [PAGE]", "\
        Prints a game as transcript, ggf, pgn, uva or jsonl. With the filters of\n\
        \"games\" it prints 20 at a time, as in: export pgn tournament 3"),
    command(&["explore"], logged_games::explore, "explore [MOVES] [FILTER...] [PAGE]", "\
        Shows the games that reached your Othello position, what was played next,\n\
        and how it scored. Or name a position by its moves: explore f5d6c3\n\
        It takes the filters of \"games\", as in: explore player ann as white"),
    command(&["game"], |it| it.name_game().map(|_| Command::Choose),
        "game GAME", "\
        Sends your commands to another game that you play or watch.\n\
        For one command, put the number in front: 8: f5"),
    command(&["L"], |_| Ok(Command::Legal), "L", "Lists the legal moves of the side to move."),
    command(&["Q"], |_| Ok(Command::Leave), "Q", "Prints the board and leaves the game, which can be resumed. You stay connected."),
    command(&["board"], play::board, "board [GAME [MOVES]]", "Shows the position now, or after that many moves."),
    command(&["log"], |it| it.name_game_if_any().map(|_| Command::Log),
        "log [GAME]", "Shows all that happened in a game, with the moves that were taken back."),
    command(&["undo"], play::undo, "undo [to MOVES]", "\
        Takes back your last move and all after it, or keeps just the first MOVES.\n\
        Against an opponent it is an offer, which they accept or decline."),
    command(&["draw"], |it| play::act(it, Action::Draw),
        "draw", "Offers a draw. The offer lapses when you next move."),
    command(&["accept"], |it| play::answer(it, true), "accept [GAME]", "Agrees to your opponent's offer, or else takes up your invitation."),
    command(&["decline"], |it| play::answer(it, false), "decline [GAME]", "Turns down your opponent's offer, or else your invitation."),
    command(&["withdraw"], |it| play::act(it, Action::Withdraw),
        "withdraw", "Takes back your own offer."),
    command(&["resign"], |it| play::act(it, Action::Resign),
        "resign", "Gives up the game, or cancels it if nobody has joined."),
    command(&["cancel"], |it| play::act(it.name_game_if_any()?, Action::Cancel),
        "cancel [GAME]", "Ends a game that nobody has joined, or whose host has not come back."),
    command(&["claim"], |it| play::act(it, Action::Claim),
        "claim", "Wins a game whose other player is to move and has been gone too long."),
    command(&["hint"], |_| Ok(Command::Hint), "hint", "Suggests a move in a solo game, against the bot, or in a finished game's replay."),
    command(&["play"], new::play, "play othello, or play spot SIZE", "\
        Joins an open game of that kind whose player is here, or else opens one.\n\
        You may add \"clock 5+3\", \"rated\", \"as white\" and \"key KEY\".\n\
        The terms must match."),
    command(&["rematch"], |it| it.maybe_name_game().chosen_key().map(Command::Rematch),
        "rematch [GAME]",
        "Offers the same game again with the seats swapped, or takes up that offer."),
    command(&["who"], |it| Ok(Command::Who { page: it.page()? }),
        "who [PAGE]", "Lists the people who are here and have a name."),
    with_text(&["say"], |it| club::chat(it).map(Command::Say),
        "say TEXT", "\
        Speaks at your game. What a player says is logged, and anyone can read it,\n\
        but in a private game only the players and moderators can.\n\
        What a watcher says is for anyone, and for the players only after the game."),
    with_text(&["tell"], |it| Ok(Command::Tell(it.handle()?, club::chat(it)?)),
        "tell NAME TEXT", "Speaks to one person who is here. It is not stored."),
    command(&["talk"], |it| it.name_game_if_any().map(|_| Command::Talk),
        "talk [GAME]", "Shows the latest that the watchers of a game have said."),
    with_text(&["chat"], club::lobby_chat, "chat [TEXT], or chat off", "\
        Speaks in the lobby, or shows its latest lines. Then you hear it, until \"off\".\n\
        What is said there is logged, and anyone can read it."),
    with_text(&["moderate"], club::moderate, "moderate silence NAME, or moderate hide chat LINE", "\
        For moderators. Alone, it lists their latest measures.\n  \
        moderate silence NAME [MINUTES]      60 unless you say. 0 ends it\n  \
        moderate kick | ban | unban NAME\n  \
        moderate ban NAME hide               hides all that they wrote, too\n  \
        moderate hide chat LINE              by the number that \"chat\" shows\n  \
        moderate hide talk | log GAME LINE   by that of \"talk\" or \"log\"\n  \
        moderate hide name NAME              everywhere, and for good\n  \
        moderate hide tournament N           its name and announcements\n  \
        moderate cancel game | tournament N  of games, only one that waits\n  \
        moderate announce TEXT               to all who are connected"),
    command(&["motd"], |_| Ok(Command::Motd), "motd", "Shows the club's notice."),
    command(&["mute"], club::mute,
        "mute [NAME]",
        "Hides the chat and challenges of all who have that name, or lists your mutes.\n\
        With a tag, as in bob#3f2a9c, it means that one guest."),
    command(&["unmute"], |it| it.handle().map(Command::Unmute),
        "unmute NAME", "Lets you hear that person again."),
    with_text(&["register"], |it| Ok(Command::Register(it.name()?, club::new_password(it)?)),
        "register NAME PASSWORD", "\
        Makes an account, for ratings, tournaments, and games that need no key.\n\
        Only the screen hides what you type, and only SSH and TLS encrypt it.\n\
        So choose a password that you use nowhere else."),
    with_text(&["login"], club::login, "login NAME PASSWORD", "Logs you in, and lists your unfinished games."),
    with_text(&["password"], |it| club::new_password(it).map(Command::Password),
        "password NEW", "Changes your password, and ends your other logins."),
    command(&["token"], |_| Ok(Command::Token), "token", "\
        Gives a token, so that a program need not keep your password.\n\
        A guest's token brings back their games and mutes, with: relogin guest TOKEN"),
    command(&["relogin"], |it| Ok(Command::Login(it.name()?, Credential::Token(it.key()?))),
        "relogin NAME TOKEN", "Logs you in with a token."),
    with_text(&["sshkey", "sshkeys"], club::ssh_keys, "sshkey [add PUBLIC-KEY | remove N]", "\
        Lists or changes the keys with which \"ssh NAME@HOST\" logs you in.\n\
        PUBLIC-KEY is the line in a file such as ~/.ssh/id_ed25519.pub."),
    command(&["logout"], |_| Ok(Command::Logout), "logout", "Leaves your games, ends this login's token, and makes you a guest."),
    with_text(&["unregister"], |it| club::unregister(it, false),
        "unregister PASSWORD", "\
        Closes your account for good. Your name, games, ratings and public chat stay.\n\
        To take your name and words away too, use \"erase\" instead."),
    with_text(&["erase"], |it| club::unregister(it, true),
        "erase PASSWORD", "\
        Closes your account for good, and takes your name and words from every reader.\n\
        Your games stay under a neutral name, so that your opponents' records stand."),
    command(&["top"], club::top, "top [othello or spot] [PAGE]", "Lists the players by rating."),
    command(&["profile"], |it| it.name_if_any().map(Command::Profile),
        "profile [NAME]", "Shows an account's ratings and latest games."),
    with_text(&["tournament"], tournament::tournament, "tournament new swiss othello, or help tournament", "\
        A tournament is for accounts. Its rounds are paired and started by themselves.\n  \
        tournament new swiss|robin othello|spot SIZE   opens one. You may add:\n      \
        clock 5+3 | rated | rounds N (in a Swiss) | break SECONDS, or 7d\n      \
        in MINUTES | at 2026-12-25T19:30+01:00 | ties brightwell | opening random\n      \
        and last: name Winter Open\n  \
        tournament enter N | tournament leave N        for players\n\
        For its organiser:\n  \
        tournament start N [round R] | hold N          starts or holds the next round\n  \
        tournament edit N at | in | break | name ...   as for new\n  \
        tournament add N NAME... | remove N NAME       add invites, and enter agrees\n  \
        tournament announce N TEXT\n  \
        tournament result N GAME SCORE                 1-0, draw, 0-0 or 40-24\n  \
        tournament cancel N                            ends its games too"),
    command(&["enter"], tournament::enter, "enter TOURNAMENT", "Enters you in a tournament."),
    command(&["tournaments"], |it| Ok(Command::Tournaments { page: it.page()? }),
        "tournaments [PAGE]", "Lists the tournaments, from the newest."),
    command(&["standings"], tournament::standings, "standings [TOURNAMENT] [round N | crosstable | csv]",
        "Shows points and tie-breaks, with one round's games or with all."),
    command(&["name"], |it| it.name().map(Command::Name),
        "name NAME", "Sets the name for games that you start or join from now on."),
    command(&["color", "colour"], |it| Ok(Command::Colour(it.is_empty() || it.one_of(&[("on", true), ("off", false)])?)),
        "color on, or color off", "Draws boards with ANSI colours, or without."),
    command(&["style"], |it| it.one_of(&[("text", Style::Text), ("json", Style::Json)]).map(Command::Style),
        "style text, or style json", "Text is for people. In JSON, each line is one object."),
    command(&["screen"], |_| Ok(Command::Screen), "screen", "\
        Opens the full screen, in telnet. SSH opens it by itself, and netcat cannot.\n\
        There every command can be typed too, and \"keys\" lists its keys."),
    command(&["ping"], |_| Ok(Command::Ping), "ping", "Checks that the server is there."),
    command(&["help", "?"], help, "help [COMMAND]", "Lists the commands, or explains one."),
    command(&["quit", "exit"], |_| Ok(Command::Quit), "quit", "Closes the connection. Your games stay, and can be resumed."),
    subject(&["clock", "clocks", "days"], "new othello vs anyone clock 5+3", "\
        Gives each side five minutes, and three seconds more with each move.\n\
        Whoever runs out loses. It goes with \"play\" and \"tournament new\" too.\n\
        \"days 3\" gives three days for each move, and \"games turn\" lists your moves."),
    subject(&["rated", "rating"], "play othello rated", "\
        A rated game is between two accounts, and changes their Glicko-2 ratings.\n\
        While it is in play there is no hint, fork, review, analysis or explore."),
    subject(&["bot"], "new othello vs bot 3", "The computer plays you, at a level from 1 to 5. It grants every undo."),
    subject(&["othello"], "Othello", "\
        Black (B) and White (W) take turns to put down a disc. It must trap a straight\n\
        run of the other colour against one of your own, and every trapped disc flips.\n\
        With no such move you pass. When neither can move, the most discs win.\n\
        Type a square, such as f5, or M with its row and column, such as M56.\n\
        \"rules\" has diagrams, and \"learn\" has lessons."),
    subject(&["spot"], "The Spot Game", "\
        Take turns to put a spot on an empty cell (2 3 + is row 2, column 3) or to take\n\
        one off (2 3 -). You lose if you make a pattern that an earlier move made, even\n\
        turned by 90, 180 or 270 degrees. After twice SIZE moves it is a draw.\n\
        \"rules spot\" has diagrams, and \"learn spot\" has lessons."),
    subject(&["move", "M"], "f5, M56 or 2 3 +", "\
        In Othello, a column and a row (f5), or M, a row and a column (M56).\n\
        In the Spot Game, a row, a column, and + to put a spot or - to take it off.\n\
        In a solo game, several on one line (f5d6c3) are played all or none."),
];
