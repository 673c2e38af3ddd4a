//! The careful [walk](super::walk) of a broadcast.
//!
//! It lists the recipients who need a turn of their own, and walks the dispatch list in runs between them. A member that
//! is among those leaves a *gap* in the runs. Only where every listener needs its own turn are they all listed.

use super::audience::sort;
use super::spans;
use super::walk::Walk;
use crate::defer::finally;
use crate::kernel::Kernel;
use crate::kernel::pending::{OuterChange, Recipient, Way};
use crate::kernel::raw::{self, Caught, Cursor, Letter};
use crate::model::address::Marks;
use crate::model::hearers::Hearers;
use crate::model::index::RouteId;
use crate::model::payload::AnyPayload;

/// Those under which transient listeners are treated otherwise than saved ones.
const SCREENED: Marks = Marks::TO_TRANSIENT.union(Marks::NOT_TO_TRANSIENT).union(Marks::WATCHED);

/// The part of a dispatch list that has yet to be walked.
struct Rest<'a> {
    /// The end, if all members that hear are listed as recipients.
    from: Cursor,
    /// In order. One that comes twice does no harm.
    gaps: &'a [Cursor],
    /// Whether the message is the kept value of a sticky type, so that it matters who has yet to be reached.
    is_kept: bool,
}

impl Kernel {
    pub(super) fn walk_broadcast(
        &mut self,
        walk: &mut Walk,
        recipients: &mut Vec<Recipient>,
        mut message: AnyPayload<'_>,
    ) {
        let route = walk.route;
        // An open list needs no preparing, and has no hearers beside it but wires from a source.
        let is_open = self.world.routing.arena().hearers(route).is_plain();
        let is_walkable = is_open || self.prepare(route);
        let needs_turns = spans::are_wanted() || self.host.watch.monitors().iter().any(|it| it.needs_turns());
        let has_runs = is_walkable && !needs_turns && self.world.routing.arena().has_members(route);
        match is_open && !needs_turns && walk.last_words_of.is_none() {
            true => self.list_sender_wires(route, recipients),
            false => self.list_hearers(walk, !has_runs, recipients),
        }
        let is_kept = !is_open && self.world.routing.sticky.is_kept(route, message.get());
        if !has_runs && !is_kept {
            return recipients.iter().for_each(|&recipient| self.visit(walk, recipient, message.reborrow()));
        }
        let mut gaps = self.pending.gaps.take();
        let from = if has_runs { self.place_recipients(route, recipients, &mut gaps) } else { Cursor::END };
        if is_kept {
            self.pending.unreached.begin(route, recipients, from);
        }
        let mut kernel = finally(self, |kernel| {
            if is_kept {
                kernel.pending.unreached.end(route);
            }
        });
        kernel.walk_in_runs(walk, Rest { from, gaps: &gaps, is_kept }, recipients, message);
        kernel.pending.gaps.put_back(gaps);
    }

    /// Finds each recipient's place among the members, and the gaps. Gives the place where the members' turns begin.
    fn place_recipients(&self, route: RouteId, recipients: &mut Vec<Recipient>, gaps: &mut Vec<Cursor>) -> Cursor {
        let marks = self.frame.address().marks;
        gaps.extend(self.world.routing.misplaced(&self.world.nodes, route));
        gaps.sort_unstable();
        // Before anyone hears, since a nested call may give listeners new priorities.
        recipients.iter_mut().for_each(|it| it.cursor = self.cursor_before(route, *it, gaps));
        if marks.intersects(SCREENED) {
            self.list_unsaved_members(route, recipients, gaps);
        }
        if marks.contains(Marks::TO_TRANSIENT) { Cursor::END } else { Cursor::START }
    }

    fn walk_in_runs(
        &mut self,
        walk: &mut Walk,
        mut rest: Rest<'_>,
        recipients: &[Recipient],
        mut message: AnyPayload<'_>,
    ) {
        for &recipient in recipients {
            self.walk_up_to(walk, &mut rest, recipient.cursor, message.reborrow());
            if rest.is_kept {
                self.pending.unreached.begin_turn(walk.route, rest.from);
            }
            self.visit(walk, recipient, message.reborrow());
        }
        self.walk_up_to(walk, &mut rest, Cursor::END, message);
    }

