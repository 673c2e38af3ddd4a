//! Turning a checkpoint into records.

mod nodes;
mod numbers;
mod survey;
mod waiting;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use numbers::Numbers;

use super::checkpoint::Checkpoint;
use super::diff::Ids;
use super::format::{Game, Message, Ref};
use crate::codec;
use crate::kernel::Kernel;
use crate::model::id::ListenerId;
use crate::model::message::AnyMessage;
use crate::save::copy::calls_of;
use crate::save::error::{SaveError, unwritable};
use crate::save::ids::with_game_codec;
use crate::save::inventory::ListenerType;
use crate::save::names::Named;
use crate::save::types;
use crate::save::value::{AnyValue, Verify};

struct Writer<'a> {
    kernel: &'a Kernel,
    checkpoint: &'a Checkpoint,
    numbers: &'a Numbers,
    /// Whether to refuse what would not load as it is. A second pass changes nothing but the numbers of stale ids.
    verifies: bool,
    scratch: RefCell<String>,
}

/// `kernel` is the one that the checkpoint was taken from.
pub(crate) fn game(checkpoint: &Checkpoint, kernel: &Kernel) -> Result<Game, SaveError> {
    let numbers = Rc::new(Numbers::new(&checkpoint.image, kernel));
    let mut writer = Writer { kernel, checkpoint, numbers: &numbers, verifies: true, scratch: RefCell::default() };
    with_game_codec(numbers.clone(), || {
        let game = writer.game()?;
        writer.verifies = false;
        if numbers.sort() { writer.game() } else { Ok(game) }
    })
}

/// Records that can be compared with those of another checkpoint of the same messenger, but not loaded.
pub(super) fn by_id(checkpoint: &Checkpoint, kernel: &Kernel) -> Result<(Game, Ids), SaveError> {
    let numbers = Rc::new(Numbers::new(&checkpoint.image, kernel).by_id());
    let writer = Writer { kernel, checkpoint, numbers: &numbers, verifies: false, scratch: RefCell::default() };
    let game = with_game_codec(numbers.clone(), || writer.game())?;
    Ok((Game { gone: Vec::new(), ..game }, numbers.ids()))
}

impl Writer<'_> {
    fn game(&self) -> Result<Game, SaveError> {
        let mut types: Vec<_> = ListenerType::names().all().map(|of| of.naming().name.to_owned()).collect();
        types.dedup();
        let mut game = Game { types, ..Game::default() };
        self.nodes(&mut game)?;
        self.waiting(&mut game)?;
        // These come last, since all else may add to them.
        game.gone = self.gone()?;
        let older = |found: Result<usize, usize>| found.unwrap_or_else(|older| older) as u32;
        game.gone_timers =
            self.numbers.gone_timers.all().into_iter().map(|it| older(self.numbers.timer_number(it))).collect();
        game.gone_clocks =
            self.numbers.gone_clocks.all().into_iter().map(|it| older(self.numbers.clock_number(it))).collect();
        Ok(game)
    }

    /// Passes only text that reads back as a value with the same text.
    fn check(&self, of: &'static str, verify: impl FnOnce() -> Result<(), codec::Error>) -> Result<(), SaveError> {
        let failure = |error| SaveError::Payload { message: of, reason: format!("it would not load again: {error}") };
        if self.verifies { verify().map_err(failure) } else { Ok(()) }
    }

    fn text(
        &self,
        of: &'static str,
        write: impl FnOnce(&mut String) -> Result<(), codec::Error>,
        verify: Verify,
    ) -> Result<String, SaveError> {
        let mut text = String::new();
        write(&mut text).map_err(unwritable(of))?;
        self.check(of, || verify(&text, &mut self.scratch.borrow_mut())).map(|()| text)
    }

    /// The values of some of the listeners in one of the checkpoint's columns.
    fn list(&self, column: usize, positions: &[Range<usize>]) -> Result<String, SaveError> {
        let (of, column) = &self.checkpoint.values[column];
        let list = column.write(positions).map_err(unwritable(of.naming().name))?;
        self.check(of.naming().name, || column.verify(&list)).map(|()| list)
    }

    fn value(&self, of: &'static str, value: &dyn AnyValue) -> Result<String, SaveError> {
        self.text(of, |text| value.write(text), value.value_type().verify)
    }

    fn message(&self, message: &dyn AnyMessage) -> Result<Message, SaveError> {
        let calls = calls_of(message)?;
        Ok(Message(name_of(message)?, self.text(message.name(), |text| (calls.write)(message, text), calls.verify)?))
    }

    /// A node that the game can do without: one that is transient and has no key is nobody.
    fn optional(&self, id: Option<ListenerId>) -> Ref {
        let Some(id) = id else { return Ref::default() };
        let is_known = || self.checkpoint.image.node(id).is_some() || self.kernel.nodes().live(id).is_some();
        self.numbers.live_node(id).or_else(|| is_known().then(|| self.numbers.node(id).ok())?).unwrap_or_default()
    }
}

fn name_of(message: &dyn AnyMessage) -> Result<String, SaveError> {
    types::check_name(message.name()).map(|()| message.name().to_owned())
}
