//! Listing listeners and tasks, and explaining a message by its name.

use std::time::Duration;

use messenger::prelude::*;

#[derive(Message, Clone)]
struct Chime;

struct Tower;

#[handler]
impl OnChime for Tower {
    fn _on_chime(&mut self, _: &Chime, _: &mut Context) {}
}

#[test]
fn listeners_are_listed_with_their_owners_keys_and_switches() {
    let mut messenger = Messenger::new();
    let town = messenger.transient_group();
    let [tower, ruin] = [(); 2].map(|()| messenger.register_in(town, Tower, ()));
    let timer = messenger.schedule(Chime, Timer::after(Duration::from_secs(1)).owner(tower));
    messenger.set_key(tower, "north").unwrap();
    messenger.set_enabled(town, false);
    messenger.remove(ruin);
    let [first, second] = &messenger.listeners()[..] else { panic!("two are left") };
    assert_eq!((first.id, first.owner, first.key.as_deref()), (town.into(), None, None));
    assert_eq!((second.owner, second.key.as_deref()), (Some(town.into()), Some("north")));
    assert!(second.transient && !second.enabled);
    assert_eq!(messenger.name_of(town).unwrap().to_string(), format!("Group #{}", first.number));
    assert_eq!((messenger.name_of(ruin), messenger.timer_owner(timer)), (None, Some(tower.into())));
}

#[test]
fn tasks_say_what_they_wait_for() {
    let mut messenger = Messenger::new();
    let tower = messenger.register(Tower, ());
    messenger.with(tower, |_, cx| {
        let watch = cx.spawn_as("watch", Overlap::Restart, async |task| {
            task.timeout(Duration::from_secs(2), task.next::<Chime>()).await;
        });
        cx.spawn(async move |task| _ = task.join(watch).await);
    });
    let tasks: Vec<_> = messenger.tasks().collect();
    let waits = |at: usize| tasks[at].waits.iter().map(ToString::to_string).collect::<Vec<_>>();
    assert_eq!((tasks.len(), tasks[0].name.as_deref(), messenger.listeners().len()), (2, Some("watch"), 1));
    assert_eq!(waits(0), ["`general.chime`", "2.00s on the main clock"]);
    assert_eq!(waits(1), [format!("the end of {}", tasks[0].label)]);
}

#[test]
fn a_name_explains_what_the_type_does() {
    let mut messenger = Messenger::new();
    assert_eq!(messenger.explain_named("general.chime"), Some(messenger.explain::<Chime>()));
    messenger.register(Tower, All);
    assert_eq!(messenger.explain_named("general.chime").unwrap().hearers.len(), 1);
    assert_eq!(messenger.explain_named("general.no_such_thing"), None);
}
