//! A finished wire.

use std::fmt;
use std::rc::Rc;

use super::chain::{Post, RustBody};
use crate::kernel::{Kernel, NewWire, Turn, WireBody};
use crate::linking::Mark;
use crate::model::fault::Loss;
use crate::model::id::ListenerId;
use crate::model::message::MessageType;
use crate::model::origin::CallSite;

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
    body: Rc<dyn RustBody>,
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

pub(super) struct WireSettings {
    pub(super) wire: NewWire,
    /// See [`WireDetails::output`](super::chain::WireDetails::output).
    pub(super) output: Option<&'static str>,
    pub(super) posts: Vec<Box<Post>>,
}

impl WireSettings {
    pub(super) fn on(message: MessageType) -> Self {
        Self { wire: NewWire::on(message), output: None, posts: Vec::new() }
    }
}

impl Wire {
    pub(super) fn new(wire: NewWire, body: Rc<dyn RustBody>) -> Self {
        Self { wire, body, mark: Mark::here() }
    }

    /// It replaces any earlier recipe, as where one `#[wire(save)]` function calls another.
    #[cfg(feature = "serde")]
    pub(crate) fn with_recipe(mut self, recipe: Rc<dyn std::any::Any>) -> Self {
        *Rc::get_mut(&mut self.body).expect("it is shared only once it is connected").recipe_mut() = Some(recipe);
        self
    }

    pub(crate) fn into_parts(self) -> (NewWire, Rc<dyn WireBody>) {
        self.mark.check();
        (self.wire, self.body)
    }

    pub(crate) fn connect(self, kernel: &mut Kernel) -> ListenerId {
        let (wire, body) = self.into_parts();
        kernel.editor().connect(wire, body)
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

impl fmt::Debug for WireSettings {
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
