//! Counts what one outer message causes, and finds the loop when that is too much.

use rustc_hash::FxHashMap;

use super::frame::Trail;
use crate::hints::cold;
use crate::model::id::ListenerId;
use crate::model::index::RouteId;
use crate::model::origin::CallSite;

/// A message type, or `None` for a task's step.
type EdgeEnd = Option<RouteId>;

/// While `from` was being delivered, `to` was sent.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Edge {
    pub(crate) from: EdgeEnd,
    pub(crate) to: EdgeEnd,
    pub(crate) line: Option<CallSite>,
}

/// A report with more edges than this would help nobody, and they are searched in turn.
const MOST_EDGES: usize = 256;

/// How many steps are taken before their edges are noted. Ordinary cascades end long before, and a loop that doubles
/// still has ten rounds to show itself.
#[inline]
fn quiet_steps(limit: usize) -> usize {
    limit >> 10
}

#[derive(Default)]
pub(crate) struct Cascade {
    steps: usize,
    /// Below this count a step is quiet and has no origin. It is zero whenever that has yet to be worked out again.
    plain_end: usize,
    /// Tells it from those before it.
    number: u64,
    /// Most cascades have none, and so are reset with one test.
    has_notes: bool,
    notes: Notes,
}

/// What is known of a cascade that is long, deep or traced.
#[derive(Default)]
struct Notes {
    /// How many steps were never taken, but added so that every edge is noted.
    skipped: usize,
    refused: usize,
    edges: Vec<Edge>,
    /// A nested call has gone too deep, so no later one delivers.
    is_too_deep: bool,
    /// A layer above has reported the loop.
    is_explained: bool,
    /// The trail of each step that had one.
    traced: Vec<Trail>,
    /// The trail that each replay will carry, if it has one.
    replays: FxHashMap<(RouteId, ListenerId), Trail>,
}

impl Cascade {
    /// Counts one step, and says whether it is within `limit`.
    #[inline]
    pub(crate) fn admit(&mut self, limit: usize, edge: impl FnOnce() -> Edge) -> bool {
        let is_quiet = self.is_quiet(limit);
        self.count_quietly();
        is_quiet || self.admit_slowly(limit, edge())
    }

    /// Whether the next step needs only to be counted.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        self.steps < self.plain_end
    }

    /// Lets the steps that are quiet under `limit` be plain. With 0, none is.
    pub(in crate::kernel) fn set_plain_limit(&mut self, limit: usize) {
        self.plain_end = if self.notes.is_too_deep { 0 } else { quiet_steps(limit) };
    }

    #[inline]
    fn is_quiet(&self, limit: usize) -> bool {
        self.steps < quiet_steps(limit)
    }

    #[inline(always)]
    pub(crate) fn count_quietly(&mut self) {
        self.steps += 1;
    }

    #[inline(never)]
    fn admit_slowly(&mut self, limit: usize, edge: Edge) -> bool {
        self.note(edge);
        let is_admitted = self.steps - self.notes.skipped <= limit;
        self.notes_mut().refused += usize::from(!is_admitted);
        is_admitted
    }

    /// Notes the edge of every later step, as if there had been many.
    pub(crate) fn note_from_now(&mut self, limit: usize) {
        let skipped = quiet_steps(limit).saturating_sub(self.steps);
        self.steps += skipped;
        self.notes_mut().skipped += skipped;
    }

    #[inline]
    pub(crate) fn is_too_deep(&self) -> bool {
        self.notes.is_too_deep
    }

    #[inline]
    pub(in crate::kernel) fn trace(&mut self, trail: Trail) {
        if trail != Trail::NONE {
            cold(|| self.notes_mut().traced.push(trail));
        }
    }

    pub(in crate::kernel) fn take_traced(&mut self) -> Vec<Trail> {
        std::mem::take(&mut self.notes.traced)
    }

    pub(in crate::kernel) fn trace_replay(&mut self, route: RouteId, hearer: ListenerId, trail: Trail) {
        self.notes_mut().traced.push(trail);
        self.notes.replays.insert((route, hearer), trail);
    }

    pub(in crate::kernel) fn take_replay_trail(&mut self, route: RouteId, hearer: ListenerId) -> Trail {
        self.notes.replays.remove(&(route, hearer)).unwrap_or(Trail::NONE)
    }

    pub(crate) fn steps(&self) -> usize {
        self.steps
    }

    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    /// Whether a fault has already told of the loop.
    pub(in crate::kernel) fn is_reported(&self) -> bool {
        self.notes.is_too_deep || self.notes.is_explained
    }

    pub(in crate::kernel) fn set_explained(&mut self) {
        self.notes_mut().is_explained = true;
    }

    pub(crate) fn set_too_deep(&mut self) {
        self.notes_mut().is_too_deep = true;
        self.plain_end = 0;
    }

    #[inline(never)]
    pub(crate) fn note(&mut self, edge: Edge) {
        let same_line = |known: &Edge| known.line.map(std::ptr::from_ref) == edge.line.map(std::ptr::from_ref);
        let is_known = |known: &Edge| known.from == edge.from && known.to == edge.to && same_line(known);
        if self.notes.edges.len() < MOST_EDGES && !self.notes.edges.iter().any(is_known) {
            self.notes_mut().edges.push(edge);
        }
    }

    #[inline]
    pub(crate) fn refused(&self) -> usize {
        self.notes.refused
    }

    #[inline]
    pub(crate) fn reset(&mut self) {
        self.steps = 0;
        self.number += 1;
        if self.has_notes {
            self.clear_notes();
        }
    }

    #[cold]
    fn clear_notes(&mut self) {
        // The edges keep their memory, since a long cascade must not allocate.
        let mut edges = std::mem::take(&mut self.notes.edges);
        edges.clear();
        (self.has_notes, self.notes) = (false, Notes { edges, ..Notes::default() });
    }

    fn notes_mut(&mut self) -> &mut Notes {
        self.has_notes = true;
        &mut self.notes
    }

    /// The edges that lie on or between loops; all of them where there is no loop, only a flood.
    pub(crate) fn culprits(&self) -> Vec<Edge> {
        let mut looping = self.notes.edges.clone();
        loop {
            let all = looping.clone();
            let is_fed = |edge: &Edge| all.iter().any(|other| other.to == edge.from);
            let feeds = |edge: &Edge| all.iter().any(|other| other.from == edge.to);
            looping.retain(|edge| is_fed(edge) && feeds(edge));
            if looping.is_empty() {
                return self.notes.edges.clone();
            }
            if looping.len() == all.len() {
                return looping;
            }
        }
    }
}
