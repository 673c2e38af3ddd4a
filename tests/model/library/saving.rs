//! Real snapshots.

use messenger::prelude::*;
use messenger::{RestoreError, RestoreProblem, SaveError, Snapshot};

use super::Shared;
use crate::interpreter::place;
use crate::log::Answer;
use crate::program::{Recent, SavingStep};

#[derive(Default)]
pub struct Snapshots {
    of_messenger: Vec<Snapshot>,
    of_objects: Vec<Snapshot>,
}

impl Snapshots {
    pub fn step(&mut self, messenger: &mut Messenger, shared: &Shared, step: SavingStep) -> Answer {
        let id = |who| shared.pick(who, None, None);
        match step {
            SavingStep::Save => keep(&mut self.of_messenger, messenger.save()),
            SavingStep::SaveOwned(who) => keep(&mut self.of_objects, messenger.save_owned(id(who))),
            SavingStep::Restore(back) => load(&self.of_messenger, back, |it| messenger.restore(it)),
            SavingStep::RestoreOwned(who, back) => {
                load(&self.of_objects, back, |it| messenger.restore_owned(id(who), it))
            }
        }
    }
}

fn keep(snapshots: &mut Vec<Snapshot>, saved: Result<Snapshot, SaveError>) -> Answer {
    match saved.map(|snapshot| snapshots.push(snapshot)) {
        Ok(()) => Answer::Done,
        Err(SaveError::NoKey { .. }) => Answer::Error("no key"),
        Err(SaveError::Undeclared(_)) => Answer::Error("undeclared"),
        Err(SaveError::Interrupted) => Answer::Error("interrupted"),
        Err(SaveError::Gone) => Answer::Error("gone"),
        Err(other) => panic!("no program causes this: {other}"),
    }
}

fn load(snapshots: &[Snapshot], back: Recent, restore: impl FnOnce(&Snapshot) -> Result<(), RestoreError>) -> Answer {
    let Some(place) = place(back, snapshots.len()) else { return Answer::Error("no snapshot") };
    let Err(error) = restore(&snapshots[place]) else { return Answer::Done };
    match error.problems() {
        [RestoreProblem::Gone] => Answer::Error("gone"),
        [RestoreProblem::Full { .. }] => Answer::Error("full"),
        [RestoreProblem::Undeclared(_), ..] => Answer::Error("undeclared"),
        [RestoreProblem::Interrupted, ..] => Answer::Error("interrupted"),
        all if all.iter().any(|it| matches!(it, RestoreProblem::MissingPath { .. })) => Answer::Error("missing path"),
        [RestoreProblem::Invalid { reason, .. }, ..] if reason.contains("another timer") => Answer::Error("invalid"),
        _ => panic!("no program causes this: {error}"),
    }
}
