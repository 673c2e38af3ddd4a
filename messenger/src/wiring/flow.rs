//! A file's wire at work: map, filter, act, post.

use std::any::Any;
use std::rc::Rc;

use super::file::Draft;
use super::finder::no_handler;
use super::mistakes::excerpt;
use super::path::Path;
use super::plan::WirePlan;
use super::recipe::FileWire;
use super::script::{Inputs, Variable};
use super::trails::{Hop, trace};
use super::value::Value;
use crate::kernel::{Kernel, Letter, Turn, WireBody, World};
use crate::model::fault::Fault;
use crate::model::index::{BindingId, Slot};
use crate::model::message::{AnyMessage, MessageType};
use crate::model::origin::CallSite;
use crate::model::payload::{AnyPayload, Payload};

/// A message's text can find its way into a failure, and may be of any length.
const MAX_FAULT_CHARACTERS: usize = 400;

pub(super) struct Flow {
    plan: Rc<WirePlan>,
    /// With none, it hears whatever the kernel gives it.
    from: Option<Path>,
    /// With none, it broadcasts.
    to: Option<Path>,
    /// The digest of its file.
    file: u64,
    recipe: Rc<dyn Any>,
}

/// The object that a file's wire was loaded for. It is the wire's source if only its messages can matter.
pub(super) fn object_of(world: &World, wire: Slot) -> Option<Slot> {
    world.wires().ends(wire).and_then(|ends| ends.source.or(ends.target))
}

impl WireBody for Flow {
    fn conduct(&self, message: Letter<'_>, turn: &mut Turn<'_>) {
        let message = (self.plan.on.calls.open)(message);
        let (kernel, line) = (turn.view(), self.plan.line);
        let (wire, object) = (kernel.nodes().id(turn.wire()), object_of(kernel.world(), turn.wire()));
        let target = self.to.as_ref().map(|to| {
            let found = to.find_with(kernel.world(), object, |scope, key| turn.holder(scope, key));
            Some((to, turn.reach(kernel.nodes().id(found?))?))
        });
        if matches!(target, Some(None)) {
            return turn.refuse(false, None);
        }
        trace(turn, Hop { wire, file: self.file, line, on: self.on().route, object }, |turn| {
            let mut has_decided = false;
            if let Err(failure) = self.take_steps(message, object, target.flatten(), &mut has_decided, turn) {
                if !has_decided {
                    turn.refuse(true, None);
                }
                let text = excerpt(&failure, MAX_FAULT_CHARACTERS).into_owned();
                turn.kernel().report(Fault::Wiring { wire, line, text });
            }
        });
    }

    fn hears(&self, kernel: &Kernel, wire: Slot) -> bool {
        self.from.as_ref().is_none_or(|from| from.has_sent(kernel, object_of(kernel.world(), wire)))
    }

    fn acts_on_target(&self) -> bool {
        false
    }

    fn output(&self) -> Option<&'static str> {
        self.plan.mapping.as_ref().map(|mapping| mapping.send.saved.message.info.type_name)
    }

    fn line(&self) -> Option<CallSite> {
        None
    }

    fn recipe(&self) -> Option<&Rc<dyn Any>> {
        Some(&self.recipe)
    }

    fn file_line(&self) -> Option<usize> {
        Some(self.plan.line)
    }

    fn present_ends(&self, world: &World, wire: Slot) -> Option<[Option<Slot>; 2]> {
        let find = |path: &Path| path.find(world, object_of(world, wire));
        Some([self.from.as_ref().map_or(world.wires().ends(wire)?.source, find), self.to.as_ref().and_then(find)])
    }
}

impl Flow {
    pub(super) fn new(draft: &Draft, recipe: Rc<FileWire>) -> Option<Self> {
        let [from, to] = [&draft.from, &draft.to].map(|path| path.as_ref().map(|path| path.get_ref().clone()));
        Some(Self {
            plan: draft.plan.clone()?,
            from: from.filter(|it| !it.is_root() && !it.is_object()),
            to,
            file: recipe.digest,
            recipe,
        })
    }

    pub(super) fn on(&self) -> MessageType {
        self.plan.on.saved.message
    }

    /// Sets `has_decided` once the wire has acted or refused.
    fn take_steps(
        &self,
        original: AnyPayload<'_>,
        object: Option<Slot>,
        target: Option<(&Path, Slot)>,
        has_decided: &mut bool,
        turn: &mut Turn<'_>,
    ) -> Result<(), String> {
        let WirePlan { mapping, filter, post, .. } = &*self.plan;
        let sender = object.or(turn.view().nodes().owner(turn.wire()));
        let is_read = mapping.is_some() || filter.is_some() || post.is_some();
        let message =
            &if is_read { self.plan.read(Variable::Message, self.plan.on, original.get())? } else { Value::Nothing };
        let mut inputs = Inputs { message, mapped: message, acted: false };

        let made = mapping.as_ref().map(|it| it.build(inputs).map(|made| (it.send, made))).transpose()?;
        // `mapped` is read back from the message, so that it shows defaults and rounding as the target will see them.
        let shown = made.as_ref().filter(|_| self.plan.field_paths(Variable::Mapped).next().is_some());
        let mapped = shown.map(|(send, made)| self.plan.read(Variable::Mapped, *send, &**made)).transpose()?;
        inputs.mapped = mapped.as_ref().unwrap_or(message);

        let passed = match filter.as_ref().map(|it| it.fill(inputs)).transpose()? {
            None => true,
            Some(Value::Bool(passed)) => passed,
            Some(other) => return Err(format!("`filter` gave {}, not `true` or `false`", other.kind())),
        };
        let target = target.filter(|_| passed).map(|(path, slot)| self.handler(turn.view(), path, slot)).transpose()?;
        *has_decided = true;
        if !passed {
            turn.refuse(true, None);
        }
        inputs.acted = passed && turn.begin_action(target.map(|(slot, _)| slot));
        match (target, made) {
            _ if !inputs.acted => {}
            (Some((slot, handler)), Some((_, mut made))) => turn.deliver(slot, handler, Payload::Unique(&mut *made)),
            (Some((slot, handler)), None) => turn.deliver(slot, handler, original),
            (None, Some((_, made))) => broadcast(turn, sender, made),
            (None, None) => unreachable!("a wire with neither `send` nor `to` is refused"),
        }
        if let Some(post) = post {
            broadcast(turn, sender, post.build(inputs)?);
        }
        Ok(())
    }

    /// Fails if the path has passed to a listener of another type, which cannot take the message.
    fn handler(&self, kernel: &Kernel, path: &Path, target: Slot) -> Result<(Slot, BindingId), String> {
        let message = self.plan.mapping.as_ref().map_or(self.plan.on, |mapping| mapping.send);
        let handler = kernel.registry().find_binding(kernel.nodes().kind(target), message.saved.message.route);
        handler.map(|handler| (target, handler)).ok_or_else(|| no_handler(kernel, path, target, message))
    }
}

fn broadcast(turn: &mut Turn<'_>, sender: Option<Slot>, message: Box<dyn AnyMessage>) {
    turn.kernel().act_for(sender, |cx| cx.kernel.follow_up_boxed(message));
}
