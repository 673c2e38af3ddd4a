//! What `{:?}` shows.

use messenger::prelude::*;

use crate::game::*;

#[test]
fn a_messenger_counts_what_it_holds() {
    let mut messenger = Messenger::new();
    messenger.register(Orc, All);
    messenger.run(|cx| cx.spawn(async |task| task.sleep(SECOND).await));
    messenger.enqueue(Ping);
    messenger.enqueue(Ping);
    messenger.schedule(Ping, Timer::after(SECOND));
    let expected = "Messenger { listeners: 1, tasks: 1, queued: 2, timers: 1, \
        clocks: [Clock { name: \"main\", now: 0ns, speed: 1.0, paused: false }], .. }";
    assert_eq!(format!("{messenger:?}"), expected);
}

#[test]
fn ids_show_the_numbers_that_reports_use() {
    let mut messenger = Messenger::new();
    messenger.group();
    let orc = messenger.register(Orc, All);
    assert_eq!(format!("{orc:?} {:?}", ListenerId::from(orc)), "Id<Orc>(#1) ListenerId(#1)");
    assert_eq!(messenger.explain::<Hit>().hearers[0].listener.to_string(), "Orc #1");
}

#[test]
fn timers_show_their_terms_and_progress() {
    let mut messenger = Messenger::new();
    let timer = Timer::every(2 * SECOND).times(3).key("swing");
    let terms = format!("{timer:?}");
    assert!(["Every(2s)", "times: Some(3)", "swing"].iter().all(|term| terms.contains(term)), "{terms}");
    let id = messenger.schedule(Ping, timer);
    messenger.advance(SECOND);
    let info = format!("{:?}", messenger.timer(id).unwrap());
    assert!(["TimerId(#0)", "remaining: 1s", "progress: 0.5"].iter().all(|term| info.contains(term)), "{info}");
}

#[test]
fn errors_name_their_cause_even_for_a_message_without_debug() {
    let mut messenger = Messenger::new();
    messenger.set_limits(Limits::default().with_backlog(0));
    let refusal = format!("{:?}", messenger.try_enqueue(Ping).unwrap_err());
    assert!(refusal.contains("Full"), "{refusal}");
    let mistake = format!("{:?}", messenger.try_register(Orc, General).unwrap_err());
    assert!(["Orc", "General", "Hit"].iter().all(|name| mistake.contains(name)), "{mistake}");
}

#[test]
fn a_probe_shows_what_it_holds() {
    let mut messenger = Messenger::new();
    let (hits, pings) = (messenger.probe::<Hit>(), messenger.probe::<Ping>());
    messenger.broadcast(Hit(1));
    messenger.broadcast(Ping);
    assert_eq!(format!("{hits:?} {pings:?}"), "Probe [Hit(1)] Probe [general.ping]");
}
