//! The calls that only a handler has, and real tasks, whose closures go back to the interpreter.

use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;

use futures::FutureExt;
use messenger::prelude::*;

use super::caller::Caller;
use super::choose::{with_actor, with_heard, with_message};
use super::nesting::Me;
use super::types::{Heard, Vote};
use super::{Shared, duration, recent, remember};
use crate::log::{Answer, Code, Entry, Outcome};
use crate::program::{Cause, HandlerCall, Plan, TaskStep};

pub fn handler_call(me: &mut dyn Me, cx: &mut Context, shared: &Rc<Shared>, call: &HandlerCall) -> Answer {
    let (inner, body) = (Rc::clone(shared), || shared.interpreter.new_body());
    match *call {
        HandlerCall::FollowUp(kind, target) => with_message!(kind, M => match cx.target_for(shared, target) {
            Some(target) => cx.send_to(target, M(body())),
            None => cx.broadcast(M(body())),
        }),
        HandlerCall::Resolve(kind, to) => return me.nest(cx, shared, Some(kind), cx.target_for(shared, to)),
        HandlerCall::Ask(to) => return me.nest(cx, shared, None, cx.target_for(shared, to)),
        HandlerCall::AskThen(script) => {
            cx.ask_then(Vote(body()), move |vote, cx| inner.perform(&mut (), cx, Code::Answer(vote.0), script));
        }
        HandlerCall::Stop => cx.stop(),
        HandlerCall::DropGuard(who) => {
            drop(cx.guard(cx.pick(shared, who)));
        }
        HandlerCall::Spawn(plan) => {
            let (me, number) = (cx.id(), shared.tasks.borrow().len());
            return shared.spawned(cx.spawn(async move |task| inner.follow(task, number, me, plan).await));
        }
        HandlerCall::SpawnAs { name, restart, plan } => {
            let (me, number) = (cx.id(), shared.tasks.borrow().len());
            let overlap = if restart { Overlap::Restart } else { Overlap::Skip };
            return shared
                .spawned(cx.spawn_as(name, overlap, async move |task| inner.follow(task, number, me, plan).await));
        }
        HandlerCall::Panic | HandlerCall::Fail => unreachable!("the interpreter does this itself"),
    }
    Answer::Done
}

impl Shared {
    fn spawned(&self, id: TaskId) -> Answer {
        Answer::Task(remember(&self.tasks, id))
    }

    /// The body of every task.
    async fn follow(self: Rc<Self>, task: Task, number: usize, me: ListenerId, plan: Plan) {
        let resumed = |outcome| self.interpreter.note(Entry::Resumed(number, outcome));
        let (task, this) = (&task, &self);
        let run = |script| task.run(move |cx| this.perform(&mut (), cx, Code::Task(number), script));
        for step in self.interpreter.plan(plan) {
            match *step {
                TaskStep::Run(script) => run(script).await,
                TaskStep::With(who, script) => {
                    let id = self.pick(who, Some(me), None);
                    let act = |me: &mut dyn Me, cx: &mut Context| self.perform(me, cx, Code::Task(number), script);
                    if with_actor!(id, id => task.with(id, |me, cx| act(me, cx)).await) == Some(None) {
                        resumed(Outcome::Missed);
                    }
                }
                TaskStep::Await { ref causes, meanwhile, mut limit } => {
                    let waits: Vec<_> = causes.iter().map(|&cause| self.begin(task, cause)).collect();
                    if let Some(script) = meanwhile {
                        run(script).await;
                    }
                    for wait in waits {
                        resumed(match limit.take() {
                            Some(limit) => task.timeout(duration(limit), wait).await.unwrap_or(Outcome::TimedOut),
                            None => wait.await,
                        });
                    }
                }
                TaskStep::SpawnChild(plan) if self.interpreter.take_fuel() => {
                    let (inner, number) = (Rc::clone(&self), self.tasks.borrow().len());
                    self.spawned(
                        task.spawn(async move |task| Box::pin(inner.follow(task, number, me, plan)).await).await,
                    );
                }
                TaskStep::SpawnChild(_) => {}
                TaskStep::Yield => {
                    yield_once().await;
                    resumed(Outcome::Yielded);
                }
            }
        }
    }

    fn begin(self: &Rc<Self>, task: &Task, cause: Cause) -> Pin<Box<dyn Future<Output = Outcome>>> {
        match cause {
            Cause::Sleep(delay) => Box::pin(task.sleep(duration(delay)).map(|()| Outcome::Elapsed)),
            Cause::NextFrame => Box::pin(task.next_frame().map(|()| Outcome::Elapsed)),
            Cause::Next { kind, filtered } => with_heard!(kind, M => {
                let (first, second) = (Rc::clone(self), Rc::clone(self));
                let keep = move |it: &M| first.interpreter.filter(it.body(&first));
                let next = if filtered { task.next_where(keep) } else { task.next() };
                Box::pin(next.map(move |message| Outcome::Heard(message.body(&second))))
            }),
            Cause::Join(other) => {
                let other = recent(&self.tasks, other).expect("there is at least this task");
                Box::pin(task.join(other).map(Outcome::Joined))
            }
        }
    }
}

fn yield_once() -> impl Future<Output = ()> {
    let mut woken = false;
    poll_fn(move |cx| {
        if std::mem::replace(&mut woken, true) {
            return Poll::Ready(());
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    })
}
