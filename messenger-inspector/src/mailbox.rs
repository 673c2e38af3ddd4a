//! Commands on their way from the server's threads to the game's. The game's end never waits.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{AcqRel, Relaxed, Release};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use crate::command::{Command, Reply};

const CAPACITY: usize = 32;
/// How long a request waits for the game's next frame.
const PATIENCE: Duration = Duration::from_secs(5);

pub(crate) fn open() -> (Asker, Mailbox) {
    let ((sender, receiver), has_mail) = (mpsc::sync_channel(CAPACITY), Arc::<AtomicBool>::default());
    (Asker { sender, has_mail: Arc::clone(&has_mail) }, Mailbox { receiver, has_mail })
}

pub(crate) struct Job {
    command: Command,
    reply: SyncSender<Reply>,
    /// Set by the game as it begins, or by the asker as it gives up, so that a refused command never runs later.
    is_claimed: Arc<AtomicBool>,
}

impl Job {
    pub(crate) fn answer(self, run: impl FnOnce(Command) -> Reply) {
        if !self.is_claimed.swap(true, AcqRel) {
            self.reply.try_send(run(self.command)).ok();
        }
    }
}

pub(crate) struct Asker {
    sender: SyncSender<Job>,
    has_mail: Arc<AtomicBool>,
}

impl Asker {
    /// Gives `None` if the game has not taken the command in time.
    pub(crate) fn ask(&self, command: Command) -> Option<Reply> {
        let ((reply, replies), is_claimed) = (mpsc::sync_channel(1), Arc::<AtomicBool>::default());
        self.sender.try_send(Job { command, reply, is_claimed: Arc::clone(&is_claimed) }).ok()?;
        self.has_mail.store(true, Release);
        replies.recv_timeout(PATIENCE).ok().or_else(|| is_claimed.swap(true, AcqRel).then(|| replies.recv().ok())?)
    }
}

pub(crate) struct Mailbox {
    receiver: Receiver<Job>,
    has_mail: Arc<AtomicBool>,
}

impl Mailbox {
    #[inline]
    pub(crate) fn has_mail(&self) -> bool {
        self.has_mail.load(Relaxed)
    }

    pub(crate) fn next(&self) -> Option<Job> {
        // Lowered before the look, so that a job which arrives meanwhile raises it again.
        self.has_mail.swap(false, AcqRel);
        self.receiver.try_recv().ok().inspect(|_| self.has_mail.store(true, Relaxed))
    }
}
