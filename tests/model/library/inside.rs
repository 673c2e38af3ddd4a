//! The library, as a script sees it.

use std::panic::resume_unwind;
use std::rc::Rc;

use messenger::prelude::*;

use super::Shared;
use super::calls::Calls;
use super::closures::handler_call;
use super::nesting::Me;
use crate::cast::{Body, Kind};
use crate::interpreter::{Inside, Panic};
use crate::log::{Answer, Code, Number, Situation};
use crate::program::{Call, HandlerCall, Script};

impl Shared {
    pub fn perform(self: &Rc<Self>, me: &mut dyn Me, cx: &mut Context, code: Code, script: Script) {
        unwind(self.interpreter.perform(&mut Handler { me, cx, shared: self }, code, script));
    }

    /// Says whether it ran without failing.
    pub fn handle(self: &Rc<Self>, me: &mut dyn Me, cx: &mut Context, script: Script, kind: Kind, body: Body) -> bool {
        unwind(self.interpreter.handle(&mut Handler { me, cx, shared: self }, script, kind, body))
    }
}

/// Panics as the script asks, without printing.
fn unwind(result: Result<bool, Panic>) -> bool {
    result.unwrap_or_else(|panic| resume_unwind(Box::new(panic)))
}

struct Handler<'a, 'c> {
    me: &'a mut dyn Me,
    cx: &'a mut Context<'c>,
    shared: &'a Rc<Shared>,
}

impl Inside for Handler<'_, '_> {
    fn situation(&self) -> Situation {
        let Self { cx, shared, .. } = self;
        Situation {
            me: shared.number(cx.id()),
            sender: cx.sender().map(|id| shared.number(shared.known_sender(id))),
            target: cx.target().map(|id| shared.number(id)),
            sent_at: cx.sent_at(),
            age: cx.age(),
            now: cx.now(),
            periods: cx.periods(),
        }
    }

    fn exists(&self, listener: Number) -> bool {
        self.cx.contains(self.shared.listeners.borrow()[listener])
    }

    fn call(&mut self, call: &Call) -> Result<Answer, Panic> {
        let Self { me, cx, shared } = self;
        let answer = match call {
            Call::Handler(call) => handler_call(*me, cx, shared, call),
            _ => cx.call(shared, call),
        };
        // A call that only reads leaves a dropped guard alone. This spares the model from knowing each that does.
        if !matches!(call, Call::Handler(HandlerCall::DropGuard(_))) {
            cx.remove(shared.listeners.borrow()[0]);
        }
        Ok(answer)
    }
}
