//! The program's saved listener types, tasks and wires.

use std::any::{Any, TypeId};
use std::rc::Rc;
use std::sync::OnceLock;

use super::column::{self, Column};
use super::declared::{OldSaves, SavedListener, StableName, TaskArguments, WireArguments};
use super::names::{Named, Names};
use super::task::SavedTask;
use super::value::{AnyValue, Shared, ValueType};
use super::wire::SavedWire;
use crate::api::Group;
use crate::codec;
use crate::collections::Table;
use crate::kernel::Kernel;
use crate::model::index::Kind;
use crate::task::runner::BoxedFuture;

/// Lists a `#[listener(save)]` type in the program's inventory.
#[derive(Debug)]
pub struct ListenerType {
    naming: StableName,
    pub(crate) old_saves: OldSaves,
    type_id: fn() -> TypeId,
    /// Makes the type known to a messenger.
    pub(crate) introduce: fn(&mut Kernel) -> Kind,
    pub(crate) column: fn() -> Box<dyn Column>,
    pub(crate) fork: column::Fork,
}

/// Lists a `#[task(save)]` function in the program's inventory.
#[derive(Debug)]
pub struct TaskFunction {
    naming: StableName,
    pub(crate) version: u32,
    pub(crate) arguments: fn() -> ValueType,
    pub(crate) run: fn(&dyn AnyValue, SavedTask) -> BoxedFuture,
}

/// Lists a `#[wire(save)]` function in the program's inventory.
#[derive(Debug)]
pub struct WireFunction {
    naming: StableName,
    pub(crate) call: fn(&str) -> Result<SavedWire, codec::Error>,
}

/// How a saved wire was made.
pub(crate) struct WireRecipe {
    pub(crate) function: &'static WireFunction,
    pub(crate) arguments: Shared,
}

#[must_use]
#[doc(hidden)]
pub const fn declare_listener<L: SavedListener>() -> ListenerType {
    ListenerType {
        naming: L::NAMING,
        old_saves: L::OLD_SAVES,
        type_id: TypeId::of::<L>,
        introduce: |kernel| kernel.editor().kind::<L>(),
        column: column::empty::<L>,
        fork: column::fork::<L>,
    }
}

#[must_use]
#[doc(hidden)]
pub const fn declare_task<A: TaskArguments>() -> TaskFunction {
    TaskFunction {
        naming: A::NAMING,
        version: A::VERSION,
        arguments: ValueType::of::<A>,
        run: |arguments, task| (arguments as &dyn Any).downcast_ref::<A>().expect("they are its own").clone().run(task),
    }
}

#[must_use]
#[doc(hidden)]
pub const fn declare_wire<A: WireArguments>() -> WireFunction {
    WireFunction { naming: A::NAMING, call: |text| codec::read::<A>(text).map(SavedWire::__call) }
}

pub(crate) fn wire_recipe<A: WireArguments>(arguments: A) -> Rc<dyn Any> {
    Rc::new(WireRecipe { function: const { &declare_wire::<A>() }, arguments: Rc::new(arguments) })
}

macro_rules! listed {
    ($($sort:ident)*) => {$(
        inventory::collect!($sort);

        impl Named for $sort {
            fn naming(&self) -> &StableName {
                &self.naming
            }
        }

        impl $sort {
            pub(crate) fn names() -> &'static Names<Self> {
                static NAMES: OnceLock<Names<$sort>> = OnceLock::new();
                NAMES.get_or_init(|| Names::new(inventory::iter::<Self>))
            }
        }
    )*};
}

listed!(ListenerType TaskFunction WireFunction);

impl ListenerType {
    #[inline]
    pub(crate) fn of(kind: Kind) -> Option<&'static Self> {
        static BY_KIND: OnceLock<Table<Kind, Option<&'static ListenerType>>> = OnceLock::new();
        let by_kind = BY_KIND.get_or_init(|| {
            let mut by_kind = Table::default();
            Self::names().all().for_each(|it| *by_kind.entry(it.kind()) = Some(it));
            by_kind
        });
        by_kind.find(kind).copied()
    }

    pub(crate) fn kind(&self) -> Kind {
        Kind::of((self.type_id)())
    }
}

impl SavedListener for Group {
    const NAMING: StableName =
        StableName { name: "messenger.group", aliases: &[], rust_name: "Group", file: file!(), line: line!() };
    const OLD_SAVES: OldSaves = OldSaves::End;
}

inventory::submit!(declare_listener::<Group>());
