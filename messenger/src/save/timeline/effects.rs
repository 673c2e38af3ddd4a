//! What transient listeners have heard in each frame, so that they hear nothing twice when it is played again.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::births::{Aliases, Births};
use super::queued::Queued;
use crate::kernel::image::{Numbering, Standing};
use crate::kernel::{Flags, Kernel, OuterCall, Step, Supervisor};
use crate::model::address::{Address, Marks};
use crate::model::id::TimerId;
use crate::model::index::{RouteId, Slot};
use crate::model::message::AnyMessage;
use crate::model::origin::Via;
use crate::save::copy::{Stamped, fingerprint};
use crate::save::ids::with_game_codec;

/// Equal for messages that count as the same.
type Key = (RouteId, Option<u64>);

/// What began the cascade that a message is part of. It decides whether playing its frame again sends it again.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Root {
    #[default]
    Game,
    /// A transient timer that the game set. It is not sent again unless a load undoes the setting.
    Timer(TimerId),
    /// Likewise, a transient message that the game queued in this frame.
    Queued(u64),
    /// Something transient. What it sends is never retracted.
    Outside,
}

#[derive(Clone, Copy)]
struct Heard {
    key: Key,
    name: &'static str,
    root: Root,
}

#[derive(Default)]
struct Log {
    heard: Vec<Heard>,
    births: Births,
}

/// The frame that is being played.
#[derive(Default)]
struct Playing {
    frame: u64,
    log: Log,
    earlier: Log,
    /// The places in `earlier` of the messages that may yet happen again, by key and by whether they are from outside.
    expected: FxHashMap<(Key, bool), VecDeque<usize>>,
    /// Transient things that were made before this have lived through the frame.
    lived: Numbering,
    /// The loop is acting as a listener, which it does again each time that it plays the frame.
    is_acting: bool,
    /// For each depth of nesting, the message that nothing transient has heard yet.
    unheard: Vec<Option<Heard>>,
    root: Root,
}

#[derive(Default)]
pub(super) struct Effects {
    logs: RefCell<BTreeMap<u64, Log>>,
    playing: RefCell<Playing>,
    aliases: Rc<RefCell<Aliases>>,
    /// While frames are played again, the sticky values as transient listeners last heard them.
    sticky: RefCell<FxHashMap<RouteId, Option<u64>>>,
    queued: RefCell<Queued>,
}

impl Effects {
    fn key(&self, message: &dyn AnyMessage, frame: u64) -> Key {
        let (aliases, of) = (Rc::clone(&self.aliases), message.message_type());
        let codec = || Rc::new(Stamped(move |id| aliases.borrow().name(id, frame)));
        (of.route, of.info.options.save.then(|| with_game_codec(codec(), || fingerprint(message))).flatten())
    }

    pub(super) fn saved_sticky(&self, kernel: &Kernel, frame: u64) -> FxHashMap<RouteId, Option<u64>> {
        kernel.sticky().iter().map(|kept| self.key(&*kept.value, frame)).filter(|key| key.1.is_some()).collect()
    }

    pub(super) fn remember_sticky(&self, sticky: FxHashMap<RouteId, Option<u64>>) {
        self.sticky.replace(sticky);
    }

    /// The sticky values that differ from those that transient listeners last heard, in the order sent.
    pub(super) fn changed_sticky(&self, kernel: &Kernel, frame: u64) -> Vec<RouteId> {
        let (heard, now) = (self.sticky.take(), self.saved_sticky(kernel, frame));
        kernel
            .sticky()
            .iter()
            .map(|kept| kept.route)
            .filter(|it| now.contains_key(it) && now.get(it) != heard.get(it))
            .collect()
    }

    /// Notes a load of `frame`, at which ids had got to `then`. What the game has set going since then may be sent again.
    pub(super) fn undo(&self, kernel: &mut Kernel, frame: u64, then: Numbering) {
        for heard in self.logs.borrow_mut().range_mut(frame..).flat_map(|(_, log)| &mut log.heard) {
            match heard.root {
                Root::Timer(timer) if then.timers.is_before(timer.0.stamp) => heard.root = Root::Game,
                Root::Queued(queued_in) if queued_in >= frame => heard.root = Root::Game,
                _ => {}
            }
        }
        self.queued.borrow_mut().undo(kernel, frame);
    }

    pub(super) fn begin(&self, kernel: &Kernel, frame: u64, lived: Numbering) {
        let earlier = self.logs.borrow_mut().remove(&frame).unwrap_or_default();
        let mut playing = Playing { frame, lived, ..Playing::default() };
        for (place, heard) in earlier.heard.iter().enumerate() {
            match heard.root {
                Root::Timer(_) | Root::Queued(_) => playing.log.heard.push(*heard),
                root => playing.expected.entry((heard.key, root == Root::Outside)).or_default().push_back(place),
            }
        }
        self.playing.replace(Playing { earlier, ..playing });
        self.queued.borrow_mut().update(kernel, frame);
    }

