//! A queue as an enum in a `Vec`, drained to `dyn` listeners with a method for each variant.

use seq_macro::seq;

use crate::workload::{Payload, QUEUED_TYPES, Round, Size, payloads, sending, with_kind};

struct Clerk<const KIND: usize>(u64);

#[derive(Default)]
struct Office {
    queue: Vec<Order>,
    listeners: Vec<Box<dyn Listener>>,
}

seq!(TYPE in 0..8 {
    enum Order {
        #(Type~TYPE(Payload),)*
    }

    trait Listener {
        #(fn hear_~TYPE(&mut self, payload: &Payload);)*
        fn total(&self) -> u64;
    }

    impl<const KIND: usize> Listener for Clerk<KIND> {
        #(fn hear_~TYPE(&mut self, payload: &Payload) {
            self.0 += payload.score::<KIND, TYPE>();
        })*

        fn total(&self) -> u64 {
            self.0
        }
    }

    impl Office {
        fn fill(&mut self, count: usize) {
            for payload in payloads(count / QUEUED_TYPES) {
                #(self.queue.push(Order::Type~TYPE(payload));)*
            }
        }

        fn drain(&mut self) {
            for order in &self.queue {
                match order {
                    #(Order::Type~TYPE(payload) => {
                        for listener in &mut self.listeners {
                            listener.hear_~TYPE(payload);
                        }
                    })*
                }
            }
            self.queue.clear();
        }
    }
});

pub fn queue(size: Size, listeners: usize) -> Round {
    let mut office = Office::default();
    for kind in 0..listeners {
        office.listeners.push(with_kind!(KIND = kind, below 4 => Box::new(Clerk::<KIND>(0))));
    }
    sending::repeat(
        size.passes(),
        office,
        move |office, _| {
            office.fill(size.items);
            office.drain();
        },
        |office| office.listeners.iter().map(|listener| listener.total()).sum(),
    )
}
