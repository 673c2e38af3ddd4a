//! The numbers by which a tape names listeners, and messages written with those.

use std::cell::RefCell;
use std::rc::Rc;

use super::format::Letter;
use crate::kernel::{Kernel, Nodes};
use crate::model::address::{Address, Marks};
use crate::model::id::ListenerId;
use crate::model::index::Slot;
use crate::model::message::AnyMessage;
use crate::model::target::{Reach, Target};
use crate::save::copy::calls_of;
use crate::save::error::RestoreError;
use crate::save::game::format::{Message, Ref, To};
use crate::save::game::read::read_message;
use crate::save::game::reference::Reference;
use crate::save::ids::{AnyId, GameCodec, IdSort, Token, with_game_codec};
use crate::save::problems::{At, Problems};
use crate::save::types;

/// The saved nodes, oldest first.
#[derive(Default)]
pub(super) struct Cast(RefCell<Vec<ListenerId>>);

/// A letter that has been read.
pub(super) struct Opened {
    pub(super) message: Box<dyn AnyMessage>,
    pub(super) sender: Option<ListenerId>,
    pub(super) target: Option<Target>,
}

impl Cast {
    pub(super) fn set(&self, nodes: Vec<ListenerId>) {
        self.0.replace(nodes);
    }

    pub(super) fn renumber(&self, kernel: &Kernel) {
        let nodes = kernel.nodes();
        self.set(
            nodes.oldest_first().into_iter().filter(|&it| !nodes.is_transient(it)).map(|it| nodes.id(it)).collect(),
        );
    }

    /// Says whether it is one of the game's.
    pub(super) fn note_made(&self, nodes: &Nodes, slot: Slot) -> bool {
        let is_saved = !nodes.is_transient(slot);
        self.0.borrow_mut().extend(is_saved.then(|| nodes.id(slot)));
        is_saved
    }

    fn name(&self, id: ListenerId) -> Option<Ref> {
        self.0.borrow().binary_search(&id).ok().map(|number| Ref::live(IdSort::Listener, number))
    }

    fn find(&self, reference: &Ref, kernel: Option<&Kernel>) -> Option<ListenerId> {
        match reference.parse(IdSort::Listener)? {
            Reference::Live(number) => self.0.borrow().get(number).copied(),
            Reference::Transient(path) => kernel.and_then(|it| Some(it.nodes().id(it.paths().find(None, path)?))),
            Reference::Gone(_) => None,
        }
    }

    /// Gives `None` if the message cannot be played from a tape, as when it holds an id that has no number.
    pub(super) fn write(
        self: &Rc<Self>,
        kernel: &Kernel,
        address: Address,
        message: &dyn AnyMessage,
    ) -> Option<Letter> {
        let (nodes, calls, mut text) = (kernel.nodes(), calls_of(message).ok()?, String::new());
        types::check_name(message.name()).ok()?;
        with_game_codec(self.clone(), || {
            (calls.write)(message, &mut text).and_then(|()| (calls.verify)(&text, &mut String::new()))
        })
        .ok()?;
        // A wire from a listener hears its parts too, so a sender that has no name passes for its nearest owner that has.
        let name = |slot| {
            self.name(nodes.id(slot))
                .or_else(|| Some(Reference::Transient(&kernel.world().path(slot)?).spell(IdSort::Listener).into()))
        };
        let to = match (address.target, address.reach()) {
            _ if address.marks.contains(Marks::UNDELIVERABLE) => To::Nobody,
            (None, _) => To::All,
            (Some(target), Reach::Parts) => To::Parts(name(target)?),
            (Some(target), Reach::Only) => To::Only(name(target)?),
            (Some(target), Reach::Upward) => To::Upward(name(target)?),
        };
        let sender = address.sender.and_then(|sender| nodes.lineage(sender).find_map(name)).unwrap_or_default();
        Some(Letter { message: Message(message.name().to_owned(), text), sender, to })
    }

    pub(super) fn read(self: &Rc<Self>, kernel: &Kernel, letter: &Letter, at: At) -> Result<Opened, RestoreError> {
        let (Message(name, text), mut problems) = (&letter.message, Problems::default());
        let message = with_game_codec(self.clone(), || read_message(name, text, at, &mut problems));
        let aim = |target: &Ref, reach| {
            Some(Target { id: self.find(target, Some(kernel)).unwrap_or(ListenerId::NOBODY), reach })
        };
        let target = match &letter.to {
            To::All => None,
            To::Parts(target) => aim(target, Reach::Parts),
            To::Only(target) => aim(target, Reach::Only),
            To::Upward(target) => aim(target, Reach::Upward),
            To::Nobody => aim(&Ref::default(), Reach::Parts),
        };
        problems.check()?;
        Ok(Opened {
            message: message.expect("there was no problem"),
            sender: self.find(&letter.sender, Some(kernel)),
            target,
        })
    }
}

impl GameCodec for Cast {
    fn write(&self, id: AnyId) -> Result<Token, String> {
        let name = if let AnyId::Listener(id) | AnyId::Task(id) = id { self.name(id) } else { None };
        name.map(|name| Token::Text(name.into())).ok_or_else(|| "this id has no number on a tape".to_owned())
    }

    fn read(&self, sort: IdSort, text: &str) -> Result<AnyId, String> {
        self.find(&text.into(), None)
            .map(|id| AnyId::node(sort, id))
            .ok_or_else(|| format!("`{text}` names no listener"))
    }
}
