//! The command line.

use std::collections::BTreeSet;

use lexopt::prelude::*;

pub const USAGE: &str = "\
Usage: cargo run --release [--features LIST] -- [OPTIONS] [ROW]...

Prints Markdown tables, and fails if the contestants' checksums differ. A missed target is
reported but is not a failure. Compare only figures from one run.

  ROW             the row of that name, or else every row whose name contains it
  --list          describe the rows
  --instructions  count instructions with callgrind, for messenger and each row's baseline
  --quick         one small round of each row: checks the checksums, and judges no target
  --rounds N      exactly N rounds, rather than as many as fit in the time allowed
  --only NAME     just this contestant, such as `messenger` or `hand-written`

Without `--release`, three rows have the targets of a debug build, and the rest have none.

Features:

  peers           the other libraries, which are slow to build; `--no-default-features` leaves them out
  all-peers       the same, with bevy_ecs and evenio in `many-types` too: minutes more to build
  serde, wiring   add the rows of those features
  serde, tracing, wiring, nats
                  compile that part of the library in; run with and without to see its unused cost
";

pub enum Command {
    Help,
    List,
    Measure(Options),
}

#[derive(Default)]
pub struct Options {
    filters: Vec<String>,
    pub instructions: bool,
    pub quick: bool,
    pub rounds: Option<usize>,
    pub only: Option<String>,
}

impl Command {
    pub fn from_env() -> Result<Self, lexopt::Error> {
        let mut options = Options::default();
        let mut parser = lexopt::Parser::from_env();
        while let Some(argument) = parser.next()? {
            match argument {
                Short('h') | Long("help") => return Ok(Self::Help),
                Long("list") => return Ok(Self::List),
                Long("instructions") => options.instructions = true,
                Long("quick") => options.quick = true,
                Long("rounds") => options.rounds = Some(parser.value()?.parse()?),
                Long("only") => options.only = Some(parser.value()?.string()?),
                Value(filter) => options.filters.push(filter.string()?),
                _ => return Err(argument.unexpected()),
            }
        }
        if options.rounds == Some(0) {
            return Err("--rounds must be at least 1".into());
        }
        Ok(Self::Measure(options))
    }
}

impl Options {
    /// Picks the row names that the filters ask for, or all of them if there is no filter.
    pub fn choose<'a>(&self, names: impl Iterator<Item = &'a str>) -> Result<BTreeSet<String>, String> {
        let names: BTreeSet<String> = names.map(String::from).collect();
        if self.filters.is_empty() {
            return Ok(names);
        }
        let mut chosen = BTreeSet::new();
        for filter in &self.filters {
            // An exact name stands alone, or `broadcast-1` would bring `broadcast-10` with it.
            let exact = names.contains(filter);
            let matches = |name: &&String| *name == filter || (!exact && name.contains(filter));
            if !names.iter().any(|name| matches(&name)) {
                return Err(format!("no row matches `{filter}`; see --list"));
            }
            chosen.extend(names.iter().filter(matches).cloned());
        }
        Ok(chosen)
    }
}
