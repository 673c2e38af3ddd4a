//! The public faces of the kernel. They document and forward; the operations themselves are in the layers below.

// The rustdoc lists methods in this order.
mod messenger;

mod context;

mod delivering;

mod listeners;

mod sending;

mod timers;

mod clocks;

mod ownership;

mod nesting;

mod lend;

mod hooks;

mod spares;

mod successors;

pub use lend::{Lend, Lent};
pub use messenger::Messenger;
pub use nesting::IntoTarget;
pub use ownership::Group;
#[cfg(feature = "serde")]
pub(crate) use successors::Successors;

/// Gives both [`Messenger`] and [`Context`](crate::Context) the same methods, under a heading.
///
/// They are real methods of each, and not reached through `Deref`, so that `cx.remove(cx.id())` compiles. Each has a
/// field `kernel`, and its own `edit`, `address`, `done` and `GONE`. A method has two examples or none: the first
/// for `Messenger`, and the second for `Context`.
macro_rules! on_messenger_and_context {
    ($heading:literal $($methods:item)*) => {
        #[doc = concat!("# ", $heading)]
        #[cfg_attr(any(doc, doctest), messenger_derive::own_examples)]
        impl $crate::api::Messenger {
            $($methods)*
        }

        #[doc = concat!("# ", $heading)]
        #[cfg_attr(any(doc, doctest), messenger_derive::own_examples)]
        impl $crate::kernel::Context<'_> {
            $($methods)*
        }
    };
}

pub(crate) use on_messenger_and_context;
