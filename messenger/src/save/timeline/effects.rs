//! Following each frame, so that transient listeners hear nothing twice when it is played again.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::births::{Aliases, Births};
use super::heard::{Earlier, Heard, Key, Root};
use super::queued::Queued;
use crate::kernel::image::{Numbering, Standing};
use crate::kernel::{Activity, Flags, Kernel, Nodes, OuterCall, Role, Supervisor};
use crate::model::address::{Address, Marks};
use crate::model::id::TimerId;
use crate::model::index::{RouteId, Slot};
use crate::model::message::AnyMessage;
use crate::model::origin::Via;
use crate::save::copy::{Stamped, fingerprint};
use crate::save::ids::with_game_codec;

#[derive(Default)]
struct Log {
    heard: Vec<Heard>,
    births: Births,
    /// How far ids had got as the frame began.
    began: Numbering,
    /// The transient timers that the loop has set in it, as it will again.
    timers: Vec<TimerId>,
}

/// A message on its way that something transient may hear.
#[derive(Clone, Copy)]
struct Current {
    /// In the frame's log.
    place: usize,
    /// It counts as one that happened when the frame was last played.
    is_repeat: bool,
    /// It cannot have happened before.
    is_new: bool,
}

/// The frame that is being played.
#[derive(Default)]
struct Playing {
    frame: u64,
    log: Log,
    /// These three are from when it was last played.
    earlier: Earlier,
    earlier_births: Births,
    earlier_began: Numbering,
    /// Transient things that were made before this have lived through the frame.
    lived: Numbering,
    /// The loop is acting as a listener, which it does again each time that it plays the frame.
    is_acting: bool,
    /// For each depth of nesting.
    current: Vec<Option<Current>>,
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
        let mut logs = self.logs.borrow_mut();
        let timers = logs.range_mut(frame..).flat_map(|(_, log)| std::mem::take(&mut log.timers));
        let timers: Vec<_> = timers.filter_map(|timer| kernel.timers().find(timer)).collect();
        kernel.timing().discard_timers(timers);
        self.queued.borrow_mut().undo(kernel, frame);
    }

    pub(super) fn begin(&self, kernel: &Kernel, frame: u64, lived: Numbering) {
        let Log { heard, births, began, .. } = self.logs.borrow_mut().remove(&frame).unwrap_or_default();
        let (over, earlier) = heard.into_iter().partition(|it| matches!(it.root, Root::Timer(_) | Root::Queued(_)));
        self.playing.replace(Playing {
            frame,
            log: Log { heard: over, began: kernel.world().numbering(), ..Log::default() },
            earlier: Earlier::new(earlier),
            earlier_births: births,
            earlier_began: began,
            lived,
            ..Playing::default()
        });
        self.queued.borrow_mut().update(kernel, frame);
    }

    /// Gives the names of the messages that have not happened again, in the order in which they were heard.
    pub(super) fn end(&self, kernel: &Kernel) -> Vec<&'static str> {
        let Playing { frame, mut log, earlier, .. } = self.playing.take();
        let retracted = earlier.conclude(kernel, &mut log.heard);
        log.heard.retain(|heard| heard.is_shown || !heard.turns.is_empty());
        self.logs.borrow_mut().insert(frame, log);
        self.queued.borrow_mut().update(kernel, frame);
        retracted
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
    fn current(&self, kernel: &Kernel) -> Option<Current> {
        self.current.get(kernel.frame().depth()).copied().flatten()
    }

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
    fn see(&self, kernel: &Kernel, activity: Activity) {
        let playing = &mut *self.playing.borrow_mut();
        match activity {
            Activity::Calling(call) => {
                playing.root = Root::Game;
                playing.is_acting = matches!(call, OuterCall::Act(Some(it)) if kernel.nodes().is_transient(it));
            }
            Activity::Firing(timer) => {
                let (terms, nodes) = (kernel.timers().terms(timer), kernel.nodes());
                playing.root = match kernel.world().standing_of_timer(timer) {
                    Standing::Saved => Root::Game,
                    _ if terms.sender.is_some_and(|sender| !nodes.is_transient(sender)) => {
                        Root::Timer(kernel.timers().id(timer))
                    }
                    _ => Root::Outside,
                };
            }
            Activity::Scheduled(timer)
                if kernel.timers().terms(timer).sender.is_none()
                    && !kernel.frame().outside().contains(Marks::FROM_TRANSIENT)
                    && kernel.world().standing_of_timer(timer) == Standing::Transient =>
            {
                playing.log.timers.push(kernel.timers().id(timer));
            }
            Activity::Shown => {
                if let Some(current) = playing.current(kernel) {
                    let heard = &mut playing.log.heard[current.place];
                    heard.is_shown = true;
                    if heard.is_sticky {
                        self.sticky.borrow_mut().insert(heard.key.0, heard.key.1);
                    }
                }
            }
            _ => {}
        }
    }

    fn see_new_node(&self, nodes: &Nodes, made: Slot) {
        if !nodes.is_transient(made) || nodes.has(made, Flags::MADE_BY_THE_GAME) {
            let playing = &mut *self.playing.borrow_mut();
            self.aliases.borrow_mut().note(nodes.id(made), &mut playing.log.births, &playing.earlier_births);
        }
    }

    fn screen(&self, kernel: &Kernel, message: &dyn AnyMessage, via: Via) -> Marks {
        let (playing, address) = (&mut *self.playing.borrow_mut(), kernel.frame().address());
        if via == Via::Queue {
            playing.root = match kernel.world().standing_of_queued(address) {
                Standing::Saved => Root::Game,
                _ if address.marks.contains(Marks::PLAYED) => {
                    Root::Queued(self.queued.borrow_mut().leave(playing.frame))
                }
                _ => Root::Outside,
            };
        }
        playing.current.truncate(kernel.frame().depth());
        if address.marks & (Marks::WATCHED | Marks::NOTICE | Marks::REPLAYED) != Marks::WATCHED {
            return Marks::empty();
        }
        let is_outside = address.marks.contains(Marks::FROM_TRANSIENT) && via != Via::Queue;
        let root = if is_outside { Root::Outside } else { playing.root };
        let (key, place) = (self.key(message, playing.frame), playing.log.heard.len());
        let is_new = root == Root::Outside && !playing.may_repeat(kernel, address.sender);
        let is_repeat = !is_new && playing.earlier.repeat(key, root, place);
        let is_sticky = message.message_type().info.options.sticky && address.is_broadcast();
        if is_sticky && !is_repeat {
            self.sticky.borrow_mut().insert(key.0, key.1);
        }
        playing.log.heard.push(Heard {
            key,
            name: message.name(),
            root,
            is_sticky,
            is_shown: false,
            turns: Vec::new(),
        });
        playing.current.resize(kernel.frame().depth(), None);
        playing.current.push(Some(Current { place, is_repeat, is_new }));
        Marks::empty()
    }

    /// One that was there when the frame was last played is judged by what it heard then. Any other, and a task, whose
    /// waits come and go, is judged by whether the message is a repeat.
    fn shows(&self, kernel: &Kernel, recipient: Option<Slot>, message: &dyn AnyMessage) -> bool {
        let (playing, nodes) = (&mut *self.playing.borrow_mut(), kernel.nodes());
        let Some(current) = playing.current(kernel) else { return true };
        let Some(slot) = recipient.filter(|&it| nodes.role(it) != Role::Task) else { return !current.is_repeat };
        let heard = &mut playing.log.heard[current.place];
        // Earlier handlers may have changed it.
        let key = if message.is_mutable() { self.key(message, playing.frame) } else { heard.key };
        heard.turns.push((nodes.id(slot), key));
        if playing.earlier_began.nodes.is_before(nodes.stamp(slot)) {
            let target = kernel.frame().address().target;
            let is_for_newcomer = target.is_some() && playing.is_newcomer(kernel, slot);
            return !current.is_repeat || is_for_newcomer;
        }
        current.is_new || !playing.earlier.repeat_turn(key, heard.root, nodes.id(slot), current.place)
    }

    fn queueing(&self, kernel: &mut Kernel, address: Address, _: &dyn AnyMessage) -> Option<Marks> {
        let is_effect = !address.marks.contains(Marks::FROM_TRANSIENT)
            && kernel.world().standing_of_queued(address) != Standing::Saved;
        Some(if is_effect { Marks::PLAYED } else { Marks::empty() })
    }
}
