//! Delivery one listener at a time, for whatever a plain walk of the roster cannot do: taps, wires with a source,
//! parts, replays, caught panics and observers. It is compiled once, not for each message type.

use std::cmp::Reverse;
use std::iter;
use std::mem;
use std::num::NonZeroU64;
use std::rc::Rc;

use super::spans;
use crate::defer::finally;
use crate::id::ListenerId;
use crate::index::{BindingId, Index, RouteId, Slot};
use crate::message::AnyMessage;
use crate::origin::{Origin, Serial, Via};
use crate::payload::AnyPayload;
use crate::raw::{self, Flags, Letter};
use crate::state::{Context, Event, Guest, State, Tap};
use crate::store::queue::Marks;
use crate::store::routes::Rank;

/// Whoever has one of these hears no more of the current message.
const DEAF: Flags = Flags::DEAD.union(Flags::ASLEEP).union(Flags::HUSHED);

impl State {
    /// Says how many heard. Nobody asks that of a replay, so it gives 0.
    #[inline(never)]
    pub(super) fn deliver_with_care(&mut self, mut message: AnyPayload<'_>, via: Via, origin: Origin) -> usize {
        let message_type = message.get().message_type();
        let (route, address) = (message_type.route, self.envelope.address);
        let _span = spans::delivery(self.route(message_type).message.info);
        if !self.watch.observers.is_empty() {
            self.announce(message.get(), via, origin);
        }
        match address.target {
            _ if via == Via::Replay => {
                self.deliver_to_late(route, message.reborrow());
                0
            }
            Some(target) => self.deliver_to_parts(target, route, &mut Letter::erased(message)),
            None if address.is_broadcast() => self.deliver_to_all(route, message.reborrow()),
            None => 0,
        }
    }

    /// Tells the observers that a delivery begins.
    fn announce(&mut self, message: &dyn AnyMessage, via: Via, origin: Origin) {
        if !self.watch.observers.iter().all(|observer| observer.is_wanted()) {
            self.watch.observers.retain(|observer| observer.is_wanted());
            self.watch_changed();
        }
        let serial = Serial(self.watch.serial.map_or(NonZeroU64::MIN, |last| last.0.saturating_add(1)));
        (self.watch.serial, self.watch.cause) = (Some(serial), Some(serial));
        self.observe(Event::Began { message, serial, via, origin });
    }

    fn deliver_to_all(&mut self, route: RouteId, mut message: AnyPayload<'_>) -> usize {
        self.prepare(route);
        let is_sticky = self.routes[route].kept.is_some();
        self.turn = is_sticky.then_some(Rank::FIRST);
        let mut state = finally(self, |state| state.turn = None);
        let wires = state.gather(|state, guests| state.list_wires_from_sender(route, guests));
        state.show_taps(route, message.reborrow());
        let letter = &mut Letter::erased(message);
        if wires.is_empty() && !is_sticky && !state.watch.on && !spans::are_wanted() && !state.envelope.stopped {
            state.guests = wires;
            return raw::walk(&mut *state, route, letter);
        }
        let (mut heard, mut waiting) = (0, wires.iter().peekable());
        for position in 0..state.arena.roster_len(route) {
            if state.envelope.stopped {
                break;
            }
            let Some((slot, binding)) = state.arena.member(route, position) else { continue };
            let member = state.guest(slot, binding);
            let earlier = iter::from_fn(|| waiting.next_if(|wire| wire.rank < member.rank));
            heard += earlier.map(|&wire| state.visit_listening(wire, letter)).sum::<usize>();
            if state.arena.member(route, position).is_some() {
                heard += state.visit_listening(member, letter);
            }
        }
        heard += waiting.map(|&wire| state.visit_listening(wire, letter)).sum::<usize>();
        state.put_back(wires);
        heard
    }

    fn deliver_to_parts(&mut self, target: Slot, route: RouteId, letter: &mut Letter<'_>) -> usize {
        let parts = self.gather(|state, guests| {
            let awake = |slot| !state.arena.has(slot, Flags::DEAD | Flags::ASLEEP);
            let tree = iter::successors(Some(target), |&slot| state.owners.after(slot, target, awake(slot)));
            let reached = tree.filter(|&slot| awake(slot) && !state.arena.has(slot, Flags::SOURCED));
            guests.extend(reached.filter_map(|slot| Some(state.guest(slot, state.handler_of(slot, route)?))));
        });
        let heard = parts.iter().map(|&part| self.visit(part, letter)).sum();
        self.put_back(parts);
        heard
    }

    fn deliver_to_late(&mut self, route: RouteId, message: AnyPayload<'_>) {
        let late = self.gather(|state, guests| {
            let late = state.routes[route].kept.iter().flat_map(|kept| &kept.late);
            guests.extend(late.filter_map(|id| Some(state.guest(id.slot, state.binding(id.kind, route)?))));
        });
        let letter = &mut Letter::erased(message);
        for &guest in &late {
            // One that leaves before its turn is no longer late; one that has been hushed gets a round of its own.
            let (id, kept) = (self.arena.id(guest.slot), &mut self.routes[route].kept);
            let is_put_off = self.arena.has(guest.slot, Flags::HUSHED) && !self.envelope.stopped;
            if !is_put_off && kept.as_mut().is_some_and(|kept| kept.late.remove(&id)) && self.hears_sender(guest.slot) {
                self.visit(guest, letter);
            }
        }
        self.put_back(late);
    }

