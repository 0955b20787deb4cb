//! The club's replies and notices in `style json`.

use super::fields::{about, board, with_page};
use crate::domain::account::Rating;
use crate::domain::game::{Remark, Seq, Variant};
use crate::domain::moderation::{Measure, ModerationEvent, Room};
use crate::domain::tournament::{Board, Pace, Standings, TieBreak, Tournament};
use crate::formats::json::{
    Fields, Json, List, Object, Serialized, by_seat, with_name, with_stakes,
};
use crate::protocol::{ClubNotice, ClubReply, Profile, Visitor};

pub(super) fn reply<'a>(ok: Object<'a>, reply: &ClubReply) -> Object<'a> {
    match reply {
        ClubReply::LoggedIn { name, games, is_moderator, .. } => {
            let boards = games.iter().map(|view| Fields::new(move |object| board(object, view)));
            let on_move = games.iter().filter(|view| view.awaits(name)).map(|view| view.game);
            ok.with("name", name)
                .with("games", List(boards))
                .with("on_move", List(on_move))
                .with_some("moderator", is_moderator.then_some(true))
        }
        ClubReply::Token(name, token) => {
            ok.with("name", name).with("token", Serialized(token.reveal()))
        }
        ClubReply::SshKeys(_, keys) => ok.with("keys", Serialized(keys)),
        ClubReply::PasswordSet(_)
        | ClubReply::LoggedOut
        | ClubReply::Unregistered
        | ClubReply::ChatOff
        | ClubReply::Told(_) => ok,
        ClubReply::Who { people, connections } => {
            with_page(ok.with("connections", *connections), "people", people, visitor)
        }
        ClubReply::Talked(view) => about(ok, view),
        ClubReply::Talk(view, lines) => {
            about(ok, view).with("talk", List(lines.iter().map(remark)))
        }
        ClubReply::Chat(lines) => ok.with("chat", List(lines.iter().map(remark))),
        ClubReply::Chatted(line) => ok.with("line", *line),
        ClubReply::Measures(events) => ok.with("measures", List(events.iter().map(measure))),
        ClubReply::Muted(names) => ok.with("muted", Serialized(names)),
        ClubReply::Top(kind, page) => {
            with_page(ok.with("kind", kind.name()), "players", page, |(name, rating)| {
                Fields::new(move |object| with_rating(object.with("name", name), rating))
            })
        }
        ClubReply::Profile(profile) => with_profile(ok, profile),
        ClubReply::Tournaments(page) => with_page(ok, "tournaments", page, |it| {
            Fields::new(|object| with_tournament(object, it))
        }),
        ClubReply::Standings(standings, ..) => with_standings(ok, standings),
        ClubReply::Hint(view, seat, advice) => about(ok, view)
            .with("seat", seat.name(view.kind()))
            .with("move", advice.played)
            .with_some("lead", advice.lead)
            .with_some("exact", advice.lead.map(|_| advice.is_exact)),
    }
}

fn remark((line, remark): &(Seq, Remark)) -> impl Json {
    Fields::new(move |object| {
        with_name(object, &remark.name)
            .with("at", remark.at)
            .with("text", &remark.text)
            .with("line", *line)
    })
}

fn measure(event: &ModerationEvent) -> impl Json {
    Fields::new(move |object| {
        let done = |action: &'static str| {
            object.with("at", event.at).with("by", &event.by).with("action", action)
        };
        match event.measure {
            Measure::Silence { ref name, .. } => {
                with_name(done("silence"), name).with("until", event.until())
            }
            Measure::Kick { ref name } => with_name(done("kick"), name),
            Measure::Ban { ref name } => with_name(done("ban"), name),
            Measure::Unban { ref name } => with_name(done("unban"), name),
            Measure::Hide { room, line } => {
                let (room, game) = match room {
                    Room::Lobby => ("chat", None),
                    Room::Talk(game) => ("talk", Some(game)),
                    Room::Log(game) => ("log", Some(game)),
                };
                done("hide").with("room", room).with_some("game", game).with("line", line)
            }
        }
    })
}

fn visitor(visitor: &Visitor) -> impl Json {
    let rating = visitor.rating.map(|rating| rating.rounded());
    Fields::new(move |object| {
        with_name(object, &visitor.name).with("playing", visitor.game).with("rating", rating)
    })
}

fn with_rating<'a>(object: Object<'a>, rating: &Rating) -> Object<'a> {
    let [losses, draws, wins] = rating.tally;
    object
        .with("rating", rating.rounded())
        .with("deviation", rating.deviation.round() as i32)
        .with("provisional", rating.is_provisional())
        .with("wins", wins)
        .with("draws", draws)
        .with("losses", losses)
}

fn with_profile<'a>(object: Object<'a>, profile: &Profile) -> Object<'a> {
    let ratings = Fields::new(|object| {
        profile.ratings.iter().fold(object, |object, (kind, rating)| {
            object.with(kind.name(), Fields::new(|object| with_rating(object, rating)))
        })
    });
    object
        .with("name", &profile.name)
        .with("since", profile.since)
        .with("online", profile.is_online)
        .with("banned", profile.is_banned)
        .with_some("closed", profile.is_closed.then_some(true))
        .with_some("moderator", profile.is_moderator.then_some(true))
        .with("ratings", ratings)
        .with("games", List(profile.games.entries.iter()))
}