    fn cursor_before(&self, route: RouteId, recipient: Recipient, misplaced: &[Cursor]) -> Cursor {
        match recipient.way {
            Way::Tap => Cursor::START,
            Way::Wait(_) | Way::Observer => Cursor::END,
            Way::Handler(_) | Way::Wire => {
                let (routing, nodes) = (self.routing(), self.nodes());
                routing.arena().cursor(route, recipient.rank, misplaced, |slot, it| routing.rank(nodes, slot, it))
            }
        }
    }

    /// Gives turns of their own to the members that may be transient. Those that are gaps already have them.
    #[inline(never)]
    fn list_unsaved_members(&self, route: RouteId, recipients: &mut Vec<Recipient>, gaps: &mut Vec<Cursor>) {
        let (routing, misplaced) = (self.routing(), gaps.len());
        let list = |cursor, slot, binding| {
            if gaps[..misplaced].binary_search(&cursor).is_err() {
                recipients.push(Recipient { cursor, ..self.listener(slot, binding) });
                gaps.push(cursor);
            }
        };
        routing.arena().each_member_of(route, |kind| !routing.is_saved_kind(kind), list);
        sort(recipients);
        gaps.sort_unstable();
    }

    #[inline]
    fn walk_up_to(&mut self, walk: &mut Walk, rest: &mut Rest<'_>, to: Cursor, mut message: AnyPayload<'_>) {
        while rest.from < to {
            let gap = rest.gaps.first().copied().filter(|&gap| gap < to);
            if rest.from < gap.unwrap_or(to) {
                if rest.is_kept {
                    self.pending.unreached.begin_members(walk.route, rest.from, self.routing().arena().level());
                }
                self.walk_stretch(walk, rest.from, gap.unwrap_or(to), message.reborrow());
            }
            *rest = match gap {
                Some(gap) => Rest { from: gap.next(), gaps: &rest.gaps[1..], ..*rest },
                None => Rest { from: to, ..*rest },
            };
        }
    }

    fn walk_stretch(&mut self, walk: &mut Walk, mut from: Cursor, to: Cursor, mut message: AnyPayload<'_>) {
        if !walk.catches_panics {
            walk.heard += raw::walk_between(self, Letter::erased(message), from, to);
            return;
        }
        loop {
            let (heard, caught) = raw::walk_catching(self, Letter::erased(message.reborrow()), from, to);
            walk.heard += heard;
            let Some(Caught { panic, culprit, next }) = caught else { return };
            self.report_panic(Some(culprit), &*panic);
            from = next;
        }
    }

    /// Brings a message type's plan up to date before a broadcast, and opens the plain walk if that will do from now
    /// on. Says whether its dispatch list can be walked as it stands.
    #[inline]
    fn prepare(&mut self, route: RouteId) -> bool {
        let routing = &self.world.routing;
        let is_fresh = routing.arena().is_fresh(route) && !routing.plans.is_reordered(route);
        let mut is_walkable = is_fresh && routing.plans.joining(route).is_empty();
        if !is_walkable && self.frame.depth() == 0 {
            self.listening().refresh(route);
            is_walkable = true;
        } else if !is_walkable {
            if !is_fresh {
                self.pending.defer_outer(OuterChange::Refresh(route));
            }
            is_walkable = self.listening().refresh_nested(route);
        }
        self.world.routing.plan_taps(&self.world.nodes, route);
        let needs_care = self.world.routing.plans.taps(route).is_some_and(|taps| !taps.is_empty())
            || !self.world.routing.plans.joining(route).is_empty()
            || self.host.watch.is_on()
            || self.registry().message(route).info.options.sticky;
        if is_walkable && !needs_care {
            let mut others = Hearers::empty();
            others.set(Hearers::SENDER_WIRES, self.world.routing.plans.has_sourced_wires(route));
            others.set(Hearers::OTHER_WIRES, self.world.routing.plans.has_unsourced_wires(route));
            self.world.tasks.remove_retired_for(route);
            others.set(Hearers::WAITS, self.world.tasks.first_waiting(route).is_some());
            self.set_hearers(route, others);
        }
        is_walkable
    }
}
