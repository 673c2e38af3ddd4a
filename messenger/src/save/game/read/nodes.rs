//! Reading listeners and wires, and the places of tasks.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::Reader;
use super::outline::{Node, Outline, What};
use crate::kernel::image::{Body, NodeImage, Settings, Structure, StructureBuilder, TaskImage, WireImage};
use crate::kernel::{Flags, Outcomes, Role, WireBody};
use crate::model::id::ListenerId;
use crate::model::lifecycle::LifeEvent;
use crate::model::message::MessageType;
use crate::model::stamp::Stamp;
use crate::save::game::format::{Notice, Ref, Wire, WireCode};
use crate::save::game::reference::Reference;
use crate::save::ids::IdSort;
use crate::save::inventory::{ListenerType, WireFunction};
use crate::save::names::Named;
use crate::save::problems::{At, numbered};
use crate::save::task::stored::catching;
use crate::wire::IntoWire;

/// The wires of each file that has been needed. One that has mistakes has none.
type Files = HashMap<u32, Vec<(MessageType, Rc<dyn WireBody>)>>;

/// References.
impl Reader<'_> {
    /// The position of a live node. It is `None` with no problem if that is dropped.
    pub(super) fn live_position(&mut self, reference: &Ref, at: At) -> Option<usize> {
        let position = self.outline.position(reference).filter(|&position| position < self.outline.live);
        let position = self.problems.need(position, at, || format!("`{reference}` names nothing that is live"))?;
        (!matches!(self.outline.nodes[position].what, What::Dropped)).then_some(position)
    }

    pub(super) fn live(&mut self, reference: &Ref, at: At) -> Option<ListenerId> {
        self.live_position(reference, at).map(|position| self.ids.node(position))
    }

    /// A node that may have ended, or be transient. One that the messenger lacks is nobody.
    pub(super) fn any(&mut self, reference: &Ref, at: At) -> Option<ListenerId> {
        match reference.parse(IdSort::Listener) {
            None if reference.is_empty() => None,
            Some(Reference::Transient(path)) => self.ids.transient(path),
            _ => {
                let position =
                    self.problems.need(self.outline.position(reference), at, || format!("`{reference}` names nothing"));
                position.map(|position| self.ids.node(position))
            }
        }
    }
}

