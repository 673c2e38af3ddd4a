//! How an expression is read.

use crate::cast::*;
use crate::expressions::assert_values;

#[test]
fn bits_go_before_comparisons() {
    assert_values([
        ("[message.damage & 4 != 0, message.damage & 8 != 0, 0 == message.damage & 8]", json!([true, false, true])),
        ("[message.damage | 8 == 15, message.damage ^ 1 > 5, 6 & 3 in [2]]", json!([true, true, true])),
        ("true && message.damage & 1 == 1 && message.damage & 2 == 2 || false", json!(true)),
        ("message.damage & 1 == 3 & 1", json!(true)),
    ]);
}

#[test]
fn between_booleans_they_join_comparisons() {
    assert_values([(
        "[message.damage > 1 & message.damage < 5, 1 > 2 | 2 > 1, 1 == 1 ^ 2 == 2]",
        json!([false, true, false]),
    )]);
    assert_eq!(
        made::<Show>(&showing("general.seen", "message.used & 2 > 1"), Seen { used: true }).unwrap().value,
        true
    );
}

#[test]
fn the_other_operators_go_in_the_documented_order() {
    assert_values([
        (
            "[1 << 3 - 1, 2 * 1 << 2, -2 ** 2, 2 ** 3 ** 2, 9 - 3 - 2, 1 | 2 & 4, 1 | 1 ^ 1]",
            json!([7, 8, 4, 512, 4, 1, 0]),
        ),
        ("[() ?? 1 + 1 > 1, 3 in 1..2 + 2 == true, true || false && false]", json!([true, true, true])),
    ]);
}

#[test]
fn two_slashes_that_look_like_a_division_are_a_mistake() {
    for marked in ["message.damage §// 2", "(1 + 2) §//message.damage + 1", "8 §// max(1, 2) // why", "8 §// 2 # why"]
    {
        assert_mistakes(&showing("combat.hit", marked), ["to divide write `/`"]);
    }
    assert_values([
        ("message.damage // halved", json!(7)),
        ("message.damage // 2 for each level", json!(7)),
        ("message.damage\n// - 2\n+ // 3\n1", json!(8)),
        (r#"/* a /* b */ */ "http://2" /* 2 */"#, json!("http://2")),
    ]);
}

#[test]
fn a_field_may_have_any_name() {
    let names = "new default match use static type_of this fn let if else in true loop print eval call is go module";
    for name in names.split(' ') {
        let expression = format!("message.value.{name} + message.value?.{name} + #{{ {name}: 1 }}.{name}");
        let file = showing("general.show", &expression) + "\nonce = true";
        let mut messenger = wired(&file).messenger;
        let shown = collect::<Show>(&mut messenger);
        messenger.broadcast(Show { value: json!({ name: 2 }) });
        assert_eq!(shown.take().pop().unwrap().value, 5, "{name}");
    }
}

#[test]
fn literals_and_indexes() {
    assert_values([
        ("[1_000, 0xfF, 0o17, 0b101, 1., 2.5e-1, 1e2, 2.abs(),]", json!([1000, 255, 15, 5, 1.0, 0.25, 100.0, 2])),
        (r##"["a\n\x41\u00e9\"\\", "a""b", '\'', #"a"\b"#]"##, json!(["a\nAé\"\\", "a\"b", "'", "a\"\\b"])),
        (r"`a``b \${c} ${`${1}`}`", json!("a`b ${c} 1")),
        (r#"[[1, 2][-1], "aïe"[1], "aïe"[1..3], 4[2], ()?[0], ()?.a.b]"#, json!([2, "ï", "ïe", true, null, null])),
        ("[(1..3).contains(2), contains(1..3, 3), 0.7 in 0.5..1.0]", json!([true, false, true])),
    ]);
}

#[test]
fn what_is_left_open_or_given_wrongly_is_a_mistake() {
    let cases = [
        ("§\"a", "closing quote"),
        ("`a§", "closing backtick"),
        ("1 /§* a", "in place of a value"),
        ("\"§\\q\"", "no escape"),
        ("#{ a: 1, §a: 2 }", "twice"),
        ("§min(1)", "takes 2 values, not 1"),
        ("[1].§contains()", "takes 2 values, not 1"),
    ];
    for (marked, phrase) in cases {
        assert_mistakes(&showing("combat.hit", marked), [phrase]);
    }
}

#[test]
fn no_run_of_tokens_panics() {
    let tokens = "1 -1 0 2.5 170141183460469231731687303715884105727 \"é\" ' ` ${ } #{ [ ] ( ) , : . ?. .. + - * / % ** & << \
                  == < in ?? ! if { else message .note .damage abs( ceil( min( // /* \\";
    let (tokens, mut dice) = (tokens.split(' ').collect::<Vec<_>>(), crate::common::Dice(2));
    let (mut messenger, mut loaded) = (Messenger::new(), 0);
    messenger.on_fault(|_| {});
    for _ in 0..10_000 {
        let expression: Vec<_> = (0..=dice.below(5)).map(|_| tokens[dice.below(tokens.len() as _) as usize]).collect();
        if let Ok(group) = messenger.load_wiring(&showing("combat.hit", &expression.join(" "))) {
            messenger.broadcast(hit(7));
            messenger.remove(group);
            loaded += 1;
        }
    }
    assert!(loaded > 100, "{loaded}");
}
