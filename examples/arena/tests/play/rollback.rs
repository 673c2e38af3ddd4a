//! The rules under `ggrs`'s sync test, which takes back the last eight frames at every frame and compares checksums.

use std::sync::atomic::{AtomicU32, Ordering};

use arena::rules::news::{BossDied, News, OnWaveBegan, WaveBegan};
use arena::rules::orders::NewFight;
use arena::{Game, rules};
use ggrs::{Config, GgrsError, GgrsRequest, PredictRepeatLast, SessionBuilder, SyncTestSession};
use messenger::Timeline;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use crate::bot::{Decision, FRAME, decide, is_over, play_until, the};
use crate::matches::SEED;

const CHECK_DISTANCE: usize = 8;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Input {
    decision: Decision,
    restarts: bool,
}

struct Arena;

impl Config for Arena {
    type Input = Input;
    type InputPredictor = PredictRepeatLast;
    /// The game itself stays in the timeline.
    type State = u64;
    type Address = ();
}

struct SyncTest {
    game: Game,
    timeline: Timeline,
    session: SyncTestSession<Arena>,
}

/// The rules alone.
fn bare_game() -> Game {
    let mut messenger = Messenger::new();
    rules::register(&mut messenger, SEED);
    Game { messenger }
}

fn play(messenger: &mut Messenger, input: Input) {
    if input.restarts {
        messenger.broadcast(NewFight);
    }
    input.decision.give(messenger);
    messenger.advance(FRAME);
}

impl SyncTest {
    fn new(game: Game) -> Self {
        let builder = SessionBuilder::new().with_num_players(1).unwrap().with_max_prediction_window(CHECK_DISTANCE + 1);
        let session = builder.with_check_distance(CHECK_DISTANCE).start_synctest_session().unwrap();
        Self { game, timeline: Timeline::new(CHECK_DISTANCE + 1), session }
    }

    /// `saved` sees each frame as it is saved, and so sees most of them several times.
    fn frame(&mut self, mut saved: impl FnMut(u64, &Messenger)) -> Result<(), GgrsError> {
        self.session.add_local_input(0, Input { decision: decide(&self.game), restarts: is_over(&self.game) })?;
        let Self { game: Game { messenger }, timeline, session } = self;
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checksum = timeline.save(messenger).unwrap();
                    cell.save(frame, Some(checksum), Some(checksum.into()));
                    saved(timeline.frame(), messenger);
                }
                GgrsRequest::LoadGameState { cell, frame } => {
                    timeline.load(frame.try_into().unwrap(), messenger).unwrap();
                    assert_eq!(messenger.checksum().ok(), cell.load());
                }
                GgrsRequest::AdvanceFrame { inputs } => timeline.step(messenger, |it| play(it, inputs[0].0)),
            }
        }
        Ok(())
    }
}

/// Plays one of two equal games under the sync test, and gives how many bosses a transient listener heard die.
fn keeps_step(begin: impl Fn() -> Game, frames: u32) -> usize {
    let (mut test, mut straight) = (SyncTest::new(begin()), begin());
    let [heard, expected] = [&mut test.game, &mut straight].map(|game| game.messenger.probe::<BossDied>());
    for _ in 0..frames {
        test.frame(|_, _| {}).unwrap();
        let input = Input { decision: decide(&straight), restarts: is_over(&straight) };
        play(&mut straight.messenger, input);
    }
    assert_eq!(test.game.messenger.save_game().unwrap().diff(&straight.messenger.save_game().unwrap()), []);
    assert_eq!(heard.len(), expected.len());
    heard.len()
}

#[test]
#[ignore = "it is slow; .ci/arena runs it"]
fn the_rules_keep_step_for_ten_thousand_frames() {
    assert!(keeps_step(bare_game, 10_000) > 0, "no boss was fought to the end");
}

#[test]
fn the_rules_keep_step_through_a_round_of_the_boss() {
    let mut game = bare_game();
    play_until(&mut game, |game| the::<rules::Boss>(game).is_some());
    keeps_step(|| Game { messenger: game.messenger.fork().unwrap() }, 600);
}

/// It takes its luck from outside the game.
#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
struct Gambler {
    bets: u32,
    luck: u32,
}

#[handler]
impl OnWaveBegan for Gambler {
    fn _on_wave_began(&mut self, _: &WaveBegan, _: &mut Context) {
        static DICE: AtomicU32 = AtomicU32::new(1);
        self.bets += 1;
        self.luck = DICE.fetch_add(1, Ordering::Relaxed);
    }
}

#[test]
fn a_listener_that_is_not_deterministic_fails_and_the_diff_names_its_field() {
    let mut test = SyncTest::new(bare_game());
    test.game.messenger.register(Gambler { bets: 0, luck: 0 }, News);
    let mut saves = Vec::new();
    let error = (0..100).find_map(|_| test.frame(|frame, it| saves.push((frame, it.save_game().unwrap()))).err());
    let Some(GgrsError::MismatchedChecksum { mismatched_frames, .. }) = error else { panic!("{error:?}") };

    saves.retain(|(frame, _)| *frame == mismatched_frames[0] as u64);
    let differences = saves[0].1.diff(&saves[saves.len() - 1].1);
    let [difference] = &differences[..] else { panic!("{differences:?}") };
    assert!(difference.subject.contains("gambler") && difference.field == "luck", "{difference}");
}
