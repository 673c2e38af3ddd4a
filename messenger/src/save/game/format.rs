//! The records of a saved game's format 1, which must load for ever. `docs/formats.md` describes them.
//!
//! Some formats store neither names nor lengths of fields, so nothing here may be renamed, reordered, skipped or added:
//! any change is a new format. No field is an `Option`, so one that has been lost is always an error. Nothing is recursive.

use serde::{Deserialize, Serialize};

pub(crate) use super::refs::Ref;
use super::text::Rising;
pub(super) use super::timer_row::Timer;
use crate::model::target::Reach;
use crate::model::time::Nanos;
use crate::save::records::{Awaits, Due, Maybe, Span, records};
use crate::save::task::stored::Task;
use crate::save::versioned::Format;

records! {
    /// Listeners, wires and tasks are numbered together from 0, oldest first.
    #[derive(Default)]
    pub(crate) struct Game {
        /// Every saved listener type that the program had.
        pub(super) types: Vec<String>,
        /// The stable names that a load is to drop, sorted.
        pub(super) without: Vec<String>,
        pub(super) listeners: Vec<Listeners>,
        pub(super) wires: Vec<Wire>,
        /// The texts of wiring files.
        pub(super) files: Vec<String>,
        pub(super) tasks: Vec<Task>,
        /// Only for those that have something to say.
        pub(super) places: Vec<Place>,
        /// The listeners and tasks that have ended and are still named, oldest first.
        pub(super) gone: Vec<Gone>,
        /// In the order of their turns.
        pub(super) clocks: Vec<Clock>,
        /// For each clock that has ended and is still named, how many live ones are older.
        pub(super) gone_clocks: Vec<u32>,
        pub(super) timer_setups: Vec<TimerSetup>,
        /// Oldest first.
        pub(super) timers: Vec<Timer>,
        /// A [list](crate::codec::ListReader), with one for each timer that sends a message.
        pub(super) timer_values: String,
        pub(super) gone_timers: Vec<u32>,
        /// Oldest first.
        pub(super) waits: Vec<Wait>,
        /// The tasks that run in the next delivering call.
        pub(super) ready: Vec<Ref>,
        pub(super) queue: Vec<Queued>,
        pub(super) sticky: Vec<Sticky>,
        pub(super) notices: Vec<Notice>,
    }

    /// All those with one setup, oldest first.
    pub(super) struct Listeners {
        pub(super) setup: Setup,
        pub(super) numbers: Rising,
        /// A [list](crate::codec::ListReader), with one for each number.
        pub(super) values: String,
    }

    /// A listener type, and what some listeners of it hear.
    pub(super) struct Setup {
        pub(super) listener: String,
        /// The paths of the categories that were turned on and off, in turn. The path of `All` is empty.
        pub(super) categories: Vec<(String, bool)>,
        /// By the stable names of their messages.
        pub(super) handlers: Vec<(String, Hears)>,
    }

    #[derive(Copy)]
    pub(super) enum Hears {
        Yes,
        NoLonger,
        Never,
    }

    pub(super) struct Place {
        pub(super) number: u32,
        pub(super) owner: Ref,
        /// Empty for none.
        pub(super) key: String,
        pub(super) priority: Maybe<i32>,
        pub(super) clock: Ref,
        pub(super) enabled: bool,
    }

    pub(super) struct Wire {
        pub(super) number: u32,
        pub(super) code: WireCode,
        pub(super) listens: bool,
    }

    pub(super) enum WireCode {
        Function { name: String, arguments: String },
        File { file: u32, position: u32, source: Ref, target: Ref, once: bool },
    }

    pub(super) struct Gone {
        /// How many live ones are older.
        pub(super) after: u32,
        /// Its type, if that is saved.
        pub(super) listener: String,
        /// What a message or a wire still needs of it.
        pub(super) remains: Maybe<Remains>,
        /// For a task whose end is remembered: how many have ended since, and whether it ran to its end.
        pub(super) outcome: Maybe<(u32, bool)>,
    }

    pub(super) struct Remains {
        pub(super) owner: Ref,
        pub(super) key: String,
        /// The one that it had, if it owns a wire that has outlived it.
        pub(super) clock: Ref,
        /// Kept until its `Removed` has been heard.
        pub(super) value: Maybe<String>,
    }

    pub(super) struct Clock {
        /// From 0, oldest first.
        pub(super) number: u32,
        pub(super) kind: ClockKind,
        pub(super) now: Span,
        /// Billionths of a nanosecond that scaling has left over.
        pub(super) remainder: u64,
        pub(super) speed_billionths: u64,
        pub(super) paused: bool,
        pub(super) paused_for: Span,
        pub(super) owed: Span,
        /// More that it is owed, in billionths of a nanosecond. It is text because few formats have 128 bits.
        pub(super) owed_billionths: String,
    }

    pub(super) enum ClockKind {
        Main,
        Named { name: String, parent: Ref },
        /// Its parent follows from its listener's place.
        Own(Ref),
    }

    /// A message's stable name, and its value.
    pub(crate) struct Message(pub(crate) String, pub(crate) String);

    /// What many timers have in common.
    pub(super) struct TimerSetup {
        pub(super) does: Purpose,
        /// Whom it reaches besides its target, if it has one.
        pub(super) reach: TimerReach,
        pub(super) default_clock: bool,
        pub(super) paused: bool,
        pub(super) due: When,
    }

    #[derive(Copy)]
    pub(super) enum TimerReach {
        Parts,
        Only,
        Upward,
    }

    /// The sort of a [`Due`]. Each timer has the amount.
    #[derive(Copy, Hash)]
    pub(super) enum When {
        In,
        NextAdvance,
        NextFrame,
        Overdue,
    }

    pub(super) enum Purpose {
        /// A message by its stable name.
        Send { message: String, repeats: Maybe<Repeats> },
        /// It ends the wait with this number, of the task that owns it.
        Wake(u32),
    }

    pub(super) struct Repeats {
        /// 0 for ever.
        pub(super) times_left: u32,
        pub(super) catches_up: bool,
        pub(super) first_delay: Maybe<Span>,
    }

    pub(crate) enum To {
        All,
        Parts(Ref),
        Only(Ref),
        Upward(Ref),
        /// Its target has ended.
        Nobody,
    }

    pub(super) struct Wait {
        pub(super) task: Ref,
        pub(super) number: u32,
        pub(super) awaits: Awaits,
    }

    pub(super) struct Queued {
        pub(super) message: Message,
        pub(super) sender: Ref,
        pub(super) to: To,
        pub(super) age: Span,
        pub(super) marks: Vec<Mark>,
    }

    #[derive(Copy)]
    pub(super) enum Mark {
        /// A `process` has left it waiting, so it can expire.
        Waited,
        /// Its sender has queued something since that a newer message must not overtake.
        Sealed,
        /// A bridge brought it in, so none sends it out.
        Imported,
        /// Its sender had already ended.
        Posthumous,
    }

    pub(super) struct Sticky {
        pub(super) message: Message,
        pub(super) sender: Ref,
        pub(super) age: Span,
        /// Those who are owed it.
        pub(super) late: Vec<Ref>,
        /// Those who have had it, and do not listen at present.
        pub(super) served: Vec<Ref>,
    }

    pub(super) enum Notice {
        Added(Ref),
        Removed(Ref),
    }
}

