//! Saving clocks, timers and messages, and restoring them.
//!
//! `capture` writes the records of `format`. Restoring has two steps, so that it is all or nothing: `check` turns
//! records into a plan and changes nothing, and `apply` carries that out and cannot fail.

mod apply;
mod capture;
mod capture_clocks;
mod capture_tasks;
mod check;
mod check_clocks;
mod check_tasks;
mod clock_name;
mod fate;
mod file;
mod first;
mod format;
mod left_out;
mod paths;
mod payloads;
mod plan;

use std::panic::Location;

pub use file::Snapshot;

use super::error::{RestoreError, SaveError};
use crate::api::Messenger;
use crate::kernel::Role;
use crate::model::id::ListenerId;

/// # Snapshots
impl Messenger {
    /// Saves the clocks, and every timer, queued message and sticky value of a `#[message(save)]` type. It needs the
    /// feature `serde`.
    ///
    /// Listeners are the game's to save. The snapshot names them by their [paths](Self::path), and lists the
    /// transient things that it has [left out](Snapshot::left_out).
    ///
    /// ```standalone_crate
    /// # use messenger::prelude::*;
    /// # use std::time::Duration;
    /// #[derive(Message, serde::Serialize, serde::Deserialize)]
    /// #[message(save)]
    /// struct Stab { damage: u32 }
    ///
    /// let mut today = Messenger::new();
    /// let orc = today.group();
    /// today.set_key(orc, "orc")?;
    /// today.schedule(Stab { damage: 4 }, Timer::after(Duration::from_secs(3)).owner(orc));
    /// let snapshot = today.save()?;
    ///
    /// let mut tomorrow = Messenger::new();
    /// let orc = tomorrow.group();
    /// tomorrow.set_key(orc, "orc")?;
    /// tomorrow.restore(&snapshot)?;
    /// assert_eq!(tomorrow.next_due(), Some(Duration::from_secs(3)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a timer, a message or a task waits that is neither saved nor transient. If an owner, a target, the listener
    /// of an own clock or an id inside a message has no key. If a message cannot be written or read back, if two
    /// `save` types have one stable name, or if a pending message's name is another's alias.
    pub fn save(&self) -> Result<Snapshot, SaveError> {
        capture::snapshot(&self.kernel, None)
    }

    /// Saves one object, for [`restore_owned`](Self::restore_owned): the timers and own clocks of `id` and of all that
    /// it owns, and the timers and queued messages that are addressed to any of them.
    ///
    /// Paths inside the object are relative to it, so it needs no key itself and can be restored under another.
    ///
    /// ```standalone_crate
    /// # use messenger::prelude::*;
    /// # use std::time::Duration;
    /// # #[derive(Message, serde::Serialize, serde::Deserialize)]
    /// # #[message(save)]
    /// # struct Stab;
    /// let mut messenger = Messenger::new();
    /// let (orc, twin) = (messenger.group(), messenger.group());
    /// messenger.schedule(Stab, Timer::after(Duration::from_secs(3)).owner(orc));
    /// let snapshot = messenger.save_owned(orc)?;
    /// messenger.restore_owned(twin, &snapshot)?;
    /// assert_eq!(messenger.timers(Timers::of(twin)).count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`save`](Self::save), or if `id` is stale.
    pub fn save_owned(&self, id: impl Into<ListenerId>) -> Result<Snapshot, SaveError> {
        capture::snapshot(&self.kernel, Some(id.into()))
    }

    /// Replaces all that [`save`](Self::save) would save with what `snapshot` holds. Register and key the listeners
    /// first.
    ///
    /// The replaced timers' ids go stale, and transient timers and tasks keep their remaining time. Nothing is
    /// delivered here: sticky values are replayed to transient listeners at the start of the next delivering call.
    ///
    /// # Errors
    ///
    /// If the snapshot is damaged or of another format, or names a message or a path that does not exist, or if
    /// something waits that is neither saved nor transient. The error lists every cause, and nothing has changed.
    #[track_caller]
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), RestoreError> {
        self.restore_to(None, snapshot)
    }

    /// Replaces what [`save_owned`](Self::save_owned) would save for `id` with what `snapshot` holds. It makes missing
    /// clocks, and changes none but the object's own.
    ///
    /// # Errors
    ///
    /// As for [`restore`](Self::restore), or if `id` is stale.
    #[track_caller]
    pub fn restore_owned(&mut self, id: impl Into<ListenerId>, snapshot: &Snapshot) -> Result<(), RestoreError> {
        self.restore_to(Some(id.into()), snapshot)
    }

    #[track_caller]
    fn restore_to(&mut self, object: Option<ListenerId>, snapshot: &Snapshot) -> Result<(), RestoreError> {
        // A listener whose guard has been dropped must be gone before any path is looked up.
        self.edit().tidy();
        let records = snapshot.records()?;
        let tasks = self.kernel.editor().kind_of_role(Role::Task);
        let plan = check::plan(&self.kernel, object, (&records, snapshot.version()), tasks, Location::caller())?;
        apply::apply(&mut self.kernel, plan, Location::caller());
        self.done(Ok(()))
    }
}
