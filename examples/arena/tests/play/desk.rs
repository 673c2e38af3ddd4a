//! A player at the keyboard, with a folder of their own for the game's files.

use std::fs;
use std::path::{Path, PathBuf};

use arena::paint::Form;
use arena::ui::{KeyPressed, KeyReleased};
use arena::{Game, Session};

use crate::bot::FRAME;

pub const CONTROLS: &str = include_str!("../../controls.toml");

pub struct Desk {
    pub session: Session,
    pub controls_file: PathBuf,
    pub save_file: PathBuf,
    pub tape_file: PathBuf,
}

impl Desk {
    /// The game as it opens, in its menu.
    pub fn new(test: &str) -> Self {
        let folder = empty_folder(test);
        let (controls_file, save_file) = (folder.join("controls.toml"), folder.join("quicksave.ron"));
        fs::write(&controls_file, CONTROLS).unwrap();
        let session = Session::new(1, &folder).unwrap();
        Self { session, controls_file, save_file, tape_file: folder.join("tape.ron") }
    }

    pub fn fighting(test: &str) -> Self {
        let mut desk = Self::new(test);
        desk.tap("Enter");
        desk
    }

    pub fn game(&self) -> &Game {
        &self.session.game
    }

    pub fn press(&mut self, key: &str) {
        self.session.game.messenger.broadcast(KeyPressed { key: key.to_owned() });
    }

    pub fn release(&mut self, key: &str) {
        self.session.game.messenger.broadcast(KeyReleased { key: key.to_owned() });
    }

    /// Holds a key for one frame.
    pub fn tap(&mut self, key: &str) {
        self.press(key);
        self.wait(1);
        self.release(key);
    }

    pub fn wait(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.session.update(FRAME));
    }

    /// Every text on the screen, a line each.
    pub fn screen(&mut self) -> String {
        let texts = self.session.game.paint().into_iter().filter_map(|shape| match shape.form {
            Form::Text { text, .. } => Some(text + "\n"),
            _ => None,
        });
        texts.collect()
    }

    #[track_caller]
    pub fn assert_shows(&mut self, text: &str) {
        let screen = self.screen();
        assert!(screen.contains(text), "`{text}` is not on the screen:\n{screen}");
    }
}

pub fn empty_folder(test: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test);
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    folder
}
