//! Who is acting, and how a fault names them.

use crate::kernel::pending::{Call, Frame};
use crate::kernel::state::World;
use crate::model::fault::{Fault, Loss};
use crate::model::id::ListenerId;
use crate::model::index::Slot;
use crate::model::origin::CallSite;

impl World {
    /// For whom code is running.
    #[inline]
    pub(in crate::kernel) fn acting(&self, frame: &Frame) -> Option<Slot> {
        frame.acting(self.routing.arena().running())
    }

    /// The call of users' code that is running, if any is.
    #[inline]
    pub(in crate::kernel) fn current_call(&self, frame: &Frame) -> Option<Call> {
        frame.is_open().then(|| Call { number: frame.call_number(), actor: self.acting(frame) })
    }

    pub(crate) fn type_name(&self, slot: Slot) -> &'static str {
        self.registry().listener_type(self.nodes.kind(slot)).name
    }

    /// A listener's id and type.
    pub(in crate::kernel) fn culprit(&self, listener: Option<Slot>) -> (ListenerId, &'static str) {
        listener.map_or((ListenerId::NOBODY, "nobody"), |slot| (self.nodes.id(slot), self.type_name(slot)))
    }

    pub(crate) fn lost(&self, listener: Option<Slot>, loss: Loss, message: &'static str, line: CallSite) -> Fault {
        let (listener, listener_type) = self.culprit(listener);
        Fault::Lost { listener, listener_type, message, line, cure: loss.cure() }
    }
}
