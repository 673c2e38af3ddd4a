//! The prelude beside Bevy's. A name that two globs bring is an error where it is used, so these use each.

use std::any::type_name;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::prelude::*;
use messenger_bevy::prelude::*;

use self::bevy_tasks::*;

/// Stands for `bevy::tasks`.
mod bevy_tasks {
    pub struct Task;
}

#[test]
fn the_names_that_both_have_are_bevys() {
    #[derive(Message)]
    struct Buffered;

    fn is_bevys<M: Message>() -> &'static str {
        type_name::<Messages<M>>()
    }

    for name in [is_bevys::<Buffered>(), type_name::<Timer>(), type_name::<Added<Name>>(), type_name::<Task>()] {
        assert!(name.contains("bevy_"), "{name}");
    }
}

#[test]
fn every_other_name_is_ours() {
    macro_rules! names {
        ($($name:ty),*) => { [$(type_name::<$name>()),*] };
    }

    #[derive(Category)]
    struct Combat;

    fn category<C: Category>() -> &'static str {
        type_name::<C>()
    }

    let names = names![
        All,
        dyn AnyMessage,
        Budget,
        ClockId,
        Context,
        Delivery,
        Fault,
        General,
        Group,
        Guard,
        Id<App>,
        Limits,
        ListenerId,
        Messenger,
        MessengerPlugin,
        MessengerSystems,
        Missed,
        Outbox,
        Overlap,
        Remote,
        Report,
        SavedTask,
        SavedWire,
        Snapshot,
        Target,
        TaskId,
        Tie,
        Ties,
        TimerId,
        Timers,
        Wire
    ];
    for name in names {
        assert!(name.trim_start_matches("dyn ").starts_with("messenger"), "{name}");
    }
    assert!(category::<Combat>().ends_with("Combat"));
}
