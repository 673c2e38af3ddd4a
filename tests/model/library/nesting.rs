//! Nested calls, for which a script needs its `self`.

use messenger::prelude::*;

use super::choose::with_message;
use super::types::Vote;
use super::{Shared, delivery};
use crate::cast::Kind;
use crate::log::{Answer, Entry};

/// An actor, or `()` where none is running.
pub trait Running: 'static {
    fn handled(&self) -> Option<u32>;
}

impl Running for () {
    fn handled(&self) -> Option<u32> {
        None
    }
}

/// A [`Running`] of any type.
pub trait Me {
    /// With no `kind`, it asks for a `Vote`.
    fn nest(&mut self, cx: &mut Context, shared: &Shared, kind: Option<Kind>, target: Option<Target>) -> Answer;
}

impl<L: Running> Me for L {
    fn nest(&mut self, cx: &mut Context, shared: &Shared, kind: Option<Kind>, target: Option<Target>) -> Answer {
        // It is read on both sides of the call, so that an optimiser that kept the first reading would be found out.
        let (before, body) = (self.handled(), shared.interpreter.new_body());
        let answer = match (kind, target) {
            (None, None) => Answer::Body(cx.ask(self, Vote(body)).0),
            (None, Some(target)) => Answer::Body(cx.ask_to(self, target, Vote(body)).0),
            (Some(kind), None) => Answer::Delivery(delivery(with_message!(kind, M => cx.resolve(self, M(body))))),
            (Some(kind), Some(target)) => {
                Answer::Delivery(delivery(with_message!(kind, M => cx.resolve_to(self, target, M(body)))))
            }
        };
        if let Some(after) = self.handled().filter(|&after| Some(after) != before) {
            shared.interpreter.note(Entry::Handled(after));
        }
        answer
    }
}
