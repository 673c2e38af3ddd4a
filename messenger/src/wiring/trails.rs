//! Cutting the loops that run through files' wires.
//!
//! Whatever a wire causes carries a trail back to that wire's turn, through any handlers and tasks on the way. A turn is a
//! *repeat* if an earlier wire on its trail heard the same type of message. Only the steps that follow from a repeat are
//! counted, and only a repeat is ever refused, so a crowd that answers one message is not taken for a loop. All the
//! branches of a loop share one count.
//!
//! A sticky replay carries the trail of whatever made its hearer late. It is no new message, so it is a repeat only if
//! the earlier wire is from the same file, or there are several.

use std::cell::RefCell;
use std::iter;

use rustc_hash::FxHashMap;

use crate::defer::finally;
use crate::kernel::{Kernel, Trail, Turn};
use crate::model::address::Marks;
use crate::model::fault::Fault;
use crate::model::id::ListenerId;
use crate::model::index::{RouteId, Slot};

/// The steps that one loop may take.
const MOST_STEPS: usize = 5000;
/// The steps that all the loops of one outer message may take together, and how many more there are for each loop.
const MOST_IN_ALL: usize = 50_000;
const MORE_FOR_EACH: usize = 8;
/// How many wires of other files may have heard a message on the way to its replay.
const MOST_FILES: usize = 3;

/// One wire's turn.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub(super) wire: ListenerId,
    /// The digest of its file.
    pub(super) file: u64,
    pub(super) line: usize,
    pub(super) on: RouteId,
    pub(super) object: Option<Slot>,
}

/// Tells loops apart: the call in which the trail began, and the object that the loop has kept to, if it has.
type LoopKey = (u32, Option<Slot>);

#[derive(Clone, Copy)]
struct Link {
    hop: Hop,
    /// The nearest link before it that is no repeat. Those have each type a few times at most, so a walk is short.
    previous: Trail,
    is_repeat: bool,
    /// Whether it or any link before it is a repeat.
    is_looping: bool,
    key: LoopKey,
}

/// The trails of one outer message.
#[derive(Default)]
struct Trails {
    cascade: u64,
    /// A trail is a position here, from 1.
    links: Vec<Link>,
    loops: FxHashMap<LoopKey, Count>,
    all: Count,
}

#[derive(Default)]
struct Count {
    steps: usize,
    is_cut: bool,
}

enum Verdict {
    Go(Trail),
    /// With a wire of the loop, if that has not been reported yet.
    Cut(Option<Hop>),
}

/// Gives a wire its turn, unless that would go on with a loop that has gone on too long.
pub(super) fn trace(turn: &mut Turn<'_>, hop: Hop, work: impl FnOnce(&mut Turn<'_>)) {
    let trails = turn.view().extension::<RefCell<Trails>>();
    let verdict = trails.borrow_mut().judge(turn.kernel(), hop);
    match verdict {
        Verdict::Go(trail) => {
            let (outer, steps) = (turn.view().frame().trail(), turn.view().cascade().steps());
            turn.kernel().set_trail(trail);
            work(&mut finally(turn, |turn| turn.kernel().set_trail(outer)));
            if turn.view().cascade().steps() == steps {
                // No message carries it.
                trails.borrow_mut().links.truncate(trail.0 as usize - 1);
            }
        }
        Verdict::Cut(culprit) => {
            turn.refuse(true, None);
            if let Some(Hop { wire, line, on, .. }) = culprit {
                let message = turn.view().registry().name(on);
                let text = format!(
                    "it leads back to `{message}` again and again, so the loop was cut; end it with a `filter`"
                );
                turn.kernel().report_loop(Fault::Wiring { wire, line, text });
            }
        }
    }
}

impl Trails {
    fn link(&self, trail: Trail) -> Option<Link> {
        self.links.get((trail.0 as usize).checked_sub(1)?).copied()
    }

    fn judge(&mut self, kernel: &mut Kernel, hop: Hop) -> Verdict {
        self.catch_up(kernel);
        let (trail, call) = (kernel.frame().trail(), kernel.frame().call_number());
        let last = self.link(trail);
        let previous = last.map_or(Trail::NONE, |last| if last.is_repeat { last.previous } else { trail });
        let is_replay = kernel.frame().address().marks.contains(Marks::REPLAYED);
        let earlier = iter::successors(self.link(previous), |it| self.link(it.previous));
        let repeated = (earlier.filter(|it| it.hop.on == hop.on).zip(1..))
            .find(|&(it, count)| !is_replay || it.hop.file == hop.file || count > MOST_FILES)
            .map(|(it, _)| it);
        let key = match (last.filter(|last| last.is_looping), repeated) {
            (Some(last), None) => last.key,
            (Some(earlier), Some(_)) | (None, Some(earlier)) => {
                (earlier.key.0, hop.object.filter(|_| hop.object == earlier.key.1))
            }
            (None, None) => (last.map_or(call, |last| last.key.0), hop.object),
        };
        if let Some(repeated) = repeated
            && let Some(is_news) = self.cut_if_long(kernel, key)
        {
            // This wire may only be listening to the loop, but the earlier one has led to it.
            return Verdict::Cut(is_news.then_some(repeated.hop));
        }
        let is_repeat = repeated.is_some();
        let is_looping = is_repeat || last.is_some_and(|last| last.is_looping);
        self.links.push(Link { hop, previous, is_repeat, is_looping, key });
        Verdict::Go(Trail(self.links.len() as u32))
    }

    /// Forgets earlier outer messages, and counts the steps since the last turn.
    fn catch_up(&mut self, kernel: &mut Kernel) {
        if self.cascade != kernel.cascade().number() {
            self.links.clear();
            self.links.shrink_to(64);
            (self.cascade, self.loops, self.all) = (kernel.cascade().number(), FxHashMap::default(), Count::default());
        }
        for trail in kernel.take_traced_steps() {
            if let Some(link) = self.link(trail).filter(|link| link.is_looping) {
                self.loops.entry(link.key).or_default().steps += 1;
                self.all.steps += 1;
            }
        }
    }

    /// If the loop is cut, says whether that has happened only now. It comes well before the kernel's own limits.
    fn cut_if_long(&mut self, kernel: &Kernel, key: LoopKey) -> Option<bool> {
        let limits = kernel.limits();
        // A loop across objects takes with it those that the same message has started within each.
        let is_cut = |key| self.loops.get(&key).is_some_and(|own| own.is_cut);
        if self.all.is_cut || is_cut(key) || is_cut((key.0, None)) {
            return Some(false);
        }
        self.all.is_cut = self.all.steps > (MOST_IN_ALL + MORE_FOR_EACH * self.loops.len()).min(limits.cascade / 2);
        let is_long = self.loops.get(&key).is_some_and(|own| own.steps >= MOST_STEPS.min(limits.cascade / 4));
        let is_deep = kernel.frame().depth() > limits.depth - limits.depth / 4;
        (self.all.is_cut || is_long || is_deep).then(|| {
            self.loops.entry(key).or_default().is_cut = true;
            true
        })
    }
}
