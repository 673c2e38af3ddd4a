//! Loading and reloading: everything is checked first, and nothing that follows can fail.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::mem;
use std::rc::Rc;

use super::error::{MAX_FILE_BYTES, WiringError};
use super::file::File;
use super::flow::{FileWire, Target};
use super::paths::Finder;
use super::plan::Plan;
use crate::api::Group;
use crate::model::id::ListenerId;
use crate::model::index::Slot;
use crate::state::State;
use crate::wire::connection::Settings;

/// What a reload needs to know. It is a hidden part of the group, and so ends with it.
struct Loaded {
    object: Option<ListenerId>,
    wires: Vec<ListenerId>,
}

/// The files that were loaded last, so that the one that wires every orc is compiled once.
#[derive(Default)]
struct RecentFiles(RefCell<VecDeque<Rc<File>>>);

impl RecentFiles {
    const KEPT: usize = 16;

    fn read(&self, text: &str) -> Rc<File> {
        let mut files = self.0.borrow_mut();
        let known = files.iter().position(|file| file.text == text).and_then(|position| files.remove(position));
        let file = known.unwrap_or_else(|| Rc::new(File::read(text)));
        files.push_front(Rc::clone(&file));
        files.truncate(Self::KEPT);
        file
    }
}

/// A wire with its listeners found.
struct Checked {
    plan: Rc<Plan>,
    source: Option<ListenerId>,
    target: Option<Target>,
}

impl State {
    pub(super) fn load_wiring(&mut self, object: Option<ListenerId>, text: &str) -> Result<ListenerId, WiringError> {
        let owner = self.all_alive(object).map_err(|()| WiringError::Gone)?;
        let checked = self.check_wiring(owner, text)?;
        let kind = self.kind::<Group>();
        let slot = self.admit(kind, owner, Group);
        let group = self.arena.id(slot);
        let wires = self.install_wiring(checked, group, object);
        self.admit_hidden(Some(slot), Loaded { object, wires });
        Ok(group)
    }

    pub(super) fn reload_wiring(&mut self, group: ListenerId, text: &str) -> Result<(), WiringError> {
        let slot = self.alive(group).ok_or(WiringError::Gone)?;
        let mut records = self.owners.members.iter(slot).filter_map(|it| Some((it, self.arena.get::<Loaded>(it)?)));
        let (record, &Loaded { object, .. }) = records.next().ok_or(WiringError::NotWiring)?;
        drop(records);
        let owner = self.all_alive(object).map_err(|()| WiringError::Gone)?;
        let checked = self.check_wiring(owner, text)?;
        let wires = self.install_wiring(checked, group, object);
        let replaced = self.arena.get_mut::<Loaded>(record).map(|loaded| mem::replace(&mut loaded.wires, wires));
        for wire in replaced.into_iter().flatten() {
            self.remove(wire);
        }
        Ok(())
    }

    fn check_wiring(&mut self, object: Option<Slot>, text: &str) -> Result<Vec<Checked>, WiringError> {
        if text.len() > MAX_FILE_BYTES {
            return Err(WiringError::TooLarge { bytes: text.len() });
        }
        // An editor shows no byte-order mark, so it must not count as a column.
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let file = self.extension::<RecentFiles>().read(text);
        let mut mistakes = file.mistakes.clone();
        let mut finder = Finder::new(self, object, &mut mistakes);
        let checked = file.wires.iter().filter_map(|draft| {
            let source = finder.source(draft.from.as_ref());
            let target = draft.to.as_ref().and_then(|to| finder.target(to, draft.delivers));
            Some(Checked { plan: draft.plan.clone()?, source, target })
        });
        let checked = checked.collect();
        mistakes.verdict(text).map(|()| checked)
    }

    fn install_wiring(
        &mut self,
        wires: Vec<Checked>,
        group: ListenerId,
        object: Option<ListenerId>,
    ) -> Vec<ListenerId> {
        let install = |Checked { plan, source, target }| {
            let settings = Settings {
                source,
                target: target.map(|target| target.listener),
                owner: Some(group),
                priority: plan.priority,
                once: plan.once,
                ..Settings::default()
            };
            let make_wire = plan.on.calls.wire;
            let wire = FileWire { plan, target, sender: object.unwrap_or(group) };
            make_wire(settings, Box::new(move |message, turn| wire.conduct(message, turn))).connect(self)
        };
        wires.into_iter().map(install).collect()
    }
}
