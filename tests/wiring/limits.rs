//! The limits that `docs/wires.md` states.

use crate::cast::*;

const MIB: usize = 1 << 20;

#[track_caller]
fn refusal_of(expression: &str) -> String {
    scene().messenger.load_wiring(&showing("combat.hit", expression)).unwrap_err().to_string()
}

#[test]
fn a_file_may_have_a_mebibyte() {
    let mut messenger = Messenger::new();
    assert!(messenger.load_wiring(&"#".repeat(MIB)).is_ok());
    let error = messenger.load_wiring(&"#".repeat(MIB + 1)).unwrap_err();
    assert!(matches!(error, WiringError::TooLarge { bytes, .. } if bytes == MIB + 1));
    assert_mentions(&error.to_string(), ["too large", "1048576"]);
}

#[test]
fn an_expression_may_have_4096_bytes() {
    assert_eq!(value_of(&format!("{:4096}", 1)), Ok(json!(1)));
    assert_mentions(&refusal_of(&format!("{:4097}", 1)), ["too long", "4096"]);
}

#[test]
fn an_expression_may_nest_only_so_deep() {
    let nestings =
        [("(", ")"), ("[", "]"), ("abs(", ")"), ("-(", ")"), ("if true {", "}"), ("#{a:", "}"), ("`${", "}`")];
    for (open, close) in nestings {
        let nested = |depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
        assert!(value_of(&nested(10)).is_ok(), "{open}");
        assert_mentions(&refusal_of(&nested(200)), ["too deep"]);
    }
}

#[test]
fn a_row_of_operators_or_calls_cannot_overflow_the_stack() {
    for (first, step) in [("1", "+1"), ("1", "**1"), ("1", ".abs()"), ("message", "[0]")] {
        assert_mentions(&refusal_of(&format!("{first}{}", step.repeat(4000 / step.len()))), ["too deep"]);
    }
    assert_eq!(value_of(&format!("1{}", "+1".repeat(50))), Ok(json!(51)));
}

#[test]
fn deeply_nested_toml_is_refused() {
    for value in [format!("= {}", "[".repeat(100_000)), format!("{} = 1", ".a".repeat(100_000))] {
        let file = wire(&format!("on = 'combat.hit'; send = 'general.show'; map.value {value}"));
        assert_mentions(&scene().messenger.load_wiring(&file).unwrap_err().to_string(), ["this is not TOML"]);
    }
}

#[test]
fn an_expression_cannot_make_text_past_a_mebibyte() {
    for doubling in ["message.note + message.note", "`${message.note}${message.note}`"] {
        let doubled = |bytes| made::<Show>(&showing("combat.hit", doubling), Hit { note: "a".repeat(bytes), ..hit(1) });
        assert_eq!(doubled(MIB / 2).unwrap().value.as_str().map(str::len), Some(MIB));
        assert_mentions(&doubled(MIB / 2 + 1).unwrap_err(), ["size limit"]);
    }
}

#[derive(Clone, Debug, Message, Serialize, Deserialize)]
#[message(save)]
struct Tree {
    value: Json,
}

#[test]
fn an_expression_cannot_make_a_list_past_65536_items() {
    let file = showing("general.tree", "[message.value, message.value]");
    let doubled = |items| made::<Show>(&file, Tree { value: json!(vec![0; items]) });
    assert!(doubled(32_767).is_ok());
    assert_mentions(&doubled(32_768).unwrap_err(), ["size limit"]);
}

#[test]
fn a_field_that_only_carries_over_may_be_of_any_size() {
    let file = wire("on = 'general.tree'; send = 'general.show'");
    let value = json!(["a".repeat(2 * MIB), vec![0; 100_000]]);
    assert!(made::<Show>(&file, Tree { value: value.clone() }).unwrap().value == value);
}

#[test]
fn a_wire_that_feeds_itself_cannot_grow_its_message_for_ever() {
    let growths = [
        ("'[message.value]'", "deep"),
        ("['message.value']", "deep"),
        ("{ a = 'message.value' }", "deep"),
        ("['message.value', 'message.value', 'message.value', 'message.value']", "size limit"),
    ];
    for (growth, phrase) in growths {
        let file = wire(&format!(
            "on = 'general.tree'; send = 'general.tree'; filter = 'message.value != ()'; map.value = {growth}"
        ));
        let mut messenger = wired(&file).messenger;
        let faults = collect_faults(&mut messenger);
        messenger.broadcast(Tree { value: json!(1) });
        assert_mentions(&faults.take()[0].to_string(), ["line 1", phrase]);
    }
}
