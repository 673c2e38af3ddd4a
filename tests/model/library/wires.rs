//! Real wires, whose closures go back to the interpreter.

use std::rc::Rc;

use messenger::WireBuilder;
use messenger::prelude::*;

use super::Shared;
use super::caller::Caller;
use super::choose::{with_actor, with_heard};
use super::types::{Heard, Hit, Vote};
use crate::cast::Body;
use crate::log::Code;
use crate::program::{Action, Script, Stage, Who, WireSpec};

type Pick<'a> = &'a dyn Fn(Who) -> ListenerId;

/// `None` if the target is not an actor.
pub fn wire(caller: &impl Caller, shared: &Rc<Shared>, spec: &WireSpec) -> Option<Wire> {
    let (pick, inner) = (|who| caller.pick(shared, who), Rc::clone(shared));
    if let Action::Modify(script) = spec.action {
        return Some(modifying(&pick, shared, spec, script));
    }
    with_heard!(spec.kind, M => finish(Wire::on::<M>().map(move |message| message.body(&inner)), &pick, shared, spec))
}

fn finish<M: Message>(
    mut wire: WireBuilder<M, Body>,
    pick: Pick,
    shared: &Rc<Shared>,
    spec: &WireSpec,
) -> Option<Wire> {
    for stage in &spec.stages {
        let interpreter = Rc::clone(&shared.interpreter);
        wire = match stage {
            Stage::Map => wire.map(move |&body| interpreter.map(body)),
            Stage::Filter => wire.filter(move |&body| interpreter.filter(body)),
        };
    }
    let (wire, shared) = (with_options(wire, pick, shared, spec), Rc::clone(shared));
    match spec.action {
        Action::To(who) => with_actor!(pick(who), id => wire.map(|&body| Hit(body)).to(id)),
        Action::Call(who, script) => with_actor!(pick(who), id => {
            wire.call(id, move |me, &body, cx| shared.perform(me, cx, Code::Action(body), script))
        }),
        Action::Run(script) => Some(wire.run(move |&body, cx| shared.perform(&mut (), cx, Code::Action(body), script))),
        Action::Modify(_) => unreachable!("it has no map"),
    }
}

fn modifying(pick: Pick, shared: &Rc<Shared>, spec: &WireSpec, script: Script) -> Wire {
    let wire = spec.stages.iter().fold(Wire::on::<Vote>(), |wire, _| {
        let interpreter = Rc::clone(&shared.interpreter);
        wire.filter(move |vote| interpreter.filter(vote.0))
    });
    let inner = Rc::clone(shared);
    with_options(wire, pick, shared, spec).modify(move |vote, cx| {
        vote.0.value += 1;
        inner.perform(&mut (), cx, Code::Action(vote.0), script);
    })
}

fn with_options<M: Message, T: 'static>(
    mut wire: WireBuilder<M, T>,
    pick: Pick,
    shared: &Rc<Shared>,
    spec: &WireSpec,
) -> WireBuilder<M, T> {
    wire = spec.source.map(pick).into_iter().fold(wire, WireBuilder::from);
    wire = spec.owner.map(pick).into_iter().fold(wire, WireBuilder::owner);
    wire = if spec.once { wire.once() } else { wire }.priority(spec.priority);
    if let Some(script) = spec.post {
        let shared = Rc::clone(shared);
        wire = wire.post(move |acted, cx| shared.perform(&mut (), cx, Code::Post { acted }, script));
    }
    wire
}
