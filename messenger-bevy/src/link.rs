//! Taking the messenger out of the world so that handlers can have the world, and what must wait meanwhile.
//!
//! All that Bevy asks of the messenger goes through one line of jobs, so nothing overtakes. While the messenger is in the
//! world, a job is done as soon as it is submitted.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use bevy_ecs::world::World;
use messenger::{Context, Messenger};

use crate::gate::Gate;
use crate::post::{Post, Queue};
use crate::tie::{Endings, Ties};

type Work = dyn FnOnce(&mut Messenger, &mut World);

pub(crate) enum Job {
    Send(Post),
    Run(Box<Work>),
}

/// The plugin's state on the messenger's thread.
#[derive(Default)]
pub(crate) struct Link {
    gate: Gate,
    jobs: RefCell<VecDeque<Job>>,
    /// A job may submit others, which the loop that is running then does.
    is_settling: Cell<bool>,
}

impl Link {
    /// Gives the world what it lacks, so that the plugin and the forwarding calls can come in any order.
    pub(crate) fn init(world: &mut World) -> Rc<Self> {
        world.init_resource::<Ties>();
        world.init_non_send::<Endings>();
        world.init_non_send::<Rc<Self>>();
        Self::of(world)
    }

    #[track_caller]
    pub(crate) fn of(world: &World) -> Rc<Self> {
        Rc::clone(world.get_non_send().expect("this world has no messenger: add `MessengerPlugin` to the app"))
    }

    pub(crate) fn gate(&self) -> &Gate {
        &self.gate
    }

    pub(crate) fn submit(world: &mut World, job: Job) {
        Self::submit_all(world, [job]);
    }

    pub(crate) fn submit_all(world: &mut World, jobs: impl IntoIterator<Item = Job>) {
        let link = Self::of(world);
        link.jobs.borrow_mut().extend(jobs);
        link.settle(world);
    }

    /// Does the waiting jobs and hands Bevy what has been forwarded, unless the messenger is out of the world.
    pub(crate) fn settle(&self, world: &mut World) {
        if !world.contains_non_send::<Messenger>() || self.is_settling.replace(true) {
            return;
        }
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| while self.step(world) {}));
        self.is_settling.set(false);
        outcome.unwrap_or_else(|panic| panic::resume_unwind(panic));
    }

    fn step(&self, world: &mut World) -> bool {
        self.gate.install(&mut world.non_send_mut());
        let job = self.jobs.borrow_mut().pop_front();
        match job {
            Some(Job::Send(post)) => post.addressed(world, self.gate.id())(Queue::Idle(&mut world.non_send_mut())),
            Some(Job::Run(work)) => self.take_out(world, work),
            None => match self.gate.next_export() {
                Some(export) => export(world),
                None => return false,
            },
        }
        world.flush();
        true
    }

    /// Queues the messages at the head of the line from inside a handler. A job that needs the whole messenger waits, and
    /// so does all that is behind it.
    pub(crate) fn send_waiting(&self, world: &World, cx: &mut Context<'_>) {
        let next = || self.jobs.borrow_mut().pop_front_if(|job| matches!(job, Job::Send(_)));
        while let Some(Job::Send(post)) = next() {
            post.addressed(world, self.gate.id())(Queue::InHandler(cx));
        }
    }

    /// The messenger goes back even if `work` panics.
    fn take_out<R>(&self, world: &mut World, work: impl FnOnce(&mut Messenger, &mut World) -> R) -> R {
        let mut messenger = world.remove_non_send::<Messenger>().expect("the caller has seen it there");
        self.gate.install(&mut messenger);
        Endings::follow(world, &messenger);
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(&mut messenger, world)));
        world.insert_non_send(messenger);
        Endings::catch_up(world);
        outcome.unwrap_or_else(|panic| panic::resume_unwind(panic))
    }
}

/// Reaching the messenger from an exclusive system, or while an app is built.
pub trait MessengerWorldExt {
    /// Calls `work` with the messenger and the world side by side, so that it can call `messenger.lend(world)`.
    ///
    /// # Panics
    ///
    /// Without [`MessengerPlugin`](crate::MessengerPlugin), or inside a handler or another call of this.
    fn with_messenger<R>(&mut self, work: impl FnOnce(&mut Messenger, &mut World) -> R) -> R;
}

impl MessengerWorldExt for World {
    #[track_caller]
    fn with_messenger<R>(&mut self, work: impl FnOnce(&mut Messenger, &mut World) -> R) -> R {
        let link = Link::of(self);
        assert!(
            self.contains_non_send::<Messenger>(),
            "the messenger is in use, or `MessengerPlugin` is missing. In a handler, use its `Context`, or \
             `commands.with_messenger`, which waits"
        );
        self.flush();
        link.settle(self);
        // What was sent before a panic must not wait outside the messenger, where a save would miss it.
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| link.take_out(self, work)));
        self.flush();
        link.settle(self);
        outcome.unwrap_or_else(|panic| panic::resume_unwind(panic))
    }
}
