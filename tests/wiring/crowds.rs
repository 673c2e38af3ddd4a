//! Among more keys than are searched, an unknown path still gets the one that was meant.

use crate::cast::*;

#[test]
fn the_likely_places_are_searched() {
    let Scene { mut messenger, orc, .. } = scene();
    for number in 0..20_000 {
        let goblin = messenger.group();
        messenger.set_key(goblin, format!("goblin-{number}")).unwrap();
    }
    let slips =
        [("herro", "hero"), ("ehro", "hero"), ("HERO", "hero"), ("sword", "orc/sword"), ("ork/swords", "orc/sword")];
    for (written, meant) in slips {
        let error = messenger.load_wiring(&wire(&format!("on = 'general.tick'; to = '{written}'"))).unwrap_err();
        assert_mentions(&error.to_string(), [&*format!("did you mean `{meant}`?")]);
    }
    for (written, meant) in [("hero", "/hero"), ("swerde", "sword")] {
        let error =
            messenger.load_wiring_in(orc, &wire(&format!("on = 'general.tick'; to = '{written}'"))).unwrap_err();
        assert_mentions(&error.to_string(), [&*format!("did you mean `{meant}`?")]);
    }
}