impl Reader<'_> {
    /// The live ones, and those that have ended.
    pub(super) fn nodes(&mut self) -> (Structure, Vec<NodeImage>) {
        let (mut files, mut tasks) = (Files::new(), self.task_images());
        let (mut live, mut ended) = (StructureBuilder::default(), Vec::new());
        for (position, node) in self.outline.nodes.iter().enumerate() {
            let (id, mut flags) = (self.ids.node(position), Flags::empty());
            let (role, body) = match node.what {
                What::Listener(group) => {
                    let (_, hearing) = self.outline.setups[group as usize].as_ref().expect("it is not dropped");
                    (Role::Listener, Some(Body::Listener(Rc::clone(hearing))))
                }
                What::Wire(wire, function) => {
                    flags.set(Flags::UNLISTENED, !wire.listens);
                    let image = self.wire(wire, function, &mut files, node.entry.at());
                    (Role::Wire, image.map(|wire| Body::Wire(Rc::new(wire))))
                }
                What::Task(..) => (Role::Task, tasks.remove(&position).map(Body::Task)),
                What::Gone(gone, of) => {
                    let has_value = of.is_some() && gone.remains.get().is_some_and(|it| it.value.get().is_some());
                    flags.set(Flags::DROPPED, !has_value);
                    (Role::Listener, gone.remains.get().map(|_| Body::Ended))
                }
                What::Dropped => continue,
            };
            let Some(body) = body else { continue };
            let image = NodeImage { id, role, flags, owner: None, settings: None, body };
            match (position < self.outline.live, node.place) {
                (true, None) => live.push(image),
                (true, Some(_)) => live.push(self.placed(node, image)),
                (false, _) => ended.push(self.placed(node, image)),
            }
        }
        (live.finish(), ended)
    }

    fn placed(&mut self, node: &Node<'_>, mut image: NodeImage) -> NodeImage {
        image.owner = node.owner.map(|owner| self.ids.node(owner));
        image.flags.set(Flags::OFF, node.place.is_some_and(|place| !place.enabled));
        let priority = node.place.and_then(|place| place.priority.get().copied());
        let clock = node.clock().and_then(|clock| self.clock(clock, node.entry));
        image.settings = Settings::of(node.key().map(Rc::from), priority, clock);
        image
    }

    /// By position. A task acts for its owner, or for whom that does if it is a task too.
    fn task_images(&mut self) -> HashMap<usize, Rc<TaskImage>> {
        let (mut images, mut names) = (HashMap::<_, Rc<TaskImage>>::new(), HashSet::new());
        for &position in &self.outline.top_down {
            let Node { what: What::Task(task, _), owner, entry, .. } = self.outline.nodes[position] else { continue };
            let listener =
                owner.and_then(|it| images.get(&it).map_or(Some(self.ids.node(it)), |parent| parent.listener));
            if let Some(name) = task.name.get().filter(|&name| !names.insert((listener, name))) {
                self.problems.invalid(entry, format!("its listener has another task with the name `{name}`"));
            }
            images
                .insert(position, Rc::new(TaskImage { listener, name: task.name.get().map(|name| Rc::from(&**name)) }));
        }
        images
    }

    fn wire(
        &mut self,
        wire: &Wire,
        function: Option<&'static WireFunction>,
        files: &mut Files,
        at: At,
    ) -> Option<WireImage> {
        match &wire.code {
            WireCode::Function { arguments, .. } => {
                let function = function?;
                let built = self.problems.read(catching(|| (function.call)(arguments)), at, function.naming().name)?;
                let (wire, code) = built.into_wire().into_parts();
                Some(WireImage {
                    message: wire.message,
                    source: wire.source,
                    target: wire.target,
                    once: wire.once,
                    code,
                })
            }
            WireCode::File { file, position, source, target, once } => {
                let wires =
                    files.entry(*file).or_insert_with(|| self.file(At("files", *file as usize)).unwrap_or_default());
                let found = Some(wires.get(*position as usize)).filter(|_| !wires.is_empty())?;
                let (message, code) =
                    self.problems.need(found, at, || format!("its file has no wire {position}"))?.clone();
                Some(WireImage {
                    message,
                    source: self.any(source, at),
                    target: self.any(target, at),
                    once: *once,
                    code,
                })
            }
        }
    }

    fn file(&mut self, at: At) -> Option<Vec<(MessageType, Rc<dyn WireBody>)>> {
        let text = self.problems.need(self.game.files.get(at.1), at, || "it is missing".to_owned())?;
        #[cfg(feature = "wiring")]
        let wires = crate::wiring::rebuild(text);
        #[cfg(not(feature = "wiring"))]
        let wires = Err(format!("a wiring file of {} bytes needs the feature `wiring`", text.len()));
        wires.map_err(|error| self.problems.invalid(at, error.to_string())).ok()
    }

    /// Only tasks that something names are remembered by id. The rest just take up their room.
    pub(super) fn outcomes(&mut self) -> Outcomes {
        let mut by_age = Vec::new();
        for (at, gone) in numbered("gone", &self.game.gone) {
            match gone.outcome.get().map(|&(age, has_finished)| (age as usize, has_finished)) {
                Some((age, _)) if age >= Outcomes::KEPT => {
                    self.problems.invalid(at, "its outcome is too old to be remembered")
                }
                Some((age, has_finished)) => {
                    by_age.resize(by_age.len().max(age + 1), (Stamp::NOBODY, false));
                    by_age[age] = (self.ids.node(self.outline.live + at.1).stamp, has_finished);
                }
                None => {}
            }
        }
        // A task that the load leaves out has been cut short.
        let is_dropped = |&task: &usize| matches!(self.outline.nodes[task].what, What::Dropped);
        let dropped = Outline::tasks(self.game).into_iter().filter(is_dropped);
        let mut outcomes = Outcomes::default();
        for (task, has_finished) in
            by_age.into_iter().rev().chain(dropped.map(|task| (self.ids.node(task).stamp, false)))
        {
            outcomes.push(task, has_finished);
        }
        outcomes
    }

    pub(super) fn notices(&mut self) -> Vec<(ListenerId, LifeEvent)> {
        let notices = numbered("notices", &self.game.notices);
        let notice = |(at, notice): (At, &Notice)| {
            let (reference, event) = match notice {
                Notice::Added(reference) => (reference, LifeEvent::Added),
                Notice::Removed(reference) => (reference, LifeEvent::Removed),
            };
            self.any(reference, at).filter(|id| ListenerType::of(id.kind).is_some()).map(|id| (id, event))
        };
        notices.filter_map(notice).collect()
    }
}
