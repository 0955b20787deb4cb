//! What live play depends on: the club, the open games, and the results that were missed. It is all
//! in memory, so the loss of a volume never makes it wait.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::club::Club;
use super::missed_results::MissedResults;
use super::open_games::{Label, OpenGame, OpenGames};
use super::projection::Projection;
use super::volumes::{Read, Volumes};
use crate::domain::game::{Event, EventKind, GameId, Millis, MissedBy, Seq, codec};
use crate::domain::people::{PeopleEvent, PersonChange};
use crate::domain::revision::Revisions;
use crate::domain::tournament::Score;
use crate::rules::Seat;
use crate::store::Stream;
use crate::store::repository::{self, ClubEvent};

/// Idle games are looked for this often.
const SLEEP_PERIOD_MS: Millis = 60_000;

#[derive(Clone)]
pub struct Overview {
    pub open: OpenGames,
    pub missed: MissedResults,
    pub club: Club,
    /// When idle games were last put to sleep.
    tidied_at: Millis,
    /// Every projection has volumes, but this one writes none.
    volumes: Volumes,
}

/// Games are in the bytes of `codec`. The club's types are those of its events, which only JSON holds.
#[derive(Serialize, Deserialize)]
struct SavedOverview {
    club: Vec<u8>,
    open: Vec<Vec<u8>>,
    dormant: Vec<GameId>,
    /// The missed results, each with the index of the seat that missed it.
    missed: Vec<(usize, Vec<u8>)>,
}

impl Overview {
    /// Whether clocks are running in a game that was opened before `time`.
    pub fn has_clocks_from(&self, time: Millis) -> bool {
        // If the server's time has been set back since, only the last event is dated by that time.
        let began = |game: &OpenGame| game.summary.created_at.min(game.progress.last_at);
        self.open.with(Label::WithRunningClock).any(|game| began(game) < time)
    }

    fn note_end(&mut self, ended: &OpenGame, MissedBy(missed_by): MissedBy) {
        let summary = &ended.summary;
        if let Some(outcome) = summary.outcome.filter(|it| !it.reason.is_aborted())
            && summary.conditions().tournament().is_some()
        {
            self.club.results.insert(summary.game, (Score::of(&outcome), ended.progress.last_at));
        }
        for seat in Seat::BOTH.into_iter().filter(|seat| missed_by[seat.index()]) {
            if let Some(player) = ended.name(seat) {
                self.missed.add(player, Arc::new(summary.clone()));
            }
        }
    }

    /// An import may have a correction too, but belongs to no tournament here.
    fn note_correction(&mut self, game: GameId, discs: [u8; 2], at: Millis) {
        let mut tournaments = self.club.tournaments.values().rev();
        if let Some(tournament) = tournaments.find(|it| it.boards().any(|board| board.game == game))
        {
            let score = Score::of_correction(discs, tournament.plan.variant.kind());
            self.club.results.insert(game, (score, at));
        }
    }
}

impl Projection for Overview {
    const CHECKPOINT: &'static str = "club";

    fn new(volumes: Volumes) -> Overview {
        Overview {
            open: OpenGames::default(),
            missed: MissedResults::default(),
            club: Club::default(),
            tidied_at: 0,
            volumes,
        }
    }

    fn evolve_game(&mut self, game: GameId, events: &[Event]) -> Read<()> {
        // Most events are those of solo games and imports, which need no look-up each.
        let mut is_open = self.open.get(game).is_some();
        for event in events {
            match event.kind {
                EventKind::Created(_) => {
                    self.open.evolve(game, event);
                    is_open = self.open.get(game).is_some();
                }
                EventKind::Corrected { score } => self.note_correction(game, score, event.at),
                _ if !is_open => {}
                EventKind::Finished(_, missed_by) => {
                    if let Some(ended) = self.open.evolve(game, event) {
                        self.note_end(&ended, missed_by);
                    }
                }
                _ => {
                    self.open.evolve(game, event);
                }
            }
        }
        Ok(())
    }

    fn has_forgotten(&self, game: GameId) -> bool {
        self.open.is_dormant(game)
    }

    fn tidy(&mut self, now: Millis) {
        if now.abs_diff(self.tidied_at) >= SLEEP_PERIOD_MS {
            self.tidied_at = now;
            self.open.put_idle_to_sleep(now);
        }
    }

    fn evolve_club(&mut self, event: &ClubEvent) {
        if let ClubEvent::People(Some(PeopleEvent {
            person,
            change: PersonChange::ResultsSeen { games },
            ..
        })) = event
        {
            for &game in games {
                self.missed.remove(*person, game);
            }
        }
        if let Err(broken) = self.club.evolve(event) {
            tracing::error!("{broken}, and is left out");
        }
    }

    fn revise(&mut self, revisions: &Revisions, applied: Seq) -> Read<()> {
        self.club.revise(revisions, applied);
        self.open.rename(&|name, at| revisions.name(name, at));
        self.missed.rename(&|name, at| revisions.name(name, at));
        Ok(())
    }

    fn leave_out(&mut self, stream: Stream) {
        self.club.leave_out(stream);
    }

    fn volumes(&self) -> &Volumes {
        &self.volumes
    }

    fn size(&self) -> usize {
        self.open.all().len() + 10 * self.club.accounts.len()
    }

    fn encode(&self) -> postcard::Result<Vec<u8>> {
        let open = self.open.all().map(|game| {
            let mut bytes = Vec::new();
            codec::put_summary(&mut bytes, &game.summary);
            codec::put_progress(&mut bytes, &game.progress);
            bytes
        });
        let missed = self.missed.all().map(|(name, summary)| {
            let mut bytes = Vec::new();
            codec::put_summary(&mut bytes, summary);
            (usize::from(summary.names[0].as_ref() != Some(name)), bytes)
        });
        postcard::to_stdvec(&SavedOverview {
            club: repository::to_json(&self.club),
            open: open.collect(),
            dormant: self.open.dormant.iter().copied().collect(),
            missed: missed.collect(),
        })
    }

    fn decode(volumes: Volumes, input: &[u8]) -> Option<Overview> {
        let saved: SavedOverview = postcard::from_bytes(input).ok()?;
        let club = repository::from_json(&saved.club).ok()?;
        let mut overview = Overview { club, ..Overview::new(volumes) };
        for bytes in saved.open {
            let input = &mut &bytes[..];
            let summary = codec::summary(input).ok()?;
            let progress = codec::progress(input, &summary).ok()?;
            overview.open.insert(Arc::new(OpenGame { summary, progress }));
        }
        overview.open.dormant = saved.dormant.into();
        for (seat, bytes) in saved.missed {
            let summary = codec::summary(&mut &bytes[..]).ok()?;
            overview.missed.add(&summary.names.get(seat)?.clone()?, Arc::new(summary));
        }
        Some(overview)
    }
}
