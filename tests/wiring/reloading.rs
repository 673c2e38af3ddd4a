//! Replacing a group's wires while the game runs.

use crate::cast::*;

fn tick_to(path: &str) -> String {
    wire(&format!("on = 'general.tick'; to = '{path}'"))
}

#[test]
fn it_replaces_the_groups_wires_and_no_others() {
    let Scene { mut messenger, .. } = wired(&tick_to("hero"));
    let group = messenger.load_wiring(&tick_to("hero")).unwrap();
    messenger.connect(Wire::on::<Tick>().owner(group).run(|_, _| note("in Rust")));
    for _ in 0..3 {
        messenger.reload_wiring(group, &tick_to("orc/sword")).unwrap();
    }
    messenger.broadcast(Tick);
    assert_log(["hero: Tick", "in Rust", "orc/sword: Tick"]);
    messenger.reload_wiring(group, "").unwrap();
    messenger.broadcast(Tick);
    assert_log(["hero: Tick", "in Rust"]);
}

#[test]
fn a_file_with_one_mistake_changes_nothing() {
    let mut messenger = scene().messenger;
    let group = messenger.load_wiring(&tick_to("hero")).unwrap();
    let before = format!("{:?} {:?}", messenger.graph(), messenger.ids::<Group>());
    for mistake in [tick_to("nobody"), wire("on = 'tick'; to = 'hero'"), "[[".to_owned(), "#".repeat(1 << 20)] {
        let file = tick_to("orc/sword") + mistake.as_str();
        assert_eq!(messenger.reload_wiring(group, &file).unwrap_err(), messenger.load_wiring(&file).unwrap_err());
        assert_eq!(format!("{:?} {:?}", messenger.graph(), messenger.ids::<Group>()), before);
        messenger.broadcast(Tick);
        assert_log(["hero: Tick"]);
    }
}

#[test]
fn it_keeps_to_the_object_and_stays_disabled() {
    let Scene { mut messenger, hero, orc, .. } = scene();
    let group = messenger.load_wiring_in(orc, "").unwrap();
    messenger.set_enabled(group, false);
    messenger.reload_wiring(group, &tick_to("sword")).unwrap();
    broadcast_as(&mut messenger, orc, Tick);
    messenger.set_enabled(group, true);
    broadcast_as(&mut messenger, hero, Tick);
    broadcast_as(&mut messenger, orc, Tick);
    assert_log(["orc/sword: Tick from orc"]);
}

#[test]
fn the_same_text_finds_its_listeners_anew_and_sets_a_once_wire_again() {
    let Scene { mut messenger, orc, sword, .. } = scene();
    let file = tick_to("orc/sword") + "once = true";
    let group = messenger.load_wiring(&file).unwrap();
    assert_eq!([(); 2].map(|()| messenger.broadcast(Tick).heard), [1, 0]);
    messenger.remove(sword);
    assert_mentions(&messenger.reload_wiring(group, &file).unwrap_err().to_string(), ["unknown path"]);
    part(&mut messenger, orc, "sword");
    messenger.reload_wiring(group, &file).unwrap();
    assert_eq!([(); 2].map(|()| messenger.broadcast(Tick).heard), [1, 0]);
}

#[test]
fn during_a_delivery_it_counts_from_the_next_message() {
    let mut messenger = scene().messenger;
    let group = messenger.load_wiring(&tick_to("hero")).unwrap();
    let reload = move |_: &Tick, cx: &mut Context| cx.reload_wiring(group, &tick_to("orc/sword")).unwrap();
    messenger.connect(Wire::on::<Tick>().priority(1).once().run(reload));
    messenger.broadcast(Tick);
    assert_log([]);
    messenger.broadcast(Tick);
    assert_log(["orc/sword: Tick"]);
}

#[test]
fn only_a_living_group_from_a_file_can_be_reloaded() {
    let Scene { mut messenger, orc, .. } = scene();
    let group = messenger.load_wiring_in(orc, "").unwrap();
    assert_eq!(messenger.reload_wiring(orc, ""), Err(WiringError::NotWiring));
    assert_eq!(wired("").messenger.reload_wiring(group, ""), Err(WiringError::Gone));
    messenger.remove(group);
    assert_eq!(messenger.reload_wiring(group, ""), Err(WiringError::Gone));
}

#[test]
fn a_group_whose_wires_are_all_spent_keeps_its_object_wherever_it_has_moved() {
    let Scene { mut messenger, hero, orc, .. } = scene();
    let file = tick_to("sword") + "once = true\nfrom = '/'";
    let group = messenger.load_wiring_in(orc, &file).unwrap();
    messenger.set_owner(group, hero).unwrap();
    for _ in 0..2 {
        assert_eq!([(); 2].map(|()| messenger.broadcast(Tick).heard), [1, 0]);
        messenger.reload_wiring(group, &file).unwrap();
    }
    assert_log(["orc/sword: Tick"; 2]);
    assert_eq!(messenger.parts(group).count(), 0);
}
