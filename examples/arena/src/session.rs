//! The game and its two files: the controls, which are read again whenever they change, and the quick save.

use std::error::Error;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, mem};

use messenger::prelude::*;

use crate::game::Game;
use crate::rules::Fight;
use crate::ui::{Chores, NewFight, Notice, QuickLoad, QuickSave, TogglePause, UI_CLOCK};

const BETWEEN_LOOKS: Duration = Duration::from_millis(500);

/// It is time to see whether the controls have changed.
#[derive(Message, Debug)]
#[message(category = Chores)]
pub struct CheckControls;

/// A handler can neither save nor load, so such work waits here for the game loop.
#[derive(Default)]
struct ToDo(Vec<fn(&mut Session)>);

pub struct Session {
    pub game: Game,
    seed: u64,
    save_file: PathBuf,
    controls_file: PathBuf,
    /// What the last look at that file found, so that a mistake is reported once.
    controls: Result<String, String>,
    wires: ListenerId,
    to_do: Id<ToDo>,
}

impl Session {
    /// A game that waits in its menu. It fails if the controls cannot be loaded, since nobody could play it.
    pub fn new(seed: u64, controls_file: PathBuf, save_file: PathBuf) -> Result<Self, String> {
        let mut game = Game::new(seed);
        let messenger = &mut game.messenger;

        let controls = read(&controls_file)?;
        let wires = messenger.load_wiring(&controls).map_err(|error| blame(&controls_file, error))?;

        // An expression in the controls can fail while it runs. A hook has no context, so it posts through a remote.
        let remote = messenger.remote();
        messenger.on_fault(move |fault| {
            if remote.enqueue(Notice::problem(fault)).is_err() {
                eprintln!("{fault}");
            }
        });

        let to_do = messenger.register(ToDo::default(), ());
        messenger.connect(chore::<NewFight>(to_do, Self::new_fight));
        messenger.connect(chore::<QuickSave>(to_do, Self::quick_save));
        messenger.connect(chore::<QuickLoad>(to_do, Self::quick_load));
        messenger.connect(chore::<CheckControls>(to_do, Self::check_controls));

        let ui_clock = messenger.add_clock(UI_CLOCK);
        messenger.schedule(CheckControls, Timer::every(BETWEEN_LOOKS).missed(Missed::Once).on(ui_clock));
        messenger.broadcast(TogglePause);
        Ok(Self { game, seed, save_file, controls_file, controls: Ok(controls), wires, to_do })
    }

    pub fn update(&mut self, frame_time: Duration) {
        self.game.update(frame_time);
        for chore in mem::take(&mut self.game.messenger[self.to_do].0) {
            chore(self);
        }
    }

    fn new_fight(&mut self) {
        self.seed = self.seed.wrapping_add(1);
        self.game.messenger.run(|cx| Fight::begin(self.seed, cx));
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

fn chore<M: Message>(to_do: Id<ToDo>, work: fn(&mut Session)) -> Wire {
    Wire::on::<M>().call(to_do, move |to_do, _, _| to_do.0.push(work))
}

fn read(file: &Path) -> Result<String, String> {
    fs::read_to_string(file).map_err(|error| blame(file, error))
}

/// Writes beside the file first, so that a failure cannot cost the earlier save.
fn replace(file: &Path, text: &str) -> Result<(), Box<dyn Error>> {
    let draft = file.with_extension("new");
    fs::write(&draft, text)?;
    Ok(fs::rename(draft, file)?)
}

fn blame(file: &Path, error: impl Display) -> String {
    format!("{}: {error}", file.display())
}
