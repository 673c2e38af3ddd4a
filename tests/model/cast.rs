//! The messages, categories and listeners that programs use, as plain facts. `library::types` declares the real ones.

use crate::program::Millis;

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
}

impl Kind {
    pub const ALL: [Self; 7] = [Self::Hit, Self::Stab, Self::Vote, Self::Weather, Self::Music, Self::Move, Self::Ping];
    pub const STICKY: [Self; 2] = [Self::Weather, Self::Music];

    pub fn name(self) -> &'static str {
        match self {
            Self::Hit => "combat.hit",
            Self::Stab => "combat.melee.stab",
            Self::Vote => "shop.vote",
            Self::Weather => "shop.weather",
            Self::Music => "combat.music",
            Self::Move => "combat.melee.move",
            Self::Ping => "general.ping",
        }
    }

    pub fn is_saved(self) -> bool {
        !matches!(self, Self::Stab | Self::Music)
    }

    pub fn max_age(self) -> Option<Millis> {
        match self {
            Self::Ping => Some(2),
            Self::Move => Some(5),
            _ => None,
        }
    }
}

/// What every message holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Body {
    /// Tells it from every other message.
    pub serial: u32,
    /// Raised by maps, and by the handlers of a `Vote`.
    pub value: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Categories {
    All,
    Combat,
    Melee,
    Shop,
    General,
    MeleeAndShop,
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
            Self::Nothing => &[],
        }
    }

    pub fn hold(self, kind: Kind) -> bool {
        self.prefixes().iter().any(|prefix| kind.name().starts_with(prefix))
    }
}

/// The types of *actor*: a listener with handlers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Species {
    Orc,
    Elf,
}

impl Species {
    /// The priority of its handler for `kind`, if it has one.
    pub fn handler(self, kind: Kind) -> Option<i32> {
        match (self, kind) {
            (Self::Elf, Kind::Ping) => None,
            (Self::Elf, Kind::Hit | Kind::Weather) => Some(1),
            (Self::Elf, Kind::Stab) => Some(-1),
            _ => Some(0),
        }
    }
}
