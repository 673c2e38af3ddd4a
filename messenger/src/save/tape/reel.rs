//! The entries that have been recorded, in stretches that each begin with a saved game, so that the oldest can be dropped.

use std::collections::VecDeque;
use std::time::Duration;

use super::format::{Call, Entry, Letter, Recording};
use crate::save::game::checksum::Checksums;
use crate::save::game::format::Game;

/// Past so many bytes the oldest stretches go, even if too little game time is left, as in a game that stays paused.
const HEAVIEST: usize = 256 << 20;

struct Stretch {
    game: Game,
    /// Whether the game was changed from outside, and so has to be loaded even by a playback that comes from before.
    is_change: bool,
    entries: Vec<Entry>,
    /// On the main clock.
    length: Duration,
    /// Roughly, in bytes.
    weight: usize,
}

pub(super) struct Reel {
    keep: Duration,
    stretches: VecDeque<Stretch>,
    types: Vec<&'static str>,
    length: Duration,
    weight: usize,
}

impl Reel {
    pub(super) fn new(keep: Duration) -> Self {
        Self { keep, stretches: VecDeque::new(), types: Vec::new(), length: Duration::ZERO, weight: 0 }
    }

    pub(super) fn keep(&self) -> Duration {
        self.keep
    }

    /// How much game time it holds.
    pub(super) fn length(&self) -> Duration {
        self.length
    }

    pub(super) fn begin_stretch(&mut self, game: Game, is_change: bool) {
        let weight = game.weight();
        self.weight += weight;
        self.stretches.push_back(Stretch { game, is_change, entries: Vec::new(), length: Duration::ZERO, weight });
        self.drop_oldest();
    }

    /// Whether the present stretch has grown long enough for another to begin.
    pub(super) fn wants_stretch(&self) -> bool {
        let shortest = (self.keep / 2).max(Duration::from_secs(1));
        self.stretches
            .back()
            .is_some_and(|it| it.length >= shortest || it.entries.len() >= 1 << 17 || it.weight > HEAVIEST / 2)
    }

    pub(super) fn push(&mut self, entry: Entry) {
        let text = |letter: &Letter| size_of::<Letter>() + letter.message.0.len() + letter.message.1.len();
        let weight = size_of::<Entry>()
            + match &entry {
                Entry::Call(call, arrivals) => {
                    let own = if let Call::Send(letter) | Call::Ask(letter) = call { text(letter) } else { 0 };
                    own + arrivals.iter().map(|arrival| text(&arrival.letter)).sum::<usize>()
                }
                Entry::Enqueue(letter) => text(letter),
                Entry::Check(_, by_type) => size_of_val(&**by_type),
                Entry::Load(_) | Entry::Renumber => 0,
            };
        if let Some(stretch) = self.stretches.back_mut() {
            stretch.entries.push(entry);
            (stretch.weight, self.weight) = (stretch.weight + weight, self.weight + weight);
        }
    }

    pub(super) fn let_pass(&mut self, time: Duration) {
        if let Some(stretch) = self.stretches.back_mut() {
            (stretch.length, self.length) = (stretch.length + time, self.length + time);
            self.drop_oldest();
        }
    }

    fn drop_oldest(&mut self) {
        while self.stretches.len() > 1
            && (self.length - self.stretches[0].length >= self.keep || self.weight > HEAVIEST)
        {
            let oldest = self.stretches.pop_front().expect("there are several");
            (self.length, self.weight) = (self.length - oldest.length, self.weight - oldest.weight);
        }
    }

    pub(super) fn check(&mut self, checksums: &Checksums) -> Entry {
        let by_type = checksums.by_type.iter().map(|&(name, checksum)| {
            let place = self.types.iter().position(|&known| known == name).unwrap_or(self.types.len());
            self.types.extend((place == self.types.len()).then_some(name));
            (place as u32, checksum as u32)
        });
        Entry::Check([(checksums.whole >> 32) as u32, checksums.whole as u32], by_type.collect())
    }

    /// All that it holds, and then `last`. Gives `None` if it holds nothing.
    pub(super) fn recording(&self, last: Vec<Entry>) -> Option<Recording> {
        let start = |it: &Stretch| if it.is_change { Entry::Load(Box::new(it.game.clone())) } else { Entry::Renumber };
        let first = self.stretches.front()?;
        let later =
            self.stretches.iter().skip(1).flat_map(|it| [start(it)].into_iter().chain(it.entries.iter().cloned()));
        Some(Recording {
            game: first.game.clone(),
            types: self.types.iter().map(|&name| name.to_owned()).collect(),
            entries: first.entries.iter().cloned().chain(later).chain(last).collect(),
        })
    }
}
