//! Files as people save and type them load the same as clean ones.

use crate::cast::*;

#[derive(Clone, Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(save)]
struct Wachsen {
    größe: f32,
    süß: bool,
}

const CLEAN: &str = r#"[[wire]]
on = "combat.hit"
send = "general.wachsen"
map = { "größe" = "2.0", "süß" = "true" }
filter = "message.damage > 0"
"#;

#[test]
fn each_way_of_writing_a_wire_gives_the_same_message() {
    let variants = [
        CLEAN.to_owned(),
        CLEAN.replace('\n', "\r\n"),
        format!("\u{feff}{CLEAN}"),
        format!("\u{feff}# Größe\r\n\r\n{}", CLEAN.replace('\n', "  # why\r\n\r\n\t")),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace('"', "'"),
        CLEAN.replace(" = ", "="),
        CLEAN.replace(r#""größe""#, "größe").replace(r#""süß""#, "süß"),
        CLEAN.replace(r#""2.0""#, r#""2""#),
        CLEAN.replace(r#""2.0""#, "2").replace(r#""true""#, "true"),
        CLEAN.replace("{ ", "{\n  ").replace(", ", ",\n  ").replace(" }", ",\n}"),
        CLEAN.replace("message.damage > 0", "mapped.größe == 2 && mapped.süß"),
        CLEAN.replace(r#""message.damage > 0""#, "'''\r\n  message.damage // why\r\n  > 0\r\n'''"),
        wire("on = 'combat.hit'; send = 'general.wachsen'; [wire.map]; größe = 2; süß = true"),
        "wire = [{ on = 'combat.hit', send = 'general.wachsen', map.größe = 2, map.süß = true }]".to_owned(),
    ];
    for file in variants {
        assert_eq!(made(&file, hit(1)), Ok(Wachsen { größe: 2.0, süß: true }), "{file}");
    }
}

#[test]
fn a_listeners_key_may_have_accents_and_spaces() {
    let Scene { mut messenger, orc, .. } = scene();
    part(&mut messenger, orc, "épée longue");
    messenger.load_wiring(&wire("on = 'general.tick'; to = 'orc/épée longue'")).unwrap();
    messenger.load_wiring(&wire("on = 'general.tick'; to = 'orc/e\u{301}pe\u{301}e longue'")).unwrap();
    messenger.broadcast(Tick);
    assert_log(["orc/épée longue: Tick"; 2]);
}

#[test]
fn a_no_break_space_in_an_expression_is_shown() {
    let file = wire("on = 'combat.hit'; to = 'hero'; filter = 'message.damage§\u{a0}> 0'");
    assert_mistakes(&file, [r"does not parse: Unexpected '\u{a0}'"]);
}

#[test]
fn an_accented_key_does_not_hide_bad_syntax_beside_it() {
    assert_mistakes(&wire("on = 'combat.hit'; send = 'general.wachsen'; map.größe = §zwei"), ["this is not TOML"]);
}
