//! What the bridge's thread hands to the messenger's: payloads, and news of the connection, in the order they came.
//!
//! Everything here is bounded by one buffer, reports included, so a messenger that never processes cannot be made to
//! fill memory.

use std::mem;

use super::buffer::Buffer;
use super::subjects::TopicId;

/// What the bytes of an entry are.
#[derive(Clone, Copy)]
pub(super) enum Received {
    Payload(TopicId),
    /// The reason why a message on this topic was refused.
    Refusal(TopicId),
    /// A subject that names no message.
    Unknown,
    /// Text about the connection.
    Complaint,
    /// None.
    Status(Status),
}

#[derive(Clone, Copy)]
pub(super) enum Status {
    Connected,
    Disconnected,
    Reconnected,
}

pub(super) struct Intake {
    pub(super) buffer: Buffer<Received>,
    /// How many messages found no room.
    pub(super) overflowed: u64,
    /// The latest complaint and status that found no room.
    pub(super) late_complaint: Option<String>,
    pub(super) late_status: Option<Status>,
    /// How many exports were left when the bridge's thread ended.
    pub(super) abandoned: u64,
    /// Whether the messenger has been told that there is something here.
    pub(super) is_announced: bool,
    /// The latest status of all, which outlasts `take`.
    status: Option<Status>,
}

impl Intake {
    pub(super) fn new(limit: usize) -> Self {
        let buffer = Buffer::new(limit);
        let (late_complaint, late_status, status) = (None, None, None);
        Self { buffer, overflowed: 0, late_complaint, late_status, abandoned: 0, is_announced: false, status }
    }

    pub(super) fn take(&mut self) -> Self {
        mem::replace(self, Self { status: self.status, ..Self::new(self.buffer.limit()) })
    }

    /// Adds a message, or the report of one.
    pub(super) fn push(&mut self, arrival: Received, bytes: &[u8]) {
        self.overflowed += u64::from(!self.buffer.push(arrival, bytes));
    }

    pub(super) fn complain(&mut self, text: String) {
        if !self.buffer.push(Received::Complaint, text.as_bytes()) {
            self.late_complaint = Some(text);
        }
    }

    pub(super) fn announce_connection(&mut self) {
        self.announce(if self.status.is_some() { Status::Reconnected } else { Status::Connected });
    }

    /// Does nothing unless the bridge was last announced as connected.
    pub(super) fn announce_loss(&mut self) {
        if matches!(self.status, Some(Status::Connected | Status::Reconnected)) {
            self.announce(Status::Disconnected);
        }
    }

    /// A status is the smallest of entries, so once one has found no room, no later one can get ahead of it.
    fn announce(&mut self, status: Status) {
        self.status = Some(status);
        if !self.buffer.push(Received::Status(status), &[]) {
            self.late_status = Some(status);
        }
    }
}
