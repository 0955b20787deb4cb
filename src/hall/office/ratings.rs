//! Stores a rated game's result in the game and in both accounts at once, which fixes its order.

use super::clerk::Clerk;
use crate::club::{Account, Score};
use crate::game::{Game, GameId, Millis, Name, Reason, Variant};
use crate::hall::archive;
use crate::hall::index::Directory;
use crate::protocol::Word;
use crate::rules::Seat;
use crate::store::{Append, Commit, Outage, StreamKind, Transaction};

pub struct RatedResult {
    game: GameId,
    variant: Variant,
    at: Millis,
    players: [Name; 2],
    halves: [u8; 2],
}

impl RatedResult {
    /// None unless the game is rated, and its players have ended it.
    pub fn of(game: &Game) -> Option<RatedResult> {
        let outcome = game.outcome().filter(|_| game.setup().conditions.is_rated)?;
        if matches!(outcome.reason, Reason::Ruled { .. }) {
            return None;
        }
        let [first, second] = Seat::BOTH.map(|seat| game.player(seat).map(|it| it.name.clone()));
        Some(RatedResult {
            game: game.id(),
            variant: game.setup().start.variant(),
            at: game.last_at(),
            players: [first?, second?],
            halves: Score::of(&outcome).halves,
        })
    }

    fn entries(&self, directory: &Directory) -> Vec<(Append, (Name, Word))> {
        let RatedResult { game, variant, at, .. } = *self;
        let entry = |seat: Seat| {
            let [own, opponent] = [seat, seat.other()]
                .map(|seat| directory.club.account(&self.players[seat.index()]));
            let event = Account::result(game, variant, opponent?, self.halves[seat.index()], at);
            let mut own = own?.clone();
            let append = archive::entry(StreamKind::ACCOUNT, own.id, own.seq, &event);
            let before = own.rating(variant.kind(), at).rounded();
            own.evolve(&event);
            let after = own.rating(variant.kind(), at).rounded();
            Some((append, (own.name, Word::Rated { game, variant, before, after })))
        };
        Seat::BOTH.into_iter().filter_map(entry).collect()
    }

    /// `append` has the game's last events. With the outcome comes the news for each player.
    pub async fn commit(self, append: Append, clerk: &Clerk) -> (Commit, Vec<(Name, Word)>) {
        let Ok(entries) = clerk.directory.consult(move |directory| self.entries(directory)).await
        else {
            return (Commit::Refused(Outage::Fault), Vec::new());
        };
        let (mut transaction, news): (Transaction, Vec<_>) = entries.into_iter().unzip();
        transaction.push(append);
        let commit = clerk.commit(transaction).await;
        (commit, if commit == Commit::Durable { news } else { Vec::new() })
    }
}
