//! The scripted fight, slowly enough to watch in the inspector. It goes on only while the page is open.

use std::convert::Infallible;
use std::time::Duration;
use std::{io, thread};

use messenger::prelude::*;
use messenger_inspector::Inspector;

use crate::player;
use crate::rules::Fight;

const FRAME: Duration = Duration::from_millis(20);
const FRAMES_BETWEEN_MOVES: u32 = 75;

/// It runs until the program is interrupted, so that a fight that is over can still be taken back.
pub fn play(messenger: &mut Messenger, fight: Id<Fight>, is_cunning: bool) -> io::Result<Infallible> {
    let (mut inspector, mut wait) = (Inspector::start()?, 0);
    loop {
        if !inspector.frame(messenger) || !inspector.is_watched() {
            // So that the page's Step plays one move.
            wait = 0;
        } else if wait > 0 {
            wait -= 1;
        } else {
            // A move that was typed into the page takes the place of the script's.
            if messenger.queued() > 0 {
                messenger.process();
            } else if !messenger[fight].is_over() {
                player::scripted_move(messenger, fight, is_cunning);
            }
            wait = FRAMES_BETWEEN_MOVES;
        }
        thread::sleep(FRAME);
    }
}
