//! Actors whose calls are queued closures. A call goes to one actor, so it enters only the rows with one listener.

use std::time::Instant;

use ::stakker::{ActorOwn, CX, Stakker, actor, call, ret_nop};
use seq_macro::seq;

use crate::workload::{Payload, QUEUED_TYPES, Round, Size, Workload, payloads, sending};

pub fn enter(workload: Workload, size: Size) -> Option<Round> {
    match workload {
        Workload::Queue { listeners: 1 } => Some(queue(size)),
        Workload::Chain => Some(chain(size)),
        _ => None,
    }
}

struct Clerk(u64);

impl Clerk {
    fn init(_: CX![]) -> Option<Self> {
        Some(Self(0))
    }

    fn hear<const TYPE: usize>(&mut self, _: CX![], payload: Payload) {
        self.0 += payload.score::<0, TYPE>();
    }

    fn relay(&mut self, cx: CX![], payload: Payload) {
        self.0 += payload.value;
        if let Some(next) = payload.follow_up() {
            call!([cx], relay(next));
        }
    }
}

// `call!` takes no type arguments.
seq!(TYPE in 0..8 {
    impl Clerk {
        #(fn hear_~TYPE(&mut self, cx: CX![], payload: Payload) {
            self.hear::<TYPE>(cx, payload);
        })*
    }
});

struct Office {
    clerk: ActorOwn<Clerk>,
    stakker: Stakker,
    /// Time stands still, so that no run pays for reading the clock.
    now: Instant,
}

impl Office {
    fn new() -> Self {
        let now = Instant::now();
        let mut stakker = Stakker::new(now);
        let clerk = actor!(stakker, Clerk::init(), ret_nop!());
        stakker.run(now, false);
        Self { clerk, stakker, now }
    }

    fn total(&mut self) -> u64 {
        self.clerk.query(&mut self.stakker, |clerk, _| clerk.0).expect("the actor is ready")
    }
}

fn queue(size: Size) -> Round {
    let batch = move |Office { clerk, stakker, now }: &mut Office, _| {
        for payload in payloads(size.items / QUEUED_TYPES) {
            seq!(TYPE in 0..8 { call!([clerk], hear_~TYPE(payload)); });
        }
        stakker.run(*now, false);
    };
    sending::repeat(size.passes(), Office::new(), batch, Office::total)
}

fn chain(size: Size) -> Round {
    let start = move |Office { clerk, stakker, now }: &mut Office, _| {
        call!([clerk], relay(Payload::new(size.items)));
        stakker.run(*now, false);
    };
    sending::repeat(size.passes(), Office::new(), start, Office::total)
}
