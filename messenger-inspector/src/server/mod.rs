//! The socket and its threads: one that accepts, and one for each of a bounded number of connections.

mod http;
mod site;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use self::site::Site;
use crate::mailbox::Asker;

/// Further connections are closed at once.
const MOST_CONNECTIONS: usize = 32;

pub(crate) struct Server {
    url: String,
    address: SocketAddr,
    is_closing: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    pub(crate) fn start(port: u16, asker: Asker) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            io::Error::new(error.kind(), format!("the inspector cannot listen on 127.0.0.1:{port}: {error}"))
        })?;
        let address = listener.local_addr()?;
        let (site, is_closing) = (Arc::new(Site::new(address.port(), asker)?), Arc::<AtomicBool>::default());
        let (url, closing) = (site.url(), Arc::clone(&is_closing));
        let thread = named_thread().spawn(move || accept(&listener, &site, &closing))?;
        Ok(Self { url, address, is_closing, thread: Some(thread) })
    }

    pub(crate) fn url(&self) -> &str {
        &self.url
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.is_closing.store(true, Ordering::SeqCst);
        // Only a connection wakes a thread that waits in `accept`.
        if TcpStream::connect_timeout(&self.address, Duration::from_millis(200)).is_ok() {
            self.thread.take().map(JoinHandle::join);
        }
    }
}

fn named_thread() -> thread::Builder {
    thread::Builder::new().name("messenger-inspector".to_owned())
}

fn accept(listener: &TcpListener, site: &Arc<Site>, is_closing: &AtomicBool) {
    for stream in listener.incoming().take_while(|_| !is_closing.load(Ordering::SeqCst)) {
        match stream {
            // This thread has one share of the site, and each connection another.
            Ok(stream) if Arc::strong_count(site) <= MOST_CONNECTIONS => {
                let site = Arc::clone(site);
                named_thread().spawn(move || http::serve(stream, |request| site.respond(request))).ok();
            }
            Ok(_) => {}
            // Such as having no file descriptors left, which may pass.
            Err(_) => thread::sleep(Duration::from_millis(50)),
        }
    }
}
