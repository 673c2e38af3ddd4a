//! Sending from other threads, and from code with no messenger at hand.

use std::any::Any;
use std::collections::VecDeque;
use std::fmt;
use std::iter;
use std::panic::Location;
use std::sync::{Arc, Mutex};

use crate::error::{ClaimError, SendError};
use crate::id::ListenerId;
use crate::limits::Limits;
use crate::linking::Mark;
use crate::message::{Message, route_of};
use crate::origin::{Line, Origin};
use crate::state::{Parcel, State};
use crate::store::inbox::{Inbox, Slit, lock};
use crate::store::queue::Entry;

pub(crate) type Door = Arc<Slit<Box<dyn Parcel>>>;

/// Queues messages from any thread. Made by [`Messenger::remote`](crate::Messenger::remote) or [`global`].
///
/// Each thread's order is kept. Messages join the queue when the next `process` begins, and count towards
/// [`Limits::backlog`] meanwhile.
#[derive(Clone)]
pub struct Remote {
    /// The global remote has none of its own.
    door: Option<(Door, Mark)>,
}

/// A [`Remote`] that always exists. Its messages wait, up to the default [`Limits::backlog`], until a messenger calls
/// [`claim_global`](crate::Messenger::claim_global).
#[must_use]
pub const fn global() -> Remote {
    Remote { door: None }
}

struct Global {
    claimant: Option<Door>,
    unclaimed: VecDeque<Box<dyn Parcel>>,
}

static GLOBAL: Mutex<Global> = Mutex::new(Global { claimant: None, unclaimed: VecDeque::new() });

impl Remote {
    /// Queues a broadcast.
    ///
    /// # Errors
    ///
    /// Hands the message back if the messenger is full or gone.
    #[track_caller]
    pub fn enqueue<M: Message + Send>(&self, message: M) -> Result<(), SendError<M>> {
        self.send(None, message)
    }

    /// Queues a message for one listener and all that it owns.
    ///
    /// # Errors
    ///
    /// Hands the message back if the messenger is full or gone.
    #[track_caller]
    pub fn enqueue_to<M: Message + Send>(&self, target: impl Into<ListenerId>, message: M) -> Result<(), SendError<M>> {
        self.send(Some(target.into()), message)
    }

    #[track_caller]
    fn send<M: Message + Send>(&self, target: Option<ListenerId>, message: M) -> Result<(), SendError<M>> {
        let mail = Mail { message, target, line: Location::caller(), is_global: self.door.is_none() };
        let unwrap = |parcel: Box<dyn Parcel>| (parcel as Box<dyn Any>).downcast::<Mail<M>>().ok();
        self.post(Box::new(mail)).map_err(|error| error.map(|it| unwrap(it).expect("it is the same parcel").message))
    }

    pub(crate) fn post(&self, parcel: Box<dyn Parcel>) -> Result<(), SendError<Box<dyn Parcel>>> {
        if let Some((door, mark)) = &self.door {
            mark.check();
            return door.post(parcel).map(|()| door.doorbell.ring());
        }
        let mut global = lock(&GLOBAL);
        match global.claimant.clone() {
            Some(door) => {
                door.post(parcel)?;
                drop(global);
                door.doorbell.ring();
            }
            None if global.unclaimed.len() < Limits::DEFAULT.backlog => global.unclaimed.push_back(parcel),
            None => return Err(SendError::Full(parcel)),
        }
        Ok(())
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Remote").field("global", &self.door.is_none()).finish()
    }
}

struct Mail<M> {
    message: M,
    target: Option<ListenerId>,
    line: Line,
    is_global: bool,
}

impl<M: Message + Send> Parcel for Mail<M> {
    fn enqueue(self: Box<Self>, state: &mut State) {
        let entry =
            Entry { sent_at: state.main_time(), route: route_of::<M>(), address: state.address_to(self.target) };
        let origin = state.watch.records.then_some(Origin::outside(self.line));
        state.put_admitted(entry, self.message, origin);
    }

    fn is_global(&self) -> bool {
        self.is_global
    }
}

impl State {
    pub(crate) fn door(&mut self) -> Door {
        let door = self.inbox.get_or_insert_with(|| Inbox::new(Arc::clone(&self.doorbell))).slit.clone();
        self.queue.set_express_limit(0);
        self.publish_room();
        door
    }

    pub(crate) fn remote(&mut self) -> Remote {
        Remote { door: Some((self.door(), Mark::here())) }
    }

    pub(crate) fn claim_global(&mut self) -> Result<(), ClaimError> {
        let (door, mut global) = (self.door(), lock(&GLOBAL));
        if !Arc::ptr_eq(global.claimant.get_or_insert_with(|| door.clone()), &door) {
            return Err(ClaimError);
        }
        std::mem::take(&mut global.unclaimed).into_iter().for_each(|parcel| door.forward(parcel));
        Ok(())
    }

    /// Frees the claim, if it is ours. Global messages that never joined the queue wait for the next claimant.
    pub(crate) fn release_global(&mut self) {
        let Some(inbox) = &self.inbox else { return };
        let mut global = lock(&GLOBAL);
        if global.claimant.take_if(|claimant| Arc::ptr_eq(claimant, &inbox.slit)).is_some() {
            let parcels = iter::from_fn(|| inbox.take()).take(inbox.waiting());
            let (theirs, _ours): (VecDeque<_>, _) = parcels.partition(|parcel| parcel.is_global());
            global.unclaimed = theirs;
            // Dropping our own parcels runs users' code, which may send to the global remote.
            drop(global);
        }
    }
}
