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
use crate::codec::Digest;
use crate::kernel::{Kernel, Letter, Turn, WireBody};
use crate::model::index::Slot;
use crate::model::lifecycle::Removed;
use crate::model::message::MessageType;
use crate::model::origin::CallSite;

/// What the `recipe` of a file's wire holds.
pub(crate) struct FileWire {
    /// All the wires of a file share it.
    pub(crate) text: Rc<str>,
    /// Of that text, for checksums.
    pub(crate) digest: u64,
    /// Its place in what [`rebuild`] gives.
    pub(crate) position: usize,
}

/// What a wire hears, and its code.
pub(crate) type Code = (MessageType, Rc<dyn WireBody>);

/// The code of all the wires of a file, by position. No path is looked up.
pub(crate) fn rebuild(text: &str) -> Result<Vec<Code>, WiringError> {
    let file = File::read(File::content(text)?);
    file.mistakes.clone().verdict(&file.text).map(|()| code_of(&file))
}

/// The file must have no mistakes.
pub(super) fn code_of(file: &File) -> Vec<Code> {
    let mut digest = Digest::new();
    digest.text(&file.text);
    let recipe = |position| Rc::new(FileWire { text: Rc::clone(&file.text), digest: digest.finish(), position });
    let mut code = Vec::<Code>::new();
    for flow in file.wires.iter().zip(0..).filter_map(|(draft, position)| Flow::new(draft, recipe(position))) {
        code.push((flow.on(), Rc::new(flow)));
    }
    // No listener is a `Marker`, so this message is never sent.
    code.push((MessageType::of::<Removed<Marker>>(), Rc::new(Marker(recipe(file.wires.len())))));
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
    wires_of(kernel, group).next().map(|wire| object_of(kernel.world(), wire))
}

/// A wire that hears nothing. By it a group can be reloaded although its file was empty, or all its wires are spent.
struct Marker(Rc<dyn Any>);

impl WireBody for Marker {
    fn conduct(&self, _: Letter<'_>, _: &mut Turn<'_>) {}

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

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};

    use super::*;
    use crate::Messenger;
    use crate::kernel::NewWire;
    use crate::macros::Message;

    #[derive(Clone, Message, Serialize, Deserialize)]
    #[message(save)]
    struct Knocked;

    #[derive(Clone, Message, Serialize, Deserialize)]
    #[message(save)]
    struct Opened;

    #[test]
    fn recipes_and_the_kernels_records_are_enough_to_rebuild_a_group() {
        let text = "\u{feff}[[wire]]\non = 'general.knocked'\nfrom = 'door'\nsend = 'general.opened'";
        let [(mut first, house, _), (mut second, new_house, door)] = [(); 2].map(|()| {
            let mut messenger = Messenger::new();
            let [house, door] = [(); 2].map(|()| messenger.group());
            messenger.set_owner(door, house).unwrap();
            messenger.set_key(door, "door").unwrap();
            (messenger, house, door)
        });
        let (group, new_group) = (first.load_wiring_in(house, text).unwrap(), second.group());
        let kernel = &*first.edit();
        for wire in wires_of(kernel, kernel.nodes().live(group).unwrap()) {
            let (ends, body) = kernel.wires().ends(wire).zip(kernel.wires().body(wire)).unwrap();
            let FileWire { text, position, .. } = body.recipe().unwrap().downcast_ref().unwrap();
            let (message, body) = rebuild(text).unwrap().remove(*position);
            assert_eq!(message.route, ends.route);
            let [source, target] = [ends.source, ends.target].map(|end| end.map(|_| new_house.into()));
            second
                .edit()
                .editor()
                .connect(NewWire { source, target, owner: Some(new_group.into()), ..NewWire::on(message) }, body);
        }
        let opened = second.probe::<Opened>();
        for _ in 0..2 {
            second.with(door, |_, cx| cx.broadcast(Knocked));
            second.with(new_house, |_, cx| cx.broadcast(Knocked));
            assert_eq!(opened.take().len(), 1);
            second.reload_wiring(new_group, text).unwrap();
        }
        assert_eq!(rebuild("[[wire]]").err().map(|error| error.mistakes().len()), Some(2));
    }
}
