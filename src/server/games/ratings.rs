//! Stores a rated game's result in the game and in both accounts at once, which fixes its order.

use super::live::RatedResult;
use crate::domain::account::Account;
use crate::domain::game::Name;
use crate::protocol::ClubNotice;
use crate::rules::Seat;
use crate::server::projections::{Club, Overview, Projector};
use crate::store::{Append, Commit, Store, StreamKind, Transaction, WriteFailure, repository};

/// `append` has the game's last events. With the outcome comes the news for each player.
pub async fn commit(
    append: Append,
    result: RatedResult,
    overview: &Projector<Overview>,
    store: &dyn Store,
) -> (Commit, Vec<(Name, ClubNotice)>) {
    let Ok(overview) = overview.latest().await else {
        return (Commit::Refused(WriteFailure::Fault), Vec::new());
    };
    let mut transaction = Transaction::new();
    let mut news = Vec::new();
    for seat in Seat::BOTH {
        if let Some(change) = change(&result, seat, &overview.club) {
            transaction.push(change.append);
            news.push((change.player, change.notice));
        }
    }
    transaction.push(append);
    let commit = store.commit(transaction).await;
    (commit, if commit == Commit::Durable { news } else { Vec::new() })
}

/// What a result does to one player's account, and what that player is told.
struct RatingChange {
    append: Append,
    player: Name,
    notice: ClubNotice,
}

fn change(result: &RatedResult, seat: Seat, club: &Club) -> Option<RatingChange> {
    let RatedResult { game, variant, at, ref players, halves } = *result;
    let [own, opponent] = [seat, seat.other()].map(|seat| club.own_account(&players[seat.index()]));
    let event = Account::result(game, variant, opponent?, halves[seat.index()], at);
    let mut own = own?.clone();
    let append = repository::club_append(StreamKind::ACCOUNT, own.id, own.seq, &event);
    let before = own.rating(variant.kind(), at).rounded();
    own.evolve(&event);
    let after = own.rating(variant.kind(), at).rounded();
    let notice = ClubNotice::Rated { game, variant, before, after };
    Some(RatingChange { append, player: own.name, notice })
}
