//! Loading and reloading: everything is checked first, and nothing that follows can fail.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use super::error::WiringError;
use super::file::File;
use super::finder::Finder;
use super::recipe::{Code, code_of, wired_by, wires_of};
use crate::api::Group;
use crate::kernel::{Kernel, NewWire};
use crate::model::category::CategorySet;
use crate::model::id::ListenerId;
use crate::model::index::Slot;

struct Compiled {
    file: File,
    code: OnceCell<Vec<Code>>,
}

/// The files that were loaded last, so that the one that wires every orc is compiled once.
#[derive(Default)]
struct RecentFiles(RefCell<VecDeque<Rc<Compiled>>>);

impl RecentFiles {
    const KEPT: usize = 16;

    fn read(&self, text: &str) -> Rc<Compiled> {
        let mut files = self.0.borrow_mut();
        let known = files.iter().position(|it| *it.file.text == *text).and_then(|position| files.remove(position));
        let file = known.unwrap_or_else(|| Rc::new(Compiled { file: File::read(text), code: OnceCell::new() }));
        files.push_front(Rc::clone(&file));
        files.truncate(Self::KEPT);
        file
    }
}

pub(super) fn load(kernel: &mut Kernel, owner: Option<ListenerId>, text: &str) -> Result<ListenerId, WiringError> {
    let object = kernel.nodes().all_live(owner).map_err(|()| WiringError::Gone)?;
    let compiled = check(kernel, object, text)?;
    let group = kernel.register(owner, Group, CategorySet::of(()), false).into();
    connect(kernel, &compiled, group, object);
    Ok(group)
}

pub(super) fn reload(kernel: &mut Kernel, group: ListenerId, text: &str) -> Result<(), WiringError> {
    let slot = kernel.nodes().live(group).ok_or(WiringError::Gone)?;
    let object = wired_by(kernel, slot).ok_or(WiringError::NotWiring)?;
    if object.is_some_and(|object| kernel.nodes().has_ended(object)) {
        return Err(WiringError::Gone);
    }
    let compiled = check(kernel, object, text)?;
    // They hear no last words, since the new wires hear those messages in their place.
    for wire in wires_of(kernel, slot).collect::<Vec<_>>() {
        kernel.editor().end(wire, None);
    }
    connect(kernel, &compiled, group, object);
    Ok(())
}

fn check(kernel: &Kernel, object: Option<Slot>, text: &str) -> Result<Rc<Compiled>, WiringError> {
    let text = File::content(text)?;
    let compiled = kernel.extension::<RecentFiles>().read(text);
    let mut mistakes = compiled.file.mistakes.clone();
    let mut finder = Finder::new(kernel, object, &mut mistakes);
    compiled.file.wires.iter().for_each(|wire| finder.check(wire));
    mistakes.verdict(text).map(|()| compiled)
}

fn connect(kernel: &mut Kernel, Compiled { file, code }: &Compiled, group: ListenerId, object: Option<Slot>) {
    let id = object.map(|object| kernel.nodes().id(object));
    for (position, (message, body)) in code.get_or_init(|| code_of(file)).iter().enumerate() {
        let draft = file.wires.get(position);
        let plan = draft.and_then(|draft| draft.plan.as_ref());
        // With the object as its source, a wire costs nothing when another object sends.
        let hears_object =
            draft.is_some_and(|draft| draft.from.as_ref().is_none_or(|from| from.get_ref().within(object).is_some()));
        let wire = NewWire {
            source: id.filter(|_| hears_object),
            target: id.filter(|_| !hears_object),
            owner: Some(group),
            priority: plan.map_or(0, |plan| plan.priority),
            once: plan.is_some_and(|plan| plan.once),
            ..NewWire::on(*message)
        };
        kernel.editor().connect(wire, Rc::clone(body));
    }
}
