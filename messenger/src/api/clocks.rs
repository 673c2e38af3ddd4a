//! Clocks.

use super::on_messenger_and_context;
use crate::kernel::Clock;
use crate::model::id::{ClockId, ListenerId};

on_messenger_and_context! {
    "Clocks"

    /// Makes a clock, or finds the one with this name. Clocks advance in the order they were made.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # use std::time::Duration;
    /// # let mut messenger = Messenger::new();
    /// let ui = messenger.add_clock("ui");
    /// messenger.clock_mut(ClockId::MAIN).pause();
    /// messenger.advance(Duration::from_secs(1));
    /// assert_eq!(messenger.clock(ClockId::MAIN).now(), Duration::ZERO);
    /// assert_eq!(messenger.clock(ui).now(), Duration::from_secs(1));
    /// ```
    /// ```
    /// let fight = cx.add_clock("fight");
    /// cx.schedule(Hit(5), Timer::every(Duration::from_secs(1)).to(target).on(fight));
    /// ```
    pub fn add_clock(&mut self, name: impl AsRef<str>) -> ClockId {
        let clock = self.edit().editor().add_clock(name.as_ref(), false);
        self.kernel.clocks().id(clock)
    }

    /// As [`add_clock`](Self::add_clock), for a clock that is never saved or rewound, such as a menu's.
    pub fn add_transient_clock(&mut self, name: impl AsRef<str>) -> ClockId {
        let clock = self.edit().editor().add_clock(name.as_ref(), true);
        self.kernel.clocks().id(clock)
    }

    /// Makes or finds a named clock, and nests it in `parent`: it runs at that one's speed times its own, and stops when
    /// that does.
    ///
    /// # Panics
    ///
    /// If `parent` belongs to another messenger, or the clock would be nested in itself.
    #[track_caller]
    pub fn add_clock_in(&mut self, parent: ClockId, name: impl AsRef<str>) -> ClockId {
        self.edit().editor().add_clock_in(parent, name.as_ref())
    }

    /// Finds or makes a listener's own clock, by which it alone can be slowed, hastened or stunned.
    ///
    /// The clock is nested in the one that the listener had, and starts at that one's reading. It is the default for the
    /// listener and its parts, whose running timers and sleeps move to it, and it ends with the listener.
    ///
    /// ```
    /// # use messenger::prelude::*;
    /// # use std::time::Duration;
    /// # #[derive(Message, Clone)] struct Stab;
    /// # let mut messenger = Messenger::new();
    /// let (orc, stabs) = (messenger.group(), messenger.probe::<Stab>());
    /// messenger.schedule(Stab, Timer::every(Duration::from_secs(1)).owner(orc));
    /// let clock = messenger.own_clock(orc);
    /// messenger.clock_mut(clock).pause_for(Duration::from_secs(2));
    /// messenger.advance(Duration::from_secs(5));
    /// assert_eq!(stabs.len(), 3);
    /// ```
    /// ```
    /// let stunned = cx.own_clock(target);
    /// cx.clock_mut(stunned).pause_for(Duration::from_secs(2));
    /// ```
    pub fn own_clock(&mut self, id: impl Into<ListenerId>) -> ClockId {
        self.edit().editor().own_clock(id.into())
    }

    /// Ends a clock, and says whether it existed. Its timers, listeners and nested clocks pass to its parent, or to the
    /// main clock, which itself cannot be removed.
    ///
    /// # Panics
    ///
    /// If it belongs to another messenger.
    #[track_caller]
    pub fn remove_clock(&mut self, id: ClockId) -> bool {
        self.edit().timing().remove_clock(id)
    }

    /// A clock.
    ///
    /// # Panics
    ///
    /// If it belongs to another messenger.
    #[must_use]
    #[track_caller]
    pub fn clock(&self, id: ClockId) -> &Clock {
        self.kernel.time().shown(self.kernel.clocks().find(id))
    }

    /// A clock, to pause or to give another speed.
    ///
    /// # Panics
    ///
    /// If it belongs to another messenger.
    #[must_use]
    #[track_caller]
    pub fn clock_mut(&mut self, id: ClockId) -> &mut Clock {
        self.edit().timing().clock_mut(id)
    }

    /// Makes `clock` the default for a listener and all that it owns. The timers and sleeps that took their clock by
    /// default move with it. If the listener has its own clock, that is nested in `clock`.
    ///
    /// # Panics
    ///
    /// If the clock belongs to another messenger, or is nested in the listener's own.
    #[track_caller]
    pub fn set_clock(&mut self, id: impl Into<ListenerId>, clock: ClockId) {
        self.edit().editor().set_clock(id.into(), clock);
    }
}
