//! Writing listeners, wires and tasks.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Writer;
use crate::kernel::Flags;
use crate::kernel::image::{Body, Hearing, NodeImage, TaskImage, WireImage};
use crate::model::index::Kind;
use crate::save::error::SaveError;
use crate::save::game::format::{Game, Gone, Place, Remains, Setup, Wire, WireCode};
use crate::save::game::reference::arguments_of;
use crate::save::inventory::{ListenerType, WireFunction, WireRecipe};
use crate::save::names::Named;
use crate::save::task::record::Record;
use crate::save::task::stored::Task;

impl Writer<'_> {
    pub(super) fn nodes(&self, game: &mut Game) -> Result<(), SaveError> {
        let (structure, mut records) = (&self.checkpoint.image.structure, self.checkpoint.records.iter());
        let columns = structure.kinds.iter().zip(&self.checkpoint.values);
        let mut columns: FxHashMap<_, _> =
            columns.map(|((kind, _), (of, column))| (*kind, (*of, column, 0..))).collect();
        let (mut setups, mut files) = (FxHashMap::default(), FxHashMap::default());
        game.listeners.reserve(structure.nodes.len());
        for (node, number) in structure.nodes.iter().zip(0..) {
            game.places.extend(self.place(node, number));
            match &node.body {
                Body::Listener(hearing) => {
                    let (of, column, positions) = columns.get_mut(&node.id.kind).expect("each kind has its values");
                    let position = positions.next().unwrap_or_default();
                    let value = self.text(of.naming().name, |text| column.write(position, text), of.verify)?;
                    let setup = match setups.get(&Rc::as_ptr(hearing)) {
                        Some(&known) => known,
                        None => place_in(&mut game.setups, self.setup(of, node.id.kind, hearing)?),
                    };
                    setups.insert(Rc::as_ptr(hearing), setup);
                    game.listeners.push((number, setup, value));
                }
                Body::Wire(wire) => {
                    let code = self.wire(wire, &mut |text| {
                        *files.entry(Rc::as_ptr(text)).or_insert_with(|| place_in(&mut game.files, text.to_string()))
                    })?;
                    game.wires.push(Wire { number, code, listens: !node.flags.contains(Flags::UNLISTENED) });
                }
                Body::Task(task) => {
                    game.tasks.push(self.task(number, task, records.next().expect("each task has one"))?)
                }
                Body::Ended => {}
            }
        }
        Ok(())
    }

    fn place(&self, node: &NodeImage, number: u32) -> Option<Place> {
        let enabled = !node.flags.contains(Flags::OFF);
        let is_plain =
            enabled && node.owner.is_none() && node.key.is_none() && node.priority.is_none() && node.clock.is_none();
        (!is_plain).then(|| Place {
            number,
            owner: self.optional(node.owner),
            key: node.key.as_deref().unwrap_or_default().to_owned(),
            priority: node.priority.into(),
            clock: node.clock.map(|clock| self.numbers.clock(clock)).unwrap_or_default(),
            enabled,
        })
    }

    fn setup(&self, of: &'static ListenerType, kind: Kind, hearing: &Hearing) -> Result<Setup, SaveError> {
        let (listener, registry) = (ListenerType::names().name_of(of)?, self.kernel.registry());
        if let Some(manual) = hearing.manual.first() {
            let reason = format!(
                "a load could not find its generic handler for `{}`; list this instance in `#[handler(for(..))]`",
                manual.message.info.stable_name()
            );
            return Err(SaveError::Payload { message: listener, reason });
        }
        let handler = |&(route, interest): &(_, crate::kernel::Interest)| {
            let spec = &registry.binding(registry.find_binding(kind, route)?).spec;
            Some((format!("{}{}", registry.name(route), arguments_of(spec)), interest.into()))
        };
        let categories = hearing.categories.iter().flat_map(|rules| rules.iter());
        Ok(Setup {
            listener: listener.to_owned(),
            categories: categories.map(|(category, on)| (category.path().join("."), on)).collect(),
            handlers: hearing.interests.iter().filter_map(handler).collect(),
        })
    }

    /// `file` gives the place of a wiring file's text.
    #[cfg_attr(not(feature = "wiring"), expect(unused_variables))]
    fn wire(&self, wire: &WireImage, file: &mut dyn FnMut(&Rc<str>) -> u32) -> Result<WireCode, SaveError> {
        let recipe = wire.code.recipe().expect("a saved wire has one");
        #[cfg(feature = "wiring")]
        if let Some(crate::wiring::FileWire { text, position, .. }) = recipe.downcast_ref() {
            let (source, target) = (self.optional(wire.source), self.optional(wire.target));
            return Ok(WireCode::File {
                file: file(text),
                position: *position as u32,
                source,
                target,
                once: wire.once,
            });
        }
        let WireRecipe { function, arguments } = recipe.downcast_ref().expect("there is no other sort");
        let name = WireFunction::names().name_of(function)?;
        Ok(WireCode::Function { name: name.to_owned(), arguments: self.value(name, &**arguments)? })
    }

    fn task(&self, number: u32, task: &TaskImage, record: &Record) -> Result<Task, SaveError> {
        Task::of(number, task.name.as_deref(), record, |of, value| self.value(of, value))
    }

    pub(super) fn gone(&self) -> Result<Vec<Gone>, SaveError> {
        let image = &self.checkpoint.image;
        let readable = self.checkpoint.values[image.structure.kinds.len()..].iter().map(|(of, column)| {
            Ok((column.ids()[0], self.text(of.naming().name, |text| column.write(0, text), of.verify)?))
        });
        let mut values: FxHashMap<_, _> = readable.collect::<Result<_, SaveError>>()?;
        let all = self.numbers.gone.all();
        let outcomes = image.outcomes.iter().rev().zip(0..).filter(|_| !all.is_empty());
        let outcomes: FxHashMap<_, _> = outcomes.map(|((task, finished), age)| (task, (age, finished))).collect();
        let gone = |id| {
            let remains = image.node(id).map(|node| Remains {
                owner: self.optional(node.owner),
                key: node.key.as_deref().unwrap_or_default().to_owned(),
                value: values.remove(&id).into(),
            });
            Gone {
                after: image.structure.position(id).unwrap_or_else(|older| older) as u32,
                listener: ListenerType::of(id.kind).map(|of| of.naming().name.to_owned()).unwrap_or_default(),
                remains: remains.into(),
                outcome: outcomes.get(&id.stamp).copied().into(),
            }
        };
        Ok(all.iter().copied().map(gone).collect())
    }
}

/// Finds an item, or adds it. The lists are short.
fn place_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> u32 {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    }) as u32
}
