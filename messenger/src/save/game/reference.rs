//! How a saved game spells an id, and the other small conversions between its records and the kernel's values.

use super::format::{Hears, Mark};
use crate::kernel::Interest;
use crate::kernel::handler::HandlerSpec;
use crate::model::address::Marks;
use crate::model::names::short_type_name;
use crate::save::ids::IdSort;

/// With the sign of its sort: `#3` is a live listener, `t~0` a timer that has ended, `c/menu` a transient clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reference<'a> {
    /// By its number.
    Live(usize),
    /// By its place among those that are gone.
    Gone(usize),
    /// A listener by its path, or a clock by its name.
    Transient(&'a str),
}

pub(super) fn sign(sort: IdSort) -> u8 {
    match sort {
        IdSort::Listener | IdSort::Task => b'#',
        IdSort::Timer => b't',
        IdSort::Clock => b'c',
    }
}

impl<'a> Reference<'a> {
    pub(crate) fn spell(self, sort: IdSort) -> String {
        let mut digits = itoa::Buffer::new();
        let (mark, rest) = match self {
            Self::Live(number) => (None, digits.format(number)),
            Self::Gone(place) => (Some('~'), digits.format(place)),
            Self::Transient(path) => (Some('/'), path),
        };
        let mut text = String::with_capacity(rest.len() + 2);
        text.push(sign(sort).into());
        text.extend(mark);
        text + rest
    }

    pub(crate) fn parse(sort: IdSort, text: &'a str) -> Option<Self> {
        let rest = text.strip_prefix(char::from(sign(sort)))?;
        match (rest.strip_prefix('/'), rest.strip_prefix('~')) {
            (Some(path), _) => Some(Self::Transient(path)),
            (_, Some(place)) => place.parse().ok().map(Self::Gone),
            _ => rest.parse().ok().map(Self::Live),
        }
    }
}

/// What follows a message's stable name to tell apart a listener's handlers for a generic one: `<Orc>`.
pub(super) fn arguments_of(handler: &HandlerSpec) -> String {
    let name = short_type_name(handler.message_name);
    name.find('<').map(|at| name[at..].to_owned()).unwrap_or_default()
}

pub(super) const MARKS: [(Mark, Marks); 4] = [
    (Mark::Waited, Marks::WAITED),
    (Mark::Sealed, Marks::SEALED),
    (Mark::Imported, Marks::IMPORTED),
    (Mark::Posthumous, Marks::POSTHUMOUS),
];

impl From<Interest> for Hears {
    fn from(interest: Interest) -> Self {
        match interest {
            Interest::Listening => Self::Yes,
            Interest::CarvedOut => Self::NoLonger,
            Interest::None => Self::Never,
        }
    }
}

impl From<Hears> for Interest {
    fn from(hears: Hears) -> Self {
        match hears {
            Hears::Yes => Self::Listening,
            Hears::NoLonger => Self::CarvedOut,
            Hears::Never => Self::None,
        }
    }
}
