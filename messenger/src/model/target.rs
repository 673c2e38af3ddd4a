//! To whom a direct message goes.

use super::id::ListenerId;

/// The addressee of a direct message. An id converts into one that reaches that listener and all its parts.
///
/// ```
/// # use messenger::prelude::*;
/// # #[derive(Message)] struct Click;
/// # struct Widget;
/// # #[handler] impl OnClick for Widget { fn _on_click(&mut self, _: &Click, _: &mut Context) {} }
/// # let mut messenger = Messenger::new();
/// let panel = messenger.register(Widget, ());
/// let [ok, _cancel] = [Widget, Widget].map(|button| messenger.register_in(panel, button, ()));
/// assert_eq!(messenger.send_to(panel, Click).heard, 3);
/// assert_eq!(messenger.send_to(Target::only(panel), Click).heard, 1);
/// assert_eq!(messenger.send_to(Target::upward(ok), Click).heard, 2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub(crate) id: ListenerId,
    pub(crate) reach: Reach,
}

/// Whom a direct message reaches besides its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Reach {
    #[default]
    Parts,
    Only,
    Upward,
}

impl Target {
    /// That listener alone, and none of its parts.
    pub fn only(id: impl Into<ListenerId>) -> Self {
        Self { id: id.into(), reach: Reach::Only }
    }

    /// That listener and then each of its owners, innermost first whatever their priorities, until one calls
    /// [`stop`](crate::Context::stop). At each step the wires that it owns hear too, and its other parts do not.
    pub fn upward(id: impl Into<ListenerId>) -> Self {
        Self { id: id.into(), reach: Reach::Upward }
    }
}

impl<T: Into<ListenerId>> From<T> for Target {
    #[inline]
    fn from(id: T) -> Self {
        Self { id: id.into(), reach: Reach::Parts }
    }
}
