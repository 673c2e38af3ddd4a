//! What the plugin registers in the messenger. All of it is transient, so that it never stops a game from being saved.

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use bevy_ecs::world::World;
use messenger::{ListenerId, Message, Messenger, Wire};

/// Hands one message to Bevy.
pub(crate) type Export = Box<dyn FnOnce(&mut World)>;

/// Makes a wire that ignores the given sender.
type Connect = dyn Fn(&mut Messenger, ListenerId);

type Exports = Rc<RefCell<VecDeque<Export>>>;

/// A message type, and one way in which it goes to Bevy.
struct Route {
    way: TypeId,
    connect: Box<Connect>,
}

/// The listener that stands for Bevy, and the wires that forward messages to it.
#[derive(Default)]
pub(crate) struct Gate {
    /// The sender of what is forwarded from Bevy, by which the wires know not to send that back.
    id: Cell<Option<ListenerId>>,
    routes: RefCell<Vec<Route>>,
    /// How many of the routes have their wires.
    connected: Cell<usize>,
    /// They wait for the messenger to be back in the world, so that observers can use it.
    exports: Exports,
}

impl Gate {
    /// Has `hand_over` called with each broadcast of `M`. Giving the same function again changes nothing.
    pub(crate) fn add_route<M: Message + Clone, F: Fn(&mut World, M) + Copy + 'static>(&self, hand_over: F) {
        let (way, exports) = (TypeId::of::<F>(), Rc::clone(&self.exports));
        let connect = move |messenger: &mut Messenger, gate| {
            let exports = Rc::clone(&exports);
            messenger.connect(Wire::on::<M>().transient().priority(i32::MIN).run(move |message, cx| {
                if cx.sender() != Some(gate) {
                    let message = message.clone();
                    exports.borrow_mut().push_back(Box::new(move |world| hand_over(world, message)));
                }
            }));
        };
        let mut routes = self.routes.borrow_mut();
        if routes.iter().all(|route| route.way != way) {
            routes.push(Route { way, connect: Box::new(connect) });
        }
    }

    /// Registers whatever is missing, as everything is once the messenger has been cleared or replaced.
    pub(crate) fn install(&self, messenger: &mut Messenger) {
        let id = self.id.get().filter(|&id| messenger.contains(id)).unwrap_or_else(|| {
            self.connected.set(0);
            messenger.transient_group().into()
        });
        self.id.set(Some(id));
        let routes = self.routes.borrow();
        routes[self.connected.replace(routes.len())..].iter().for_each(|route| (route.connect)(messenger, id));
    }

    pub(crate) fn id(&self) -> ListenerId {
        self.id.get().expect("the gate is installed before anything is sent")
    }

    pub(crate) fn next_export(&self) -> Option<Export> {
        self.exports.borrow_mut().pop_front()
    }
}
