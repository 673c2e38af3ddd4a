//! Wiring files: wires written in TOML, with small expressions, that a designer changes without compiling.
//!
//! A file is read into plans (`file`, `plan`), which become the code of wires (`recipe`, `flow`). Its paths are checked
//! (`finder`, `suggest`) before the wires are connected (`load`), and followed anew for each message (`path`). `trails`
//! cuts loops. Messages are taken apart and built through serde (`value`, `shape`, `calls`), and `hidden`, `build` and
//! `spelt` see to it that serde's attributes change no value on the way.

mod build;
pub(crate) mod calls;
mod error;
mod file;
mod finder;
mod flow;
mod hidden;
mod load;
mod mistakes;
mod path;
mod plan;
pub(crate) mod recipe;
mod script;
mod shape;
mod spelt;
mod suggest;
mod trails;
mod value;

pub use error::{WiringError, WiringMistake};
pub(crate) use recipe::{FileWire, rebuild};

use crate::api::on_messenger_and_context;
use crate::model::id::ListenerId;

on_messenger_and_context! {
    "Wiring files"

    /// Connects the wires of a wiring file, and gives a group that owns them and is the sender of what they broadcast.
    ///
    /// It needs the feature `wiring`. The file names `save` messages by stable name, and listeners by path.
    /// A wire follows whoever has the path. `docs/wires.md` has its keys and limits.
    ///
    /// ```standalone_crate
    /// # use messenger::prelude::*;
    /// # use serde::{Deserialize, Serialize};
    /// #[derive(Message, Serialize, Deserialize)]
    /// #[message(save)]
    /// struct Hit { damage: u32 }
    ///
    /// #[derive(Message, Serialize, Deserialize)]
    /// #[message(save)]
    /// struct Hurt { amount: u32 }
    /// # struct Health(u32);
    /// # #[handler]
    /// # impl OnHurt for Health {
    /// #     fn _on_hurt(&mut self, hurt: &Hurt, _: &mut Context) { self.0 -= hurt.amount; }
    /// # }
    /// # let mut messenger = Messenger::new();
    ///
    /// let health = messenger.register(Health(10), ());
    /// messenger.set_key(health, "health")?;
    /// messenger.load_wiring(r#"
    ///     [[wire]]
    ///     on = "general.hit"
    ///     send = "general.hurt"
    ///     map = { amount = "message.damage * 2" }
    ///     to = "health"
    /// "#)?;
    /// messenger.broadcast(Hit { damage: 3 });
    /// assert_eq!(messenger[health].0, 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    /// ```
    /// # let text = "";
    /// // The wires last as long as the running listener.
    /// let rules = cx.load_wiring(text).unwrap();
    /// cx.set_owner(rules, cx.id()).unwrap();
    /// ```
    ///
    /// # Errors
    ///
    /// Lists every mistake in the file with its line and column, or says that it is too large. Nothing has changed.
    pub fn load_wiring(&mut self, text: &str) -> Result<ListenerId, WiringError> {
        let group = load::load(self.edit(), None, text);
        self.done(group)
    }

    /// As [`load_wiring`](Self::load_wiring), for one object, so that one file can wire every orc.
    ///
    /// Paths are relative to `owner`: `.` is the object itself, and a leading `/` starts at the root. A `from` left out
    /// means the object or its parts, and `from = "/"` any sender. The object owns the group, and is the sender of
    /// what the wires broadcast.
    ///
    /// # Errors
    ///
    /// As `load_wiring`, and if `owner` has been removed.
    pub fn load_wiring_in(&mut self, owner: impl Into<ListenerId>, text: &str) -> Result<ListenerId, WiringError> {
        let group = load::load(self.edit(), Some(owner.into()), text);
        self.done(group)
    }

    /// Replaces the wires that a file gave `group` with those of `text`, for the same object if there was one.
    ///
    /// They are new listeners: among equal priorities they run last, and they are late for sticky messages.
    ///
    /// # Errors
    ///
    /// As [`load_wiring`](Self::load_wiring), and if `group` has been removed or did not come from loading a file.
    /// The old wires then stay.
    pub fn reload_wiring(&mut self, group: impl Into<ListenerId>, text: &str) -> Result<(), WiringError> {
        let outcome = load::reload(self.edit(), group.into(), text);
        self.done(outcome)
    }
}
