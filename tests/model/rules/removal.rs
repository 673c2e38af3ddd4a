//! How listeners and tasks end, and who is told.

use std::collections::VecDeque;

use super::Model;
use super::delivery::FollowUp;
use super::frames::CallNumber;
use super::listeners::{Life, Role};
use super::occasions::Occasion;
use crate::cast::{Body, Kind, Species};
use crate::log::Number;

/// Anything that can have an owner.
#[derive(Clone, Copy, PartialEq)]
pub enum Node {
    Listener(Number),
    Task(usize),
}

impl Model {
    /// Says whether it existed.
    pub fn remove(&mut self, listener: Number, by: Option<CallNumber>) -> bool {
        self.end(Node::Listener(listener), by)
    }

    /// Says whether it was still running.
    pub fn abort(&mut self, task: usize) -> bool {
        self.end(Node::Task(task), None)
    }

    /// Ends a node, then its parts and the wires to it, then theirs.
    fn end(&mut self, root: Node, by: Option<CallNumber>) -> bool {
        let (was_live, mut doomed) = (self.is_live(root), VecDeque::from([root]));
        while let Some(node) = doomed.pop_front() {
            match node {
                _ if !self.is_live(node) => continue,
                Node::Listener(listener) => self.end_listener(listener, by),
                Node::Task(task) => self.end_task(task),
            }
            doomed.extend(self.dependants(node));
        }
        self.thin_audiences();
        was_live
    }

    fn is_live(&self, node: Node) -> bool {
        match node {
            Node::Listener(listener) => self.exists(listener),
            Node::Task(task) => self.tasks[task].running,
        }
    }

    fn end_listener(&mut self, number: Number, by: Option<CallNumber>) {
        if by.is_some() && by == self.current_call() && self.acting() == Some(number) {
            self.lose_what_this_call_made();
        }
        // It keeps what it inherited, whatever its owners do from now on.
        let (switched_on, clock) = (self.is_switched_on(number), Some(self.given_clock(number)));
        let listener = &mut self.listeners[number];
        (listener.life, listener.removed_by) = (Life::Removed, by);
        (listener.switched_on, listener.clock) = (switched_on, clock);
        self.end_orphaned_timers();
        self.announce(Kind::Removed, number);
    }

    /// Its parts, oldest first, and then the wires to it. A wire with a source waits to see if that has gone too.
    fn dependants(&self, node: Node) -> Vec<Node> {
        let tasks = self.tasks.iter().enumerate().filter(|(_, task)| task.owner() == Some(node));
        let mut parts: Vec<_> = tasks.map(|(number, task)| (task.born, Node::Task(number))).collect();
        for number in self.living() {
            let listener = &self.listeners[number];
            let (source, target) =
                if let Role::Wire(it) = &listener.role { (it.source, it.target) } else { (None, None) };
            if listener.owner.map(Node::Listener) == Some(node) && source.is_none() {
                parts.push((listener.born, Node::Listener(number)));
            } else if target.map(Node::Listener) == Some(node) {
                parts.push((usize::MAX, Node::Listener(number)));
            }
        }
        parts.sort_by_key(|&(born, _)| born);
        parts.into_iter().map(|(_, part)| part).collect()
    }

    /// Sends an orc's `Added` or `Removed`, if anything watches for that.
    pub fn announce(&mut self, kind: Kind, orc: Number) {
        if self.listeners[orc].species() != Some(Species::Orc) {
            return;
        }
        let watches = |it: Number| {
            matches!(self.listeners[it].role, Role::Actor(..) | Role::Wire(_))
                && self.listeners[it].kinds.contains(&kind)
        };
        if !self.living().any(watches) && !self.is_awaited(kind) {
            return;
        }
        let letter = self.broadcast_of(kind, Body { serial: orc as u32, value: 0 });
        if self.frames().any(|frame| frame.moment.is_some()) {
            self.count(&Occasion::LifecycleAsFollowUp);
            let is_its_added = |it: &FollowUp| matches!(it, FollowUp::Letter(it, _) if it.kind == Kind::Added && it.body == letter.body);
            match self.outer.iter().position(|frame| frame.follow_ups.iter().any(is_its_added)) {
                // It never overtakes that.
                Some(outer) if self.count_step() => {
                    self.outer[outer].follow_ups.push_back(FollowUp::Letter(letter, None))
                }
                Some(_) => {}
                None => self.follow_up(FollowUp::Letter(letter, None)),
            }
        } else {
            self.count(&Occasion::LifecycleFromLoop);
            self.notices.push(letter);
        }
    }

    pub fn see_to_guards(&mut self) {
        let has_any = !self.dropped_guards.is_empty();
        while let Some(listener) = self.dropped_guards.pop_front() {
            self.remove_unguarded(listener);
        }
        if has_any && self.frame.moment.is_none() {
            self.tidy();
            // A wire may be waiting for what a panic has left.
            if self.frame.follow_ups.is_empty() {
                self.idle_wires().into_iter().for_each(|wire| _ = self.remove(wire, None));
            }
        }
    }

    /// With no call to give last words, its own clocks and those of its parts end at once.
    fn remove_unguarded(&mut self, listener: Number) {
        if self.remove(listener, self.current_call()) && self.current_call().is_none() {
            for part in 0..self.listeners.len() {
                let has_ended = self.listeners[part].life == Life::Removed && self.is_within(part, listener);
                if let Some(clock) = self.own_clock_of(part).filter(|_| has_ended) {
                    self.remove_clock(clock);
                }
            }
        }
    }

    /// What is done between any two messages.
    pub fn tidy(&mut self) {
        loop {
            self.tell_joiners();
            if self.outer.is_empty() {
                self.end_orphaned_wires();
                self.report_losses();
            }
            let Some(listener) = self.dropped_guards.pop_front() else { return };
            self.remove_unguarded(listener);
        }
    }

    /// What is done once the follow-ups are. An orc stays readable for its `Added` and its `Removed`.
    pub fn bury(&mut self) {
        for number in 0..self.listeners.len() {
            let is_announced = self.notices.iter().any(|notice| notice.body.serial as usize == number);
            match self.listeners[number].life {
                Life::Removed if is_announced => self.end_own_clock(number),
                Life::Removed => self.drop_listener(number),
                _ => {}
            }
        }
        self.idle_wires().into_iter().for_each(|wire| self.drop_listener(wire));
    }

    pub fn drop_listener(&mut self, number: Number) {
        (self.listeners[number].life, self.listeners[number].removed_by) = (Life::Gone, None);
        self.end_own_clock(number);
    }

    fn end_own_clock(&mut self, number: Number) {
        if let Some(clock) = self.own_clock_of(number) {
            self.count(&Occasion::OwnClockEnded);
            self.remove_clock(clock);
        }
    }
}
