//! Making a checkpoint a messenger's game. All that can fail or run a user's code comes before the first change.

use super::checkpoint::Checkpoint;
use super::format::Game;
use super::read::{self, NamedClocks};
use crate::api::Successors;
use crate::kernel::Kernel;
use crate::kernel::image::{Audience, Contents, Image, Succession};
use crate::model::origin::CallSite;
use crate::save::copy::is_same;
use crate::save::error::{RestoreError, RestoreProblem, SaveError};
use crate::save::strays::undeclared;

/// Begins a load or a rewind.
#[track_caller]
fn check_declared(kernel: &mut Kernel) -> Result<(), RestoreError> {
    kernel.tidy();
    RestoreError::unless_empty(undeclared(kernel, kernel.world().strays()).into_iter().map(RestoreProblem::Undeclared))
}

/// What has been replaced is dropped when the messenger is next tidied.
#[track_caller]
pub(crate) fn rewind(kernel: &mut Kernel, checkpoint: &Checkpoint, audience: Audience) -> Result<(), RestoreError> {
    if checkpoint.image.family != kernel.clocks().family() {
        return Err(RestoreProblem::Foreign.into());
    }
    check_declared(kernel)?;
    let contents = checkpoint.contents(kernel).map_err(RestoreProblem::uncopyable)?;
    checkpoint.introduce_types(kernel);
    install(kernel, &checkpoint.image, contents, &Succession::default(), audience)
}

/// What has been replaced is dropped when the messenger is next tidied.
#[track_caller]
pub(crate) fn load(kernel: &mut Kernel, game: &Game, clocks: NamedClocks, line: CallSite) -> Result<(), RestoreError> {
    match (check_declared(kernel), read::game(game, kernel, clocks, line)) {
        (Ok(()), Ok((image, contents, succession))) => {
            let successors = succession.heirs.iter().map(|(&old, &new)| (kernel.nodes().id(old), new)).collect();
            install(kernel, &image, contents, &succession, Audience::Told)?;
            kernel.extension::<Successors>().note_load(successors);
            Ok(())
        }
        (declared, read) => {
            RestoreError::unless_empty([declared.err(), read.err()].into_iter().flatten().flat_map(|it| it.problems))
        }
    }
}

fn install(
    kernel: &mut Kernel,
    image: &Image,
    mut contents: Contents,
    succession: &Succession,
    audience: Audience,
) -> Result<(), RestoreError> {
    let clashes =
        kernel.world().clashing_paths(image, succession).into_iter().map(|path| RestoreProblem::PathInUse { path });
    RestoreError::unless_empty(clashes)?;
    for (sticky, value) in image.sticky.iter().zip(&contents.messages.sticky).filter(|_| audience == Audience::Told) {
        if kernel.sticky().get(sticky.route).is_none_or(|kept| !is_same(&*kept.value, &**value)) {
            contents.changed.push(sticky.route);
        }
    }
    kernel.put_back(image, contents, succession, audience);
    Ok(())
}

/// A checkpoint in which no removal is still under way, as one for a dropped guard may be.
pub(crate) fn take_settled(kernel: &Kernel, spare: Option<Checkpoint>) -> Result<Checkpoint, SaveError> {
    let checkpoint = Checkpoint::take(kernel, spare)?;
    if !checkpoint.image.is_unsettled {
        return Ok(checkpoint);
    }
    // A removal wakes tasks and sends messages, and only making it shows which.
    drop(checkpoint);
    let mut fork = Box::new(Kernel::new(kernel.clocks().family()));
    Checkpoint::fork(kernel, &mut fork)?;
    Checkpoint::take(&fork, None)
}

/// Reads a checkpoint of the game as it is now, and drops it.
pub(crate) fn read_settled<R>(
    kernel: &Kernel,
    read: impl FnOnce(&Checkpoint) -> Result<R, SaveError>,
) -> Result<R, SaveError> {
    let checkpoint = take_settled(kernel, None)?;
    let result = read(&checkpoint);
    // Rust leaks a result that is already being returned if a user's `Drop` then panics.
    drop(checkpoint);
    result
}
