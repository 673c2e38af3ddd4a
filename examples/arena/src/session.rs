//! The game and its files: the controls, which are read again whenever they change, the quick save and the tape.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{mem, thread};

use messenger::prelude::*;

use crate::files::{blame, read, replace};
use crate::game::Game;
use crate::replay::Replay;
use crate::rewind::Rewind;
use crate::rules::orders::SetPaused;
use crate::ui::{Chores, Notice, QuickLoad, QuickSave, UI_CLOCK, WriteTape};

const TAPE_LENGTH: Duration = Duration::from_secs(60);
const BETWEEN_LOOKS: Duration = Duration::from_millis(500);

/// It is time to see whether the controls have changed.
#[derive(Message, Debug)]
#[message(category = Chores, transient)]
pub struct CheckControls;

/// A handler can neither save nor load, so such work waits here for the game loop.
#[listener(transient)]
#[derive(Default)]
struct ToDo(Vec<fn(&mut Session)>);

pub struct Session {
    pub game: Game,
    rewind: Rewind,
    replay: Option<Replay>,
    save_file: PathBuf,
    tape_file: PathBuf,
    controls_file: PathBuf,
    /// What the last look at that file found, so that a mistake is reported once.
    controls: Result<String, String>,
    wires: ListenerId,
    to_do: Id<ToDo>,
}

impl Session {
    /// A game that waits in its menu, with its files in `folder`. It fails if the controls cannot be loaded.
    pub fn new(seed: u64, folder: &Path) -> Result<Self, String> {
        let [controls_file, save_file, tape_file] =
            ["controls.toml", "quicksave.ron", "tape.ron"].map(|name| folder.join(name));
        let mut game = Game::new(seed);
        let messenger = &mut game.messenger;

        let controls = read(&controls_file)?;
        let wires = messenger.load_wiring(&controls).map_err(|error| blame(&controls_file, error))?;
        // Key bindings are no part of a saved game.
        let bindings = messenger.transient_group();
        messenger.set_owner(wires, bindings).expect("both are new");

        // An expression in the controls can fail while it runs. A hook has no context, so it posts through a remote.
        let remote = messenger.remote();
        messenger.on_fault(move |fault| {
            if remote.enqueue(Notice::problem(fault)).is_err() {
                eprintln!("{fault}");
            }
        });

        let to_do = messenger.register(ToDo::default(), ());
        messenger.connect(chore::<QuickSave>(to_do, Self::quick_save));
        messenger.connect(chore::<QuickLoad>(to_do, Self::quick_load));
        messenger.connect(chore::<WriteTape>(to_do, Self::write_tape));
        messenger.connect(chore::<CheckControls>(to_do, Self::check_controls));

        let ui_clock = messenger.add_transient_clock(UI_CLOCK);
        messenger.schedule(CheckControls, Timer::every(BETWEEN_LOOKS).missed(Missed::Once).on(ui_clock));
        let rewind = Rewind::new(messenger);
        messenger.broadcast(SetPaused(true));
        messenger.start_tape(TAPE_LENGTH).map_err(|error| error.to_string())?;
        let controls = Ok(controls);
        Ok(Self { game, rewind, replay: None, save_file, tape_file, controls_file, controls, wires, to_do })
    }

    /// Shows a tape. When it ends, the game waits in its menu, and the player can go on from there.
    pub fn play(&mut self, file: &Path) -> Result<(), String> {
        let messenger = &mut self.game.messenger;
        self.replay = Some(Replay::begin(&read(file)?, messenger).map_err(|error| blame(file, error))?);
        // Otherwise a tape that ends in a panic would be written over.
        messenger.stop_tape();
        Ok(())
    }

    pub fn is_playing(&self) -> bool {
        self.replay.is_some()
    }

    pub fn update(&mut self, frame_time: Duration) {
        let outcome = match self.replay.as_mut().map(|replay| replay.update(&mut self.game.messenger, frame_time)) {
            None => self.rewind.update(&mut self.game, frame_time),
            Some(Ok(true)) => Ok(()),
            Some(Ok(false)) => self.end_replay(Notice::success("The tape has ended")),
            Some(Err(diverged)) => self.end_replay(Notice::problem(diverged)),
        };
        if let Err(error) = outcome {
            self.game.messenger.broadcast(Notice::problem(error));
        }
        for chore in mem::take(&mut self.game.messenger[self.to_do].0) {
            chore(self);
        }
    }

    fn end_replay(&mut self, notice: Notice) -> Result<(), Box<dyn Error>> {
        self.replay = None;
        let messenger = &mut self.game.messenger;
        messenger.broadcast(notice);
        messenger.broadcast(SetPaused(true));
        Ok(messenger.start_tape(TAPE_LENGTH)?)
    }

    fn write_tape(&mut self) {
        let outcome = self.save_tape().map_err(|error| blame(&self.tape_file, error));
        self.report(outcome, "The last minute is in tape.ron");
    }

    fn save_tape(&self) -> Result<(), Box<dyn Error>> {
        replace(&self.tape_file, &ron::to_string(&self.game.messenger.tape()?)?)
    }

    fn quick_save(&mut self) {
        let outcome = self.game.save().and_then(|text| replace(&self.save_file, &text));
        self.report(outcome.map_err(|error| blame(&self.save_file, error)), "Saved");
    }

    fn quick_load(&mut self) {
        let text = read(&self.save_file);
        let outcome = text.and_then(|text| self.game.load(&text).map_err(|error| blame(&self.save_file, error)));
        self.report(outcome, "Loaded");
    }

    /// A reload is all or nothing, so a file with a mistake leaves the old controls working.
    fn check_controls(&mut self) {
        let controls = read(&self.controls_file);
        if controls != self.controls {
            self.controls = controls.clone();
            let outcome = controls.and_then(|text| {
                self.game.messenger.reload_wiring(self.wires, &text).map_err(|error| blame(&self.controls_file, error))
            });
            self.report(outcome, "Controls reloaded");
        }
    }

    fn report(&mut self, outcome: Result<(), String>, success: &str) {
        self.game.messenger.broadcast(outcome.map_or_else(Notice::problem, |()| Notice::success(success)));
    }
}

/// A panic leaves a tape that ends with it.
impl Drop for Session {
    fn drop(&mut self) {
        if thread::panicking() && !self.is_playing() {
            match self.save_tape() {
                Ok(()) => eprintln!("To see this again, run the game with --play {}", self.tape_file.display()),
                Err(error) => eprintln!("{}", blame(&self.tape_file, error)),
            }
        }
    }
}

fn chore<M: Message>(to_do: Id<ToDo>, work: fn(&mut Session)) -> Wire {
    Wire::on::<M>().transient().call(to_do, move |to_do, _, _| to_do.0.push(work))
}
