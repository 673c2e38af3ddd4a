//! What each key of a `[[wire]]` does.

use crate::cast::*;

#[test]
fn without_send_the_message_goes_as_it_is_and_keeps_its_sender() {
    let Scene { mut messenger, sword, .. } = wired(&wire("on = 'general.tick'; to = 'hero'"));
    assert_eq!(messenger.broadcast(Tick).heard, 1);
    broadcast_as(&mut messenger, sword, Tick);
    assert_log(["hero: Tick", "hero: Tick from orc/sword"]);
}

#[test]
fn from_hears_a_listener_and_its_parts_and_nobody_else() {
    let Scene { mut messenger, hero, orc, sword } = wired(&wire("on = 'general.tick'; from = 'orc'; to = 'hero'"));
    messenger.broadcast(Tick);
    broadcast_as(&mut messenger, hero, Tick);
    broadcast_as(&mut messenger, orc, Tick);
    broadcast_as(&mut messenger, sword, Tick);
    assert_log(["hero: Tick from orc", "hero: Tick from orc/sword"]);
}

#[test]
fn without_to_the_group_broadcasts_the_new_message() {
    let Scene { mut messenger, hero, sword, .. } = scene();
    let group = messenger.load_wiring(&wire("on = 'combat.hit'; send = 'combat.hurt'")).unwrap();
    messenger.set_key(group, "wiring").unwrap();
    messenger.subscribe::<Hurt, _>(hero);
    broadcast_as(&mut messenger, sword, hit(3));
    assert_log(["hero: Hurt { damage: 3 } from wiring"]);
}

#[test]
fn a_map_without_send_changes_a_copy_for_the_target() {
    let Scene { mut messenger, sword, .. } =
        wired(&wire("on = 'general.seen'; map.used = '!message.used'; to = 'hero'; priority = 1"));
    messenger.subscribe::<Seen, _>(sword);
    messenger.broadcast(Seen { used: false });
    assert_log(["hero: Seen { used: true }", "orc/sword: Seen { used: false }"]);
}

#[test]
fn the_filter_sees_the_message_and_what_it_became() {
    let file = wire(
        "on = 'combat.hit'; send = 'combat.hurt'; map.damage = 'message.damage * 2'; to = 'hero'; \
         filter = 'message.damage < 4 && mapped.damage > 4'",
    );
    let mut messenger = wired(&file).messenger;
    assert_eq!([2, 3, 4].map(|damage| messenger.broadcast(hit(damage)).heard), [0, 1, 0]);
    assert_log(["hero: Hurt { damage: 6 }"]);
}

#[test]
fn post_comes_last_whether_or_not_the_filter_passed() {
    let Scene { mut messenger, sword, .. } = wired(&wire(
        "on = 'combat.hit'; send = 'combat.hurt'; filter = 'mapped.damage > 0'; to = 'hero'; \
         post = { send = 'general.seen', map = { used = 'acted' } }",
    ));
    messenger.subscribe::<Seen, _>(sword);
    messenger.broadcast(hit(0));
    messenger.broadcast(hit(1));
    assert_log(["orc/sword: Seen { used: false }", "hero: Hurt { damage: 1 }", "orc/sword: Seen { used: true }"]);
}

#[test]
fn post_takes_fields_from_the_message_and_can_read_the_mapped_one() {
    let Scene { mut messenger, sword, .. } = wired(&wire(
        "on = 'combat.hit'; send = 'general.wind'; map = 2.5; filter = false; post.send = 'combat.hurt'; \
         [[wire]]; on = 'combat.hit'; send = 'general.wind'; map = 2.5; filter = false; \
         post = { send = 'combat.hurt', map.damage = 'mapped * 2' }",
    ));
    messenger.subscribe::<Hurt, _>(sword);
    messenger.broadcast(hit(9));
    assert_log(["orc/sword: Hurt { damage: 9 }", "orc/sword: Hurt { damage: 5 }"]);
}

#[test]
fn once_ends_a_wire_with_its_first_action() {
    let mut messenger = wired(&wire("on = 'general.wind'; filter = 'message > 1'; to = 'hero'; once = true")).messenger;
    for speed in [1.0, 2.0, 3.0] {
        messenger.broadcast(Wind(speed));
    }
    assert_log(["hero: Wind(2.0)"]);
}

#[test]
fn wires_run_by_priority_and_then_from_the_top_down() {
    let numbered = |(number, priority)| {
        wire(&format!("on = 'general.tick'; send = 'general.wind'; map = {number}; to = 'hero'; priority = {priority}"))
    };
    wired(&[(1, -1), (2, 0), (3, 5), (4, 0)].map(numbered).concat()).messenger.broadcast(Tick);
    assert_log(["hero: Wind(3.0)", "hero: Wind(2.0)", "hero: Wind(4.0)", "hero: Wind(1.0)"]);
}

#[test]
fn an_earlier_name_of_a_message_still_loads() {
    wired(&wire("on = 'old.blow'; send = 'combat.hurt'; to = 'hero'")).messenger.broadcast(hit(1));
    assert_log(["hero: Hurt { damage: 1 }"]);
}

#[test]
fn the_group_switches_and_ends_the_wires() {
    let mut messenger = scene().messenger;
    let group = messenger.load_wiring(&wire("on = 'general.tick'; to = 'hero'").repeat(2)).unwrap();
    messenger.set_enabled(group, false);
    assert_eq!(messenger.broadcast(Tick).heard, 0);
    messenger.set_enabled(group, true);
    assert_eq!(messenger.broadcast(Tick).heard, 2);
    messenger.remove(group);
    assert_eq!(messenger.broadcast(Tick).heard, 0);
}

#[test]
fn a_file_with_no_wires_loads() {
    for file in ["", "\u{feff}", "format = 1", "# [[wire]]\n", "wire = []"] {
        assert_eq!(wired(file).messenger.broadcast(Tick).heard, 0);
    }
}
