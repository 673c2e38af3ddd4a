//! Rollback netcode with `ggrs`: `cargo run --example duel --features ggrs`. Add `-- 12` for another seed.
//!
//! Both players' machines run in this process, joined by a bad network in memory. Each guesses that the other waits, and
//! plays frames again when it learns better. Only `peer` knows of that.

mod dice;
mod link;
mod peer;
mod rules;
mod speaker;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::time::Duration;
use std::{env, thread};

use link::Link;
use peer::{Peer, WINDOW};
use rules::{Move, Wizard};

const FRAMES: u64 = 600;

fn main() -> Result<(), Box<dyn Error>> {
    let parse = |text: String| text.parse().map_err(|_| format!("`{text}` is not a seed, which is a whole number"));
    let seed = env::args().nth(1).map_or(Ok(7), parse)?;
    for Peer { player, messenger, speaker, rolled_back, .. } in play(seed, |_, _, _| {})? {
        let falls: Vec<_> = messenger.iter::<Wizard>().map(|(_, wizard)| wizard.falls).collect();
        let (played, retracted) = (messenger[speaker].played.len(), messenger[speaker].retracted);
        println!(
            "Player {player} rolled back {rolled_back} frames in {FRAMES}, and ends on {:016x}.",
            messenger.checksum()?
        );
        println!("  Falls: {falls:?}. Sounds: {played} played, {retracted} retracted.");
    }
    Ok(())
}

/// Both players rest at the end, so that no wrong guess is left.
fn choose(seed: u64, player: usize, frame: u64) -> Move {
    match dice::roll((seed, player, frame)) % 4 {
        _ if frame + 2 * WINDOW as u64 >= FRAMES => Move::Wait,
        0 => Move::Throw,
        1 => Move::Dodge,
        _ => Move::Wait,
    }
}

fn play(seed: u64, mut after_frame: impl FnMut(&Peer, u64, [Move; 2])) -> Result<[Peer; 2], Box<dyn Error>> {
    let [left, right] = Link::pair(seed);
    let mut peers = [Peer::new(0, left)?, Peer::new(1, right)?];
    while peers.iter().any(|peer| peer.frame() < FRAMES) {
        // Neither gets ahead, as one would by chance while the other waits for a lost packet. It alone would then guess.
        let (are_ready, last) = (peers.iter().all(Peer::is_ready), peers[0].frame().min(peers[1].frame()));
        for peer in &mut peers {
            match peer.frame() {
                frame if are_ready && frame < FRAMES && frame <= last + 1 => {
                    peer.update(choose(seed, peer.player, frame), &mut after_frame)?;
                }
                _ => peer.idle(),
            }
        }
        // `ggrs` sends lost packets again by the wall clock.
        thread::sleep(Duration::from_millis(1));
    }
    Ok(peers)
}
