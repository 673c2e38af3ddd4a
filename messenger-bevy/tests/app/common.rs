//! An app with frames of a fixed length, and a listener that writes down what it hears.

use std::panic::{self, AssertUnwindSafe};
pub use std::time::Duration;

pub use bevy_app::prelude::*;
pub use bevy_ecs::prelude::*;
pub use bevy_time::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
pub use messenger_bevy::prelude::*;

pub const FRAME: Duration = Duration::from_millis(100);

#[derive(messenger::Message, Message, Event, Clone, Debug, PartialEq)]
pub struct Note(pub u32);

#[derive(messenger::Message, Clone)]
pub struct Go;

#[derive(Event)]
pub struct Ping;

#[derive(Resource, Default)]
pub struct Heard(pub Vec<u32>);

/// Adds each note to the resource [`Heard`].
pub struct Scribe;

#[handler]
impl OnNote for Scribe {
    fn _on_note(&mut self, note: &Note, cx: &mut Context) {
        cx.state::<World>().resource_mut::<Heard>().0.push(note.0);
    }
}

/// It has had its first frame, in which no time passes.
pub fn app_with(plugin: MessengerPlugin) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, plugin)).insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    app.init_resource::<Heard>().update();
    app
}

/// It has a [`Scribe`] that hears every broadcast.
pub fn app() -> App {
    let mut app = app_with(MessengerPlugin::default());
    messenger(&mut app).register(Scribe, All);
    app
}

pub fn messenger(app: &mut App) -> &mut Messenger {
    app.world_mut().non_send_mut::<Messenger>().into_inner()
}

/// Runs `handler` in the next `process`.
pub fn in_handler(app: &mut App, mut handler: impl FnMut(&mut Context) + 'static) {
    messenger(app).connect(Wire::on::<Go>().once().run(move |_, cx| handler(cx)));
    messenger(app).enqueue(Go);
}

/// Runs some frames, and gives what has been heard since the last call.
pub fn play(app: &mut App, frames: u32) -> Vec<u32> {
    (0..frames).for_each(|_| app.update());
    std::mem::take(&mut app.world_mut().resource_mut::<Heard>().0)
}

pub fn panic_of(work: impl FnOnce()) -> String {
    let panic = panic::catch_unwind(AssertUnwindSafe(work)).expect_err("it should panic");
    panic.downcast_ref::<String>().cloned().or(panic.downcast_ref::<&str>().map(|&text| text.to_owned())).unwrap()
}
