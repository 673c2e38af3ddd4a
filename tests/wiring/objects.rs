//! One file that wires every orc.

use crate::cast::*;

/// An object with the parts `eye` and `arm`, wired by `file`. Gives it and its eye.
#[track_caller]
fn goblin(messenger: &mut Messenger, key: &str, file: &str) -> (Id<Fighter>, Id<Fighter>) {
    let goblin = messenger.register(Fighter, ());
    messenger.set_key(goblin, key).unwrap();
    let [eye, _] = ["eye", "arm"].map(|key| part(messenger, goblin, key));
    messenger.load_wiring_in(goblin, file).unwrap();
    (goblin, eye)
}

#[test]
fn one_objects_messages_do_not_fire_anothers_wires() {
    let Scene { mut messenger, hero, .. } = scene();
    let file = wire("on = 'general.tick'; to = 'arm'");
    let [(grub, _), (_, morgs_eye)] = ["grub", "morg"].map(|key| goblin(&mut messenger, key, &file));
    messenger.broadcast(Tick);
    broadcast_as(&mut messenger, hero, Tick);
    broadcast_as(&mut messenger, grub, Tick);
    broadcast_as(&mut messenger, morgs_eye, Tick);
    assert_log(["grub/arm: Tick from grub", "morg/arm: Tick from morg/eye"]);
}

#[test]
fn paths_start_at_the_object_or_after_a_slash_at_the_root() {
    let Scene { mut messenger, sword, .. } = scene();
    let file = wire("on = 'general.tick'; from = 'eye'; to = '.'")
        + wire("on = 'general.tick'; from = '.'; to = '/hero'").as_str()
        + wire("on = 'general.tick'; from = '/orc'; to = './arm'").as_str();
    let (grub, eye) = goblin(&mut messenger, "grub", &file);
    broadcast_as(&mut messenger, eye, Tick);
    assert_log(["grub: Tick from grub/eye", "hero: Tick from grub/eye"]);
    broadcast_as(&mut messenger, grub, Tick);
    broadcast_as(&mut messenger, sword, Tick);
    assert_log(["hero: Tick from grub", "grub/arm: Tick from orc/sword"]);
}

#[test]
fn a_lone_slash_hears_any_sender() {
    let Scene { mut messenger, hero, .. } = scene();
    goblin(&mut messenger, "grub", &wire("on = 'general.tick'; from = '/'; to = 'arm'"));
    messenger.broadcast(Tick);
    broadcast_as(&mut messenger, hero, Tick);
    assert_log(["grub/arm: Tick", "grub/arm: Tick from hero"]);
}

#[test]
fn the_object_sends_what_its_wires_broadcast_so_they_chain_within_it() {
    let Scene { mut messenger, hero, .. } = scene();
    let file = wire("on = 'combat.hit'; send = 'combat.hurt'; post.send = 'general.tick'")
        + wire("on = 'combat.hurt'; to = 'arm'").as_str();
    let [(_, eye), _] = ["grub", "morg"].map(|key| goblin(&mut messenger, key, &file));
    messenger.subscribe::<Tick, _>(hero);
    broadcast_as(&mut messenger, eye, hit(2));
    assert_log(["grub/arm: Hurt { damage: 2 } from grub", "hero: Tick from grub"]);
}

#[test]
fn the_object_owns_the_group() {
    let Scene { mut messenger, orc, .. } = scene();
    let file = wire("on = 'general.tick'; from = '/'; to = '/hero'");
    let group = messenger.load_wiring_in(orc, &file).unwrap();
    assert_eq!(messenger.owner(group), Some(orc.into()));
    messenger.remove(orc);
    assert_eq!((messenger.contains(group), messenger.broadcast(Tick).heard), (false, 0));
    assert_eq!(messenger.load_wiring_in(orc, &file), Err(WiringError::Gone));
}

#[test]
fn a_death_notice_gets_through() {
    let Scene { mut messenger, hero, orc, sword } = scene();
    let file = wire("on = 'combat.hit'; send = 'combat.hurt'");
    messenger.load_wiring_in(orc, &file).unwrap();
    messenger.connect(Wire::on::<Hurt>().run(move |hurt, cx| {
        note(format!("{hurt:?}, from the orc: {}", cx.sender() == Some(orc.into())));
    }));
    messenger.load_wiring_in(orc, &wire("on = 'general.tick'; send = 'general.wind'; map = 1; to = '/hero'")).unwrap();
    messenger.with(sword, |_, cx| {
        cx.broadcast(hit(1));
        cx.enqueue(Tick);
        cx.remove(orc);
    });
    assert_log(["Hurt { damage: 1 }, from the orc: true"]);
    assert_eq!((messenger.process().delivered, messenger.contains(hero)), (1, true));
    assert_log(["hero: Wind(1.0)"]);
}

#[test]
fn a_handler_can_wire_the_object_that_it_has_just_made() {
    let Scene { mut messenger, hero, .. } = scene();
    messenger.with(hero, |_, cx| {
        let goblin = cx.register(Fighter, ());
        cx.set_key(goblin, "grub").unwrap();
        cx.load_wiring_in(goblin, &wire("on = 'general.tick'; from = '/hero'; to = '.'")).unwrap();
        cx.broadcast(Tick);
    });
    assert_log(["grub: Tick from hero"]);
}

#[test]
fn a_relative_path_never_leaves_the_object_even_one_without_a_key() {
    let Scene { mut messenger, orc, .. } = scene();
    let nameless = messenger.group();
    part(&mut messenger, nameless, "claw");
    for object in [orc, nameless] {
        let error = messenger.load_wiring_in(object, &wire("on = 'general.tick'; to = 'hero'")).unwrap_err();
        assert_eq!(error.to_string(), "line 3, column 6: unknown path `hero`; did you mean `/hero`?");
    }
    messenger.load_wiring_in(nameless, &wire("on = 'general.tick'; to = 'claw'")).unwrap();
    broadcast_as(&mut messenger, nameless, Tick);
    assert_log(["claw: Tick"]);
}
