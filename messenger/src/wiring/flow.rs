//! A file's wire at work: map, filter, act, post.

use std::panic::Location;
use std::rc::Rc;

use super::calls::Named;
use super::mistakes::excerpt;
use super::plan::Plan;
use super::script::{Inputs, Variable};
use super::value::Value;
use crate::model::fault::Fault;
use crate::model::id::ListenerId;
use crate::model::index::{BindingId, Slot};
use crate::model::message::AnyMessage;
use crate::model::origin::Line;
use crate::model::payload::{AnyPayload, Payload};
use crate::raw::{self, Letter};
use crate::wire::connection::Turn;

/// A message's text can find its way into a failure, and may be of any length.
const MAX_FAULT_CHARACTERS: usize = 400;

/// A listener's handler.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) listener: ListenerId,
    pub(super) handler: BindingId,
}

pub(super) struct FileWire {
    pub(super) plan: Rc<Plan>,
    /// With none, it broadcasts.
    pub(super) target: Option<Target>,
    /// The sender of its broadcasts: the object that it wires, or else its group.
    pub(super) sender: ListenerId,
}

impl FileWire {
    /// Fails if the filter refused, or an expression failed.
    pub(super) fn conduct(&self, message: AnyPayload<'_>, turn: &mut Turn<'_>) -> Result<(), Line> {
        let wire = turn.state.arena.running().expect("a wire is lent out while it runs");
        let passed = self.take_steps(message, wire, turn).unwrap_or_else(|failure| {
            let text = excerpt(&failure, MAX_FAULT_CHARACTERS).into_owned();
            turn.state.data_fault(&Fault::Wiring { wire: turn.state.arena.id(wire), line: self.plan.line, text });
            false
        });
        if passed { Ok(()) } else { Err(Location::caller()) }
    }

    /// Says whether the filter passed.
    fn take_steps(&self, original: AnyPayload<'_>, wire: Slot, turn: &mut Turn<'_>) -> Result<bool, String> {
        let Plan { mapping, filter, post, .. } = &*self.plan;
        let is_read = mapping.is_some() || filter.is_some() || post.is_some();
        let message =
            &if is_read { self.plan.read(Variable::Message, self.plan.on, original.get())? } else { Value::Nothing };
        let mut inputs = Inputs { message, mapped: message, acted: false };

        let made = mapping.as_ref().map(|it| it.build(inputs).map(|made| (it.send, made))).transpose()?;
        // `mapped` is read back from the message, so that it shows defaults and rounding as the target will see them.
        let shown = made.as_ref().filter(|_| self.plan.chains(Variable::Mapped).next().is_some());
        let mapped = shown.map(|(send, made)| self.plan.read(Variable::Mapped, *send, &**made)).transpose()?;
        inputs.mapped = mapped.as_ref().unwrap_or(message);

        let passed = match filter.as_ref().map(|it| it.fill(Value::Nothing, inputs)).transpose()? {
            None => true,
            Some(Value::Bool(passed)) => passed,
            Some(other) => return Err(format!("`filter` gave {}, not `true` or `false`", other.kind())),
        };
        inputs.acted = passed && turn.begin_action();
        match (self.target, made) {
            _ if !inputs.acted => {}
            (Some(target), Some((_, mut made))) => deliver(target, Payload::Unique(&mut *made), turn),
            (Some(target), None) => deliver(target, original, turn),
            (None, Some((send, made))) => self.broadcast(send, made, wire, turn),
            (None, None) => unreachable!("a wire with neither `send` nor `to` is refused"),
        }
        if let Some(post) = post {
            self.broadcast(post.send, post.build(inputs)?, wire, turn);
        }
        Ok(passed)
    }

    fn broadcast(&self, send: Named, message: Box<dyn AnyMessage>, wire: Slot, turn: &mut Turn<'_>) {
        // It is looked for among the wire's owners because those keep their slots while the wire lingers.
        let state = &mut *turn.state;
        let sender = state.owners.lineage(wire).find(|&owner| state.arena.id(owner) == self.sender);
        let sender = sender.or_else(|| state.alive(self.sender));
        state.act_for(sender, |cx| (send.calls.broadcast)(message, cx));
    }
}

fn deliver(target: Target, message: AnyPayload<'_>, turn: &mut Turn<'_>) {
    if let Some(slot) = turn.state.alive(target.listener) {
        turn.state.blame = Some(slot);
        raw::call_within(turn.state, slot, target.handler, &mut Letter::erased(message));
        turn.state.blame = None;
    }
}