    /// The handler by which a direct message reaches a listener.
    #[inline(always)]
    pub(super) fn handler_of(&self, slot: Slot, route: RouteId) -> Option<BindingId> {
        let binding = self.binding(self.arena.id(slot).kind, route)?;
        self.bindings[binding.position()].serves(self.arena.berth(slot)).then_some(binding)
    }

    /// Lists the wires that hear the current broadcast because they name its sender, or an owner of it.
    fn list_wires_from_sender(&self, route: RouteId, guests: &mut Vec<Guest>) {
        let address = self.envelope.address;
        let Some(sender) = address.sender.filter(|_| self.routes[route].sourced > 0) else { return };
        for source in self.owners.lineage(sender) {
            if address.marks.contains(Marks::POSTHUMOUS) && self.is_dead(source) {
                continue;
            }
            for wire in self.wire_sources.members.iter(source) {
                if let Some(binding) = self.binding(self.arena.id(wire).kind, route) {
                    guests.push(self.guest(wire, binding));
                }
            }
        }
    }

    pub(super) fn hears_sender(&self, listener: Slot) -> bool {
        let mut sources = self.envelope.address.sender.into_iter().flat_map(|sender| self.owners.lineage(sender));
        self.wire_sources.head(listener).is_none_or(|source| sources.any(|it| it == source))
    }

    /// Lists guests in the order of delivery, in a buffer that goes back through [`put_back`](Self::put_back).
    fn gather(&mut self, list: impl FnOnce(&Self, &mut Vec<Guest>)) -> Vec<Guest> {
        let mut guests = mem::take(&mut self.guests);
        list(self, &mut guests);
        guests.sort_unstable();
        guests
    }

    fn put_back(&mut self, mut guests: Vec<Guest>) {
        guests.clear();
        self.guests = guests;
    }

    /// Brings a route up to date before a broadcast.
    fn prepare(&mut self, route: RouteId) {
        self.sort_roster(route);
        if self.routes[route].taps.is_none() {
            let covering = self.taps.iter().filter(|(_, rules)| rules.covers(self.routes[route].category));
            let mut taps: Vec<ListenerId> = covering.map(|(&tap, _)| tap).collect();
            taps.sort_by_key(|tap| Reverse(self.own_priority(tap.slot).unwrap_or(0)));
            self.routes[route].taps = Some(taps.into());
        }
        let is_untapped = self.routes[route].taps.as_deref().is_some_and(<[_]>::is_empty);
        self.arena.set_express(route, is_untapped && !self.watch.on);
    }

    fn show_taps(&mut self, route: RouteId, message: AnyPayload<'_>) {
        let taps = self.routes[route].taps.as_ref().filter(|taps| !taps.is_empty()).map(Rc::clone);
        for tap in taps.iter().flat_map(|taps| taps.iter()) {
            self.take_turn(tap.slot, |state| {
                raw::lend(state, tap.slot, |Tap(see), state| see(message.get(), &mut Context::new(state)));
                false
            });
        }
    }

    fn visit_listening(&mut self, guest: Guest, letter: &mut Letter<'_>) -> usize {
        if self.turn.is_some() {
            self.turn = Some(guest.rank);
        }
        if self.is_listening(guest.slot, guest.binding) { self.visit(guest, letter) } else { 0 }
    }

    fn visit(&mut self, Guest { slot, binding, .. }: Guest, letter: &mut Letter<'_>) -> usize {
        (!self.is_orphan(slot) && self.take_turn(slot, |state| raw::call(state, slot, binding, letter))).into()
    }

    /// Runs one listener's code, unless the message has been stopped or the listener has gone deaf.
    #[inline]
    fn take_turn(&mut self, slot: Slot, hear: impl FnOnce(&mut Self) -> bool) -> bool {
        if self.envelope.stopped || self.arena.has(slot, DEAF) {
            return false;
        }
        let _span = spans::handler(self, slot);
        let heard = self.catching(Some(slot), hear).unwrap_or_else(|| self.heard_before_panic(slot));
        if heard {
            self.observe(Event::Heard(slot));
        }
        if self.envelope.stopped {
            self.observe(Event::Stopped(slot));
        }
        heard
    }

    #[cold]
    fn heard_before_panic(&self, slot: Slot) -> bool {
        if self.arena.has(slot, Flags::WIRE) {
            return self.wire_acted;
        }
        !self.arena.has(slot, Flags::HIDDEN) && !self.arena.holds::<Tap>(slot)
    }

    #[inline]
    pub(crate) fn observe(&self, event: Event<'_>) {
        for observer in &self.watch.observers {
            observer.see(self, event);
        }
    }

    /// Must be called after a change to [`State::watch`].
    pub(crate) fn watch_changed(&mut self) {
        self.watch.on = self.watch.catches_panics || !self.watch.observers.is_empty();
        self.arena.close_every_express();
        self.queue.set_express_limit(0);
    }
}
