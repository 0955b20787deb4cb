//! Handlers, on a server with no sockets.

use std::sync::Arc;

use super::joined_games::JoinedGames;
use super::*;
use crate::domain::game::{GameId, Name, Tag};
use crate::protocol::{ClubReply, Code, Failure, Handle};
use crate::rules::{Line, othello};
use crate::server::jobs::EngineUse;

/// Another connection to the same server from the same address.
async fn guest_beside(first: &Client, name: &str) -> Client {
    let client = Client::new(Arc::clone(&first.services), Arc::clone(&first.permit));
    accounts::take_name(&client, Name::new(name).unwrap()).await.unwrap();
    client
}

fn handle(name: &str, tag: Option<String>) -> Handle {
    Handle { name: Name::new(name).unwrap(), tag: tag.map(|tag| Tag::new(&tag).unwrap()) }
}

#[tokio::test]
async fn a_shared_name_means_first_the_guest_who_was_heard_and_a_tag_means_one() {
    let (ann, _tasks) = crate::testing::client().await;
    let earlier = guest_beside(&ann, "bob").await;
    let later = guest_beside(&ann, "Bob").await;
    let meant = async |handle| whom::candidates(&ann, &handle).await.unwrap();
    assert_eq!(meant(handle("bob", None)).await.len(), 2);
    ann.session().hear(&later.name());
    assert_eq!(meant(handle("bob", None)).await, [later.name(), earlier.name()]);
    let tag = earlier.person().unwrap().tag();
    assert_eq!(meant(handle("bob", Some(tag))).await, [earlier.name()]);
}

#[tokio::test]
async fn a_guest_who_has_left_can_be_named_but_not_told() {
    let (ann, _tasks) = crate::testing::client().await;
    let bob = guest_beside(&ann, "bob").await.name();
    ann.session().hear(&bob);
    assert_eq!(whom::candidates(&ann, &handle("bob", None)).await.unwrap(), [bob]);
    assert_eq!(whom::present(&ann, &handle("bob", None)).await.unwrap(), []);
}

#[tokio::test]
async fn only_a_name_within_a_slip_or_two_is_offered_as_the_nearest() {
    let (ann, _tasks) = crate::testing::client().await;
    let carol = guest_beside(&ann, "carol").await;
    let nearest = async |typed| whom::nearest(&ann, &Name::new(typed).unwrap()).await.unwrap();
    assert_eq!(nearest("Carlo").await, Some(carol.name()));
    assert_eq!(nearest("karl").await, None);
}

#[tokio::test]
async fn a_mute_by_tag_spares_a_namesake_and_the_bare_name_lifts_it() {
    let (ann, _tasks) = crate::testing::client().await;
    let pest = guest_beside(&ann, "bob").await;
    let namesake = guest_beside(&ann, "bob").await;
    chat::mute(&ann, Some(handle("bob", Some(pest.person().unwrap().tag())))).await.unwrap();
    assert!(ann.has_muted(&pest.name()) && !ann.has_muted(&namesake.name()));
    let listed = chat::unmute(&ann, handle("bob", None)).await.unwrap();
    assert!(matches!(listed, ClubReply::Muted(names) if names.is_empty()));
    assert!(!ann.has_muted(&pest.name()));
}

#[tokio::test]
async fn a_job_ends_with_the_reason_for_which_it_is_stopped() {
    let (client, _tasks) = crate::testing::client().await;
    let line = Line::othello(othello::Position::START);
    let endless = async {
        stop_for_game(&client, GameId(7));
        std::future::pending::<Result<(), Failure>>().await
    };
    let stopped = job::run(&client, EngineUse::NextMove(&line), endless, || None).await;
    assert!(stopped.unwrap_err().to_string().contains("game 7"));
}

#[test]
fn games_that_are_being_created_take_room() {
    let mut games = JoinedGames::default();
    games.creating = 2;
    assert!(games.check_room(None, 3).is_ok());
    assert_eq!(games.check_room(None, 2).unwrap_err().code, Code::TooManyGames);
}
