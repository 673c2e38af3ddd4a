//! Counts instructions in place of time, by running this program again under callgrind.
//!
//! Callgrind counts only inside [`Stopwatch::time`](crate::stopwatch::Stopwatch::time), and writes a profile each time
//! [`end_round`] returns. The program under it reads its own figures from those.

use std::env;
use std::error::Error;
use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

/// Tells the program that it runs under callgrind, and where the profiles go.
const FOLDER: &str = "MESSENGER_BENCH_PROFILES";
const UNNAMED: &str = "round";

/// Runs the same command line under callgrind.
pub fn run_again() -> Result<ExitCode, Box<dyn Error>> {
    let program = env::current_exe()?;
    let folder = program.with_file_name("profiles");
    fs::create_dir_all(&folder)?;
    let status = Command::new("valgrind")
        .args(["--quiet", "--tool=callgrind", "--toggle-collect=*Stopwatch::time"])
        .arg(concat!("--dump-after=", module_path!(), "::end_round"))
        .arg(format!("--callgrind-out-file={}", folder.join(UNNAMED).display()))
        .arg(program)
        .args(env::args_os().skip(1))
        .env(FOLDER, &folder)
        .status()
        .map_err(|error| format!("`--instructions` needs valgrind: {error}"))?;
    println!("\nProfiles for `callgrind_annotate` are in {}.", folder.display());
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Reads what callgrind writes.
pub struct Counter {
    folder: PathBuf,
    rounds: usize,
}

impl Counter {
    /// `None` unless this program was started by [`run_again`].
    pub fn find() -> Option<Self> {
        env::var_os(FOLDER).map(|folder| Self { folder: folder.into(), rounds: 0 })
    }

    /// The instructions since the last call. Their profile is kept under `name`.
    pub fn take(&mut self, name: &str) -> Result<u64, String> {
        end_round();
        self.rounds += 1;
        let (written, kept) = (self.folder.join(format!("{UNNAMED}.{}", self.rounds)), self.folder.join(name));
        fs::rename(&written, &kept).map_err(|error| format!("no profile at {}: {error}", written.display()))?;
        total(&kept).ok_or_else(|| format!("callgrind counted nothing in {}", kept.display()))
    }
}

#[inline(never)]
fn end_round() {
    black_box(UNNAMED);
}

fn total(profile: &Path) -> Option<u64> {
    let text = fs::read_to_string(profile).ok()?;
    text.lines().find_map(|line| line.strip_prefix("totals: "))?.trim().parse().ok().filter(|&total| total > 0)
}
