//! A finished wire.

use std::any::Any;
use std::fmt;
use std::rc::Rc;

use super::chain::Steps;
use crate::kernel::{Kernel, Letter, NewWire, Turn, WireBody};
use crate::linking::Mark;
use crate::model::fault::Loss;
use crate::model::id::ListenerId;
use crate::model::message::{Message, MessageType};
use crate::model::origin::CallSite;
use crate::model::payload::Payload;

/// Connects one component's messages to another's actions, with neither knowing the other.
///
/// ```
/// # use messenger::prelude::*;
/// # #[derive(Message)] struct DamageTaken { damage: u32 }
/// # #[derive(Message)] struct Hurt { amount: u32 }
/// # struct Armour;
/// # struct Health(u32);
/// # #[handler]
/// # impl OnHurt for Health {
/// #     fn _on_hurt(&mut self, hurt: &Hurt, _: &mut Context) { self.0 -= hurt.amount; }
/// # }
/// # let mut messenger = Messenger::new();
/// let armour = messenger.register(Armour, ());
/// let health = messenger.register(Health(10), ());
/// messenger.connect(
///     Wire::on::<DamageTaken>()
///         .from(armour)
///         .map(|hit| Hurt { amount: hit.damage })
///         .filter(|hurt| hurt.amount > 0)
///         .to(health),
/// );
/// messenger.with(armour, |_, cx| cx.broadcast(DamageTaken { damage: 3 }));
/// assert_eq!(messenger[health].0, 7);
/// ```
#[must_use = "a wire does nothing until it is given to `connect`"]
pub struct Wire {
    wire: NewWire,
    body: Box<dyn FnOnce(Recipe) -> Rc<dyn WireBody>>,
    recipe: Recipe,
    mark: Mark,
}

/// What [`connect`](crate::Messenger::connect) takes: a [`Wire`], or the call of a `#[wire(save)]` function.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a finished wire",
    note = "end a wire with `.to`, `.call`, `.run` or `.modify`. A function that gives a `SavedWire` needs `#[wire(save)]`"
)]
pub trait IntoWire {
    #[doc(hidden)]
    fn into_wire(self) -> Wire;
}

impl IntoWire for Wire {
    fn into_wire(self) -> Wire {
        self
    }
}

type Post = dyn Fn(&mut Turn<'_>);

pub(super) struct Settings {
    pub(super) wire: NewWire,
    /// The name of the type that it maps its message to, for the graph.
    pub(super) output: Option<&'static str>,
    pub(super) posts: Vec<Box<Post>>,
}

impl Settings {
    pub(super) fn on(message: MessageType) -> Self {
        Self { wire: NewWire::on(message), output: None, posts: Vec::new() }
    }
}

/// How to make a wire again, if it is saved.
type Recipe = Option<Rc<dyn Any>>;

/// The code of a wire that is written in Rust.
struct RustWire<M> {
    steps: Steps<M>,
    output: Option<&'static str>,
    line: CallSite,
    recipe: Recipe,
}

impl Wire {
    pub(super) fn new<M: Message>(Settings { wire, output, posts }: Settings, steps: Steps<M>, line: CallSite) -> Self {
        let steps: Steps<M> = match posts.is_empty() {
            true => steps,
            false => Box::new(move |message: Payload<'_, M>, turn: &mut Turn<'_>| {
                steps.take(message, turn);
                posts.iter().for_each(|post| post(turn));
            }),
        };
        let body = Box::new(move |recipe| Rc::new(RustWire { steps, output, line, recipe }) as _);
        Self { wire, body, recipe: None, mark: Mark::here() }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn with_recipe(self, recipe: Rc<dyn Any>) -> Self {
        Self { recipe: Some(recipe), ..self }
    }

    pub(crate) fn into_parts(self) -> (NewWire, Rc<dyn WireBody>) {
        self.mark.check();
        (self.wire, (self.body)(self.recipe))
    }

    pub(crate) fn connect(self, kernel: &mut Kernel) -> ListenerId {
        let (wire, body) = self.into_parts();
        kernel.editor().connect(wire, body)
    }
}

impl<M: Message> WireBody for RustWire<M> {
    #[inline]
    fn conduct(&self, message: Letter<'_>, turn: &mut Turn<'_>) {
        self.steps.take(message.open().expect("a wire is given only the messages that it hears"), turn);
    }

    fn output(&self) -> Option<&'static str> {
        self.output
    }

    fn line(&self) -> Option<CallSite> {
        Some(self.line)
    }

    fn recipe(&self) -> Option<&Rc<dyn Any>> {
        self.recipe.as_ref()
    }
}

/// Reports that a closure is passed over, because a nested call that it has made has come back to it.
#[cold]
pub(super) fn reentered(turn: &mut Turn<'_>, line: CallSite) {
    let (wire, kernel) = (turn.wire(), turn.kernel());
    let message = kernel.frame().route().map_or("", |route| kernel.registry().name(route));
    kernel.report(kernel.world().lost(Some(wire), Loss::WireReentered, message, line));
}

fn describe(wire: &NewWire, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.debug_map()
        .entries([("from", wire.source), ("to", wire.target), ("owner", wire.owner)])
        .entry(&"priority", &wire.priority)
        .entry(&"once", &wire.once)
        .finish()
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(&self.wire, f)
    }
}

impl fmt::Debug for Wire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Wire(")?;
        describe(&self.wire, f)?;
        f.write_str(")")
    }
}
