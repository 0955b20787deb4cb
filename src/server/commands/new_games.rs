//! Starting games: on one's own terms, with whoever is waiting, or again with the same opponent.

use super::client::Client;
use super::joined_games::HeldSeat;
use super::step::{Handled, Step};
use super::{job, restraints, seats, whom};
use crate::domain::game::{
    Conditions, Game, GameId, Key, Name, Opponent, Origin, Player, Refusal, Seek, Series, Setup,
    Sides, Start, Tag, View,
};
use crate::engine::openings;
use crate::protocol::{
    ClubNotice, Code, Failure, Handle, OpeningChoice, Reply, Seating, Unavailable,
};
use crate::rules::{Move, Seat};
use crate::runtime::{fresh_key, now, random_opening};
use crate::server::club::Wanted;
use crate::server::games::{Guard, Joining, Opening, Operation};
use crate::server::jobs::EngineUse;
use crate::server::limits::{GamePlace, Secret, Spending};
use crate::server::presence::SeatTakenAt;

pub async fn new(client: &Client, start: Start, seating: Seating) -> Handled<'_> {
    if seating.conditions.bot_level().is_some() {
        job::check_may_have_help(client, EngineUse::NextMove(&start.line())).await?;
    }
    let moves = first_moves(&seating.conditions, seating.opening)?;
    open(client, start, seating, Origin::Played, moves).await
}

fn first_moves(conditions: &Conditions, opening: OpeningChoice) -> Result<Vec<Move>, Unavailable> {
    match opening {
        _ if !conditions.has_opening => Ok(Vec::new()),
        OpeningChoice::Random => random_opening(),
        OpeningChoice::Number(number) => Ok(openings::moves(number).unwrap_or_default()),
    }
}

pub async fn fork<'a>(
    client: &'a Client,
    parent: &Game,
    moves: &[(Seat, Move)],
    seating: Seating,
) -> Handled<'a> {
    if seating.conditions.has_opening {
        return Err(Failure::cannot(&parent.view(), "a fork begins with its parent's moves"));
    }
    let moves: Vec<Move> = moves.iter().map(|&(_, played)| played).collect();
    let start = parent.setup().start;
    let origin = Origin::Forked { parent: parent.id(), moves: moves.len() as u8 };
    open(client, start, seating, origin, moves).await
}

/// Opens a game on the terms that the client gave. `moves` are those of a fork or an opening.
async fn open(
    client: &Client,
    start: Start,
    mut seating: Seating,
    origin: Origin,
    moves: Vec<Move>,
) -> Handled<'_> {
    address_challenge(client, &mut seating.conditions, seating.opponent_tag.take()).await?;
    let Seating { seat, key, conditions, is_private, opening, .. } = seating;
    if conditions.is_rated && opening != OpeningChoice::Random {
        return Err(Failure::not_allowed("A rated game's opening is left to chance."));
    }
    let setup = Setup {
        start,
        creator: Player { name: client.name(), key: None },
        seat,
        origin,
        conditions,
    };
    create(client, Opening { setup, moves, guard: None }, key, is_private).await
}

/// Puts the person who is challenged in place of the name that was typed.
async fn address_challenge(
    client: &Client,
    conditions: &mut Conditions,
    tag: Option<Tag>,
) -> Result<(), Failure> {
    let Opponent::Named(name) = &mut conditions.opponent else { return Ok(()) };
    let own = client.name();
    // A guest can take any name, and so say anything by challenging.
    if !own.is_account() {
        restraints::check_may_speak(client).await?;
    }
    let handle = Handle { name: name.clone(), tag };
    let mut found = whom::candidates(client, &handle).await?;
    let is_own_name = own.is_same(name) || found.iter().any(|it| it.person() == own.person());
    found.retain(|it| it.person() != own.person());
    // A guest who has gone may be back under the name as another person, unless the tag says otherwise.
    found.retain(|it| {
        it.is_account() || handle.tag.is_some() || client.services.presence.is_here(it)
    });
    if let Some(first) = found.first() {
        *name = first.clone();
        conditions.admits_namesakes = found.len() > 1;
    } else if is_own_name {
        return Err(Failure::new(
            Code::BadArgument,
            "That is you. For a solo game, leave out \"vs\".",
        ));
    } else if handle.tag.is_some() {
        return Err(Failure::not_online(name));
    } else if let Some(nearest) = whom::nearest(client, name).await? {
        let why = format!("Nobody is called {name}. Did you mean {}?", nearest.marked());
        return Err(Failure::new(Code::UnknownPlayer, why));
    }
    Ok(())
}

