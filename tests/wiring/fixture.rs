//! A file of format 1 must always load, and mean the same.

use crate::cast::*;

#[test]
fn format_1_still_means_what_it_did() {
    let Scene { mut messenger, sword, .. } = wired(include_str!("format-1.toml"));
    broadcast_as(&mut messenger, sword, hit(7));
    assert_log([
        r#"hero: Hit { damage: 12, speed: 2.0, key: 'w', note: "AÏE 3.5" } from orc/sword"#,
        "hero: Hurt { damage: 10 } from orc/sword",
        "orc/sword: Seen { used: true }",
    ]);
    broadcast_as(&mut messenger, sword, hit(0));
    assert_log(["orc/sword: Seen { used: false }"]);
}
