//! Sending from other threads, and from code with no messenger at hand.

use std::any::Any;
use std::collections::VecDeque;
use std::panic::Location;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::{fmt, mem};

use crate::kernel::{Backlog, Inbox, Kernel, Wakeups, lock};
use crate::linking::Mark;
use crate::model::error::{ClaimError, SendError};
use crate::model::limits::Limits;
use crate::model::message::{AnyMessage, Message};
use crate::model::origin::CallSite;
use crate::model::target::Target;

/// A message from another thread.
struct Mail {
    message: Box<dyn AnyMessage + Send>,
    target: Option<Target>,
    line: CallSite,
    /// Whether it was sent through the global remote.
    is_global: bool,
}

/// The end of a messenger's channel that remotes share.
struct Outlet {
    sender: Sender<Mail>,
    backlog: Arc<Backlog>,
    wakeups: Arc<Wakeups>,
}

impl Outlet {
    /// Leaves it to the caller to wake the loop, which must be done under no lock.
    fn post(&self, mail: Mail) -> Result<(), SendError<Mail>> {
        if !self.backlog.admit() {
            return Err(SendError::Full(mail));
        }
        self.sender.send(mail).map_err(|refused| SendError::Gone(refused.0))
    }
}

/// The messenger's end.
struct Mailbox {
    receiver: Receiver<Mail>,
    outlet: Arc<Outlet>,
}

impl Mailbox {
    fn outlet(kernel: &mut Kernel) -> Arc<Outlet> {
        let mailbox = kernel.find_extension::<Self>().unwrap_or_else(|| {
            let ((sender, receiver), backlog) = (mpsc::channel(), kernel.share_backlog());
            let outlet = Arc::new(Outlet { sender, backlog, wakeups: Arc::clone(kernel.wakeups()) });
            let mailbox = kernel.extension_or(|| Self { receiver, outlet });
            kernel.add_inbox(Rc::<Self>::clone(&mailbox));
            mailbox
        });
        Arc::clone(&mailbox.outlet)
    }

    fn take(&self) -> impl Iterator<Item = Mail> {
        let backlog = &self.outlet.backlog;
        self.receiver.try_iter().take(backlog.incoming()).inspect(|_| backlog.arrive())
    }
}

impl Inbox for Mailbox {
    fn has_mail(&self) -> bool {
        self.outlet.backlog.incoming() > 0
    }

    fn unload(&self, kernel: &mut Kernel) {
        for Mail { message, target, line, .. } in self.take() {
            let address = kernel.address(message.message_type().route, target);
            kernel.enqueue_boxed(address, message, line);
        }
    }
}

/// Frees the claim, if it is ours. Global messages that never joined the queue wait for the next claimant.
impl Drop for Mailbox {
    fn drop(&mut self) {
        let mut global = lock(&GLOBAL);
        let mut ours = VecDeque::new();
        if global.claimant.take_if(|claimant| Arc::ptr_eq(claimant, &self.outlet)).is_some() {
            (global.unclaimed, ours) = self.take().partition(|mail| mail.is_global);
        }
        // Every later message gets past the count, so that it is told `Gone` and not `Full`.
        self.outlet.backlog.set_limit(usize::MAX);
        // Dropping our own messages runs users' code, which may send to the global remote.
        drop((global, ours));
    }
}

/// Queues messages from any thread. Made by [`Messenger::remote`](crate::Messenger::remote) or [`global`].
///
/// Each thread's order is kept. Messages join the queue when the next `process` begins, and count towards
/// [`Limits::backlog`] meanwhile.
#[derive(Clone)]
pub struct Remote {
    /// The global remote has none of its own.
    outlet: Option<(Arc<Outlet>, Mark)>,
}

/// A [`Remote`] that always exists. Its messages wait, up to the default [`Limits::backlog`], until a messenger calls
/// [`claim_global`](crate::Messenger::claim_global).
#[must_use]
pub const fn global() -> Remote {
    Remote { outlet: None }
}

struct Global {
    claimant: Option<Arc<Outlet>>,
    unclaimed: VecDeque<Mail>,
}

static GLOBAL: Mutex<Global> = Mutex::new(Global { claimant: None, unclaimed: VecDeque::new() });

impl Remote {
    pub(crate) fn to(kernel: &mut Kernel) -> Self {
        Self { outlet: Some((Mailbox::outlet(kernel), Mark::here())) }
    }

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
    pub fn enqueue_to<M: Message + Send>(&self, target: impl Into<Target>, message: M) -> Result<(), SendError<M>> {
        self.send(Some(target.into()), message)
    }

    #[track_caller]
    fn send<M: Message + Send>(&self, target: Option<Target>, message: M) -> Result<(), SendError<M>> {
        let mail =
            Mail { message: Box::new(message), target, line: Location::caller(), is_global: self.outlet.is_none() };
        let unwrap = |mail: Mail| *(mail.message as Box<dyn Any>).downcast().expect("it is the same message");
        self.post(mail).map_err(|error| error.map(unwrap))
    }

    fn post(&self, mail: Mail) -> Result<(), SendError<Mail>> {
        if let Some((outlet, mark)) = &self.outlet {
            mark.check();
            return outlet.post(mail).map(|()| outlet.wakeups.wake_loop());
        }
        let mut global = lock(&GLOBAL);
        match global.claimant.clone() {
            Some(outlet) => {
                outlet.post(mail)?;
                drop(global);
                outlet.wakeups.wake_loop();
            }
            None if global.unclaimed.len() < Limits::DEFAULT.backlog => global.unclaimed.push_back(mail),
            None => return Err(SendError::Full(mail)),
        }
        Ok(())
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Remote").field("global", &self.outlet.is_none()).finish()
    }
}

pub(crate) fn claim_global(kernel: &mut Kernel) -> Result<(), ClaimError> {
    let (outlet, mut global) = (Mailbox::outlet(kernel), lock(&GLOBAL));
    if !Arc::ptr_eq(global.claimant.get_or_insert_with(|| Arc::clone(&outlet)), &outlet) {
        return Err(ClaimError);
    }
    for mail in mem::take(&mut global.unclaimed) {
        outlet.backlog.force();
        outlet.sender.send(mail).ok();
    }
    Ok(())
}
