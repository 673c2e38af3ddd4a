//! How a snapshot names clocks.
//!
//! A saved clock goes by its plain name, such as `main`. The others have a prefix: `own:orc` and `transient:menu`. A
//! name may be any text, so one that looks as if it had a prefix gets `named:`.

use std::fmt;

const OWN: &str = "own:";
const TRANSIENT: &str = "transient:";
const NAMED: &str = "named:";

#[derive(Clone, Copy)]
pub(super) enum ClockName<'a> {
    Saved(&'a str),
    Transient(&'a str),
    /// The path of its listener.
    Own(&'a str),
}

impl<'a> ClockName<'a> {
    pub(super) fn parse(text: &'a str) -> Self {
        let prefixed = text.strip_prefix(OWN).map(Self::Own).or(text.strip_prefix(TRANSIENT).map(Self::Transient));
        prefixed.unwrap_or(Self::Saved(text.strip_prefix(NAMED).unwrap_or(text)))
    }
}

impl fmt::Display for ClockName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Own(path) => write!(f, "{OWN}{path}"),
            Self::Transient(name) => write!(f, "{TRANSIENT}{name}"),
            Self::Saved(name) if [OWN, TRANSIENT, NAMED].iter().any(|it| name.starts_with(it)) => {
                write!(f, "{NAMED}{name}")
            }
            Self::Saved(name) => f.write_str(name),
        }
    }
}
