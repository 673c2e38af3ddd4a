//! Listeners, in a crate of an earlier edition that has renamed its dependency on `messenger`.

use bus::prelude::*;
use rules::{Broken, ItemSold, OnBroken, OnItemSold};

/// All that is heard.
#[derive(Category)]
#[category(crate = bus)]
pub struct Audio;

/// A sound was played.
#[derive(Message)]
#[message(crate = bus, category = Audio)]
pub struct Played(pub &'static str);

/// The music changes, at a moment that is kept in a save.
#[cfg(feature = "save")]
#[derive(Message, serde::Serialize, serde::Deserialize)]
#[message(crate = bus, category = Audio, save)]
pub struct NextTrack(pub u8);

/// Plays a sound for what happens in the shop.
pub struct Speaker;

#[handler(crate = bus)]
impl OnItemSold for Speaker {
    fn _on_item_sold(&mut self, _: &ItemSold, cx: &mut Context<'_>) {
        cx.broadcast(Played("till"));
    }
}

// No code names anything in this module.
mod accidents {
    use super::{handler, Broken, Context, OnBroken, Played, Speaker};

    #[handler(crate = ::bus, priority = -1)]
    impl OnBroken for Speaker {
        fn on_breakage(&mut self, broken: &Broken, cx: &mut Context<'_>) {
            cx.broadcast(Played(if matches!(broken, Broken::Cup) { "tinkle" } else { "crash" }));
        }
    }
}
