//! What a queued message keeps alive, and changes to the queue that deliver nothing.

use std::mem;

use super::editor::Editor;
use crate::kernel::entries::{BoxedEntry, marked};
use crate::kernel::state::World;
use crate::model::address::Address;
use crate::model::message::AnyMessage;
use crate::model::origin::Origin;
use crate::model::time::Nanos;

impl Editor<'_> {
    /// Keeps the slots that a queued message names, and the wires that wait for it.
    #[inline]
    pub(in crate::kernel) fn retain_address(&mut self, address: Address) {
        self.world.nodes.retain(address.sender);
        self.world.nodes.retain(address.target);
        self.listening().add_unheard(address.wired_sender());
    }

    #[inline]
    pub(in crate::kernel) fn release_address(&mut self, address: Address) {
        self.pending.revisit_any(self.world.nodes.release(address.sender));
        self.pending.revisit_any(self.world.nodes.release(address.target));
        self.listening().subtract_unheard(address.wired_sender());
    }

    /// Must follow the push of a message with this address.
    pub(in crate::kernel) fn note_queued(&mut self, address: Address) {
        self.retain_address(address);
        self.host.publish(&self.world.queue);
    }

    /// Puts a message at the end of the queue, however long that is, and lets it take no other's place.
    pub(in crate::kernel) fn append(
        &mut self,
        address: Address,
        sent_at: Nanos,
        message: Box<dyn AnyMessage>,
        origin: Option<Origin>,
    ) {
        let address = Address { route: Some(self.world.routing.route(&*message)), ..address };
        let address = marked(address, message.message_type().info.options);
        self.world.queue.push(BoxedEntry(address, message), sent_at, origin);
        self.note_queued(address);
    }

    /// Removes the queued messages for which `keep` does not hold, and says how many. It may change their times.
    pub(crate) fn retain_queued(&mut self, mut keep: impl FnMut(&World, Address, &mut Nanos) -> bool) -> usize {
        if self.world.queue.len() == 0 {
            return 0;
        }
        let mut queue = mem::take(&mut self.world.queue);
        let removed = queue.retain(|address, sent_at| keep(self.world, address, sent_at));
        self.world.queue = queue;
        let is_saved = |message: &dyn AnyMessage| message.message_type().info.options.save;
        self.host.changing(self.frame, || removed.iter().any(|(.., message)| message.is_some_and(is_saved)));
        removed.iter().for_each(|(_, address, ..)| self.release_address(address));
        self.host.publish(&self.world.queue);
        let count = removed.len();
        self.pending.discard(removed);
        count
    }
}
