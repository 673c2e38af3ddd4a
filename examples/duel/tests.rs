//! Each peer beside a game that has no network and no rollback.

use std::mem;

use crate::rules::{self, Sound};
use crate::speaker::Speaker;
use crate::{FRAMES, choose, play};

/// What one speaker should have been told so far.
struct Account {
    /// The sounds of each frame, as it was last played.
    standing: Vec<Vec<Sound>>,
    played: Vec<Sound>,
    retracted: usize,
}

impl Account {
    fn new() -> Self {
        Self { standing: vec![Vec::new(); FRAMES as usize], played: Vec::new(), retracted: 0 }
    }

    /// Sounds that still stand are not played again, and the rest are retracted.
    fn note(&mut self, frame: usize, sounds: Vec<Sound>) {
        let mut earlier = mem::replace(&mut self.standing[frame], sounds.clone());
        for sound in sounds {
            match earlier.iter().position(|&it| it == sound) {
                Some(place) => _ = earlier.remove(place),
                None => self.played.push(sound),
            }
        }
        self.retracted += earlier.len();
    }
}

#[test]
fn both_peers_end_as_a_game_with_no_rollback_and_hear_each_sound_once() {
    for seed in [7, 8] {
        // A plain game follows each peer's guesses from a fork, and so tells what each playing of a frame sounds like.
        let (mut accounts, mut starts) = ([Account::new(), Account::new()], [0, 1].map(|_| vec![rules::new_game()]));
        let peers = play(seed, |peer, frame, moves| {
            let (account, starts, frame) = (&mut accounts[peer.player], &mut starts[peer.player], frame as usize);
            starts.truncate(frame + 1);
            let mut plain = starts[frame].fork().unwrap();
            let speaker = Speaker::add_to(&mut plain);
            rules::play_frame(&mut plain, moves);
            account.note(frame, mem::take(&mut plain[speaker].played));
            starts.push(plain);
            let heard = &peer.messenger[peer.speaker];
            assert_eq!((&heard.played, heard.retracted), (&account.played, account.retracted), "frame {frame}");
        });

        let mut unbroken = rules::new_game();
        let speaker = Speaker::add_to(&mut unbroken);
        for frame in 0..FRAMES {
            rules::play_frame(&mut unbroken, [0, 1].map(|player| choose(seed, player, frame)));
        }
        for (peer, account) in peers.unwrap().iter().zip(accounts) {
            assert!(peer.rolled_back > 50 && account.retracted > 0, "the network is too good to test anything");
            assert_eq!(peer.messenger.checksum().unwrap(), unbroken.checksum().unwrap());
            assert_eq!(account.standing.concat(), unbroken[speaker].played);
            assert_eq!(account.played.len() - account.retracted, unbroken[speaker].played.len());
        }
    }
}
