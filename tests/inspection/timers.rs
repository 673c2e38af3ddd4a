//! Timers and their clocks, in the history and in explanations.

use messenger::TimerEnd;
use messenger::prelude::*;

use crate::game::*;

#[test]
fn an_entry_names_its_timers_clock_unless_that_is_the_main_one() {
    let mut messenger = recording();
    let (orc, zone) = (keyed_group(&mut messenger, "orc"), messenger.add_clock_in(ClockId::MAIN, "zone"));
    let own = messenger.own_clock(orc);
    messenger.clock_mut(own).set_speed(2.0).unwrap();
    messenger.register(Script::new(|cx| cx.broadcast(Died)), All);
    messenger.schedule(Ping, Timer::after(SECOND * 2).owner(orc));
    messenger.schedule(Hit(1), Timer::after(SECOND));
    messenger.schedule(Hit(2), Timer::after(SECOND).on(zone));
    messenger.advance(SECOND);

    let history = messenger.history();
    let clocks: Vec<_> = history.iter().map(|entry| entry.clock.as_ref().map(|(it, time)| (it.id, *time))).collect();
    assert_eq!(clocks, [Some((own, SECOND * 2)), None, None, Some((zone, SECOND))]);
    let text = history.to_string();
    assert!(text.contains(r#"due at 2s on the own clock of Group "orc""#), "{text}");
    assert!(text.contains(r#"due at 1s on the clock "zone""#), "{text}");
}

#[test]
fn the_history_says_when_a_timer_ended_with_a_listener_or_was_replaced() {
    let mut messenger = recording();
    let (archer, orc) = (keyed_group(&mut messenger, "archer"), messenger.register(Orc, ()));
    let first = line!() + 1;
    messenger.schedule(Hit(1), Timer::after(SECOND * 9).owner(archer).key("shot"));
    messenger.schedule(Hit(2), Timer::after(SECOND * 9).owner(archer).key("shot").to(orc));
    messenger.schedule(Ping, Timer::every(SECOND * 9).owner(archer));
    let cancelled = messenger.schedule(Died, Timer::after(SECOND).owner(archer));
    messenger.cancel(cancelled);
    messenger.with(archer, |_, cx| cx.spawn(async |task| task.sleep(SECOND * 9).await));
    assert!(messenger.history().to_string().contains("was replaced"));
    messenger.advance(SECOND);
    messenger.send_to(orc, Hit(10));
    messenger.remove(archer);

    let (history, at) = (messenger.history(), |line| format!("scheduled at {}:{}", file!(), first + line));
    let expected = [
        format!("0ns the timer for combat.melee.hit, {}, was replaced by another with its key", at(0)),
        format!("1s the timer for combat.melee.hit to Orc #1, {}, ended with its target (caused by [1])", at(1)),
        format!(r#"1s the timer for general.ping, {}, ended with its owner, Group "archer""#, at(2)),
    ];
    assert_eq!(history.ended_timers().iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
    assert!(history.to_string().ends_with(&(expected.join("\n") + "\n")));
}

#[test]
fn no_more_ended_timers_are_kept_than_the_capacity() {
    let mut messenger = Messenger::new();
    messenger.record(3);
    let timers = [(); 6].map(|()| messenger.schedule(Ping, Timer::after(SECOND).key("ping")));
    let ended = |messenger: &Messenger| -> Vec<_> {
        messenger.history().ended_timers().iter().filter(|it| it.reason == TimerEnd::Replaced).map(|it| it.id).collect()
    };
    assert_eq!(ended(&messenger), timers[2..5]);
    messenger.record(1);
    assert_eq!(ended(&messenger), timers[4..5]);
}

#[test]
fn an_explanation_says_which_clock_holds_a_timer_up() {
    let mut messenger = Messenger::new();
    let [stunned, frozen] = ["stunned", "frozen"].map(|key| keyed_group(&mut messenger, key));
    let ice = messenger.add_clock_in(ClockId::MAIN, "ice");
    messenger.clock_mut(ice).set_speed(0.0).unwrap();
    messenger.set_clock(frozen, ice);
    let [stun, _] = [stunned, frozen].map(|id| messenger.own_clock(id));
    messenger.clock_mut(stun).pause_for(SECOND);
    messenger.schedule(Died, Timer::after(SECOND).owner(stunned));
    messenger.schedule(Died, Timer::after(SECOND).to(frozen));
    let paused = messenger.schedule(Died, Timer::after(SECOND));
    messenger.pause(paused);
    messenger.schedule(Ping, Timer::after(SECOND));

    let expected = r#"these timers are yet to send it
  - in 1s on the own clock of Group "stunned", which is stopped
  - to Group "frozen", in 1s on the own clock of Group "frozen", which is stopped with the clock "ice"
  - in 1s on the main clock; the timer is paused
"#;
    let text = messenger.explain::<Died>().to_string();
    assert!(text.ends_with(expected), "{text}");
    messenger.advance(SECOND);
    assert_eq!(messenger.explain::<Died>().timers[0].stopped_by, None);
}
