//! Describing a bridge, and attaching it.

use std::cell::RefCell;
use std::panic::Location;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::{fmt, fs};

use async_nats::ConnectOptions;

use super::address;
use super::attached::AttachedBridge;
use super::dialling::Dialling;
use super::error::BridgeError;
use super::export::Exporter;
use super::import::{Importer, Imports};
use super::intake::Intake;
use super::outbox::Outbox;
use super::reporter::{BridgeCounts, Reporter};
use super::subjects::Subjects;
use super::tls::TlsFiles;
use super::worker::Worker;
use crate::api::Messenger;
use crate::kernel::{Context, Role};
use crate::model::category::{Categories, CategorySet};
use crate::model::id::Id;
use crate::model::message::AnyMessage;

const MIB: usize = 1024 * 1024;

/// Carries broadcasts to and from other processes, through a [NATS](https://nats.io) server.
///
/// A `save` message crosses as JSON on the subject `<prefix>.<stable name>`. The bridge has a thread of its own, so the
/// program needs no async runtime and a frame never waits for the network. Delivery is **at most once**: what is on
/// its way when a connection breaks is lost. Whatever the bridge itself refuses is a
/// [`Fault::Network`](crate::Fault::Network), which never panics.
///
/// ```no_run
/// use messenger::{Bridge, prelude::*};
///
/// #[derive(Category)]
/// struct Combat;
///
/// #[derive(Message, serde::Serialize, serde::Deserialize)]
/// #[message(category = Combat, save)]
/// struct Kill { by: String }
///
/// let mut messenger = Messenger::new();
/// let bridge = Bridge::new("nats://127.0.0.1:4222").prefix("arena").export(Combat).attach(&mut messenger)?;
/// messenger.broadcast(Kill { by: "orc".into() }); // `{"by":"orc"}` on `arena.combat.kill`
/// messenger[bridge].close(std::time::Duration::from_secs(2))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use = "a bridge does nothing until it is attached"]
pub struct Bridge {
    url: String,
    prefix: String,
    exports: Vec<CategorySet>,
    imports: Vec<CategorySet>,
    buffer: usize,
    max_payload: usize,
    options: ConnectOptions,
    credentials: Option<PathBuf>,
    requires_tls: bool,
    tls_files: TlsFiles,
}

