//! Writing listeners, wires and tasks.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::rc::Rc;
use std::slice;

use rustc_hash::FxHashMap;

use super::Writer;
use super::survey::has_place;
use crate::codec::ListReader;
use crate::kernel::Flags;
use crate::kernel::image::{Body, Hearing, NodeImage, TaskImage, WireImage};
use crate::model::index::Kind;
use crate::save::error::SaveError;
use crate::save::game::format::{Game, Gone, Listeners, Place, Remains, Setup, Wire, WireCode};
use crate::save::game::reference::arguments_of;
use crate::save::game::text::Rising;
use crate::save::inventory::{ListenerType, WireFunction, WireRecipe};
use crate::save::names::Named;
use crate::save::task::record::Record;
use crate::save::task::stored::Task;

/// The listeners with one setup: their positions in their type's column, and their numbers.
struct SetupGroup {
    setup: Setup,
    positions: Vec<Range<usize>>,
    numbers: Vec<u32>,
}

impl Writer<'_> {
    pub(super) fn nodes(&self, game: &mut Game) -> Result<(), SaveError> {
        let (mut records, mut files) = (self.checkpoint.records.iter(), FxHashMap::default());
        for (column, &(kind, _)) in self.checkpoint.image.structure.kinds.iter().enumerate() {
            for SetupGroup { setup, positions, numbers } in self.groups(column, kind)? {
                game.listeners.push(Listeners {
                    setup,
                    numbers: Rising(numbers),
                    values: self.list(column, &positions)?,
                });
            }
        }
        game.listeners.sort_by_key(|listeners| listeners.numbers.0[0]);
        for (node, number) in self.numbers.nodes.others(&self.checkpoint.image.structure) {
            if has_place(node) {
                game.places.push(self.place(node, number));
            }
            match &node.body {
                Body::Wire(wire) => {
                    let code = self.wire(wire, &mut |text| {
                        *files.entry(Rc::as_ptr(text)).or_insert_with(|| place_in(&mut game.files, text.to_string()))
                    })?;
                    game.wires.push(Wire { number, code, listens: !node.flags.contains(Flags::UNLISTENED) });
                }
                Body::Task(task) => {
                    game.tasks.push(self.task(number, task, records.next().expect("each task has one"))?)
                }
                Body::Listener(_) | Body::Ended => {}
            }
        }
        Ok(())
    }

    /// Sorts the listeners of a type by setup, so that each setup's values are written in one loop.
    fn groups(&self, column: usize, kind: Kind) -> Result<Vec<SetupGroup>, SaveError> {
        let (mut groups, mut known) = (Vec::<SetupGroup>::new(), FxHashMap::default());
        for (hearing, positions, numbers) in self.numbers.nodes.stretches(kind) {
            let place = match known.entry(Rc::as_ptr(hearing)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let setup = self.setup(self.checkpoint.values[column].0, hearing)?;
                    *new.insert(groups.iter().position(|group| group.setup == setup).unwrap_or_else(|| {
                        groups.push(SetupGroup { setup, positions: Vec::new(), numbers: Vec::new() });
                        groups.len() - 1
                    }))
                }
            };
            groups[place].positions.push(positions);
            groups[place].numbers.extend_from_slice(numbers);
        }
        Ok(groups)
    }

    fn place(&self, node: &NodeImage, number: u32) -> Place {
        Place {
            number,
            owner: self.optional(node.owner),
            key: node.key().map(|key| key.to_string()).unwrap_or_default(),
            priority: node.priority().into(),
            clock: node.clock().map(|clock| self.numbers.clock(clock)).unwrap_or_default(),
            enabled: !node.flags.contains(Flags::OFF),
        }
    }

    fn setup(&self, of: &'static ListenerType, hearing: &Hearing) -> Result<Setup, SaveError> {
        let (listener, kind, registry) = (ListenerType::names().name_of(of)?, of.kind(), self.kernel.registry());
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
        let columns = self.checkpoint.values.iter().enumerate().skip(image.structure.kinds.len());
        let readable = columns.map(|(at, (_, column))| {
            Ok((column.ids()[0], ListReader::new(&self.list(at, slice::from_ref(&(0..1)))?).collect::<String>()))
        });
        let mut values: FxHashMap<_, _> = readable.collect::<Result<_, SaveError>>()?;
        let all = self.numbers.gone.all();
        let outcomes = image.outcomes.iter().rev().zip(0..).filter(|_| !all.is_empty());
        let outcomes: FxHashMap<_, _> = outcomes.map(|((task, finished), age)| (task, (age, finished))).collect();
        let gone = |id| {
            let remains = image.node(id).map(|node| Remains {
                owner: self.optional(node.owner),
                key: node.key().map(|key| key.to_string()).unwrap_or_default(),
                clock: node.clock().map(|clock| self.numbers.clock(clock)).unwrap_or_default(),
                value: values.remove(&id).into(),
            });
            Gone {
                after: self.numbers.older_nodes(id),
                listener: ListenerType::of(id.kind).map(|of| of.naming().name.to_owned()).unwrap_or_default(),
                remains: remains.into(),
                outcome: outcomes.get(&id.stamp).copied().into(),
            }
        };
        Ok(all.iter().copied().map(gone).collect())
    }
}

/// Finds an item, or adds it. The list is short.
fn place_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> u32 {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    }) as u32
}
