//! An expression computes a value, and can do nothing else.

use crate::cast::*;

#[test]
fn whatever_else_a_script_could_do_is_refused_on_loading() {
    let expressions = [
        r#"eval("1")"#,
        r#""1".eval()"#,
        r#"import "script" as script"#,
        "script::run()",
        "global::message",
        "sleep(1)",
        "timestamp()",
        "exit()",
        r#"print("hello")"#,
        r#"debug("hello")"#,
        r#"Fn("abs")"#,
        r#"call(Fn("abs"), 1)"#,
        "message.call()",
        "message.curry(1)",
        "abs!(1)",
        r#"is_def_var("message")"#,
        "type_of(1)",
        "message.is_shared()",
        "this",
        "|| 1",
        "fn f() { 1 }",
        "let x = 1",
        "1; 2",
        "{ 1 }",
        "loop {}",
        "switch 1 { _ => 1 }",
        "message.damage = 1",
        "if true { loop {} }",
        "if true { while true {} }",
        "if true { let x = 1; 2 }",
        "if true { throw 1 }",
        r#"if true { import "script"; 1 }"#,
        "`${loop {}}`",
        "`${for x in 0..9 {}}`",
        "`${let x = 1; 2}`",
        "`${message.damage = 1}`",
        "`${return 1}`",
        "`${try { 1 } catch { 2 }}`",
        "`${fn f() { 1 }}`",
        r#"`${import "script"}`"#,
        r#"`${eval("1")}`"#,
        r#""a".pad(1000000000, "a")"#,
        "blob(1000000000)",
    ];
    let loads = |expression: &&str| scene().messenger.load_wiring(&showing("combat.hit", expression)).is_ok();
    assert_eq!(expressions.into_iter().filter(loads).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn text_in_a_message_is_only_ever_a_value() {
    for note in ["1 + 1", "${1 + 1}", r#"" + eval("1") + ""#, "`", "message.damage"] {
        for expression in ["message.note", "`${message.note}`", r#""" + message.note"#] {
            let message = Hit { note: note.to_owned(), ..hit(1) };
            assert_eq!(made::<Show>(&showing("combat.hit", expression), message).unwrap().value, note);
        }
    }
}

#[test]
fn an_expression_cannot_change_a_mutable_message() {
    let file = wire("on = 'combat.boost'; map = 'message + 10'; to = 'hero'");
    assert_eq!(wired(&file).messenger.ask(Boost(1)).0, 1);
    assert_log(["hero: Boost(11)"]);
}
