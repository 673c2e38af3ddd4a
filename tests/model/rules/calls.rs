//! The model, as a script sees it.

use super::delivery::{FollowUp, Letter};
use super::listeners::Role;
use super::occasions::Occasion;
use super::{Model, Unwinds};
use crate::cast::Kind;
use crate::interpreter::{Inside, place};
use crate::log::{Answer, Number, Situation};
use crate::program::{Call, HandlerCall, TimeCall};

impl Inside for Model {
    fn situation(&self) -> Situation {
        self.describe_moment()
    }

    fn exists(&self, listener: Number) -> bool {
        Model::exists(self, listener)
    }

    fn call(&mut self, call: &Call) -> Unwinds<Answer> {
        self.count_call(call);
        if let Call::Handler(call @ HandlerCall::DropGuard(_)) = call {
            return self.handler_call(call);
        }
        if !matches!(
            call,
            Call::Look(_) | Call::Survey | Call::Time(TimeCall::List(_)) | Call::Handler(HandlerCall::Stop)
        ) {
            self.count_if(self.dropped_guards.iter().any(|&it| self.exists(it)), Occasion::GuardSeenToByACall);
            self.see_to_guards();
        }
        let mut answer = match *call {
            Call::Listeners(ref call) => self.listener_call(call),
            Call::Queue(ref call) => self.queue_call(call),
            Call::Time(ref call) => self.time_call(call),
            Call::Handler(ref call) => self.handler_call(call)?,
            Call::Connect(ref spec) => self.connect(spec),
            Call::Tap(categories, script) => self.tap(categories, Role::Tap(script)),
            Call::Observe(categories, script) => self.tap(categories, Role::Observer(script)),
            Call::Abort(task) => Answer::Bool(place(task, self.tasks.len()).is_some_and(|task| self.abort(task))),
            Call::AbortTasks(who) => Answer::Count(self.abort_tasks(self.pick(who))),
            Call::SetLimits { cascade, backlog, depth } => {
                (self.cascade_limit, self.backlog_limit, self.depth_limit) = (cascade, backlog, depth);
                Answer::Done
            }
            Call::Look(who) => self.look(self.pick(who)),
            Call::Survey => self.survey(),
        };
        self.see_to_guards();
        // `get_mut` is the one call of a look that can change the messenger.
        if let (&Call::Look(who), Answer::Listener(view)) = (call, &mut answer) {
            view.writable &= self.exists(self.pick(who));
        }
        self.thin_audiences();
        self.unsettled |= self.next_replay().is_some();
        Ok(answer)
    }

    fn finish(&mut self) {
        self.see_to_guards();
    }
}

impl Model {
    fn handler_call(&mut self, call: &HandlerCall) -> Unwinds<Answer> {
        self.count(call);
        let letter = |kind, to| Letter { call: self.current_call(), ..self.letter(kind, to) };
        match *call {
            HandlerCall::FollowUp(kind, to) => self.follow_up(FollowUp::Letter(letter(kind, to), None)),
            HandlerCall::AskThen(script) => self.follow_up(FollowUp::Letter(letter(Kind::Vote, None), Some(script))),
            HandlerCall::Resolve(kind, to) => return Ok(Answer::Delivery(self.resolve(letter(kind, to))?.1)),
            HandlerCall::Ask(to) => return Ok(Answer::Body(self.resolve(letter(Kind::Vote, to))?.0)),
            HandlerCall::Stop => self.stop(),
            HandlerCall::DropGuard(who) => self.dropped_guards.push_back(self.pick(who)),
            HandlerCall::Spawn(plan) => return Ok(self.spawn(None, plan)),
            HandlerCall::SpawnAs { name, restart, plan } => return Ok(self.spawn_as(name, restart, plan)),
            HandlerCall::Panic | HandlerCall::Fail => unreachable!("the interpreter does this itself"),
        }
        Ok(Answer::Done)
    }
}