    /// Gives the names of the messages that have not happened again, in the order in which they were heard.
    pub(super) fn end(&self, kernel: &Kernel) -> Vec<&'static str> {
        let Playing { frame, mut log, earlier, expected, .. } = self.playing.take();
        let mut missing: Vec<_> = expected.into_values().flatten().collect();
        missing.sort_unstable();
        let (stand, retracted): (Vec<_>, Vec<_>) =
            missing.into_iter().map(|it| earlier.heard[it]).partition(|it| it.root == Root::Outside);
        log.heard.extend(stand);
        self.logs.borrow_mut().insert(frame, log);
        self.queued.borrow_mut().update(kernel, frame);
        retracted.into_iter().map(|heard| heard.name).collect()
    }

    /// No frame before `oldest` can be played again, and none from `unplayed` on has been played.
    pub(super) fn forget_before(&self, kernel: &Kernel, oldest: u64, unplayed: u64) {
        let mut logs = self.logs.borrow_mut();
        while let Some(log) = logs.first_entry().filter(|log| *log.key() < oldest) {
            log.remove();
        }
        if unplayed.is_multiple_of(64) {
            self.aliases.borrow_mut().prune(kernel, oldest, unplayed);
        }
    }
}

impl Playing {
    /// Whether it is, or is part of, something transient that the game has made anew and that has not lived this frame.
    fn is_newcomer(&self, kernel: &Kernel, slot: Slot) -> bool {
        let nodes = kernel.nodes();
        nodes
            .lineage(slot)
            .any(|it| nodes.has(it, Flags::MADE_BY_THE_GAME) && self.lived.nodes.is_before(nodes.stamp(it)))
    }

    /// Any other transient listener hears nothing twice, so what it says is new too.
    fn may_repeat(&self, kernel: &Kernel, sender: Option<Slot>) -> bool {
        self.is_acting || sender.is_none_or(|it| !kernel.nodes().is_transient(it) || self.is_newcomer(kernel, it))
    }
}

impl Supervisor for Effects {
    fn see(&self, kernel: &Kernel, step: Step) {
        let playing = &mut *self.playing.borrow_mut();
        match step {
            Step::Calling(call) => {
                playing.root = Root::Game;
                playing.is_acting = matches!(call, OuterCall::Act(Some(it)) if kernel.nodes().is_transient(it));
            }
            Step::Firing(timer) => {
                let (terms, nodes) = (kernel.timers().terms(timer), kernel.nodes());
                playing.root = match kernel.standing_of_timer(timer) {
                    Standing::Saved => Root::Game,
                    _ if terms.sender.is_some_and(|sender| !nodes.is_transient(sender)) => {
                        Root::Timer(kernel.timers().id(timer))
                    }
                    _ => Root::Outside,
                };
            }
            Step::Made(slot)
                if !kernel.nodes().is_transient(slot) || kernel.nodes().has(slot, Flags::MADE_BY_THE_GAME) =>
            {
                self.aliases.borrow_mut().note(
                    kernel.nodes().id(slot),
                    &mut playing.log.births,
                    &playing.earlier.births,
                );
            }
            Step::Shown => {
                playing.log.heard.extend(playing.unheard.get_mut(kernel.frame().depth()).and_then(Option::take))
            }
            _ => {}
        }
    }

    fn screen(&self, kernel: &Kernel, message: &dyn AnyMessage, via: Via) -> Marks {
        let (playing, address) = (&mut *self.playing.borrow_mut(), kernel.frame().address());
        if via == Via::Queue {
            playing.root = match kernel.standing_of_queued(address) {
                Standing::Saved => Root::Game,
                _ if address.marks.contains(Marks::PLAYED) => {
                    Root::Queued(self.queued.borrow_mut().leave(playing.frame))
                }
                _ => Root::Outside,
            };
        }
        playing.unheard.truncate(kernel.frame().depth());
        if address.marks & (Marks::WATCHED | Marks::NOTICE | Marks::REPLAYED) != Marks::WATCHED {
            return Marks::empty();
        }
        let is_outside = address.marks.contains(Marks::FROM_TRANSIENT) && via != Via::Queue;
        let root = if is_outside { Root::Outside } else { playing.root };
        let heard = Heard { key: self.key(message, playing.frame), name: message.name(), root };
        let is_new = root == Root::Outside && !playing.may_repeat(kernel, address.sender);
        let earlier = playing.expected.get_mut(&(heard.key, root == Root::Outside)).filter(|_| !is_new);
        if earlier.and_then(VecDeque::pop_front).is_some() {
            playing.log.heard.push(heard);
            let is_for_newcomer = address.target.is_some_and(|it| playing.is_newcomer(kernel, it));
            return if is_for_newcomer { Marks::empty() } else { Marks::NOT_TO_TRANSIENT };
        }
        if message.message_type().info.options.sticky && address.is_broadcast() {
            self.sticky.borrow_mut().insert(heard.key.0, heard.key.1);
        }
        playing.unheard.resize(kernel.frame().depth(), None);
        playing.unheard.push(Some(heard));
        Marks::empty()
    }

    fn queueing(&self, kernel: &mut Kernel, address: Address, _: &dyn AnyMessage) -> Option<Marks> {
        let is_effect =
            !address.marks.contains(Marks::FROM_TRANSIENT) && kernel.standing_of_queued(address) != Standing::Saved;
        Some(if is_effect { Marks::PLAYED } else { Marks::empty() })
    }
}
