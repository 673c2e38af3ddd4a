//! A whole game as plain data.

use serde::{Deserialize, Serialize};

use super::diff::{Difference, Ids, diff};
use super::format::Game;
use crate::save::versioned::Versioned;

/// All that is saved in a messenger, as plain serde data for any format. [`save_game`](crate::Messenger::save_game) makes
/// one, and [`load_game`](crate::Messenger::load_game) takes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedGame(pub(crate) Versioned<Game>);

impl SavedGame {
    /// Has a load drop the listeners, tasks, wires and waiting messages with this stable name, and all that they own.
    /// It is for a feature that the game no longer has. Ids of what is dropped are stale.
    #[must_use]
    pub fn without(&self, stable_name: impl Into<String>) -> Self {
        let mut saved = self.clone();
        if let Some(game) = saved.0.state_mut() {
            game.without.push(stable_name.into());
            game.without.sort_unstable();
        }
        saved
    }

    /// What differs from `other`, down to the field. It is empty for equal games.
    ///
    /// Things are matched by type and then by key, or else by their order among those of that type.
    #[must_use]
    pub fn diff(&self, other: &Self) -> Vec<Difference> {
        match (self.0.state(), other.0.state()) {
            (Ok(left), Ok(right)) => diff((left, &Ids::default()), (right, &Ids::default())),
            (left, right) => {
                let [left, right] = [left, right].map(|side| side.err().map(|problem| problem.to_string()));
                vec![Difference { subject: "the format".to_owned(), field: String::new(), left, right }]
            }
        }
    }
}
