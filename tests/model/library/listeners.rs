//! The calls on listeners.

use std::rc::Rc;

use messenger::prelude::*;
use messenger::{KeyError, OwnerError};

use super::Shared;
use super::caller::{Caller, on_both};
use super::choose::{with_actor, with_categories, with_heard, with_message, with_species};
use super::types::{Orc, Part};
use crate::log::Answer;
use crate::program::ListenerCall;

on_both! {
    ListenerCalls:

    fn listener_call(&mut self, shared: &Rc<Shared>, call: &ListenerCall) -> Answer {
        let id = |who| self.pick(shared, who);
        let part = |script| Part { shared: Rc::clone(shared), script, handled: 0 };
        match *call {
            ListenerCall::Register(species, categories, script) => {
                let id = with_categories!(categories, categories => {
                    with_species!(species, L => self.try_register(L(part(script)), categories).map(ListenerId::from))
                });
                id.map_or(Answer::Error("no handler"), |id| shared.made(id))
            }
            ListenerCall::RegisterIn(owner, species, categories, script) => {
                with_categories!(categories, categories => {
                    with_species!(species, L => shared.made(self.register_in(id(owner), L(part(script)), categories)))
                })
            }
            ListenerCall::Group => shared.made(self.group()),
            ListenerCall::Listen(who, categories) => {
                let Some(id) = actor(id(who)) else { return Answer::Done };
                let changed = with_categories!(categories, categories => self.try_listen(id, categories));
                changed.map_or(Answer::Error("no handler"), Answer::Bool)
            }
            ListenerCall::Unlisten(who, categories) => {
                let Some(id) = actor(id(who)) else { return Answer::Done };
                Answer::Bool(with_categories!(categories, categories => self.unlisten(id, categories)))
            }
            ListenerCall::Subscribe(who, kind) => {
                let Some(orc) = id(who).typed::<Orc>() else { return Answer::Done };
                Answer::Bool(with_message!(kind, M => self.subscribe::<M, _>(orc)))
            }
            ListenerCall::Unsubscribe(who, kind) => {
                let Some(id) = actor(id(who)) else { return Answer::Done };
                Answer::Bool(with_heard!(kind, M => self.unsubscribe::<M>(id)))
            }
            ListenerCall::SetPriority(who, priority) => {
                self.set_priority(id(who), priority);
                Answer::Done
            }
            ListenerCall::SetEnabled(who, enabled) => {
                self.set_enabled(id(who), enabled);
                Answer::Done
            }
            ListenerCall::SetOwner(who, owner) => match self.set_owner(id(who), id(owner)) {
                Ok(()) => Answer::Done,
                Err(OwnerError::Gone) => Answer::Error("gone"),
                Err(OwnerError::Cycle) => Answer::Error("cycle"),
                Err(_) => Answer::Error("path in use"),
            },
            ListenerCall::SetKey(who, key) => match self.set_key(id(who), key) {
                Ok(()) => Answer::Done,
                Err(KeyError::Gone) => Answer::Error("gone"),
                Err(KeyError::Invalid { .. }) => Answer::Error("invalid"),
                Err(_) => Answer::Error("path in use"),
            },
            ListenerCall::Remove(who) => Answer::Bool(self.remove(id(who))),
        }
    }
}

fn actor(id: ListenerId) -> Option<ListenerId> {
    with_actor!(id, actor => actor.into())
}
