//! Timers in std's `BinaryHeap`, and in tokio-util's `DelayQueue`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use tokio::runtime::{self, EnterGuard, Runtime};
use tokio_util::time::{DelayQueue, delay_queue};

use crate::contestants::hand_written::{Listener, counter};
use crate::workload::timing::{self, Cancel, Schedule};
use crate::workload::{Payload, Round, Size, Workload};

/// A heap has no way to cancel.
pub fn enter_heap(workload: Workload, size: Size) -> Option<Round> {
    matches!(workload, Workload::FireTimers).then(|| timing::fire::<HeapTimers>(size))
}

pub fn enter_delay_queue(workload: Workload, size: Size) -> Option<Round> {
    match workload {
        Workload::FireTimers => Some(timing::fire::<TokioTimers>(size)),
        Workload::CancelTimers => Some(timing::cancel::<TokioTimers>(size)),
        _ => None,
    }
}

struct HeapTimers {
    now: u64,
    scheduled: u64,
    /// The deadline in nanoseconds, a serial number and the payload.
    pending: BinaryHeap<Reverse<(u64, u64, Payload)>>,
    listener: Box<dyn Listener>,
}

impl Default for HeapTimers {
    fn default() -> Self {
        Self { now: 0, scheduled: 0, pending: BinaryHeap::new(), listener: counter(0) }
    }
}

impl Schedule for HeapTimers {
    type Handle = ();

    fn schedule(&mut self, delay: Duration, payload: Payload) {
        self.scheduled += 1;
        self.pending.push(Reverse((self.now + delay.as_nanos() as u64, self.scheduled, payload)));
    }

    fn advance(&mut self, step: Duration) {
        self.now += step.as_nanos() as u64;
        while let Some(&Reverse((deadline, _, payload))) = self.pending.peek()
            && deadline <= self.now
        {
            self.pending.pop();
            self.listener.hear(&payload);
        }
    }

    fn total(&self) -> u64 {
        self.listener.total()
    }
}

/// A `DelayQueue` on a paused clock, which moves only when told to.
struct TokioTimers {
    pending: DelayQueue<Payload>,
    /// Kept here, because reading tokio's paused clock takes a lock that its real one does not.
    now: tokio::time::Instant,
    listener: Box<dyn Listener>,
    runtime: &'static Runtime,
    _entered: EnterGuard<'static>,
}

impl Default for TokioTimers {
    fn default() -> Self {
        let runtime = runtime::Builder::new_current_thread()
            .enable_time()
            .start_paused(true)
            .build()
            .expect("a runtime with no threads or sockets starts");
        // Leaked so that it can stay entered, rather than charge each timer for entering it.
        let runtime: &Runtime = Box::leak(Box::new(runtime));
        let _entered = runtime.enter();
        let now = tokio::time::Instant::now();
        Self { pending: DelayQueue::new(), now, listener: counter(0), runtime, _entered }
    }
}

impl Schedule for TokioTimers {
    type Handle = delay_queue::Key;

    fn schedule(&mut self, delay: Duration, payload: Payload) -> Self::Handle {
        self.pending.insert_at(payload, self.now + delay)
    }

    fn advance(&mut self, step: Duration) {
        self.now += step;
        self.runtime.block_on(tokio::time::advance(step));
        let mut context = Context::from_waker(Waker::noop());
        while let Poll::Ready(Some(expired)) = self.pending.poll_expired(&mut context) {
            self.listener.hear(expired.get_ref());
        }
    }

    fn total(&self) -> u64 {
        self.listener.total()
    }
}

impl Cancel for TokioTimers {
    fn cancel(&mut self, timer: Self::Handle) {
        self.pending.remove(&timer);
    }
}
