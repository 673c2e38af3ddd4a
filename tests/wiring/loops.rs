//! A loop that is certain is a mistake.

use crate::cast::*;

#[test]
fn the_wire_that_closes_it_is_named() {
    let closings = [
        "send = 'general.tick'",
        "send = 'general.tick'; from = '/'",
        "send = 'general.tick'; filter = true",
        "send = 'general.tick'; filter = '1 < 2'",
        "send = 'general.seen'; map.used = true; filter = 'mapped.used'; post.send = 'general.tick'",
    ];
    for keys in closings {
        let file = format!("§{}", wire(&format!("on = 'general.tick'; {keys}")));
        assert_mistakes(&file, ["never ends: `general.tick` → `general.tick`"]);
    }
    let file = [
        wire("on = 'general.seen'; send = 'general.tick'"),
        wire("on = 'combat.hurt'; send = 'general.seen'; map.used = true"),
        format!("§{}", wire("on = 'general.tick'; send = 'combat.hurt'; map.damage = 1")),
    ];
    assert_mistakes(&file.concat(), ["`general.tick` → `combat.hurt` → `general.seen` → `general.tick`"]);
}

#[test]
fn an_object_hears_its_own_wires() {
    for from in ["", "from = '.'"] {
        let Scene { mut messenger, orc, .. } = scene();
        let error =
            messenger.load_wiring_in(orc, &wire(&format!("on = 'general.tick'; send = 'general.tick'; {from}")));
        assert_mentions(&error.unwrap_err().to_string(), ["never ends"]);
    }
}

#[test]
fn one_that_can_end_is_loaded_and_runs() {
    let cases = [("filter = 'message.damage > 1'", 3), ("once = true", 2), ("from = 'hero'", 2), ("to = 'hero'", 1)];
    for (ending, count) in cases {
        let file =
            wire(&format!("on = 'combat.hit'; send = 'combat.hit'; map.damage = 'message.damage - 1'; {ending}"));
        let Scene { mut messenger, hero, .. } = wired(&file);
        let hits = collect::<Hit>(&mut messenger);
        broadcast_as(&mut messenger, hero, hit(3));
        assert_eq!(hits.take().len(), count, "{ending}");
    }
}
