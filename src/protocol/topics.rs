//! The one table of commands: their names, how they are typed, and what they do.

use super::help::{Club, Topic, Verb, topic};
use crate::game::Action;

pub const OVERVIEW: &str = "\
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
Find     games | who | game 7    games | people | switch between your games
Talk     say TEXT | tell NAME TEXT | mute NAME
Club     register NAME PASSWORD | login | top | profile | tournaments
Study    replay 7                step through a game with next, back and auto
         explore | fork | export what others played here | play on | save it
You      name NAME | color on | style json | quit
More     help new (or any command) | help clock | help othello | help spot
";

#[rustfmt::skip]
pub static TOPICS: &[Topic] = &[
    topic(Verb::New, &["new"], "new othello [vs anyone], or new spot SIZE [vs anyone]", "\
        Starts a game. Without \"vs\" you play both sides. You may add:\n  \
        vs anyone         the first to join plays you\n  \
        vs NAME           only that player can join\n  \
        vs bot LEVEL      the computer plays you, from 1 (a beginner's match) to 5\n  \
        clock 5+3         five minutes each, and three seconds more a move\n  \
        rated             it counts for ratings, between two accounts\n  \
        as SEAT           black or white; player1 or player2\n  \
        from BOARD SIDE   Othello from 64 of -BW, with B or W to move\n  \
        key KEY           your own key, of 16 to 64 letters and digits"),
    topic(Verb::Join, &["join"], "join GAME [key KEY]",
        "Takes the free seat of a game, which then starts. \"games\" lists the open ones.\n\
        In place of GAME you may name the player who is waiting."),
    topic(Verb::Resume, &["resume"], "resume GAME [KEY] [after SEQ]", "\
        Takes your seat back, with the key that you got when you sat down.\n\
        If you were logged in then and are now, you need no key.\n\
        With \"after\", it first shows the events that followed event SEQ.\n\
        What you type is not hidden, and telnet and netcat do not encrypt it."),
    topic(Verb::Watch, &["watch"], "watch GAME [after SEQ]", "Shows a game as it is played. Q stops it."),
    topic(Verb::Games, &["games"], "games [FILTER...] [PAGE]", "\
        Lists the open games, then the others from the newest. The filters are:\n  \
        othello | spot    waiting | playing | finished    played | piped | imported\n  \
        player NAME    mine | invited    since 1985    until 2026-12-25"),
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
    topic(Verb::Act(Action::Accept), &["accept"], "accept [GAME]", "Agrees to your opponent's offer, or else takes up your invitation."),
    topic(Verb::Act(Action::Decline), &["decline"], "decline [GAME]", "Turns down your opponent's offer, or else your invitation."),
    topic(Verb::Act(Action::Withdraw), &["withdraw"], "withdraw", "Takes back your own offer."),
    topic(Verb::Act(Action::Resign), &["resign"], "resign", "Gives up the game, or cancels it if nobody has joined."),
    topic(Verb::Act(Action::Cancel), &["cancel"], "cancel [GAME]", "Ends your game if nobody has joined it yet."),
    topic(Verb::Claim, &["claim"], "claim", "Wins a game whose other player is to move and has been gone too long."),
    topic(Verb::Hint, &["hint"], "hint", "Suggests a move in a solo game, against the bot, or in a finished game's replay."),
    topic(Verb::Play, &["play"], "play othello, or play spot SIZE", "\
        Joins an open game of that kind whose player is here, or else opens one.\n\
        You may add \"clock 5+3\", \"rated\" and \"key KEY\". The terms must match."),
    topic(Verb::Club(Club::Rematch), &["rematch"], "rematch [GAME]",
        "Offers the same game again with the seats swapped, or takes up that offer."),
    topic(Verb::Club(Club::Who), &["who"], "who [PAGE]", "Lists the people who are here and have a name."),
    topic(Verb::Club(Club::Say), &["say"], "say TEXT", "\
        Speaks at your game. What a player says is logged, and anyone can read it.\n\
        What a watcher says reaches the watchers, and the players only after the game."),
    topic(Verb::Club(Club::Tell), &["tell"], "tell NAME TEXT", "Speaks to one person who is here. It is not stored."),
    topic(Verb::Club(Club::Talk), &["talk"], "talk [GAME]", "Shows the latest that the watchers of a game have said."),
    topic(Verb::Club(Club::Mute), &["mute"], "mute [NAME]",
        "Hides that person's chat and challenges, or lists whom you have muted."),
    topic(Verb::Club(Club::Unmute), &["unmute"], "unmute NAME", "Lets you hear that person again."),
    topic(Verb::Club(Club::Register), &["register"], "register NAME PASSWORD", "\
        Makes an account, for ratings, tournaments, and games that need no key.\n\
        What you type is not hidden, and telnet and netcat do not encrypt it.\n\
        So choose a password that you use nowhere else."),
    topic(Verb::Club(Club::Login), &["login"], "login NAME PASSWORD", "Logs you in, and lists your unfinished games."),
    topic(Verb::Club(Club::Password), &["password"], "password NEW", "Changes your password, and ends your other logins."),
    topic(Verb::Club(Club::Token), &["token"], "token", "Gives a token, so that a program need not keep your password."),
    topic(Verb::Club(Club::Relogin), &["relogin"], "relogin NAME TOKEN", "Logs you in with a token."),
    topic(Verb::Club(Club::Logout), &["logout"], "logout", "Leaves your games, ends this login's token, and makes you a guest."),
    topic(Verb::Club(Club::Top), &["top"], "top [othello or spot] [PAGE]", "Lists the players by rating."),
    topic(Verb::Club(Club::Profile), &["profile"], "profile [NAME]", "Shows an account's ratings and latest games."),
    topic(Verb::Club(Club::Tournament), &["tournament"], "tournament new swiss othello, or tournament start N", "\
        A tournament is for accounts. Its rounds are paired and started by themselves.\n  \
        tournament new swiss|robin othello|spot SIZE   opens one. You may add:\n      \
        clock 5+3 | rated | rounds N (in a Swiss) | break SECONDS (between rounds)\n  \
        tournament enter N | tournament leave N        for players\n  \
        tournament start N | tournament cancel N       for its organiser\n  \
        tournament remove N NAME                       pairs that player no more\n  \
        tournament result N GAME SCORE                 1-0, draw, 0-0 or 40-24"),
    topic(Verb::Club(Club::Enter), &["enter"], "enter TOURNAMENT", "Enters you in a tournament."),
    topic(Verb::Club(Club::Tournaments), &["tournaments"], "tournaments [PAGE]", "Lists the tournaments, from the newest."),
    topic(Verb::Club(Club::Standings), &["standings"], "standings [TOURNAMENT] [round N]",
        "Shows points, with discs as the tie-break, and one round's games."),
    topic(Verb::Club(Club::Name), &["name"], "name NAME", "Sets the name for games that you start or join from now on."),
    topic(Verb::Colour, &["color", "colour"], "color on, or color off", "Draws boards with ANSI colours, or without."),
    topic(Verb::Style, &["style"], "style text, or style json", "Text is for people. In JSON, each line is one object."),
    topic(Verb::Ping, &["ping"], "ping", "Checks that the server is there."),
    topic(Verb::Help, &["help", "?"], "help [COMMAND]", "Lists the commands, or explains one."),
    topic(Verb::Quit, &["quit", "exit"], "quit", "Closes the connection. Your games stay, and can be resumed."),
    topic(Verb::None, &["clock", "clocks"], "new othello vs anyone clock 5+3", "\
        Gives each side five minutes, and three seconds more with each move.\n\
        Whoever runs out loses. It goes with \"play\" and \"tournament new\" too."),
    topic(Verb::None, &["rated", "rating"], "play othello rated", "\
        A rated game is between two accounts, and changes their Glicko-2 ratings.\n\
        While it is in play there is no hint, fork or explore."),
    topic(Verb::None, &["bot"], "new othello vs bot 3", "The computer plays you, at a level from 1 to 5. It grants every undo."),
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
