//! Reaching Bevy from a handler.

use std::iter;
use std::panic::{self, AssertUnwindSafe};

use bevy_ecs::prelude::{Entity, World};
use messenger::Context;

use crate::link::Link;
use crate::tie::{Endings, Ties};

/// What a handler, wire or task can do while the plugin lends it the `World`.
pub trait BevyContextExt {
    /// Calls `work` with the world, and then applies the commands that it and its observers have queued.
    ///
    /// When this returns, what they sent is in the messenger's queue, and the listeners of despawned entities have been
    /// removed as if by `cx.remove`. With plain `cx.state::<World>()` commands wait for the world's next flush, and such a
    /// listener still hears the current message.
    ///
    /// # Panics
    ///
    /// If the world is not lent, as when a system broadcasts through `NonSendMut<Messenger>`.
    fn with_world<R>(&mut self, work: impl FnOnce(&mut World) -> R) -> R;

    /// The entity of the running listener, or else of its nearest owner that has one. It is `None` once that is
    /// despawned, as for a listener that is hearing last words.
    ///
    /// # Panics
    ///
    /// If the world is not lent.
    fn entity(&mut self) -> Option<Entity>;
}

impl BevyContextExt for Context<'_> {
    #[track_caller]
    fn with_world<R>(&mut self, work: impl FnOnce(&mut World) -> R) -> R {
        check_lent(self);
        self.with_state(|world: &mut World, cx| {
            let link = Link::of(world);
            Endings::collect(world);
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
                let result = work(world);
                world.flush();
                result
            }));
            for untied in Endings::take(world) {
                cx.remove(untied);
            }
            link.send_waiting(world, cx);
            outcome.unwrap_or_else(|panic| panic::resume_unwind(panic))
        })
    }

    #[track_caller]
    fn entity(&mut self) -> Option<Entity> {
        check_lent(self);
        self.with_state(|world: &mut World, cx| {
            let ties = world.get_resource::<Ties>()?;
            iter::successors(Some(cx.id()), |&id| cx.owner(id)).find_map(|id| ties.entity(id))
        })
    }
}

#[track_caller]
fn check_lent(cx: &mut Context<'_>) {
    assert!(
        cx.try_state::<World>().is_some(),
        "Bevy's `World` is not lent to this call, or `with_state` has it. From a system, `enqueue` the message, or deliver \
         it with `commands.with_messenger(|messenger, world| {{ messenger.lend(world).broadcast(..); }})`"
    );
}
