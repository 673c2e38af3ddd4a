//! Game objects and their parts.

use messenger::OwnerError;

use crate::common::*;

#[test]
fn a_part_knows_its_owner() {
    let mut messenger = Messenger::new();
    let orc = messenger.group();
    let sword = messenger.register_in(orc, Probe::new("sword"), ());
    assert_eq!((messenger.owner(sword), messenger.owner(orc)), (Some(orc.into()), None));
}

#[test]
fn part_finds_the_first_direct_child_of_a_type() {
    let mut messenger = Messenger::new();
    let orc = messenger.group();
    let bag = messenger.register_in(orc, "bag", ());
    messenger.register_in(bag, 0_u32, ());
    assert_eq!(messenger.part::<u32>(orc), None);

    let [first, second] = [1_u32, 2].map(|number| messenger.register_in(orc, number, ()));
    assert_eq!(messenger.part::<u32>(orc), Some(first));
    messenger.remove(first);
    messenger.register_in(orc, 3_u32, ());
    assert_eq!(messenger.part::<u32>(orc), Some(second));
}

#[test]
fn a_part_that_changes_hands_ends_with_its_new_owner_only() {
    let mut messenger = Messenger::new();
    let (orc, hero) = (messenger.group(), messenger.group());
    let sword = messenger.register_in(orc, Probe::new("sword"), ());
    messenger.set_owner(sword, hero).unwrap();
    messenger.send_to(orc, Ping(1));
    messenger.send_to(hero, Ping(2));
    assert_log(["sword: Ping(2)"]);

    messenger.remove(orc);
    assert!(messenger.contains(sword));
    messenger.remove(hero);
    assert!(!messenger.contains(sword));
}

#[test]
fn a_cycle_is_an_error_and_changes_nothing() {
    let mut messenger = Messenger::new();
    let scene = messenger.group();
    let orc = messenger.register_in(scene, "orc", ());
    let sword = messenger.register_in(orc, "sword", ());
    assert_eq!(messenger.set_owner(scene, scene), Err(OwnerError::Cycle));
    assert_eq!(messenger.set_owner(orc, sword), Err(OwnerError::Cycle));
    assert_eq!(messenger.set_owner(scene, sword), Err(OwnerError::Cycle));
    assert_eq!((messenger.owner(scene), messenger.owner(orc)), (None, Some(scene.into())));
}

#[test]
fn a_listener_that_a_handler_registers_is_not_its_part() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let arrow = messenger.with(a, |_, cx| cx.register("arrow", ())).unwrap();
    messenger.remove(a);
    assert!(messenger.contains(arrow));
}
