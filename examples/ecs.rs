//! Messages and timers beside an ECS. Goblins in a `hecs` world run through a fire, and one runs off a cliff.
//!
//! The world keeps the data, and is lent to the handlers. Each entity has a listener that gives it an address and owns
//! its timers, and [`despawn`] ends the two together.

use std::time::Duration;

use hecs::{Entity, World};
use messenger::prelude::*;

pub const FRAME: Duration = Duration::from_millis(100);
pub const FIRE: f32 = 10.0;
pub const CLIFF: f32 = 20.0;

// Components.

pub struct Name(pub &'static str);
pub struct Health(pub u32);
pub struct Position(pub f32);
pub struct Speed(pub f32);

/// The entity's listener. An id is `Copy`, `Send` and `Sync`, so it can be a component.
pub struct Address(pub Id<Creature>);

/// Marks an entity that has yet to reach the fire.
pub struct Unburnt;

// Messages.

#[derive(Message)]
pub struct Ignite;

#[derive(Message)]
pub struct Burn {
    damage: u32,
}

/// A line of the story.
#[derive(Message, Clone)]
pub struct Told(pub String);

/// The listener of one entity. It keeps nothing but the way back to it.
pub struct Creature(Entity);

#[handler]
impl OnIgnite for Creature {
    fn _on_ignite(&mut self, _: &Ignite, cx: &mut Context) {
        let name = cx.state::<World>().query_one_mut::<&Name>(self.0).expect("it has a name").0;
        cx.broadcast(Told(format!("{name} catches fire.")));
        // The timer belongs to this listener, so it cannot outlive the entity.
        cx.schedule(Burn { damage: 2 }, Timer::every(Duration::from_secs(1)).times(3).to(cx.id()));
    }
}

#[handler]
impl OnBurn for Creature {
    fn _on_burn(&mut self, burn: &Burn, cx: &mut Context) {
        // `with_state` gives the world and the context at once.
        cx.with_state(|world: &mut World, cx| {
            let (Name(name), Health(health)) = world.query_one_mut::<(&Name, &mut Health)>(self.0).expect("it lives");
            *health = health.saturating_sub(burn.damage);
            cx.broadcast(Told(format!("{name} burns, and has {health} health left.")));
            if *health == 0 {
                despawn(self.0, world, cx);
            }
        });
    }
}

pub fn spawn(name: &'static str, health: u32, speed: f32, world: &mut World, messenger: &mut Messenger) -> Entity {
    let entity = world.spawn((Name(name), Health(health), Position(0.0), Speed(speed), Unburnt));
    let address = Address(messenger.register(Creature(entity), ()));
    world.insert_one(entity, address).expect("it was just spawned");
    entity
}

/// The one way out of the world. Removing the listener ends its timers, and messages on their way to it go unheard.
pub fn despawn(entity: Entity, world: &mut World, cx: &mut Context) {
    if let Ok((Name(name), Address(listener))) = world.remove::<(Name, Address)>(entity) {
        world.despawn(entity).expect("it had components a moment ago");
        cx.remove(listener);
        cx.broadcast(Told(format!("{name} is gone.")));
    }
}

/// An ordinary system. Queueing runs no handler, so it can be done in the middle of a query.
fn run_about(world: &mut World, messenger: &mut Messenger) {
    let mut lit = Vec::new();
    for (entity, Position(position), Speed(speed), Address(listener), unburnt) in
        world.query_mut::<(Entity, &mut Position, &Speed, &Address, Option<&Unburnt>)>()
    {
        *position += speed * FRAME.as_secs_f32();
        if unburnt.is_some() && *position >= FIRE {
            messenger.enqueue_to(*listener, Ignite);
            lit.push(entity);
        }
    }
    for entity in lit {
        world.remove_one::<Unburnt>(entity).expect("the query found it");
    }
}

fn fall_off(world: &mut World, messenger: &mut Messenger) {
    let positions = world.query_mut::<(Entity, &Position)>().into_iter();
    let fallen: Vec<Entity> = positions.filter(|(_, position)| position.0 > CLIFF).map(|(entity, _)| entity).collect();
    for entity in fallen {
        messenger.run(|cx| despawn(entity, world, cx));
    }
}

pub fn frame(world: &mut World, messenger: &mut Messenger) {
    run_about(world, messenger);
    fall_off(world, messenger);
    messenger.lend(world).advance(FRAME);
    messenger.lend(world).process();
}

/// Three goblins, and the time that their story takes.
pub fn play(world: &mut World, messenger: &mut Messenger) {
    spawn("Dash", 10, 7.0, world, messenger);
    spawn("Twig", 3, 3.0, world, messenger);
    spawn("Lump", 10, 1.5, world, messenger);
    for _ in 0..110 {
        frame(world, messenger);
    }
}

fn main() {
    let (mut world, mut messenger) = (World::new(), Messenger::new());
    messenger.connect(Wire::on::<Told>().run(|Told(line), cx| println!("{:4.1}s  {line}", cx.now().as_secs_f32())));
    play(&mut world, &mut messenger);
    println!("{} entity and {} listener are left.", world.len(), messenger.iter::<Creature>().count());
}