async fn check_can_be_challenged(client: &Client, rival: &Name) -> Result<(), Failure> {
    let club = &client.services.overview.latest().await?.club;
    let is_banned_guest =
        rival.guest_person().is_some_and(|guest| club.moderation.banned_until(guest) > now());
    match club.account(rival) {
        Some(account) if account.is_closed => Err(Failure::not_allowed("That account is closed.")),
        Some(account) if account.is_banned => Err(Failure::not_allowed("That account is banned.")),
        // Nobody could take the seat, and the log would keep a name that has been given up.
        None if club.holder(rival, now()).is_some() => {
            Err(Failure::new(Code::UnknownPlayer, "Nobody has that name any more."))
        }
        None if is_banned_guest => Err(Failure::not_allowed("That guest is banned.")),
        _ => Ok(()),
    }
}

/// Room for one more open game of this address. None for an address that is trusted.
async fn take_game_place(
    client: &Client,
    conditions: &Conditions,
) -> Result<Option<GamePlace>, Failure> {
    let Some(budget) = client.permit.budget() else { return Ok(None) };
    let challenged = conditions.challenged().map(Name::addressee);
    if let Ok(place) = budget.take_game_place(challenged.clone()) {
        return Ok(Some(place));
    }
    let games = budget.games.stored();
    let overview = client.services.overview.latest().await?;
    budget.games.update(games, |game| overview.open.status(game));
    budget.take_game_place(challenged).map(Some)
}

/// An opening for two, found by matchmaking.
fn matched(
    start: Start,
    name: Name,
    seat: Seat,
    conditions: Conditions,
    guard: Guard,
) -> Result<Opening, Unavailable> {
    let creator = Player { name, key: None };
    Ok(Opening {
        moves: first_moves(&conditions, OpeningChoice::Random)?,
        setup: Setup { start, creator, seat: Some(seat), origin: Origin::Played, conditions },
        guard: Some(guard),
    })
}

async fn create(
    client: &Client,
    mut opening: Opening,
    chosen: Option<Key>,
    is_private: bool,
) -> Handled<'_> {
    check_can_be_rated(&opening.setup)?;
    if let Some(rival) = opening.setup.conditions.challenged() {
        check_can_be_challenged(client, rival).await?;
        client.be_listed();
    }
    client.permit.spend(Spending::NewGame)?;
    seats::check_room(client, None)?;
    let mut place = if opening.setup.seat.is_some() {
        take_game_place(client, &opening.setup.conditions).await?
    } else {
        None
    };
    let key = chosen.map_or_else(fresh_key, Ok)?;
    let game = client.services.games.allot().await?;
    if let Some(place) = &mut place {
        place.fill(game);
    }
    opening.setup.creator.key = Some(key.hash(game));
    if is_private {
        opening.setup.conditions.opponent = Opponent::Invited(key.invitation(game).hash(game));
        opening.setup.conditions.has_private_chat = true;
    }
    let mut session = client.session();
    session.games.creating += 1;
    // The lines behind this one need not wait. If it fails, they find no such game.
    let was_current = session.games.current.replace(game);
    let was_analysing = session.analysis.take();
    Ok(Step::ask(game, Operation::Create(Box::new(opening)), move |client, response| {
        drop(place);
        let session = &mut *client.session();
        if response.is_ok() {
            session.look_away_from_replay();
        } else if session.analysis.is_none() {
            session.analysis = was_analysing;
        }
        let games = &mut session.games;
        games.creating -= 1;
        if response.is_err() && games.current == Some(game) {
            games.current = was_current.filter(|&it| games.includes(it));
        }
        let response = response?;
        let view = &response.update.view;
        announce_challenge(client, view);
        let seat = response.seated.map(|sides| HeldSeat { sides, key: Some(key.clone()) });
        let viewer = games.arrive(view, seat);
        Ok(Step::Reply(Reply::Created(response.update, key), viewer))
    }))
}

/// Tells the player for whom a game has been opened, if it is a challenge.
fn announce_challenge(client: &Client, view: &View) {
    let conditions = view.conditions();
    if conditions.challenged().is_some()
        && let Some(host) = view.host().and_then(|seat| view.name(seat))
    {
        let notice = ClubNotice::Challenge {
            game: view.game,
            from: host.clone(),
            seek: conditions.seek(view.variant()),
            rematch_of: conditions.rematch_of(),
        };
        client.services.games.tell_challenged(view, notice);
    }
}

fn check_can_be_rated(setup: &Setup) -> Result<(), Failure> {
    let conditions = &setup.conditions;
    if !conditions.is_rated {
        Ok(())
    } else if conditions.bot_level().is_some()
        || conditions.challenged().is_some_and(|it| !it.is_account())
    {
        Err(Failure::not_allowed("That opponent has no account, so the game cannot be rated."))
    } else if !setup.creator.name.is_account() {
        Err(Failure::not_logged_in("A rated game"))
    } else if !setup.is_standard() {
        Err(Failure::not_allowed("A rated game begins at the usual start."))
    } else {
        Ok(())
    }
}

