//! Bringing what has arrived into the queue, as a `process` begins.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use super::calls::Source;
use super::intake::{Arrival, Intake, Status};
use super::reporter::Reporter;
use super::status::{BridgeConnected, BridgeDisconnected};
use super::subjects::{Subjects, Topic};
use crate::model::origin::Line;
use crate::remote::Door;
use crate::state::{Parcel, State};
use crate::store::inbox::lock;
use crate::store::queue::{Address, Marks};

pub(super) struct Importer {
    pub(super) intake: Mutex<Intake>,
    pub(super) subjects: Arc<Subjects>,
    pub(super) reporter: Reporter,
    pub(super) door: Door,
    pub(super) attached_at: Line,
}

/// One parcel stands for the whole intake. It is never refused, or a full queue would hide its own refusals.
struct Summons(Arc<Importer>);

impl Parcel for Summons {
    fn enqueue(self: Box<Self>, state: &mut State) {
        self.0.unload(state);
    }

    fn is_global(&self) -> bool {
        false
    }
}

impl Importer {
    /// Called on the bridge's thread.
    pub(super) fn receive(self: &Arc<Self>, add: impl FnOnce(&mut Intake)) {
        let mut intake = lock(&self.intake);
        add(&mut intake);
        if !mem::replace(&mut intake.is_announced, true) {
            drop(intake);
            self.door.forward(Box::new(Summons(Arc::clone(self))));
            self.door.doorbell.ring();
        }
    }

    /// If the fault hook panics, the first panic goes on to the caller once everything has been dealt with.
    fn unload(&self, state: &mut State) {
        let (mut intake, mut first_panic) = (lock(&self.intake).take(), None);
        let mut step = |action: &dyn Fn(&mut State)| {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| action(state))) {
                first_panic.get_or_insert(panic);
            }
        };
        while let Some(batch) = intake.buffer.pop() {
            for (arrival, bytes) in batch.entries {
                step(&|state| self.admit(state, arrival, &batch.bytes[bytes.clone()]));
            }
        }
        for _ in 0..intake.overflowed {
            let limit = intake.buffer.limit();
            let reason = || format!("the import buffer of {limit} bytes was full, and a message was refused");
            step(&|state| self.reporter.refuse(state, None, reason()));
        }
        if let Some(text) = intake.late_complaint {
            step(&|state| self.reporter.complain(state, text.clone()));
        }
        if let Some(status) = intake.late_status {
            step(&|state| self.announce(state, status));
        }
        for _ in 0..intake.abandoned {
            step(&|state| self.reporter.refuse(state, None, ABANDONED.to_owned()));
        }
        if let Some(panic) = first_panic {
            resume_unwind(panic);
        }
    }

    fn admit(&self, state: &mut State, arrival: Arrival, bytes: &[u8]) {
        let text = || String::from_utf8_lossy(bytes).into_owned();
        match arrival {
            Arrival::Payload(id) => self.import(state, self.subjects.topic(id), bytes),
            Arrival::Refusal(id) => self.reporter.refuse(state, Some(&self.subjects.topic(id).subject), text()),
            Arrival::Unknown => self.reporter.refuse(state, Some(&text()), UNKNOWN.to_owned()),
            Arrival::Complaint => self.reporter.complain(state, text()),
            Arrival::Status(status) => self.announce(state, status),
        }
    }

    /// A bridge that has been removed still reports its faults, but sends nothing.
    fn source(&self, state: &State) -> Option<Source> {
        let address = Address { sender: Some(state.alive(self.reporter.bridge)?), ..IMPORTED };
        Some(Source { address, line: self.attached_at })
    }

    fn import(&self, state: &mut State, topic: &Topic, payload: &[u8]) {
        let Some(source) = self.source(state) else { return };
        let queued = if state.queue.len() < state.limits.backlog {
            (topic.calls.enqueue)(state, payload, source)
        } else {
            Err("the queue is full: process it more often, or raise `Limits::backlog`".to_owned())
        };
        match queued {
            Ok(()) => _ = self.reporter.counts.imported.fetch_add(1, Relaxed),
            Err(reason) => self.reporter.refuse(state, Some(&topic.subject), reason),
        }
    }

    fn announce(&self, state: &mut State, status: Status) {
        let (Some(source), bridge) = (self.source(state), self.reporter.bridge) else { return };
        match status {
            Status::Connected => source.enqueue(state, BridgeConnected { bridge, reconnected: false }),
            Status::Reconnected => source.enqueue(state, BridgeConnected { bridge, reconnected: true }),
            Status::Disconnected => source.enqueue(state, BridgeDisconnected { bridge }),
        }
    }
}

pub(super) const IMPORTED: Address = Address { sender: None, target: None, marks: Marks::IMPORTED };
const UNKNOWN: &str = "the subject is unknown: no imported `save` message has that name";
const ABANDONED: &str = "it closed before an exported message could be sent";
