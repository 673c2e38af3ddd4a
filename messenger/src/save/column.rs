//! The values of some saved listeners of one type, side by side.

use std::ops::Range;
use std::rc::Rc;

use super::declared::Storable;
use crate::codec::{self, Digest, ListReader, ListWriter};
use crate::kernel::image::Values;
use crate::kernel::{Editor, Kernel};
use crate::model::id::ListenerId;

pub(crate) trait Column: Values {
    fn ids(&self) -> &Rc<[ListenerId]>;
    /// Clones these listeners over the values that it had.
    fn refill(&mut self, kernel: &Kernel, ids: Rc<[ListenerId]>);
    fn duplicate(&self) -> Box<dyn Column>;
    fn digest(&self, digest: &mut Digest) -> Result<(), codec::Error>;
    /// The list of the values at these positions.
    fn write(&self, positions: &[Range<usize>]) -> Result<String, codec::Error>;
    fn verify(&self, list: &str) -> Result<(), codec::Error>;
    /// Adds the next value of a list. [`set_ids`](Self::set_ids) must follow the last.
    fn read(&mut self, list: &mut ListReader<'_>) -> Option<Result<(), codec::Error>>;
    fn set_ids(&mut self, ids: Rc<[ListenerId]>);
}

struct Typed<L> {
    ids: Rc<[ListenerId]>,
    values: Vec<L>,
}

pub(crate) fn empty<L: Storable>() -> Box<dyn Column> {
    Box::new(Typed::<L> { ids: Rc::default(), values: Vec::new() })
}

pub(crate) type Fork = fn(&Kernel, &[ListenerId], &mut Kernel) -> Option<Box<dyn Values>>;

/// Clones listeners into a fork. Gives those for which that has no empty room.
pub(crate) fn fork<L: Storable>(original: &Kernel, ids: &[ListenerId], fork: &mut Kernel) -> Option<Box<dyn Values>> {
    let (mut editor, mut left, mut values) = (fork.editor(), Vec::new(), Vec::new());
    for &id in ids {
        if let Err(value) = editor.refill(id, original.world().imaged_value::<L>(id).clone()) {
            left.push(id);
            values.push(value);
        }
    }
    (!left.is_empty()).then(|| Box::new(Typed { ids: left.into(), values }) as _)
}

impl<L: 'static> Values for Typed<L> {
    fn put(self: Box<Self>, editor: &mut Editor<'_>) {
        editor.put_values(&self.ids, self.values);
    }
}

impl<L: Storable> Column for Typed<L> {
    fn ids(&self) -> &Rc<[ListenerId]> {
        &self.ids
    }

    fn refill(&mut self, kernel: &Kernel, ids: Rc<[ListenerId]>) {
        self.values.truncate(ids.len());
        self.values.reserve_exact(ids.len() - self.values.len());
        let mut done = 0;
        kernel.world().each_value::<L>(&ids, |values| {
            // An old value may have buffers to give.
            let (over_old, new) = values.split_at(values.len().min(self.values.len() - done));
            self.values[done..][..over_old.len()].clone_from_slice(over_old);
            self.values.extend_from_slice(new);
            done += values.len();
        });
        self.ids = ids;
    }

    fn duplicate(&self) -> Box<dyn Column> {
        Box::new(Self { ids: Rc::clone(&self.ids), values: self.values.clone() })
    }

    fn digest(&self, digest: &mut Digest) -> Result<(), codec::Error> {
        self.values.iter().try_for_each(|value| digest.add_apart(|one| one.add(value)))
    }

    fn write(&self, positions: &[Range<usize>]) -> Result<String, codec::Error> {
        let mut list = ListWriter::default();
        for positions in positions {
            self.values[positions.clone()].iter().try_for_each(|value| list.push(value))?;
        }
        Ok(list.into_text())
    }

    fn verify(&self, list: &str) -> Result<(), codec::Error> {
        codec::verify_list::<L>(list)
    }

    fn read(&mut self, list: &mut ListReader<'_>) -> Option<Result<(), codec::Error>> {
        Some(list.read()?.map(|value| self.values.push(value)))
    }

    fn set_ids(&mut self, ids: Rc<[ListenerId]>) {
        self.ids = ids;
    }
}
