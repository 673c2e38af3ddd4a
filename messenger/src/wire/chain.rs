//! A wire's steps, each of which passes its value to the next.
//!
//! No step's closure is borrowed while the next runs, so a wire can be entered again from its own action.

use std::any::Any;
use std::marker::PhantomData;
use std::rc::Rc;

use crate::kernel::{Letter, Turn, WireBody};
use crate::model::message::Message;
use crate::model::origin::CallSite;
use crate::model::payload::Payload;

/// A step, with all that come after it.
pub(super) type Step<T> = dyn Fn(Payload<'_, T>, &mut Turn<'_>);

pub(super) type Post = dyn Fn(&mut Turn<'_>);

/// What reports say of a wire.
#[derive(Clone, Copy)]
pub(super) struct WireDetails {
    /// The name of the type that it maps its message to, for the graph.
    pub(super) output: Option<&'static str>,
    pub(super) line: CallSite,
}

/// The code of a wire that is written in Rust.
pub(super) trait RustBody: WireBody {
    /// How to make it again, if it is saved.
    #[cfg(feature = "serde")]
    fn recipe_mut(&mut self) -> &mut Option<Rc<dyn Any>>;
}

/// The steps so far, which lead from an `M` to a `T`. They are put together from the last, once that is known.
pub(super) struct Chain<M, T> {
    /// With none, `T` is `M`.
    steps: Option<Box<Unfinished<T>>>,
    message: PhantomData<fn(M) -> M>,
}

type Unfinished<T> = dyn FnOnce(Box<Step<T>>, WireDetails) -> Rc<dyn RustBody>;

impl<M> Chain<M, M> {
    pub(super) fn start() -> Self {
        Self { steps: None, message: PhantomData }
    }
}

impl<M: Message, T: 'static> Chain<M, T> {
    pub(super) fn then<U: 'static>(
        self,
        step: impl Fn(Payload<'_, T>, &mut Turn<'_>, &Step<U>) + 'static,
    ) -> Chain<M, U> {
        let steps = |next: Box<Step<U>>, details| self.end(move |value, turn| step(value, turn, &*next), details);
        Chain { steps: Some(Box::new(steps)), message: PhantomData }
    }

    pub(super) fn end(
        self,
        last: impl Fn(Payload<'_, T>, &mut Turn<'_>) + 'static,
        details: WireDetails,
    ) -> Rc<dyn RustBody> {
        let Some(steps) = self.steps else {
            let first = move |message: Letter<'_>, turn: &mut Turn<'_>| last(open::<M, T>(message), turn);
            return Rc::new(RustWire { first, details, recipe: None });
        };
        steps(Box::new(last), details)
    }
}

/// Runs `posts` after each turn of `steps`.
pub(super) fn with_posts(steps: Rc<dyn RustBody>, posts: Vec<Box<Post>>, details: WireDetails) -> Rc<dyn RustBody> {
    let first = move |message: Letter<'_>, turn: &mut Turn<'_>| {
        steps.conduct(message, turn);
        posts.iter().for_each(|post| post(turn));
    };
    Rc::new(RustWire { first, details, recipe: None })
}

/// The two types must be the same, which only the optimiser can see.
#[inline]
fn open<M: Message, T: 'static>(message: Letter<'_>) -> Payload<'_, T> {
    let payload = message.open::<M>().and_then(|message| match message {
        Payload::Shared(message) => (message as &dyn Any).downcast_ref().map(Payload::Shared),
        Payload::Unique(message) => (message as &mut dyn Any).downcast_mut().map(Payload::Unique),
    });
    payload.expect("a wire is given only the messages that it hears")
}

/// It holds its first step itself, which spares each wire an allocation and each message a call.
struct RustWire<F> {
    first: F,
    details: WireDetails,
    recipe: Option<Rc<dyn Any>>,
}

impl<F: Fn(Letter<'_>, &mut Turn<'_>) + 'static> WireBody for RustWire<F> {
    #[inline]
    fn conduct(&self, message: Letter<'_>, turn: &mut Turn<'_>) {
        (self.first)(message, turn);
    }

    fn output(&self) -> Option<&'static str> {
        self.details.output
    }

    fn line(&self) -> Option<CallSite> {
        Some(self.details.line)
    }

    fn recipe(&self) -> Option<&Rc<dyn Any>> {
        self.recipe.as_ref()
    }
}

impl<F: Fn(Letter<'_>, &mut Turn<'_>) + 'static> RustBody for RustWire<F> {
    #[cfg(feature = "serde")]
    fn recipe_mut(&mut self) -> &mut Option<Rc<dyn Any>> {
        &mut self.recipe
    }
}
