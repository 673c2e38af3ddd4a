//! A finished wire, and the listener that it becomes.

use std::fmt;
use std::marker::PhantomData;

use crate::deliver::spans;
use crate::id::{Id, ListenerId};
use crate::index::Slot;
use crate::linking::Local;
use crate::message::{Message, route_of};
use crate::origin::Line;
use crate::payload::Payload;
use crate::raw::{Call, Flags};
use crate::state::{Context, Event, State};
use crate::store::routes::Role;

/// Connects one component's messages to another's actions, with neither knowing the other.
///
/// ```
/// # use messenger::prelude::*;
/// # #[derive(Message)] struct DamageTaken { damage: u32 }
/// # #[derive(Message)] struct Hurt { amount: u32 }
/// # struct Armour;
/// # struct Health(u32);
/// # #[handler]
/// # impl OnHurt for Health {
/// #     fn _on_hurt(&mut self, hurt: &Hurt, _: &mut Context) { self.0 -= hurt.amount; }
/// # }
/// # let mut messenger = Messenger::new();
/// let armour = messenger.register(Armour, ());
/// let health = messenger.register(Health(10), ());
/// messenger.connect(
///     Wire::on::<DamageTaken>()
///         .from(armour)
///         .map(|hit| Hurt { amount: hit.damage })
///         .filter(|hurt| hurt.amount > 0)
///         .to(health),
/// );
/// messenger.with(armour, |_, cx| cx.broadcast(DamageTaken { damage: 3 }));
/// assert_eq!(messenger[health].0, 7);
/// ```
#[must_use = "a wire does nothing until it is given to `connect`"]
pub struct Wire {
    settings: Settings,
    install: Local<Box<Install>>,
}

type Install = dyn FnOnce(Settings, &mut State) -> ListenerId;
type Post = dyn FnMut(bool, &mut Context<'_>);
/// Gives the line of the filter that refused, if one did.
type Flow<M> = dyn FnMut(Payload<'_, M>, &mut Turn<'_>) -> Result<(), Line>;

#[derive(Default)]
pub(crate) struct Settings {
    pub(crate) source: Option<ListenerId>,
    pub(crate) target: Option<ListenerId>,
    pub(crate) owner: Option<ListenerId>,
    /// The name of the type that it maps its message to, for the graph.
    pub(crate) output: Option<&'static str>,
    pub(crate) priority: i32,
    pub(crate) once: bool,
    pub(crate) posts: Vec<Box<Post>>,
}

impl Wire {
    pub(crate) fn new<M: Message>(
        settings: Settings,
        flow: impl FnMut(Payload<'_, M>, &mut Turn<'_>) -> Result<(), Line> + 'static,
    ) -> Self {
        Self { settings, install: Local::new(Box::new(|settings, state| install(state, settings, Box::new(flow)))) }
    }

    pub(crate) fn connect(self, state: &mut State) -> ListenerId {
        self.install.into_inner()(self.settings, state)
    }
}

fn install<M: Message>(state: &mut State, settings: Settings, flow: Box<Flow<M>>) -> ListenerId {
    let Settings { source, target, owner, output, priority, once, posts } = settings;
    let kind = state.kind::<WireOn<M>>();
    let owner = owner.or(state.acting().map(|slot| state.arena.id(slot))).or(source);
    let [Ok(source), Ok(target), Ok(owner)] = [source, target, owner].map(|id| state.all_alive(id)) else {
        return state.arena.stillborn(kind);
    };
    let wire = state.admit(kind, owner, WireOn { flow, posts, once });
    state.arena.set(wire, Flags::WIRE, true);
    state.arena.set(wire, Flags::SOURCED, source.is_some());
    state.wire_outputs.set(wire, output);
    if priority != 0 {
        state.set_priority(wire, priority);
    }
    state.attach::<Conducts<M>>(wire, Role::Attached);
    if let Some(source) = source {
        state.wire_sources.link(wire, source);
        state.routes[route_of::<M>()].sourced += 1;
    }
    if let Some(target) = target {
        state.wire_targets.link(wire, target);
    }
    state.arena.id(wire)
}

/// The listener.
struct WireOn<M> {
    flow: Box<Flow<M>>,
    posts: Vec<Box<Post>>,
    once: bool,
}

struct Conducts<M>(PhantomData<M>);

impl<M: Message> Call<State> for Conducts<M> {
    type Listener = WireOn<M>;
    type Message = M;

    fn call(listener: &mut WireOn<M>, message: Payload<'_, M>, state: &mut State) -> bool {
        let wire = state.arena.running().expect("a wire is lent out while it runs");
        state.wire_acted = false;
        let mut turn = Turn { state, wire, once: listener.once };
        let filter = (listener.flow)(message, &mut turn).err();
        turn.finish(filter, &mut listener.posts)
    }
}

/// One wire's turn with one message.
pub(crate) struct Turn<'a> {
    pub(crate) state: &'a mut State,
    wire: Slot,
    once: bool,
}

impl Turn<'_> {
    /// Says whether the action may go ahead: a disabled target refuses.
    #[inline]
    pub(crate) fn begin_action(&mut self) -> bool {
        let target = self.state.wire_targets.head(self.wire);
        if target.is_some_and(|target| self.state.arena.has(target, Flags::ASLEEP)) {
            return false;
        }
        self.state.wire_acted = true;
        self.state.observe(Event::Acting(self.wire));
        // It ends first, so that even an action that panics happens once.
        if self.once {
            self.state.end(self.wire);
        }
        true
    }

    #[inline]
    pub(crate) fn act_as<L: 'static>(&mut self, target: Id<L>, action: impl FnOnce(&mut L, &mut Context<'_>)) {
        if let Some(slot) = self.state.alive(target.into()) {
            let _span = spans::handler(self.state, slot);
            self.state.blame = Some(slot);
            self.state.act_as(slot, action);
            self.state.blame = None;
        }
    }

    pub(crate) fn act_for_owner(&mut self, action: impl FnOnce(&mut Context<'_>)) {
        self.state.act_for(self.state.owners.head(self.wire), action);
    }

    /// Says whether the wire acted.
    fn finish(mut self, filter: Option<Line>, posts: &mut [Box<Post>]) -> bool {
        let acted = self.state.wire_acted;
        if !acted {
            self.state.observe(Event::Refused { wire: self.wire, filter });
        }
        for post in posts {
            self.act_for_owner(|cx| post(acted, cx));
        }
        acted
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries([("from", self.source), ("to", self.target), ("owner", self.owner)])
            .entry(&"priority", &self.priority)
            .entry(&"once", &self.once)
            .finish()
    }
}

impl fmt::Debug for Wire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Wire").field(&self.settings).finish()
    }
}
