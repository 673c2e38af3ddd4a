//! The tap that turns broadcasts into payloads.

use std::sync::Arc;

use super::outbox::Outbox;
use super::reporter::Reporter;
use super::subjects::Subjects;
use crate::kernel::Kernel;
use crate::model::address::Marks;
use crate::model::message::AnyMessage;

/// One large message does not keep more memory than this.
const KEPT_SCRATCH: usize = 64 * 1024;

pub(super) struct Exporter {
    pub(super) subjects: Arc<Subjects>,
    pub(super) outbox: Arc<Outbox>,
    pub(super) reporter: Reporter,
    pub(super) scratch: Vec<u8>,
}

impl Exporter {
    pub(super) fn see(&mut self, message: &dyn AnyMessage, kernel: &mut Kernel) {
        let Some(id) = self.subjects.outgoing(message.message_type().route) else { return };
        if kernel.frame().address().marks.contains(Marks::IMPORTED) {
            return;
        }
        let topic = self.subjects.topic(id);
        self.scratch.clear();
        self.scratch.shrink_to(KEPT_SCRATCH);
        let sent = (topic.calls.encode)(message, &mut self.scratch).and_then(|()| self.outbox.push(id, &self.scratch));
        if let Err(reason) = sent {
            self.outbox.count_unaccepted();
            self.reporter.refuse(kernel, Some(&topic.subject), reason);
        }
    }
}
