//! The club's services, on a server with no sockets.

use futures_util::future::join_all;

use crate::domain::account::{AccountCommand, Digest};
use crate::domain::game::{Chat, GameId, Name, Remark};
use crate::domain::moderation::{Measure, Room};
use crate::protocol::Code;

fn account(name: &str) -> Name {
    Name::new(name).unwrap().registered()
}

fn password() -> Digest {
    Digest("a hash".to_owned())
}

#[tokio::test]
async fn of_those_who_register_one_name_at_once_only_one_succeeds() {
    let (client, _tasks) = crate::testing::client().await;
    let names = ["ann", "Ann", "ANN", "bob"].map(account);
    let attempts = names.iter().map(|name| client.services.accounts.register(name, password()));
    let codes: Vec<Option<Code>> =
        join_all(attempts).await.into_iter().map(|done| done.err().map(|it| it.code)).collect();
    assert_eq!(codes, [None, Some(Code::NameTaken), Some(Code::NameTaken), None]);
}

#[tokio::test]
async fn a_login_from_before_a_new_password_changes_nothing() {
    let (client, _tasks) = crate::testing::client().await;
    let accounts = &client.services.accounts;
    let ann = account("ann");
    accounts.register(&ann, password()).await.unwrap();
    accounts.change(&ann, Some(0), AccountCommand::SetPassword(password())).await.unwrap();
    let refused = accounts.change(&ann, Some(0), AccountCommand::Close).await;
    assert_eq!(refused.err().map(|it| it.code), Some(Code::NotLoggedIn));
}

#[tokio::test]
async fn only_a_moderator_gives_orders_and_none_against_another() {
    let (client, _tasks) = crate::testing::client().await;
    let services = &client.services;
    for name in ["ann", "bob", "pest"] {
        services.accounts.register(&account(name), password()).await.unwrap();
    }
    for name in ["ann", "bob"] {
        services
            .accounts
            .change(&account(name), None, AccountCommand::SetModerator(true))
            .await
            .unwrap();
    }
    let may_ban = async |by, whom| {
        let ban = Measure::Ban { name: account(whom), hides: false };
        services.moderators.order(&account(by), ban, &services.accounts).await.is_ok()
    };
    assert!(!may_ban("pest", "ann").await && !may_ban("ann", "bob").await);
    assert!(may_ban("ann", "pest").await);
    assert!(services.accounts.find(&account("pest")).await.unwrap().unwrap().is_banned);
}

#[tokio::test]
async fn a_games_talk_has_an_end_but_the_lobbys_has_none_and_each_shows_its_latest_lines() {
    let (client, _tasks) = crate::testing::client().await;
    let talk = &client.services.talk;
    let text = Chat::try_from("Hello".to_owned()).unwrap();
    let remark = Remark { at: 1, name: account("ann"), text };
    for (room, has_end) in [(Room::Talk(GameId(1)), true), (Room::Lobby, false)] {
        for line in 1..=talk.most_lines {
            assert_eq!(talk.add(room, &remark).await.unwrap(), line);
        }
        let shown = talk.latest(room).await.unwrap();
        assert_eq!((shown.len(), shown[49].0), (50, talk.most_lines));
        assert_eq!(talk.add(room, &remark).await.is_err(), has_end);
    }
}
