//! Reading a saved game against a messenger, without changing its game. Nothing in a saved game is trusted.
//!
//! A check that fails notes its problem and goes on. The outline is checked first, since values can be read only once
//! every id is known.

mod clocks;
mod ids;
mod nodes;
mod outline;
mod setups;
mod succession;
mod tasks;
mod values;
mod waiting;

use std::rc::Rc;

use ids::Ids;
use outline::Outline;
pub(crate) use waiting::read_message;

use super::format::Game;
use crate::kernel::Kernel;
use crate::kernel::image::{Contents, Image, Succession};
use crate::model::origin::CallSite;
use crate::save::error::{RestoreError, RestoreProblem};
use crate::save::ids::with_game_codec;
use crate::save::names::{Named, Names};
use crate::save::problems::Problems;

/// What becomes of the clocks that the game loop has named.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NamedClocks {
    /// They keep their ids, and stay though the saved game does not have them.
    Stay,
    /// A tape needs the very game that it recorded, down to the order of its ids.
    Yield,
}

/// What is known as the values are read.
struct Reader<'a> {
    kernel: &'a Kernel,
    game: &'a Game,
    outline: &'a Outline<'a>,
    ids: &'a Ids,
    problems: Problems,
    contents: Contents,
    /// Where the load was asked for.
    line: CallSite,
}

/// The messenger learns of the game's listener types, and is otherwise left alone.
pub(crate) fn game(
    game: &Game,
    kernel: &mut Kernel,
    clocks: NamedClocks,
    line: CallSite,
) -> Result<(Image, Contents, Succession), RestoreError> {
    let (mut problems, keeps_clocks) = (Problems::default(), clocks == NamedClocks::Stay);
    let outline = Outline::check(game, kernel, &mut problems);
    let kept = succession::kept(game, kernel, &mut problems);
    let clocks = outline.as_ref().and_then(|outline| clocks::LoadedClocks::check(game, outline, &mut problems));
    let Some((outline, clocks)) = outline.zip(clocks) else {
        return Err(problems.check().expect_err("an outline is refused only with a cause"));
    };
    let mut succession = Succession { is_load: true, keeps_clocks, kept, ..Succession::default() };
    let ids = Rc::new(Ids::draw(game, &outline, clocks, kernel, &succession));
    let mut reader =
        Reader { kernel, game, outline: &outline, ids: &ids, problems, contents: Contents::default(), line };
    let image = with_game_codec(ids.clone(), || reader.image());
    ids.missing_paths().into_iter().for_each(|path| reader.problems.missing(&path));
    reader.problems.check()?;
    succession.heirs = succession::heirs(&image, kernel, &succession.kept);
    succession.wires = succession::wires(&succession, kernel, &mut reader.problems);
    reader.problems.check()?;
    Ok((image, reader.contents, succession))
}

impl Reader<'_> {
    fn image(&mut self) -> Image {
        self.values();
        let (structure, ended) = self.nodes();
        let now =
            self.game.clocks.iter().find(|clock| clock.number == 0).map(|main| main.now.into()).unwrap_or_default();
        let (timers, queue, sticky) = (self.timers(), self.queue(now), self.sticky(now));
        let (waits, ready) = self.tasks();
        Image {
            family: self.kernel.clocks().family(),
            structure: Rc::new(structure),
            outcomes: self.outcomes(),
            notices: self.notices(),
            // All that is read may have named a transient clock, so these come last.
            clocks: self.clocks(),
            numbering: self.ids.numbering(),
            unguarded: Vec::new(),
            is_unsettled: false,
            ended,
            timers,
            waits,
            ready,
            queue,
            sticky,
        }
    }
}

/// The type or function with a name. It is `None` with no problem if the game is to be loaded without it.
fn find<T: Named>(names: &Names<T>, name: &str, game: &Game, problems: &mut Problems) -> Option<&'static T> {
    if game.is_without(name) {
        return None;
    }
    let refuse = |claimants: Vec<String>| match claimants.is_empty() {
        true => problems.add(RestoreProblem::UnknownType { name: name.to_owned() }),
        false => problems.invalid("state", format!("`{name}` could be {}", claimants.join(" or "))),
    };
    names.find(name).map_err(refuse).ok().filter(|found| !game.is_without(found.naming().name))
}
