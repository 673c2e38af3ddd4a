//! Listener ids inside a message are opaque values.

use crate::cast::*;

#[derive(Clone, Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(save)]
struct Taunt {
    whom: ListenerId,
    backer: Option<Id<Fighter>>,
    crowd: Vec<ListenerId>,
}

#[derive(Clone, Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(save)]
struct Aim {
    whom: ListenerId,
    #[serde(default)]
    fighter: Option<Id<Fighter>>,
    #[serde(default)]
    label: String,
}

fn aiming(keys: &str) -> String {
    wire(&format!("on = 'general.taunt'; send = 'general.aim'; {keys}"))
}

fn taunt(whom: impl Into<ListenerId>, backer: Id<Fighter>) -> Taunt {
    Taunt { whom: whom.into(), backer: Some(backer), crowd: vec![backer.into()] }
}

#[test]
fn they_carry_over_and_map_whether_keyed_unkeyed_or_dead() {
    let Scene { mut messenger, hero, .. } = wired(&aiming("map.fighter = 'message.backer'"));
    let [unkeyed, dead] = [(); 2].map(|()| messenger.register(Fighter, ()));
    messenger.remove(dead);
    let aims = collect::<Aim>(&mut messenger);
    for (whom, backer) in [(hero, unkeyed), (unkeyed, dead), (dead, hero)] {
        messenger.broadcast(taunt(whom, backer));
        assert_eq!(aims.take(), [Aim { whom: whom.into(), fighter: Some(backer), label: String::new() }]);
    }
}

#[test]
fn they_compare_with_each_other() {
    let comparisons = "[message.whom == message.backer, message.whom != message.backer, message.whom in message.crowd]";
    let mut messenger = wired(&showing("general.taunt", comparisons)).messenger;
    let [one, other] = [(); 2].map(|()| messenger.register(Fighter, ()));
    let shown = collect::<Show>(&mut messenger);
    messenger.broadcast(taunt(one, one));
    messenger.broadcast(taunt(one, other));
    messenger.broadcast(Taunt { backer: None, ..taunt(one, one) });
    let shown: Vec<_> = shown.take().into_iter().map(|show| show.value).collect();
    assert_eq!(shown, [json!([true, false, true]), json!([false, true, false]), json!([false, true, true])]);
}

#[test]
fn they_pass_through_a_flattened_struct() {
    #[derive(Clone, Debug, Message, Serialize, Deserialize)]
    #[message(save)]
    struct Echo {
        #[serde(flatten)]
        taunt: Taunt,
    }
    let Scene { mut messenger, hero, orc, .. } = wired(&wire("on = 'general.taunt'; send = 'general.echo'"));
    let echoes = collect::<Echo>(&mut messenger);
    messenger.broadcast(taunt(orc, hero));
    assert_eq!(echoes.take()[0].taunt, taunt(orc, hero));
}

#[test]
fn they_are_neither_text_nor_numbers_and_keep_their_type() {
    let cases = [
        (r#"map.whom = '"hero"'"#, "text cannot become a listener id"),
        ("map.label = 'message.whom'", "a listener id cannot become text"),
        ("map.label = '`${message.whom}`'", "a listener id cannot become text"),
        ("map.label = 'to_string(message.whom)'", "a listener id cannot become text"),
        (r#"filter = 'message.whom == "orc"'"#, "cannot compare a listener id with text"),
        ("filter = 'message.whom < message.backer'", "cannot say which is greater"),
        ("map.whom = 'message.whom + 1'", "not defined for those types"),
        ("map.fighter = 'message.whom'", "is not a `Fighter`"),
    ];
    for (keys, phrase) in cases {
        let Scene { mut messenger, hero, orc, .. } = wired(&aiming(keys));
        let faults = collect_faults(&mut messenger);
        assert_eq!(messenger.broadcast(taunt(orc, hero)).heard, 0, "{keys}");
        assert_mentions(&faults.take()[0].to_string(), [phrase]);
    }
}
