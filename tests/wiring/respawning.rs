//! A file's wire names paths, and follows whoever has them.

use crate::cast::*;

fn spawn(messenger: &mut Messenger, key: &str) -> Id<Fighter> {
    let fighter = messenger.register(Fighter, ());
    messenger.set_key(fighter, key).unwrap();
    fighter
}

#[test]
fn it_waits_for_its_target_and_keeps_its_once() {
    let file =
        wire("on = 'general.tick'; to = 'hero'; once = true; post = { send = 'general.seen', map.used = 'acted' }");
    let Scene { mut messenger, hero, sword, .. } = wired(&file);
    messenger.subscribe::<Seen, _>(sword);
    messenger.remove(hero);
    assert_eq!((messenger.broadcast(Tick).heard, messenger.data_faults()), (0, 0));
    assert_log([]);
    spawn(&mut messenger, "hero");
    assert_eq!([(); 2].map(|()| messenger.broadcast(Tick).heard), [1, 0]);
    assert_log(["hero: Tick", "orc/sword: Seen { used: true }"]);
}

#[test]
fn it_follows_its_source_and_hears_what_the_last_one_had_queued() {
    let Scene { mut messenger, hero, orc, sword } =
        wired(&wire("on = 'general.tick'; from = 'orc/sword'; to = 'hero'"));
    messenger.with(sword, |_, cx| cx.enqueue(Tick));
    messenger.remove(orc);
    let orc = spawn(&mut messenger, "orc");
    let (sword, others) = (part(&mut messenger, orc, "sword"), part(&mut messenger, hero, "sword"));
    let gem = part(&mut messenger, sword, "gem");
    messenger.process();
    for sender in [orc, others, sword, gem] {
        broadcast_as(&mut messenger, sender, Tick);
    }
    assert_log(["hero: Tick", "hero: Tick from orc/sword", "hero: Tick from orc/sword/gem"]);
}

#[test]
fn it_follows_an_objects_parts_whatever_the_object_is_called() {
    let Scene { mut messenger, orc, sword, .. } = scene();
    let eye = part(&mut messenger, orc, "eye");
    messenger.load_wiring_in(orc, &wire("on = 'general.tick'; from = 'eye'; to = 'sword'")).unwrap();
    messenger.remove(eye);
    messenger.remove(sword);
    messenger.set_key(orc, "chief").unwrap();
    let [eye, sword] = ["eye", "sword"].map(|key| part(&mut messenger, orc, key));
    broadcast_as(&mut messenger, sword, Tick);
    broadcast_as(&mut messenger, eye, Tick);
    assert_log(["chief/sword: Tick from chief/eye"]);
}

#[test]
fn it_stays_with_the_path_when_a_listener_moves() {
    let Scene { mut messenger, hero, sword, .. } = wired(&wire("on = 'general.tick'; to = 'orc/sword'"));
    messenger.set_owner(sword, hero).unwrap();
    assert_eq!(messenger.broadcast(Tick).heard, 0);
}

#[test]
fn a_source_by_path_is_not_heard_in_a_direct_message() {
    let Scene { mut messenger, hero, orc, .. } = scene();
    messenger.load_wiring_in(orc, &wire("on = 'general.tick'; from = '/hero'; to = '/hero'")).unwrap();
    messenger.with(hero, |_, cx| cx.send_to(orc, Tick));
    assert_log(["orc/sword: Tick from hero"]);
}

#[test]
fn a_successor_without_the_handler_is_a_fault() {
    let Scene { mut messenger, hero, orc, .. } = wired(&wire("on = 'general.tick'; to = 'hero'"));
    let faults = collect_faults(&mut messenger);
    messenger.remove(hero);
    messenger.set_key(orc, "hero").unwrap();
    assert_eq!(messenger.broadcast(Tick).heard, 0);
    let texts: Vec<_> = faults.take().iter().map(Fault::to_string).collect();
    assert_eq!(texts, ["the wire on line 1 failed: `hero`, a `Group`, has no handler for `general.tick`"]);
}

#[test]
fn a_target_hears_the_last_words_of_the_call_that_removed_it() {
    let Scene { mut messenger, hero, orc, .. } = wired(&wire("on = 'general.tick'; to = 'orc/sword'"));
    messenger.with(hero, |_, cx| {
        cx.remove(orc);
        cx.broadcast(Tick);
        cx.enqueue(Tick);
    });
    messenger.process();
    assert_log([": Tick from hero"]);
}

#[test]
fn an_objects_wires_hear_its_own_last_words() {
    for from in [".", "/", "/orc"] {
        let Scene { mut messenger, orc, .. } = scene();
        let file = ["/hero", "sword"].map(|to| wire(&format!("on = 'general.tick'; from = '{from}'; to = '{to}'")));
        messenger.load_wiring_in(orc, &file.concat()).unwrap();
        messenger.with(orc, |_, cx| {
            cx.broadcast(Tick);
            cx.remove(orc);
        });
        assert_eq!(take_log(), ["hero: Tick", ": Tick"], "from {from}");
    }
}

#[test]
fn the_graph_shows_the_present_ends_and_nothing_else_of_a_file() {
    let Scene { mut messenger, hero, .. } = wired(&wire("on = 'general.tick'; from = 'orc'; to = 'hero'"));
    messenger.remove(hero);
    spawn(&mut messenger, "hero");
    let graph = messenger.graph();
    let wires: Vec<_> = graph.edges().iter().filter(|edge| edge.kind == messenger::GraphEdgeKind::Wire).collect();
    let [wire] = wires[..] else { panic!("{graph:?}") };
    assert_mentions(&format!("{:?}", graph.nodes()[wire.from]), ["orc"]);
    assert_mentions(&format!("{:?}", graph.nodes()[wire.to]), ["hero"]);
    assert!(!graph.to_mermaid().contains("Removed"), "{graph:?}");
}
