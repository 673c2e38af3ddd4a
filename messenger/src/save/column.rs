//! The values of some saved listeners of one type, side by side.

use std::any::Any;
use std::rc::Rc;

use super::declared::Storable;
use super::texts::Texts;
use crate::codec::{self, Digest};
use crate::kernel::image::Values;
use crate::kernel::{Kernel, Nodes, Routing};
use crate::model::id::ListenerId;

pub(crate) trait Column: Values {
    fn ids(&self) -> &Rc<[ListenerId]>;
    /// Clones these listeners over the values that it had.
    fn refill(&mut self, kernel: &Kernel, ids: Rc<[ListenerId]>);
    fn duplicate(&self) -> Box<dyn Column>;
    fn digest(&self, digest: &mut Digest) -> Result<(), codec::Error>;
    /// Adds the texts of the values at these positions.
    fn write(&self, positions: &[u32], texts: &mut Texts) -> Result<(), codec::Error>;
    /// As [`codec::verify`], for many texts.
    fn verify(&self, texts: &Texts) -> Result<(), codec::Error>;
    /// Adds a value. [`set_ids`](Self::set_ids) must follow the last.
    fn read(&mut self, text: &str) -> Result<(), codec::Error>;
    fn set_ids(&mut self, ids: Rc<[ListenerId]>);
}

struct Typed<L> {
    ids: Rc<[ListenerId]>,
    values: Vec<L>,
}

pub(crate) fn empty<L: Storable>() -> Box<dyn Column> {
    Box::new(Typed::<L> { ids: Rc::default(), values: Vec::new() })
}

impl<L: Any> Values for Typed<L> {
    fn exchange(&mut self, routing: &mut Routing, nodes: &Nodes) {
        routing.exchange_values(nodes, &self.ids, &mut self.values);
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

    fn write(&self, positions: &[u32], texts: &mut Texts) -> Result<(), codec::Error> {
        positions.iter().try_for_each(|&at| texts.push_with(|text| codec::write(&self.values[at as usize], text)))
    }

    fn verify(&self, texts: &Texts) -> Result<(), codec::Error> {
        let mut again = Texts::with_room_for(texts);
        texts.iter().try_for_each(|text| again.push_with(|again| codec::write(&codec::read::<L>(text)?, again)))?;
        if again == *texts {
            return Ok(());
        }
        texts.iter().zip(again.iter()).try_for_each(|(text, again)| codec::same_but_for_order(text, again))
    }

    fn read(&mut self, text: &str) -> Result<(), codec::Error> {
        codec::read(text).map(|value| self.values.push(value))
    }

    fn set_ids(&mut self, ids: Rc<[ListenerId]>) {
        self.ids = ids;
    }
}
