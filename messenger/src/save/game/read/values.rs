//! Reading listeners' values.

use std::rc::Rc;

use super::Reader;
use super::outline::{Entry, What};
use crate::codec::ListReader;
use crate::save::game::format::Listeners;
use crate::save::inventory::ListenerType;
use crate::save::names::Named;
use crate::save::problems::At;

impl Reader<'_> {
    pub(super) fn values(&mut self) {
        for ((listeners, setup), group) in self.game.listeners.iter().zip(&self.outline.setups).zip(0..) {
            if let Some((of, _)) = setup {
                self.live_values(listeners, of, group);
            }
        }
        for (position, node) in self.outline.nodes.iter().enumerate().skip(self.outline.live) {
            if let What::Gone(gone, Some(of)) = node.what
                && let Some(value) = gone.remains.get().and_then(|remains| remains.value.get())
            {
                let (mut column, mut list) = ((of.column)(), ListReader::new(value));
                let read = column.read(&mut list).filter(|_| list.next().is_none());
                let read = self.problems.need(read, node.entry, || "it must have one value".to_owned());
                read.and_then(|read| self.problems.read(read, node.entry, of.naming().name));
                column.set_ids(Rc::from([self.ids.node(position)]));
                self.contents.values.push(column);
            }
        }
    }

    fn live_values(&mut self, Listeners { numbers, values, .. }: &Listeners, of: &'static ListenerType, group: u32) {
        let (mut column, mut list, numbers) = ((of.column)(), ListReader::new(values), &numbers.0);
        let (mut ids, mut count) = (Vec::with_capacity(numbers.len()), 0);
        for &number in numbers {
            let read = match self.outline.nodes[number as usize].what {
                What::Dropped => list.next().map(|_| Ok(())),
                _ => column.read(&mut list).inspect(|_| ids.push(self.ids.node(number as usize))),
            };
            let Some(read) = read else { break };
            self.problems.read(read, Entry::Listener(group, count), of.naming().name);
            count += 1;
        }
        let count = count as usize + list.count();
        if count != numbers.len() {
            let reason = format!("it has {} numbers and {count} values", numbers.len());
            self.problems.invalid(At("listeners", group as usize), reason);
        }
        column.set_ids(ids.into());
        self.contents.values.push(column);
    }
}
