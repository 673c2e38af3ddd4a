//! The calls that `Messenger` and `Context` share.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use messenger::TimerInfo;
use messenger::prelude::*;

use super::caller::{Caller, on_both};
use super::choose::{with_actor, with_categories, with_message};
use super::listeners::ListenerCalls;
use super::timers::TimeCalls;
use super::types::{Music, Orc, Vote, Weather};
use super::wires::wire;
use super::{Shared, delivery, recent};
use crate::log::{Answer, Code, ListenerView, Survey, TimerView};
use crate::program::{Call, QueueCall};

on_both! {
    Calls:

    fn call(&mut self, shared: &Rc<Shared>, call: &Call) -> Answer {
        match *call {
            Call::Listeners(ref call) => self.listener_call(shared, call),
            Call::Queue(ref call) => self.queue_call(shared, call),
            Call::Time(ref call) => self.time_call(shared, call),
            Call::Handler(ref call) => self.handler_call(shared, call),
            Call::Connect(ref spec) => match wire(self, shared, spec) {
                Some(wire) => shared.made_among(&shared.wires, self.connect(wire)),
                None => Answer::Done,
            },
            Call::Tap(categories, script) => {
                let inner = Rc::clone(shared);
                let see = move |seen: &dyn AnyMessage, cx: &mut Context| inner.perform(&mut (), cx, Code::Tap(seen.name()), script);
                shared.made(with_categories!(categories, categories => self.tap(categories, see)))
            }
            Call::Observe(categories, script) => {
                let inner = Rc::clone(shared);
                let see = move |seen: &dyn AnyMessage, outcome, cx: &mut Context| {
                    let vote = (seen as &dyn Any).downcast_ref::<Vote>().map(|vote| vote.0);
                    let code = Code::Observer { message: seen.name(), vote, delivery: delivery(outcome) };
                    inner.perform(&mut (), cx, code, script);
                };
                shared.made(with_categories!(categories, categories => self.observe(categories, see)))
            }
            Call::Abort(task) => Answer::Bool(recent(&shared.tasks, task).is_some_and(|task| self.abort(task))),
            Call::AbortTasks(who) => Answer::Count(self.abort_tasks(self.pick(shared, who))),
            Call::SetLimits { cascade, backlog, depth } => {
                self.set_limits(Limits::default().with_cascade(cascade).with_backlog(backlog).with_depth(depth));
                Answer::Done
            }
            Call::Look(who) => self.look(shared, self.pick(shared, who)),
            Call::Survey => self.survey(shared),
        }
    }

    fn queue_call(&mut self, shared: &Shared, call: &QueueCall) -> Answer {
        let body = || shared.interpreter.new_body();
        match *call {
            QueueCall::Enqueue(kind, target) => with_message!(kind, M => match self.target_for(shared, target) {
                Some(target) => self.enqueue_to(target, M(body())),
                None => self.enqueue(M(body())),
            }),
            QueueCall::TryEnqueue(kind) => {
                return Answer::Bool(with_message!(kind, M => self.try_enqueue(M(body())).is_ok()));
            }
            QueueCall::Remote(kind, target) => {
                return Answer::Bool(with_message!(kind, M => match self.target_for(shared, target) {
                    Some(target) => self.remote().enqueue_to(target, M(body())).is_ok(),
                    None => self.remote().enqueue(M(body())).is_ok(),
                }));
            }
            QueueCall::Clear(categories) => {
                return Answer::Count(with_categories!(categories, categories => self.clear_queue(categories)));
            }
            QueueCall::Forget(kind) => with_message!(kind, M => self.forget::<M>()),
        }
        Answer::Done
    }

    fn look(&mut self, shared: &Shared, id: ListenerId) -> Answer {
        Answer::Listener(ListenerView {
            exists: self.contains(id),
            enabled: self.is_enabled(id),
            readable: with_actor!(id, id => self.get(id).is_some()) == Some(true),
            owner: self.owner(id).map(|owner| shared.number(owner)),
            owning_orc: self.owner_as::<Orc>(id).map(|orc| shared.number(orc)),
            parts: self.parts(id).map(|part| shared.number(part)).collect(),
            first_orc: self.part::<Orc>(id).map(|orc| shared.number(orc)),
            path: self.path(id),
            found: self.path(id).and_then(|path| self.find(&path)).map(|found| shared.number(found)),
            // It is last, since it sees to dropped guards.
            writable: with_actor!(id, id => self.get_mut(id).is_some()) == Some(true),
        })
    }

    fn survey(&mut self, shared: &Shared) -> Answer {
        let (listeners, tasks, clocks) = (shared.listeners.borrow(), shared.tasks.borrow(), shared.clocks.borrow());
        Answer::Survey(Box::new(Survey {
            living: (0..listeners.len()).filter(|&number| self.contains(listeners[number])).collect(),
            orcs: self.ids::<Orc>().into_iter().map(|orc| shared.number(orc)).collect(),
            reachable_orcs: self.iter::<Orc>().map(|(orc, _)| shared.number(orc)).collect(),
            running_tasks: (0..tasks.len()).filter(|&number| self.is_running(tasks[number])).collect(),
            queued: self.queued(),
            latest: [self.latest::<Weather>().map(|it| it.0), self.latest::<Music>().map(|it| it.0)],
            clocks: clocks.iter().map(|&id| self.clock(id)).map(|it| (it.now(), it.speed(), it.is_paused())).collect(),
            timers: self.timers(Timers::all()).map(|timer| shared.view(&timer)).collect(),
            next_due: self.idle_for(),
        }))
    }
}

impl Shared {
    pub fn made(&self, id: impl Into<ListenerId>) -> Answer {
        self.made_among(&self.others, id.into())
    }

    fn made_among(&self, its_like: &RefCell<Vec<ListenerId>>, id: ListenerId) -> Answer {
        self.listeners.borrow_mut().push(id);
        its_like.borrow_mut().push(id);
        Answer::Done
    }

    pub fn view(&self, timer: &TimerInfo) -> TimerView {
        TimerView {
            number: self.timers.borrow().iter().position(|&id| id == timer.id),
            message: timer.message,
            remaining: timer.remaining,
            progress: (timer.progress * 1024.0) as u32,
            paused: timer.paused,
        }
    }
}
