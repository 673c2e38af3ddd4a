//! The game's handle: it starts the server, and has a session for as long as a page keeps asking.

use std::io::{self, Write};
use std::time::{Duration, Instant};
use std::{fmt, iter};

use messenger::Messenger;

use crate::mailbox::{self, Mailbox};
use crate::server::Server;
use crate::session::Session;

/// After this long with no request the page counts as closed.
const LEASE: Duration = Duration::from_secs(3);
/// A frame answers one command, and then more only until this much time has gone.
const BUDGET: Duration = Duration::from_millis(2);

/// Serves the page on loopback, until it is dropped. It stays on the messenger's thread, and follows one messenger.
pub struct Inspector {
    server: Server,
    mailbox: Mailbox,
    /// With the time of the page's latest request.
    session: Option<(Box<Session>, Instant)>,
    may_expire: bool,
}

impl Inspector {
    /// Starts on a free port, and prints the page's URL to stderr.
    ///
    /// # Errors
    ///
    /// If the system gives no socket, thread or random bytes.
    pub fn start() -> io::Result<Self> {
        Self::start_on(0)
    }

    /// Starts on this port of `127.0.0.1`, and prints the page's URL to stderr.
    ///
    /// # Errors
    ///
    /// As for [`start`](Self::start), or if the port is in use.
    pub fn start_on(port: u16) -> io::Result<Self> {
        let (asker, mailbox) = mailbox::open();
        let server = Server::start(port, asker)?;
        writeln!(io::stderr(), "messenger inspector: {}", server.url()).ok();
        Ok(Self { server, mailbox, session: None, may_expire: true })
    }

    /// The page's address. Whoever has it, on this machine, can read and change the game.
    #[must_use]
    pub fn url(&self) -> &str {
        self.server.url()
    }

    /// Whether a page is open, as of the latest [`frame`](Self::frame). A short game can wait for that.
    #[must_use]
    pub fn is_watched(&self) -> bool {
        self.session.is_some()
    }

    /// For tests, in which a stalled machine must not look like a page that has closed.
    #[doc(hidden)]
    pub fn __set_may_expire(&mut self, may_expire: bool) {
        self.may_expire = may_expire;
    }

    /// Call this once a frame, before the game's update. It gives `false` while the page has paused the game: skip the
    /// update then, and go on drawing. It never waits for the browser.
    #[inline]
    #[must_use = "skip the game's update when this is `false`, or the page cannot pause it"]
    pub fn frame(&mut self, messenger: &mut Messenger) -> bool {
        self.session.is_none() && !self.mailbox.has_mail() || self.attend(messenger)
    }

    #[cold]
    fn attend(&mut self, messenger: &mut Messenger) -> bool {
        if let Some((session, _)) = &mut self.session {
            session.end_frame(messenger);
        }
        let began = Instant::now();
        for job in iter::from_fn(|| self.mailbox.next()) {
            let (session, asked) = self.session.get_or_insert_with(|| (Box::new(Session::new(messenger)), began));
            job.answer(|command| session.run(command, messenger));
            *asked = Instant::now();
            // A step is played before the next command sees the game.
            if *asked - began > BUDGET || session.is_stepping() {
                break;
            }
        }
        if let Some((mut session, _)) = self.session.take_if(|(_, asked)| self.may_expire && asked.elapsed() > LEASE) {
            session.leave(messenger);
        }
        self.session.as_mut().is_none_or(|(session, _)| session.begin_frame())
    }
}

impl fmt::Debug for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspector").field("is_watched", &self.is_watched()).finish_non_exhaustive()
    }
}
