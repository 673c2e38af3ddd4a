//! A Bevy plugin for [`messenger`]: ordered rules, saveable timers and tasks beside the ECS.
//!
//! ```
//! use std::time::Duration;
//!
//! use bevy_app::prelude::*;
//! use bevy_ecs::prelude::*;
//! use bevy_time::TimePlugin;
//! use messenger_bevy::prelude::*;
//!
//! #[derive(messenger::Message)]
//! struct Lit;
//!
//! #[derive(messenger::Message)]
//! struct Exploded;
//!
//! struct Bomb;
//!
//! #[handler]
//! impl OnLit for Bomb {
//!     fn _on_lit(&mut self, _: &Lit, cx: &mut Context) {
//!         cx.schedule(Exploded, messenger::Timer::after(Duration::from_secs(3)));
//!     }
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((TimePlugin, MessengerPlugin::default()));
//! app.add_systems(Startup, |mut commands: Commands| {
//!     commands.spawn(Name::new("bomb")).register(Bomb, All).enqueue(Lit);
//! });
//! app.update();
//! assert!(app.world().non_send::<Messenger>().next_due().is_some());
//! ```
//!
//! | to | use |
//! |---|---|
//! | advance and process each frame | [`MessengerPlugin`] |
//! | send from a system or an observer | [`Outbox`], [`MessengerCommandsExt`], [`MessengerEntityCommandsExt`] |
//! | reach the world from a handler | [`BevyContextExt`] |
//! | reach the messenger | `NonSendMut<Messenger>`, or [`MessengerWorldExt`] |
//! | forward a message type | [`MessengerAppExt`] |
//! | end a listener with an entity | [`Tie`] |
//!
//! The manual is `docs/engines.md` in the repository.

// The layers, each of which imports only earlier ones.

mod bond;
mod gate;

mod tie;

mod post;

mod link;

mod commands;
mod context;
mod writers;

mod triggers;

mod forward;
mod plugin;

pub use commands::{MessengerCommandsExt, MessengerEntityCommandsExt, Outbox};
pub use context::BevyContextExt;
pub use forward::MessengerAppExt;
pub use link::MessengerWorldExt;
pub use plugin::{MessengerPlugin, MessengerSystems};
pub use tie::{Tie, TieBroken, Ties};
pub use triggers::ForwardedTrigger;

/// This crate's names and the library's prelude, to import beside Bevy's.
///
/// It leaves out the three names that Bevy also has. Write `messenger::Message`, `messenger::Timer` and `messenger::Task`.
pub mod prelude {
    #[expect(
        hidden_glob_reexports,
        unused_imports,
        reason = "a private import takes a name out of the glob below"
    )]
    use messenger::{Message, Task, Timer};

    #[doc(no_inline)]
    pub use messenger::prelude::*;

    pub use crate::{
        BevyContextExt, MessengerAppExt, MessengerCommandsExt, MessengerEntityCommandsExt, MessengerPlugin,
        MessengerSystems, MessengerWorldExt, Outbox, Tie, TieBroken, Ties,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/engines.md")]
struct Engines;
