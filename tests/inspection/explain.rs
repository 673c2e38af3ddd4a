//! Why did my handler not run?

use messenger::prelude::*;
use messenger::{AbsenceReason, Explanation};

use crate::game::*;

fn hearers(explanation: &Explanation) -> Vec<String> {
    explanation.hearers.iter().map(ToString::to_string).collect()
}

fn reasons(explanation: &Explanation, id: impl Into<ListenerId>) -> Vec<AbsenceReason> {
    let id = id.into();
    let own = explanation.absences.iter().filter(|it| it.listener.as_ref().is_some_and(|name| name.id == id));
    own.map(|absence| absence.reason.clone()).collect()
}

#[test]
fn hearers_come_in_the_order_of_a_real_delivery() {
    let mut messenger = recording();
    let sound = messenger.register(Sound, All);
    messenger.with(sound, |_, cx| cx.spawn(async |task| _ = task.next::<Hit>().await));
    let orc = messenger.register(Orc, Combat);
    messenger.set_key(orc, "grunt").unwrap();
    messenger.register(Shield, Melee);
    messenger.connect(Wire::on::<Hit>().from(orc).priority(5).to(sound));
    messenger.set_priority(sound, -1);
    let (late_tap, early_tap) = (messenger.tap(Combat, |_, _| {}), messenger.tap(All, |_, _| {}));
    messenger.set_priority(early_tap, 1);
    messenger.tap(General, |_, _| {});

    let explanation = messenger.explain::<Hit>();
    let expected = [
        "Shield #3, priority 10",
        r#"Wire #4 for Sound #0, priority 5, only from Orc "grunt""#,
        r#"Orc "grunt", priority 0"#,
        "Sound #0, priority -1",
        "Task #1 for Sound #0, after all listeners",
    ];
    assert_eq!(hearers(&explanation), expected);
    assert!(explanation.taps.iter().map(|tap| tap.id).eq([early_tap, late_tap]));
    assert_eq!(explanation.absences, []);

    messenger.with(orc, |_, cx| cx.broadcast(Hit(2)));
    let heard = &messenger.history().entries()[0].heard_by.clone();
    assert!(explanation.hearers.iter().map(|hearer| &hearer.listener).eq(heard));
}

#[test]
fn each_cure_works() {
    let mut messenger = Messenger::new();
    let deaf = messenger.register(Orc, ());
    let carved = messenger.register(Sound, Combat);
    messenger.unlisten(carved, Melee);
    let explanation = messenger.explain::<Hit>();
    assert!(matches!(reasons(&explanation, deaf)[..], [AbsenceReason::NotListening { category: "Melee", .. }]));
    assert!(matches!(reasons(&explanation, carved)[..], [AbsenceReason::CarvedOut { category: "Melee", .. }]));
    let expected = "nobody would hear `combat.melee.hit`
these have a handler, but would not hear it
  - Orc #0: not listening to `Melee`. Name it in `register`, or call `listen(id, Melee)`
  - Sound #1: carved out by `unlisten` or `unsubscribe`. Call `listen(id, Melee)`
  - Shield: never registered. Call `register` with one
";
    assert_eq!(explanation.to_string(), expected);

    messenger.listen(deaf, Melee);
    messenger.listen(carved, Melee);
    messenger.register(Shield, All);
    assert_eq!(messenger.explain::<Hit>().absences, []);
    assert_eq!(messenger.broadcast(Hit(2)).heard, 3);
}

#[test]
fn a_disabled_listener_names_the_owner_that_was_switched_off() {
    let mut messenger = Messenger::new();
    let (level, room) = (keyed_group(&mut messenger, "level"), keyed_group(&mut messenger, "room"));
    messenger.set_owner(room, level).unwrap();
    let orc = messenger.register_in(room, Orc, Combat);
    let deaf = messenger.register_in(room, Sound, ());
    let wire = messenger.connect(Wire::on::<Hit>().to(deaf));
    messenger.set_enabled(level, false);

    let explanation = messenger.explain::<Hit>();
    assert_eq!(explanation.hearers, []);
    let is_level = |reason: &AbsenceReason| matches!(reason, AbsenceReason::Disabled { by, .. } if by.id == level);
    assert!(matches!(&reasons(&explanation, orc)[..], [only] if is_level(only)));
    assert!(matches!(&reasons(&explanation, wire)[..], [only] if is_level(only)));
    assert!(matches!(&reasons(&explanation, deaf)[..], [AbsenceReason::NotListening { .. }, last] if is_level(last)));
    let expected = r#"Orc #2 in "level/room": disabled through Group "level". Call `set_enabled(id, true)` on that"#;
    assert_eq!(explanation.absences[0].to_string(), expected);
}

#[test]
fn a_type_whose_listeners_are_gone_differs_from_one_never_registered() {
    let mut messenger = Messenger::new();
    let shield = messenger.register(Shield, All);
    messenger.remove(shield);
    let absences = messenger.explain::<Hit>().absences;
    let found: Vec<_> = absences.iter().map(|absence| (absence.type_name.as_str(), &absence.reason)).collect();
    let (never, gone) = (&AbsenceReason::NeverRegistered, &AbsenceReason::NoneLeft);
    assert_eq!(found, [("Orc", never), ("Shield", gone), ("Sound", never)]);
}

#[test]
fn a_manual_handler_that_is_not_attached_is_named() {
    struct Manual;

    #[handler(manual)]
    impl OnDied for Manual {
        fn _on_died(&mut self, _: &Died, _: &mut Context) {}
    }

    let mut messenger = Messenger::new();
    let (attached, forgotten) = (messenger.register(Manual, ()), messenger.register(Manual, ()));
    messenger.subscribe::<Died, _>(attached);
    let explanation = messenger.explain::<Died>();
    assert_eq!(hearers(&explanation), ["Manual #0, priority 0"]);
    assert_eq!(reasons(&explanation, forgotten), [AbsenceReason::NotSubscribed]);
}

#[test]
fn a_handler_can_ask_and_sees_what_it_has_just_registered() {
    let mut messenger = Messenger::new();
    let script = messenger.register(Script::new(|_| {}), All);
    let explanation = messenger.with(script, |_, cx| {
        cx.register(Orc, All);
        cx.explain::<Hit>()
    });
    assert_eq!(hearers(&explanation.unwrap()), ["Orc #1, priority 0"]);
}

#[test]
fn a_crowd_prints_short_and_keeps_its_places() {
    let mut messenger = Messenger::new();
    for _ in 0..1000 {
        messenger.register(Orc, All);
    }
    messenger.register(Sound, All);
    let explanation = messenger.explain::<Hit>();
    assert_eq!(explanation.hearers.len(), 1001);
    let expected = "  10. Orc #9, priority 0\n  … and 990 more like these\n  1001. Sound #1000, priority 0\n";
    assert!(explanation.to_string().contains(expected), "{explanation}");
}
