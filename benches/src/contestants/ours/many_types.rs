//! Two hundred types of message, each with a few listeners of its own.

use messenger::prelude::*;
use seq_macro::seq;

use crate::workload::{MESSAGE_TYPES, Payload, Round, Size, sending, with_kind};

struct Reader<const KIND: usize>(u64);

// Separate types rather than one generic, as a game's messages are.
seq!(TYPE in 0..200 {
    #[derive(Message)]
    #[message(method = hear)]
    struct News~TYPE(Payload);

    #[handler(for(Reader<0>, Reader<1>, Reader<2>))]
    impl<const KIND: usize> OnNews~TYPE for Reader<KIND> {
        fn hear(&mut self, message: &News~TYPE, _: &mut Context) {
            self.0 += message.0.score::<KIND, TYPE>();
        }
    }
});

pub fn many_types(size: Size) -> Round {
    let mut messenger = Messenger::new();
    for kind in 0..size.items {
        with_kind!(KIND = kind, below 3 => subscribe_one_to_each::<KIND>(&mut messenger));
    }
    sending::repeat(size.operations / MESSAGE_TYPES, messenger, broadcast_each, total)
}

fn subscribe_one_to_each<const KIND: usize>(messenger: &mut Messenger) {
    let readers: Vec<_> = (0..MESSAGE_TYPES).map(|_| messenger.register(Reader::<KIND>(0), ())).collect();
    seq!(TYPE in 0..200 { messenger.subscribe::<News~TYPE, _>(readers[TYPE]); });
}

fn broadcast_each(messenger: &mut Messenger, payload: Payload) {
    seq!(TYPE in 0..200 { messenger.broadcast(News~TYPE(payload)); });
}

fn total(messenger: &mut Messenger) -> u64 {
    let total_of = |kind| -> u64 {
        with_kind!(KIND = kind, below 3 => {
            messenger.iter::<Reader<KIND>>().map(|(_, reader)| reader.0).sum()
        })
    };
    (0..3).map(total_of).sum()
}