impl Bridge {
    /// A bridge to the server at `url`, such as `nats://127.0.0.1:4222` or `tls://nats.example.com`. The servers of a
    /// cluster are separated by commas.
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            prefix: "messenger".to_owned(),
            exports: Vec::new(),
            imports: Vec::new(),
            buffer: 64 * MIB,
            max_payload: MIB,
            options: ConnectOptions::new(),
            credentials: None,
            requires_tls: false,
            tls_files: TlsFiles::default(),
        }
    }

    /// Sets how every subject begins: one or more words joined by dots. The default is `messenger`.
    pub fn prefix(self, prefix: impl Into<String>) -> Self {
        Self { prefix: prefix.into(), ..self }
    }

    /// Publishes the broadcasts of `save` messages in `categories`, but for those that a bridge imported. Calls add up.
    pub fn export(mut self, categories: impl Categories) -> Self {
        self.exports.push(CategorySet::of(categories));
        self
    }

    /// Queues the `save` messages in `categories` that others publish. Calls add up.
    pub fn import(mut self, categories: impl Categories) -> Self {
        self.imports.push(CategorySet::of(categories));
        self
    }

    /// Sets how many bytes may wait in each direction. A message takes its payload and 32 more. The default is 64 MiB.
    pub fn buffer(self, bytes: usize) -> Self {
        Self { buffer: bytes, ..self }
    }

    /// Sets the size of the largest payload that is imported. The default is 1 MiB, as the server's own is.
    pub fn max_payload(self, bytes: usize) -> Self {
        Self { max_payload: bytes, ..self }
    }

    /// Names the connection in the server's logs and monitoring.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { options: self.options.name(name.into()), ..self }
    }

    /// Signs in with a token.
    pub fn token(self, token: impl Into<String>) -> Self {
        Self { options: self.options.token(token.into()), ..self }
    }

    /// Signs in with a user's name and password.
    pub fn user_and_password(self, user: impl Into<String>, password: impl Into<String>) -> Self {
        Self { options: self.options.user_and_password(user.into(), password.into()), ..self }
    }

    /// Signs in with the seed of an NKey.
    pub fn nkey(self, seed: impl Into<String>) -> Self {
        Self { options: self.options.nkey(seed.into()), ..self }
    }

    /// Signs in with a `.creds` file, which holds a JWT and its seed.
    pub fn credentials_file(self, path: impl Into<PathBuf>) -> Self {
        Self { credentials: Some(path.into()), ..self }
    }

    /// Connects over TLS or not at all, as a `tls://` URL does.
    pub fn require_tls(self) -> Self {
        Self { requires_tls: true, ..self }
    }

    /// Requires TLS, and trusts the authorities in this PEM file in place of the system's.
    pub fn root_certificates(mut self, path: impl Into<PathBuf>) -> Self {
        self.tls_files.roots.push(path.into());
        self.require_tls()
    }

    /// Requires TLS, and shows the server the certificate in these PEM files.
    pub fn client_certificate(mut self, certificate: impl Into<PathBuf>, key: impl Into<PathBuf>) -> Self {
        self.tls_files.identity = Some((certificate.into(), key.into()));
        self.require_tls()
    }

    /// Makes the bridge a listener of `messenger`, and starts its thread. It does not wait for the server: exports are
    /// buffered until [`BridgeConnected`](crate::BridgeConnected), and a failure to connect is a fault.
    ///
    /// # Errors
    ///
    /// If the URL or the prefix is invalid, a file cannot be used, a category has no `save` message, or a message that
    /// would cross shares its stable name with another.
    #[track_caller]
    #[expect(clippy::missing_panics_doc, reason = "a tap can listen to any category")]
    pub fn attach(self, messenger: &mut Messenger) -> Result<Id<AttachedBridge>, BridgeError> {
        let subjects = Arc::new(Subjects::new(&self.prefix, &self.exports, &self.imports)?);
        let dialling = self.dialling()?;
        let (outbox, counts) = (Arc::new(Outbox::new(self.buffer)), Arc::<BridgeCounts>::default());
        let bridge = messenger.register(AttachedBridge { outbox: outbox.clone(), counts: counts.clone() }, ());
        let (kernel, reporter) = (messenger.edit(), Reporter { bridge: bridge.into(), counts });

        let importer = Arc::new(Importer {
            intake: Mutex::new(Intake::new(self.buffer)),
            subjects: subjects.clone(),
            reporter: reporter.clone(),
            wakeups: kernel.wakeups().clone(),
            attached_at: Location::caller(),
        });
        kernel.add_inbox(Rc::new(Imports(importer.clone())));
        let mut exporter = Exporter { subjects: subjects.clone(), outbox: outbox.clone(), reporter, scratch: vec![] };
        let see = move |message: &dyn AnyMessage, _, cx: &mut Context<'_>| exporter.see(message, &mut cx.kernel);
        let owner = kernel.nodes().live(bridge.into());
        let tap = kernel.editor().add_tap(Role::Tap, owner, CategorySet::of(()), Rc::new(RefCell::new(see)));
        for &categories in &self.exports {
            kernel.listening().listen(tap, categories).expect("a tap can listen to any category");
        }

        if let Err(source) = (Worker { dialling, subjects, outbox, importer, max_payload: self.max_payload }).spawn() {
            messenger.remove(bridge);
            return Err(BridgeError::Thread { source });
        }
        Ok(bridge)
    }

    fn dialling(&self) -> Result<Dialling, BridgeError> {
        let servers = address::parse_all(&self.url)?;
        self.tls_files.check()?;
        let mut options = self.options.clone();
        if let Some(path) = &self.credentials {
            let signed_in = fs::read_to_string(path).and_then(|text| options.credentials(&text));
            options = signed_in.map_err(|source| BridgeError::File { path: path.clone(), source })?;
        }
        Ok(Dialling { servers, options, requires_tls: self.requires_tls, tls_files: self.tls_files.clone() })
    }
}

/// Leaves out the URL and the options, which may hold secrets.
impl fmt::Debug for Bridge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bridge").field("prefix", &self.prefix).finish_non_exhaustive()
    }
}
