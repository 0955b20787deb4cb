//! How often each thing happened, to show that no promise is kept only for want of a test.

use std::collections::BTreeMap;

macro_rules! seen {
    ($($case:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Seen { $($case),* }
        const ALL: &[Seen] = &[$(Seen::$case),*];
    };
}

seen! {
    Acknowledged, Duplicate, Unavailable, HangUp, TornBatch, FailedStart, Checkpoint,
    Flag, FlagAfterCrash, Outage, ClockAfterLongOutage, Expiry, BotMove, BotMoveAfterCrash,
    EndedToken, Ban, BannedLogin, BannedCommand, RatedGame, UnratedGame, RuledRatedGame,
    Round, Bye, Ruling, Correction, NoShowRemoved, TournamentFinished,
    SlowFlag, SlowTurnOverLongOutage, HoldForHost, HoldForJoiner, MoveInHold, Arrival, HoldExpired,
    StepForward, StepBack, SetBack, FlagAfterSetBack, DormantGame, WokenGame, GuestResumedByToken,
    Told, ToldOneOfNamesakes, ToldWhileMuted, RefusedForSilence, RefusedForBan, SpokeAfterLifting,
    Kick, Unban, HiddenInChat, HiddenInTalk, HiddenInLog,
    AgendaMove, AgendaDeadline, AgendaOffer, AgendaChallenge, AgendaResult, AgendaNotice,
    ProjectionsCompared, VolumesCompared,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Tally(BTreeMap<Seen, u64>);

impl Tally {
    pub fn note(&mut self, seen: Seen) {
        *self.0.entry(seen).or_default() += 1;
    }

    pub fn note_if(&mut self, has_happened: bool, seen: Seen) {
        if has_happened {
            self.note(seen);
        }
    }

    pub fn add(&mut self, other: Tally) {
        for (seen, count) in other.0 {
            *self.0.entry(seen).or_default() += count;
        }
    }

    pub fn never_seen(&self) -> Vec<Seen> {
        ALL.iter().copied().filter(|seen| !self.0.contains_key(seen)).collect()
    }
}
