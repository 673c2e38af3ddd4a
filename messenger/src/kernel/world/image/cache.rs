//! What one image leaves for the next to share. All of it can be worked out again.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use super::node::Hearing;
use super::structure::Structure;
use crate::collections::Table;
use crate::model::index::Kind;

pub(super) type Hearings = Table<Kind, Option<Rc<Hearing>>>;

#[derive(Default)]
pub(in crate::kernel) struct StructureCache {
    /// What the nodes were when they began to note their changes. None of them was undeclared.
    last: RefCell<Option<Rc<Structure>>>,
    /// The last of each kind, which the next is likely to equal.
    hearings: RefCell<Hearings>,
}

impl StructureCache {
    pub(super) fn last(&self) -> Option<Rc<Structure>> {
        self.last.borrow().clone()
    }

    pub(super) fn set_last(&self, structure: &Rc<Structure>) {
        self.last.replace(Some(Rc::clone(structure)));
    }

    pub(super) fn hearings(&self) -> RefMut<'_, Hearings> {
        self.hearings.borrow_mut()
    }
}
