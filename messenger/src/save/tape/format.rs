//! The records of a tape's format 1, which must load for ever. The rules of a saved game's records hold here too.

use serde::{Deserialize, Serialize};

use crate::save::game::format::{Game, Message, Ref, To};
use crate::save::records::{Maybe, Span, records};
use crate::save::versioned::Format;

records! {
    pub(super) struct Recording {
        /// The game as it began.
        pub(super) game: Game,
        /// The stable names of the listener types that checks speak of.
        pub(super) types: Vec<String>,
        pub(super) entries: Vec<Entry>,
    }

    /// Listeners are numbered oldest first as the tape begins, and after each `Load` and `Renumber`. Those that are made
    /// later take the next numbers.
    pub(super) enum Entry {
        /// A call that delivers, with what came from outside the game while it ran.
        Call(Call, Vec<Arrival>),
        Enqueue(Letter),
        /// The game was changed from outside, into this.
        Load(Box<Game>),
        Renumber,
        /// The halves of the game's checksum, and part of each type's with the place of its name.
        Check([u32; 2], Vec<(u32, u32)>),
    }

    pub(super) enum Call {
        Send(Letter),
        Ask(Letter),
        /// With how many saved messages left the queue, if a budget kept any from it.
        Process(Maybe<u64>),
        Advance(Span),
        /// The clock's name.
        AdvanceClock(String, Span),
        /// One that did nothing to the game but let waiting work be done.
        Settle,
    }

    pub(super) struct Letter {
        pub(super) message: Message,
        pub(super) sender: Ref,
        pub(super) to: To,
    }

    pub(super) struct Arrival {
        /// How many messages the game had delivered or queued in this call, and how many steps its tasks had taken.
        pub(super) after: u64,
        pub(super) queued: bool,
        pub(super) letter: Letter,
    }
}

impl Format for Recording {
    const NAME: &'static str = "Tape";
    const VERSION: u32 = 1;
}
