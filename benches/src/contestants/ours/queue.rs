//! Eight types of message through the one queue.

use messenger::prelude::*;
use seq_macro::seq;

use crate::workload::{Payload, QUEUED_TYPES, Round, Size, payloads, sending, with_kind};

struct Clerk<const KIND: usize>(u64);

// Separate types rather than one generic, as a game's messages are.
seq!(TYPE in 0..8 {
    #[derive(Message)]
    #[message(method = hear)]
    struct Order~TYPE(Payload);

    #[handler(for(Clerk<0>, Clerk<1>, Clerk<2>, Clerk<3>))]
    impl<const KIND: usize> OnOrder~TYPE for Clerk<KIND> {
        fn hear(&mut self, message: &Order~TYPE, _: &mut Context) {
            self.0 += message.0.score::<KIND, TYPE>();
        }
    }
});

pub fn queue(size: Size, listeners: usize) -> Round {
    let mut messenger = Messenger::new();
    for kind in 0..listeners {
        with_kind!(KIND = kind, below 4 => {
            messenger.register(Clerk::<KIND>(0), All);
        });
    }
    let batch = move |messenger: &mut Messenger, _| {
        for payload in payloads(size.items / QUEUED_TYPES) {
            seq!(TYPE in 0..8 { messenger.enqueue(Order~TYPE(payload)); });
        }
        messenger.process();
    };
    sending::repeat(size.passes(), messenger, batch, total)
}

fn total(messenger: &mut Messenger) -> u64 {
    let total_of = |kind| -> u64 {
        with_kind!(KIND = kind, below 4 => {
            messenger.iter::<Clerk<KIND>>().map(|(_, clerk)| clerk.0).sum()
        })
    };
    (0..4).map(total_of).sum()
}
