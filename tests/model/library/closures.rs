//! Real wires and tasks, whose closures go back to the interpreter.

use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use futures::FutureExt;
use messenger::WireBuilder;
use messenger::prelude::*;

use super::caller::Caller;
use super::types::{Hit, Vote, with_actor, with_message};
use super::{Shared, recent};
use crate::cast::Body;
use crate::log::{Answer, Code, Entry, Outcome};
use crate::program::{Action, Cause, HandlerCall, Plan, Stage, TaskStep, Who, WireSpec};

pub fn handler_call(cx: &mut Context, shared: &Rc<Shared>, call: &HandlerCall) -> Answer {
    let (inner, body) = (Rc::clone(shared), || shared.interpreter.new_body());
    match *call {
        HandlerCall::FollowUp(kind, target) => with_message!(kind, M => match target {
            Some(who) => cx.send_to(cx.pick(shared, who), M(body())),
            None => cx.broadcast(M(body())),
        }),
        HandlerCall::AskThen(script) => {
            cx.ask_then(Vote(body()), move |vote, cx| inner.perform(cx, Code::Answer(vote.0), script));
        }
        HandlerCall::Stop => cx.stop(),
        HandlerCall::DropGuard(who) => drop(cx.guard(cx.pick(shared, who))),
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
        HandlerCall::Panic => unreachable!("the interpreter does this itself"),
    }
    Answer::Done
}

impl Shared {
    fn spawned(&self, id: TaskId) -> Answer {
        let mut tasks = self.tasks.borrow_mut();
        if !tasks.contains(&id) {
            tasks.push(id);
        }
        Answer::Task(tasks.iter().position(|&known| known == id).expect("it was just added"))
    }

    /// The body of every task.
    async fn follow(self: Rc<Self>, task: Task, number: usize, me: ListenerId, plan: Plan) {
        let resumed = |outcome| self.interpreter.note(Entry::Resumed(number, outcome));
        for step in self.interpreter.plan(plan) {
            match *step {
                TaskStep::Run(script) => task.run(|cx| self.perform(cx, Code::Task(number), script)).await,
                TaskStep::With(who, script) => {
                    let id = self.pick(who, Some(me), None);
                    let act = |cx: &mut Context| self.perform(cx, Code::Task(number), script);
                    if with_actor!(id, id => task.with(id, |_, cx| act(cx)).await) == Some(None) {
                        resumed(Outcome::Missed);
                    }
                }
                TaskStep::Await(ref causes, mut limit) => {
                    let waits: Vec<_> = causes.iter().map(|&cause| self.begin(&task, cause)).collect();
                    for wait in waits {
                        resumed(match limit.take() {
                            Some(limit) => {
                                task.timeout(Duration::from_millis(limit), wait).await.unwrap_or(Outcome::TimedOut)
                            }
                            None => wait.await,
                        });
                    }
                }
                TaskStep::Yield => {
                    yield_once().await;
                    resumed(Outcome::Yielded);
                }
            }
        }
    }

    fn begin(self: &Rc<Self>, task: &Task, cause: Cause) -> Pin<Box<dyn Future<Output = Outcome>>> {
        match cause {
            Cause::Sleep(delay) => Box::pin(task.sleep(Duration::from_millis(delay)).map(|()| Outcome::Elapsed)),
            Cause::NextFrame => Box::pin(task.next_frame().map(|()| Outcome::Elapsed)),
            Cause::Next { kind, filtered } => with_message!(kind, M => {
                let interpreter = Rc::clone(&self.interpreter);
                let next = if filtered { task.next_where(move |it: &M| interpreter.filter(it.0)) } else { task.next() };
                Box::pin(next.map(|message| Outcome::Heard(message.0)))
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

/// `None` if the target is not an actor.
pub fn wire(caller: &impl Caller, shared: &Rc<Shared>, spec: &WireSpec) -> Option<Wire> {
    let pick = |who| caller.pick(shared, who);
    with_message!(spec.kind, M => finish(Wire::on::<M>().map(|message| message.0), &pick, shared, spec))
}

fn finish<M: Message>(
    mut wire: WireBuilder<M, Body>,
    pick: &dyn Fn(Who) -> ListenerId,
    shared: &Rc<Shared>,
    spec: &WireSpec,
) -> Option<Wire> {
    for stage in &spec.stages {
        let interpreter = Rc::clone(&shared.interpreter);
        wire = match stage {
            Stage::Map => wire.map(move |&body| interpreter.map(body)),
            Stage::Filter => wire.filter(move |&body| interpreter.filter(body)),
        };
    }
    wire = spec.source.map(pick).into_iter().fold(wire, WireBuilder::from);
    wire = spec.owner.map(pick).into_iter().fold(wire, WireBuilder::owner);
    wire = if spec.once { wire.once() } else { wire }.priority(spec.priority);
    if let Some(script) = spec.post {
        let shared = Rc::clone(shared);
        wire = wire.post(move |acted, cx| shared.perform(cx, Code::Post { acted }, script));
    }
    let shared = Rc::clone(shared);
    match spec.action {
        Action::To(who) => with_actor!(pick(who), id => wire.map(|&body| Hit(body)).to(id)),
        Action::Call(who, script) => {
            with_actor!(pick(who), id => wire.call(id, move |_, &body, cx| shared.perform(cx, Code::Action(body), script)))
        }
        Action::Run(script) => Some(wire.run(move |&body, cx| shared.perform(cx, Code::Action(body), script))),
    }
}