impl TimerSetup {
    pub(super) fn due(&self, timer: &Timer) -> Due {
        match self.due {
            When::In => Due::In(Nanos(timer.amount).into()),
            When::NextAdvance => Due::NextAdvance,
            When::NextFrame => Due::NextFrame(timer.amount),
            When::Overdue => Due::Overdue(Nanos(timer.amount).into()),
        }
    }
}

impl From<Reach> for TimerReach {
    fn from(reach: Reach) -> Self {
        match reach {
            Reach::Parts => Self::Parts,
            Reach::Only => Self::Only,
            Reach::Upward => Self::Upward,
        }
    }
}

impl From<TimerReach> for Reach {
    fn from(reach: TimerReach) -> Self {
        match reach {
            TimerReach::Parts => Self::Parts,
            TimerReach::Only => Self::Only,
            TimerReach::Upward => Self::Upward,
        }
    }
}

/// Each level costs a step whenever a clock is read.
pub(super) const DEEPEST_CLOCK: usize = 1024;

impl Game {
    /// Roughly how many bytes it takes.
    pub(crate) fn weight(&self) -> usize {
        const RECORD: usize = 200;
        let messages = self.queue.iter().map(|it| &it.message).chain(self.sticky.iter().map(|it| &it.message));
        let texts = messages.map(|it| &it.1).chain(&self.files).chain([&self.timer_values]);
        let listeners = self.listeners.iter().map(|it| RECORD + size_of_val(&*it.numbers.0) + it.values.capacity());
        let records = self.tasks.iter().map(|task| task.record.len()).sum::<usize>()
            + self.timers.len()
            + self.places.len()
            + self.types.len();
        texts.map(|text| text.len() + RECORD).chain(listeners).sum::<usize>() + records * RECORD
    }

    pub(super) fn setup_of(&self, timer: &Timer) -> Option<&TimerSetup> {
        self.timer_setups.get(timer.setup as usize)
    }

    pub(super) fn is_without(&self, name: &str) -> bool {
        self.without.binary_search_by(|it| it.as_str().cmp(name)).is_ok()
    }
}

impl Format for Game {
    const NAME: &'static str = "SavedGame";
    const VERSION: u32 = 1;
}
