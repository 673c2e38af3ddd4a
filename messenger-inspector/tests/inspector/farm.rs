//! A small game in which everything is saved. A hen lays an egg in each frame.

use std::time::Duration;

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use crate::common::rig::{FRAME, Rig};

#[derive(Category)]
pub struct Farm;

#[derive(Message, Clone, Serialize, Deserialize)]
#[message(category = Farm, save)]
pub struct Lay;

#[derive(Message, Debug)]
#[message(category = Farm)]
pub struct Laid(#[expect(dead_code, reason = "only the page reads it")] u32);

/// Gives a hen another name.
#[derive(Message, Clone, Serialize, Deserialize)]
#[message(save)]
pub struct Rename {
    pub name: String,
}

#[listener(save)]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Hen {
    pub name: String,
    pub eggs: u32,
}

#[handler]
impl OnLay for Hen {
    fn _on_lay(&mut self, _: &Lay, cx: &mut Context) {
        self.eggs += 1;
        cx.broadcast(Laid(self.eggs));
    }
}

#[handler]
impl OnRename for Hen {
    fn _on_rename(&mut self, rename: &Rename, _: &mut Context) -> Result<(), String> {
        self.name.clone_from(&rename.name);
        if rename.name.contains("fox") { Err(format!("no hen is called {}", rename.name)) } else { Ok(()) }
    }
}

#[task(save)]
async fn brood(task: SavedTask) {
    task.timeout(Duration::from_secs(3600), task.next::<Rename>()).await;
}

/// Has not been declared saved or transient.
pub struct Scarecrow;

pub fn farm() -> (Rig, Id<Hen>) {
    let mut messenger = Messenger::new();
    let coop = messenger.group();
    let hen = messenger.register_in(coop, Hen::default(), General);
    messenger.set_key(hen, "henrietta").unwrap();
    messenger.schedule(Lay, Timer::every(FRAME).to(hen).owner(hen));
    messenger.with(hen, |_, cx| cx.start(brood()));
    (Rig::new(messenger, |_| {}), hen)
}