pub fn play(client: &Client, seek: Seek, seat: Option<Seat>, chosen: Option<Key>) -> Step<'_> {
    Step::in_turn(async move {
        let name = if seek.is_rated { client.member("A rated game")? } else { client.name() };
        let (guard, open) =
            client.services.matchmaking.search(Wanted::Like(seek), name.clone()).await?;
        let suits = |own_seat: Seat| seat.is_none_or(|wanted| wanted == own_seat);
        let found = {
            let games = &client.session().games;
            let is_other = |host: &Name| host.person().is_none() || host.person() != name.person();
            let mut others =
                open.iter().filter(|(_, taken, host)| is_other(host) && suits(taken.other()));
            let others = others.find(|(game, ..)| games.sides(*game).is_none());
            // Asking twice opens no second game.
            let mut own = open.iter().filter(|(_, taken, _)| suits(*taken));
            let own = || own.find_map(|&(game, ..)| Some((game, Some(games.key(game)?.clone()))));
            others.map(|&(game, ..)| (game, chosen.clone())).or_else(own)
        };
        let Some((game, key)) = found else {
            let seat = seat.unwrap_or(Seat::First);
            let opening = matched(seek.variant.start(), name, seat, seek.conditions(), guard)?;
            return create(client, opening, chosen, false).await;
        };
        seats::check_room(client, Some(game))?;
        let guess = chosen.as_ref().map(|_| client.permit.guess(Secret::Key(game))).transpose()?;
        let taken_at = if key.is_some() {
            client.services.games.seating_time().await?
        } else {
            SeatTakenAt::default()
        };
        let joining = Joining {
            guard: Some(guard),
            taken_at,
            ..Joining::new(name, key.map_or_else(fresh_key, Ok)?)
        };
        Ok(seats::take_free_seat(game, joining, guess, move |client, _| {
            Ok(play(client, seek, seat, chosen))
        }))
    })
}

pub async fn rematch(client: &Client, named: Option<GameId>, key: Option<Key>) -> Handled<'_> {
    let old = client.copy_of(client.game(named)?).await?;
    let id = old.id();
    let view = old.view();
    let name = client.name();

    let by_seat = {
        let games = &client.session().games;
        games.sides(id).or_else(|| old.sides_of(games.known_key(id)?))
    };
    let sides = by_seat.or(old.sides_of_person(&name));
    if sides.is_none() && view.conditions().has_private_chat && !name.is_account() {
        let why = format!("Game {id} is private. If you played it, first type: resume {id} KEY");
        return Err(Failure::new(Code::NotInvited, why).at(&view));
    }
    let Sides::One(seat) = sides.ok_or_else(|| Failure::refused(Refusal::NotSeated, &view))? else {
        return Err(Failure::cannot(&view, "a solo game has no opponent"));
    };
    let (Some(own), Some(rival)) = (view.name(seat).cloned(), view.name(seat.other()).cloned())
    else {
        return Err(Failure::refused(Refusal::NotStarted, &view));
    };
    if view.outcome.is_none() {
        return Err(Failure::cannot(&view, "the game is not over"));
    }
    if own.is_account() && !name.owns(&own) {
        return Err(Failure::not_logged_in("That rematch").at(&view));
    }
    // A key may have given this person the seat of another.
    let own = if own.is_account() { own } else { own.with_person(name.person()) };

    let mut conditions = Conditions {
        series: Some(Series::Rematch(id)),
        admits_namesakes: false,
        ..view.conditions().clone()
    };
    if conditions.bot_level().is_none() {
        conditions.opponent = Opponent::Named(rival);
    }
    let (guard, offers) = client.services.matchmaking.search(Wanted::RematchOf(id), name).await?;
    match offers.first() {
        None => {
            create(
                client,
                matched(old.setup().start, own, seat.other(), conditions, guard)?,
                key,
                false,
            )
            .await
        }
        Some(&(game, host, _)) if host == seat => {
            seats::check_room(client, Some(game))?;
            let joining = Joining {
                played: vec![id],
                guard: Some(guard),
                ..Joining::new(own, key.map_or_else(fresh_key, Ok)?)
            };
            Ok(seats::take_free_seat(game, joining, None, |_, failure| Err(failure)))
        }
        Some((game, ..)) => {
            let message = format!("You have offered a rematch already. It is game {game}.");
            Err(Failure::new(Code::OfferOpen, message).at(&view))
        }
    }
}
