//! Cutting the loops that run through files' wires.
//!
//! Whatever a wire causes carries a trail back to that wire's turn, through any handlers on the way. A trail is *looping*
//! from where a wire hears a type of message that an earlier wire on it heard. Only then are its steps counted, so a
//! crowd that answers one message is never taken for a loop. All the branches of a loop share one count.

use std::cell::RefCell;
use std::iter;

use rustc_hash::FxHashMap;

use crate::defer::finally;
use crate::kernel::{Kernel, Trail, Turn};
use crate::model::fault::Fault;
use crate::model::id::ListenerId;
use crate::model::index::{RouteId, Slot};

/// The steps that one loop may take.
const MOST_STEPS: usize = 5000;
/// The steps that all the loops of one outer message may take together, and how many more there are for each loop.
const MOST_IN_ALL: usize = 50_000;
const MORE_FOR_EACH: usize = 8;

/// One wire's turn.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub(super) wire: ListenerId,
    pub(super) line: usize,
    pub(super) on: RouteId,
    pub(super) object: Option<Slot>,
}

/// Tells loops apart: the call in which the trail began, and the object that the loop has kept to, if it has.
type LoopKey = (u32, Option<Slot>);

#[derive(Clone, Copy)]
struct Link {
    hop: Hop,
    previous: Trail,
    key: LoopKey,
    /// If the trail is looping, the link whose message came round again.
    looping_from: Option<Trail>,
}

/// The trails of one outer message.
#[derive(Default)]
struct Trails {
    cascade: u64,
    /// A trail is a position here, from 1.
    links: Vec<Link>,
    steps: FxHashMap<LoopKey, Count>,
    all: Count,
}

#[derive(Clone, Copy, Default)]
struct Count {
    steps: usize,
    is_cut: bool,
}

/// Gives a wire its turn, unless that would go on with a loop that has been cut.
pub(super) fn trace(turn: &mut Turn<'_>, hop: Hop, work: impl FnOnce(&mut Turn<'_>)) {
    let trails = turn.view().extension::<RefCell<Trails>>();
    let (link, trail) = trails.borrow_mut().extend(turn.view(), hop);
    let before = trails.borrow().uncounted_steps(turn.view());
    if trails.borrow().is_cut(link) {
        turn.refuse(true, None);
    } else if link.looping_from.is_some() && is_deep(turn.view()) {
        turn.refuse(true, None);
        let fault = trails.borrow_mut().cut(turn.view(), link, false);
        turn.kernel().report_loop(fault);
    } else {
        let steps = turn.view().cascade().steps();
        turn.kernel().set_trail(trail);
        work(&mut finally(turn, |turn| turn.kernel().set_trail(link.previous)));
        if turn.view().cascade().steps() > steps {
            let fault = trails.borrow_mut().count(turn.view(), link, before);
            return fault.into_iter().for_each(|fault| turn.kernel().report_loop(fault));
        }
    }
    // No message carries it.
    trails.borrow_mut().links.truncate(trail.0 as usize - 1);
}

/// Whether a loop through nested calls is close to the limit at which it would be a runaway.
fn is_deep(kernel: &Kernel) -> bool {
    kernel.frame().depth() > kernel.limits().depth / 4 * 3
}

impl Trails {
    fn link(&self, trail: Trail) -> Option<&Link> {
        self.links.get((trail.0 as usize).checked_sub(1)?)
    }

    fn extend(&mut self, kernel: &Kernel, hop: Hop) -> (Link, Trail) {
        if self.cascade != kernel.cascade().number() {
            self.links.clear();
            self.links.shrink_to(64);
            (self.cascade, self.steps, self.all) = (kernel.cascade().number(), FxHashMap::default(), Count::default());
        }
        let previous = Some(kernel.frame().trail()).filter(|&it| self.link(it).is_some()).unwrap_or_default();
        let start = self.link(previous).map_or(kernel.frame().call_number(), |link| link.key.0);
        let mut link = Link { hop, previous, key: (start, hop.object), looping_from: None };
        // Until a trail loops it has each type once, so this walk is short.
        let mut earlier = iter::successors(Some(previous), |&trail| Some(self.link(trail)?.previous))
            .map_while(|trail| Some((trail, self.link(trail)?)));
        if let Some((trail, found)) = earlier.find(|(_, it)| it.looping_from.is_some() || it.hop.on == hop.on) {
            link.looping_from = found.looping_from.or(Some(trail));
            link.key.1 = hop.object.filter(|_| hop.object == found.key.1);
        }
        self.links.push(link);
        (link, Trail(self.links.len() as u32))
    }

    fn is_cut(&self, link: Link) -> bool {
        link.looping_from.is_some() && (self.all.is_cut || self.steps.get(&link.key).is_some_and(|it| it.is_cut))
    }

    /// The steps of the cascade that count towards no loop. Those of a wire inside a nested call are counted by that wire.
    fn uncounted_steps(&self, kernel: &Kernel) -> usize {
        kernel.cascade().steps().saturating_sub(self.all.steps)
    }

    /// Counts what a turn has caused, and cuts its loop if that has gone on too long.
    fn count(&mut self, kernel: &Kernel, link: Link, uncounted_before: usize) -> Option<Fault> {
        if link.looping_from.is_none() || self.is_cut(link) {
            return None;
        }
        let (steps, cascade) = (self.uncounted_steps(kernel).saturating_sub(uncounted_before), kernel.limits().cascade);
        let own = self.steps.entry(link.key).or_default();
        own.steps += steps;
        self.all.steps += steps;
        let is_long = own.steps >= MOST_STEPS.min(cascade / 4);
        let are_all_long =
            self.all.steps >= MOST_IN_ALL + MORE_FOR_EACH * self.steps.len() || kernel.cascade().steps() > cascade / 2;
        (is_long || are_all_long).then(|| self.cut(kernel, link, are_all_long))
    }

    /// The fault names a wire that is part of the loop, which the one that ends it need not be.
    fn cut(&mut self, kernel: &Kernel, link: Link, cuts_all: bool) -> Fault {
        self.all.is_cut |= cuts_all;
        self.steps.entry(link.key).or_default().is_cut = true;
        let Hop { wire, line, on, .. } = link.looping_from.and_then(|it| self.link(it)).unwrap_or(&link).hop;
        let message = kernel.registry().name(on);
        let text = format!("it leads back to `{message}` again and again, so the loop was cut; end it with a `filter`");
        Fault::Wiring { wire, line, text }
    }
}
