//! Sticky messages.

use std::collections::BTreeSet;

use super::Model;
use super::delivery::{Letter, Origin};
use crate::cast::Kind;
use crate::log::Number;

pub struct Kept {
    pub letter: Letter,
    /// Those who heard it, or whom a `stop` cut off.
    pub served: BTreeSet<Number>,
}

impl Model {
    pub fn keep_if_sticky(&mut self, letter: Letter) {
        if Kind::STICKY.contains(&letter.kind) && letter.target.is_none() && letter.origin != Origin::Replay {
            self.kept.retain(|kept| kept.letter.kind != letter.kind);
            self.kept.push(Kept { letter, served: BTreeSet::new() });
        }
    }

    pub fn mark_served(&mut self, listener: Number) {
        let letter = self.letter_in_hand();
        for kept in self.kept.iter_mut().filter(|kept| kept.letter.kind == letter.kind && letter.target.is_none()) {
            kept.served.insert(listener);
        }
    }

    pub fn is_late(&self, listener: Number, kind: Kind) -> bool {
        self.kept.iter().any(|kept| kept.letter.kind == kind && !kept.served.contains(&listener))
    }

    /// Those who have yet to hear a sticky message that is on its round are not late for it.
    pub fn is_replay_owed(&self) -> bool {
        self.kept.iter().any(|kept| {
            let is_on_its_round = self.current.is_some_and(|it| it.kind == kept.letter.kind && it.target.is_none());
            let late = self.audience_of(&Letter { origin: Origin::Replay, ..kept.letter });
            late.iter().any(|it| !(is_on_its_round && self.audience.contains(it)))
        })
    }

    /// The first kept message for which somebody is late.
    pub fn next_replay(&self) -> Option<Letter> {
        let mut replays = self.kept.iter().map(|kept| Letter {
            origin: Origin::Replay,
            periods: 1,
            posthumous: false,
            ..kept.letter
        });
        replays.find(|letter| !self.audience_of(letter).is_empty())
    }
}
