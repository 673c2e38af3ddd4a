//! Two orcs are poisoned, in a Bevy app with no window. The rule is a listener, and health is a component.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use messenger_bevy::prelude::*;

#[derive(Component)]
struct Health(u32);

#[derive(Resource, Default)]
struct Story(Vec<String>);

#[derive(messenger::Message)]
struct Poisoned;

#[derive(messenger::Message, Clone)]
struct Hurt(u32);

/// It is Bevy's message too, so that systems can read it.
#[derive(messenger::Message, Message, Clone)]
struct Wounded {
    name: Name,
    health: u32,
}

struct Orc;

#[handler]
impl OnPoisoned for Orc {
    fn _on_poisoned(&mut self, _: &Poisoned, cx: &mut Context) {
        cx.schedule(Hurt(3), messenger::Timer::every(Duration::from_secs(1)).times(4).to(cx.id()));
    }
}

#[handler]
impl OnHurt for Orc {
    fn _on_hurt(&mut self, hurt: &Hurt, cx: &mut Context) {
        let entity = cx.entity().expect("each orc is spawned with one");
        let wounded = cx.with_world(|world| {
            let (name, mut health) =
                world.query::<(&Name, &mut Health)>().get_mut(world, entity).expect("it is an orc");
            health.0 = health.0.saturating_sub(hurt.0);
            let wounded = Wounded { name: name.clone(), health: health.0 };
            if wounded.health == 0 {
                world.despawn(entity); // That ends this listener, and so its poison.
            }
            wounded
        });
        cx.broadcast(wounded);
    }
}

fn spawn_orcs(mut commands: Commands) {
    commands.spawn((Name::new("Grub"), Health(6))).register(Orc, All);
    commands.spawn((Name::new("Snaga"), Health(20))).register(Orc, All);
    commands.enqueue(Poisoned);
}

fn narrate(mut wounds: MessageReader<Wounded>, time: Res<Time>, mut story: ResMut<Story>) {
    for Wounded { name, health } in wounds.read() {
        story.0.push(format!("{:.1} s: {name} has {health} health", time.elapsed_secs()));
    }
}

/// Plays six seconds, as fast as it can.
pub fn play() -> Vec<String> {
    let mut app = App::new();
    app.add_plugins((TimePlugin, MessengerPlugin::new(Update)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .init_resource::<Story>()
        .forward_to_readers::<Wounded>()
        .add_systems(Startup, spawn_orcs)
        .add_systems(Update, narrate.after(MessengerSystems));
    (0..60).for_each(|_| app.update());

    let world = app.world_mut();
    let mut story = world.resource::<Story>().0.clone();
    story.extend(world.query_filtered::<&Name, With<Health>>().iter(world).map(|name| format!("{name} lives")));
    story
}

fn main() {
    println!("{}", play().join("\n"));
}
