//! Giving the messenger its turn.

use bevy_app::{App, Last, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::{Time, TimeSystems, Virtual};
use messenger::Messenger;

use crate::link::{Link, MessengerWorldExt};
use crate::tie::Ties;
use crate::writers::Writers;

/// Keeps a [`Messenger`] in the world as non-send data, and gives it a turn each time that a schedule runs.
///
/// A turn advances by that schedule's `Time`, unless virtual time is paused, and then processes the queue. Handlers are
/// lent the `World` for both. If the world already has a messenger, the plugin uses that one. It needs Bevy's `TimePlugin`.
#[derive(Clone, Debug)]
pub struct MessengerPlugin {
    schedule: InternedScheduleLabel,
}

impl MessengerPlugin {
    /// Takes its turns in `schedule`, such as `FixedUpdate`. The default is `Update`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for MessengerPlugin {
    fn default() -> Self {
        Self::new(Update)
    }
}

/// The messenger's turn, for ordering systems around it or giving it a run condition.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MessengerSystems;

impl Plugin for MessengerPlugin {
    fn build(&self, app: &mut App) {
        let world = app.init_non_send::<Messenger>().world_mut();
        Link::init(world).settle(world);
        app.add_systems(self.schedule, take_turn.in_set(MessengerSystems).after(TimeSystems));
        app.add_systems(Last, end_frame.after(MessengerSystems));
    }
}

fn take_turn(world: &mut World) {
    let (Some(time), Some(virtual_time)) = (world.get_resource::<Time>(), world.get_resource::<Time<Virtual>>()) else {
        panic!("`MessengerPlugin` needs Bevy's time: add `TimePlugin`, `MinimalPlugins` or `DefaultPlugins`");
    };
    let (frame, is_paused) = (time.delta(), virtual_time.was_paused());
    // Even a frame of no length would wake the tasks that wait for the next one.
    if !(is_paused && frame.is_zero()) {
        Ties::review(world);
        world.with_messenger(|messenger, world| messenger.lend(world).advance(frame));
    }
    Ties::review(world);
    Writers::read(world);
    world.with_messenger(|messenger, world| messenger.lend(world).process());
}

/// Sees to what has come about outside a turn.
fn end_frame(world: &mut World) {
    Link::of(world).settle(world);
    Writers::end_frame(world);
}
