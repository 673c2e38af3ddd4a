//! A game loop that survives panics.

use std::panic::{self, AssertUnwindSafe};

use messenger::prelude::*;

use crate::errands::{self, Clerk, Note, Rumour, ms};
use crate::fuse::{self, Bang, Errand, Point, Record, Token};

const LOOP: Errand = Errand("loop", 0);

/// Makes one call, and says whether it returned.
fn survive(call: impl FnOnce()) -> bool {
    match panic::catch_unwind(AssertUnwindSafe(call)) {
        Ok(()) => return true,
        Err(panic) if panic.is::<Bang>() => fuse::update(|record| record.unwound += 1),
        Err(panic) => panic::resume_unwind(panic),
    }
    false
}

/// A call that unwinds leaves work for the next, so this makes another.
fn finish(mut call: impl FnMut()) {
    while !survive(&mut call) {}
}

pub fn play(catches_panics: bool, fatal_pass: Option<usize>) -> Record {
    fuse::record(fatal_pass, || {
        let mut messenger = Messenger::new();
        messenger.catch_panics(catches_panics);
        set_hooks(&mut messenger);
        for call in [0, 1].into_iter().flat_map(|copy| errands::calls(&mut messenger, copy)).collect::<Vec<_>>() {
            survive(|| call(&mut messenger));
            finish(|| messenger.run(|_| ()));
        }
        for _ in 0..8 {
            frame(&mut messenger);
        }
        finish(|| _ = messenger.process());
        #[cfg(feature = "serde")]
        saving::save_and_restore(&mut messenger);
        overflow(&mut messenger);
        end(messenger);
    })
}

fn set_hooks(messenger: &mut Messenger) {
    messenger.on_unheard(|message| {
        if let Some(Rumour(token)) = message.downcast_ref() {
            token.does(Point::Hook, "unheard");
        }
    });
    messenger.on_fault(|fault| match fault {
        Fault::Panicked { .. } => fuse::update(|record| record.caught += 1),
        _ => fuse::pass(Point::Hook, LOOP),
    });
}

fn frame(messenger: &mut Messenger) {
    let mut left = 3;
    let is_spent = || {
        fuse::pass(Point::Budget, LOOP);
        left -= 1;
        left == 0
    };
    survive(|| _ = messenger.process_within(Budget::until(is_spent)));
    if !survive(|| messenger.advance(ms(1))) {
        messenger.advance(ms(0));
    }
}

/// Raises a fault, for its hook.
fn overflow(messenger: &mut Messenger) {
    messenger.set_limits(Limits::default().with_backlog(0));
    survive(|| messenger.enqueue(Note(Token::new(LOOP), "refused")));
    messenger.set_limits(Limits::default());
}

/// Leaves something of each kind for `clear`, shows that the messenger still works, and leaves more for its drop.
fn end(mut messenger: Messenger) {
    let litter = |messenger: &mut Messenger| {
        let token = || Token::new(Errand("litter", 0));
        for _ in 0..2 {
            messenger.enqueue(Note(token(), "queued"));
            messenger.schedule(Note(token(), "timed"), Timer::after(ms(1000)));
            messenger.register(token(), ());
        }
    };
    litter(&mut messenger);
    finish(|| messenger.clear());
    assert_eq!((messenger.queued(), messenger.timers(Timers::all()).count()), (0, 0));
    assert_eq!((messenger.ids::<Clerk>(), messenger.ids::<Token>()), (vec![], vec![]));

    let epilogue = || Token::new(Errand("epilogue", 0));
    messenger.register(Clerk(epilogue()), General);
    survive(|| _ = messenger.broadcast(Note(epilogue(), "answer")));
    finish(|| messenger.run(|_| ()));
    litter(&mut messenger);
    survive(|| drop(messenger));
}

#[cfg(feature = "serde")]
mod saving {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::*;

    const SAVING: Errand = Errand("saving", 0);

    #[derive(Message)]
    #[message(save)]
    struct Letter(Token, u8);

    impl Serialize for Letter {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            fuse::pass(Point::Serialize, SAVING);
            self.1.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Letter {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            fuse::pass(Point::Deserialize, SAVING);
            u8::deserialize(deserializer).map(|number| Self(Token::new(SAVING), number))
        }
    }

    pub fn save_and_restore(messenger: &mut Messenger) {
        messenger
            .connect(Wire::on::<Letter>().run(|Letter(token, it), _| token.does(Point::Action, format!("read {it}"))));
        for number in [0, 2] {
            messenger.enqueue(Letter(Token::new(SAVING), number));
            messenger.schedule(Letter(Token::new(SAVING), number + 1), Timer::after(ms(1)));
        }
        let mut snapshot = None;
        finish(|| snapshot = Some(messenger.save().unwrap()));
        survive(|| messenger.restore(&snapshot.unwrap()).unwrap());
        assert_eq!((messenger.queued(), messenger.timers(Timers::all().kind::<Letter>()).count()), (2, 2));
        finish(|| _ = messenger.process());
        frame(messenger);
    }
}
