//! The code of a file's wires, and what it takes to make that again.
//!
//! The code never changes and names no listener, so all objects, checkpoints and forks can share it. The kernel's record
//! of a wire holds the rest: its owner is the group, and its source or else its target is the [object](object_of).
//!
//! After the wires that it lists, every file has one more, its [`Marker`].

use std::any::Any;
use std::rc::Rc;

use super::error::WiringError;
use super::file::File;
use super::flow::{Flow, object_of};
use crate::kernel::{Kernel, Turn, WireBody};
use crate::macros::Message;
use crate::model::index::Slot;
use crate::model::message::MessageType;
use crate::model::origin::CallSite;
use crate::model::payload::AnyPayload;

/// What the `recipe` of a file's wire holds.
#[expect(dead_code, reason = "for whole games")]
pub(crate) struct FileWire {
    /// All the wires of a file share it.
    pub(crate) text: Rc<str>,
    /// Its place in what [`rebuild`] gives.
    pub(crate) position: usize,
}

/// What a wire hears, and its code.
pub(crate) type Code = (MessageType, Rc<dyn WireBody>);

/// The code of all the wires of a file, by position. No path is looked up.
#[expect(dead_code, reason = "for whole games")]
pub(crate) fn rebuild(text: &str) -> Result<Vec<Code>, WiringError> {
    let file = File::read(File::content(text)?);
    file.mistakes.clone().verdict(&file.text).map(|()| code_of(&file))
}

/// The file must have no mistakes.
pub(super) fn code_of(file: &File) -> Vec<Code> {
    let recipe = |position| Rc::new(FileWire { text: Rc::clone(&file.text), position });
    let mut code = Vec::<Code>::new();
    for flow in file.wires.iter().zip(0..).filter_map(|(draft, position)| Flow::new(draft, recipe(position))) {
        code.push((flow.on(), Rc::new(flow)));
    }
    code.push((MessageType::of::<Unsent<()>>(), Rc::new(Marker(recipe(file.wires.len())))));
    code
}

/// The live wires that a file has given `group`.
pub(super) fn wires_of(kernel: &Kernel, group: Slot) -> impl Iterator<Item = Slot> {
    let is_from_file =
        |wire| kernel.wires().body(wire).and_then(|it| it.recipe()).is_some_and(|it| it.is::<FileWire>());
    kernel.nodes().parts(group).filter(move |&part| !kernel.nodes().has_ended(part) && is_from_file(part))
}

/// Whether `group` came from a file, and if so the object that it wires.
pub(super) fn wired_by(kernel: &Kernel, group: Slot) -> Option<Option<Slot>> {
    wires_of(kernel, group).next().map(|wire| object_of(kernel, wire))
}

/// A wire that hears nothing. By it a group can be reloaded although its file was empty, or all its wires are spent.
struct Marker(Rc<dyn Any>);

/// What a marker is connected to. The parameter keeps it out of the catalog, which lists no generic message.
#[derive(Message)]
#[message(transient)]
struct Unsent<T>(std::marker::PhantomData<T>);

impl WireBody for Marker {
    fn conduct(&self, _: AnyPayload<'_>, _: &mut Turn<'_>) {}

    fn can_act(&self) -> bool {
        false
    }

    fn output(&self) -> Option<&'static str> {
        None
    }

    fn line(&self) -> Option<CallSite> {
        None
    }

    fn recipe(&self) -> Option<&Rc<dyn Any>> {
        Some(&self.0)
    }
}
