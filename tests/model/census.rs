//! Counts what the programs reach, so that a generator that has lost its reach fails the test.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;

/// An enum whose variants can be counted.
pub trait Counted {
    const NAMES: &[&str];

    fn name(&self) -> &'static str;
}

/// Declares enums that are [`Counted`], so that a new variant has to be reached as soon as it is written.
macro_rules! counted {
    ($(
        $(#[$meta:meta])*
        pub enum $name:ident {
            $($(#[$doc:meta])* $variant:ident $(($($tuple:tt)*))? $({$($fields:tt)*})?,)*
        }
    )*) => {$(
        $(#[$meta])*
        pub enum $name {
            $($(#[$doc])* $variant $(($($tuple)*))? $({$($fields)*})?,)*
        }

        impl $crate::census::Counted for $name {
            const NAMES: &[&str] = &[$(concat!(stringify!($name), "::", stringify!($variant))),*];

            fn name(&self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => concat!(stringify!($name), "::", stringify!($variant)),)*
                }
            }
        }
    )*};
}

pub(crate) use counted;

/// Tells apart the calls that both `Messenger` and `Context` have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Anywhere,
    GameLoop,
    Handler,
}

#[derive(Default)]
pub struct Census(RefCell<BTreeMap<(Place, &'static str), u64>>);

impl Census {
    pub fn count(&self, thing: &impl Counted) {
        self.count_at(Place::Anywhere, thing);
    }

    pub fn count_at(&self, place: Place, thing: &impl Counted) {
        *self.0.borrow_mut().entry((place, thing.name())).or_default() += 1;
    }

    pub fn total(&self, place: Place, name: &'static str) -> u64 {
        self.0.borrow().get(&(place, name)).copied().unwrap_or(0)
    }
}

impl fmt::Display for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.borrow().iter().try_for_each(|((place, name), count)| writeln!(f, "{count:>12} {name} ({place:?})"))
    }
}
