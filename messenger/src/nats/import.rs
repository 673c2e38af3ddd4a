//! Bringing what has arrived into the queue, as a `process` begins.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use super::intake::{Intake, Received, Status};
use super::reporter::Reporter;
use super::status::{BridgeConnected, BridgeDisconnected};
use super::subjects::{Subjects, Topic};
use crate::kernel::{Inbox, Kernel, Wakeups, lock};
use crate::model::address::{Address, Marks};
use crate::model::origin::CallSite;
use crate::save::calls::Value;

pub(super) struct Importer {
    pub(super) intake: Mutex<Intake>,
    pub(super) subjects: Arc<Subjects>,
    pub(super) reporter: Reporter,
    pub(super) wakeups: Arc<Wakeups>,
    pub(super) attached_at: CallSite,
}

/// The messenger's share of an importer. The bridge's thread has the other.
pub(super) struct Imports(pub(super) Arc<Importer>);

impl Inbox for Imports {
    fn has_mail(&self) -> bool {
        lock(&self.0.intake).is_announced
    }

    fn unload(&self, kernel: &mut Kernel) {
        if self.has_mail() {
            self.0.unload(kernel);
        }
    }

    /// The thread is asked about first, since it may leave a last report as it ends.
    fn is_open(&self) -> bool {
        Arc::strong_count(&self.0) > 1 || self.has_mail()
    }
}

impl Importer {
    /// Called on the bridge's thread.
    pub(super) fn receive(&self, add: impl FnOnce(&mut Intake)) {
        let mut intake = lock(&self.intake);
        add(&mut intake);
        if !mem::replace(&mut intake.is_announced, true) {
            drop(intake);
            self.wakeups.wake_loop();
        }
    }

    /// If the fault hook panics, the first panic goes on to the caller once everything has been dealt with.
    fn unload(&self, kernel: &mut Kernel) {
        let (mut intake, mut first_panic) = (lock(&self.intake).take(), None);
        let mut step = |action: &dyn Fn(&mut Kernel)| {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| action(kernel))) {
                first_panic.get_or_insert(panic);
            }
        };
        while let Some(batch) = intake.buffer.pop() {
            for (arrival, bytes) in batch.entries {
                step(&|kernel| self.admit(kernel, arrival, &batch.bytes[bytes.clone()]));
            }
        }
        for _ in 0..intake.overflowed {
            let limit = intake.buffer.limit();
            let reason = || format!("the import buffer of {limit} bytes was full, and a message was refused");
            step(&|kernel| self.reporter.refuse(kernel, None, reason()));
        }
        if let Some(text) = intake.late_complaint {
            step(&|kernel| self.reporter.complain(kernel, text.clone()));
        }
        if let Some(status) = intake.late_status {
            step(&|kernel| self.announce(kernel, status));
        }
        for _ in 0..intake.abandoned {
            step(&|kernel| self.reporter.refuse(kernel, None, ABANDONED.to_owned()));
        }
        if let Some(panic) = first_panic {
            resume_unwind(panic);
        }
    }

    fn admit(&self, kernel: &mut Kernel, arrival: Received, bytes: &[u8]) {
        let text = || String::from_utf8_lossy(bytes).into_owned();
        match arrival {
            Received::Payload(id) => self.import(kernel, self.subjects.topic(id), bytes),
            Received::Refusal(id) => self.reporter.refuse(kernel, Some(&self.subjects.topic(id).subject), text()),
            Received::Unknown => self.reporter.refuse(kernel, Some(&text()), UNKNOWN.to_owned()),
            Received::Complaint => self.reporter.complain(kernel, text()),
            Received::Status(status) => self.announce(kernel, status),
        }
    }

    /// A bridge that has been removed still reports its faults, but sends nothing.
    fn address(&self, kernel: &Kernel) -> Option<Address> {
        Some(Address { sender: Some(kernel.nodes().live(self.reporter.bridge)?), ..IMPORTED })
    }

    fn import(&self, kernel: &mut Kernel, topic: &Topic, payload: &[u8]) {
        let Some(address) = self.address(kernel) else { return };
        let message = if kernel.queue().len() + kernel.incoming() < kernel.limits().backlog {
            (topic.calls.decode)(payload)
        } else {
            Err("the queue is full: process it more often, or raise `Limits::backlog`".to_owned())
        };
        match message {
            Ok(message) => {
                kernel.enqueue_boxed(address, message, self.attached_at);
                self.reporter.counts.imported.fetch_add(1, Relaxed);
            }
            Err(reason) => self.reporter.refuse(kernel, Some(&topic.subject), reason),
        }
    }

    fn announce(&self, kernel: &mut Kernel, status: Status) {
        let (Some(address), bridge) = (self.address(kernel), self.reporter.bridge) else { return };
        let message: Value = match status {
            Status::Connected => Box::new(BridgeConnected { bridge, reconnected: false }),
            Status::Reconnected => Box::new(BridgeConnected { bridge, reconnected: true }),
            Status::Disconnected => Box::new(BridgeDisconnected { bridge }),
        };
        kernel.enqueue_boxed(address, message, self.attached_at);
    }
}

pub(super) const IMPORTED: Address = Address { marks: Marks::IMPORTED, ..Address::OPEN };
const UNKNOWN: &str = "the subject is unknown: no imported `save` message has that name";
const ABANDONED: &str = "it closed before an exported message could be sent";
