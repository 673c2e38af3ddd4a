//! Lets a call be written once for the game loop and for handlers.

use std::rc::Rc;
use std::time::Duration;

use messenger::prelude::*;

use super::Shared;
use super::closures::handler_call;
use crate::log::Answer;
use crate::program::{HandlerCall, Reach, To, Who};

/// Where `Messenger` and `Context` differ.
pub trait Caller {
    fn pick(&self, shared: &Shared, who: Who) -> ListenerId;
    fn handler_call(&mut self, shared: &Rc<Shared>, call: &HandlerCall) -> Answer;
    fn idle_for(&self) -> Option<Duration>;

    fn target_for(&self, shared: &Shared, to: To) -> Option<Target> {
        to.map(|(who, reach)| match reach {
            Reach::Parts => self.pick(shared, who).into(),
            Reach::Only => Target::only(self.pick(shared, who)),
            Reach::Upward => Target::upward(self.pick(shared, who)),
        })
    }
}

impl Caller for Messenger {
    fn pick(&self, shared: &Shared, who: Who) -> ListenerId {
        shared.pick(who, None, None)
    }

    fn handler_call(&mut self, shared: &Rc<Shared>, call: &HandlerCall) -> Answer {
        self.run(|cx| handler_call(&mut (), cx, shared, call))
    }

    fn idle_for(&self) -> Option<Duration> {
        self.next_due()
    }
}

impl Caller for Context<'_> {
    fn pick(&self, shared: &Shared, who: Who) -> ListenerId {
        shared.pick(who, Some(self.id()), self.sender())
    }

    fn handler_call(&mut self, shared: &Rc<Shared>, call: &HandlerCall) -> Answer {
        handler_call(&mut (), self, shared, call)
    }

    fn idle_for(&self) -> Option<Duration> {
        None
    }
}

/// Declares a trait, and gives `Messenger` and `Context` the same text for it.
macro_rules! on_both {
    ($trait:ident: $(fn $name:ident(&mut $this:ident $(, $argument:ident: $type:ty)*) -> Answer $body:block)*) => {
        pub trait $trait {
            $(fn $name(&mut self $(, $argument: $type)*) -> Answer;)*
        }

        impl $trait for Messenger {
            $(fn $name(&mut $this $(, $argument: $type)*) -> Answer $body)*
        }

        impl $trait for Context<'_> {
            $(fn $name(&mut $this $(, $argument: $type)*) -> Answer $body)*
        }
    };
}

pub(super) use on_both;
