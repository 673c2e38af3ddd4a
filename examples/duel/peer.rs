//! One player's machine: a `ggrs` session, whose requests a `Timeline` answers.

use std::error::Error;
use std::time::Duration;

use ggrs::{GgrsRequest, P2PSession, PlayerType, PredictDefault, SessionBuilder, SessionState};
use messenger::Timeline;
use messenger::prelude::*;

use crate::link::Link;
use crate::rules::{self, Move};
use crate::speaker::Speaker;

/// How many frames a peer may run ahead of what it knows.
pub const WINDOW: usize = 8;

struct Duel;

impl ggrs::Config for Duel {
    type Input = Move;
    type InputPredictor = PredictDefault;
    /// The timeline keeps the states, and `ggrs` only their checksums.
    type State = ();
    type Address = usize;
}

pub struct Peer {
    pub player: usize,
    pub messenger: Messenger,
    pub speaker: Id<Speaker>,
    pub rolled_back: u64,
    timeline: Timeline,
    session: P2PSession<Duel>,
}

impl Peer {
    pub fn new(player: usize, link: Link) -> Result<Self, Box<dyn Error>> {
        let session = SessionBuilder::new()
            .with_max_prediction_window(WINDOW)
            // The other peer is in this process, and cannot go away.
            .with_disconnect_timeout(Duration::from_secs(3600))
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(1 - player), 1 - player)?
            .start_p2p_session(link)?;
        let mut messenger = rules::new_game();
        let speaker = Speaker::add_to(&mut messenger);
        Ok(Self { player, messenger, speaker, rolled_back: 0, timeline: Timeline::new(WINDOW), session })
    }

    pub fn frame(&self) -> u64 {
        self.timeline.frame()
    }

    /// Whether it has found the other peer, and so can play.
    pub fn is_ready(&self) -> bool {
        self.session.current_state() == SessionState::Running
    }

    /// Goes on listening and answering, without playing.
    pub fn idle(&mut self) {
        self.session.poll_remote_clients();
    }

    /// Corrects any frames that were guessed wrong, and plays a new one unless the other peer is too far behind.
    /// `after_frame` sees each frame that has been played, with its moves.
    pub fn update(
        &mut self,
        a_move: Move,
        mut after_frame: impl FnMut(&Self, u64, [Move; 2]),
    ) -> Result<(), Box<dyn Error>> {
        self.session.add_local_input(self.player, a_move)?;
        for request in self.session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, None, Some(self.timeline.save(&self.messenger)?.into()));
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    let frame = u64::try_from(frame)?;
                    self.rolled_back += self.frame() - frame;
                    self.timeline.load(frame, &mut self.messenger)?;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    let (frame, moves) = (self.frame(), [inputs[0].0, inputs[1].0]);
                    self.timeline.step(&mut self.messenger, |messenger| rules::play_frame(messenger, moves));
                    after_frame(self, frame, moves);
                }
            }
        }
        Ok(())
    }
}
