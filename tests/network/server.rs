//! A `nats-server` of one's own, on a free loopback port.

use std::io::{BufRead, BufReader};
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fs, mem, thread};

use tokio::net::TcpSocket;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Server {
    pub port: u16,
    pub folder: PathBuf,
    process: Option<Child>,
    /// The lines of its log that have yet to be read.
    log: Receiver<String>,
}

impl Server {
    pub fn start() -> Self {
        Self::with_config("")
    }

    pub fn with_config(config: &str) -> Self {
        let mut server = Self::unstarted();
        server.launch(config);
        server
    }

    /// Two servers of a cluster. `config` is given the folder of each.
    pub fn pair(config: impl Fn(&Path) -> String) -> (Self, Self) {
        let ports = [reserve_port(), reserve_port()];
        let start = |own: usize| {
            let mut server = Self::unstarted();
            let (listen, route) = (ports[own], ports[1 - own]);
            let cluster = format!(r#"name: arena, listen: "127.0.0.1:{listen}", routes: ["nats://127.0.0.1:{route}"]"#);
            server.launch(&format!("cluster {{ {cluster} }}\n{}", config(&server.folder)));
            server
        };
        (start(0), start(1))
    }

    /// It has a port, which refuses connections, and a folder for the files that its configuration will name.
    pub fn unstarted() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        let name = format!("nats-{}-{}", process::id(), NEXT.fetch_add(1, Relaxed));
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&folder).unwrap();
        Self { port: reserve_port(), folder, process: None, log: mpsc::channel().1 }
    }

    pub fn launch(&mut self, config: &str) {
        self.configure(config);
        let spawn = |program| {
            Command::new(program).args(["-c", "server.conf"]).current_dir(&self.folder).stderr(Stdio::piped()).spawn()
        };
        // Debian puts it where only root's PATH looks.
        let spawned = spawn("nats-server").or_else(|_| spawn("/usr/sbin/nats-server"));
        let process = self.process.insert(spawned.unwrap_or_else(|error| {
            panic!("these tests need the program `nats-server` ({error}): install it, as by `apt install nats-server`")
        }));
        let (lines, (sender, log)) = (BufReader::new(process.stderr.take().unwrap()).lines(), mpsc::channel());
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        self.log = log;
        self.await_log("Server is ready");
    }

    fn await_log(&self, words: &str) {
        let mut seen = Vec::new();
        while let Ok(line) = self.log.recv_timeout(PATIENCE) {
            if line.contains(words) {
                return;
            }
            seen.push(line);
        }
        panic!("nats-server never said {words:?}, but only {seen:#?}");
    }

    fn configure(&self, config: &str) {
        // A busy machine is not a slow consumer.
        let config = format!("host: 127.0.0.1\nport: {}\nwrite_deadline: \"60s\"\n{config}\n", self.port);
        fs::write(self.folder.join("server.conf"), config).unwrap();
    }

    /// Changes its configuration while it runs.
    #[cfg(unix)]
    pub fn reload(&self, config: &str) {
        self.configure(config);
        self.signal("HUP");
        self.await_log("Reloaded server configuration");
    }

    /// Leaves its connections open, and unread.
    #[cfg(unix)]
    pub fn freeze(&self) {
        self.signal("STOP");
        // Its threads go on until each has had the signal.
        let began = Instant::now();
        while cfg!(target_os = "linux") && !self.is_stopped() {
            assert!(began.elapsed() < PATIENCE, "nats-server never stopped");
            thread::yield_now();
        }
    }

    #[cfg(unix)]
    fn is_stopped(&self) -> bool {
        let threads = fs::read_dir(format!("/proc/{}/task", self.process.as_ref().unwrap().id())).unwrap();
        let mut states = threads.filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("status")).ok());
        states.all(|status| status.contains("State:\tT"))
    }

    #[cfg(unix)]
    fn signal(&self, name: &str) {
        let command = format!("kill -{name} {}", self.process.as_ref().unwrap().id());
        assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.kill().ok();
            process.wait().ok();
        }
    }
}

/// A bridge goes on dialling while its server is down, and for a while after its test. Nobody else may get the port.
fn reserve_port() -> u16 {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_reuseaddr(true).unwrap();
    socket.bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
    let port = socket.local_addr().unwrap().port();
    // Only Linux is known to let the server listen beside a socket that is merely bound.
    if cfg!(target_os = "linux") {
        mem::forget(socket);
    }
    port
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        fs::remove_dir_all(&self.folder).ok();
    }
}
