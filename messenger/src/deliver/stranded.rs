//! Keeping a message from the game loop when the work that goes ahead of it panics.

use std::rc::Rc;

use crate::defer::finally;
use crate::id::ListenerId;
use crate::message::Message;
use crate::origin::{Line, Origin, Via};
use crate::payload::Payload;
use crate::state::{State, Stranded};
use crate::store::signals::Work;

impl State {
    /// Sees to what waits, and gives the message back. After a panic, the next delivering call has it instead.
    #[cold]
    #[inline(never)]
    pub(super) fn settle_ahead_of<M: Message>(&mut self, message: M, target: Option<ListenerId>, line: Line) -> M {
        let mut held = (self, Some(message));
        let mut held = finally(&mut held, |(state, message)| {
            if let Some(message) = message.take() {
                state.strand(Stranded { message: Box::new(message), target, line });
            }
        });
        held.0.settle();
        held.1.take().expect("only the guard takes it otherwise")
    }

    fn strand(&mut self, stranded: Stranded) {
        self.stranded.push_back(stranded);
        self.signals.raise(Work::CASCADE);
    }

    #[cold]
    pub(super) fn deliver_stranded(&mut self, Stranded { mut message, target, line }: Stranded) {
        let (kind, origin) = (message.message_type(), Origin::outside(line));
        self.open(Some(kind.route), self.address_to(target));
        if kind.info.options.sticky && target.is_none() {
            self.keep_and_deliver_shared(Rc::from(message), Via::Call, origin);
        } else if self.deliver_with_care(Payload::Unique(&mut *message), Via::Call, origin) == 0 {
            self.report_unheard(&*message);
        }
    }
}
