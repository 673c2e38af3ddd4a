//! What the page can ask of the game.

use serde::Deserialize;
use serde_json::Value;

#[derive(Debug, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Command {
    /// All that the page shows of a running game.
    Look {
        #[serde(default)]
        filter: String,
        #[serde(default)]
        panel: Panel,
    },
    Catalog,
    Explain {
        message: String,
    },
    Pause,
    Resume,
    Step,
    Seek {
        frame: u64,
    },
    /// What changed in the frame at which the game is paused.
    Changes,
    Send {
        message: String,
        json: String,
        /// A path or a number; empty for everyone.
        #[serde(default)]
        target: String,
    },
    ClearFaults,
    /// The page is closing.
    Leave,
}

/// The panel that is open beside the messages. Only that one is worked out.
#[derive(Debug, Default, Deserialize)]
#[serde(tag = "name", rename_all = "snake_case")]
pub(crate) enum Panel {
    #[default]
    None,
    Listeners {
        #[serde(default)]
        search: String,
        #[serde(default)]
        skip: usize,
    },
    Waiting,
    Times,
}

/// An answer, or why there is none. The server's thread finishes it, so that the game spends no time on that.
pub(crate) type Reply = Result<Box<dyn FnOnce() -> Value + Send>, String>;

pub(crate) fn ready(value: Value) -> Reply {
    Ok(Box::new(|| value))
}
