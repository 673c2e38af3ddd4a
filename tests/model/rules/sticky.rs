//! Sticky messages.

use std::collections::BTreeSet;

use super::Model;
use super::audience::Recipient;
use super::delivery::{Letter, Origin};
use crate::cast::Kind;
use crate::log::Number;

pub struct Kept {
    pub letter: Letter,
    /// Those who heard it, or whom a `stop` cut off.
    pub served: BTreeSet<Number>,
}

impl Model {
    pub fn keep_if_sticky(&mut self, letter: Letter) -> Letter {
        if !Kind::STICKY.contains(&letter.kind) || letter.target.is_some() || letter.origin == Origin::Replay {
            return letter;
        }
        self.keep(letter)
    }

    pub fn keep(&mut self, letter: Letter) -> Letter {
        self.keepings += 1;
        let letter = Letter { kept_as: Some(self.keepings), ..letter };
        self.kept.retain(|kept| kept.letter.kind != letter.kind);
        self.kept.push(Kept { letter, served: BTreeSet::new() });
        letter
    }

    pub fn mark_served(&mut self, recipient: Recipient) {
        let letter = self.letter_in_hand();
        let kept = self.kept.iter_mut().find(|kept| kept.letter.kept_as == letter.kept_as);
        if let (Some(kept), Recipient::Listener(listener)) = (kept, recipient) {
            kept.served.insert(listener);
        }
    }

    /// Those who have yet to hear a sticky message on its first round are not late for it.
    pub fn is_late(&self, listener: Number, letter: &Letter) -> bool {
        let is_first_round = |it: Letter| it.kept_as == letter.kept_as && it.origin != Origin::Replay;
        let mut rounds = self.frames().filter(|frame| frame.current.is_some_and(is_first_round));
        self.kept.iter().any(|kept| kept.letter.kept_as == letter.kept_as && !kept.served.contains(&listener))
            && !rounds.any(|frame| frame.audience.contains(&Recipient::Listener(listener)))
    }

    /// The first kept message for which somebody is late.
    pub fn next_replay(&self) -> Option<Letter> {
        let replay =
            |it: &Kept| Letter { origin: Origin::Replay, periods: 1, posthumous: false, call: None, ..it.letter };
        self.kept.iter().map(replay).find(|letter| !self.audience_of(letter).is_empty())
    }
}
