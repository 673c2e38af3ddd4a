//! `parts` and `owner_as`.

use crate::common::*;

struct Ship;

#[test]
fn parts_are_the_live_direct_listeners_oldest_first() {
    let mut messenger = Messenger::new();
    let (adopted, ship) = (messenger.group(), messenger.register(Ship, ()));
    let [mast, lost, keel] = [1_u8, 2, 3].map(|part| messenger.register_in(ship, part, ()));
    messenger.register_in(mast, "sail", ());
    messenger.with(ship, |_, cx| {
        cx.connect(Wire::on::<Roar>().run(|_, _| {}));
        cx.tap(All, |_, _| {});
        cx.observe(All, |_, _, _| {});
        cx.spawn(async |task| task.sleep(ms(1)).await);
    });
    messenger.set_owner(adopted, ship).unwrap();
    messenger.set_enabled(keel, false);
    let expected: [ListenerId; 3] = [adopted.into(), mast.into(), keel.into()];
    messenger.run(|cx| {
        cx.remove(lost);
        assert_eq!(cx.parts(ship).collect::<Vec<_>>(), expected);
    });
    assert_eq!(messenger.parts(ship).collect::<Vec<_>>(), expected);
}

#[test]
fn the_messenger_can_be_changed_while_its_parts_are_gone_through() {
    let mut messenger = Messenger::new();
    let ship = messenger.register(Ship, ());
    (0..3_u8).for_each(|part| _ = messenger.register_in(ship, part, ()));
    assert_eq!(messenger.parts(ship).filter(|&part| messenger.remove(part)).count(), 3);
    assert_eq!(messenger.parts(ship).count(), 0);
    messenger.register_in(ship, 0_u8, ());
    messenger.remove(ship);
    assert_eq!(messenger.parts(ship).count(), 0);
}

#[test]
fn owner_as_finds_the_nearest_owner_of_a_type_and_never_the_listener_itself() {
    let mut messenger = Messenger::new();
    let ship = messenger.register(Ship, ());
    let boat = messenger.register_in(ship, Ship, ());
    let crew = messenger.register_in(boat, 0_u8, ());
    let hat = messenger.register_in(crew, "hat", ());
    assert_eq!((messenger.owner_as(hat), messenger.owner_as(boat)), (Some(boat), Some(ship)));
    assert_eq!((messenger.owner_as::<Ship>(ship), messenger.owner_as::<Group>(hat)), (None, None));
    messenger.run(|cx| {
        cx.remove(crew);
        assert_eq!(cx.owner_as(hat), Some(boat));
    });
    assert_eq!(messenger.owner_as::<Ship>(hat), None);
}
