//! The public faces of the kernel. They document and forward; the operations themselves are in the layers below.

mod clocks;
mod context;
mod delivering;
mod lend;
mod listeners;
mod messenger;
mod nesting;
mod ownership;
mod sending;
mod timers;

pub use lend::{Lend, Lent};
pub use messenger::Messenger;
pub use ownership::Group;

/// Gives both [`Messenger`] and [`Context`](crate::Context) the same methods.
///
/// They are real methods of each, and not reached through `Deref`, so that `cx.remove(cx.id())` compiles. Each has a
/// field `kernel`, and its own `edit`, `address`, `done` and `GONE`.
macro_rules! on_messenger_and_context {
    ($($methods:item)*) => {
        impl $crate::api::Messenger {
            $($methods)*
        }

        impl $crate::kernel::Context<'_> {
            $($methods)*
        }
    };
}

pub(crate) use on_messenger_and_context;
