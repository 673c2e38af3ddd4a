//! Saving clocks, timers and messages, and restoring them.
//!
//! `capture` writes the records of `format`. Restoring has two steps, so that it is all or nothing: `check` turns
//! records into a plan and changes nothing, and `apply` carries that out and cannot fail.

#[cfg(any())]
mod apply;
#[cfg(any())]
mod capture;
#[cfg(any())]
mod check;
mod file;
mod format;
#[cfg(any())]
mod left_out;
#[cfg(any())]
mod paths;
#[cfg(any())]
mod payloads;
#[cfg(any())]
mod plan;

pub use file::Snapshot;

#[cfg(any())]
impl Messenger {
    /// Saves the clocks, and every timer, queued message and sticky value of a `#[message(save)]` type. It needs the
    /// feature `serde`.
    ///
    /// Listeners are the game's to save. The snapshot names them by their [paths](Self::path), and says what it has
    /// [left out](Snapshot::left_out).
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
    /// If an owner, a target or an id inside a message has no key, if a message cannot be written or read back, if
    /// two `save` types have one stable name, or if a pending message's name is another's alias.
    pub fn save(&self) -> Result<Snapshot, SaveError> {
        capture::messenger(&self.state)
    }

    /// Saves only the timers of `id` and of all that it owns, for [`restore_owned`](Self::restore_owned).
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
        capture::object(&self.state, id.into())
    }

    /// Replaces all that [`save`](Self::save) would save with what `snapshot` holds. Register and key the listeners
    /// first.
    ///
    /// The replaced timers' ids go stale, and other timers and tasks keep their remaining time. Nothing is delivered
    /// here: sticky values are replayed at the start of the next delivering call.
    ///
    /// # Errors
    ///
    /// If the snapshot is damaged or of another format, or names a message or a path that does not exist. The error
    /// lists every cause, and nothing has changed.
    #[track_caller]
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), RestoreError> {
        self.restore_to(None, snapshot)
    }

    /// Replaces the timers that [`save_owned`](Self::save_owned) would save for `id` with those in `snapshot`. It makes
    /// missing clocks, and changes no clock's time, speed or pause.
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
        self.state.tidy();
        let plan = check::plan(&self.state, object, snapshot)?;
        self.state.apply(plan, Location::caller());
        self.done(Ok(()))
    }
}
