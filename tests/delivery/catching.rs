//! What `catch_panics` covers, on each way of delivering.

use crate::common::*;

type Send = fn(&mut Messenger, Id<Probe>);

const WAYS: [Send; 6] = [
    |messenger, _| _ = messenger.broadcast(Ping(1)),
    |messenger, target| _ = messenger.send_to(target, Ping(1)),
    |messenger, _| messenger.run(|cx| cx.broadcast(Ping(1))),
    |messenger, _| _ = messenger.run(|cx| cx.resolve(&mut (), Ping(1))),
    |messenger, _| _ = (messenger.enqueue(Ping(1)), messenger.process()),
    |messenger, _| _ = (messenger.schedule(Ping(1), Timer::after(ms(1))), messenger.advance(ms(1))),
];

#[test]
fn a_panic_in_the_hook_for_the_unheard_is_caught() {
    for send in WAYS {
        let (mut messenger, [gone]) = with_probes(["gone"]);
        let faults = collect_faults(&mut messenger);
        messenger.remove(gone);
        messenger.on_unheard(|_| panic!("boom"));
        assert_eq!(panic_text(|| send(&mut messenger, gone)), "boom");
        messenger.catch_panics(true);
        send(&mut messenger, gone);
        assert!(matches!(&faults.take()[..], [Fault::Panicked { message: "table.ping", text, .. }] if text == "boom"));
    }
}

#[test]
fn setting_it_in_a_handler_counts_from_the_next_message() {
    for (send, has_tap) in WAYS.into_iter().flat_map(|send| [(send, false), (send, true)]) {
        for catches in [true, false] {
            let (mut messenger, [a, b]) = with_probes(["a", "b"]);
            let faults = collect_faults(&mut messenger);
            messenger.set_owner(b, a).unwrap();
            has_tap.then(|| messenger.tap(All, |_, _| {}));
            messenger[a].on(Ping(1), move |cx| cx.catch_panics(catches));
            messenger[b].panic_on(Ping(1));
            messenger.catch_panics(!catches);
            for is_caught in [!catches, catches] {
                match is_caught {
                    true => send(&mut messenger, a),
                    false => assert_eq!(panic_text(|| send(&mut messenger, a)), "boom"),
                }
                assert_eq!(faults.take().len(), usize::from(is_caught));
            }
        }
    }
}