fn with_variant(object: Object<'_>, variant: Variant) -> Object<'_> {
    object.with("kind", variant.kind().name()).with("size", variant.start().size())
}

fn with_tournament<'a>(object: Object<'a>, tournament: &Tournament) -> Object<'a> {
    let plan = &tournament.plan;
    let object = object
        .with("tournament", tournament.id)
        .with("status", Serialized(tournament.stage))
        .with("format", Serialized(plan.format))
        .with("organiser", &tournament.organiser);
    with_stakes(with_variant(object, plan.variant), plan.clock, plan.is_rated, plan.has_opening)
        .with("entrants", tournament.entrants.len())
        .with("round", tournament.rounds.len())
        .with("rounds", tournament.rounds_in_all)
        .with_some("name", plan.name.as_ref())
        .with_some("starts", plan.starts_at)
        .with_some(
            "invited",
            (!tournament.invited.is_empty()).then(|| List(tournament.invited.iter())),
        )
        .with("ties", Serialized(plan.tie_break))
        .with_some("held", (tournament.pace == Pace::Held && !tournament.is_over()).then_some(true))
}

fn points(halves: u32) -> f64 {
    f64::from(halves) / 2.0
}

fn with_standings<'a>(object: Object<'a>, standings: &Standings) -> Object<'a> {
    let tournament = &standings.tournament;
    let (kind, name) = (tournament.plan.variant.kind(), |it: usize| &tournament.entrants[it].name);
    let rows = standings.rows.iter().map(|row| {
        Fields::new(move |object| {
            object
                .with("place", row.place)
                .with("name", name(row.player))
                .with("points", points(row.halves))
                .with("discs", row.discs)
                .with("buchholz", points(row.opponents_halves))
                .with("games", row.games)
                .with("left", tournament.entrants[row.player].has_left)
                .with_some(
                    "brightwell",
                    (tournament.plan.tie_break == TieBreak::Brightwell).then_some(row.brightwell),
                )
        })
    });
    let pairing = |&Board { game, players }: &Board| {
        Fields::new(move |object| {
            let score = standings.scores.get(&game);
            object
                .with("game", game)
                .with("players", by_seat(kind, players.map(name)))
                .with("points", score.map(|it| by_seat(kind, it.halves.map(u32::from).map(points))))
                .with("discs", score.map(|it| by_seat(kind, it.discs)))
                .with("corrected", tournament.corrections.contains_key(&game))
                .with_some("goes_on", (standings.goes_on == Some(game)).then_some(true))
        })
    };
    let rounds = tournament.rounds.iter().map(|round| {
        Fields::new(move |object| {
            let byes = round.byes.iter().map(|&player| name(player));
            object.with("games", List(round.boards.iter().map(pairing))).with("byes", List(byes))
        })
    });
    let announcements = tournament
        .announcements
        .iter()
        .map(|(at, text)| Fields::new(move |object| object.with("at", *at).with("text", text)));
    with_tournament(object, tournament)
        .with("standings", List(rows))
        .with("pairings", List(rounds))
        .with_some("announcements", (announcements.len() > 0).then_some(List(announcements)))
}

pub(super) fn notice<'a>(object: Object<'a>, notice: &ClubNotice) -> Object<'a> {
    let named = |name: &'static str| object.with("notice", name);
    match *notice {
        ClubNotice::Told { ref from, ref text, .. } => {
            with_name(named("told"), from).with("text", text)
        }
        ClubNotice::Talk { game, line, ref from, ref text, .. } => {
            with_name(named("talk").with("game", game), from).with("text", text).with("line", line)
        }
        ClubNotice::Chat { line, ref from, ref text, .. } => {
            with_name(named("chat"), from).with("text", text).with("line", line)
        }
        ClubNotice::Hidden { game, line } => {
            named("hidden").with_some("game", game).with("line", line)
        }
        ClubNotice::Silenced { until } => named("silenced").with("until", until),
        ClubNotice::Kicked { banned_until } => {
            named("kicked").with("banned", banned_until.is_some())
        }
        ClubNotice::Announced { tournament, ref from, ref text, .. } => {
            with_name(named("announced").with("tournament", tournament), from).with("text", text)
        }
        ClubNotice::Invited { tournament, ref from, .. } => {
            with_name(named("invited").with("tournament", tournament), from)
        }
        ClubNotice::Challenge { game, ref from, seek, rematch_of, .. } => {
            let object = with_name(named("challenge").with("game", game), from);
            with_stakes(
                with_variant(object, seek.variant),
                seek.clock,
                seek.is_rated,
                seek.has_opening,
            )
            .with_some("rematch_of", rematch_of)
        }
        ClubNotice::ChallengeEnded { game, .. } => named("challenge-ended").with("game", game),
        ClubNotice::Ruled { tournament, game, variant, halves } => named("ruled")
            .with("tournament", tournament)
            .with("game", game)
            .with("points", by_seat(variant.kind(), halves.map(u32::from).map(points))),
        ClubNotice::Removed { tournament } => named("removed").with("tournament", tournament),
        ClubNotice::Rated { game, variant, before, after } => named("rated")
            .with("game", game)
            .with("kind", variant.kind().name())
            .with("rating", after)
            .with("change", after - before),
        ClubNotice::Paired { tournament, round, ref game } => named("paired")
            .with("tournament", tournament)
            .with("round", round)
            .with("game", game.as_ref().map(|&(game, _)| game))
            .with("opponent", game.as_ref().map(|(_, opponent)| opponent)),
        ClubNotice::TournamentOver { tournament, is_cancelled } => {
            named("tournament-over").with("tournament", tournament).with("cancelled", is_cancelled)
        }
        ClubNotice::NameTaken(ref name) => named("name-taken").with("name", name),
    }
}
