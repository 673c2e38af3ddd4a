//! The messages, categories and listeners that programs use, as plain facts. `library::types` declares the real ones.

use std::collections::BTreeSet;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Hit,
    Stab,
    /// `mutable`
    Vote,
    Weather,
    Music,
    /// `coalesce`
    Move,
    Ping,
    /// `coalesce(overtake)`
    Aim,
    /// `coalesce(merge = …)`
    Scroll,
    /// `by_type`
    Pulse,
    /// `Added<Orc>`. Only the messenger sends this and the next.
    Added,
    /// `Removed<Orc>`
    Removed,
}

impl Kind {
    pub const SENT: [Self; 10] = {
        use Kind::*;
        [Hit, Stab, Vote, Weather, Music, Move, Ping, Aim, Scroll, Pulse]
    };
    pub const LIFECYCLE: [Self; 2] = [Self::Added, Self::Removed];
    pub const COALESCING: [Self; 3] = [Self::Move, Self::Aim, Self::Scroll];
    pub const STICKY: [Self; 2] = [Self::Weather, Self::Music];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::SENT.into_iter().chain(Self::LIFECYCLE)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Hit => "combat.hit",
            Self::Stab => "combat.melee.stab",
            Self::Vote => "shop.vote",
            Self::Weather => "shop.weather",
            Self::Music => "combat.music",
            Self::Move => "combat.melee.move",
            Self::Ping => "general.ping",
            Self::Aim => "combat.melee.aim",
            Self::Scroll => "shop.scroll",
            Self::Pulse => "combat.pulse",
            Self::Added => "lifecycle.added",
            Self::Removed => "lifecycle.removed",
        }
    }

    pub fn is_saved(self) -> bool {
        !matches!(self, Self::Stab | Self::Music | Self::Added | Self::Removed)
    }

    pub fn max_age(self) -> Option<Duration> {
        match self {
            Self::Ping => Some(Duration::from_millis(2)),
            Self::Move => Some(Duration::from_millis(5)),
            _ => None,
        }
    }
}

/// What every message holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Body {
    /// Tells it from every other message. For a message of the life cycle, it is the number of the orc.
    pub serial: u32,
    /// Raised by maps, and by the handlers of a `Vote`.
    pub value: u32,
}

impl Body {
    /// What becomes of two `Scroll`s.
    pub fn merged(self, newer: Self) -> Self {
        Self { value: self.value + newer.serial, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Categories {
    All,
    Combat,
    Melee,
    Shop,
    General,
    MeleeAndShop,
    Lifecycle,
    Nothing,
}

impl Categories {
    /// How the stable names in each of the categories begin.
    pub fn prefixes(self) -> &'static [&'static str] {
        match self {
            Self::All => &[""],
            Self::Combat => &["combat."],
            Self::Melee => &["combat.melee."],
            Self::Shop => &["shop."],
            Self::General => &["general."],
            Self::MeleeAndShop => &["combat.melee.", "shop."],
            Self::Lifecycle => &["lifecycle."],
            Self::Nothing => &[],
        }
    }

    pub fn hold(self, kind: Kind) -> bool {
        self.prefixes().iter().any(|prefix| kind.name().starts_with(prefix))
    }
}

/// The types of *actor*: a listener with handlers. They are in the order of their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Species {
    /// It alone watches orcs come and go.
    Bard,
    Elf,
    Orc,
}

impl Species {
    /// The priority of its handler for `kind`, if it has one.
    pub fn handler(self, kind: Kind) -> Option<i32> {
        match (self, kind) {
            (Self::Bard, Kind::Hit | Kind::Vote | Kind::Pulse | Kind::Added | Kind::Removed) => Some(0),
            (Self::Bard, _) | (_, Kind::Added | Kind::Removed) | (Self::Elf, Kind::Ping) => None,
            (Self::Elf, Kind::Hit | Kind::Weather) => Some(1),
            (Self::Elf, Kind::Stab) => Some(-1),
            _ => Some(0),
        }
    }

    /// What it handles in these categories, unless one of them holds nothing that it handles.
    pub fn handled(self, categories: Categories) -> Option<BTreeSet<Kind>> {
        let kinds: BTreeSet<_> = Kind::all().filter(|&it| self.handler(it).is_some() && categories.hold(it)).collect();
        let is_handled = |&path: &&str| kinds.iter().any(|kind| kind.name().starts_with(path));
        categories.prefixes().iter().all(is_handled).then_some(kinds)
    }
}
