//! When a playback would not coalesce as the recorded game does.
//!
//! Coalescing goes by sender. A tape has no transient messages, and a transient sender passes for its nearest saved owner,
//! or else for the game loop: its *stand-in*.

use rustc_hash::FxHashSet;

use crate::kernel::Kernel;
use crate::kernel::image::Standing;
use crate::model::address::{Address, Marks};
use crate::model::index::Slot;
use crate::model::message::AnyMessage;

/// Whether queueing a message behind them ends the coalescing of any saved ones.
pub(super) fn seals(kernel: &Kernel, address: Address) -> bool {
    let is_open = |(waiting, _, message): (Address, _, &dyn AnyMessage)| {
        waiting.sender == address.sender
            && is_unsealed(waiting)
            && !message.message_type().info.options.overtake
            && kernel.world().standing_of_queued(waiting) == Standing::Saved
    };
    kernel.queue().has_unsealed(address.sender) && kernel.queue().iter().any(is_open)
}

fn is_unsealed(waiting: Address) -> bool {
    waiting.marks & (Marks::COALESCES | Marks::SEALED) == Marks::COALESCES
}

fn stand_in(kernel: &Kernel, sender: Option<Slot>) -> Option<Slot> {
    sender.map(|it| kernel.world().saved_sender(it)).filter(|&it| !kernel.nodes().is_transient(it))
}

/// Those that may stand in for the sender of a queued message. It spares all other senders a search of the queue.
pub(super) struct StandIns(FxHashSet<Option<Slot>>);

impl StandIns {
    pub(super) fn of(kernel: &Kernel) -> Self {
        let senders = kernel.queue().iter().filter_map(|(address, ..)| address.sender);
        Self(senders.filter(|&it| kernel.nodes().is_transient(it)).map(|it| stand_in(kernel, Some(it))).collect())
    }

    /// Must be asked of each saved message that is about to be queued.
    pub(super) fn would_coalesce_otherwise(&mut self, kernel: &Kernel, new: Address, message: &dyn AnyMessage) -> bool {
        let (options, sender) = (message.message_type().info.options, stand_in(kernel, new.sender));
        if sender != new.sender {
            self.0.insert(sender);
        }
        if !options.coalesce || !self.0.contains(&sender) {
            return false;
        }
        let key = |address: Address| (address.route, address.target, address.marks & Marks::WAY);
        // The place of the message that it would replace, in the game and in a playback.
        let mut older = [None; 2];
        for (place, (waiting, ..)) in kernel.queue().iter().enumerate() {
            let is_saved = kernel.world().standing_of_queued(waiting) == Standing::Saved;
            let is_sibling = [waiting.sender == new.sender, is_saved && stand_in(kernel, waiting.sender) == sender];
            for (older, _) in older.iter_mut().zip(is_sibling).filter(|&(_, is_sibling)| is_sibling) {
                if !options.overtake && !is_unsealed(waiting) {
                    *older = None;
                } else if key(waiting) == key(new) {
                    *older = Some(place);
                }
            }
        }
        older[0] != older[1]
    }
}
